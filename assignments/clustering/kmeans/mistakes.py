"""Known mistakes, and what may be followed from."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from biograde.assignments.clustering.kmeans.data import Profiles
from biograde.assignments.clustering.kmeans.problem import (
    CENTRES,
    Rows,
    better_centres,
    centres,
    centres_after_two,
    clusters,
    distortion,
    lloyd,
    problem,
    responsibilities,
)
from biograde.reference import kmeans
from biograde.reference.kmeans import Clusters, Floats, Move

PATIENCE = 30
"""A wrong step may never settle."""
ANY_ORDER = replace(CENTRES, any_order=True)


def moving_at_once(points: Floats, start: Floats) -> Floats:
    moved, sums, sizes = start.astype(float), np.zeros(start.shape), np.zeros(len(start))
    for point in points:
        own = np.square(moved - point).sum(axis=1).argmin()
        sums[own] += point
        sizes[own] += 1
        moved[own] = sums[own] / sizes[own]
    return moved


def by_city_blocks(points: Floats, start: Floats) -> Floats:
    return kmeans.means(points, np.abs(points[:, None] - start).sum(axis=2).argmin(axis=1), start)


def to_medians(points: Floats, start: Floats) -> Floats:
    members = kmeans.nearest(points, start)
    own = (points[members == number] for number in range(len(start)))
    pairs = zip(own, start, strict=True)
    return np.array([np.median(each, axis=0) if len(each) else old for each, old in pairs])


def to_the_end(profiles: Profiles, *, move: Move) -> Floats:
    return kmeans.lloyd(profiles.points, profiles.start_centres, PATIENCE, move)


def backwards(solve: Callable[..., Floats]) -> Callable[..., Floats]:
    return lambda *given: solve(*given)[::-1]


WRONG_STEPS = {
    "moved_during_assignment": (
        moving_at_once,
        "You moved a centre each time it gained a point, so the result depends on the order of the "
        "points. Assign them all against the old centres, and only then move the centres.",
    ),
    "city_block_distance": (
        by_city_blocks,
        "You added up the differences without squaring them, which measures along a street grid. "
        "Euclidean distance squares each difference before adding.",
    ),
    "medians": (
        to_medians,
        "You moved each centre to the median of its points. Which point makes the sum of squared "
        "distances least?",
    ),
}
for name, (move, hint) in WRONG_STEPS.items():
    slip = problem.misconception(name, hint, always=False, credit=0.25, move=move)
    slip.on(centres)(partial(to_the_end, move=move))

problem.misconception(
    "empty_cluster_to_origin",
    "A centre with no points went to the origin, where it may take points from the others. There "
    "is no mean of no points, so leave that centre where it was.",
    parts=[lloyd],
    move=lambda points, start: kmeans.means(points, kmeans.nearest(points, start), 0 * start),
)
one_step = problem.misconception(
    "one_step",
    "These are the centres after one step. Once they have moved, some points have another nearest "
    "centre, so assign the points afresh in every step.",
    shortcut=True,
)
steps_ignored = problem.misconception(
    "steps_ignored",
    "These are the centres at the very end. Stop after the number of steps that is asked for.",
    shortcut=True,
)


@one_step.on(centres_after_two, centres)
def after_one(profiles: Profiles) -> Floats:
    return kmeans.step(profiles.points, profiles.start_centres)


one_step.on(lloyd)(lambda points, start_centres: kmeans.step(points, start_centres))
steps_ignored.on(centres_after_two)(centres.solve)
steps_ignored.on(lloyd)(lambda points, start_centres: kmeans.lloyd(points, start_centres))

reordered = problem.misconception(
    "centres_reordered",
    "These are the right centres in another order. Keep each in the row of `start_centres` that "
    "it began in, since a cluster is known by its centre's number.",
    always=False,
    credit=0.75,
)
for part in (centres_after_two, centres, lloyd):
    reordered.on(part, kind=ANY_ORDER)(backwards(part.solve))

problem.misconception(
    "too_few_decimals",
    "These centres are right as far as they go, but have fewer decimals than were asked for.",
    always=False,
    places=2,
)


@clusters.misconception("You numbered the centres from 1. Here the first is 0.", credit=0.75)
def numbered_from_one(profiles: Profiles, centres: Rows) -> Clusters:
    return kmeans.nearest(profiles.points, np.array(centres)) + 1


not_squared = problem.misconception(
    "distances_not_squared",
    "You used the distances themselves. k-means is built on their squares: it is the sum of "
    "squares that a mean makes least.",
    credit=0.25,
    share=lambda squares, stiffness: kmeans.responsibilities(np.sqrt(squares), stiffness),
)


@not_squared.on(distortion)
def mean_distance(profiles: Profiles, centres: Rows) -> float:
    squares = kmeans.squared_distances(profiles.points, np.array(centres))
    return float(np.sqrt(squares.min(axis=1)).mean())


@distortion.misconception(
    "That is the sum over the points, which grows with their number. The distortion is the mean.",
    credit=0.5,
)
def summed(profiles: Profiles, centres: Rows) -> float:
    return len(profiles.points) * kmeans.distortion(profiles.points, np.array(centres))


@better_centres.misconception(
    "These are the centres of the first run again. Do two of them share one group of genes, while "
    "another is stretched over two groups? Start with the centres far apart.",
    kind=ANY_ORDER,
    shortcut=True,
)
def same_optimum(profiles: Profiles) -> Floats:
    return profiles.path[-1]


problem.misconception(
    "shared_among_points",
    "Your columns add up to 1. It is each point that is shared out among the centres, so each row "
    "should.",
    credit=0.25,
    share=lambda squares, stiffness: kmeans.responsibilities(squares.T, stiffness).T,
)
problem.misconception(
    "weights_not_normalised",
    "These are the weights before the division. A point's responsibilities should add up to 1.",
    credit=0.25,
    share=lambda squares, stiffness: np.exp(-stiffness * squares),
)


@clusters.follows_if
@distortion.follows_if
@responsibilities.follows_if
def fit_the_points(profiles: Profiles, centres: Rows) -> bool:
    """Made-up centres, or some of the points themselves, could make the later parts trivial."""
    points, own = profiles.points, np.array(centres)
    are_points = (kmeans.squared_distances(points, own).min(axis=0) < 1e-12).all()
    all_used = len(np.unique(kmeans.nearest(points, own))) == profiles.k
    return all_used and not are_points and kmeans.distortion(points, own) < 2 * profiles.distortion
