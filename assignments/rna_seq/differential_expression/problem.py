"""The prompts and their solutions."""

from collections.abc import Callable
from functools import lru_cache
from itertools import compress

import numpy as np

from biograde import DataFrame, Number, Problem, Set, Vector
from biograde.assignments.rna_seq.differential_expression import data
from biograde.assignments.rna_seq.differential_expression.data import Counts, Experiment
from biograde.reference import differential_expression as reference
from biograde.reference.differential_expression import Floats
from biograde.reference.multiple_testing import adjusted, at_most

ByName = dict[str, float]
Results = dict[str, dict[str, float]]
Rule = Callable[[Floats], Floats]
PairRule = Callable[[Floats, Floats], Floats]
COLUMNS = {
    "log2_fold_change": Number(places=3),
    "p": Number(figures=3),
    "p_adjusted": Number(figures=3),
}

problem = Problem(
    "differential_expression",
    data.draw,
    title="Differential expression",
    intro="""
    Which genes does a treatment turn up or down? RNA-seq reads short pieces of a sample's mRNA, and
    counts the reads that come from each gene. Your counts are in `{{ counts_file }}`, beside this
    notebook, with a row for each gene and a column for each sample. Load them with
    `pandas.read_csv(counts_file, index_col=0)`. `control_samples` and `treated_samples` name the
    columns of the two groups. The samples are independent cultures, not pairs.

    Counts cannot be compared as they stand. Some samples were sequenced more deeply than others,
    and cultures differ even when they are treated alike. You will remove the first effect, and then
    ask which changes are too large for the second. Do not round along the way.
    """,
    original=data.original,
    read=data.read,
    sample=data.sample,
)


@problem.part(
    Vector(Number(places=3), size=lambda experiment: experiment.pilot_counts.shape[1]),
    points=1,
    title="Size factors by hand",
)
def pilot_factors(experiment: Experiment, *, estimate: Rule = reference.size_factors) -> Floats:
    r"""A sample's **size factor** says how deeply it was sequenced. Its total count is a poor
    guide, since a few abundant genes that change can take many of the reads. But most genes do not
    change, so use the **median of ratios**:

    1. Find each gene's geometric mean over the $n$ samples, $(x_1 x_2 \cdots x_n)^{1/n}$.
    2. Divide each count by its gene's geometric mean.
    3. A sample's size factor is the median of its ratios. It is not rescaled afterwards.

    Do this for the small table `pilot_counts`, whose rows are genes and columns samples."""
    return estimate(experiment.pilot_counts)


@problem.part(
    Vector(Number(places=3), labels=lambda experiment: experiment.table.samples),
    points=2,
    title="Size factors of the experiment",
)
def size_factors(experiment: Experiment, *, estimate: Rule = reference.size_factors) -> Floats:
    """Find the size factor of each sample in `{{ counts_file }}` by the median of ratios, with both
    groups together. A gene with a count of 0 in any sample has a geometric mean of 0. Leave such
    genes out of the medians, but keep them in all the later parts."""
    return estimate(experiment.table.counts)


@problem.part(
    Vector(COLUMNS["log2_fold_change"], labels=lambda experiment: experiment.genes_of_interest),
    points=2,
    follows=size_factors,
    title="Fold changes",
)
def log_fold_changes(
    experiment: Experiment,
    factors: ByName,
    *,
    normalise: PairRule = np.divide,
    compare: PairRule = reference.log_fold_changes,
) -> Floats:
    r"""Divide each count by its sample's size factor, to get **normalised counts**. If a gene's
    mean normalised count is $c$ in the control samples and $t$ in the treated ones, its **log fold
    change** is
    $$\log_2 \frac{t + 1}{c + 1}.$$
    So 1 is about a doubling and $-1$ a halving, and the added 1 keeps a silent gene's value finite.
    Find it for each of `genes_of_interest`."""
    counts = experiment.table.counts[experiment.rows_of_interest]
    return compare(*experiment.groups(normalise(counts, np.array(list(factors.values())))))


def welch_on_logs(control: Floats, treated: Floats) -> Floats:
    return reference.welch(reference.logged(control), reference.logged(treated)).p


@lru_cache(maxsize=16)
def p_values(
    experiment: Experiment, factors: tuple[float, ...], normalise: PairRule, test: PairRule
) -> Floats:
    """Of every gene. Two parts and several mistakes ask for the same ones."""
    return test(*experiment.groups(normalise(experiment.table.counts, np.array(factors))))


@problem.part(
    DataFrame(COLUMNS, lambda experiment: experiment.genes_of_interest, "gene", more_rows=True),
    points=4,
    follows=(size_factors, log_fold_changes),
    title="A test for each gene",
)
def results(
    experiment: Experiment,
    factors: ByName,
    changes: ByName,
    *,
    normalise: PairRule = np.divide,
    test: PairRule = welch_on_logs,
    adjust: Rule = adjusted,
) -> Results:
    r"""A large fold change means little in a gene that varies as much between replicates. Make a
    table with a row for every gene in the file, and these columns:

    - `log2_fold_change`, as in the last part.
    - `p`, from a two-sided Welch's t-test of treated against control, on the values
      $\log_2(\text{normalised count} + 1)$. This test divides the difference of the two means by
      its standard error, and lets the groups' variances differ. You may use
      `scipy.stats.ttest_ind` with `equal_var=False`. If a gene varies in neither group, $p = 1$.
    - `p_adjusted`, by Benjamini and Hochberg's method over all $m$ genes in the file. With the
      p-values in rising order, that of rank $i$ becomes $\min_{j \ge i} m\,p_{(j)} / j$, where
      ranks start at 1. You may use your own function, or `scipy.stats.false_discovery_control`.

    The rows of `genes_of_interest` are the ones that are marked. You may leave the others in."""
    p, rows = (
        p_values(experiment, (*factors.values(),), normalise, test),
        experiment.rows_of_interest,
    )
    cells = zip(changes.values(), p[rows].tolist(), adjust(p)[rows].tolist(), strict=True)
    pairs = zip(changes, cells, strict=True)
    return {gene: dict(zip(COLUMNS, row, strict=True)) for gene, row in pairs}


@problem.part(Set(), points=2, follows=size_factors, title="The genes that respond")
def changed_genes(
    experiment: Experiment,
    factors: ByName,
    *,
    normalise: PairRule = np.divide,
    test: PairRule = welch_on_logs,
    adjust: Rule = adjusted,
) -> set[str]:
    """Of all the genes in the file, name those whose adjusted p-value is at most `fdr` = {{ fdr }},
    whether they go up or down. At most that share of them is expected to be false alarms."""
    p = p_values(experiment, (*factors.values(),), normalise, test)
    return set(compress(experiment.table.genes, at_most(adjust(p), experiment.fdr)))


@problem.function(
    Vector(Number(places=3), size=lambda case: case.counts.shape[1]),
    points=3,
    title="Size factors as a function",
    cases=data.draw_library,
    edges=data.EDGE_CASES,
    example=data.EXAMPLE,
)
def median_of_ratios(counts: Counts, *, estimate: Rule = reference.size_factors) -> Floats:
    """Given a numpy array of whole counts, genes by samples, return the samples' size factors in
    order. Leave out each gene that has a 0; at least one gene has none. The median of an even
    number of ratios is the ordinary mean of the middle two."""
    return estimate(counts)


problem.exercise(pilot_factors)
problem.written(
    "volcano_plot",
    r"""Draw a **volcano plot** with matplotlib: a point for every gene, with its log fold change
    across and $-\log_{10} p$ upwards. Mark the genes that respond, and label the axes. In a
    comment, say why some genes far from the middle are not marked.""",
    points=3,
    title="A volcano plot",
    form="plot",
    rubric={
        "Every gene is a point, with the log fold change across and −log10 p upwards": 1,
        "The genes that pass the adjusted threshold stand out, and a legend says so": 1,
        "Both axes are labelled": 0.5,
        "Explains large changes that are not significant by the spread between replicates": 0.5,
    },
)
