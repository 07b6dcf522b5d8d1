"""Regions of DNA, and the dictionaries that they are written from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from numpy.random import Generator

from biograde import require
from biograde.assignments.files.words import read_words
from biograde.assignments.motifs import data as shared
from biograde.reference import segmentation
from biograde.reference.motifs import BASES, TIE
from biograde.reference.segmentation import Lattice

Amounts = dict[str, float]
"""A count or probability for each word."""
Counting = Callable[[Lattice], Amounts]


def expected_uses(lattice: Lattice) -> Amounts:
    return lattice.expected_counts


@dataclass(frozen=True)
class Text:
    regions: list[str]
    dictionary: Amounts

    @cached_property
    def lattices(self) -> list[Lattice]:
        return [Lattice(region, self.dictionary) for region in self.regions]

    @cached_property
    def counts(self) -> Amounts:
        return self.total(expected_uses)

    def total(self, count: Counting) -> Amounts:
        return segmentation.total([count(lattice) for lattice in self.lattices])


def log_best(lattice: Lattice) -> float:
    return segmentation.log_probability(lattice.best, lattice.dictionary)


def as_likely(text: Text, words: list[str]) -> bool:
    """Whether these words cut the first region as well as the best segmentation does."""
    weight = segmentation.log_probability(words, text.dictionary)
    return "".join(words) == text.regions[0] and weight > log_best(text.lattices[0]) - TIE


def draw_dictionary(rng: Generator) -> Amounts:
    """The letters, two motifs, and two short words that compete with them for the same bases."""
    one, two = shared.random_dna(rng, 6), shared.random_dna(rng, 5)
    words = [*BASES, two[:2], one[-2:] + two[0], two, one]
    require(len(set(words)) == len(words), "eight different words")
    percents = rng.integers([17, 12, 17, 1, 2, 3, 3], [24, 18, 24, 5, 6, 7, 7]).tolist()
    percents.insert(1, 100 - sum(percents))
    require(percents[1] >= 10, "a likely C")
    return {word: percent / 100 for word, percent in zip(words, percents, strict=True)}


def draw_region(rng: Generator, dictionary: Amounts, length: int) -> str:
    return "".join(rng.choice(list(dictionary), length, p=list(dictionary.values())))[:length]


def with_rivals(rng: Generator, dictionary: Amounts, length: int) -> str:
    """A region in which the word of three letters overlaps the start of a motif."""
    *_, short, motif, _ = dictionary
    region, cut = draw_region(rng, dictionary, length), int(rng.integers(max(1, length - 6)))
    return (region[:cut] + short[:2] + motif + region[cut:])[:length]


def longest_first(lattice: Lattice, shortest: int = 2) -> list[str]:
    """Apart from the letters, words below the length `shortest` are passed over."""
    ends = {i: j for i, j, _ in lattice.occurrences if not 1 < j - i < shortest}
    words, i = [], 0
    while i in ends:
        words.append(lattice.sequence[i : ends[i]])
        i = ends[i]
    return words


def draw(rng: Generator, sequences: int = 3, length: int = 40) -> Text:
    dictionary = draw_dictionary(rng)
    first = Text([with_rivals(rng, dictionary, length)], dictionary)
    lattice = first.lattices[0]
    require(max(map(len, lattice.best)) >= 5, "a motif in the first region")
    greedy = (as_likely(first, longest_first(lattice, shortest)) for shortest in (2, 3, 5))
    require(not any(greedy), "longest words that are not the likeliest")
    rest = [draw_region(rng, dictionary, length) for _ in range(sequences - 1)]
    text = Text(first.regions + rest, dictionary)
    require(min(text.counts.values()) > 0.01, "every word to occur")
    return text


def original() -> Text:
    return Text(["ATATA"], {"A": 0.4, "T": 0.3, "AT": 0.2, "TA": 0.1})


def read(path: Path, words: str = "") -> Text:
    """No word spans a masked base, so each stretch between them is a region."""
    regions = "N".join(shared.read_sequences(path)).replace("N", " ").split()
    if not words:
        return Text(regions, segmentation.starting_dictionary(regions))
    dictionary = read_words(path.parent / words)
    for letter in sorted(set("".join(regions))):
        require(
            dictionary.get(letter), f"the letter {letter} in {words}, with a probability above 0"
        )
    return Text(regions, dictionary)


def sample(rng: Generator, whole: Text, sequences: int = 3, length: int = 40) -> Text:
    """A stretch from each of a few sequences."""
    long = [region for region in whole.regions if len(region) >= length]
    chosen = shared.some_of(rng, long if len(long) >= 2 * sequences else whole.regions, sequences)
    cuts = rng.integers([max(1, len(region) - length + 1) for region in chosen]).tolist()
    return replace(whole, regions=[r[cut:][:length] for r, cut in zip(chosen, cuts, strict=True)])


class Case(NamedTuple):
    region: str
    dictionary: Amounts


def draw_case(rng: Generator) -> Case:
    dictionary = draw_dictionary(rng)
    return Case(draw_region(rng, dictionary, int(rng.integers(20, 101))), dictionary)


EDGE_CASES = {
    "words that overlap themselves": Case("AAAAAAA", {"A": 0.5, "AA": 0.3, "AAA": 0.2}),
    "a word longer than the region": Case("GT", {"G": 0.3, "T": 0.3, "GT": 0.1, "GTGT": 0.3}),
}
EXAMPLE = Case("CAGCA", {"A": 0.3, "C": 0.3, "G": 0.2, "CA": 0.15, "AGC": 0.05})
