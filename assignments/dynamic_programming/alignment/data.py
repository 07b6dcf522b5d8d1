"""Two sequences that share one domain, a short pair to align by hand, and a function's inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from biograde import require
from biograde.assignments.dynamic_programming import pairs
from biograde.assignments.dynamic_programming.methods import Methods
from biograde.assignments.dynamic_programming.pairs import ScoreRows, Setting, random_letters
from biograde.reference.alignment import GAP, Global, Local, match_scores, score_of

MAX_COUNT = 10**15
SHORT = (6, 5)
SHORT_OF_A_FILE = (10, 8)
Method = type[Global]


@dataclass(frozen=True)
class Pair:
    seq_x: str
    seq_y: str
    short_x: str
    short_y: str
    pair_scores: ScoreRows
    gap_score: float

    @cached_property
    def long(self) -> Methods:
        return Methods(self.seq_x, self.seq_y, self.pair_scores, self.gap_score)

    def short(self, method: Method = Global, table: Any = None) -> Global:
        """With a `table`, which may be a student's, tracebacks go through that one."""
        aligner = method(self.short_x, self.short_y, self.pair_scores, self.gap_score)
        if table is not None:
            aligner.table = np.array(table, float)
        return aligner

    def score(self, rows: Sequence[str]) -> float:
        return score_of(rows, self.pair_scores, self.gap_score, self.gap_score)

    @property
    def scores_in_words(self) -> str:
        return pairs.in_words(self.pair_scores)


def follows_from_neighbours(aligner: Global, i: int, j: int) -> bool:
    return bool(abs(max(aligner.options(i, j).values(), default=0) - aligner.table[i][j]) < 1e-6)


def short_pair(rng: Generator, scores: ScoreRows, gap: float) -> tuple[str, str]:
    """Related words whose best alignments have gaps in both rows, which the eye does not find."""
    letters = "".join(scores)
    for _ in range(30):
        x = random_letters(rng, letters, SHORT[0])
        y = [x[n] for n in sorted(rng.permutation(len(x))[: SHORT[1] - 1])]
        y.insert(int(rng.integers(SHORT[1])), random_letters(rng, letters, 1))
        if all(GAP in top for top, _ in Global(x, "".join(y), scores, gap).alignments()):
            break
    # Where gaps cost much, no such words exist, and the last will do.
    return x, "".join(y)


def with_domain(rng: Generator, letters: str, length: int) -> tuple[str, str]:
    """The shared domain lies late in one sequence and early in the other."""
    domain, edge = random_letters(rng, letters, length // 2), length // 12
    copy = pairs.mutated(rng, domain, letters, changes=length // 16, deletions=1 + length // 40)
    rest = length - len(domain) - edge
    x = random_letters(rng, letters, rest) + domain + random_letters(rng, letters, edge)
    y = random_letters(rng, letters, edge) + copy + random_letters(rng, letters, rest - edge)
    return (x, y) if rng.random() < 0.5 else (y, x)


def draw(
    rng: Generator,
    length: int = 40,
    match: Setting = None,
    mismatch: Setting = None,
    gap: Setting = None,
    matrix: str = "",
) -> Pair:
    require(24 <= length <= 200, "a length from 24 to 200")
    letters, unit = pairs.alphabet_of(matrix), int(rng.integers(3, 7))
    # Errors cost about what a match earns. If they cost less, unrelated letters align too.
    usual = unit, -unit - int(rng.integers(2))
    scores = pairs.scores_set(letters, matrix, match, mismatch, usual)
    gap = pairs.gap_set("gap", gap, -unit - int(rng.integers(2)))
    x, y = with_domain(rng, letters, length)
    whole = Global(x, y, scores, gap)
    most = min(MAX_COUNT, 4 ** (length / 6))
    require(6 <= whole.count(MAX_COUNT) <= most, "neither few nor countless best alignments")
    require(Local(x, y, scores, gap).score > max(whole.score, 0), "a domain that stands out")
    return Pair(x, y, *short_pair(rng, scores, gap), scores, gap)


def whole_pair(x: str, y: str, scores: ScoreRows, gap: float) -> Pair:
    return Pair(x, y, x[: SHORT_OF_A_FILE[0]], y[: SHORT_OF_A_FILE[1]], scores, gap)


def original() -> Pair:
    x, y = "PLEASANTLY", "MEANLY"
    return whole_pair(x, y, pairs.scores_for_file(x, y, "BLOSUM62", None, None), -5)


def read(
    path: Path,
    match: Setting = None,
    mismatch: Setting = None,
    gap: Setting = None,
    matrix: str = "",
    records: Any = None,
) -> Pair:
    x, y = pairs.read_pair(path, records)
    matrix = pairs.matrix_for(x, y, matrix, match, mismatch)
    scores = pairs.scores_for_file(x, y, matrix, match, mismatch)
    return whole_pair(x, y, scores, pairs.gap_set("gap", gap, -5 if matrix else -2))


def sample(rng: Generator, whole: Pair, length: int = 40) -> Pair:
    x, y = pairs.window(rng, whole.long(Global).alignment, length)
    scores, gap = whole.pair_scores, whole.gap_score
    return Pair(x, y, *short_pair(rng, scores, gap), scores, gap)


@dataclass(frozen=True)
class Case:
    x: str
    y: str
    scores: ScoreRows
    gap: float

    @cached_property
    def by(self) -> Methods:
        return Methods(self.x, self.y, self.scores, self.gap)


def draw_case(rng: Generator) -> Case:
    matrix = "BLOSUM62" if rng.random() < 0.4 else ""
    letters, usual = pairs.alphabet_of(matrix), (int(rng.integers(2, 6)), -int(rng.integers(2, 5)))
    scores = pairs.scores_set(letters, matrix, None, None, usual)
    x, y = with_domain(rng, letters, int(rng.integers(24, 40)))
    case = Case(x, y, scores, -int(rng.integers(2, 6)))
    ungapped = Local(x, y, scores, -pairs.MAX_SCORE)
    require(case.by(Local).score > ungapped.score, "a best alignment that needs a gap")
    return case


_DNA = match_scores("ACGT", 3, -3)
EXAMPLE = Case("TTGACCTAGG", "CCGACTACC", _DNA, -2)
EDGES = {
    "a match from the first letter of each": Case("GATCTACAGGGG", "GATTACACCCC", _DNA, -2),
    "a match up to the last letter of each": Case("GGGGGGCATTAC", "TTTTCATCTAC", _DNA, -2),
    "a gap of several letters": Case("CCACGTAGGGTCATCAA", "TTACGTATCATCGG", _DNA, -2),
}
