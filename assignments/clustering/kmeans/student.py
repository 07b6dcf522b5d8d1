"""A student's solution, written apart from the reference, and the mistakes that can enter it."""

from typing import Any

import numpy as np

from biograde import makes
from biograde.assignments.clustering.kmeans.data import original

given = original()
points, start_centres, stiffness = given.points, given.start_centres, given.stiffness


# %% centres_after_two
def closest(point: Any, means: Any) -> int:
    if makes("city_block_distance"):
        return int(np.abs(means - point).sum(axis=1).argmin())
    else:
        return int(((means - point) ** 2).sum(axis=1).argmin())


def improve(data: Any, old: Any) -> Any:
    new = np.array(old, dtype=float)
    groups: list[list[Any]] = [[] for _ in new]
    for point in data:
        j = closest(point, new)
        groups[j].append(point)
        if makes("moved_during_assignment"):
            new[j] = sum(groups[j]) / len(groups[j])
    for j, group in enumerate(groups):
        if group:
            new[j] = np.median(group, axis=0) if makes("medians") else sum(group) / len(group)
        elif makes("empty_cluster_to_origin"):
            new[j] = 0
    return new


def converge(data: Any, means: Any) -> Any:
    for _ in range(30):
        means, old = improve(data, means), means
        if (means == old).all():
            break
    return means


if makes("one_step"):
    centres_after_two = improve(points, start_centres)
elif makes("steps_ignored"):
    centres_after_two = converge(points, start_centres)
else:
    centres_after_two = improve(points, improve(points, start_centres))
if makes("centres_reordered"):
    centres_after_two = np.roll(centres_after_two, 1, axis=0)

# %% centres
centres = improve(points, start_centres) if makes("one_step") else converge(points, start_centres)
if makes("centres_reordered"):
    centres = np.roll(centres, 1, axis=0)

# %% clusters
gaps = np.linalg.norm(points[:, None] - centres, axis=2)
clusters = gaps.argmin(axis=1) + 1 if makes("numbered_from_one") else gaps.argmin(axis=1)

# %% distortion
costs = gaps if makes("distances_not_squared") else gaps**2
distortion = costs.min(axis=1).sum() if makes("summed") else costs.min(axis=1).mean()


# %% better_centres
def misfit(means: Any) -> Any:
    return ((points[:, None] - means) ** 2).sum(axis=2).min(axis=1).mean()


if makes("same_optimum"):
    better_centres = centres[::-1]
else:
    shuffler = np.random.default_rng(1)
    tries = [shuffler.choice(points, len(centres), replace=False) for _ in range(60)]
    better_centres = converge(points, min(tries, key=misfit))
if makes("too_few_decimals"):
    better_centres = better_centres.round(2)

# %% responsibilities
weights = np.exp(-stiffness * costs[:5])
if makes("weights_not_normalised"):
    responsibilities = weights
elif makes("shared_among_points"):
    responsibilities = weights / weights.sum(axis=0)
else:
    responsibilities = weights / weights.sum(axis=1, keepdims=True)


# %% lloyd
def lloyd(points: Any, start_centres: Any, steps: int) -> Any:
    if makes("steps_ignored"):
        return converge(points, start_centres)
    means = start_centres
    for _ in range(1 if makes("one_step") else steps):
        means = improve(points, means)
    return np.roll(means, 1, axis=0) if makes("centres_reordered") else means
