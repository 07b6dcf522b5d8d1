"""Known mistakes, and what may be followed from."""

from itertools import compress

import numpy as np

from biograde.assignments.rna_seq.differential_expression.data import Counts, Experiment
from biograde.assignments.rna_seq.differential_expression.problem import (
    ByName,
    Results,
    changed_genes,
    log_fold_changes,
    median_of_ratios,
    p_values,
    problem,
    results,
    size_factors,
    welch_on_logs,
)
from biograde.reference import differential_expression as reference
from biograde.reference.differential_expression import Floats, logged
from biograde.reference.multiple_testing import adjusted, at_most


def over_arithmetic_means(counts: Counts) -> Floats:
    kept = counts[(counts > 0).all(axis=1)]
    return np.asarray(np.median(kept / kept.mean(axis=1, keepdims=True), axis=0))


def mean_ratio_of_pairs(control: Floats, treated: Floats) -> Floats:
    return np.asarray(np.log2(((treated + 1) / (control + 1)).mean(axis=1)))


def pooled(control: Floats, treated: Floats) -> Floats:
    x, y = logged(control), logged(treated)
    m, n = x.shape[1], y.shape[1]
    variance = (m * x.var(axis=1) + n * y.var(axis=1)) / (m + n - 2) * (1 / m + 1 / n)
    t = np.nan_to_num((y.mean(axis=1) - x.mean(axis=1)) / np.sqrt(variance), posinf=0, neginf=0)
    return reference.Test(t, np.full(len(t), m + n - 2.0)).p


problem.misconception(
    "total_counts",
    "These factors come from the samples' totals. One abundant gene that rises inflates a total, "
    "and then every other gene seems to fall. A median of ratios is not moved by a few genes.",
    shortcut=True,
    estimate=lambda counts: counts.sum(axis=0) / counts.sum(axis=0).mean(),
)
problem.misconception(
    "mean_of_ratios",
    "You took the mean of each sample's ratios. The genes that really change pull a mean with "
    "them. Which average ignores them?",
    credit=0.25,
    estimate=lambda counts: reference.ratios(counts).mean(axis=0),
)
problem.misconception(
    "arithmetic_mean",
    "You divided by each gene's ordinary mean, which the deepest sample dominates. The geometric "
    "mean treats a doubling and a halving alike: average the logarithms, and undo the logarithm.",
    credit=0.25,
    estimate=over_arithmetic_means,
)
problem.misconception(
    "zeros_padded",
    "You added 1 to every count before taking the ratios, which pulls small counts together. For "
    "the size factors, use the counts as they are, and leave out the genes that have a 0.",
    parts=[size_factors, median_of_ratios],
    credit=0.5,
    estimate=lambda counts: reference.size_factors(counts + 1),
)

problem.misconception(
    "not_normalised",
    "These come from the raw counts, so a deeply sequenced sample seems to express every gene "
    "more. Divide each column by its size factor first.",
    shortcut=True,
    normalise=lambda counts, factors: counts,
)
problem.misconception(
    "normalised_by_gene",
    "You divided each row by that gene's own mean. That leaves the samples' depths in the data. "
    "Depth belongs to a sample, so it is each column that must be divided, by its size factor.",
    parts=[log_fold_changes, results],
    shortcut=True,
    normalise=lambda counts, factors: counts / counts.mean(axis=1, keepdims=True).clip(1e-9),
)
problem.misconception(
    "multiplied_by_factors",
    "You multiplied by the size factors, which doubles the bias. A sample with a factor of 2 has "
    "twice the reads that it should. What brings it back?",
    parts=[log_fold_changes, results],
    normalise=np.multiply,
)

problem.misconception(
    "natural_logarithm",
    "These are natural logarithms, as `np.log` gives. In which base is a doubling exactly 1?",
    credit=0.5,
    compare=lambda control, treated: reference.log_fold_changes(control, treated) * np.log(2),
)
problem.misconception(
    "base_ten",
    "These are logarithms to base 10. In which base is a doubling exactly 1?",
    credit=0.5,
    compare=lambda control, treated: reference.log_fold_changes(control, treated) * np.log10(2),
)
problem.misconception(
    "control_over_treated",
    "Your signs are reversed. A gene that the treatment turns up should be above 0.",
    credit=0.5,
    compare=lambda control, treated: reference.log_fold_changes(treated, control),
)
problem.misconception(
    "mean_of_paired_ratios",
    "You divided each treated sample by a control, and averaged the ratios. The samples are not "
    "pairs, and one small control count blows such a mean up. Average each group first.",
    credit=0.25,
    compare=mean_ratio_of_pairs,
)
problem.misconception(
    "mean_of_logarithms",
    "You took logarithms before averaging, which compares geometric means. The test does that, "
    "but this fold change compares the ordinary means of the normalised counts.",
    credit=0.5,
    compare=lambda control, treated: logged(treated).mean(axis=1) - logged(control).mean(axis=1),
)

problem.misconception(
    "pooled_variance",
    "This is Student's test, which assumes that both groups have the same variance. It is scipy's "
    "default: look up `equal_var`.",
    sometimes=[changed_genes],
    credit=0.5,
    test=pooled,
)
problem.misconception(
    "counts_not_logged",
    "You tested the normalised counts themselves. They are skewed, and their spread grows with "
    "their mean. Test their logarithms.",
    sometimes=[changed_genes],
    credit=0.5,
    test=lambda control, treated: reference.welch(control, treated).p,
)
problem.misconception(
    "one_tail",
    "Your p-values are half of what they should be. A gene may go up or down, so both tails count.",
    credit=0.5,
    test=lambda control, treated: welch_on_logs(control, treated) / 2,
)
problem.misconception(
    "no_correction",
    "You used the p-values without adjusting them. How many of thousands of unchanged genes would "
    "pass by luck alone?",
    shortcut=True,
    adjust=lambda p: p,
)
problem.misconception(
    "bonferroni_correction",
    "You multiplied every p-value by the number of genes, which is Bonferroni's much stricter "
    "adjustment. Benjamini and Hochberg also divide by the rank.",
    shortcut=True,
    adjust=lambda p: np.minimum(1, p * len(p)),
)
among_few = problem.misconception(
    "only_genes_of_interest",
    "You adjusted the p-values of `genes_of_interest` alone. Every gene in the file was tested, "
    "so all of them take part in the ranking, and any of them may respond. Pick rows afterwards.",
    always=False,
)


@among_few.on(results)
def adjusted_among_few(experiment: Experiment, factors: ByName, changes: ByName) -> Results:
    table = results.solve(experiment, factors, changes)
    few = adjusted(np.array([row["p"] for row in table.values()]))
    return {gene: table[gene] | {"p_adjusted": q} for gene, q in zip(table, few, strict=True)}


@among_few.on(changed_genes)
def chosen_among_few(experiment: Experiment, factors: ByName) -> set[str]:
    p = p_values(experiment, (*factors.values(),), np.divide, welch_on_logs)
    passes = at_most(adjusted(p[experiment.rows_of_interest]), experiment.fdr)
    return set(compress(experiment.genes_of_interest, passes))


def close(own: ByName, known: Floats, tolerance: float) -> float:
    """The share of the entries that agree."""
    return float((np.abs(np.array(list(own.values())) - known) <= tolerance).mean())


def resemble(factors: ByName, known: Floats) -> bool:
    """Whether they are nearly in proportion."""
    return bool(np.ptp(np.log(np.array(list(factors.values())) / known)) < 0.15)


@changed_genes.follows_if
def reflect_most_genes(experiment: Experiment, factors: ByName) -> bool:
    """By totals, most genes seem to change, and a list with no correction would be nearly right."""
    slips = [each.solve for each in size_factors.wrong_solutions if not each.shortcut]
    return any(resemble(factors, solve(experiment)) for solve in (size_factors.solve, *slips))


@log_fold_changes.follows_if
def measure_depth(experiment: Experiment, factors: ByName) -> bool:
    """Made-up factors would let any method pass for normalisation."""
    totals = experiment.table.counts.sum(axis=0)
    return resemble(factors, totals) or reflect_most_genes(experiment, factors)


@results.follows_if
def changes_were_worked_out(experiment: Experiment, factors: ByName, changes: ByName) -> bool:
    slips = [each.solve for each in log_fold_changes.wrong_solutions if not each.shortcut]
    known = (solve(experiment, factors) for solve in (log_fold_changes.solve, *slips))
    return measure_depth(experiment, factors) and any(close(changes, k, 0.1) > 0.6 for k in known)
