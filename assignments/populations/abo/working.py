"""The steps and figures of the worked solution."""

from collections.abc import Iterator
from itertools import pairwise

from biograde import Figure, Step, Table, figures
from biograde.assignments.populations.abo.problem import (
    abo_first_step,
    abo_frequencies,
    abo_likelihood,
    abo_log_gain,
    abo_third_step,
    genotype_counts,
)
from biograde.assignments.populations.data import TYPES, Survey, expected_types
from biograde.reference import abo
from biograde.reference.abo import Frequencies, Stop


@genotype_counts.working
def expectation_steps(survey: Survey) -> Iterator[Step]:
    p, q, r = survey.initial_frequencies.values()
    yield Step(
        rf"Of type A, the share that is AA is $p^2 / (p^2 + 2pr) = {p / (p + 2 * r):.5g}$, and the "
        rf"rest is AO. Of type B, the share that is BB is "
        rf"$q^2 / (q^2 + 2qr) = {q / (q + 2 * r):.5g}$."
    )


@abo_first_step.working
def maximisation_steps(survey: Survey) -> Iterator[Step]:
    yield Step(
        f"Count alleles among the {2 * sum(survey.blood_counts.values())} that the sample carries: "
        r"$p = (2 n_{AA} + n_{AO} + n_{AB}) / 2n$, likewise $q$, and $r = 1 - p - q$."
    )


@abo_third_step.working
def further_steps(survey: Survey) -> Iterator[Step]:
    counts = survey.blood_counts
    path = abo.iterates(counts, survey.initial_frequencies, stop=Stop(steps=3))
    rows = [
        [*(abo.expect(counts, old)[genotype] for genotype in ("AA", "BB")), *new.values()]
        for old, new in pairwise(path)
    ]
    columns = ["expected AA", "expected BB", "p (A)", "q (B)", "r (O)"]
    table = Table(columns, range(1, len(path)), rows, digits=6)
    yield Step("Each E step uses the frequencies of the M step before it.", table)


@abo_frequencies.working
def iteration_steps(survey: Survey) -> Iterator[Step]:
    path = abo.iterates(survey.blood_counts, survey.initial_frequencies, stop=Stop(tolerance=1e-8))
    rows = [[*f.values(), abo.log_likelihood(survey.blood_counts, f)] for f in path[:40]]
    table = Table(["p (A)", "q (B)", "r (O)", "ln L"], range(len(path)), rows, digits=6)
    yield Step("The frequencies after each step. The likelihood never falls.", table)


@abo_frequencies.figure
def draw_fit(survey: Survey, frequencies: Frequencies) -> Figure | None:
    people, shares = sum(survey.blood_counts.values()), expected_types(frequencies)
    series: dict[str, list[float]] = {
        "observed": [survey.blood_counts[blood] for blood in TYPES],
        "predicted": [people * shares[blood] for blood in TYPES],
    }
    return figures.bars(TYPES, series, "People by blood type, and what these frequencies predict.")


@abo_likelihood.working
def likelihood_steps(survey: Survey, frequencies: Frequencies) -> Iterator[Step]:
    shares = expected_types(frequencies)
    yield Step(
        r"Types A, B, AB and O have probabilities $p^2 + 2pr$, $q^2 + 2qr$, $2pq$ and $r^2$. Raise "
        r"each to the power of its count, and multiply by $n! / (n_A!\, n_B!\, n_{AB}!\, n_O!)$, "
        f"whose natural logarithm is {abo.log_coefficient(survey.blood_counts):.6g}.",
        Table(
            ["count", "probability"], TYPES, [[survey.blood_counts[t], shares[t]] for t in TYPES]
        ),
    )


@abo_log_gain.working
def gain_steps(survey: Survey, first: Frequencies, final: Frequencies) -> Iterator[Step]:
    before, after = (abo.log_likelihood(survey.blood_counts, f) for f in (first, final))
    yield Step(rf"$\ln L$ is {before:.6g} after the first step and {after:.6g} at the end.")
