"""A gene, a relative that has lost two stretches of it, and a function's inputs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from biograde import require
from biograde.assignments.dynamic_programming import pairs
from biograde.assignments.dynamic_programming.methods import Methods
from biograde.assignments.dynamic_programming.pairs import ScoreRows, Setting, random_letters
from biograde.reference.affine_alignment import Affine, M, X, Y
from biograde.reference.alignment import Array, Global, match_scores, score_of

TABLES = ("M", "X", "Y")
SHORT = (5, 3)
MAX_LOOPED_CELLS = 100_000
"""Beyond this, the one-table shortcut is too slow to be looked for."""
Method = type[Affine]


@dataclass(frozen=True)
class Genes:
    gene_x: str
    gene_y: str
    word_x: str
    word_y: str
    letter_scores: ScoreRows
    gap_open: float
    gap_extend: float
    scattered: list[str]
    """The best alignment if it costs nothing extra to open a gap."""

    @cached_property
    def long(self) -> Methods:
        return Methods(self.gene_x, self.gene_y, self.letter_scores, self.gap_open, self.gap_extend)

    def short(self, method: Method = Affine) -> Affine:
        return method(self.word_x, self.word_y, self.letter_scores, self.gap_open, self.gap_extend)

    def score(self, rows: Sequence[str]) -> float:
        return score_of(rows, self.letter_scores, self.gap_open, self.gap_extend)

    def linear_score(self, rows: Sequence[str]) -> float:
        return score_of(rows, self.letter_scores, self.gap_extend, self.gap_extend)

    @property
    def scores_in_words(self) -> str:
        return pairs.in_words(self.letter_scores)


class OneTable(Affine):
    """A shortcut that the data must defeat: a gap is extended only where it was the best move."""

    @cached_property
    def score(self) -> float:
        return self.score_from_two_rows()

    def score_from_two_rows(self) -> float:
        if len(self.x) * len(self.y) > MAX_LOOPED_CELLS:
            raise ValueError("too slow")
        start, more = self.gap_open, self.gap_extend
        row = [(0.0, M), *((start + more * j, Y) for j in range(len(self.y)))]
        for i, a in enumerate(self.x):
            above, row, scores = row, [(start + more * i, X)], self.scores[a]
            for b, (diagonal, _), (up, up_by) in zip(self.y, above, above[1:], strict=False):
                left, left_by = row[-1]
                options = [
                    diagonal + scores[b],
                    up + (more if up_by == X else start),
                    left + (more if left_by == Y else start),
                ]
                row.append((best := max(options), options.index(best)))
        return row[-1][0]


def gap_lengths(rows: Sequence[str]) -> list[int]:
    return [len(gap) for row in rows for gap in re.findall("-+", row)]


def inner_tables(aligner: Affine) -> dict[str, Array]:
    tables = np.array(list(aligner.table))
    return {name: tables[1:, n, 1:] for n, name in enumerate(TABLES)}


def with_indels(rng: Generator, letters: str, length: int) -> tuple[str, str]:
    """Each sequence has a stretch that the other lacks, and the first has the longer. One also runs
    on at the end, so that the best score is not in M."""
    own_x, own_y = length // 6 + int(rng.integers(3)), length // 12 + int(rng.integers(2))
    tail_x, tail_y = rng.permutation([0, int(rng.integers(2, 4))]).tolist()
    x = random_letters(rng, letters, length - own_x - tail_x)
    y = pairs.mutated(rng, x, letters, changes=length // 12)
    in_x, in_y = rng.permutation([len(x) // 4, 2 * len(x) // 3]) + rng.integers(3, size=2)
    return (
        x[:in_x]
        + random_letters(rng, letters, own_x)
        + x[in_x:]
        + random_letters(rng, letters, tail_x),
        y[:in_y]
        + random_letters(rng, letters, own_y)
        + y[in_y:]
        + random_letters(rng, letters, tail_y),
    )


def related_words(rng: Generator, scores: ScoreRows) -> tuple[str, str]:
    word = random_letters(rng, "".join(scores), SHORT[0])
    cut = int(rng.integers(1, SHORT[1]))
    return word, word[:cut] + word[cut - SHORT[1] :]


def genes_of(
    x: str,
    y: str,
    scores: ScoreRows,
    opening: float,
    extension: float,
    rng: Generator | None = None,
) -> Genes:
    """Without `rng`, the words to align by hand are the sequences' first letters."""
    words = related_words(rng, scores) if rng else (x[: SHORT[0]], y[: SHORT[1]])
    scattered = list(Global(x, y, scores, extension).alignment)
    return Genes(x, y, *words, scores, opening, extension, scattered)


def draw(
    rng: Generator,
    length: int = 40,
    match: Setting = None,
    mismatch: Setting = None,
    gap_open: Setting = None,
    gap_extend: Setting = None,
    matrix: str = "",
) -> Genes:
    require(24 <= length <= 200, "a length from 24 to 200")
    letters, usual = pairs.alphabet_of(matrix), (int(rng.integers(3, 7)), -int(rng.integers(2, 6)))
    scores = pairs.scores_set(letters, matrix, match, mismatch, usual)
    opening = pairs.gap_set("gap_open", gap_open, -int(rng.integers(7, 13)))
    extension = pairs.gap_set("gap_extend", gap_extend, -int(rng.integers(1, 3)))
    require(opening < extension < 0, "a gap_extend between gap_open and 0")
    x, y = with_indels(rng, letters, length)
    require(x[-1] != y[-1], "a best alignment that ends in a gap")
    by = Methods(x, y, scores, opening, extension)
    require(by(OneTable).score < by(Affine).score, "a score that one table does not find")
    genes = genes_of(x, y, scores, opening, extension, rng)
    best, scattered = by(Affine).alignment, genes.scattered
    require(all("-" in row for row in best), "a gap in each row")
    require(len(gap_lengths(scattered)) >= len(gap_lengths(best)) + 2, "gaps that scatter")
    require(genes.linear_score(scattered) > genes.linear_score(best), "models that disagree")
    require(genes.score(scattered) < genes.score(best), "models that disagree")
    return genes


def original() -> Genes:
    x, y = "ATGGCTAGCTTACGGATCCGTAA", "ATGGCTCGGATGACCGTAA"
    return genes_of(x, y, match_scores("ACGT", 4, -3), -8, -1)


def read(
    path: Path,
    match: Setting = None,
    mismatch: Setting = None,
    gap_open: Setting = None,
    gap_extend: Setting = None,
    matrix: str = "",
    records: Any = None,
) -> Genes:
    x, y = pairs.read_pair(path, records)
    matrix = pairs.matrix_for(x, y, matrix, match, mismatch)
    return genes_of(
        x,
        y,
        pairs.scores_for_file(x, y, matrix, match, mismatch),
        pairs.gap_set("gap_open", gap_open, -11 if matrix else -5),
        pairs.gap_set("gap_extend", gap_extend, -1),
    )


def sample(rng: Generator, whole: Genes, length: int = 40) -> Genes:
    x, y = pairs.window(rng, whole.long(Affine).alignment, length)
    return genes_of(x, y, whole.letter_scores, whole.gap_open, whole.gap_extend, rng)


class Case(NamedTuple):
    x: str
    y: str
    scores: ScoreRows
    gap_open: float
    gap_extend: float


def draw_case(rng: Generator) -> Case:
    """Just so long that three whole tables of floats pass the limit on memory."""
    matrix = "BLOSUM62" if rng.random() < 0.5 else ""
    letters = pairs.alphabet_of(matrix)
    scores = pairs.scores_set(letters, matrix, None, None, (4, -3))
    case = Case(*with_indels(rng, letters, 110), scores, -int(rng.integers(7, 13)), -1)
    require(OneTable(*case).score < Affine(*case).score, "a score that one table does not find")
    return case


_DNA = match_scores("ACGT", 3, -3)
EXAMPLE = Case("ACGGTCAT", "ACGAT", _DNA, -5, -1)
EDGES = {
    "a gap at the start of one sequence and the end of the other": Case(
        "TTTGACCAGTC", "GACCAGTCAAAA", _DNA, -6, -1
    ),
    "a gap in one row straight after a gap in the other": Case(
        "GGTGAAAAAATGGT", "GGTGCCCCCCTGGT", match_scores("ACGT", 4, -5), -6, -1
    ),
}
