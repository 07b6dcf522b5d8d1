"""Simulated distance matrices."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from biograde import require
from biograde.reference.distances import Distances

MAX_TIE_BREAKS = 5000
MAX_SHOWN_TAXA = 12
_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ"


class Labelled(NamedTuple):
    """The arguments of a function that builds a tree."""

    taxa: list[str]
    distances: Distances


def pick(rng: Generator, items: Sequence[str], count: int) -> list[str]:
    return [items[i] for i in rng.permutation(len(items))[:count]]


def taxon_names(rng: Generator, count: int) -> list[str]:
    if count > len(_LETTERS):
        return [f"T{number}" for number in range(1, count + 1)]
    return sorted(pick(rng, _LETTERS, count))


def additive_distances(rng: Generator, count: int) -> Distances:
    """Path lengths in a random tree with unequal rates. Whole numbers, so that sums are exact."""
    depths = rng.integers(8, 60, count).tolist()
    distances = np.zeros((count, count))
    clusters = [[taxon] for taxon in range(count)]
    for u, v, w in rng.random((count - 1, 3)).tolist():
        left = clusters.pop(int(u * len(clusters)))
        right = clusters.pop(int(v * len(clusters)))
        for i in left:
            for j in right:
                distances[i, j] = distances[j, i] = depths[i] + depths[j]
        for taxon in left + right:
            depths[taxon] += 6 + int(w * 34)
        clusters.append(left + right)
    return distances


def with_noise(rng: Generator, distances: Distances) -> Distances:
    noise = np.triu(rng.integers(-6, 7, distances.shape), 1)
    noisy: Distances = distances + noise + noise.T
    return noisy


def some_taxa(
    rng: Generator, taxa: list[str], distances: Distances, count: int
) -> tuple[list[str], Distances]:
    require(count < len(taxa), f"more than {count} taxa to sample from")
    rows = np.sort(rng.choice(len(taxa), count, replace=False))
    return [taxa[i] for i in rows], distances[np.ix_(rows, rows)]
