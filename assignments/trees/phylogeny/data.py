"""Matrices that may or may not be metric or additive, and inputs for the UPGMA function."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.random import Generator

from biograde import require
from biograde.assignments.files.distances import read_distances
from biograde.assignments.trees.data import (
    MAX_TIE_BREAKS,
    Labelled,
    additive_distances,
    pick,
    some_taxa,
    taxon_names,
    with_noise,
)
from biograde.reference import distances as metric
from biograde.reference import phylogeny as clustering
from biograde.reference.distances import Distances
from biograde.reference.phylogeny import Linkage, Merge

PAIRS = [("A", "B"), ("A", "C"), ("B", "C")]
LINKAGES = (clustering.average, clustering.weighted, clustering.single, clustering.complete)


@dataclass(frozen=True)
class Data:
    pair_symbols: dict[tuple[str, str], str]
    taxa: list[str]
    distances: Annotated[Distances, "taxa", "taxa"]
    quartet: list[str]

    @cached_property
    def merges(self) -> Callable[[Linkage], list[Merge]]:
        return cache(lambda linkage: clustering.cluster(self.distances, linkage))

    @property
    def upgma(self) -> list[Merge]:
        return self.merges(clustering.average)

    @cached_property
    def triangle(self) -> metric.Triangle:
        return metric.tightest_triangle(self.distances)

    @property
    def is_metric(self) -> bool:
        return self.triangle.slack >= -metric.tolerance(self.distances)

    @cached_property
    def is_additive(self) -> bool:
        return metric.four_point_violation(self.distances) is None

    @cached_property
    def histories(self) -> list[list[Merge]]:
        """UPGMA under every way to break ties; nothing if there is no tie."""
        if not any(merge.tied for merge in self.upgma):
            return []
        found = list(itertools.islice(clustering.tie_breaks(self.distances), MAX_TIE_BREAKS))
        require(len(found) < MAX_TIE_BREAKS, "fewer tied distances, to list every right tree")
        return [history for history in found if len(history) == len(self.upgma)]

    def rows(self, names: Sequence[str]) -> metric.Quartet:
        require(len(names) == 4, "at least four taxa")
        i, j, k, m = map(self.taxa.index, names)
        return i, j, k, m

    def after(self, first: Merge, linkage: Linkage = clustering.average) -> dict[str, float]:
        """How far the cluster that the first merge makes is from each other taxon."""
        row = linkage(self.distances[first.left], self.distances[first.right], 1, 1)
        return {taxon: row[i] for i, taxon in enumerate(self.taxa) if i not in first[:2]}


def about(taxa: list[str], distances: Distances, symbols: Sequence[str] = "xyz") -> Data:
    """The quartet is one that breaks the four-point condition, if any does."""
    rows = metric.four_point_violation(distances) or range(min(4, len(taxa)))
    return Data(dict(zip(PAIRS, symbols, strict=True)), taxa, distances, [taxa[i] for i in rows])


def personal(rng: Generator, taxa: list[str], distances: Distances) -> Data:
    data = about(taxa, distances, pick(rng, "pqrsuvwxyz", 3))
    require(not any(m.tied for each in LINKAGES for m in data.merges(each)), "no tied merges")
    return data


def draw(rng: Generator, taxa: int = 5) -> Data:
    require(taxa >= 4, "at least four taxa")
    distances = additive_distances(rng, taxa)
    # Both yes/no answers should be near even, and a metric that fits no tree must occur too.
    kind = rng.random()
    if kind > 0.45:
        distances = with_noise(rng, distances)
        if kind > 0.55:
            start, _, end, slack = metric.tightest_triangle(distances)
            distances[start, end] = distances[end, start] = (
                distances[start, end] + slack + rng.integers(2, 25)
            )
    data = personal(rng, taxon_names(rng, taxa), distances)
    require(data.triangle.slack != 0, "no triangle that is exactly flat")
    require(data.is_metric or not data.is_additive, "an additive matrix to be metric")
    return data


def original() -> Data:
    lower = np.array([[0, 0, 0, 0], [1, 0, 0, 0], [1, 0.7, 0, 0], [1.1, 1, 0.5, 0]])
    return about(list("ABCD"), lower + lower.T)


def read(path: Path) -> Data:
    return about(*read_distances(path))


def sample(rng: Generator, whole: Data, taxa: int = 5) -> Data:
    return personal(rng, *some_taxa(rng, whole.taxa, whole.distances, taxa))


def draw_matrix(rng: Generator) -> Labelled:
    count = int(rng.integers(4, 7))
    distances = with_noise(rng, additive_distances(rng, count)) / 100
    data = personal(rng, taxon_names(rng, count), distances)
    return Labelled(data.taxa, data.distances)


EDGE_CASES = {
    "two taxa": Labelled(["Pan", "Homo"], np.array([[0, 0.37], [0.37, 0]])),
    "names of several letters, not in order": Labelled(
        ["Mus", "Bos", "Rattus"], np.array([[0, 6.1, 1.7], [6.1, 0, 6.9], [1.7, 6.9, 0]])
    ),
}
EXAMPLE = Labelled(["X", "Y", "Z"], np.array([[0, 2, 7], [2, 0, 5], [7, 5, 0.0]]))
