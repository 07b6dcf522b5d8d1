"""The prompts and their solutions."""

from collections.abc import Callable

import numpy as np

from biograde import Matrix, Number, Problem, Vector, require
from biograde.assignments.clustering.kmeans import data
from biograde.assignments.clustering.kmeans.data import BETTER, Profiles
from biograde.reference import kmeans
from biograde.reference.kmeans import Clusters, Floats, Move

Rows = list[list[float]]
SOFT_POINTS = 5
CENTRES = Vector(
    Vector(Number(places=3), size=lambda given: given.points.shape[1]),
    size=lambda given: len(given.start_centres),
    partial=False,
)
LIBRARY = ["scipy.cluster.vq.kmeans", "scipy.cluster.vq.kmeans2"]

problem = Problem(
    "kmeans",
    data.draw,
    title="k-means clustering",
    intro="""
    Which genes work together? Genes that one regulator controls tend to rise and fall together, so
    a gene's company hints at its job. Each row of `points` is a gene, and each column its change in
    expression under one condition. That makes a gene a point, and genes that behave alike lie close
    together. Distances are Euclidean.

    **k-means** sums the genes up by $k = {{ data.k }}$ **centres**. **Lloyd's algorithm** looks for
    good ones by repeating a step that has two halves:

    1. Assign every point to its nearest centre. If several are equally near, take the first.
    2. Then move each centre to the mean of its points, which are its **cluster**. A centre that has
       no points stays where it is.

    Begin with the rows of `start_centres`. Give centres as rows too, and keep them in that order.
    """,
    original=data.original,
    read=data.read,
    sample=data.sample,
)


@problem.part(CENTRES, points=2, title="Two steps by hand", without=LIBRARY)
def centres_after_two(profiles: Profiles, *, move: Move = kmeans.step) -> Floats:
    """Where are the centres after two whole steps? A sketch of the points will spare you most of
    the distances."""
    return kmeans.lloyd(profiles.points, profiles.start_centres, 2, move)


@problem.part(CENTRES, points=2, title="Run to the end", without=LIBRARY)
def centres(profiles: Profiles) -> Floats:
    """Go on until a step moves no centre. The algorithm has then **converged**. Where are the
    centres?"""
    return profiles.path[-1]


@problem.part(
    Vector(Number(), size=lambda profiles: len(profiles.points), partial=False),
    points=1,
    follows=centres,
    title="The clusters",
)
def clusters(profiles: Profiles, centres: Rows) -> Clusters:
    """For each row of `points` in order, give the number of its nearest centre in `centres`. The
    first centre is number 0."""
    return kmeans.nearest(profiles.points, np.array(centres))


@problem.part(Number(places=3), points=1, follows=centres, title="How good is the fit?")
def distortion(profiles: Profiles, centres: Rows) -> float:
    """The **distortion** is the mean, over all the points, of the squared distance from a point to
    its nearest centre. Neither half of a step can raise it. What is it for `centres`?"""
    return kmeans.distortion(profiles.points, np.array(centres))


@problem.part(CENTRES, points=2, title="Escape a local optimum", without=LIBRARY)
def better_centres(profiles: Profiles, *, places: int | None = None) -> Floats:
    """Lloyd's algorithm stops when no step helps, which need not be at the best clustering. Plot
    your clusters, and see what went wrong. Then run it from other starts of your choice. Give
    {{ data.k }} centres at which it has converged, each with at least one point, whose distortion
    is at most 80% of that of the run from `start_centres`. Any such centres are right, in any
    order. Let the run converge on unrounded centres; you may round them once it has."""
    best = min(profiles.restarts, key=lambda each: kmeans.distortion(profiles.points, each))
    require(is_better(profiles, best.tolist()), "a restart that lowers the distortion by a fifth")
    return best if places is None else best.round(places)


@better_centres.accepts
def is_better(profiles: Profiles, answer: Rows, *, places: int | None = None) -> bool:
    """With `places`, whether they are such centres rounded to so many decimals, or fewer."""
    points, given = profiles.points, np.array(answer)
    require(np.abs(given).max() < 1e100, "centres whose distances can be squared")
    members = kmeans.nearest(points, given)
    means = kmeans.means(points, members, given)
    written = (n for n in range(1, (places or 0) + 1) if (given == given.round(n)).all())
    has_converged = np.abs(means - given).max() <= Number(places=next(written, 3)).margin(0)
    is_lower = kmeans.distortion(points, means) <= BETTER * profiles.distortion > 0
    return bool(has_converged and is_lower and len(np.unique(members)) == profiles.k)


@problem.part(
    Matrix(
        Number(places=3),
        rows=lambda profiles: len(profiles.points[:SOFT_POINTS]),
        columns=lambda profiles: profiles.k,
    ),
    points=2,
    follows=centres,
    title="Soft assignments",
)
def responsibilities(
    profiles: Profiles,
    centres: Rows,
    *,
    share: Callable[[Floats, float], Floats] = kmeans.responsibilities,
) -> Floats:
    r"""A gene can serve two pathways, so **soft** k-means shares each point among the centres. If
    a point is at distance $d_j$ from centre $j$, that centre's **responsibility** for it is
    $$\frac{e^{-\beta d_j^2}}{\sum_l e^{-\beta d_l^2}},$$
    where the sum is over the centres and $\beta$ is `stiffness`, {{ stiffness }}. The larger it is,
    the more the nearest centre takes. Use `centres`, from the first run, and give a row for each of
    the first {{ points[:5] | length }} points, with a column for each centre."""
    squares = kmeans.squared_distances(profiles.points[:SOFT_POINTS], np.array(centres))
    return share(squares, profiles.stiffness)


@problem.function(
    CENTRES,
    points=4,
    title="Lloyd's algorithm as a function",
    cases=data.draw_run,
    edges=data.EDGE_CASES,
    example=data.EXAMPLE,
    without=LIBRARY,
)
def lloyd(points: Floats, start_centres: Floats, steps: int, *, move: Move = kmeans.step) -> Floats:
    """Return the centres after `steps` whole steps, in the order of `start_centres`. Both arrays
    hold floats, with a row for each point or centre and any number of columns. Keep to the rules
    above for a tie, and for a centre that has no points."""
    return kmeans.lloyd(points, start_centres, steps, move)
