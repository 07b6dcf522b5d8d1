"""The steps and figures of the worked solution."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from biograde import Figure, Step, figures
from biograde.assignments.dynamic_programming.affine_alignment.data import (
    TABLES,
    Genes,
    gap_lengths,
)
from biograde.assignments.dynamic_programming.affine_alignment.problem import (
    affine_score,
    affine_tables,
    gene_alignment,
    linear_score,
    scattered_score,
)
from biograde.assignments.dynamic_programming.drawings import columns_of
from biograde.reference.affine_alignment import Affine, X
from biograde.reference.alignment import TIE, score_of


def tally(data: Genes, rows: Sequence[str]) -> tuple[str, int, int]:
    """What the columns of two letters score, and how many gaps and gap positions there are."""
    lengths = gap_lengths(rows)
    return f"{score_of(rows, data.letter_scores, 0, 0):.10g}", len(lengths), sum(lengths)


@scattered_score.working
def scattered_steps(data: Genes) -> Iterator[Step]:
    letters, gaps, positions = tally(data, data.scattered)
    yield Step(
        f"The columns of two letters add up to ${letters}$. Of the {positions} gap positions, "
        f"{gaps} open a gap, at ${data.gap_open}$ each, and {positions - gaps} extend one, at "
        f"${data.gap_extend}$.",
        figure=columns_of(data.scattered, data.score(data.scattered)),
    )


@affine_tables.working
def cell_steps(data: Genes) -> Iterator[Step]:
    i, j = len(data.word_x), len(data.word_y)
    options = data.short().options(X, i, j)
    cases = ", ".join(f"{option:g}".replace("inf", r"\infty") for option in options)
    yield Step(
        "Fill the three tables together, cell by cell. For example, opening a gap from $M$, "
        f"extending one from $X$ and opening one from $Y$, all in the row above, give "
        rf"$X({i}, {j}) = \max({cases})$."
    )


@affine_tables.figure
def draw_tables(data: Genes, tables: dict[str, Any]) -> Figure | None:
    own = data.short()
    filled = np.array(list(own.table))
    filled[1:, :, 1:] = np.stack([tables[name] for name in TABLES], axis=1)
    own.table = filled
    cells = list(itertools.product(range(1, len(own.x) + 1), range(1, len(own.y) + 1)))
    panels = {
        name: figures.Scores(
            tables[name],
            path=[(i - 1, j - 1) for table, i, j in own.path if table == n],
            faulty=[
                (i - 1, j - 1)
                for i, j in cells
                if abs(max(own.options(n, i, j)) - filled[i, n, j]) > TIE
            ],
        )
        for n, name in enumerate(TABLES)
    }
    caption = "One traceback is shaded, as it moves between the tables."
    if any(panel.faulty for panel in panels.values()):
        caption += " A cell with a dashed edge does not follow from the cells before it."
    return figures.score_tables(own.x, own.y, panels, caption)


@affine_score.working
def corner_steps(data: Genes) -> Iterator[Step]:
    last = data.long(Affine).table[len(data.gene_x)][:, -1]
    values = ", ".join(f"${name} = {value:.10g}$" for name, value in zip(TABLES, last, strict=True))
    yield Step(f"The last cells hold {values}. An alignment may end in any way, so take the best.")


@gene_alignment.working
def traceback_steps(data: Genes) -> Iterator[Step]:
    tables = (TABLES[table] for table, _, _ in data.long(Affine).path[:-1])
    runs = [f"{len(list(run))} in ${name}$" for name, run in itertools.groupby(tables)]
    shown = ", ".join(runs[:12]) + ", and so on" * (len(runs) > 12)
    yield Step(f"From the end, one traceback takes these numbers of steps: {shown}.")


@gene_alignment.figure
def draw_alignment(data: Genes, rows: list[str]) -> Figure | None:
    return columns_of(rows, data.score(rows))


@linear_score.working
def linear_steps(data: Genes, rows: list[str]) -> Iterator[Step]:
    letters, _, positions = tally(data, rows)
    yield Step(
        f"The columns of two letters add up to ${letters}$, and {positions} gap positions score "
        f"${data.gap_extend}$ each. By this measure the scattered alignment scores "
        f"${data.linear_score(data.scattered):.10g}$."
    )
