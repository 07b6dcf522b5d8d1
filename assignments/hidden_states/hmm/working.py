"""The worked solution, and the figures of a path and of a posterior."""

import math
from collections.abc import Iterator

import numpy as np

from biograde import Figure, Step, Table, figures
from biograde.assignments.hidden_states.hmm.data import EARLY, STATES, Decoding
from biograde.assignments.hidden_states.hmm.problem import (
    hmm_decoded,
    hmm_forward,
    hmm_log_likelihood,
    hmm_new_emissions,
    hmm_new_transitions,
    hmm_path,
    hmm_path_score,
    hmm_posterior,
)
from biograde.reference.hmm import Array


def by_position(data: Decoding, columns: list[str], values: Array) -> Table:
    rows = [f"{place} {letter}" for place, letter in enumerate(data.hmm_sequence[:41], 1)]
    return Table(columns, rows, values, digits=6)


@hmm_forward.working
def forward_steps(data: Decoding) -> Iterator[Step]:
    values = np.exp(data.trellis.forward[:EARLY])
    yield Step(
        r"$f_1(s)$ is the initial probability of $s$ times $e_s(x_1)$. From there on, "
        r"$$f_i(t) = e_t(x_i) \sum_s f_{i-1}(s)\, a_{st}.$$",
        Table(["f(H)", "f(L)"], [f"{i + 1} {data.hmm_sequence[i]}" for i in range(EARLY)], values),
    )


@hmm_log_likelihood.working
def likelihood_steps(data: Decoding) -> Iterator[Step]:
    yield Step(
        r"Carry the recursion to the end. Then $P(x) = f_n(H) + f_n(L)$.",
        by_position(data, ["ln f(H)", "ln f(L)"], data.trellis.forward),
    )


@hmm_path.working
def viterbi_steps(data: Decoding) -> Iterator[Step]:
    trellis = data.trellis
    rows = [[*best, STATES[s]] for best, s in zip(trellis.best[:41], trellis.viterbi, strict=False)]
    yield Step(
        r"Put a maximum in place of the forward sum, $v_i(t) = e_t(x_i) \max_s v_{i-1}(s)\, "
        "a_{st}$, and note which $s$ won. Start from the better state at the last position, and "
        "follow those notes backwards.",
        by_position(data, ["ln v(H)", "ln v(L)", "path"], np.array(rows, dtype=object)),
    )


@hmm_decoded.figure
@hmm_path.figure
def draw_path(data: Decoding, path: str) -> Figure | None:
    return figures.state_path(data.hmm_sequence, path, STATES, "This path along the sequence.")


@hmm_path_score.working
def score_steps(data: Decoding, path: str) -> Iterator[Step]:
    share = math.exp(hmm_path_score.solve(data, path) - data.trellis.log_likelihood)
    yield Step(
        "It is the larger entry in the last row of Viterbi's table. Even this best path holds only "
        f"{share:.3g} of the sequence's probability."
    )


@hmm_posterior.working
def posterior_steps(data: Decoding) -> Iterator[Step]:
    values = np.column_stack([data.trellis.backward, data.trellis.posterior[:, 0]])
    yield Step(
        r"The backward value $b_i(s)$ is the probability of the letters after position $i$, given "
        r"state $s$ there. So $b_n(s) = 1$, and $$b_i(s) = \sum_t a_{st}\, e_t(x_{i+1})\, "
        r"b_{i+1}(t).$$ The posterior is $f_i(H)\, b_i(H) / P(x)$.",
        by_position(data, ["ln b(H)", "ln b(L)", "P(H)"], values),
    )


@hmm_posterior.figure
def draw_posterior(data: Decoding, chances: list[float]) -> Figure | None:
    caption = "These probabilities along the sequence."
    return figures.curve({"H": chances}, caption, x_label="position", y_label="P(H)", first_x=1)


@hmm_decoded.working
def decoding_steps(data: Decoding, chances: list[float]) -> Iterator[Step]:
    pairs = zip(hmm_decoded.solve(data, chances), hmm_path.solve(data), strict=True)
    yield Step(
        "Choose H wherever its posterior is at least one half. This differs from the Viterbi path "
        f"at {sum(ours != theirs for ours, theirs in pairs)} of the {len(chances)} positions."
    )


@hmm_new_transitions.working
def transition_steps(data: Decoding) -> Iterator[Step]:
    yield Step(
        r"The expected number of transitions from $s$ to $t$ is $$\sum_{i < n} f_i(s)\, a_{st}\, "
        r"e_t(x_{i+1})\, b_{i+1}(t) / P(x).$$ Divide each row by its sum.",
        Table(["to H", "to L"], ["from H", "from L"], data.trellis.transition_counts),
    )


@hmm_new_emissions.working
def emission_steps(data: Decoding, chances: list[float]) -> Iterator[Step]:
    yield Step(
        "For each letter, add up each state's posterior over the positions that hold it. Divide "
        "each state's counts by their sum.",
        Table(STATES, data.alphabet, data.letter_counts(chances).T),
    )
