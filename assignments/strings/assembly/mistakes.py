"""Known mistakes in assembly, and how any right string is recognised."""

from typing import Any

from biograde.assignments.strings.assembly.data import Case, Reads
from biograde.assignments.strings.assembly.problem import (
    all_assemblies,
    assemble,
    assembled,
    contigs,
    de_bruijn,
    path_ends,
    problem,
)
from biograde.assignments.strings.assembly.walks import (
    EULERIAN,
    FROM_FIRST_READ,
    MERGED,
    UNSPLICED,
    Walk,
)
from biograde.assignments.strings.data import SLIP
from biograde.reference.de_bruijn import DeBruijnGraph
from biograde.reference.kmers import kmers


@de_bruijn.misconception(
    "Your nodes are whole $k$-mers, joined where they overlap. A genome would then have to visit "
    "every *node* once, and no fast method finds such a path. Make each $k$-mer an edge instead."
)
def kmers_as_nodes(data: Reads) -> list[tuple[str, str]]:
    exits = data.graph.exits
    return [(kmer, kmer[1:] + base) for kmer in data.edges for base in exits.get(kmer[1:], "")]


@de_bruijn.misconception(
    "Your edges point backwards. Each goes from the beginning of a $k$-mer to its end.", credit=SLIP
)
def edges_reversed(data: Reads) -> list[tuple[str, str]]:
    return [edge[::-1] for edge in de_bruijn.solve(data)]


@de_bruijn.misconception(
    "Each of your nodes has just one edge out. In a dict such as `{prefix: suffix}`, a later edge "
    "replaces an earlier one from the same node. Keep a list of suffixes for each prefix.",
    always=False,
)
def edges_overwritten(data: Reads) -> dict[str, str]:
    return dict(de_bruijn.solve(data))


repeats_merged = problem.misconception(
    "repeats_merged",
    "You kept a repeated $k$-mer only once, as a set would. The genome passes along that edge once "
    "for each copy, so the graph, the walk and the list of contigs all need every copy.",
    sometimes=[assembled, assemble],
    walk=MERGED,
)
repeats_merged.on(de_bruijn)(lambda data: set(de_bruijn.solve(data)))
repeats_merged.on(contigs, credit=SLIP)(lambda data: DeBruijnGraph(set(data.edges)).contigs())


@path_ends.misconception(
    "These are the right nodes in the wrong order. The start is left once more than it is entered.",
    credit=SLIP,
)
def ends_exchanged(data: Reads, edges: list[list[str]]) -> Any:
    return path_ends.solve(data, edges)[::-1]


problem.misconception(
    "wrong_start",
    "Your walk starts at the wrong node. The first read in the list need not be the first in the "
    "genome: start at the node that has one more edge out than in.",
    walk=FROM_FIRST_READ,
)
problem.misconception(
    "not_spliced",
    "Your walk got stuck with edges left over. Go back along it to a node that still has an unused "
    "edge, walk the loop that starts there, and splice it in.",
    walk=UNSPLICED,
    shortcut=True,
)
problem.misconception(
    "one_assembly",
    "That is one assembly, but there is another. Find a node with two different edges out, and try "
    "taking them in the other order.",
    most=1,
    shortcut=True,
)


@assembled.accepts
def has_the_kmers(data: Reads, string: str, *, walk: Walk = EULERIAN) -> bool:
    return walk.could_spell(string, data.edges)


@assemble.accepts
def has_the_reads(case: Case, string: str, *, walk: Walk = EULERIAN) -> bool:
    return walk.could_spell(string, case.reads)


@all_assemblies.accepts
def are_assemblies(data: Reads, strings: set[str], *, most: int | None = None) -> bool:
    return strings <= data.assemblies and len(strings) == (most or len(data.assemblies))


@contigs.accepts
def rings_cut_anywhere(data: Reads, strings: list[str]) -> bool:
    def standard(contig: str) -> list[str]:
        is_ring = contig[: data.k - 1] not in data.graph.junctions
        return sorted(kmers(contig, data.k)) if is_ring else [contig]

    return sorted(map(standard, strings)) == sorted(map(standard, contigs.solve(data)))


@path_ends.follows_if
def built_from_the_reads(data: Reads, edges: list[list[str]]) -> bool:
    """Whichever way its edges point."""
    true = {frozenset(edge) for edge in de_bruijn.solve(data)}
    return len(true & set(map(frozenset, edges))) >= 0.8 * len(true)
