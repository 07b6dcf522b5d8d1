"""The steps and figures of the worked solution."""

from collections.abc import Iterator

import numpy as np

from biograde import Figure, Step, Table, figures
from biograde.assignments.rna_seq.multiple_testing.data import Screen
from biograde.assignments.rna_seq.multiple_testing.problem import (
    ByGene,
    adjusted_p_values,
    bh_discoveries,
    bonferroni_discoveries,
    expected_false_positives,
    uncorrected_fdr,
)
from biograde.reference import multiple_testing
from biograde.reference.multiple_testing import Floats, at_most


def ascending(screen: Screen) -> tuple[list[str], Floats]:
    order = np.argsort(screen.p_values, kind="stable")
    return [screen.tested_genes[row] for row in order], screen.p_values[order]


@expected_false_positives.working
def luck_steps(screen: Screen) -> Iterator[Step]:
    yield Step(
        f"Each gene passes with probability {screen.alpha:g}, and expectations add up, whether or "
        f"not the genes are independent: {screen.genome_size} × {screen.alpha:g}."
    )


@bonferroni_discoveries.working
def bonferroni_steps(screen: Screen) -> Iterator[Step]:
    m = len(screen.p_values)
    yield Step(f"Keep the p-values of at most {screen.alpha:g} / {m} = {screen.alpha / m:.4g}.")


@bh_discoveries.working
def step_up_steps(screen: Screen) -> Iterator[Step]:
    genes, p = ascending(screen)
    lines = multiple_testing.lines(len(p), screen.alpha)
    under = at_most(p, lines)
    last = int(multiple_testing.benjamini_hochberg(p, screen.alpha).sum())
    rows = list(zip(range(1, len(p) + 1), p, lines, np.where(under, "yes", "no"), strict=True))
    verdict = (
        f"The last that is under it has rank {last}, so ranks 1 to {last} are all reported."
        if last
        else "None is under it, so nothing is reported."
    )
    shown = min(len(p), max(last + 2, int(at_most(p, screen.alpha).sum())))
    points = np.column_stack([np.arange(1, shown + 1), p[:shown]])
    figure = figures.scatter(
        {"above its line": points[~under[:shown]], "under its line": points[under[:shown]]},
        f"The {shown} smallest p-values.",
        x_label="rank",
        y_label="p-value",
        lines={
            "Benjamini-Hochberg": [(1, lines[0]), (shown, lines[shown - 1])],
            "Bonferroni": [(1, lines[0]), (shown, lines[0])],
        },
    )
    yield Step(
        rf"Compare each p-value with its line, $\alpha \times \text{{rank}} / m$. {verdict}",
        Table(["rank", "p", "line", "under it"], genes, rows),
        figure,
    )


@bonferroni_discoveries.figure
@bh_discoveries.figure
def draw_discoveries(screen: Screen, chosen: set[str]) -> Figure | None:
    genes, p = ascending(screen)
    points = np.column_stack([np.arange(1, len(p) + 1), np.log10(p.clip(1e-300))])
    reported = np.array([gene in chosen for gene in genes])
    return figures.scatter(
        {"not reported": points[~reported], "reported": points[reported]},
        "The genes in order of p-value, with those of this answer marked.",
        x_label="rank",
        y_label="log₁₀ p",
    )


@adjusted_p_values.working
def adjustment_steps(screen: Screen) -> Iterator[Step]:
    genes, p = ascending(screen)
    own = p / multiple_testing.lines(len(p), 1)
    rows = list(zip(range(1, len(p) + 1), p, own, multiple_testing.adjusted(p), strict=True))
    yield Step(
        "Work out the third column. Then go up from the last row, with the least value so far.",
        Table(["rank", "p", "m p / rank", "adjusted"], genes, rows, digits=4),
    )


@adjusted_p_values.figure
def draw_adjusted(screen: Screen, adjusted: ByGene) -> Figure | None:
    genes, _ = ascending(screen)
    return figures.curve(
        {"adjusted": [adjusted[gene] for gene in genes]},
        "These adjusted values, in order of the genes' p-values. The curve should never fall.",
        x_label="rank",
        y_label="adjusted p-value",
        first_x=1,
    )


@uncorrected_fdr.working
def price_steps(screen: Screen) -> Iterator[Step]:
    count = int(at_most(screen.p_values, screen.alpha).sum())
    yield Step(
        f"The colleague's list ends at rank {count}. The rule reports all of it once the level "
        "reaches the adjusted p-value of that rank, which is the largest in the list."
    )
