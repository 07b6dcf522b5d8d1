"""Known mistakes, the other answers that ties allow, and what may be followed from."""

import numpy as np

from biograde.assignments.expression.data import PANEL, Chip
from biograde.assignments.expression.markers.problem import (
    Scores,
    as_array,
    elected,
    problem,
    sample_classes,
    top_markers,
)
from biograde.reference.markers import Groups, PerGene, ratio, signal_to_noise


def over_population_deviations(groups: Groups) -> PerGene:
    normal = groups.normal_sd * ((groups.normal_size - 1) / groups.normal_size) ** 0.5
    tumour = groups.tumour_sd * ((groups.tumour_size - 1) / groups.tumour_size) ** 0.5
    return ratio(groups.difference, normal + tumour)


def negated(groups: Groups) -> PerGene:
    scores = signal_to_noise(groups)
    return np.where(groups.normal_sd + groups.tumour_sd > 0, -scores, scores)


problem.misconception(
    "population_deviation",
    "Your standard deviations divide by $n$, as numpy's do unless told otherwise. The sample "
    "standard deviation divides by $n - 1$: look up `ddof`.",
    score=over_population_deviations,
)
problem.misconception(
    "variances",
    "You divided by variances. A score should not change with the units of the readings; which "
    "measure of spread has the same units as a mean?",
    score=lambda groups: ratio(groups.difference, groups.normal_sd**2 + groups.tumour_sd**2),
)
problem.misconception(
    "root_of_summed_variances",
    r"You divided by $\sqrt{s_1^2 + s_2^2}$, much as a t statistic does. This score adds the two "
    "standard deviations themselves.",
    score=lambda groups: ratio(groups.difference, np.hypot(groups.normal_sd, groups.tumour_sd)),
)
problem.misconception(
    "sign_reversed",
    "Your scores have the opposite sign. A gene that is higher in tumours should score above 0.",
    score=negated,
)


@top_markers.misconception(
    "You ranked by the signed score, which passes over genes that are switched off in tumours. "
    "What does a large negative score say about a gene?"
)
def no_absolute_value(chip: Chip, scores: Scores) -> set[str]:
    return chip.best(as_array(scores))


@top_markers.misconception(
    "These genes have the largest difference of means. A large difference is no use if the "
    "samples within a class vary by as much."
)
def mean_difference(chip: Chip) -> set[str]:
    return chip.best(np.abs(chip.groups.difference))


@top_markers.misconception(
    "These genes have the largest fold change. A ratio is large whenever one mean is near zero, "
    "and takes no account of noise."
)
def fold_change(chip: Chip) -> set[str]:
    means = np.array(chip.groups[:2])
    normal, tumour = np.log(np.maximum(means, np.abs(means).max() * 1e-6 or 1))
    return chip.best(np.abs(tumour - normal))


@top_markers.misconception(
    "These genes vary most over all samples. That variation need not have anything to do with "
    "the two classes."
)
def overall_variance(chip: Chip) -> set[str]:
    return chip.best(chip.expression.var(axis=1))


@top_markers.misconception(
    "These genes are the most highly expressed in tumours. Are they any lower in normal tissue?"
)
def highest_in_tumour(chip: Chip) -> set[str]:
    return chip.best(chip.groups.tumour_mean)


@sample_classes.misconception(
    "The votes are weighted by the size of the score alone. For a gene that is low in tumours, "
    "which way should a high reading vote?"
)
def unsigned_weights(chip: Chip, scores: Scores, panel: set[str]) -> list[str]:
    return elected(chip, chip.votes(np.abs(as_array(scores)), panel))


@sample_classes.misconception(
    "Each gene got one vote. Here a vote has a size too, so one sure gene can outvote two unsure.",
    always=False,
)
def simple_majority(chip: Chip, scores: Scores, panel: set[str]) -> list[str]:
    return elected(chip, np.sign(chip.votes(as_array(scores), panel)))


@top_markers.accepts
def as_strong(chip: Chip, panel: set[str]) -> bool:
    sizes = np.abs(chip.scores)
    return bool(sizes[chip.rows(panel)].sum() >= np.sort(sizes)[-PANEL:].sum() * (1 - 1e-9))


@top_markers.follows_if
@sample_classes.follows_if
def scores_reflect_data(chip: Chip, scores: Scores) -> bool:
    """Made-up scores would make any panel follow."""
    return bool(abs(np.corrcoef(as_array(scores), chip.scores)[0, 1]) > 0.6)
