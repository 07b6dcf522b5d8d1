"""Genes as points, and centres to start from: simulated, or from an instructor."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator

from biograde import InputError, require
from biograde.assignments.files.points import read_points
from biograde.reference import kmeans
from biograde.reference.kmeans import MAX_STEPS, Floats

BETTER = 0.8
"""The share of the first run's distortion that a better run must get down to."""
MAX_WORK, MAX_K = 5_000_000, 100
"""The work of one step is points × coordinates × k."""


@dataclass(frozen=True)
class Profiles:
    points: Annotated[Floats, "point_numbers", None]
    start_centres: Annotated[Floats, "centre_numbers", None]
    stiffness: float

    @property
    def k(self) -> int:
        return len(self.start_centres)

    @property
    def point_numbers(self) -> range:
        return range(len(self.points))

    @property
    def centre_numbers(self) -> range:
        return range(self.k)

    @cached_property
    def path(self) -> list[Floats]:
        found = list(islice(kmeans.path(self.points, self.start_centres), MAX_STEPS + 2))
        require(len(found) <= MAX_STEPS + 1, f"centres that stop within {MAX_STEPS:,} steps")
        return found

    @cached_property
    def distortion(self) -> float:
        return kmeans.distortion(self.points, self.path[-1])

    @cached_property
    def restarts(self) -> list[Floats]:
        """Where spread-out starts end. A large table gets fewer of them."""
        tries = min(len(self.points), 3, 1 + MAX_WORK // (10 * self.points.size * self.k))
        starts = (kmeans.farthest_first(self.points, self.k, first) for first in range(tries))
        return [kmeans.lloyd(self.points, start) for start in starts]


def _checked(stiffness: float) -> float:
    require(isinstance(stiffness, int | float) and 0 < stiffness < 1e100, "a positive stiffness")
    return stiffness


def _require_no_ties(points: Floats, path: list[Floats]) -> None:
    """Work by hand, with rounded centres, must assign each point as exact work does."""
    for centres in path:
        squares = np.sort(kmeans.squared_distances(points, centres))
        require((squares[:, 1] - squares[:, 0]).min() > 0.02, "no point midway between centres")


def draw(rng: Generator, points: int = 18, k: int = 3, stiffness: float = 0.1) -> Profiles:
    """Two centres start at one end of a long cluster, and take some steps to share it out.

    That leaves one centre for two small clusters, so the run ends in a bad local optimum.
    """
    require(3 <= k <= 6 and points >= 6 * k, "k from 3 to 6, and at least 6 points a cluster")
    small = points // (2 * k - 2)
    # Complex numbers are points of the plane that are easy to turn.
    turns = np.exp(1j * np.array([-0.3, 0.3, np.pi, 1.9, -1.9])[: k - 1])
    blobs = np.repeat(turns * rng.uniform(5.5, 6.5, k - 1), small)
    length = np.sort(rng.uniform(-1.8, 1.8, points - len(blobs)))
    plane = np.append(length * np.exp(1j * rng.uniform(1, 2.1)), blobs)
    plane += rng.normal(0, 0.25, points) + 1j * rng.normal(0, 0.25, points)
    plane = (plane - plane.mean()) * np.exp(2j * np.pi * rng.random())
    table = np.column_stack([plane.real, plane.imag]).round(1) + 0.0
    starts = [0, 1, len(length), *range(len(length) + 2 * small, points, small)]
    drawn = Profiles(rng.permutation(table), table[rng.permutation(starts)], _checked(stiffness))
    require(len(drawn.path) > 3, "centres that still move at the third step")
    _require_no_ties(drawn.points, drawn.path)
    least = min(kmeans.distortion(drawn.points, each) for each in drawn.restarts)
    require(least < 0.7 * drawn.distortion, "a much better clustering")
    return drawn


def original() -> Profiles:
    long = [[-3, y] for y in (-2.0, -1.6, -1.0, -0.3, 0.5, 1.1, 1.9)]
    points = np.array([*long, [3, 2], [3.5, 2.5], [2.5, 2.5], [3, -2], [3.5, -2.5]])
    return Profiles(points, points[[0, 1, 7]], 0.1)


def _first_different(points: Floats, k: int) -> Floats:
    distinct = list(dict.fromkeys(map(tuple, points.tolist())))
    require(len(distinct) >= k, f"at least k = {k} different points")
    return np.array(distinct[:k])


def read(path: Path, k: int = 3, stiffness: float = 0.1) -> Profiles:
    """The centres start at the first k different points."""
    require(k <= MAX_K, f"a k of at most {MAX_K}")
    points = read_points(path)
    if points.size * k > MAX_WORK:
        raise InputError(
            f"{path}: {len(points):,} points × {points.shape[1]:,} coordinates × {k} centres is "
            f"over the limit of {MAX_WORK:,}."
        )
    return Profiles(points, _first_different(points, k), _checked(stiffness))


def sample(rng: Generator, whole: Profiles, points: int = 18) -> Profiles:
    require(points < len(whole.points), f"more than {points} points to sample from")
    chosen = rng.choice(whole.points, points, replace=False)
    # Centres that start side by side take some steps, and are the likeliest to end badly.
    by_distance = chosen[kmeans.squared_distances(chosen, chosen[:1])[:, 0].argsort()]
    return Profiles(chosen, _first_different(by_distance, whole.k), whole.stiffness)


class Run(NamedTuple):
    points: Floats
    start_centres: Floats
    steps: int


def draw_run(rng: Generator) -> Run:
    """One step fewer or more gives other centres."""
    points = rng.normal(0, 2, (int(rng.integers(25, 45)), int(rng.integers(2, 5)))).round(3)
    start, steps = points[: int(rng.integers(2, 6))], int(rng.integers(2, 5))
    path = list(islice(kmeans.path(points, start), steps + 2))
    require(len(path) == steps + 2, "centres that are still moving")
    return Run(points, start, steps)


EDGE_CASES = {
    "a centre with no points": Run(
        np.array([[0.0, 1], [1, 0], [3, 2], [4, 1], [9, 3], [11, 2], [12, 4]]),
        np.array([[0.0, 1], [40, -30], [1, 0.5]]),
        2,
    ),
    "a point midway between two centres": Run(
        np.array([[0.0, 0], [2, 0], [4, 0], [5, 0], [7, 0], [17, 0]]),
        np.array([[0.0, 0], [4, 0]]),
        2,
    ),
    "one coordinate": Run(
        np.array([[0.5], [1.5], [2.75], [4.5], [6.25], [12], [15]]), np.array([[0.5], [1.5]]), 2
    ),
}
EXAMPLE = Run(np.array([[0.0, 0], [2, 0], [3, 3], [9, 3]]), np.array([[0.0, 0], [2, 0]]), 2)
