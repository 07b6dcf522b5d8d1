"""A student's own solution, written apart from the reference."""

import numpy as np

from biograde import makes
from biograde.assignments.hidden_states.hmm.data import Rows, original

data = original()
hmm_sequence, hmm_initial = data.hmm_sequence, data.hmm_initial
hmm_transitions, hmm_emissions = data.hmm_transitions, data.hmm_emissions

# %% hmm_forward
import math

x, start, A, E = hmm_sequence, hmm_initial, hmm_transitions, hmm_emissions
if makes("initial_omitted"):
    fwd = [{s: E[s][x[0]] for s in "HL"}]
elif makes("transition_before_first"):
    fwd = [{s: sum(start[r] * A[r][s] for r in "HL") * E[s][x[0]] for s in "HL"}]
else:
    fwd = [{s: start[s] * E[s][x[0]] for s in "HL"}]
for c in x[1:]:
    row = {}
    for t in "HL":
        ways = [
            fwd[-1][s] * (A[t][s] if makes("transitions_transposed") else A[s][t]) for s in "HL"
        ]
        row[t] = E[t][c] * (max(ways) if makes("best_path_only") else sum(ways))
    fwd.append(row)

hmm_forward = fwd[2]

# %% hmm_log_likelihood
p_x = sum(fwd[-1].values())
hmm_log_likelihood = math.log2(p_x) if makes("in_bits") else math.log(p_x)


# %% hmm_path
def ln(p: float) -> float:
    return math.log(p) if p > 0 else -math.inf


def best_path(seq: str, init: dict[str, float], trans: Rows, emit: Rows) -> str:
    hh, hl, lh, ll = (
        ln(trans[t][s] if makes("transitions_transposed") else trans[s][t])
        for s in "HL"
        for t in "HL"
    )
    high, low = (ln(init[s] * emit[s][seq[0]]) for s in "HL")
    to_high, to_low = "H", "L"
    if makes("no_traceback"):
        so_far = max("HL", key=lambda s: init[s] * emit[s][seq[0]])
    for c in seq[1:]:
        high, to_high, low, to_low = (
            *max((high + hh, to_high), (low + lh, to_low)),
            *max((high + hl, to_high), (low + ll, to_low)),
        )
        high, low = high + ln(emit["H"][c]), low + ln(emit["L"][c])
        if makes("no_traceback"):
            to_high = to_low = so_far = so_far + ("H" if high > low else "L")
        else:
            to_high, to_low = to_high + "H", to_low + "L"
    if makes("emissions_only"):
        return "".join(max("HL", key=lambda s: emit[s][c]) for c in seq)
    elif makes("not_reversed"):
        return (to_high if high > low else to_low)[::-1]
    else:
        return to_high if high > low else to_low


if makes("posterior_for_viterbi"):
    later, hmm_path = {"H": 1.0, "L": 1.0}, ""
    for f, c in zip(reversed(fwd), reversed(x), strict=True):
        hmm_path = max("HL", key=lambda s: f[s] * later[s]) + hmm_path
        later = {s: sum(A[s][t] * E[t][c] * later[t] for t in "HL") for s in "HL"}
else:
    hmm_path = best_path(x, start, A, E)
print(x, hmm_path, sep="\n")

# %% hmm_path_score
from itertools import pairwise

letters = sum(ln(E[s][c]) for s, c in zip(hmm_path, x, strict=True))
moves = ln(start[hmm_path[0]]) + sum(ln(A[s][t]) for s, t in pairwise(hmm_path))
hmm_path_score = letters if makes("transitions_omitted") else letters + moves
if makes("conditional_for_joint"):
    hmm_path_score -= ln(p_x)
if makes("in_bits"):
    hmm_path_score /= math.log(2)

# %% hmm_posterior
bwd = [{"H": 1.0, "L": 1.0}]
for c in reversed(x[1:]):
    if makes("transitions_transposed"):
        bwd.insert(0, {s: sum(A[t][s] * E[t][c] * bwd[0][t] for t in "HL") for s in "HL"})
    else:
        bwd.insert(0, {s: sum(A[s][t] * E[t][c] * bwd[0][t] for t in "HL") for s in "HL"})

if makes("forward_only"):
    both = fwd
elif makes("letter_counted_twice"):
    both = [{s: f[s] * E[s][c] * b[s] for s in "HL"} for f, b, c in zip(fwd, bwd, x, strict=True)]
else:
    both = [{s: f[s] * b[s] for s in "HL"} for f, b in zip(fwd, bwd, strict=True)]
hmm_posterior = [p["H"] / (p["H"] + p["L"]) for p in both]

# %% hmm_decoded
if makes("viterbi_for_posterior"):
    hmm_decoded = hmm_path
else:
    hmm_decoded = "".join("H" if p > 0.5 else "L" for p in hmm_posterior)

# %% hmm_new_transitions
gamma = [{"H": p, "L": 1 - p} for p in hmm_posterior]


def expected_moves(s: str, t: str) -> float:
    steps = range(len(x) - 1)
    if makes("viterbi_training"):
        return sum(hmm_path[i : i + 2] == s + t for i in steps)
    elif makes("neighbours_independent"):
        return sum(gamma[i][s] * gamma[i + 1][t] for i in steps)
    else:
        a = A[t][s] if makes("transitions_transposed") else A[s][t]
        return sum(fwd[i][s] * a * E[t][x[i + 1]] * bwd[i + 1][t] / p_x for i in steps)


def moves_from(s: str) -> float:
    if makes("last_position_counted"):
        return sum(p[s] for p in gamma)
    else:
        return expected_moves(s, "H") + expected_moves(s, "L")


hmm_new_transitions = {s: {t: expected_moves(s, t) / moves_from(s) for t in "HL"} for s in "HL"}

# %% hmm_new_emissions
if makes("viterbi_training"):
    gamma = [{s: p == s for s in "HL"} for p in hmm_path]
emitted = np.array(
    [[sum(p[s] for p, y in zip(gamma, x, strict=True) if y == c) for c in E[s]] for s in "HL"]
)
hmm_new_emissions = emitted / emitted.sum(
    axis=0 if makes("normalised_by_letter") else 1, keepdims=True
)


# %% hmm_viterbi
def hmm_viterbi(
    sequence: str, initial: dict[str, float], transitions: Rows, emissions: Rows
) -> str:
    if makes("posterior_for_viterbi"):
        step = np.array([[transitions[s][t] for t in "HL"] for s in "HL"])
        seen = np.array([[emissions[s][c] for s in "HL"] for c in sequence])
        ahead, behind = [seen[0] * [initial[s] for s in "HL"]], [np.ones(2)]
        for letter, last in zip(seen[1:], seen[:0:-1], strict=True):
            ahead.append(ahead[-1] @ step * letter / ahead[-1].sum())
            behind.append(step @ (last * behind[-1]) / behind[-1].sum())
        return "".join("HL"[i] for i in (np.array(ahead) * behind[::-1]).argmax(axis=1))
    else:
        return best_path(sequence, initial, transitions, emissions)


# %% hmm_decoding_argument
"""Viterbi finds the one path with the highest probability. Posterior decoding adds up all paths
through each position, so many weaker paths can outvote the best one, and I would trust it for a
single position. But it can string together states whose transition is impossible; Viterbi cannot.
"""
