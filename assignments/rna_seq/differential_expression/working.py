"""The steps and figures of the worked solution."""

from collections.abc import Iterator

import numpy as np

from biograde import Figure, Step, Table, figures
from biograde.assignments.rna_seq.differential_expression.data import Experiment
from biograde.assignments.rna_seq.differential_expression.problem import (
    ByName,
    Results,
    changed_genes,
    log_fold_changes,
    pilot_factors,
    results,
    size_factors,
)
from biograde.reference import differential_expression as reference
from biograde.reference.differential_expression import Floats
from biograde.reference.multiple_testing import Mask, adjusted, at_most

CHANGE, EVIDENCE = "log₂ fold change", "−log₁₀ p"


def normalised(experiment: Experiment) -> tuple[Floats, Floats]:
    counts = experiment.table.counts
    return experiment.groups(counts / reference.size_factors(counts))


def tested(experiment: Experiment) -> reference.Test:
    return reference.welch(*map(reference.logged, normalised(experiment)))


def volcano(changes: Floats, p: Floats, marked: Mask, caption: str) -> Figure | None:
    points = np.column_stack([changes, -np.log10(p.clip(1e-300))])
    groups = {"not significant": points[~marked], "significant": points[marked]}
    return figures.scatter(groups, caption, x_label=CHANGE, y_label=EVIDENCE)


@pilot_factors.working
def pilot_steps(experiment: Experiment) -> Iterator[Step]:
    counts = experiment.pilot_counts
    ratios = reference.ratios(counts)
    columns = ["geometric mean", *(f"ratio {n + 1}" for n in range(counts.shape[1]))]
    values = np.column_stack([counts[:, 0] / ratios[:, 0], ratios])
    yield Step(
        "Divide each row by its geometric mean. Then take the median of each column of ratios.",
        Table(columns, [f"gene {n + 1}" for n in range(len(counts))], values),
    )


@size_factors.working
def factor_steps(experiment: Experiment) -> Iterator[Step]:
    _, samples, counts = experiment.table
    totals = counts.sum(axis=0)
    values = np.column_stack([reference.size_factors(counts), totals / totals.mean()])
    yield Step(
        f"{len(reference.ratios(counts)):,} of the {len(counts):,} genes have no 0, and give the "
        "medians. The last column shows what the totals would have said.",
        Table(["size factor", "total / mean total"], samples, values, digits=4),
    )


@size_factors.figure
def draw_factors(experiment: Experiment, factors: ByName) -> Figure | None:
    totals = experiment.table.counts.sum(axis=0)
    points = np.column_stack([totals / totals.mean(), list(factors.values())])
    return figures.scatter(
        {"control": points[~experiment.is_treated], "treated": points[experiment.is_treated]},
        "These size factors against the samples' totals. The groups part if the treatment changes "
        "the share of the reads that a typical gene gets.",
        x_label="total count / mean total",
        y_label="size factor",
    )


@log_fold_changes.working
def change_steps(experiment: Experiment) -> Iterator[Step]:
    groups = [each[experiment.rows_of_interest] for each in normalised(experiment)]
    values = np.column_stack(
        [*(g.mean(axis=1) for g in groups), reference.log_fold_changes(*groups)]
    )
    yield Step(
        "Average each group's normalised counts, add 1 to each mean, and compare them.",
        Table(["control", "treated", CHANGE], experiment.genes_of_interest, values),
    )


@results.working
def testing_steps(experiment: Experiment) -> Iterator[Step]:
    test = tested(experiment)
    p = test.p
    values = np.column_stack([*test, p, p.argsort().argsort() + 1, adjusted(p)])
    yield Step(
        r"On the logarithms, let $u$ and $v$ be each group's sample variance over its size. Then "
        r"$t$ is the difference of the means over $\sqrt{u + v}$. The ranks are among all "
        f"{len(p):,} genes, so no row can be adjusted without the rest.",
        Table(
            ["t", "degrees of freedom", "p", "rank", "adjusted"],
            experiment.genes_of_interest,
            values[experiment.rows_of_interest],
        ),
    )


@results.figure
def draw_results(experiment: Experiment, table: Results) -> Figure | None:
    changes, p, q = np.array([list(row.values()) for row in table.values()]).T
    return volcano(
        changes, p, q <= experiment.fdr, "The genes of interest, as this table has them."
    )


@changed_genes.working
def discovery_steps(experiment: Experiment) -> Iterator[Step]:
    p, fdr = tested(experiment).p, experiment.fdr
    responds = at_most(adjusted(p), fdr)
    changes = reference.log_fold_changes(*normalised(experiment))
    yield Step(
        f"{at_most(p, fdr).sum():,} genes have a p-value of at most {fdr:g}, but luck alone would "
        f"give up to about {len(p) * fdr:,.0f}. After adjustment {responds.sum():,} remain.",
        figure=volcano(changes, p, responds, "The volcano plot of all the genes."),
    )


@changed_genes.figure
def draw_changed(experiment: Experiment, chosen: set[str]) -> Figure | None:
    genes, _, counts = experiment.table
    points = np.column_stack([np.log10(g.mean(axis=1) + 1) for g in experiment.groups(counts)])
    spelt = {str(gene).casefold() for gene in chosen}
    named = np.array([gene.casefold() in spelt for gene in genes])
    return figures.scatter(
        {"other genes": points[~named], "in this answer": points[named]},
        "Each gene's mean raw count in the two groups, plus 1.",
        x_label="control, log₁₀",
        y_label="treated, log₁₀",
    )
