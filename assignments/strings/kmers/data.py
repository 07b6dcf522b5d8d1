"""A genome with an origin of replication, and a region in which each way of counting differs."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, NamedTuple

from numpy.random import Generator

from biograde import require
from biograde.assignments.files.sequences import read_masked_dna
from biograde.assignments.strings.data import dna, shuffled, spaced, stretch, tandem
from biograde.reference import kmers
from biograde.reference.kmers import reverse_complement

MAX_BASES, MAX_KEYS, MAX_TIES, MAX_NEIGHBOURS = 10_000_000, 2_000_000, 100_000, 100_000
MAX_TABLED_VOTES, MAX_SORTED_VOTES = 100_000_000, 10_000_000
SNIPPET, WORD = 30, 4
_C_RICH, _G_RICH = (0.25, 0.31, 0.19, 0.25), (0.25, 0.19, 0.31, 0.25)


@dataclass(frozen=True)
class Words:
    snippet: str
    word: str
    region: str
    k: int
    mismatches: int
    genome: str
    span: int

    def after(self, origin: int) -> str:
        require(origin >= 0, "a place in the genome")
        return self.genome[origin : origin + self.span]

    def most_resembled(self, sequence: str) -> set[str]:
        k, windows = self.k, len(sequence)
        require(has_window(sequence, k), f"{k} bases in a row to count")
        neighbours = kmers.neighbourhood_size(k, self.mismatches)
        if k <= kmers.MAX_TABLED:
            affordable = min(windows, 4**k) * neighbours <= MAX_TABLED_VOTES
        else:
            affordable = windows * neighbours <= MAX_SORTED_VOTES
        require(
            affordable and neighbours <= MAX_NEIGHBOURS,
            "a smaller k, fewer mismatches or a shorter sequence",
        )
        best = kmers.best_with_mismatches(sequence, k, self.mismatches)
        require_few_ties(len(best))
        return set(kmers.decoded(best, k))


def require_few_ties(words: int) -> None:
    require(words <= MAX_TIES, f"a smaller k, as more than {MAX_TIES:,} words tie")


def has_window(sequence: str, k: int) -> bool:
    return max(map(len, sequence.split("N"))) >= k


def counted(sequence: str, k: int) -> Counter[str]:
    require(
        min(len(sequence), 4**k) <= MAX_KEYS, f"a k of at most 10, or at most {MAX_KEYS:,} bases"
    )
    return Counter(kmers.kmers(sequence, k))


def _variants(rng: Generator, word: str, mismatches: int, count: int) -> list[str]:
    """Copies that each differ from the word, and in other places than the copy before."""
    places, copies = rng.permutation(len(word)).tolist(), []
    for copy in range(count):
        bases = list(word)
        for change in range(mismatches):
            place = places[(copy * mismatches + change) % len(word)]
            bases[place] = "ACGT".replace(word[place], "")[rng.integers(3)]
        copies.append("".join(bases))
    return copies


def _snippet(rng: Generator) -> tuple[str, str]:
    """The word overlaps itself, ends the snippet, and is on the other strand as well."""
    run = tandem(rng, 3, WORD + 3)
    word = run[:WORD]
    pieces = shuffled(rng, [run, reverse_complement(word)])
    return spaced(rng, pieces, SNIPPET - WORD) + word, word


def _region(rng: Generator, length: int, k: int, mismatches: int) -> str:
    """Two words tie with three copies each. A third has seven, none of them exact."""
    exact, hidden = dna(rng, k), dna(rng, k)
    pieces = [tandem(rng, 3, k + 6), *[exact] * 3, *_variants(rng, hidden, mismatches, 7)]
    return spaced(rng, shuffled(rng, pieces), length)


def _genome(rng: Generator, length: int, k: int, mismatches: int, span: int) -> str:
    """The skew has one lowest point. A decoy there outnumbers the box on either strand alone."""
    before = dna(rng, int(rng.integers(length // 4, 3 * length // 4)), _C_RICH)
    before = before[: kmers.skew(before).argmin()]
    box, decoy = dna(rng, k), dna(rng, k)
    boxes = _variants(rng, box, mismatches, 9)
    boxes[::2] = map(reverse_complement, boxes[::2])
    pieces = shuffled(rng, boxes + _variants(rng, decoy, mismatches, 6))
    after = spaced(rng, pieces, span - 10) + dna(rng, length, _G_RICH)
    lead = shuffled(rng, "G" * max(0, -kmers.skew(after).min()) + "AT")
    return "".join([before, "G", *lead, after])[:length]


def draw(
    rng: Generator,
    length: int = 120,
    k: int = 6,
    mismatches: int = 1,
    genome_length: int = 1500,
    span: int = 160,
) -> Words:
    require(4 <= k <= kmers.MAX_TABLED and mismatches > 0, "a k from 4 to 12, and a mismatch")
    require(genome_length >= 4 * span, "a genome of at least four times the span")
    region = _region(rng, length, k, mismatches)
    genome = _genome(rng, genome_length, k, mismatches, span)
    data = Words(*_snippet(rng), region, k, mismatches, genome, span)
    near = data.after(int(kmers.skew(genome).argmin()))
    one_strand = data.most_resembled(near)
    require(
        data.most_resembled(f"{near}N{reverse_complement(near)}")
        != one_strand | set(map(reverse_complement, one_strand)),
        "boxes that one strand alone does not reveal",
    )
    return data


def original() -> Words:
    region = "ACGTTGCATGTCGCATGATGCATGAGAGCT"
    return Words(region, "GCAT", region, 4, 1, "TCCACTCCTACGATGAGGTGATCAGGATGAG", 20)


def read(
    path: Path,
    k: Annotated[int, range(1, kmers.MAX_CODED + 1)] = 6,
    mismatches: Annotated[int, range(kmers.MAX_CODED + 1)] = 1,
    span: int = 160,
) -> Words:
    """Words are counted over all the records. The skew is that of the longest."""
    records = read_masked_dna(path).values()
    require(sum(map(len, records)) <= MAX_BASES, f"at most {MAX_BASES:,} bases")
    region = "N".join(records)
    require(has_window(region, k), f"a sequence of at least k = {k} bases")
    return Words(*_opening(region), region, k, mismatches, max(records, key=len), span)


def _opening(region: str) -> tuple[str, str]:
    snippet = max(region.split("N"), key=len)[:SNIPPET]
    return snippet, snippet[:WORD]


def sample(rng: Generator, whole: Words, length: int = 120, genome_length: int = 1500) -> Words:
    """Any stretch to count in, and one around the lowest skew to search."""
    region = stretch(rng, whole.region, length)
    require(has_window(region, whole.k), "a stretch that is not masked")
    snippet, word = _opening(region)
    lead = rng.integers(genome_length // 4, 3 * genome_length // 4 + 1)
    start = max(0, int(kmers.skew(whole.genome).argmin() - lead))
    genome = whole.genome[start : start + genome_length]
    return replace(whole, snippet=snippet, word=word, region=region, genome=genome)


class Case(NamedTuple):
    sequence: str
    k: int
    window: int
    times: int


def draw_case(rng: Generator) -> Case:
    """Clumps that just fit and just fail to, one that overlaps itself, and one at the very end."""
    k, window, times = rng.integers([9, 2000, 3], [13, 3000, 6]).tolist()

    def clump(width: int) -> str:
        word = dna(rng, k)
        return word + spaced(rng, [word] * (times - 2), width - 2 * k) + word

    pieces = [clump(window), clump(window + 1), clump(window // 2), clump(window + k - 1)]
    pieces.append(tandem(rng, 3, k + 3 * (times - 1)))
    return Case(spaced(rng, shuffled(rng, pieces), 19_500) + clump(500), k, window, times)


EXAMPLE = Case("TGATTGACCCCATCGTACATG", 2, 7, 2)
EDGES = {
    "a clump that just fits, and one that just does not": Case("ACGTTACGCATGGGCATCTCTC", 3, 8, 2),
    "copies that overlap at the very end": Case("GATCCGTGTGTGAGATTGCAGATAAAAA", 3, 9, 3),
}
