"""Known mistakes, the other answers that ties allow, and what may be followed from."""

import numpy as np
from numpy.typing import NDArray

from biograde.assignments.expression.data import PANEL, Chip
from biograde.assignments.expression.markers.problem import (
    Scores,
    as_array,
    classify,
    elected,
    marker_scores,
    problem,
    sample_classes,
    top_markers,
)
from biograde.reference.markers import Groups, PerGene, Table, ratio, signal_to_noise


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
    "What does a large negative score say about a gene?",
    credit=2 / 3,
)
def no_absolute_value(chip: Chip, scores: Scores) -> set[str]:
    return chip.best(as_array(scores))


@top_markers.misconception(
    "These genes have the largest difference of means. A large difference is no use if the "
    "samples within a class vary by as much.",
    shortcut=True,
)
def mean_difference(chip: Chip) -> set[str]:
    return chip.best(np.abs(chip.groups.difference))


@top_markers.misconception(
    "These genes have the largest fold change. A ratio is large whenever one mean is near zero, "
    "and takes no account of noise.",
    shortcut=True,
)
def fold_change(chip: Chip) -> set[str]:
    return chip.best(np.abs(log_fold_changes(chip)))


def log_fold_changes(chip: Chip) -> PerGene:
    means = np.array(chip.groups[:2])
    normal, tumour = np.log(np.maximum(means, np.abs(means).max() * 1e-6 or 1))
    return np.asarray(tumour - normal)


@top_markers.misconception(
    "These genes vary most over all samples. That variation need not have anything to do with "
    "the two classes.",
    shortcut=True,
)
def overall_variance(chip: Chip) -> set[str]:
    return chip.best(chip.expression.var(axis=1))


@top_markers.misconception(
    "These genes are the most highly expressed in tumours. Are they any lower in normal tissue?",
    shortcut=True,
)
def highest_in_tumour(chip: Chip) -> set[str]:
    return chip.best(chip.groups.tumour_mean)


@sample_classes.misconception(
    "The votes are weighted by the size of the score alone. For a gene that is low in tumours, "
    "which way should a high reading vote?",
    credit=0.5,
)
def unsigned_weights(chip: Chip, scores: Scores, panel: set[str]) -> list[str]:
    return elected(chip, chip.votes(np.abs(as_array(scores)), panel))


@sample_classes.misconception(
    "Each gene got one vote. Here a vote has a size too, so one sure gene can outvote two unsure.",
    always=False,
    shortcut=True,
)
def simple_majority(chip: Chip, scores: Scores, panel: set[str]) -> list[str]:
    return elected(chip, np.sign(chip.votes(as_array(scores), panel)))


@classify.misconception(
    "Your classifier tells the classes apart, but gives each the other's name. Try it on the "
    "labelled samples.",
    credit=0.5,
)
def classes_exchanged(
    expression: Table, is_tumour: NDArray[np.bool_], new_samples: Table
) -> list[str]:
    return list(classify.solve(expression, ~is_tumour, new_samples))


@top_markers.accepts
def as_strong(chip: Chip, panel: set[str]) -> bool:
    sizes = np.abs(chip.scores)
    return bool(sizes[chip.rows(panel)].sum() >= np.sort(sizes)[-PANEL:].sum() * (1 - 1e-9))


@top_markers.follows_if
def scores_reflect_data(chip: Chip, scores: Scores) -> bool:
    """Made-up scores would make any panel follow, and plain differences ignore the noise."""
    known = [chip.scores, *(wrong.solve(chip) for wrong in marker_scores.wrong_solutions)]
    shortcuts = [chip.groups.difference, log_fold_changes(chip)]
    likeness = np.abs([np.corrcoef(as_array(scores), each)[0, 1] for each in known + shortcuts])
    return bool(likeness.argmax() < len(known) and likeness.max() > 0.8)


@sample_classes.follows_if
def chosen_by_score(chip: Chip, scores: Scores, panel: set[str]) -> bool:
    """Two of the best three will do, unless the panel is one that needs no scores."""
    best = chip.best(np.abs(as_array(scores)))
    unscored = [wrong.solve(chip) for wrong in top_markers.wrong_solutions if wrong.shortcut]
    close = len(panel & best) >= PANEL - 1 and panel not in unscored
    ranked = panel in (best, no_absolute_value(chip, scores))
    return scores_reflect_data(chip, scores) and (ranked or close)
