"""Known mistakes in Gibbs sampling, other right answers, and which wrong ones are followed."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from biograde.assignments._recognising import RecognisedBy
from biograde.assignments.motifs.data import LN2, Rows, are_starts, as_array, resembles
from biograde.assignments.motifs.gibbs.data import Search
from biograde.assignments.motifs.gibbs.problem import (
    current_score,
    gibbs_steps,
    held_out_profile,
    motif_starts,
    problem,
    sampled_start,
    sampling_weights,
)
from biograde.assignments.motifs.mistakes import EVEN_BACKGROUND, FROM_ZERO
from biograde.reference import motifs
from biograde.reference.gibbs import Rules, Sampler, likeliest
from biograde.reference.motifs import Floats

problem.misconception(
    "held_out_left_in",
    "The held-out sequence's own site is still in your profile, where it votes for itself and so "
    "tends to stay put. Count only the sites in the other sequences.",
    rules=Rules(counted=lambda sites, held_out: sites),
    parts=[held_out_profile, gibbs_steps],
)
problem.misconception(
    "no_pseudocount",
    "The pseudocount is missing. Without it, one base that the sites happen to lack rules a whole "
    "window out. Add it to every count before you divide.",
    rules=Rules(smoothed=lambda counts, _: motifs.probabilities(counts)),
    parts=[held_out_profile, current_score, gibbs_steps],
)
problem.misconception(
    "pseudocounts_not_in_total",
    "You added the pseudocount to the counts, but divided by the number of sites. What does each "
    "position of your profile add up to?",
    rules=Rules(smoothed=lambda counts, pseudocount: (counts + pseudocount) / counts.sum(axis=0)),
    parts=[held_out_profile, current_score],
)
problem.misconception(
    "even_background",
    EVEN_BACKGROUND,
    rules=Rules(odds=lambda profile, _: 4 * profile),
    parts=[sampling_weights, current_score, gibbs_steps],
)
problem.misconception(
    "maximum_taken",
    "You took the likeliest window. That is a greedy search, which stops at the first guess that "
    "no single change improves. Let the random number choose, so that each has its chance.",
    rules=Rules(chosen=likeliest),
    parts=[sampled_start, gibbs_steps],
    shortcut=True,
)
problem.misconception("from_zero", FROM_ZERO, first=0)
problem.misconception(
    "natural_log",
    "This score is in nats. Bits need the logarithm to base 2.",
    unit=lambda bits: bits * LN2,
)


next_sequence = problem.misconception(
    "next_sequence",
    "You held out the sequence after the one asked for. Sequences count from 1 and Python's "
    "indices from 0, so it is `promoters[held_out - 1]`.",
    always=False,
)


def moved_on(search: Search) -> Search | None:
    is_last = search.held_out == len(search.promoters)
    return None if is_last else replace(search, held_out=search.held_out + 1)


@next_sequence.on(held_out_profile)
def profile_without_the_next(search: Search) -> Any:
    return (moved := moved_on(search)) and moved.profile()


@next_sequence.on(sampling_weights)
def weights_of_the_next(search: Search, profile: Rows) -> Any:
    return (moved := moved_on(search)) and sampling_weights.solve(moved, profile)


@sampling_weights.misconception(
    "These are the ratios themselves. The held-out sequence has just one site, so what must the "
    "weights of its windows add up to?"
)
def not_normalised(search: Search, profile: Rows) -> Floats:
    return search.sampler().ratios(as_array(profile), search.row)


@gibbs_steps.misconception(
    "Every step of yours learns from the first guess. Put each new site in place of the old one "
    "before the next step, or the sampler can never improve.",
    shortcut=True,
)
def never_updated(
    sequences: list[str],
    starts: list[int],
    width: int,
    background: dict[str, float],
    pseudocount: float,
    numbers: list[float],
) -> list[int]:
    sampler, count = Sampler(sequences, width, background, pseudocount), len(sequences)
    sites = sampler.sites(starts)
    weights = [sampler.weights(sampler.profile(sites, row), row) for row in range(count)]
    return [sampler.rules.chosen(weights[step % count], u) for step, u in enumerate(numbers)]


@motif_starts.accepts
def reaches_the_target(search: Search, given: list[int], *, first: int = 1) -> bool:
    starts = [start + 1 - first for start in given]
    possible = are_starts(search.promoters, starts, search.site_width, both=False)
    return possible and search.sampler().score(starts) >= search.target_score - motifs.TIE


def falls_short(search: Search, starts: list[int]) -> bool:
    """Starts that reach the target if they count from 0 show another mistake."""
    possible = are_starts(search.promoters, starts, search.site_width, both=False)
    return possible and not any(reaches_the_target(search, starts, first=n) for n in (0, 1))


below_target = problem.misconception(
    "below_target",
    "These sites score less than `target_score`. A run can get stuck, so restart from new random "
    "starts until one reaches the target. If you thought that these did, check your score.",
    shortcut=True,
    always=False,
)
below_target.on(motif_starts, kind=RecognisedBy(falls_short))(lambda search: search.current_starts)


@sampling_weights.follows_if
def could_be_a_profile(search: Search, profile: Rows) -> bool:
    return resembles(as_array(profile), search.profile())


@sampled_start.follows_if
def could_be_weights(search: Search, weights: list[float]) -> bool:
    """They add up to 1, and are close to the right ones or to those of a known mistake."""
    right = held_out_profile.solve(search)
    profiles = [right, *(wrong.solve(search) for wrong in held_out_profile.wrong_solutions)]
    profiles.append(right * motifs.column(search.promoter_background))
    known = [search.sampler().ratios(each, search.row) for each in profiles if each is not None]
    if moved := moved_on(search):
        ratios = search.sampler().ratios(moved.profile(), moved.row)
        known += [ratios] * (len(ratios) == len(weights))
    close = any(np.abs(weights - each / each.sum()).sum() < 0.3 for each in known if each.any())
    return close and math.isclose(sum(weights), 1, abs_tol=0.01)
