"""The worked solution, and the figures of posteriors, a matrix and sites."""

from collections.abc import Iterator

import numpy as np

from biograde import Figure, Step, Table, figures
from biograde.assignments.motifs.data import Rows
from biograde.assignments.motifs.motif_em.data import Fit, Posteriors
from biograde.assignments.motifs.motif_em.problem import (
    converged_starts,
    motif_log_likelihood,
    start_posteriors,
    updated_log_likelihood,
    updated_matrix,
)
from biograde.assignments.motifs.working import as_table, draw_logo, sites_figure
from biograde.reference import motifs
from biograde.reference.motifs import BASES

updated_matrix.figure(draw_logo)


@start_posteriors.working
def expectation_steps(fit: Fit) -> Iterator[Step]:
    first = fit.em_sequences[0]
    starts = motifs.starts(first, fit.width, fit.em_both_strands).tolist()
    ratios = np.exp(fit.model.log_ratios(fit.initial_matrix))[: len(starts)]
    posteriors = start_posteriors.solve(fit)[0]
    sites = (motifs.site_at(first, start, fit.width) for start in starts)
    yield Step(
        r"By Bayes' rule $z_{ik} = R_{ik} / \sum_l R_{il}$: the prior and the background "
        f"cancel. In the first sequence the ratios add up to {ratios.sum():.5g}.",
        Table(["site", "R", "z"], starts, list(zip(sites, ratios, posteriors, strict=True))),
    )


@start_posteriors.figure
def draw_posteriors(fit: Fit, posteriors: Posteriors) -> Figure | None:
    if not posteriors[0] or None in posteriors[0]:
        return None
    by_start = dict(zip(motifs.starts(fit.em_sequences[0], fit.width), posteriors[0], strict=False))
    forward = [by_start.get(start, 0) for start in range(1, max(by_start) + 1)]
    caption = "These probabilities along the given strand of the first sequence."
    return figures.curve({"z": forward}, caption, x_label="start", y_label="z", first_x=1)


@updated_matrix.working
def maximisation_steps(fit: Fit, posteriors: Posteriors) -> Iterator[Step]:
    total = len(fit.em_sequences) + 4 * fit.pseudocount
    yield Step(
        f"The expected counts. Add $a$ to each, and divide by $N + 4a = {total:g}$.",
        as_table(motifs.tally(fit.model.windows, np.concatenate(posteriors))),
    )


@motif_log_likelihood.working
def likelihood_steps(fit: Fit) -> Iterator[Step]:
    model = fit.model
    ratios = motif_log_likelihood.solve(fit) - model.log_background - model.log_prior
    yield Step(
        rf"Summed over the sequences, $\ln P_b(i)$ gives {model.log_background:.6g}, $-\ln m_i$ "
        rf"gives {model.log_prior:.6g} and $\ln \sum_k R_{{ik}}$ gives {ratios:.6g}."
    )


@updated_log_likelihood.working
def gain_steps(fit: Fit, matrix: Rows) -> Iterator[Step]:
    gain = updated_log_likelihood.solve(fit, matrix) - motif_log_likelihood.solve(fit)
    yield Step(f"Only the ratios $R_{{ik}}$ are new. They change the sum by {gain:+.6g}.")


@converged_starts.working
def iteration_steps(fit: Fit) -> Iterator[Step]:
    path = fit.path[:100]
    likelihoods = [fit.model.log_likelihood(matrix) for matrix in path]
    rows = [[motifs.consensus(f), ln] for f, ln in zip(path, likelihoods, strict=True)]
    yield Step(
        f"EM stops after {len(fit.path) - 1} steps. What never falls is "
        r"$\ln L + a \sum_j \sum_c \ln f_j(c)$, so with pseudocounts $\ln L$ itself may dip.",
        Table(["consensus", "ln L"], range(len(path))[:12], rows, digits=7),
        figures.curve({"ln L": likelihoods}, "The log-likelihood.", x_label="step", y_label="ln L"),
    )
    final = dict(zip(BASES, fit.path[-1].tolist(), strict=True))
    logo = figures.logo(final, "The final matrix as a sequence logo, against a uniform background.")
    yield Step("The final matrix.", as_table(fit.path[-1].round(4)), logo)


@converged_starts.figure
def draw_starts(fit: Fit, starts: list[int]) -> Figure | None:
    return sites_figure(fit.em_sequences, starts, fit.width)
