"""Known mistakes, the other answers that rounding allows, and what may be followed from."""

import math
from collections.abc import Iterator
from functools import partial

from biograde.assignments.populations.abo.problem import (
    abo_em,
    abo_first_step,
    abo_frequencies,
    abo_likelihood,
    abo_log_gain,
    problem,
)
from biograde.assignments.populations.data import Survey, original
from biograde.reference import abo
from biograde.reference.abo import Counts, EStep, Frequencies, Stop

ROUGHLY = Stop(tolerance=1e-5, steps=50)
"""A wrong step need not converge, and three decimals are enough to recognise it."""

problem.misconception(
    "stopped_after_one_step",
    "This is the estimate after one step. Feed it back into the E step, and go on until nothing "
    "changes.",
    stop=Stop(steps=1),
    parts=[abo_frequencies],
)
problem.misconception(
    "stopped_after_two_steps",
    "This is the estimate after two steps, and it is still moving. Stop when the change is small, "
    "not after a set number of steps.",
    stop=Stop(steps=2),
    parts=[abo_frequencies],
)


def first_step_after(expect: EStep, survey: Survey) -> Frequencies:
    """A wrong E step has counts of its own, so its M step does not follow from the earlier part."""
    return abo.step(survey.blood_counts, survey.initial_frequencies, expect)


def heterozygotes_halved(counts: Counts, frequencies: Frequencies) -> Counts:
    return abo.expect(counts, frequencies | {"O": frequencies["O"] / 2})


no_factor_two = problem.misconception(
    "no_factor_two",
    "Your E step gives AO the probability $pr$. The A may come from either parent; what does that "
    "do to the chance of a heterozygote?",
    expect=heterozygotes_halved,
    stop=ROUGHLY,
)
no_factor_two.on(abo_first_step)(partial(first_step_after, heterozygotes_halved))


def half_homozygous(counts: Counts, _: Frequencies) -> Counts:
    return abo.split(counts, 0.5, 0.5)


even_split = problem.misconception(
    "even_split",
    "You split type A evenly between AA and AO. The split should follow how likely each genotype "
    "is under the current frequencies, and so change from step to step.",
    expect=half_homozygous,
    stop=ROUGHLY,
)
even_split.on(abo_first_step)(partial(first_step_after, half_homozygous))


def all_heterozygous(counts: Counts, _: Frequencies) -> Counts:
    return abo.split(counts, 0, 0)


hard_assignment = problem.misconception(
    "hard_assignment",
    "You gave everyone of type A the genotype AO, and of type B the genotype BO. EM does not pick "
    "the likeliest genotype: it shares people out in proportion to the probabilities.",
    expect=all_heterozygous,
    stop=ROUGHLY,
)
hard_assignment.on(abo_first_step)(partial(first_step_after, all_heterozygous))


def unnormalised(counts: Counts, frequencies: Frequencies) -> Counts:
    joint = abo.genotype_probabilities(frequencies)
    return {g: chance * counts["AB" if g == "AB" else g[0]] for g, chance in joint.items()}


not_normalised = problem.misconception(
    "not_normalised",
    "You weighted each blood type's count by the genotype's probability in the population. "
    "Condition on the blood type, so that the expected AA and AO add up to the count of type A.",
    expect=unnormalised,
    stop=ROUGHLY,
)
not_normalised.on(abo_first_step)(partial(first_step_after, unnormalised))

problem.misconception(
    "ab_dropped",
    "People of type AB are missing from your allele counts. Their genotype is known, but each "
    "still carries one A and one B.",
    maximise=lambda genotypes: abo.maximise({**genotypes, "AB": 0}),
    stop=ROUGHLY,
)


def one_allele_per_homozygote(genotypes: Counts) -> Frequencies:
    return abo.maximise({g: n / 2 if g[0] == g[1] else n for g, n in genotypes.items()})


problem.misconception(
    "homozygotes_once",
    "You counted one allele for each homozygote. Everyone carries two, so the allele counts should "
    "add up to twice the size of the sample.",
    maximise=one_allele_per_homozygote,
    stop=ROUGHLY,
)

square_root_estimate = problem.misconception(
    "square_root_estimate",
    "This is Bernstein's square-root estimate. It is close, and a good place to start, but it does "
    "not maximise the likelihood, and need not add up to 1. Run EM from there.",
)


@square_root_estimate.on(abo_em)
def square_roots(counts: Counts) -> Frequencies:
    shares = abo.normalised(counts)
    return {
        "A": 1 - math.sqrt(shares["B"] + shares["O"]),
        "B": 1 - math.sqrt(shares["A"] + shares["O"]),
        "O": math.sqrt(shares["O"]),
    }


@square_root_estimate.on(abo_frequencies)
def square_roots_of_survey(survey: Survey) -> Frequencies:
    return square_roots(survey.blood_counts)


@abo_likelihood.misconception(
    "This is the probability of one particular order of the people. In how many orders can the "
    "same counts come about?"
)
def no_coefficient(survey: Survey, frequencies: Frequencies) -> float | None:
    counts = survey.blood_counts
    return math.exp(abo.log_likelihood(counts, frequencies) - abo.log_coefficient(counts)) or None


def without_twos(survey: Survey, frequencies: Frequencies, *heterozygotes: str) -> float | None:
    genotypes = abo.genotype_probabilities(frequencies)
    genotypes |= {genotype: genotypes[genotype] / 2 for genotype in heterozygotes}
    shares = abo.type_probabilities(genotypes)
    return math.exp(abo.log_multinomial(survey.blood_counts, shares)) or None


@abo_likelihood.misconception(
    "Your four blood-type probabilities do not add up to 1. In how many ways can a child inherit "
    "one A and one B?"
)
def no_two_in_ab(survey: Survey, frequencies: Frequencies) -> float | None:
    return without_twos(survey, frequencies, "AB")


@abo_likelihood.misconception(
    "Your four blood-type probabilities do not add up to 1. A heterozygote can get either allele "
    "from either parent."
)
def no_two_anywhere(survey: Survey, frequencies: Frequencies) -> float | None:
    return without_twos(survey, frequencies, "AB", "AO", "BO")


@abo_likelihood.misconception(
    "You used the observed share of each blood type as its probability. Use the probabilities "
    "that your allele frequencies predict."
)
def observed_proportions(survey: Survey) -> float:
    counts = survey.blood_counts
    return math.exp(abo.log_multinomial(counts, abo.normalised(counts)))


@abo_log_gain.misconception(
    "You measured from the initial frequencies. Measure from those after the first M step."
)
def from_the_start(survey: Survey, first: Frequencies, final: Frequencies) -> float:
    return float(abo_log_gain.solve(survey, survey.initial_frequencies, final))


@abo_first_step.also_right
def as_printed(survey: Survey) -> Iterator[list[float]]:
    """The source misrounds its own first step, and students may have it before them."""
    if survey == original():
        yield [0.372, 0.056, 0.572]


def spellings(frequencies: Frequencies) -> list[Frequencies]:
    """Rounded frequencies may have been made to add up to 1, in either usual way."""
    return [
        frequencies,
        abo.normalised(frequencies),
        frequencies | {"O": 1 - frequencies["A"] - frequencies["B"]},
    ]


@abo_likelihood.also_right
def renormalised(survey: Survey, frequencies: Frequencies) -> list[float]:
    return [abo_likelihood.solve(survey, spelling) for spelling in spellings(frequencies)[1:]]


@abo_log_gain.also_right
def gains_renormalised(survey: Survey, first: Frequencies, final: Frequencies) -> list[float]:
    return [
        abo_log_gain.solve(survey, a, b)
        for a, b in zip(spellings(first), spellings(final), strict=True)
    ][1:]


@abo_first_step.follows_if
def possible_counts(survey: Survey, genotypes: Counts) -> bool:
    return all(0 <= n <= survey.blood_counts[genotype[0]] for genotype, n in genotypes.items())


def could_be_frequencies(frequencies: Frequencies) -> bool:
    return min(frequencies.values()) > 0 and abs(sum(frequencies.values()) - 1) < 0.05


@abo_likelihood.follows_if
def one_estimate(survey: Survey, frequencies: Frequencies) -> bool:
    return could_be_frequencies(frequencies)


@abo_log_gain.follows_if
def two_estimates(survey: Survey, first: Frequencies, final: Frequencies) -> bool:
    moved = abs(first["O"] - final["O"]) > 0.001
    return moved and could_be_frequencies(first) and could_be_frequencies(final)
