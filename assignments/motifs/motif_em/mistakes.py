"""Known mistakes in EM, other right answers, and which wrong ones are followed through."""

from typing import Any

import numpy as np

from biograde.assignments.motifs.data import Rows, as_array, resembles
from biograde.assignments.motifs.mistakes import EVEN_BACKGROUND, FROM_ZERO, zero_based
from biograde.assignments.motifs.motif_em.data import Fit, Posteriors
from biograde.assignments.motifs.motif_em.problem import (
    converged_starts,
    problem,
    start_posteriors,
    updated_log_likelihood,
    updated_matrix,
)
from biograde.reference import motifs
from biograde.reference.motif_em import Model
from biograde.reference.motifs import Floats


@start_posteriors.misconception(
    "These are the likelihood ratios. Each sequence has exactly one site, so what must the "
    "probabilities of its starts add up to?"
)
def not_normalised(fit: Fit) -> list[Floats]:
    return fit.model.by_sequence(np.exp(fit.model.log_ratios(fit.initial_matrix)))


problem.misconception(
    "no_pseudocount",
    "The pseudocount is missing. Without it a probability that reaches 0 can never recover; add it "
    "to every cell before you divide.",
    m_step=lambda model, posteriors: motifs.probabilities(motifs.tally(model.windows, posteriors)),
    sometimes=[updated_matrix, converged_starts],
)


def best_window_only(model: Model, matrix: Floats) -> Floats:
    rows = model.by_sequence(model.expect(matrix).round(9))
    return np.concatenate([np.arange(len(row)) == row.argmax() for row in rows]).astype(float)


hard_assignment = problem.misconception(
    "hard_assignment",
    "You gave each sequence's best window all the weight. EM does not choose a start: every window "
    "counts, in proportion to its probability.",
    e_step=best_window_only,
    sometimes=[start_posteriors, updated_matrix, converged_starts],
)


@hard_assignment.on(updated_matrix)
def update_from_best_windows(fit: Fit) -> Floats:
    return fit.model.maximise(best_window_only(fit.model, fit.initial_matrix))


def without_background(model: Model, matrix: Floats) -> Floats:
    return model.expect(matrix * motifs.column(model.background))


even_background = problem.misconception(
    "even_background",
    EVEN_BACKGROUND,
    e_step=without_background,
    sometimes=[start_posteriors, updated_matrix, converged_starts],
)


@even_background.on(updated_matrix)
def update_without_background(fit: Fit) -> Floats:
    return fit.model.maximise(without_background(fit.model, fit.initial_matrix))


problem.misconception(
    "prior_omitted",
    "You added the starts' likelihoods as if each start were certain. Weight each by its prior "
    "probability.",
    log_likelihood=lambda model, matrix: model.log_likelihood(matrix) - model.log_prior,
)
problem.misconception(
    "background_omitted",
    "This is the log of a ratio: how much likelier the sequences are with a motif than without. "
    "What turns that into their probability?",
    log_likelihood=lambda model, matrix: model.log_likelihood(matrix) - model.log_background,
)


@converged_starts.misconception(FROM_ZERO)
def from_zero(fit: Fit) -> Any:
    return zero_based(converged_starts.solve(fit))


@converged_starts.misconception(
    "These starts are the likeliest under the initial matrix. Let the matrix learn from the data "
    "first.",
    always=False,
    shortcut=True,
)
def never_iterated(fit: Fit) -> list[int]:
    return fit.likeliest(fit.initial_matrix)


@converged_starts.misconception(
    "These starts are the likeliest after a single step. Go on until the matrix stops changing.",
    always=False,
    shortcut=True,
)
def stopped_after_one_step(fit: Fit) -> list[int]:
    return fit.likeliest(fit.path[1])


@converged_starts.accepts
def as_probable(fit: Fit, starts: list[int]) -> bool:
    pairs = zip(fit.ranked(fit.path[-1]), starts, strict=True)
    return all(z.get(start, -1) > max(z.values()) * (1 - 1e-4) for z, start in pairs)


@updated_matrix.follows_if
def could_be_posteriors(fit: Fit, posteriors: Posteriors) -> bool:
    if list(map(len, posteriors)) != fit.model.sizes.tolist():
        return False
    methods = [start_posteriors.solve, *(wrong.solve for wrong in start_posteriors.wrong_solutions)]
    known = (np.concatenate(method(fit)) for method in methods)
    return resembles(np.concatenate(posteriors), *known)


@updated_log_likelihood.follows_if
def could_be_an_update(fit: Fit, matrix: Rows) -> bool:
    given = as_array(matrix)
    known = update_from_best_windows(fit), update_without_background(fit)
    copied = np.allclose(given, fit.initial_matrix, atol=1e-3)
    return not copied and given.max() <= 1 and resembles(given, fit.path[1], *known)
