"""Additive matrices with no molecular clock, and inputs for the neighbour-joining function."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.random import Generator

from biograde import require
from biograde.assignments.files.distances import read_distances
from biograde.assignments.trees.data import (
    Labelled,
    additive_distances,
    some_taxa,
    taxon_names,
    with_noise,
)
from biograde.reference import distances as metric
from biograde.reference import neighbour_joining as nj
from biograde.reference.distances import Distances
from biograde.reference.neighbour_joining import Pair


@dataclass(frozen=True)
class Data:
    leaves: list[str]
    leaf_distances: Annotated[Distances, "leaves", "leaves"]

    @cached_property
    def additive(self) -> bool:
        """Whether a tree fits, with no negative branch."""
        d = self.leaf_distances
        fits = metric.four_point_violation(d) is None
        return fits and min(nj.limb_lengths(d)) >= -metric.tolerance(d)

    @cached_property
    def pairs(self) -> list[Pair]:
        """Those that may be joined first."""
        return list(nj.best_pairs(nj.criterion(self.leaf_distances)))

    @cached_property
    def closest(self) -> Pair:
        return next(nj.best_pairs(self.leaf_distances.copy()))

    def named(self, pair: Pair) -> set[str]:
        return {self.leaves[row] for row in pair}

    def rows(self, pair: set[str]) -> Pair:
        i, j = sorted(map(self.leaves.index, pair))
        return i, j


def personal(leaves: list[str], distances: Distances) -> Data:
    data = Data(leaves, distances)
    require(len(data.pairs) == 1, "no tie for the first join")
    if not data.additive:
        tables = (stage.table for stage in nj.stages(leaves, distances) if len(stage.nodes) > 3)
        require(all(len(nj.choices(table)) == 1 for table in tables), "no tie for a later join")
    return data


def long_and_short(rng: Generator, count: int) -> Distances:
    """Two leaves evolve slowly, so that the closest pair is seldom a pair of neighbours."""
    extra = rng.integers(70, 120, count)
    extra[rng.permutation(count)[:2]] = 0
    distances: Distances = additive_distances(rng, count) + extra + extra[:, None]
    np.fill_diagonal(distances, 0)
    return distances


def draw(rng: Generator, taxa: int = 6) -> Data:
    require(taxa >= 5, "at least five taxa")
    data = personal(taxon_names(rng, taxa), long_and_short(rng, taxa))
    (i, j), d = data.closest, data.leaf_distances
    require(np.ptp(np.delete(d[i] - d[j], [i, j])) > 0, "a closest pair that are not neighbours")
    scores = nj.criterion(d)[np.triu_indices(taxa, 1)]
    require(np.sort(scores)[1] < scores[0] < scores.max(), "first two leaves that are a poor guess")
    i, j = data.pairs[0]
    require(2 * nj.branch(d, i, j) != d[i, j], "neighbours with unequal limbs")
    return data


def original() -> Data:
    upper = np.zeros((5, 5))
    upper[np.triu_indices(5, 1)] = 9, 5, 13, 10, 12, 20, 17, 12, 9, 11
    return Data(list("ABCDE"), upper + upper.T)


def read(path: Path) -> Data:
    return Data(*read_distances(path))


def sample(rng: Generator, whole: Data, taxa: int = 6) -> Data:
    require(taxa >= 5, "at least five taxa")
    return personal(*some_taxa(rng, whole.leaves, whole.leaf_distances, taxa))


def draw_case(rng: Generator) -> Labelled:
    count = int(rng.integers(5, 9))
    data = personal(taxon_names(rng, count), with_noise(rng, long_and_short(rng, count)) / 100)
    case = Labelled(data.leaves, data.leaf_distances)
    require(":-" not in nj.neighbour_joining(*case).newick, "no negative branch")
    return case


EDGE_CASES = {
    "names of several letters, not in order": Labelled(
        ["Mus", "Bos", "Pan", "Canis", "Sus"],
        np.array(
            [
                [0, 18, 21, 12, 18],
                [18, 0, 6, 18, 12],
                [21, 6, 0, 18, 15],
                [12, 18, 18, 0, 18],
                [18, 12, 15, 18, 0],
            ],
            dtype=float,
        ),
    ),
}
EXAMPLE = Labelled(
    list("VWXYZ"),
    np.array(
        [
            [0, 18, 21, 12, 15],
            [18, 0, 6, 12, 9],
            [21, 6, 0, 15, 9],
            [12, 12, 15, 0, 12],
            [15, 9, 9, 12, 0],
        ],
        dtype=float,
    ),
)
