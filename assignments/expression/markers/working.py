"""The steps and figures of the worked solution."""

from collections.abc import Iterator

import numpy as np

from biograde import Figure, Step, Table, figures
from biograde.assignments.expression.data import PANEL, Chip
from biograde.assignments.expression.markers.problem import (
    Scores,
    marker_scores,
    sample_classes,
    top_markers,
)
from biograde.reference import markers


@marker_scores.working
def score_steps(chip: Chip) -> Iterator[Step]:
    order = markers.ranked(np.abs(chip.scores))
    columns = [f"{name} {what}" for what in ("mean", "s") for name in chip.class_names] + ["score"]
    values = np.column_stack([*chip.groups[:4], chip.scores])[order]
    table = Table(columns, [chip.genes[row] for row in order], values)
    yield Step(
        "Each class's mean and standard deviation, with the strongest genes first. The positive "
        f"class is {chip.class_names[1]}.",
        table,
    )


@top_markers.working
def ranking_steps(chip: Chip) -> Iterator[Step]:
    rows = markers.ranked(np.abs(chip.scores))[: PANEL + 1]
    table = Table(["score"], [chip.genes[row] for row in rows], chip.scores[rows, None])
    yield Step("Rank the genes by $|S|$. These are the first three, and the runner-up.", table)


@top_markers.figure
def draw_panel(chip: Chip, panel: set[str]) -> Figure | None:
    return figures.heat_map(
        {chip.genes[row]: chip.expression[row].tolist() for row in chip.rows(panel)},
        chip.named(chip.is_tumour),
        "These genes in every sample, each on its own scale. Stronger colour is a higher reading.",
    )


@sample_classes.working
def voting_steps(chip: Chip, scores: Scores, panel: set[str]) -> Iterator[Step]:
    rows = chip.rows(panel)
    names = [chip.genes[row] for row in rows]
    weights = np.column_stack([chip.scores[rows], chip.groups.midpoint[rows]])
    yield Step("Each marker's weight $S$ and midpoint $m$.", Table(["S", "m"], names, weights))
    cast = chip.votes(chip.scores, panel)
    values = np.vstack([cast, cast.sum(axis=0), markers.strength(cast)]).T
    yield Step(
        "The votes on each sample. The strength is 1 when all three agree.",
        Table([*names, "total", "strength"], range(1, len(values) + 1), values),
    )
