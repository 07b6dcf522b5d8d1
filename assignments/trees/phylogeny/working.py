"""The steps and figures of the worked solution."""

from collections.abc import Iterator

from biograde import Figure, Step, Table, figures
from biograde.assignments.trees.phylogeny.data import Data
from biograde.assignments.trees.phylogeny.history import matrix_count
from biograde.assignments.trees.phylogeny.problem import (
    four_point_sums,
    is_additive,
    is_metric,
    metric_slack,
    three_taxon_edges,
    triangle_slack,
    upgma_heights,
    upgma_matrices,
    upgma_tree,
    violating_quartet,
    violating_sums,
)
from biograde.reference import phylogeny as clustering


@three_taxon_edges.working
def star_steps(data: Data) -> Iterator[Step]:
    ab, ac, bc = data.pair_symbols.values()
    yield Step(
        f"Call the edges $a$, $b$ and $c$. Then $a + b = {ab}$, $a + c = {ac}$ and $b + c = {bc}$. "
        "Adding the first two and taking away the third leaves $2a$; likewise for $b$ and $c$. "
        "No edge is negative so long as the triangle inequality holds."
    )


@triangle_slack.working
def triangle_steps(data: Data) -> Iterator[Step]:
    i, k, j, slack = data.triangle
    d, names = data.distances, data.taxa
    yield Step(
        f"The tightest detour goes from `{names[i]}` to `{names[j]}` by way of `{names[k]}`: "
        f"${d[i, k]:g} + {d[k, j]:g} - {d[i, j]:g} = {slack:.6g}$."
    )


@is_metric.working
def metric_steps(data: Data) -> Iterator[Step]:
    yield Step("The inequality holds everywhere exactly when the smallest slack is not negative.")


@four_point_sums.working
def sum_steps(data: Data) -> Iterator[Step]:
    i, j, k, m = data.quartet
    splits = [f"{i} {j} | {k} {m}", f"{i} {k} | {j} {m}", f"{i} {m} | {j} {k}"]
    sums = [[total] for total in four_point_sums.solve(data)]
    yield Step(
        "Add the distances within the two pairs of each split.", Table(["sum"], splits, sums)
    )


@is_additive.working
def additivity_steps(data: Data) -> Iterator[Step]:
    if data.is_additive:
        yield Step("In every quartet the two largest sums are equal.")
    else:
        _, middle, largest = sorted(four_point_sums.solve(data))
        yield Step(f"In `quartet` the two largest sums, {largest:g} and {middle:g}, differ.")


@metric_slack.working
def second_triangle_steps(data: Data) -> Iterator[Step]:
    return triangle_steps(data.misfit)


@violating_quartet.working
def search_steps(data: Data) -> Iterator[Step]:
    yield Step("Go through the quartets, and stop at any whose two largest sums differ.")


@violating_sums.working
def violation_steps(data: Data) -> Iterator[Step]:
    yield from sum_steps(data.misfit)
    _, middle, largest = sorted(four_point_sums.solve(data.misfit))
    yield Step(
        f"The two largest, {largest:g} and {middle:g}, differ. In a tree both would be the four "
        "outer paths plus twice the inner one. Another quartet has sums of its own."
    )


@upgma_matrices.working
def matrix_steps(data: Data) -> Iterator[Step]:
    yield Step(
        "A new cluster's row is the mean of its two halves' rows, each weighted by its number of "
        "taxa. The other distances stay as they are."
    )
    merges = data.upgma[: matrix_count(data)]
    for merge, stage in zip(merges, clustering.reductions(data.distances, merges), strict=True):
        clusters, table = stage
        names = {members[0]: "+".join(data.taxa[i] for i in members) for members in clusters}
        labels = list(names.values())
        yield Step(
            f"The least distance is {merge.distance:.6g}{' (a tie)' * merge.tied}, and that merge "
            f"makes `{names[merge.left]}`.",
            Table(labels, labels, table, digits=6),
        )


@upgma_heights.working
def merge_steps(data: Data) -> Iterator[Step]:
    rows = [[data.taxa[m.left], data.taxa[m.right], m.distance, m.height] for m in data.upgma]
    columns = ["cluster of", "cluster of", "distance", "height"]
    yield Step(
        "Each node is at half the distance between the two clusters that it joins. Here a cluster "
        "goes by its first taxon.",
        Table(columns, range(1, len(data.taxa)), rows, digits=6),
    )


@upgma_tree.working
def branch_steps(data: Data) -> Iterator[Step]:
    yield Step("Each branch is as long as the difference in height between its two ends.")


@upgma_tree.figure
def draw_tree(data: Data, answer: str) -> Figure | None:
    return figures.tree(answer, "The tree, with the root on the left and its branch lengths.")
