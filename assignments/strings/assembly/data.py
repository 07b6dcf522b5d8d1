"""The reads of a genome whose repeats allow two assemblies, a user's reads, and harder graphs."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Annotated, NamedTuple

from numpy.random import Generator

from biograde import require
from biograde.assignments.files.sequences import read_masked_dna
from biograde.assignments.strings.assembly.walks import unspliced
from biograde.assignments.strings.data import dna, shuffled, spaced, stretch
from biograde.reference.de_bruijn import DeBruijnGraph, assemblies
from biograde.reference.kmers import different_kmers, kmers

MAX_BASES, MAX_EDGES, MAX_EDGE_BASES = 20_000_000, 2_000_000, 100_000_000
MAX_LISTED, MAX_SEARCHED, MAX_ASSEMBLIES = 10_000, 500, 50
USUAL_K = 31


@dataclass(frozen=True)
class Reads:
    reads: list[str]
    k: int

    @cached_property
    def are_kmers(self) -> bool:
        return all(len(read) == self.k for read in self.reads)

    @cached_property
    def edges(self) -> list[str]:
        """Longer reads overlap by chance, so how often they hold a k-mer does not count."""
        if self.are_kmers:
            return [read for read in self.reads if "N" not in read]
        most = min(MAX_EDGES, MAX_EDGE_BASES // self.k)
        different = different_kmers("N".join(self.reads), self.k, most)
        require(different is not None, f"at most {most:,} different k-mers")
        return different or []

    @cached_property
    def graph(self) -> DeBruijnGraph:
        return DeBruijnGraph(self.edges)

    @cached_property
    def assemblies(self) -> set[str]:
        require(len(self.edges) <= MAX_SEARCHED, f"at most {MAX_SEARCHED} k-mers")
        found = set(islice(assemblies(self.edges), MAX_ASSEMBLIES + 1))
        require(0 < len(found) <= MAX_ASSEMBLIES, f"reads with 1 to {MAX_ASSEMBLIES} assemblies")
        return found


def draw(rng: Generator, length: int = 30, k: int = 5) -> Reads:
    """Two repeats alternate, so the stretches between them can change places."""
    require(k >= 4 and 4 * k + 5 <= length <= MAX_SEARCHED, "k ≥ 4 and a length of 4k + 5 to 500")
    long, short = dna(rng, k), dna(rng, k - 1)
    first, second = shuffled(rng, [long, short])
    # The bases on either side of a repeat's copies differ, so that it is no longer than planned.
    a, b, c = (shuffled(rng, "ACGT") for _ in range(3))
    pieces = [a[0] + first + b[0], second + c[0], first + b[1], second + c[1]]
    data = Reads(sorted(kmers(spaced(rng, pieces, length), k)), k)
    graph = data.graph
    require(len(graph.junctions) == 5 and len(graph.starts) == 1, "no repeat but the two planted")
    require(len(set(data.reads)) == len(data.reads) - 1, "one read that occurs twice")
    require(len(data.assemblies) == 2, "two assemblies")
    return data


def original() -> Reads:
    return Reads(["CTTA", "ACCA", "TACC", "GGCT", "GCTT", "TTAC"], 4)


def read(path: Path, k: Annotated[int | None, range(2, 1001)] = None) -> Reads:
    reads = list(read_masked_dna(path).values())
    require(sum(map(len, reads)) <= MAX_BASES, f"at most {MAX_BASES:,} bases of reads")
    lengths = sorted(map(len, reads))
    data = Reads(reads, min(USUAL_K, lengths[len(reads) // 2]) if k is None else k)
    require(2 <= data.k <= lengths[-1], f"a k from 2 to the longest read's length, {lengths[-1]}")
    require(data.edges, f"a read with {data.k} known bases in a row")
    return data


def sample(rng: Generator, whole: Reads, length: int = 30) -> Reads:
    """The k-mers of one stretch of a read, or of a contig if the reads are too short."""
    sources = [read for read in whole.reads if len(read) >= length] or whole.graph.contigs()
    piece = stretch(rng, sources[rng.integers(len(sources))], length)
    require("N" not in piece and len(piece) > whole.k, "a stretch of known bases longer than k")
    return Reads(sorted(kmers(piece, whole.k)), whole.k)


class Case(NamedTuple):
    reads: list[str]


def draw_case(rng: Generator) -> Case:
    """Whichever edge a walk prefers, first, last or alphabetical, it gets stuck."""
    k, length = rng.integers([4, 120], [6, 300]).tolist()
    reads = shuffled(rng, kmers(dna(rng, length), k))
    starts = DeBruijnGraph(reads).starts
    require(len(starts) == 1 and starts != [reads[0][:-1]], "a start that must be looked for")
    orders = (reads, reads[::-1], sorted(reads), sorted(reads, reverse=True))
    require(
        all(len(unspliced(DeBruijnGraph(order))) < length for order in orders),
        "a walk that gets stuck",
    )
    return Case(reads)


def _scattered(genome: str, k: int) -> Case:
    return Case(sorted(kmers(genome, k), key=lambda read: read[1:] + read[0]))


EXAMPLE = Case(["ACG", "CGT", "GAC", "GTA", "TAC", "ACC"])
EDGES = {
    "a walk that ends where it starts": _scattered("ACTTGTTCAGCATACGGAGGTAC", 3),
    "reads that repeat, and edges from a node to itself": _scattered("TGAAAAACCCCCGTTTTTCAG", 3),
}
