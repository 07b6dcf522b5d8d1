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
    abo_third_step,
    problem,
)
from biograde.assignments.populations.data import Survey, original, spellings
from biograde.reference import abo
from biograde.reference.abo import Counts, EStep, Frequencies, Stop

ROUGHLY = Stop(tolerance=1e-5, steps=50)
"""A wrong step need not converge, and three decimals are enough to recognise it."""
HETEROZYGOTES = ["AB", "AO", "BO"]

problem.misconception(
    "stopped_after_one_step",
    "This is the estimate after one step. Feed it back into the E step, and go on until nothing "
    "changes.",
    stop=Stop(steps=1),
    shortcut=True,
    parts=[abo_frequencies],
)
problem.misconception(
    "stopped_after_two_steps",
    "This is the estimate after two steps, and it is still moving. Stop when the change is small, "
    "not after a set number of steps.",
    stop=Stop(steps=2),
    shortcut=True,
    parts=[abo_frequencies],
)


def first_step_after(expect: EStep, survey: Survey) -> Frequencies:
    """A wrong E step has counts of its own, so its M step does not follow from the earlier part."""
    return abo.step(survey.blood_counts, survey.initial_frequencies, expect)


def heterozygotes_halved(counts: Counts, frequencies: Frequencies) -> Counts:
    return abo.expect(counts, frequencies | {"O": frequencies["O"] / 2})


no_factor_two = problem.misconception(
    "no_factor_two",
    "You give AO the probability $pr$, so your genotypes' probabilities do not add up to 1. The A "
    "may come from either parent; what does that do to the chance of a heterozygote?",
    formerly="no_two_anywhere",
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
    shortcut=True,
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
    shortcut=True,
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


def without_ab(genotypes: Counts) -> Frequencies:
    return abo.maximise({**genotypes, "AB": 0})


problem.misconception(
    "ab_dropped",
    "People of type AB are missing from your allele counts. Their genotype is known, but each "
    "still carries one A and one B.",
    maximise=without_ab,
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
    shortcut=True,
)
square_root_estimate.on(abo_em)(abo.square_roots)
square_root_estimate.on(abo_frequencies)(lambda survey: abo.square_roots(survey.blood_counts))


@abo_em.misconception(
    "This is Bernstein's adjusted formula, not EM. It comes close only where the counts are near "
    "those of random mating. Repeat the E and M steps.",
    shortcut=True,
)
def adjusted_square_roots(counts: Counts) -> Frequencies:
    return abo.adjusted_square_roots(counts)


@abo_third_step.misconception(
    "These are the frequencies after the second M step. Take one step more.", shortcut=True
)
def one_step_short(survey: Survey, first: Frequencies) -> Frequencies:
    return abo.step(survey.blood_counts, first)


@abo_third_step.misconception(
    "These are the frequencies after the fourth M step. The one that you have taken already counts "
    "as the first.",
    credit=0.5,
)
def one_step_over(survey: Survey, first: Frequencies) -> Frequencies:
    return abo.step(survey.blood_counts, abo_third_step.solve(survey, first))


@abo_third_step.misconception(
    "These are the frequencies that EM converges to. Stop after the third M step.", shortcut=True
)
def limit_for_third_step(survey: Survey) -> Frequencies:
    return abo.iterates(survey.blood_counts, survey.initial_frequencies)[-1]


@abo_likelihood.misconception(
    "This is the probability of one particular order of the people. In how many orders can the "
    "same counts come about?"
)
def no_coefficient(survey: Survey, frequencies: Frequencies) -> float | None:
    counts = survey.blood_counts
    return math.exp(abo.log_likelihood(counts, frequencies) - abo.log_coefficient(counts)) or None


def log_without_twos(heterozygotes: list[str], survey: Survey, frequencies: Frequencies) -> float:
    genotypes = abo.genotype_probabilities(frequencies)
    genotypes |= {genotype: genotypes[genotype] / 2 for genotype in heterozygotes}
    return abo.log_multinomial(survey.blood_counts, abo.type_probabilities(genotypes))


def without_twos(heterozygotes: list[str], survey: Survey, final: Frequencies) -> float | None:
    return math.exp(log_without_twos(heterozygotes, survey, final)) or None


no_factor_two.on(abo_likelihood)(partial(without_twos, HETEROZYGOTES))


@no_factor_two.on(abo_log_gain, always=False)
def gain_without_twos(survey: Survey, first: Frequencies, final: Frequencies) -> float:
    before, after = (log_without_twos(HETEROZYGOTES, survey, each) for each in (first, final))
    return after - before


@abo_likelihood.misconception(
    "Your four blood-type probabilities do not add up to 1. In how many ways can a child inherit "
    "one A and one B?"
)
def no_two_in_ab(survey: Survey, frequencies: Frequencies) -> float | None:
    return without_twos(["AB"], survey, frequencies)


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


@abo_likelihood.also_right
def renormalised(survey: Survey, frequencies: Frequencies) -> list[float]:
    return [abo_likelihood.solve(survey, spelling) for spelling in spellings(frequencies)[1:]]


@abo_log_gain.also_right
def gains_renormalised(survey: Survey, first: Frequencies, final: Frequencies) -> list[float]:
    return [
        abo_log_gain.solve(survey, a, b)
        for a, b in zip(spellings(first), spellings(final), strict=True)
    ][1:]


def known_first_steps(survey: Survey) -> Iterator[Frequencies]:
    """The right one, and those of slips. Splitting people without the frequencies is no step."""
    for expect in (abo.expect, heterozygotes_halved, unnormalised):
        for maximise in (abo.maximise, without_ab, one_allele_per_homozygote):
            yield abo.step(survey.blood_counts, survey.initial_frequencies, expect, maximise)


def is_near(own: Counts, other: Counts, within: float) -> bool:
    return all(abs(amount - other[name]) <= within for name, amount in own.items())


@abo_first_step.follows_if
def shared_out(survey: Survey, genotypes: Counts) -> bool:
    """Possible counts that come from the frequencies: a slip's, or right for one of the types."""
    counts, start = survey.blood_counts, survey.initial_frequencies
    if not all(0 <= n <= counts[genotype[0]] for genotype, n in genotypes.items()):
        return False
    right, halved = abo.expect(counts, start), heterozygotes_halved(counts, start)
    exchanged = {"AA": right["AO"], "AO": right["AA"], "BB": right["BO"], "BO": right["BB"]}
    types = ({g: n for g, n in genotypes.items() if g[0] == blood} for blood in "AB")
    return (
        is_near(genotypes, right, 0.5)
        or any(is_near(genotypes, each, 0.06) for each in (halved, exchanged))
        or any(is_near(each, right, 0.006) for each in types)
    )


def could_be_frequencies(frequencies: Frequencies) -> bool:
    return min(frequencies.values()) > 0 and abs(sum(frequencies.values()) - 1) < 0.05


@abo_third_step.follows_if
def a_real_first_step(survey: Survey, first: Frequencies) -> bool:
    """Near the right step or a slip's. From near the limit, two more steps would go nowhere."""
    right, *slips = known_first_steps(survey)
    limit = abo.iterates(survey.blood_counts, survey.initial_frequencies)[-1]
    near = is_near(first, right, 0.05) or any(is_near(first, each, 0.001) for each in slips)
    return could_be_frequencies(first) and near and not is_near(first, limit, 0.005)


@abo_likelihood.follows_if
def one_estimate(survey: Survey, frequencies: Frequencies) -> bool:
    return could_be_frequencies(frequencies)


@abo_log_gain.follows_if
def two_estimates(survey: Survey, first: Frequencies, final: Frequencies) -> bool:
    moved = abs(first["O"] - final["O"]) > 0.001
    return moved and could_be_frequencies(first) and could_be_frequencies(final)
