"""Known mistakes, and what may be followed from."""

import itertools
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from biograde.assignments._recognising import RecognisedBy
from biograde.assignments.dynamic_programming.alignment.data import (
    MAX_COUNT,
    Pair,
    follows_from_neighbours,
)
from biograde.assignments.dynamic_programming.alignment.problem import (
    align_locally,
    best_alignment_count,
    global_alignment,
    global_score,
    global_table,
    problem,
    short_alignment,
)
from biograde.assignments.dynamic_programming.backwards import (
    backwards,
    is_best_backwards,
    unreversed,
)
from biograde.assignments.dynamic_programming.pairs import ScoreRows
from biograde.reference.alignment import GAP, Alignment, Array, Cell, Global, Local

MAX_TRACEBACKS = 200


class ZeroBorder(Global):
    def border(self, length: Any) -> Any:
        return length * 0.0

    def is_best(self, rows: Sequence[str]) -> bool:
        free = max(len(row) - len(row.lstrip(GAP)) for row in rows)
        return super().is_best([row[free:] for row in rows])


problem.misconception(
    "zero_border",
    "Row 0 and column 0 are not all zero in a global alignment. $F(3, 0)$ aligns three letters "
    "with nothing: how many gap columns does that take, and what do they score?",
    whole=ZeroBorder,
    parts=[global_table, global_score, global_alignment, best_alignment_count],
    sometimes=[global_alignment, best_alignment_count],
)


class GapSubtracted(Global):
    def __init__(self, x: str, y: str, scores: Any, gap: float) -> None:
        super().__init__(x, y, scores, -gap)


problem.misconception(
    "gap_subtracted",
    "`gap_score` is negative already. If you subtract it, every gap is rewarded: add it, as you "
    "add the score of two letters.",
    whole=GapSubtracted,
    parts=[global_table, short_alignment, global_score, global_alignment],
    sometimes=[short_alignment],
)


class LargestNeighbour(Global):
    def sources(self, i: int, j: int) -> list[Cell]:
        neighbours = [(i - di, j - dj) for di, dj in self.options(i, j)]
        return sorted(neighbours, key=lambda cell: -self.table[cell[0]][cell[1]])[:1]


problem.misconception(
    "largest_neighbour",
    "You stepped back to the largest neighbour, but a cell need not come from that one. Add each "
    "step's own score to its neighbour, and follow a step whose sum is the cell's value.",
    whole=LargestNeighbour,
    parts=[short_alignment, global_alignment],
    sometimes=[short_alignment],
)


class StopsAtBorder(Global):
    def sources(self, i: int, j: int) -> list[Cell]:
        return super().sources(i, j) if i and j else []


problem.misconception(
    "stops_at_border",
    "The first letters of one sequence are missing. A traceback that reaches row 0 or column 0 is "
    "not done: it goes on along the border to $F(0, 0)$, with a gap at each step.",
    whole=StopsAtBorder,
    parts=[short_alignment, global_alignment],
    always=False,
)


not_reversed = unreversed(
    problem, (short_alignment, Pair.short), (global_alignment, lambda data: data.long(Global))
)


def local_backwards(x: str, y: str, scores: ScoreRows, gap: float) -> list[str]:
    return backwards(Local(x, y, scores, gap).alignment)


any_tie_break = RecognisedBy(partial(is_best_backwards, lambda case: case.by(Local)))
not_reversed.on(align_locally, kind=any_tie_break)(local_backwards)


@best_alignment_count.misconception(
    "You counted one more alignment for each tie. But choices at different places combine freely, "
    "so they multiply. The paths to a cell are the sum of those to each neighbour that gives it "
    "its value."
)
def ties_added(data: Pair) -> int | None:
    whole = data.long(Global)
    if whole.count(MAX_COUNT) > MAX_COUNT:
        return None
    return 1 + sum(len(whole.sources(*cell)[1:]) for cell, _ in whole.ways())


class FromCorner(Local):
    @cached_property
    def end(self) -> Cell:
        return len(self.x), len(self.y)


problem.misconception(
    "local_from_corner",
    "The last cell holds only alignments that run to the end of both sequences. A local alignment "
    "may end anywhere, so look for the largest cell of the whole table.",
    pieces=FromCorner,
)


class NoFreshStart(Local):
    def row_below(self, above: Array, i: int) -> Array:
        return Global.row_below(self, above, i)

    def sources(self, i: int, j: int) -> list[Cell]:
        return Global.sources(self, i, j) if i and j else []


problem.misconception(
    "no_fresh_start",
    "A border of zeros lets an alignment skip the start of one sequence only. To skip the start of "
    "both, every cell needs 0 among its cases, so that no cell is negative.",
    pieces=NoFreshStart,
    always=False,
)


def as_filled(data: Pair, table: list[Any]) -> Global:
    """A student traces back by the rule with which they filled their table."""
    subtracted = np.array_equal(table, list(data.short(GapSubtracted).table))
    return data.short(GapSubtracted if subtracted else Global, table)


@short_alignment.also_right
def other_tracebacks(data: Pair, table: list[Any]) -> Iterator[Alignment]:
    return itertools.islice(as_filled(data, table).alignments(), MAX_TRACEBACKS)


@short_alignment.follows_if
def mostly_by_the_recurrence(data: Pair, table: list[Any]) -> bool:
    own = as_filled(data, table)
    cells = list(itertools.product(range(1, len(own.x) + 1), range(1, len(own.y) + 1)))
    return sum(follows_from_neighbours(own, *cell) for cell in cells) >= 0.75 * len(cells)
