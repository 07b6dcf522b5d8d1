"""The steps and figures of the worked solution."""

import itertools
from collections.abc import Iterator
from typing import Any

from biograde import Figure, Step, figures
from biograde.assignments.dynamic_programming.alignment.data import Pair, follows_from_neighbours
from biograde.assignments.dynamic_programming.alignment.problem import (
    best_alignment_count,
    global_alignment,
    global_score,
    global_table,
    local_score,
    short_alignment,
)
from biograde.assignments.dynamic_programming.drawings import columns_of
from biograde.reference.alignment import DIAGONAL, LEFT, UP, Global, Local

NEIGHBOURS = {DIAGONAL: "on the diagonal", UP: "from above", LEFT: "from the left"}


@global_table.working
def cell_steps(data: Pair) -> Iterator[Step]:
    short = data.short()
    (i, j), table = short.end, short.table
    sums = ", ".join(
        f"${table[i - di][j - dj]:g} {score - table[i - di][j - dj]:+g}$ {NEIGHBOURS[di, dj]}"
        for (di, dj), score in short.options(i, j).items()
    )
    yield Step(
        f"Each step along row 0 or column 0 adds a gap, at ${short.gap}$. Then fill the rows in "
        f"turn. The last cell, for example, has {sums}. The largest is ${short.score:g}$."
    )


@global_table.figure
def draw_table(data: Pair, table: list[Any]) -> Figure | None:
    own = data.short(table=table)
    cells = list(itertools.product(range(len(own.x) + 1), range(len(own.y) + 1)))
    faulty = {cell for cell in cells if not follows_from_neighbours(own, *cell)}
    arrows = [(cell, to) for cell in cells if cell not in faulty for to in own.sources(*cell)]
    caption = "Arrows point to the neighbours that give a cell its value. One traceback is shaded."
    if faulty:
        caption += " A cell with a dashed edge does not follow from its neighbours."
    shown = figures.Scores(table, arrows, own.path, faulty)
    return figures.score_tables(["", *own.x], ["", *own.y], {"F": shown}, caption)


@short_alignment.working
def traceback_steps(data: Pair) -> Iterator[Step]:
    cells = ", ".join(f"({i}, {j})" for i, j in data.short().path)
    yield Step(
        f"One traceback passes the cells {cells}. A diagonal step is a column of two letters, a "
        "step up puts a letter of $x$ over a gap, and a step left puts a gap over a letter of $y$."
    )


@short_alignment.figure
@global_alignment.figure
def draw_alignment(data: Pair, rows: list[str]) -> Figure | None:
    return columns_of(rows, data.score(rows))


@global_score.working
def corner_steps(data: Pair) -> Iterator[Step]:
    i, j = data.long(Global).end
    yield Step(f"The last cell, $F({i}, {j})$, has used up both sequences.")


@best_alignment_count.working
def counting_steps(data: Pair) -> Iterator[Step]:
    yield Step(
        "Fill a second table, with 1 in row 0 and column 0. Each other cell is the sum of those of "
        "its three neighbours whose case reaches the maximum in $F$. The last cell is the count."
    )


@local_score.working
def local_steps(data: Pair) -> Iterator[Step]:
    local = data.long(Local)
    (i, j), (before_x, before_y) = local.end, local.path[-1]
    if not local.score:
        yield Step("No two letters score above 0, so the best local alignment is empty.")
        return
    yield Step(
        f"The largest cell is in row {i} and column {j}. Its traceback stops at the first 0, and "
        f"aligns letters {before_x + 1} to {i} of `seq_x` with {before_y + 1} to {j} of `seq_y`, "
        "counting from 1.",
        figure=columns_of(local.alignment, local.score),
    )
