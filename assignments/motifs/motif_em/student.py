"""A student's own solution, written apart from the reference."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from biograde import makes
from biograde.assignments.motifs.motif_em.data import original

Array = NDArray[Any]
Background = dict[str, float]

data = original()
em_sequences, initial_matrix = data.em_sequences, data.initial_matrix
em_background, pseudocount = data.em_background, data.pseudocount
em_both_strands = data.em_both_strands


# %% start_posteriors
def free_starts(sequence: str, w: int) -> list[int]:
    return [k for k in range(len(sequence) - w + 1) if "N" not in sequence[k : k + w]]


def encode(sequence: str, w: int, both: bool = False) -> Array:
    """The row of each base of each window."""
    codes = ["ACGTN".index(base) for base in sequence]
    windows = np.array([codes[k : k + w] for k in free_starts(sequence, w)])
    return np.vstack([windows, 3 - windows[:, ::-1]]) if both else windows


def ratios(windows: Array, f: Array, b: Background) -> Any:
    odds = f / np.array([[0.25 if makes("even_background") else b[base]] for base in "ACGT"])
    return odds[windows, range(f.shape[1])].prod(axis=1)


def e_step(encoded: list[Array], f: Array, b: Background) -> list[Array]:
    z = []
    for windows in encoded:
        R = ratios(windows, f, b)
        if makes("not_normalised"):
            z.append(R)
        elif makes("hard_assignment"):
            z.append(np.eye(len(R))[R.round(9).argmax()])
        else:
            z.append(R / R.sum())
    return z


w = initial_matrix.shape[1]
encoded = [encode(sequence, w, em_both_strands) for sequence in em_sequences]
start_posteriors = e_step(encoded, initial_matrix, em_background)


# %% updated_matrix
def m_step(encoded: list[Array], z: list[Array], a: float) -> Any:
    windows, weights = np.vstack(encoded), np.concatenate(z)
    counts = np.array([weights @ (windows == row) for row in range(4)])
    if not makes("no_pseudocount"):
        counts = counts + a
    return counts / counts.sum(axis=0)


updated_matrix = m_step(encoded, start_posteriors, pseudocount)


# %% motif_log_likelihood
def log_likelihood(f: Array) -> float:
    if makes("background_omitted"):
        total = 0.0
    else:
        total = sum(np.log(em_background[base]) for base in "".join(em_sequences) if base != "N")
    for windows in encoded:
        R = ratios(windows, f, em_background)
        total += np.log(R.sum() if makes("prior_omitted") else R.mean())
    return total


motif_log_likelihood = log_likelihood(initial_matrix)

# %% updated_log_likelihood
updated_log_likelihood = log_likelihood(updated_matrix)

# %% converged_starts
f = initial_matrix
for _ in range(0 if makes("never_iterated") else 1 if makes("stopped_after_one_step") else 1000):
    old, f = f, m_step(encoded, e_step(encoded, f, em_background), pseudocount)
    if abs(f - old).max() <= 1e-6:
        break

converged_starts = []
for sequence, z in zip(em_sequences, e_step(encoded, f, em_background), strict=True):
    free = free_starts(sequence, w)
    strand, k = divmod(z.round(9).argmax(), len(free))
    position = free[k] if makes("from_zero") else free[k] + 1
    converged_starts.append(-position if strand else position)


# %% motif_em_step
def motif_em_step(
    sequences: list[str], matrix: Array, background: Background, pseudocount: float
) -> Any:
    encoded = [encode(sequence, matrix.shape[1]) for sequence in sequences]
    return m_step(encoded, e_step(encoded, matrix, background), pseudocount)
