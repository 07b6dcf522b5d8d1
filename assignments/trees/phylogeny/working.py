"""The steps and figures of the worked solution."""

from collections.abc import Iterator

from biograde import Figure, Step, Table, figures
from biograde.assignments.trees.data import MAX_SHOWN_TAXA
from biograde.assignments.trees.phylogeny.data import Data
from biograde.assignments.trees.phylogeny.problem import (
    four_point_sums,
    is_additive,
    is_metric,
    three_taxon_edges,
    triangle_slack,
    upgma_heights,
    upgma_tree,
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


@upgma_heights.working
def merge_steps(data: Data) -> Iterator[Step]:
    if len(data.taxa) > MAX_SHOWN_TAXA:
        rows = [[data.taxa[m.left], data.taxa[m.right], m.distance, m.height] for m in data.upgma]
        table = Table(
            ["cluster of", "cluster of", "distance", "height"], range(1, len(data.taxa)), rows
        )
        yield Step("The merges, in order. Each cluster goes by its first taxon.", table)
        return
    clusters = clustering.singletons(len(data.taxa))
    for merge in data.upgma:
        names = {members[0]: "+".join(data.taxa[i] for i in members) for members in clusters}
        labels = list(names.values())
        yield Step(
            f"The closest clusters are `{names[merge.left]}` and `{names[merge.right]}`, at "
            f"{merge.distance:.6g}{' (a tie)' * merge.tied}. "
            f"They join at height {merge.height:.6g}.",
            Table(labels, labels, clustering.between(data.distances, clusters), digits=6),
        )
        clusters = clustering.merged(clusters, merge)


@upgma_tree.working
def branch_steps(data: Data) -> Iterator[Step]:
    yield Step("Each branch is as long as the difference in height between its two ends.")


@upgma_tree.figure
def draw_tree(data: Data, answer: str) -> Figure | None:
    return figures.tree(answer, "The tree, with the root on the left and its branch lengths.")
