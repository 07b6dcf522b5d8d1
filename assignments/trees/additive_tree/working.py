"""The steps and figures of the worked solution."""

import itertools
from collections.abc import Iterator

import numpy as np

from biograde import Figure, Step, Table, figures
from biograde.assignments.trees.additive_tree.data import Data
from biograde.assignments.trees.additive_tree.problem import (
    limb_lengths,
    nj_branches,
    nj_distances,
    nj_pair,
    nj_scores,
    unrooted_tree,
)
from biograde.assignments.trees.data import MAX_SHOWN_TAXA
from biograde.reference import neighbour_joining as nj
from biograde.reference.distances import Distances


@limb_lengths.working
def limb_steps(data: Data) -> Iterator[Step]:
    d, names, rows = data.leaf_distances, data.leaves, []
    for j in range(min(41, len(d))):
        bounds = nj.limb_bounds(d, j)
        i, k = int(j == 0), int(bounds.argmin())
        rows.append([names[i], names[k], d[i, j], d[j, k], d[i, k], bounds[k]])
    yield Step(
        "Leaf $j$ is $(d_{ij} + d_{jk} - d_{ik}) / 2$ from the path between $i$ and $k$. Some such "
        "path passes the inner end of its limb, so the least of these values is the limb's length.",
        Table(["i", "k", "d(i,j)", "d(j,k)", "d(i,k)", "limb"], names, rows),
    )


@nj_scores.working
def score_steps(data: Data) -> Iterator[Step]:
    totals = data.leaf_distances.sum(axis=1, keepdims=True)
    yield Step(
        f"Here $n - 2 = {len(totals) - 2}$. Add up each row of the matrix.",
        Table(["r"], data.leaves, totals, digits=6),
    )


def score_table(names: list[str], table: Distances) -> Table:
    scores = nj.criterion(table)[:41, :17].astype(object)
    np.fill_diagonal(scores, "")
    return Table(names, names, scores, digits=6)


@nj_pair.working
def pair_steps(data: Data) -> Iterator[Step]:
    yield Step("Score every pair.", score_table(data.leaves, data.leaf_distances))


@nj_branches.working
def branch_steps(data: Data, pair: set[str]) -> Iterator[Step]:
    (i, j), d = data.rows(pair), data.leaf_distances
    yield Step(
        f"With `{data.leaves[i]}` as $i$: $d_{{ij}} = {d[i, j]:g}$, $r_i = {d[i].sum():g}$ and "
        f"$r_j = {d[j].sum():g}$. The leaf that is further from the rest gets the longer branch."
    )


@nj_distances.working
def reduction_steps(data: Data) -> Iterator[Step]:
    yield Step(
        "The paths from $k$ to $i$ and to $j$ both run through $u$, and beyond it they cover the "
        "path from $i$ to $j$ once. So $d_{uk} = (d_{ik} + d_{jk} - d_{ij}) / 2$."
    )


@unrooted_tree.working
def joining_steps(data: Data) -> Iterator[Step]:
    if len(data.leaves) > MAX_SHOWN_TAXA:
        stages = nj.stages(data.leaves, data.leaf_distances)
        joins = [stage.joins[-1] for stage in itertools.islice(stages, 1, 42)]
        rows = [
            [data.leaves[j.left], j.left_length, data.leaves[j.right], j.right_length]
            for j in joins
        ]
        table = Table(["node", "branch", "node", "branch"], range(1, len(rows) + 1), rows)
        yield Step("The joins, in order. Each node goes by its first leaf.", table)
        return
    names = list(data.leaves)
    for stage in itertools.islice(nj.stages(data.leaves, data.leaf_distances), 1, None):
        left, right, left_length, right_length = stage.joins[-1]
        text = (
            f"The least $Q$ is that of `{names[left]}` and `{names[right]}`. They join by branches "
            f"of {left_length:.6g} and {right_length:.6g}, which leaves these distances."
        )
        names[left] += "+" + names[right]
        labels = [names[node] for node in stage.nodes]
        yield Step(text, Table(labels, labels, stage.table, digits=6))
        if len(labels) > 3:
            yield Step("Score the pairs again.", score_table(labels, stage.table))
    yield Step("Of the last three, each is $(d_{ij} + d_{ik} - d_{jk}) / 2$ from the centre.")


@unrooted_tree.figure
def draw_tree(data: Data, answer: str) -> Figure | None:
    return figures.tree(answer, "The tree and its branch lengths. The node on the left is no root.")
