"""The prompts and their solutions."""

import math
from inspect import cleandoc

from biograde import Number, Problem, Vector, require
from biograde.assignments._credits import PROBLEM_SET_3
from biograde.assignments._libraries import OPTIMISERS
from biograde.assignments.populations.abo.primer import primer
from biograde.assignments.populations.data import (
    EDGE_CASES,
    EXAMPLE,
    Survey,
    draw,
    draw_case,
    original,
    read,
    sample,
)
from biograde.reference import abo
from biograde.reference.abo import CONVERGED, Counts, EStep, Frequencies, MStep, Stop

HIDDEN_GENOTYPES = ("AA", "AO", "BB", "BO")
ALLELES = Vector(
    Number(places=3), labels=("A", "B", "O"), aliases={"0": "O", "p": "A", "q": "B", "r": "O"}
)

INTRO = """
    The ABO gene has alleles A, B and O, with frequencies $p$, $q$ and $r$. Genotypes AA and AO have
    blood type A; BB and BO have type B; AB has type AB; and OO has type O. With random mating, a
    person's two alleles are independent draws. `blood_counts` holds the types in a sample. Their
    genotypes are hidden, so you will estimate the frequencies by expectation maximisation (EM),
    starting from `initial_frequencies`.
    """

problem = Problem(
    "abo",
    draw,
    title="Blood types and EM",
    intro=f"{cleandoc(INTRO)}\n{primer()}",
    original=original,
    read=read,
    sample=sample,
    credit=PROBLEM_SET_3,
)


@problem.part(
    Vector(Number(places=2), labels=HIDDEN_GENOTYPES, aliases={"oa": "AO", "ob": "BO"}),
    points=2,
    title="The first E step",
)
def genotype_counts(survey: Survey, *, expect: EStep = abo.expect) -> Counts:
    """Under the initial frequencies, and given everyone's blood type, how many people in the
    sample do you expect to have each of the genotypes AA, AO, BB and BO?"""
    return expect(survey.blood_counts, survey.initial_frequencies)


@problem.part(ALLELES, points=2, follows=genotype_counts, title="The first M step")
def abo_first_step(
    survey: Survey, genotypes: Counts, *, maximise: MStep = abo.maximise
) -> Frequencies:
    """Treat those expected numbers as if they were observed, beside the people of types AB and O.
    What are the new allele frequencies?"""
    return maximise({**genotypes, "AB": survey.blood_counts["AB"], "OO": survey.blood_counts["O"]})


@problem.part(
    ALLELES.with_precision(places=5), points=4, follows=abo_first_step, title="Two more steps"
)
def abo_third_step(
    survey: Survey,
    first: Frequencies,
    *,
    expect: EStep = abo.expect,
    maximise: MStep = abo.maximise,
) -> Frequencies:
    """Go on from your first step, with an E step and an M step each time, and round nothing on the
    way. What are the frequencies after the third M step in all?"""
    second = abo.step(survey.blood_counts, first, expect, maximise)
    return abo.step(survey.blood_counts, second, expect, maximise)


@problem.part(ALLELES, points=1, title="Run EM to the end", without=OPTIMISERS)
def abo_frequencies(
    survey: Survey,
    *,
    expect: EStep = abo.expect,
    maximise: MStep = abo.maximise,
    stop: Stop = CONVERGED,
) -> Frequencies:
    r"""Repeat both steps, without rounding, until no frequency changes by more than $10^{-8}$.
    What do the frequencies converge to?"""
    return abo.iterates(survey.blood_counts, survey.initial_frequencies, expect, maximise, stop)[-1]


@problem.part(Number(figures=3), points=2, follows=abo_frequencies, title="The likelihood")
def abo_likelihood(survey: Survey, frequencies: Frequencies) -> float:
    r"""At the final frequencies, what is the probability that a sample of this size has exactly
    these counts, in whatever order the people come? This is the multinomial likelihood $L$. Use
    unrounded frequencies: $L$ is very sensitive to their adding up to 1."""
    likelihood = math.exp(abo.log_likelihood(survey.blood_counts, frequencies))
    require(likelihood > 1e-300, "counts whose likelihood is large enough for a float to hold")
    return likelihood


# The tolerance allows for two likelihoods that were each rounded to three figures.
@problem.part(
    Number(places=2, tolerance=0.016),
    points=1,
    follows=(abo_first_step, abo_frequencies),
    title="How far did it rise?",
)
def abo_log_gain(survey: Survey, first: Frequencies, final: Frequencies) -> float:
    r"""By how much does the natural logarithm of the likelihood rise after the first step? Give
    $\ln L(\text{final}) - \ln L(\text{after the first M step})$."""
    counts = survey.blood_counts
    return abo.log_likelihood(counts, final) - abo.log_likelihood(counts, first)


@problem.function(
    ALLELES,
    points=4,
    title="EM as a function",
    without=OPTIMISERS,
    cases=draw_case,
    edges=EDGE_CASES,
    example=EXAMPLE,
)
def abo_em(
    blood_counts: dict[str, int],
    *,
    expect: EStep = abo.expect,
    maximise: MStep = abo.maximise,
    stop: Stop = CONVERGED,
) -> Frequencies:
    """Given counts like `blood_counts`, return the frequencies that EM converges to, as a dict
    with the keys A, B and O, right to three decimals. The count of type O is above 0, but those
    of B and AB may be 0, and the counts may be far from any that random mating would give. From any
    positive frequencies, 50 steps are enough."""
    return abo.iterates(blood_counts, abo.EVEN, expect, maximise, stop)[-1]
