"""A student's own solution, written apart from the reference."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from biograde import makes
from biograde.assignments.motifs.motif_matrix.data import original

Array = NDArray[Any]
Background = dict[str, float]

data = original()
sites, background, promoter = data.sites, data.background, data.promoter
scan_both_strands = data.scan_both_strands
pho4_sites, yeast_background = data.pho4_sites, data.yeast_background

# %% count_matrix
import math

BASES = "ACGT"


def count(sites: list[str]) -> Array:
    counts = np.zeros((4, len(sites[0])), dtype=int)
    for site in sites:
        for j, base in enumerate(site):
            counts[("AGCT" if makes("rows_agct") else BASES).index(base), j] += 1
    return counts


counts = count(sites)
count_matrix = counts.T if makes("transposed") else counts

# %% probability_matrix
if makes("rows_normalised"):
    probability_matrix = counts / counts.sum(axis=1, keepdims=True).clip(1)
else:
    probability_matrix = counts / counts.sum(axis=0)
print(probability_matrix.round(2))

# %% consensus
consensus = "".join("ACGT"[row] for row in counts.argmax(axis=0))


# %% information_bits
def relative_entropy(matrix: Array, b: Background, log: Callable[[float], float]) -> Any:
    return sum(
        f * log(f / (0.25 if makes("even_background") else b[base]))
        for base, row in zip(BASES, matrix, strict=True)
        for f in row
        if f > 0
    )


log = math.log if makes("nats_for_bits") else math.log10 if makes("log10") else math.log2
if makes("entropy_for_information"):
    information_bits = -sum(f * log(f) for f in probability_matrix.flat if f > 0)
elif makes("two_minus_nats"):
    information_bits = sum(
        2 + sum(f * math.log(f) for f in column if f > 0) for column in probability_matrix.T
    )
elif makes("times_n"):
    information_bits = len(sites) * relative_entropy(probability_matrix, background, log)
else:
    information_bits = relative_entropy(probability_matrix, background, log)

# %% log_likelihood_ratio
log_likelihood_ratio = information_bits if makes("one_site_only") else len(sites) * information_bits
if not makes("ratio_in_bits"):
    log_likelihood_ratio *= math.log(2)


# %% pseudocount_matrix
def smooth(counts: Array, b: Background) -> Any:
    padded = counts + (1 if makes("plus_one") else np.array([[b[base]] for base in BASES]))
    return padded / (counts if makes("old_denominator") else padded).sum(axis=0)


pseudocount_matrix = smooth(counts, background)


# %% best_site
def score(window: str, matrix: Array, b: Background) -> float:
    if makes("fewest_mismatches"):
        return sum(c == BASES[row] for c, row in zip(window, counts.argmax(axis=0), strict=False))
    return sum(
        (math.log if makes("nats_for_bits") else math.log2)(
            matrix[BASES.index(c), j] / (0.25 if makes("even_background") else b[c])
        )
        for j, c in enumerate(window)
    )


w = len(sites[0])
read_both = False if makes("one_strand") else scan_both_strands
found = {}
for i in range(len(promoter) - w + 1):
    window = promoter[i : i + w]
    position = i if makes("from_zero") else i + 1
    found[position] = score(window, pseudocount_matrix, background)
    if read_both:
        other = window[::-1].translate(str.maketrans("ACGT", "TGCA"))
        found[-position] = score(other, pseudocount_matrix, background)
best_site = max(found, key=lambda position: found[position])

# %% pho4_information
pho4_counts = count(pho4_sites)
pho4_information = relative_entropy(
    pho4_counts / len(pho4_sites),
    yeast_background,
    math.log2 if makes("bits_for_nats") else math.log,
)

# %% pho4_smoothed_information
pho4_matrix = smooth(pho4_counts, yeast_background)
pho4_smoothed_information = relative_entropy(pho4_matrix, yeast_background, math.log)


# %% window_scores
def window_scores(sites: list[str], sequence: str, background: Background) -> list[float]:
    matrix, w = smooth(count(sites), background), len(sites[0])
    starts = range(len(sequence) - w if makes("last_window_missed") else len(sequence) - w + 1)
    return [score(sequence[i : i + w], matrix, background) for i in starts]
