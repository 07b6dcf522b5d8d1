"""Assemble k-mers by a walk through their de Bruijn graph.

Each k-mer is an edge, from its first k - 1 bases to its last k - 1. A string has exactly these
k-mers if it spells a walk that uses every edge once, which is called an Eulerian path.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property


class DeBruijnGraph:
    def __init__(self, kmers: Iterable[str]) -> None:
        self.exits: dict[str, str] = {}
        """For each node, the base that each of its edges adds. A repeated edge is there again."""
        exits, ends = self.exits, []
        for kmer in kmers:
            node = kmer[:-1]
            exits[node] = exits.get(node, "") + kmer[-1]
            ends.append(kmer[1:])
        self.entries, self.size = Counter(ends), len(ends)

    @cached_property
    def junctions(self) -> dict[str, int]:
        """The nodes that do not have one edge in and one out, each with its exits less entries."""
        exits, entries = self.exits, self.entries
        found = [node for node, bases in exits.items() if len(bases) != 1]
        found += [node for node, count in entries.items() if count != 1]
        found += sorted(exits.keys() ^ entries.keys())
        return {node: len(exits.get(node, "")) - entries[node] for node in found}

    @property
    def starts(self) -> list[str]:
        """Where an Eulerian path could start.

        A walk leaves each node as often as it enters, but for its two ends. If no node has an exit
        to spare the walk is closed, and may start anywhere.
        """
        spare = [node for node, surplus in self.junctions.items() for _ in range(surplus)]
        return [] if len(spare) > 1 else spare or list(self.exits)

    def walk(self, start: str) -> str:
        """Hierholzer's algorithm: walk until stuck, then back up to a node with an unused edge.

        Any walk from there returns there, so it can be spliced in. Nodes are written down as they
        are backed out of, which gives the spliced walk from its end to its start.
        """
        unused, trail, backwards = self.exits.copy(), [start], []
        while trail:
            node = trail[-1]
            if bases := unused.get(node):
                unused[node] = bases[:-1]
                trail.append(node[1:] + bases[-1])
            else:
                backwards.append(trail.pop()[-1])
        return start[:-1] + "".join(reversed(backwards))

    def assembly(self) -> str | None:
        """A string with exactly these k-mers, or None if there is none.

        >>> DeBruijnGraph(["CTTA", "ACCA", "TACC", "GGCT", "GCTT", "TTAC"]).assembly()
        'GGCTTACCA'
        """
        # With no junction but the two ends there may be no choice, and then no need to back up.
        if len(self.junctions) == 2 and len(self._contigs) == 1:
            return self._contigs[0]
        for start in self.starts[:1]:
            # The walk falls short if the graph is in several pieces.
            if len(spelled := self.walk(start)) == len(start) + self.size:
                return spelled
        return None

    def contigs(self) -> list[str]:
        """The paths from one junction to the next, and each ring that has no junction, sorted.

        >>> DeBruijnGraph(["ATG", "ATG", "TGT", "TGG", "CAT", "GGA", "GAT", "AGA"]).contigs()
        ['AGA', 'ATG', 'ATG', 'CAT', 'GAT', 'TGGA', 'TGT']
        """
        return sorted(self._contigs)

    @cached_property
    def _contigs(self) -> list[str]:
        inner = self.exits.copy()
        leaving = [(node, base) for node in self.junctions for base in inner.pop(node, "")]

        def extended(start: str, base: str) -> str:
            node, bases = start[1:] + base, [base]
            while base := inner.pop(node, ""):
                node = node[1:] + base
                bases.append(base)
            return start + "".join(bases)

        found = [extended(node, base) for node, base in leaving]
        while inner:
            found.append(extended(*inner.popitem()))
        return found


def assemblies(kmers: list[str]) -> Iterator[str]:
    """Every string with exactly these k-mers. There may be exponentially many.

    >>> sorted(assemblies(["TA", "AC", "CA", "AG", "GA"]))
    ['TACAGA', 'TAGACA']
    """
    graph = DeBruijnGraph(kmers)
    pending = [(start, kmers) for start in graph.starts] if graph.assembly() else []
    overlap = len(kmers[0]) - 1
    while pending:
        spelled, unused = pending.pop()
        if not unused:
            yield spelled
        choices = {kmer for kmer in unused if kmer[:-1] == spelled[-overlap:]}
        for kmer in choices:
            rest = unused.copy()
            rest.remove(kmer)
            # Never take an edge that cuts off some of the rest, so that no search is wasted.
            if len(choices) == 1 or len(DeBruijnGraph(rest).walk(kmer[1:])) == overlap + len(rest):
                pending.append((spelled + kmer[-1], rest))
