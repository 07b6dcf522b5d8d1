"""Ways to walk the graph. Each gives one string, and knows those of any other choice of edges."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from biograde.reference.de_bruijn import DeBruijnGraph
from biograde.reference.kmers import kmers


class Walk(NamedTuple):
    spell: Callable[[DeBruijnGraph, str], str | None]
    """From the graph and the first k-mer in the list."""
    could_spell: Callable[[str, list[str]], bool]


def spells(string: str, edges: list[str]) -> bool:
    return sorted(kmers(string, len(edges[0]))) == sorted(edges)


def unspliced(graph: DeBruijnGraph, choice: int = -1) -> str:
    """Walk from the right start by the last listed edge, or the first, until there is none."""
    unused = {node: list(bases) for node, bases in graph.exits.items()}
    node = spelled = graph.starts[0]
    while bases := unused.get(node):
        node = node[1:] + bases.pop(choice)
        spelled += node[-1]
    return spelled


def soonest_stuck(graph: DeBruijnGraph) -> str:
    return min(unspliced(graph, 0), unspliced(graph, -1), key=len)


def _may_be_stuck(string: str, edges: list[str]) -> bool:
    overlap = len(edges[0]) - 1
    given, used = Counter(edges), Counter(kmers(string, overlap + 1))
    dead_end = all(kmer[:-1] != string[-overlap:] for kmer in given - used)
    within_reach = len(DeBruijnGraph(edges).walk(string[:overlap]))
    return spells(string, edges) or (used < given and dead_end and len(string) < within_reach)


def _may_start_elsewhere(string: str, edges: list[str]) -> bool:
    """It goes as far as it can from there. Splicing in a walk that is no loop leaves one seam."""
    k, graph = len(edges[0]), DeBruijnGraph(edges)
    start, seam = string[: k - 1], Counter(kmers(string, k)) - Counter(edges)
    whole = start in graph.exits and len(string) == len(graph.walk(start)) and seam.total() < k
    return spells(string, edges) or (whole and start not in graph.starts)


def _without_repeats(graph: DeBruijnGraph, first: str) -> str:
    edges = {node + base for node, bases in graph.exits.items() for base in bases}
    return DeBruijnGraph(sorted(edges)).walk(graph.starts[0])


def _may_lack_repeats(string: str, edges: list[str]) -> bool:
    """With each edge once there is seldom an Eulerian path, so the walk may have seams."""
    k, graph = len(edges[0]), DeBruijnGraph(set(edges))
    start, used = string[: k - 1], Counter(kmers(string, k))
    lacks = any(count > max(1, used[kmer]) for kmer, count in Counter(edges).items())
    whole = start in graph.exits and len(string) == len(graph.walk(start))
    return spells(string, edges) or (whole and lacks and 2 * len(used.keys() & edges) > len(used))


EULERIAN = Walk(lambda graph, first: graph.assembly(), spells)
UNSPLICED = Walk(lambda graph, first: soonest_stuck(graph), _may_be_stuck)
FROM_FIRST_READ = Walk(lambda graph, first: graph.walk(first[:-1]), _may_start_elsewhere)
MERGED = Walk(_without_repeats, _may_lack_repeats)
