"""Position matrices of DNA sites: counts, pseudocounts, information and scanning.

A matrix has one row for each of A, C, G and T, and one column for each position. A site's start
is its leftmost position on the given strand, from 1, and is negative if the site is on the other.
No site overlaps an N, which stands for a masked or unknown base.

Stormo GD (2000) DNA binding sites: representation and discovery. Bioinformatics 16:16-23.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

BASES = "ACGT"
Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Background = Mapping[str, float]
UNIFORM = dict.fromkeys(BASES, 0.25)
TIE = 1e-9
"""Scores that are closer than this are equal."""

_CODES = bytes.maketrans(BASES.encode(), bytes(range(4)))
_COMPLEMENT = str.maketrans(BASES, BASES[::-1])


def encode(sequence: str) -> Integers:
    """Each base's row."""
    return np.frombuffer(sequence.encode().translate(_CODES), np.uint8).astype(np.intp)


def column(background: Background) -> Floats:
    return np.array([[background[base]] for base in BASES])


def reverse_complement(sequence: str) -> str:
    return sequence.translate(_COMPLEMENT)[::-1]


def starts(sequence: str, width: int, both_strands: bool = False) -> Integers:
    """Where a site can start: 1, 2, ... and then, on the other strand, -1, -2, ..."""
    forward = np.arange(1, len(sequence) - width + 2)
    if "N" in sequence:
        masked_before = np.append(0, np.cumsum(encode(sequence) == ord("N")))
        forward = forward[masked_before[forward - 1] == masked_before[forward - 1 + width]]
    return np.concatenate([forward, -forward]) if both_strands else forward


def windows(sequence: str, width: int, both_strands: bool = False) -> Integers:
    """The encoded site at each of `starts`, one a row."""
    forward = encode(sequence)[starts(sequence, width)[:, None] + np.arange(-1, width - 1)]
    return np.concatenate([forward, 3 - forward[:, ::-1]]) if both_strands else forward


def site_at(sequence: str, start: int, width: int) -> str:
    site = sequence[abs(start) - 1 : abs(start) - 1 + width]
    return site if start > 0 else reverse_complement(site)


def closest(sequence: str, word: str, both_strands: bool = False) -> int:
    """The first start of a site with the fewest mismatches to `word`."""
    place = sequence, len(word), both_strands
    return int(starts(*place)[(windows(*place) == encode(word)).sum(axis=1).argmax()])


def tally(encoded: Integers, weights: Floats | None = None) -> Floats:
    """The count matrix of encoded sites, each counted once or by its weight."""
    width = encoded.shape[1]
    cells = (encoded * width + np.arange(width)).ravel()
    repeated = None if weights is None else weights.repeat(width)
    return np.bincount(cells, repeated, 4 * width).reshape(4, width).astype(float)


def count(sites: Sequence[str]) -> Floats:
    return tally(encode("".join(sites)).reshape(len(sites), -1))


def aligned(sequences: Sequence[str], starts: Sequence[int], width: int) -> Floats:
    """The count matrix of one site in each of the first few sequences."""
    return count([site_at(s, start, width) for s, start in zip(sequences, starts, strict=False)])


def probabilities(counts: Floats, pseudocounts: Floats | float = 0) -> Floats:
    """`pseudocounts` is added to every cell, or is a column with an amount for each base."""
    padded = counts + pseudocounts
    return np.asarray(padded / padded.sum(axis=0))


def commonest(matrix: Floats) -> list[str]:
    """The commonest bases of each column: more than one where they tie."""
    tops = (matrix >= matrix.max(axis=0) - TIE).T
    return ["".join(base for base, top in zip(BASES, row, strict=True) if top) for row in tops]


def consensus(matrix: Floats) -> str:
    """A tie goes to the first base in the alphabet."""
    return "".join(bases[0] for bases in commonest(matrix))


def x_log_x(x: Floats) -> Floats:
    """x ln x, which is 0 at 0."""
    return x * np.log(np.where(x > 0, x, 1))


def column_information(matrix: Floats, background: Background) -> Floats:
    """Each column's relative entropy to the background, in nats."""
    return np.asarray((x_log_x(matrix) - matrix * np.log(column(background))).sum(axis=0))


def information(matrix: Floats, background: Background) -> float:
    """In nats. Times the number of sites, this is their log-likelihood ratio."""
    return float(column_information(matrix, background).sum())


def log_ratios(encoded: Integers, matrix: Floats, background: Background) -> Floats:
    """ln P(site | matrix) / P(site | background) of each encoded site; -inf if impossible."""
    with np.errstate(divide="ignore"):
        weights = np.log(matrix / column(background))
    return np.asarray(weights[encoded, np.arange(encoded.shape[1])].sum(axis=1))
