"""The prompts and their solutions."""

from biograde import Number, Problem, Set, Tree, Vector, require
from biograde.assignments._libraries import NEIGHBOUR_JOINING
from biograde.assignments.trees.additive_tree.data import (
    EDGE_CASES,
    EXAMPLE,
    Data,
    draw,
    draw_case,
    original,
    read,
    sample,
)
from biograde.reference import neighbour_joining as nj
from biograde.reference.distances import Distances
from biograde.reference.neighbour_joining import STANDARD, Rules

Lengths = dict[str, float]
SOME_LEAVES = Vector(Number(places=3), labels=lambda data: data.leaves, subset=True)

problem = Problem(
    "additive_tree",
    draw,
    title="Additive trees and neighbour joining",
    intro="""
    `leaf_distances[i, j]` is the distance $d_{ij}$ between `leaves[i]` and `leaves[j]`.
    {% if data.additive %}
    The matrix is *additive*: in one unrooted tree, the branches on the path between any two leaves
    add up to just their distance. You will recover that tree.
    {% else %}
    No tree fits these distances exactly, so you will estimate one.
    {% endif %}
    Lineages evolve at different rates, so there is no molecular clock to rely on.
    """,
    original=original,
    read=read,
    sample=sample,
)


@problem.part(
    Vector(Number(places=3), labels=lambda data: data.leaves), points=1, without=NEIGHBOUR_JOINING
)
def limb_lengths(data: Data) -> list[float]:
    """A leaf's *limb* is the branch that joins it to the rest of the tree. Any two other leaves
    tell you how far it is from the path between them. Find the length of every leaf's limb, from
    the matrix alone."""
    require(data.additive, "an additive matrix, which some tree fits exactly")
    return nj.limb_lengths(data.leaf_distances)


@problem.part(
    Vector(Number(places=3), labels=lambda data: data.leaves[1:]),
    points=1.5,
    title="The joining criterion",
)
def nj_scores(data: Data) -> Distances:
    r"""Neighbour joining scores each pair of the $n$ nodes that are left by
    $$Q_{ij} = (n - 2)\, d_{ij} - r_i - r_j,$$ where $r_i = \sum_k d_{ik}$. At the start the nodes
    are the leaves. Find $Q$ between the first leaf, `{{ leaves[0] }}`, and each of the others."""
    return nj.criterion(data.leaf_distances)[0, 1:]


@problem.part(
    Set(lambda data: data.leaves, size=2, partial=False),
    points=1,
    title="The first neighbours",
    without=NEIGHBOUR_JOINING,
)
def nj_pair(data: Data, *, rules: Rules = STANDARD) -> set[str]:
    """The pair with the least $Q$, that is the most negative, is joined first. Which two leaves
    are they? If pairs tie, give any, and keep to it in the next two parts."""
    return data.named(next(nj.best_pairs(rules.criterion(data.leaf_distances))))


@problem.part(
    SOME_LEAVES, points=1, follows=nj_pair, title="Their branches", without=NEIGHBOUR_JOINING
)
def nj_branches(data: Data, pair: set[str], *, rules: Rules = STANDARD) -> Lengths:
    r"""Those two leaves, $i$ and $j$, are joined to a new node $u$. The branch from $i$ to $u$ has
    the length $$\frac{d_{ij}}{2} + \frac{r_i - r_j}{2 (n - 2)},$$ and the two branches add up to
    $d_{ij}$. Give both lengths, by the leaves' names."""
    (i, j), d = data.rows(pair), data.leaf_distances
    return {data.leaves[i]: rules.branch(d, i, j), data.leaves[j]: rules.branch(d, j, i)}


@problem.part(
    SOME_LEAVES, points=1.5, follows=nj_pair, title="The smaller matrix", without=NEIGHBOUR_JOINING
)
def nj_distances(data: Data, pair: set[str], *, rules: Rules = STANDARD) -> Lengths:
    """The node $u$ now takes the place of both leaves. For each other leaf $k$, treat $u$ as the
    centre of the tree that fits $i$, $j$ and $k$. How far is $u$ from each $k$?"""
    row = rules.reduced(data.leaf_distances, *data.rows(pair))
    return {leaf: d for leaf, d in zip(data.leaves, row, strict=True) if leaf not in pair}


@problem.part(
    Tree(lambda data: data.leaves, rooted=False),
    points=3,
    title="The whole tree",
    without=NEIGHBOUR_JOINING,
)
def unrooted_tree(data: Data, *, rules: Rules = STANDARD) -> str:
    """Go on joining, with $n$, $r$ and $Q$ worked out afresh each time, until three nodes are
    left. Join those at one centre, by the branches that fit their three distances. Break ties as
    you like, and leave a negative length as it is. Write the tree as Newick text: a node is its
    children in brackets, each with a colon and the length of its branch. Start from any node."""
    return nj.neighbour_joining(data.leaves, data.leaf_distances, rules).newick


@problem.function(
    Tree(lambda case: case.taxa, rooted=False),
    points=4,
    title="Neighbour joining as a function",
    cases=draw_case,
    edges=EDGE_CASES,
    example=EXAMPLE,
    without=NEIGHBOUR_JOINING,
)
def join_neighbours(taxa: list[str], distances: Distances, *, rules: Rules = STANDARD) -> str:
    """Given a list of 3 to 8 names and a square array of their distances, which need not be
    additive, return the neighbour-joining tree as Newick text, with branch lengths right to three
    decimals. No branch will be negative, and no tie will change the tree."""
    return nj.neighbour_joining(taxa, distances, rules).newick


problem.written(
    "neighbours_argument",
    """Find the two closest leaves in the matrix. Are they neighbours in your tree? Explain how the
    closest two can fail to be, what UPGMA would then do, and how $Q$ avoids that.""",
    points=2,
    title="Close, but neighbours?",
    rubric={
        "Names the closest pair, and says rightly whether they are neighbours": 0.5,
        "Explains that two short limbs can be close across an inner branch": 0.5,
        "Says that UPGMA joins the closest pair, because it assumes a clock": 0.5,
        "Explains that subtracting the row sums cancels the effect of each limb's length": 0.5,
    },
)
