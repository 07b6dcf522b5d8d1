"""Known mistakes with an HMM, other right answers, and which wrong ones are followed through."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from biograde.assignments.hidden_states.hmm.data import Decoding, early, numbered, spelled
from biograde.assignments.hidden_states.hmm.problem import (
    hmm_decoded,
    hmm_forward,
    hmm_log_likelihood,
    hmm_new_emissions,
    hmm_new_transitions,
    hmm_path,
    hmm_path_score,
    hmm_posterior,
    problem,
)
from biograde.reference import hmm
from biograde.reference.hmm import Array, Trellis

best_path_only = problem.misconception(
    "best_path_only",
    "You kept only the best way into each state, as Viterbi does. The sequence can come from any "
    "path, so all the ways in add up.",
)
best_path_only.on(hmm_forward)(lambda data: early(data.trellis.best))
best_path_only.on(hmm_log_likelihood)(lambda data: data.trellis.best[-1].max())

in_bits = problem.misconception(
    "in_bits", "This is a logarithm to base 2. Use the natural logarithm."
)
in_bits.on(hmm_log_likelihood)(lambda data: data.trellis.log_likelihood / math.log(2))
in_bits.on(hmm_path_score)(lambda data, path: hmm_path_score.solve(data, path) / math.log(2))

problem.misconception(
    "not_reversed",
    "This is the likeliest path, but backwards. A traceback finds the last state first, so reverse "
    "it at the end.",
    decode=lambda trellis: trellis.viterbi[::-1],
    always=False,
)
problem.misconception(
    "no_traceback",
    "You took the better state in each row of Viterbi's table. Later letters can overturn that "
    "choice: keep pointers, and trace them back from the end.",
    decode=lambda trellis: trellis.best.argmax(axis=1),
)
problem.misconception(
    "emissions_only",
    "You gave each letter the state that emits it more often. Changing state has a cost too.",
    decode=lambda trellis: trellis.emitted.argmax(axis=1),
    shortcut=True,
)
problem.misconception(
    "posterior_for_viterbi",
    "You took the likeliest state at each position on its own. Strung together, those need not "
    "be the likeliest path.",
    decode=lambda trellis: trellis.posterior.argmax(axis=1),
)


@hmm_path_score.misconception(
    "This is the probability of the path given the sequence. The question asks for that of both "
    "together."
)
def conditional_for_joint(data: Decoding, path: str) -> float:
    return data.trellis.log_joint(numbered(path)) - data.trellis.log_likelihood


@hmm_path_score.misconception(
    "This is the probability of the sequence given the path. The path has a probability of its "
    "own: its first state, and each transition."
)
def transitions_omitted(data: Decoding, path: str) -> float:
    return float(data.trellis.emitted[range(len(path)), numbered(path)].sum())


@hmm_posterior.misconception(
    "You used only the letters up to each position. Those after it tell of its state too: that is "
    "what the backward values are for."
)
def forward_only(data: Decoding) -> Array:
    return hmm.shares(data.trellis.forward)[:, 0]


@hmm_posterior.misconception(
    "Each position's own letter is counted twice. The forward value holds it already, so the "
    "backward value covers only the letters after it."
)
def letter_counted_twice(data: Decoding) -> Array:
    trellis = data.trellis
    return hmm.shares(trellis.forward + trellis.backward + trellis.emitted)[:, 0]


def with_model(trellis: Trellis, **changes: Array) -> Trellis:
    return Trellis(trellis.model._replace(**changes), trellis.letters)


# Each wrong trellis is cached, so that the parts share its tables.
@lru_cache(maxsize=1)
def transposed(trellis: Trellis) -> Trellis:
    return with_model(trellis, transitions=trellis.model.transitions.T)


@lru_cache(maxsize=1)
def without_initial(trellis: Trellis) -> Trellis:
    return with_model(trellis, initial=np.ones(2))


@lru_cache(maxsize=1)
def moved_first(trellis: Trellis) -> Trellis:
    return with_model(trellis, initial=trellis.model.initial @ trellis.model.transitions)


# In the likelihood, a first letter that both states emit about equally hides a wrong model.
CAN_HIDE = [hmm_log_likelihood, hmm_path_score, hmm_posterior, hmm_new_transitions]
transitions_transposed = problem.misconception(
    "transitions_transposed",
    "You have the transitions backwards. In `hmm_transitions[s][t]` the chain leaves $s$ and "
    "enters $t$.",
    setup=transposed,
    sometimes=[*CAN_HIDE, hmm_path],
)
transitions_transposed.on(hmm_path)(lambda data: spelled(transposed(data.trellis).viterbi))
problem.misconception(
    "initial_omitted",
    "The initial probabilities are missing. The first state is drawn too, before it emits.",
    setup=without_initial,
    sometimes=CAN_HIDE,
)
problem.misconception(
    "transition_before_first",
    "You make a transition before the first letter. The initial probabilities are those of the "
    "state that emits it.",
    setup=moved_first,
    sometimes=CAN_HIDE,
)


@hmm_decoded.misconception(
    "This is the Viterbi path. The best path as a whole need not pass through the likeliest state "
    "at every position."
)
def viterbi_for_posterior(data: Decoding) -> str:
    return spelled(data.trellis.viterbi)


viterbi_training = problem.misconception(
    "viterbi_training",
    "You counted along the Viterbi path alone. Baum-Welch counts along every path, each weighted "
    "by its probability given the sequence.",
)


@viterbi_training.on(hmm_new_transitions)
def transitions_along_viterbi(data: Decoding) -> Array:
    visits = np.eye(2)[data.trellis.viterbi]
    return data.new_transitions(visits[:-1].T @ visits[1:])


@viterbi_training.on(hmm_new_emissions)
def emissions_along_viterbi(data: Decoding) -> Any:
    return hmm_new_emissions.solve(data, [1 - state for state in data.trellis.viterbi])


@hmm_new_transitions.misconception(
    "You multiplied the posteriors of two neighbouring positions, but their states are not "
    "independent. Join a forward and a backward value by one transition and one emission."
)
def neighbours_independent(data: Decoding) -> Array:
    visits = data.trellis.posterior
    return data.new_transitions(visits[:-1].T @ visits[1:])


@hmm_new_transitions.misconception(
    "Your rows add up to less than 1. No transition leaves the last position, so it does not "
    "belong in the denominator."
)
def last_position_counted(data: Decoding) -> Array:
    shares: Array = data.trellis.transition_counts / data.trellis.posterior.sum(axis=0)[:, None]
    return shares


@hmm_new_emissions.misconception(
    "Your columns add up to 1, so these are the chances of a state given a letter. Emissions are "
    "those of a letter given a state."
)
def normalised_by_letter(data: Decoding, chances: list[float]) -> Array:
    counts = data.letter_counts(chances).T
    return hmm.reestimate(counts, np.zeros_like(counts)).T


@hmm_path.accepts
def as_likely(data: Decoding, path: str) -> bool:
    best = data.trellis.best[-1].max()
    fits = len(path) == len(data.hmm_sequence)
    return fits and bool(data.trellis.log_joint(numbered(path)) >= best - 1e-11 * (1 - best))


@hmm_decoded.accepts
def differs_only_at_ties(data: Decoding, path: str) -> bool:
    if len(path) != len(data.hmm_sequence):
        return False
    return bool(data.trellis.posterior[range(len(path)), numbered(path)].min() > 0.5 - 1e-9)


@hmm_path_score.follows_if
def decoded_somehow(data: Decoding, path: str) -> bool:
    if len(path) != len(data.hmm_sequence) or len(set(path)) == 1:
        return False
    close = np.mean(np.equal(numbered(path), data.trellis.viterbi)) >= 0.9
    slips = (wrong for wrong in hmm_path.wrong_solutions if not wrong.shortcut)
    return bool(close) or any(path == wrong.solve(data) for wrong in slips)


@hmm_decoded.follows_if
@hmm_new_emissions.follows_if
def near_the_posterior(data: Decoding, chances: list[float]) -> bool:
    """A known mistake's values, or values that came from the model and not from the letters alone.

    A moving average of the letters rises and falls with the posterior too. But it is not close
    throughout, and lacks the last value, which a slip in the backward pass leaves right.
    """
    if min(chances) < 0 or max(chances) > 1:
        return False
    known = (wrong.solve(data) for wrong in hmm_posterior.wrong_solutions)
    if any(np.allclose(chances, each, atol=0.001) for each in known):
        return True
    right = data.trellis.posterior[:, 0]
    errors = np.abs(chances - right)
    ends = min(errors[0], errors[-1], abs(chances[-2] - right[-1]), abs(chances[1] - right[0]))
    from_the_model = ends < 0.0006 or np.median(errors) < 0.02
    return bool(from_the_model and np.corrcoef(chances, right)[0, 1] > 0.7)
