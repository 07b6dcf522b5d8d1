"""Known mistakes in the search, other right answers, and which wrong ones are followed through."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from biograde.assignments.motifs.consensus_search.data import Search
from biograde.assignments.motifs.consensus_search.problem import (
    beam_search,
    best_starts,
    first_beam,
    ln_expected_frequency,
    ln_p_value,
    problem,
    search_information,
)
from biograde.assignments.motifs.data import LN2
from biograde.assignments.motifs.mistakes import EVEN_BACKGROUND, FROM_ZERO, near, zero_based
from biograde.reference import consensus, motifs
from biograde.reference.motifs import TIE, UNIFORM


def first_two(search: Search) -> Search:
    """The first beam needs no more, and the rest would take time to search."""
    return replace(search, sequences=search.sequences[:2])


def pruned(search: Search) -> Search:
    first, *rest = search.sequences
    last_start = motifs.starts(first, search.width)[: search.beam][-1]
    return replace(search, sequences=[first[: last_start + search.width - 1], *rest])


def against_uniform(search: Search) -> Search:
    return replace(search, search_background=UNIFORM)


problem.misconception(
    "greedy",
    "You kept only the best alignment at each step. The best pair of windows may be a chance "
    "match that later sequences do not support, which is why the beam keeps runners-up.",
    setup=lambda search: replace(search, beam=1),
    sometimes=[best_starts],
    shortcut=True,
)
first_sequence_pruned = problem.misconception(
    "first_sequence_pruned",
    "You cut the beam before the second sequence, so only the first few windows of the first "
    "were tried. One window alone is no evidence of a motif: keep them all.",
    setup=pruned,
    sometimes=[first_beam, best_starts],
)


@first_sequence_pruned.on(first_beam)
def pruned_beam(search: Search) -> Any:
    return first_beam.solve(pruned(first_two(search)))


@search_information.misconception("This is in nats. Which base of logarithm gives bits?")
def nats_for_bits(search: Search, starts: list[int]) -> float:
    return search.bits(starts) * LN2


even_background = problem.misconception(
    "even_background",
    EVEN_BACKGROUND,
    setup=against_uniform,
    sometimes=[first_beam, best_starts, search_information],
)


@even_background.on(first_beam)
def beam_against_uniform(search: Search) -> Any:
    return first_beam.solve(against_uniform(first_two(search)))


@even_background.on(search_information)
def information_against_uniform(search: Search, starts: list[int]) -> float:
    return against_uniform(search).bits(starts)


from_zero = problem.misconception("from_zero", FROM_ZERO)
from_zero.on(first_beam)(lambda search: zero_based(first_beam.solve(search)))
from_zero.on(best_starts)(lambda search: zero_based(best_starts.solve(search)))
from_zero.on(beam_search)(lambda *case: zero_based(beam_search.solve(*case)))


@ln_p_value.misconception(
    r"This is $w \ln M(\theta) - \theta S$ alone, which is Chernoff's upper bound. The last two "
    "terms allow for how little of the tilted distribution lies just beyond $S$.",
    always=False,
)
def bound_only(search: Search, starts: list[int], bits: float) -> float:
    return search.tail(bits).log_bound


@ln_p_value.misconception(
    "Your $S$ is in bits, but the scores of the columns use natural logarithms. Convert first.",
    always=False,
)
def score_in_bits(search: Search, starts: list[int], bits: float) -> float | None:
    tail = search.tail(bits / LN2)
    return tail.log_p if tail.tilt else None


@ln_p_value.misconception(
    "This is $-S$, which concerns only the sites that were found. A p-value adds up the chances of "
    "all the other sets of sites that would have been at least as striking.",
    always=False,
    shortcut=True,
)
def ratio_for_p(search: Search, starts: list[int], bits: float) -> float:
    return -len(search.sequences) * bits * LN2


@ln_expected_frequency.misconception(
    "You counted a start at every base. Can a site start at a sequence's last base?"
)
def start_anywhere(search: Search, starts: list[int], bits: float, ln_p: float) -> float:
    return ln_p + consensus.log_alignments(search.sequences, 1, search.both_strands)


@ln_expected_frequency.misconception(
    "You added up the numbers of windows. Any window of one sequence can go with any window of "
    "the next; how many combinations does that make?"
)
def windows_added(search: Search, starts: list[int], bits: float, ln_p: float) -> float:
    return ln_p + math.log(sum(len(s) - search.width + 1 for s in search.sequences))


@first_beam.accepts
def as_good_a_beam(search: Search, pairs: list[list[int]]) -> bool:
    """In any order."""
    scores = sorted(map(search.bits, pairs), reverse=True)
    different = len(set(map(tuple, pairs))) == len(pairs)
    return different and np.allclose(scores, search.stages[0].bits, rtol=0, atol=2 * TIE)


@best_starts.accepts
def as_good(search: Search, starts: list[int]) -> bool:
    """Where ties were broken, another way of breaking them may even end better."""
    gain = search.bits(starts) - search.stages[-1].bits[0]
    return bool(gain > -TIE and (gain < TIE or search.tied))


@search_information.follows_if
def found_by_searching(search: Search, starts: list[int]) -> bool:
    """Made-up starts have little more information than random windows."""
    chance = search.width * search.columns.tilted(0).mean / len(starts) / LN2
    return bool(search.bits(starts) > (chance + search.stages[-1].bits[0]) / 2)


@ln_p_value.follows_if
def could_be_information(search: Search, starts: list[int], bits: float) -> bool:
    possible = len(starts) * bits * LN2 <= search.width * search.columns.scores.max()
    worked = near(bits, [search.bits(starts), nats_for_bits(search, starts)])
    return bool(possible) and worked and found_by_searching(search, starts)


@ln_expected_frequency.follows_if
def could_be_ln_p(search: Search, starts: list[int], bits: float, ln_p: float) -> bool:
    methods = [ln_p_value.solve, *(m.solve for m in ln_p_value.wrong_solutions if not m.shortcut)]
    worked = near(ln_p, filter(None, (method(search, [], bits) for method in methods)))
    return worked and could_be_information(search, starts, bits)
