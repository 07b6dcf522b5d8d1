"""k-means clustering. Points and centres are rows.

Lloyd SP (1982) Least squares quantization in PCM. IEEE Trans Inf Theory 28:129-137.
"""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Clusters = NDArray[np.intp]
Move = Callable[[Floats, Floats], Floats]
MAX_STEPS = 1000


def squared_distances(points: Floats, centres: Floats) -> Floats:
    """A row for each point, and a column for each centre."""
    offsets = (points - centre for centre in centres)
    return np.array([np.einsum("ij,ij->i", each, each) for each in offsets]).T


def nearest(points: Floats, centres: Floats) -> Clusters:
    """Of equally near centres the first, even where rounding error tells them apart."""
    squares = squared_distances(points, centres)
    return np.asarray((squares <= squares.min(axis=1, keepdims=True) * (1 + 1e-12)).argmax(axis=1))


def means(points: Floats, clusters: Clusters, centres: Floats) -> Floats:
    """Each cluster's mean. The centre of an empty cluster stays where it is."""
    sizes = np.bincount(clusters, minlength=len(centres))[:, None]
    sums = np.array([np.bincount(clusters, axis, len(centres)) for axis in points.T]).T
    return np.where(sizes > 0, sums / np.maximum(sizes, 1), centres)


def step(points: Floats, centres: Floats) -> Floats:
    """Assign every point, and only then move the centres.

    >>> step(np.array([[0.0], [2], [10]]), np.array([[0.0], [3]])).tolist()
    [[0.0], [6.0]]
    """
    return means(points, nearest(points, centres), centres)


def path(points: Floats, centres: Floats, move: Move = step) -> Iterator[Floats]:
    """The centres at the start, and after each step that moves them.

    Each such step lowers the distortion, so no clustering comes twice and the path ends.
    """
    yield centres
    while not np.array_equal(moved := move(points, centres), centres):
        yield (centres := moved)


def lloyd(points: Floats, centres: Floats, steps: int = MAX_STEPS, move: Move = step) -> Floats:
    """The centres after so many steps, or sooner if they have stopped."""
    return list(islice(path(points, centres, move), steps + 1))[-1]


def distortion(points: Floats, centres: Floats) -> float:
    """The mean squared distance from a point to its nearest centre."""
    return float(squared_distances(points, centres).min(axis=1).mean())


def farthest_first(points: Floats, k: int, first: int) -> Floats:
    """A start that is spread out: each new centre is the point farthest from those before it."""
    chosen, squares = [first], np.full(len(points), np.inf)
    while len(chosen) < k:
        squares = np.minimum(squares, squared_distances(points, points[chosen[-1:]])[:, 0])
        chosen.append(int(squares.argmax()))
    return points[chosen]


def responsibilities(squares: Floats, stiffness: float) -> Floats:
    """Each point's shares among the centres, from its squared distances to them."""
    # Taking off the least changes no share, and keeps a far point's weights from all being 0.
    weights = np.exp(-stiffness * (squares - squares.min(axis=1, keepdims=True)))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
