"""Sequences with a planted motif, the search of them, and the inputs of the student's function."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from biograde import require
from biograde.assignments.motifs.data import (
    LN2,
    are_starts,
    background_to_search,
    draw_background,
    mutated,
    random_dna,
    read_sequences,
    require_more_than_matching,
    some_of,
    with_site,
)
from biograde.reference import consensus, motifs, significance
from biograde.reference.consensus import Beam
from biograde.reference.motifs import UNIFORM, Floats, Integers

MAX_SEQUENCES, MAX_BEAM, MAX_CANDIDATES = 1000, 10_000, 20_000_000
MAX_FOR_P_VALUE = 150
SHOWN = 8


@dataclass(frozen=True)
class Search:
    sequences: list[str]
    width: int
    beam: int
    search_background: dict[str, float]
    both_strands: bool = False

    @property
    def unmet_limit(self) -> str:
        windows = max(map(len, self.sequences[1:]), default=0) * (1 + self.both_strands)
        if not 2 <= len(self.sequences) <= MAX_SEQUENCES or self.beam > MAX_BEAM:
            return f"2 to {MAX_SEQUENCES:,} sequences and a beam of at most {MAX_BEAM:,}"
        if max(self.beam, len(self.sequences[0])) * windows > MAX_CANDIDATES:
            return f"shorter sequences or a smaller beam: at most {MAX_CANDIDATES:,} tries a step"
        return ""

    @cached_property
    def stages(self) -> list[Beam]:
        """The whole first beam, and the top of each later one."""
        require(not self.unmet_limit, self.unmet_limit)
        beams = consensus.beams(
            self.sequences, self.width, self.beam, self.search_background, self.both_strands
        )
        first = next(beams)
        return [
            first,
            *(Beam(b.starts[:SHOWN].copy(), b.bits[:SHOWN].copy(), b.tied) for b in beams),
        ]

    @property
    def best(self) -> Integers:
        return np.asarray(self.stages[-1].starts[0])

    @property
    def tied(self) -> bool:
        """Whether the rule for ties decided which alignments were extended."""
        return any(stage.tied for stage in self.stages[:-1])

    @property
    def needs_its_beam(self) -> bool:
        """A far wider beam stands for any search that simply finds the best alignment."""
        others = (replace(self, beam=beam).best for beam in {1, 20 * self.beam} - {self.beam})
        return all((other != self.best).any() for other in others)

    @cached_property
    def columns(self) -> significance.Columns:
        require(len(self.sequences) <= MAX_FOR_P_VALUE, f"at most {MAX_FOR_P_VALUE} sequences")
        return significance.random_columns(len(self.sequences), self.search_background)

    def counts(self, starts: Sequence[int]) -> Floats:
        return motifs.aligned(self.sequences, starts, self.width)

    def bits(self, starts: Sequence[Any]) -> float:
        """The information of sites in the first few sequences; -inf if they are no sites."""
        sequences = self.sequences[: len(starts)]
        if not are_starts(sequences, starts, self.width, self.both_strands):
            return -math.inf
        matrix = motifs.probabilities(self.counts(starts))
        return motifs.information(matrix, self.search_background) / LN2

    def tail(self, bits: float) -> significance.Tail:
        return significance.tail(self.columns, self.width, len(self.sequences) * bits * LN2)

    @property
    def theta(self) -> float | None:
        """The tilt of the best alignment, which decides what the p-value's prompt must add."""
        if self.unmet_limit or len(self.sequences) > MAX_FOR_P_VALUE:
            return 1
        tilt = self.tail(self.stages[-1].bits[0]).tilt
        return tilt.theta if tilt else None

    @property
    def log_alignments(self) -> float:
        return consensus.log_alignments(self.sequences, self.width, self.both_strands)


def as_given(search: Search) -> Search:
    """The search to run. Several misconceptions run a slightly different one."""
    return search


def planted(
    rng: Generator, lengths: Sequence[int], width: int, beam: int, background: Any, both: bool
) -> Search:
    """A motif so weak that the best pair of windows is often not part of it."""
    chosen, word = draw_background(rng, background, both), random_dna(rng, width)
    sequences = [
        with_site(rng, mutated(rng, word, 0.3), length, chosen, both) for length in lengths
    ]
    search = Search(sequences, width, beam, chosen, both)
    require(not search.tied, "no tie at the edge of the beam")
    if len(sequences) > 2:
        first = motifs.site_at(sequences[0], search.best[0], width)
        require_more_than_matching(sequences, search.best.tolist(), first, both)
    return search


def draw(
    rng: Generator,
    sequences: int = 5,
    length: int = 24,
    width: int = 6,
    beam: int = 5,
    background: Any = None,
    both_strands: bool = False,
) -> Search:
    search = planted(rng, [length] * sequences, width, beam, background, both_strands)
    if beam > 1 and sequences > 2:
        greedy = replace(search, beam=1).stages[-1].bits[0]
        require(search.stages[-1].bits[0] > greedy + 0.01, "a beam that beats the greedy search")
    return search


def original() -> Search:
    return Search(["TCAGAA", "CGGTCA", "CGCGGC"], 3, 2, UNIFORM)


def read(
    path: Path, width: int = 6, beam: int = 100, background: Any = None, both_strands: bool = False
) -> Search:
    sequences = read_sequences(path, width)
    require(len(sequences) >= 2, "at least two sequences")
    chosen = background_to_search(background, sequences, both_strands)
    return Search(sequences, width, beam, chosen, both_strands)


def sample(rng: Generator, whole: Search, sequences: int = 5) -> Search:
    return replace(whole, sequences=some_of(rng, whole.sequences, sequences))


class Case(NamedTuple):
    sequences: list[str]
    width: int
    beam: int
    background: dict[str, float]


def draw_case(rng: Generator) -> Case:
    count, width, beam = rng.integers([3, 4, 2], [7, 8, 9]).tolist()
    search = planted(rng, rng.integers(14, 30, count).tolist(), width, beam, None, False)
    require(search.stages[-1].bits[0] - search.stages[-1].bits[1] > 1e-6, "one best alignment")
    require(search.needs_its_beam, "a result that a beam of 1, or a far wider one, does not give")
    return Case(search.sequences, width, beam, search.search_background)


SKEWED = {"A": 0.34, "C": 0.17, "G": 0.21, "T": 0.28}
EXAMPLE = Case(["GATCCA", "TTGATC", "AGATGC"], 3, 3, SKEWED)
EDGES = {
    "a beam of 1": Case(["TCGCGAAGT", "GTATATGGT", "TTACAAATA"], 4, 1, SKEWED),
    "sites at the very ends": Case(["TGATTTCG", "GTCCCAT", "GGGTATCG"], 4, 3, SKEWED),
    "a beam with room for them all": Case(["TTTGT", "ACTGC", "ACA", "GAGAAC"], 3, 50, SKEWED),
}
