"""Matrices that may or may not be metric or additive, and inputs for the UPGMA function."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any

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
METRIC_TAXA = 7
MAX_VIOLATIONS = 4
"""Of the 35 quartets, so that naming one at random seldom works."""


@dataclass(frozen=True)
class Data:
    pair_symbols: dict[tuple[str, str], str]
    taxa: list[str]
    distances: Annotated[Distances, "taxa", "taxa"]
    quartet: list[str]
    metric_taxa: list[str] | None = None
    metric_distances: Annotated[Distances | None, "metric_taxa", "metric_taxa"] = None
    """A metric that fits no tree. Where a class shares one matrix, that serves for this too."""

    def _asdict(self) -> dict[str, Any]:
        """What students are given."""
        given = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in given.items() if value is not None}

    @property
    def misfit_name(self) -> str:
        return "distances" if self.metric_distances is None else "metric_distances"

    @cached_property
    def misfit(self) -> "Data":
        """The matrix in which students look for a quartet that rules every tree out."""
        if self.metric_taxa is None or self.metric_distances is None:
            return self
        return about(self.metric_taxa, self.metric_distances)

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


def with_misfit(rng: Generator, data: Data) -> Data:
    """Add a tree's distances with one of them moved, by too little to break a triangle."""
    fitting, shift = additive_distances(rng, METRIC_TAXA), rng.choice([-1, 1]) * rng.integers(3, 10)
    rows = range(METRIC_TAXA)
    for i, j in rng.permutation(list(itertools.combinations(rows, 2))).tolist():
        moved = fitting.copy()
        moved[i, j] = moved[j, i] = moved[i, j] + shift
        others = itertools.combinations([row for row in rows if row not in (i, j)], 2)
        broken = sum(metric.breaks_four_points(moved, (i, j, k, m)) for k, m in others)
        if 0 < broken <= MAX_VIOLATIONS:
            break
    require(0 < broken <= MAX_VIOLATIONS, "a metric with few violations")
    unused = [name for name in taxon_names(rng, 24) if name not in data.taxa]
    names = pick(rng, unused if len(unused) >= METRIC_TAXA else "abcdefg", METRIC_TAXA)
    return replace(data, metric_taxa=sorted(names), metric_distances=moved)


def draw(rng: Generator, taxa: int = 5) -> Data:
    require(taxa >= 4, "at least four taxa")
    distances = additive_distances(rng, taxa)
    # Both yes/no answers should be near even, and a metric that fits no tree must occur too.
    kind = rng.random()
    if kind > 0.44:
        distances = with_noise(rng, distances)
        if kind > 0.52:
            start, _, end, slack = metric.tightest_triangle(distances)
            distances[start, end] = distances[end, start] = (
                distances[start, end] + slack + rng.integers(2, 25)
            )
    if taxa <= 6:  # Else half of so few heights could be read straight off the matrix.
        first, second, *_ = clustering.cluster(distances)
        require(first.left in second[:2], "a second merge that needs the distances after the first")
    data = personal(rng, taxon_names(rng, taxa), distances)
    require(data.triangle.slack != 0, "no triangle that is exactly flat")
    require(data.is_metric or not data.is_additive, "an additive matrix to be metric")
    return with_misfit(rng, data)


def original() -> Data:
    lower = np.array([[0, 0, 0, 0], [1, 0, 0, 0], [1, 0.7, 0, 0], [1.1, 1, 0.5, 0]])
    return about(list("ABCD"), lower + lower.T)


def read(path: Path) -> Data:
    return about(*read_distances(path))


def sample(rng: Generator, whole: Data, taxa: int = 5) -> Data:
    return with_misfit(rng, personal(rng, *some_taxa(rng, whole.taxa, whole.distances, taxa)))


def draw_matrix(rng: Generator) -> Labelled:
    count = int(rng.integers(4, 7))
    distances = with_noise(rng, additive_distances(rng, count)) / 100
    data = personal(rng, taxon_names(rng, count), distances)
    return Labelled(data.taxa, data.distances)


EDGE_CASES = {
    "names of several letters, not in order": Labelled(
        ["Pan", "Mus", "Rattus", "Apodemus"],
        np.array([[0, 6.9, 6.1, 7.7], [6.9, 0, 2.5, 1.7], [6.1, 2.5, 0, 2.1], [7.7, 1.7, 2.1, 0]]),
    ),
}
EXAMPLE = Labelled(
    list("WXYZ"), np.array([[0, 9, 8, 7], [9, 0, 2, 4], [8, 2, 0, 3], [7, 4, 3, 0.0]])
)
