"""The prompts and their solutions."""

import numpy as np

from biograde import (
    Formula,
    MergedMatrices,
    Merges,
    Number,
    Problem,
    Set,
    Tree,
    Vector,
    YesNo,
    require,
)
from biograde.assignments._credits import PROBLEM_SET_3
from biograde.assignments._libraries import UPGMA
from biograde.assignments.trees.phylogeny import history
from biograde.assignments.trees.phylogeny.data import (
    EDGE_CASES,
    EXAMPLE,
    Data,
    draw,
    draw_matrix,
    original,
    read,
    sample,
)
from biograde.assignments.trees.phylogeny.history import Groups
from biograde.reference import distances as metric
from biograde.reference.distances import Distances
from biograde.reference.phylogeny import (
    Linkage,
    TreeWriter,
    average,
    cluster,
    reductions,
    to_newick,
)

problem = Problem(
    "phylogeny",
    draw,
    title="Distances and trees",
    intro=r"""
    `distances[i, j]` is the evolutionary distance $d_{ij}$ between `taxa[i]` and `taxa[j]`. A tree
    *fits* the distances if the branches on the path between any two leaves add up to theirs. You
    will find out when such a tree exists, and build the tree that UPGMA offers in any case.
    """,
    original=original,
    read=read,
    sample=sample,
    credit=PROBLEM_SET_3,
)


@problem.part(
    Vector(Formula(lambda data: sorted(data.pair_symbols.values())), labels=("A", "B", "C")),
    points=3,
    title="A tree for three taxa",
)
def three_taxon_edges(data: Data, *, form: str = "({})/2") -> list[str]:
    r"""Start with any three taxa A, B and C, apart from the matrix. `pair_symbols` names their
    distances: $d_{AB} = {{ pair_symbols["A", "B"] }}$, $d_{AC} = {{ pair_symbols["A", "C"] }}$ and
    $d_{BC} = {{ pair_symbols["B", "C"] }}$. Their unrooted tree is a star, with one edge from each
    taxon to the centre. How long must each edge be for the tree to fit?"""
    formulas = []
    # Applied to unit vectors, the reference gives each distance's coefficient.
    for coefficients in metric.three_taxon_edges(*np.eye(3)):
        terms = sorted(zip(coefficients < 0, data.pair_symbols.values(), strict=True))
        signed = " ".join(f"{'-' if negative else '+'} {symbol}" for negative, symbol in terms)
        formulas.append(form.format(signed.removeprefix("+ ")))
    return formulas


@problem.part(Number(places=3), points=1, title="The tightest triangle")
def triangle_slack(data: Data) -> float:
    r"""Now turn to `distances`. The *slack* of a detour from $i$ to $j$ by way of $k$ is
    $d_{ik} + d_{kj} - d_{ij}$. What is the smallest slack, over all choices of three different
    taxa? It may be negative."""
    return data.triangle.slack


@problem.part(YesNo(), points=0.25, title="Is it a metric?")
def is_metric(data: Data) -> bool:
    r"""Does the triangle inequality $d_{ij} \le d_{ik} + d_{kj}$ hold for all taxa?"""
    return data.is_metric


@problem.part(Vector(Number(places=3), size=3, any_order=True), points=1.5, title="Four-point sums")
def four_point_sums(data: Data) -> list[float]:
    r"""Four taxa $i, j, k, l$ can be split into two pairs in three ways. Each split gives a sum
    such as $d_{ij} + d_{kl}$. Find the three sums for the taxa in `quartet`, in any order."""
    return metric.four_point_sums(data.distances, data.rows(data.quartet))


@problem.part(YesNo(), points=0.25, title="Is it additive?")
def is_additive(data: Data) -> bool:
    """A matrix is *additive* if, for every four of its taxa, the two largest of the three sums are
    equal. An additive metric is just one that some tree fits. Is `distances` additive? Treat sums
    as equal if they differ only by floating-point error."""
    return data.is_additive


@problem.part(Number(places=3), points=1, title="A metric that may fit no tree")
def metric_slack(data: Data) -> float:
    """{% if data.metric_taxa %}The next four parts use a second matrix, `metric_distances`, between
    `metric_taxa`. {% endif %}What is the smallest slack in `{{ data.misfit_name }}`? This one
    number settles every triangle inequality."""
    return data.misfit.triangle.slack


@problem.part(
    Set(lambda data: data.misfit.taxa, size=4, partial=False), points=1, title="A violation"
)
def violating_quartet(data: Data) -> list[str]:
    """`{{ data.misfit_name }}` is not additive. Find four of its taxa that prove it. Any four that
    do are right."""
    require(not data.misfit.is_additive, "a matrix that is not additive")
    return data.misfit.quartet


@problem.part(
    Vector(Number(places=3), size=3, any_order=True),
    points=1.5,
    follows=violating_quartet,
    title="The violation's sums",
)
def violating_sums(data: Data, quartet: set[str]) -> list[float]:
    """Give the three sums of your four taxa, in any order. They count only if they do show that
    the matrix is not additive."""
    return metric.four_point_sums(data.misfit.distances, data.misfit.rows(sorted(quartet)))


problem.written(
    "violation_argument",
    """Make the argument in two halves. First, is `{{ data.misfit_name }}` a metric? Say what has to
    hold, what you checked, and which triangle comes closest to failing. Second, show from your
    quartet's sums that no tree fits it, and explain why every tree obeys the four-point
    condition.""",
    points=2,
    title="Metric, yet no tree",
    follows=violating_sums,
    rubric={
        "States the triangle inequality, and that it must hold for every three taxa": 0.5,
        "Names the tightest triangle, and concludes from the sign of its slack": 0.5,
        "Shows that the quartet's two largest sums differ, and that one quartet is enough": 0.5,
        "Explains that in a tree two sums cover the inner path twice each, and so are equal": 0.5,
    },
)


@problem.part(
    Vector(Number(places=3), labels=lambda data: data.taxa, subset=True),
    points=1.5,
    title="UPGMA's first merge",
    without=UPGMA,
)
def merged_distances(data: Data, *, linkage: Linkage = average) -> dict[str, float]:
    """UPGMA starts with each of `taxa` as a cluster of its own, and again and again merges the two
    closest clusters. The distance between two clusters is the mean of `distances` over all pairs
    with one taxon from each. After the first merge, how far is the new cluster from each taxon
    outside it?"""
    return data.after(data.upgma[0], linkage)


@problem.part(
    Merges(lambda data: data.taxa),
    points=1,
    follows=merged_distances,
    title="UPGMA's merges",
    without=UPGMA,
)
def upgma_merges(data: Data, row: dict[str, float], *, linkage: Linkage = average) -> Groups:
    """Show your work, from the first merge to the last. Which cluster does each merge make? If
    pairs tie, take any, and keep to it in the next part."""
    history.require_showable(data)
    return history.as_groups(data, cluster(history.carried_on(data, row), linkage))


@problem.part(
    MergedMatrices(lambda data: len(data.taxa), history.matrix_count),
    points=4,
    follows=(merged_distances, upgma_merges),
    title="The matrix after each merge",
    without=UPGMA,
)
def upgma_matrices(
    data: Data, row: dict[str, float], groups: Groups, *, linkage: Linkage = average
) -> list[Distances]:
    """Give the whole matrix of distances between the clusters after
    {% if taxa | length > 8 %}each of the first six merges{% else %}each merge but the
    last{% endif %}. The first has {{ taxa | length - 1 }} rows, and each of the others has one
    fewer than the one before."""
    merges = history.as_merges(data, groups)[: history.matrix_count(data)]
    agree = history.merged_pair(data, row) == list(merges[0][:2])
    start = history.carried_on(data, row) if agree else data.distances
    return [table for _, table in reductions(start, merges, linkage)]


@problem.part(
    Vector(Number(places=3), size=lambda data: len(data.taxa) - 1, any_order=True),
    points=1,
    title="UPGMA's heights",
    without=UPGMA,
)
def upgma_heights(data: Data, *, linkage: Linkage = average) -> list[float]:
    """Carry UPGMA through. The leaves are at height 0, and each merge makes a node at the height
    that makes the path between its two clusters' leaves as long as the clusters' distance. List
    the heights of these nodes, ascending."""
    return [merge.height for merge in data.merges(linkage)]


@problem.part(
    Tree(lambda data: data.taxa),
    points=2,
    follows=upgma_heights,
    title="The UPGMA tree",
    without=UPGMA,
)
def upgma_tree(data: Data, heights: list[float], *, write: TreeWriter = to_newick) -> str:
    """Write down the tree. In Newick text, a node is its children in brackets, each followed by a
    colon and the length of the branch above it. The order of the children does not matter."""
    return write(data.taxa, data.upgma, heights)


@problem.function(
    Tree(lambda case: case.taxa),
    points=4,
    title="UPGMA as a function",
    cases=draw_matrix,
    edges=EDGE_CASES,
    example=EXAMPLE,
    without=UPGMA,
)
def upgma(
    taxa: list[str],
    distances: Distances,
    *,
    linkage: Linkage = average,
    write: TreeWriter = to_newick,
) -> str:
    """Given a list of 2 to 6 names and a square array of their distances, return the UPGMA tree as
    Newick text, with branch lengths right to three decimals. There will be no ties."""
    merges = cluster(distances, linkage)
    return write(taxa, merges, [merge.height for merge in merges])


problem.written(
    "additivity_argument",
    """Can any tree fit `distances` exactly? Argue from your sums. Then compare one path in your
    UPGMA tree with the matrix, and explain why the two agree or differ.""",
    points=2,
    title="Does any tree fit?",
    follows=four_point_sums,
    rubric={
        "Compares the two largest sums, and says what their being equal or unequal shows": 0.5,
        "Knows that one quartet can rule a tree out, while all are needed to rule one in": 0.5,
        "Compares a path in the UPGMA tree with the matching distance": 0.5,
        "Explains that UPGMA assumes a molecular clock, which additivity does not": 0.5,
    },
)
