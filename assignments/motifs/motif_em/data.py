"""Sequences with a planted motif, a matrix to start from, and the inputs of the student's step."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.random import Generator

from biograde import require
from biograde.assignments.motifs.data import (
    YEAST,
    background_to_search,
    draw_background,
    mutated,
    random_dna,
    read_sequences,
    require_more_than_matching,
    some_of,
    with_site,
)
from biograde.reference import consensus, motifs
from biograde.reference.motif_em import HalfStep, Model, seed_matrix
from biograde.reference.motifs import UNIFORM, Background, Floats

Posteriors = list[list[float]]


@dataclass(frozen=True)
class Fit:
    em_sequences: list[str]
    initial_matrix: Annotated[Floats, tuple(motifs.BASES), None]
    em_background: dict[str, float]
    pseudocount: float
    em_both_strands: bool = False

    @property
    def width(self) -> int:
        return int(self.initial_matrix.shape[1])

    @cached_property
    def model(self) -> Model:
        return Model(
            self.em_sequences,
            self.width,
            self.em_background,
            self.pseudocount,
            self.em_both_strands,
        )

    @cached_property
    def path(self) -> list[Floats]:
        return self.model.iterates(self.initial_matrix)

    def ranked(self, matrix: Floats, e_step: HalfStep = Model.expect) -> list[dict[int, float]]:
        """Each sequence's starts and their posteriors, likeliest first."""
        ranked = []
        rows = self.model.by_sequence(e_step(self.model, matrix))
        for sequence, row in zip(self.em_sequences, rows, strict=True):
            order = np.argsort(-row.round(9), kind="stable")
            starts = motifs.starts(sequence, self.width, self.em_both_strands)
            ranked.append(dict(zip(starts[order].tolist(), row[order].tolist(), strict=True)))
        return ranked

    def likeliest(self, matrix: Floats, e_step: HalfStep = Model.expect) -> list[int]:
        return [next(iter(starts)) for starts in self.ranked(matrix, e_step)]


def checked(pseudocount: Any) -> float:
    require(
        type(pseudocount) in (int, float) and 0 <= pseudocount <= 100, "a pseudocount of 0 to 100"
    )
    return float(pseudocount)


def planted(
    rng: Generator, lengths: list[int], width: int, background: Any, pseudocount: float, both: bool
) -> Fit:
    """The initial matrix favours a poor copy of the motif."""
    chosen, word = draw_background(rng, background, both), random_dna(rng, width)
    sequences = [
        with_site(rng, mutated(rng, word, 0.25), length, chosen, both) for length in lengths
    ]
    # Probabilities that read well in a notebook.
    initial = np.where(motifs.count([mutated(rng, word, 0.55)]), 0.4, 0.2)
    return Fit(sequences, initial, chosen, checked(pseudocount), both)


def draw(
    rng: Generator,
    sequences: int = 6,
    length: int = 20,
    width: int = 6,
    pseudocount: float = 0.25,
    background: Any = None,
    both_strands: bool = False,
) -> Fit:
    require(sequences >= 2, "at least two sequences")
    fit = planted(rng, [length] * sequences, width, background, pseudocount, both_strands)
    require(len(fit.path) <= 60, "EM to converge within 60 steps")
    leads = (first - second for first, second, *_ in map(dict.values, fit.ranked(fit.path[-1])))
    require(min(leads) > 0.05, "one clearly likeliest start in each sequence")
    early = [fit.likeliest(matrix) for matrix in fit.path[:3]]
    final = fit.likeliest(fit.path[-1])
    require(final not in early, "sites that still move after two steps")
    word = motifs.consensus(motifs.aligned(fit.em_sequences, final, width))
    require_more_than_matching(fit.em_sequences, final, word, both_strands)
    return fit


def original() -> Fit:
    return Fit(["ACGT", "TACG", "GACT"], seed_matrix("AC"), UNIFORM, 0)


def promising_word(sequences: list[str], width: int, background: Background, both: bool) -> str:
    """The consensus of a quick beam search, since EM finds only the motif nearest its start."""
    firsts = ((sequence, motifs.starts(sequence, width)[0] - 1) for sequence in sequences[:30])
    heads = [sequence[first : first + 2000] for sequence, first in firsts]
    *_, last = consensus.beams(heads, width, 200, background, both)
    return motifs.consensus(motifs.aligned(heads, last.starts[0].tolist(), width))


def read(
    path: Path,
    width: int = 6,
    pseudocount: float = 0.25,
    background: Any = None,
    both_strands: bool = False,
) -> Fit:
    sequences = read_sequences(path, width)
    require(len(sequences) >= 2, "at least two sequences")
    chosen = background_to_search(background, sequences, both_strands)
    initial = seed_matrix(promising_word(sequences, width, chosen, both_strands))
    return Fit(sequences, initial, chosen, checked(pseudocount), both_strands)


def sample(rng: Generator, whole: Fit, sequences: int = 6) -> Fit:
    require(sequences >= 2, "at least two sequences")
    return replace(whole, em_sequences=some_of(rng, whole.em_sequences, sequences))


class Case(NamedTuple):
    sequences: list[str]
    matrix: Annotated[Floats, tuple(motifs.BASES), None]
    background: dict[str, float]
    pseudocount: float


def draw_case(rng: Generator) -> Case:
    count, width = rng.integers([2, 5], [8, 9]).tolist()
    fit = planted(rng, rng.integers(12, 30, count).tolist(), width, None, 0, False)
    matrix = motifs.probabilities(rng.integers(1, 10, (4, width)).astype(float))
    return Case(fit.em_sequences, matrix, fit.em_background, int(rng.integers(1, 11)) / 10)


GAT = np.array([[0.1, 0.7, 0.2], [0.1, 0.1, 0.2], [0.6, 0.1, 0.1], [0.2, 0.1, 0.5]])
EXAMPLE = Case(["CGATA", "GACT"], GAT, {"A": 0.3, "C": 0.2, "G": 0.2, "T": 0.3}, 0.25)
EDGES = {
    "a sequence as long as the motif": Case(["GAT", "CGATTAC"], GAT, YEAST, 0.5),
    "zeros in the matrix, and no pseudocount": Case(
        ["TGACA", "AGATGG", "GGTA"],
        np.array([[0.3, 0.6], [0, 0.1], [0.7, 0.3], [0, 0]]),
        YEAST,
        0.0,
    ),
}
