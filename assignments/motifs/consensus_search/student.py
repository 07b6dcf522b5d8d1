"""A student's own solution, written apart from the reference."""

from collections.abc import Sequence

import numpy as np

from biograde import makes
from biograde.assignments.motifs.consensus_search.data import original

Background = dict[str, float]
Alignment = tuple[list[int], list[str]]

data = original()
sequences, width, beam = data.sequences, data.width, data.beam
search_background, both_strands = data.search_background, data.both_strands

# %% first_beam
import math
from operator import getitem


def windows(sequence: str, width: int, both: bool) -> dict[int, str]:
    found = {
        (i if makes("from_zero") else i + 1): sequence[i : i + width]
        for i in range(len(sequence) - width + 1)
        if "N" not in sequence[i : i + width]
    }
    if both:
        complement = str.maketrans("ACGT", "TGCA")
        found |= {-start: site[::-1].translate(complement) for start, site in found.items()}
    return found


def information(sites: Sequence[str], b: Background) -> float:
    total = 0.0
    for column in zip(*sites, strict=True):
        for base in set(column):
            f = column.count(base) / len(sites)
            total += f * math.log2(f / (0.25 if makes("even_background") else b[base]))
    return total


def stormo_hartzell(
    sequences: list[str], width: int, beam: int, b: Background, both: bool = False
) -> list[Alignment]:
    kept = [([start], [site]) for start, site in windows(sequences[0], width, False).items()]
    if makes("first_sequence_pruned"):
        kept = kept[:beam]
    for sequence in sequences[1:]:
        choices = windows(sequence, width, both).items()
        scored = []
        for starts, sites in kept:
            # Only the new base differs from one extension to the next, so score each column once.
            gain = [
                {base: information([*column, base], b) for base in "ACGT"}
                for column in zip(*sites, strict=True)
            ]
            for start, site in choices:
                bits: float = sum(map(getitem, gain, site))
                scored.append((round(bits, 9), [*starts, start], [*sites, site]))
        scored.sort(key=lambda entry: -entry[0])
        kept = [(starts, sites) for _, starts, sites in scored[:beam]]
    return kept


pairs = stormo_hartzell(sequences[:2], width, beam, search_background, both_strands)
first_beam = [starts for starts, _ in pairs]

# %% best_starts
best_starts, best_sites = stormo_hartzell(
    sequences, width, 1 if makes("greedy") else beam, search_background, both_strands
)[0]
print(best_sites)

# %% search_information
search_information = information(best_sites, search_background)
if makes("nats_for_bits"):
    search_information *= math.log(2)

# %% ln_p_value
from itertools import combinations_with_replacement

N = len(sequences)
S = N * search_information if makes("score_in_bits") else N * search_information * math.log(2)
chances, scores = [], []
for column in combinations_with_replacement("ACGT", N):
    n = {base: column.count(base) for base in set(column)}
    chances.append(
        math.factorial(N)
        * math.prod(search_background[c] ** n[c] / math.factorial(n[c]) for c in n)
    )
    scores.append(sum(n[c] * math.log(n[c] / (N * search_background[c])) for c in n))
P, s = np.array(chances), np.array(scores)

low, high = 0.0, 40.0
for _ in range(36):
    theta = (low + high) / 2
    weights = P * np.exp(theta * (s - s.max()))
    mean = weights @ s / weights.sum()
    low, high = (theta, high) if mean < S / width else (low, theta)
ln_M = math.log(weights.sum()) + theta * s.max()
u = theta * math.sqrt(width * (weights @ (s - mean) ** 2) / weights.sum())
if makes("ratio_for_p"):
    ln_p_value = -S
elif makes("bound_only"):
    ln_p_value = width * ln_M - theta * S
else:
    ln_p_value = width * ln_M - theta * S + u**2 / 2 + math.log(math.erfc(u / 2**0.5) / 2)

# %% ln_expected_frequency
choices = [
    len(sequence) if makes("start_anywhere") else len(windows(sequence, width, False))
    for sequence in sequences
]
ln_expected_frequency = ln_p_value + math.log(
    sum(choices) if makes("windows_added") else math.prod(choices)
)
if both_strands:
    ln_expected_frequency += (N - 1) * math.log(2)


# %% beam_search
def beam_search(sequences: list[str], width: int, beam: int, background: Background) -> list[int]:
    return stormo_hartzell(sequences, width, 1 if makes("greedy") else beam, background)[0][0]
