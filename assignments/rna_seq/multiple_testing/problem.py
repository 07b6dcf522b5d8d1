"""The prompts and their solutions."""

from collections.abc import Callable

import numpy as np

from biograde import Number, Problem, Set, Vector, require
from biograde.assignments.rna_seq.multiple_testing.data import (
    EDGE_CASES,
    EXAMPLE,
    Screen,
    draw,
    draw_tests,
    original,
    read,
    sample,
)
from biograde.reference import multiple_testing
from biograde.reference.multiple_testing import Floats, at_most

Adjustment = Callable[[Floats], Floats]
ByGene = dict[str, float]
GENES = Set(lambda screen: screen.tested_genes, partial=False)
LIBRARY = ["scipy.stats.false_discovery_control"]

problem = Problem(
    "multiple_testing",
    draw,
    title="Many genes, many tests",
    intro=r"""
    Which genes respond to a drug? Each of `tested_genes` was compared between treated and untreated
    cells, and `p_values` holds the results in the same order. A gene's **p-value** is the chance of
    a difference at least as large as the one seen, if the drug does nothing to that gene. So an
    unaffected gene has $p \le x$ with probability $x$.

    A gene that you report is a **discovery**, and a **false** one if the drug does nothing to it.
    Test enough genes, and some will look convincing by luck. Here $m = {{ p_values | length }}$
    genes were tested, and the level of error that you accept is `alpha`, $\alpha = {{ alpha }}$.
    """,
    original=original,
    read=read,
    sample=sample,
)


@problem.part(Number(places=2), points=0.5, title="Discoveries by luck")
def expected_false_positives(screen: Screen) -> float:
    r"""Suppose that you tested a whole genome of `genome_size` = {{ genome_size }} genes, with a
    drug that does nothing at all. How many genes would you expect to have $p \le \alpha$?"""
    return screen.genome_size * screen.alpha


@problem.part(GENES, points=1, title="Bonferroni's rule")
def bonferroni_discoveries(screen: Screen) -> set[str]:
    r"""Return to your $m$ genes. Bonferroni's rule shares $\alpha$ out among the tests: it reports
    a gene if $p \le \alpha / m$. The chance of even one false discovery is then at most $\alpha$.
    Which genes does it report?"""
    return screen.named(multiple_testing.bonferroni(screen.p_values, screen.alpha))


@problem.part(GENES, points=2, title="The Benjamini-Hochberg rule", without=LIBRARY)
def bh_discoveries(screen: Screen) -> set[str]:
    r"""That rule misses many real effects. A screen can bear a few false leads, so Benjamini and
    Hochberg limit the **false discovery rate** instead: the expected share of the discoveries that
    are false. Sort the p-values, $p_{(1)} \le \dots \le p_{(m)}$, so that the smallest has rank 1.
    Find the largest rank $r$ at which
    $$p_{(r)} \le \frac{r}{m}\,\alpha,$$
    and report the genes of ranks 1 to $r$, or none if there is no such rank. Which genes are
    reported?"""
    return screen.named(multiple_testing.benjamini_hochberg(screen.p_values, screen.alpha))


@problem.part(
    Vector(Number(figures=3), labels=lambda screen: screen.tested_genes),
    points=2.5,
    title="Adjusted p-values",
    without=LIBRARY,
)
def adjusted_p_values(screen: Screen, *, adjust: Adjustment = multiple_testing.adjusted) -> Floats:
    r"""Readers may want another $\alpha$ than yours. So papers give each gene's **adjusted
    p-value**: the least $\alpha$ at which the Benjamini-Hochberg rule would report it. A gene is
    reported once its own rank or any later one passes, so for the gene of rank $i$ this is
    $$q_{(i)} = \min_{j \ge i} \frac{m\,p_{(j)}}{j}.$$
    Find every gene's adjusted p-value."""
    return adjust(screen.p_values)


@problem.part(
    Number(figures=3), points=1, follows=adjusted_p_values, title="The price of not correcting"
)
def uncorrected_fdr(screen: Screen, adjusted: ByGene) -> float:
    r"""A colleague wants to report every one of your genes that has an unadjusted
    $p \le {{ alpha }}$. What is the least false discovery rate that they would have to accept, for
    the Benjamini-Hochberg rule to report all of those genes?"""
    wanted = screen.named(at_most(screen.p_values, screen.alpha))
    require(bool(wanted), "a p-value of at most alpha")
    return max(adjusted[gene] for gene in wanted)


@problem.function(
    Vector(Number(figures=3), size=lambda case: len(case.p_values)),
    points=4,
    title="Adjustment as a function",
    cases=draw_tests,
    edges=EDGE_CASES,
    example=EXAMPLE,
    without=LIBRARY,
)
def bh_adjust(p_values: Floats, *, adjust: Adjustment = multiple_testing.adjusted) -> Floats:
    """Given a numpy array of p-values in any order, return their Benjamini-Hochberg adjusted
    p-values in that same order. Equal p-values take consecutive ranks; it does not matter which
    comes first."""
    return adjust(np.asarray(p_values, dtype=float))


problem.written(
    "choice_of_rule",
    """One team will follow up fifty genes with a cheap assay. Another will spend three years on
    one gene. Which rule should each use, and why? A gene has an adjusted p-value of 0.04: what
    does that say, and what does it not say?""",
    points=2,
    title="Which rule?",
    rubric={
        "Gives the screen the false discovery rate, since a few false leads cost little": 0.5,
        "Gives the long project Bonferroni, or a replication, since one error costs much": 0.5,
        "Reads 0.04 as the expected share of false ones in the list that ends at this gene": 0.5,
        "Says that it is not this gene's own chance of being false, or not its effect's size": 0.5,
    },
)
