"""The steps and figures of the worked solution."""

from collections.abc import Iterator

import numpy as np

from biograde import Figure, Step, Table, figures
from biograde.assignments.clustering.kmeans.data import BETTER, Profiles
from biograde.assignments.clustering.kmeans.problem import (
    SOFT_POINTS,
    Rows,
    better_centres,
    centres,
    centres_after_two,
    clusters,
    distortion,
    responsibilities,
)
from biograde.reference import kmeans
from biograde.reference.kmeans import Floats


def drawn(profiles: Profiles, members: Floats, crosses: Rows, caption: str) -> Figure | None:
    """The first two coordinates. Points with only one are spread out by their row."""
    points, is_flat = profiles.points, profiles.points.shape[1] == 1
    plane = np.column_stack([points, profiles.point_numbers])[:, :2]
    groups = {f"cluster {number:g}": plane[members == number] for number in np.unique(members)}
    return figures.scatter(
        groups,
        caption + " Only the first two coordinates are drawn." * (points.shape[1] > 2),
        x_label="condition 1",
        y_label="row" if is_flat else "condition 2",
        crosses={str(number): [*centre, 0][:2] for number, centre in enumerate(crosses)},
        same_scale=not is_flat,
    )


@centres_after_two.figure
@centres.figure
@better_centres.figure
def draw_centres(profiles: Profiles, answer: Rows) -> Figure | None:
    members = kmeans.nearest(profiles.points, np.array(answer)).astype(float)
    caption = "These centres as crosses, and each gene marked by the nearest of them."
    return drawn(profiles, members, answer, caption)


@clusters.figure
def draw_clusters(profiles: Profiles, members: list[int]) -> Figure | None:
    return drawn(profiles, np.array(members, dtype=float), [], "The genes, in these clusters.")


def assignment(profiles: Profiles, at: Floats) -> Table:
    squares, members = (f(profiles.points, at) for f in (kmeans.squared_distances, kmeans.nearest))
    columns = ["nearest", *(f"d² to {number}" for number in profiles.centre_numbers)]
    return Table(columns, profiles.point_numbers, np.column_stack([members, squares]), digits=4)


@centres_after_two.working
def first_steps(profiles: Profiles) -> Iterator[Step]:
    at = profiles.start_centres
    conditions = [f"condition {n + 1}" for n in range(at.shape[1])]
    for step in (1, 2):
        text = f"Step {step}. Squared distances tell the nearest centre, so no root is needed."
        yield Step(text, assignment(profiles, at))
        at = kmeans.step(profiles.points, at)
        yield Step("Move each centre to its mean.", Table(conditions, profiles.centre_numbers, at))


@centres.working
def later_steps(profiles: Profiles) -> Iterator[Step]:
    path = profiles.path
    yield Step(
        f"Step {len(path)} is the first that moves no centre.",
        figure=figures.curve(
            {"distortion": [kmeans.distortion(profiles.points, at) for at in path]},
            "The mean squared distance to the nearest centre falls with every step.",
            x_label="steps",
            y_label="distortion",
        ),
    )


@clusters.working
def membership_steps(profiles: Profiles) -> Iterator[Step]:
    yield Step("Assign each point to the final centres.", assignment(profiles, profiles.path[-1]))


@distortion.working
def distortion_steps(profiles: Profiles) -> Iterator[Step]:
    count = len(profiles.points)
    total = count * profiles.distortion
    yield Step(f"The least squared distances add up to {total:.6g}. Divide by {count:,} points.")


@better_centres.working
def restart_steps(profiles: Profiles) -> Iterator[Step]:
    reached = [[kmeans.distortion(profiles.points, each)] for each in profiles.restarts]
    yield Step(
        "A centre moves only towards its own points, so it cannot cross a gap to a group that "
        "needs it more. Spread the start out: take one point, and add the point that is farthest "
        f"from those so far until there are {profiles.k}. The distortion must come down to "
        f"{BETTER * profiles.distortion:.4g}.",
        Table(["distortion at the end"], [f"from point {n}" for n in range(len(reached))], reached),
    )


@responsibilities.working
def sharing_steps(profiles: Profiles) -> Iterator[Step]:
    squares = kmeans.squared_distances(profiles.points[:SOFT_POINTS], profiles.path[-1])
    columns = [f"centre {number}" for number in profiles.centre_numbers]
    yield Step(
        r"These are the weights $e^{-\beta d^2}$. Divide each row by its sum.",
        Table(columns, range(len(squares)), np.exp(-profiles.stiffness * squares), digits=4),
    )
