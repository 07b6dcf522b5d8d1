"""Global and local alignment of two sequences, where every gap position scores the same.

Needleman and Wunsch (1970) and Smith and Waterman (1981). Cell (i, j) of the table is the best
score of an alignment that ends with the first i letters of x and the first j of y used up. Such an
alignment's last column is two letters, x's letter over a gap, or a gap over y's letter. So

    F(i, j) = max(F(i-1, j-1) + s(x_i, y_j), F(i-1, j) + gap, F(i, j-1) + gap).

Where moves tie, a traceback prefers them in that order.

>>> scores = match_scores("ACGT", 1, -1)
>>> whole = Global("GATTACA", "GTTCA", scores, gap=-2)
>>> whole.score, whole.alignment, whole.count(limit=10)
(1.0, ('GATTACA', 'G-TT-CA'), 1)
>>> Local("CCGATTACC", "TTGATTGG", scores, gap=-2).alignment
('GATT', 'GATT')
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

Array = np.typing.NDArray[np.float64]
Scores = Mapping[str, Mapping[str, float]]
"""`scores[a][b]` is the score of a column with x's letter a over y's letter b."""
Alignment = tuple[str, str]
Cell = tuple[int, int]
Move = tuple[int, int]
"""How many letters of x and of y a column uses."""

GAP = "-"
DIAGONAL, UP, LEFT = (1, 1), (1, 0), (0, 1)
DECIMALS = 6
TIE = 10.0**-DECIMALS
"""Scores such as 0.1 do not add up exactly, so sums this close are equal."""
_BLOCK = 128


def match_scores(letters: str, match: float, mismatch: float) -> dict[str, dict[str, float]]:
    return {a: {b: match if a == b else mismatch for b in letters} for a in letters}


def score_of(rows: Sequence[str], scores: Scores, gap_open: float, gap_extend: float) -> float:
    """A gap is a run of dashes in one row, and scores `gap_open + (length - 1) * gap_extend`."""
    total, before = 0.0, DIAGONAL
    for a, b in zip(*rows, strict=True):
        move = move_of(a, b)
        total += scores[a][b] if move == DIAGONAL else gap_extend if move == before else gap_open
        before = move
    return round(total, DECIMALS)


def move_of(a: str, b: str) -> Move:
    return int(a != GAP), int(b != GAP)


def written(x: str, y: str, path: Sequence[Cell]) -> Alignment:
    """The alignment of a traceback, which lists its cells from the last to the first."""
    steps = list(zip(path[:0:-1], path[-2::-1], strict=True))
    return (
        "".join(x[i:to] or GAP for (i, _), (to, _) in steps),
        "".join(y[j:to] or GAP for (_, j), (_, to) in steps),
    )


def scores_against(x: str, y: str, scores: Scores) -> dict[str, Array]:
    """For each letter of x, its score over every letter of y."""
    return {a: np.array([scores[a][b] for b in y], float) for a in set(x)}


def with_gaps_from_left(row: Array, gap: float) -> Array:
    """The same as `row[j] = max(row[j], row[j - 1] + gap)` for each j in turn.

    Cell j ends up as the best of `row[k] + (j - k) * gap` over all k up to j. Once `j * gap` is
    taken out, that is a running maximum, which needs no loop.
    """
    slope = gap * np.arange(len(row))
    filled: Array = np.maximum.accumulate(row - slope) + slope
    return filled


class Rows:
    """A table in which each row is made from the one above.

    It keeps one row of each block, and fills a block again when it is read. A traceback only
    moves up, so it costs one more pass over the table, and a small share of its memory.
    """

    def __init__(self, first: Array, below: Callable[[Array, int], Array], height: int) -> None:
        self._below, self._height = below, height
        self._tops, self._block, self._start = [first], [first], 0
        for start in range(0, height, _BLOCK):
            self._fill(start)
            self._tops.append(self._block[-1])

    def _fill(self, start: int) -> None:
        self._start, self._block = start, [self._tops[start // _BLOCK]]
        for i in range(start + 1, min(start + _BLOCK + 1, self._height)):
            self._block.append(self._below(self._block[-1], i))

    def __getitem__(self, i: int) -> Array:
        if not 0 <= i - self._start < len(self._block):
            self._fill(i - i % _BLOCK)
        return self._block[i - self._start]

    def __iter__(self) -> Iterator[Array]:
        return (self[i] for i in range(self._height))


@dataclass
class Global:
    """The best alignments of all of x with all of y."""

    x: str
    y: str
    scores: Scores
    gap: float

    def border(self, length: Any) -> Any:
        """The score of so many letters of one sequence, with none of the other."""
        return length * float(self.gap)

    @cached_property
    def _against(self) -> dict[str, Array]:
        return scores_against(self.x, self.y, self.scores)

    def row_below(self, above: Array, i: int) -> Array:
        row = above + self.gap
        row[0] = self.border(i)
        np.maximum(row[1:], above[:-1] + self._against[self.x[i - 1]], out=row[1:])
        return with_gaps_from_left(row, self.gap)

    @cached_property
    def table(self) -> Rows | Array:
        return Rows(self.border(np.arange(len(self.y) + 1)), self.row_below, len(self.x) + 1)

    @cached_property
    def end(self) -> Cell:
        return len(self.x), len(self.y)

    @cached_property
    def score(self) -> float:
        i, j = self.end
        return round(float(self.table[i][j]), DECIMALS)

    def is_best(self, rows: Sequence[str]) -> bool:
        return score_of(rows, self.scores, self.gap, self.gap) == self.score

    def options(self, i: int, j: int) -> dict[Move, float]:
        """What each last column makes of the neighbour that it comes from."""
        found = {}
        if i and j:
            found[DIAGONAL] = self.table[i - 1][j - 1] + self.scores[self.x[i - 1]][self.y[j - 1]]
        if i:
            found[UP] = self.table[i - 1][j] + self.gap
        if j:
            found[LEFT] = self.table[i][j - 1] + self.gap
        return found

    def sources(self, i: int, j: int) -> list[Cell]:
        """The neighbours that give this cell its value. There are none where alignments start."""
        options = self.options(i, j)
        best = max(options.values(), default=0)
        return [(i - di, j - dj) for (di, dj), score in options.items() if score > best - TIE]

    @cached_property
    def path(self) -> list[Cell]:
        path = [self.end]
        while sources := self.sources(*path[-1]):
            path.append(sources[0])
        return path

    @property
    def alignment(self) -> Alignment:
        return written(self.x, self.y, self.path)

    def alignments(self) -> Iterator[Alignment]:
        """Every traceback from the end. There can be exponentially many."""
        paths = [[self.end]]
        while paths:
            path = paths.pop()
            sources = self.sources(*path[-1])
            paths += [[*path, cell] for cell in reversed(sources)]
            if not sources:
                yield written(self.x, self.y, path)

    def ways(self) -> Iterator[tuple[Cell, int]]:
        """Each cell that a traceback passes, and by how many ways it is reached from the end."""
        waiting = Counter({self.end: 1})
        while waiting:
            # No way leads to the last waiting cell any more, so its count is complete.
            cell = max(waiting)
            ways = waiting.pop(cell)
            yield cell, ways
            for source in self.sources(*cell):
                waiting[source] += ways

    def count(self, limit: int) -> float:
        """The number of best alignments, or infinity as soon as it is sure to pass `limit`."""
        for _, ways in self.ways():
            if ways > limit:
                return math.inf
        return ways


class Local(Global):
    """The best alignment of any piece of x with any piece of y. It may start and end anywhere."""

    def border(self, length: Any) -> Any:
        return length * 0.0

    def row_below(self, above: Array, i: int) -> Array:
        return np.maximum(super().row_below(above, i), 0)

    @cached_property
    def end(self) -> Cell:
        """The first of the largest cells."""
        i = int(np.argmax([row.max() for row in self.table]))
        return i, int(self.table[i].argmax())

    def sources(self, i: int, j: int) -> list[Cell]:
        return super().sources(i, j) if self.table[i][j] > TIE else []
