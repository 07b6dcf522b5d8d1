"""Surveys of blood types: simulated, from the source or from an instructor."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from numpy.random import Generator

from biograde import require
from biograde.assignments.files.blood_types import read_blood_counts
from biograde.reference import abo
from biograde.reference.abo import Frequencies, Stop

TYPES = ("A", "B", "AB", "O")
START: Frequencies = {"A": 0.4, "B": 0.2, "O": 0.4}


@dataclass(frozen=True)
class Survey:
    blood_counts: dict[str, int]
    initial_frequencies: Frequencies


def expected_types(frequencies: Frequencies) -> dict[str, float]:
    return abo.type_probabilities(abo.genotype_probabilities(frequencies))


def spellings(frequencies: Frequencies) -> list[Frequencies]:
    """Frequencies may have been made to add up to 1, in either usual way."""
    return [
        frequencies,
        abo.normalised(frequencies),
        frequencies | {"O": 1 - frequencies["A"] - frequencies["B"]},
    ]


def draw_counts(rng: Generator, people: int) -> dict[str, int]:
    """A sample from a population whose frequencies lie within the human range."""
    p, q = rng.uniform(0.18, 0.36), rng.uniform(0.06, 0.2)
    shares = list(expected_types({"A": p, "B": q, "O": 1 - p - q}).values())
    size = int(people * rng.uniform(0.7, 1.3))
    counts = dict(zip(TYPES, rng.multinomial(size, shares).tolist(), strict=True))
    require(counts["O"] >= 0.15 * size, "enough of type O for EM to settle quickly")
    return counts


def personal(rng: Generator, counts: dict[str, int]) -> Survey:
    require(min(counts.values()) > 0, "every blood type")
    a, b = int(rng.integers(35, 56)), int(rng.integers(20, 36))
    survey = Survey(counts, {"A": a / 100, "B": b / 100, "O": (100 - a - b) / 100})
    # A student who stops a little early must still round to the right digits.
    limit = abo.iterates(counts, survey.initial_frequencies)[-1]
    margins = (abs(frequency * 1000 % 1 - 0.5) for frequency in limit.values())
    require(min(margins) > 0.02, "no frequency at a rounding boundary")
    return survey


def draw(rng: Generator, people: int = 120) -> Survey:
    return personal(rng, draw_counts(rng, people))


def original() -> Survey:
    return Survey({"A": 16, "B": 2, "AB": 1, "O": 11}, START)


def read(path: Path) -> Survey:
    return Survey(read_blood_counts(path), START)


def sample(rng: Generator, whole: Survey, people: int = 120) -> Survey:
    counts = [whole.blood_counts[blood] for blood in TYPES]
    require(people < sum(counts), f"more than {people} people to sample from")
    drawn = rng.multivariate_hypergeometric(counts, people).tolist()
    return personal(rng, dict(zip(TYPES, drawn, strict=True)))


class Sample(NamedTuple):
    blood_counts: dict[str, int]


def shortcuts(counts: dict[str, int]) -> Iterator[Frequencies]:
    """The estimates that take no EM, or too little of it."""
    for formula in (abo.square_roots(counts), abo.adjusted_square_roots(counts)):
        yield from spellings(formula)
    yield from abo.iterates(counts, stop=Stop(steps=2))


def draw_case(rng: Generator) -> Sample:
    """Closed formulas fail only on counts that are far from those of random mating."""
    shares = rng.dirichlet([4, 3, 3, 2])
    counts = dict(zip(TYPES, rng.multinomial(rng.integers(40, 900), shares).tolist(), strict=True))
    require(min(counts.values()) > 0.04 * sum(counts.values()), "some of every blood type")
    limit = abo.iterates(counts)[-1]
    for estimate in shortcuts(counts):
        miss = max(abs(estimate[allele] - limit[allele]) for allele in limit)
        require(miss > 0.002, "counts on which only EM finds the limit")
    return Sample(counts)


EDGE_CASES = {
    "nobody of type AB": Sample({"A": 44, "B": 35, "AB": 0, "O": 6}),
    "nobody of type B": Sample({"A": 23, "B": 0, "AB": 31, "O": 8}),
}
EXAMPLE = Sample({"A": 45, "B": 13, "AB": 36, "O": 6})
