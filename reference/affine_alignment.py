"""Global alignment where a gap of length L scores `gap_open + (L - 1) * gap_extend`.

Gotoh (1982). What a gap position scores depends on the column before it, so one best score for
each pair of prefixes is not enough. There is one for each kind of last column: M for two letters,
X for x's letter over a gap, and Y for a gap over y's letter.

    M(i, j) = max(M, X, Y at (i-1, j-1)) + s(x_i, y_j)
    X(i, j) = max(M + open, X + extend, Y + open at (i-1, j))
    Y(i, j) = max(M + open, X + open, Y + extend at (i, j-1))

Gaps at the ends score like any other. Where tables tie, a traceback prefers M, then X.

>>> from biograde.reference.alignment import match_scores
>>> best = Affine("ACGGTCAT", "ACGAT", match_scores("ACGT", 2, -2), gap_open=-5, gap_extend=-1)
>>> best.score, best.alignment
(3.0, ('ACGGTCAT', 'ACG---AT'))
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from biograde.reference.alignment import (
    DECIMALS,
    DIAGONAL,
    LEFT,
    UP,
    Alignment,
    Array,
    Rows,
    Scores,
    score_of,
    scores_against,
    with_gaps_from_left,
    written,
)

M, X, Y = range(3)
MOVES = (DIAGONAL, UP, LEFT)
State = tuple[int, int, int]
"""A table, a row and a column."""


@dataclass
class Affine:
    x: str
    y: str
    scores: Scores
    gap_open: float
    gap_extend: float

    @cached_property
    def _against(self) -> dict[str, Array]:
        return scores_against(self.x, self.y, self.scores)

    def first_row(self) -> Array:
        """Row 0 of all three tables. Minus infinity stands for an alignment that cannot exist."""
        row = np.full((3, len(self.y) + 1), -np.inf)
        row[M, 0] = 0
        return self._with_y(row)

    def row_below(self, above: Array, i: int) -> Array:
        row, not_x = np.empty_like(above), np.maximum(above[M], above[Y])
        row[:, 0] = -np.inf
        row[M, 1:] = np.maximum(not_x, above[X])[:-1] + self._against[self.x[i - 1]]
        row[X] = np.maximum(not_x + self.gap_open, above[X] + self.gap_extend)
        return self._with_y(row)

    def _with_y(self, row: Array) -> Array:
        opened = np.maximum(row[M], row[X])[:-1] + self.gap_open
        row[Y, 1:] = with_gaps_from_left(opened, self.gap_extend)
        return row

    @cached_property
    def table(self) -> Rows | Array:
        """`table[i][M, j]` is M(i, j)."""
        return Rows(self.first_row(), self.row_below, len(self.x) + 1)

    def ending(self, last_row: Array) -> int:
        """The table whose last cell is best. An alignment may end in a gap, so it need not be M."""
        return int(last_row[:, -1].argmax())

    def _score_in(self, last_row: Array) -> float:
        return round(float(last_row[self.ending(last_row), -1]), DECIMALS)

    @cached_property
    def score(self) -> float:
        return self._score_in(self.table[len(self.x)])

    def score_from_two_rows(self) -> float:
        """The same score, in memory that grows only with the length of y."""
        row = self.first_row()
        for i in range(1, len(self.x) + 1):
            row = self.row_below(row, i)
        return self._score_in(row)

    def is_best(self, rows: Sequence[str]) -> bool:
        return score_of(rows, self.scores, self.gap_open, self.gap_extend) == self.score

    def options(self, last: int, i: int, j: int) -> list[float]:
        """What the last column makes of each table's value in the cell that it comes from."""
        di, dj = MOVES[last]
        before = self.table[i - di][:, j - dj].tolist()
        if last == M:
            return [score + self.scores[self.x[i - 1]][self.y[j - 1]] for score in before]
        return [
            score + (self.gap_extend if table == last else self.gap_open)
            for table, score in enumerate(before)
        ]

    def source(self, last: int, i: int, j: int) -> State:
        options, (di, dj) = self.options(last, i, j), MOVES[last]
        return options.index(max(options)), i - di, j - dj

    @cached_property
    def path(self) -> list[State]:
        i, j = len(self.x), len(self.y)
        path = [(self.ending(self.table[i]), i, j)]
        while path[-1][1:] != (0, 0):
            path.append(self.source(*path[-1]))
        return path

    @property
    def alignment(self) -> Alignment:
        return written(self.x, self.y, [(i, j) for _, i, j in self.path])
