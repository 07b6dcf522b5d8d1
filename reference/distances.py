"""What a distance matrix must satisfy to be a metric, and to fit a tree.

Buneman P (1974) A note on the metric properties of trees. J Combin Theory B 17:48-50.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Distances = NDArray[np.float64]
Quartet = tuple[int, int, int, int]


def tolerance(distances: Distances) -> float:
    """Differences smaller than this are floating-point noise."""
    return 1e-9 * float(distances.max())


def three_taxon_edges(ab: Distances, ac: Distances, bc: Distances) -> list[Distances]:
    """The edges from A, B and C to the centre of the one tree that fits their distances."""
    return [(ab + ac - bc) / 2, (ab + bc - ac) / 2, (ac + bc - ab) / 2]


class Triangle(NamedTuple):
    start: int
    via: int
    end: int
    slack: float
    """How much longer the detour is than the direct distance. Negative breaks the inequality."""


def tightest_triangle(distances: Distances) -> Triangle:
    """Among three different taxa, the triangle with the least slack; the first, if several."""
    legs = distances + np.diag(np.full(len(distances), np.inf))
    best = Triangle(0, 0, 0, np.inf)
    block = 64  # rows at a time, so that the sums stay in the processor's cache
    for first in range(1, len(legs), block):
        ends = legs[first : first + block]
        for start in range(first + len(ends) - 1):
            later = max(0, start + 1 - first)
            detours = ends[later:] + legs[start]
            slacks = detours.min(axis=1) - ends[later:, start]
            row = int(slacks.argmin())
            if slacks[row] < best.slack:
                via = int(detours[row].argmin())
                best = Triangle(start, via, first + later + row, float(slacks[row]))
    return best


def four_point_sums(distances: Distances, quartet: Quartet) -> list[float]:
    """The three ways to split four taxa into two pairs: ij|kl, ik|jl and il|jk."""
    i, j, k, m = quartet
    d = distances
    return [float(d[i, j] + d[k, m]), float(d[i, k] + d[j, m]), float(d[i, m] + d[j, k])]


def breaks_four_points(distances: Distances, quartet: Quartet) -> bool:
    _, middle, largest = sorted(four_point_sums(distances, quartet))
    return largest - middle > tolerance(distances)


def four_point_violation(distances: Distances) -> Quartet | None:
    """Four taxa whose two largest sums differ, or None if the matrix is additive.

    Seen from taxon 0, `shared[i, j]` is the length of path that i and j have in common. In a tree
    a new taxon leaves the others where it leaves its closest relative, so one comparison with that
    relative's row tests it against every earlier quartet. That takes n² steps, not n⁴.
    """
    shared = (distances[0, :, None] + distances[0] - distances) / 2
    noise = tolerance(distances)
    for new in range(3, len(distances)):
        row = shared[new, 1:new]
        relative = int(row.argmax()) + 1
        errors = np.abs(row - np.minimum(row[relative - 1], shared[relative, 1:new]))
        errors[relative - 1] = 0
        if errors.max() > noise:
            first, second = sorted([relative, int(errors.argmax()) + 1])
            return 0, first, second, new
    return None


def is_ultrametric(distances: Distances) -> bool:
    """The three-point condition of a molecular clock: in any triangle the two longest are equal."""
    noise = tolerance(distances)
    for new in range(2, len(distances)):
        row = distances[new, :new]
        nearest = int(row.argmin())
        if np.abs(row - np.maximum(row[nearest], distances[nearest, :new])).max() > noise:
            return False
    return True
