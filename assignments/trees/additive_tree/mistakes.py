"""Known mistakes, the other answers that ties allow, and what may be followed from."""

from collections.abc import Iterator

import numpy as np

from biograde import require
from biograde.assignments.trees.additive_tree.data import Data
from biograde.assignments.trees.additive_tree.problem import (
    join_neighbours,
    limb_lengths,
    nj_branches,
    nj_distances,
    nj_pair,
    nj_scores,
    problem,
    unrooted_tree,
)
from biograde.assignments.trees.data import MAX_TIE_BREAKS
from biograde.reference import neighbour_joining as nj
from biograde.reference import phylogeny as clustering
from biograde.reference.distances import Distances
from biograde.reference.neighbour_joining import Rules


@limb_lengths.misconception(
    "Going from one leaf to another by way of a third, how often do you walk along the third's "
    "limb?"
)
def limb_not_halved(data: Data) -> list[float]:
    return [2 * limb for limb in nj.limb_lengths(data.leaf_distances)]


@limb_lengths.misconception(
    "You used one pair of other leaves. Their path need not touch the limb, and then you measure "
    "inner branches too. Which of all the pairs gives the limb alone?",
    always=False,
)
def one_triple_only(data: Data) -> list[float]:
    leaves = range(len(data.leaves))
    return [nj.limb_bounds(data.leaf_distances, leaf)[2 if leaf < 2 else 1] for leaf in leaves]


@limb_lengths.misconception(
    "You took half the distance to the nearest leaf. That holds only under a molecular clock; two "
    "neighbours' limbs may be quite unequal.",
    shortcut=True,
    always=False,
)
def half_the_nearest(data: Data) -> Distances:
    return np.partition(data.leaf_distances, 1)[:, 1] / 2


@nj_scores.misconception(
    "Check the factor before $d_{ij}$: it counts the nodes other than the two that you score."
)
def wrong_factor(data: Data) -> Distances:
    scores: Distances = nj_scores.solve(data) + 2 * data.leaf_distances[0, 1:]
    return scores


@nj_scores.misconception(
    "Some books divide $Q$ by $n - 2$. That picks the same pair, but is not the $Q$ defined here."
)
def scaled_criterion(data: Data) -> Distances:
    scores: Distances = nj_scores.solve(data) / (len(data.leaves) - 2)
    return scores


@unrooted_tree.misconception(
    "This is the UPGMA tree, with every leaf equally far from a root. Add up a few of its paths "
    "and compare them with the matrix.",
    shortcut=True,
    always=False,
)
def upgma_instead(data: Data) -> str:
    return clustering.to_newick(data.leaves, clustering.cluster(data.leaf_distances))


# Under a clock some of these rules are right, so an instructor's data may hide them.
problem.misconception(
    "closest_pair",
    "You joined the closest two, as UPGMA does. Two short limbs can be close without being "
    "neighbours; $Q$ corrects for how far each leaf is from all the rest.",
    rules=Rules(criterion=np.copy),
    shortcut=True,
    parts=[nj_pair, unrooted_tree, join_neighbours],
    sometimes=[nj_pair, unrooted_tree],
)
problem.misconception(
    "even_branches",
    "You put the new node midway between the two. That assumes a molecular clock; the one that is "
    "further from everything else needs the longer branch.",
    rules=Rules(branch=lambda table, i, j: table[i, j] / 2),
    parts=[nj_branches, unrooted_tree, join_neighbours],
    sometimes=[nj_branches, unrooted_tree],
)
problem.misconception(
    "branches_exchanged",
    "The two have each other's branch. The one with the larger $r$ is further from everything "
    "else: should its branch be the longer or the shorter?",
    rules=Rules(branch=lambda table, i, j: nj.branch(table, j, i)),
    parts=[nj_branches, unrooted_tree, join_neighbours],
    sometimes=[nj_branches, unrooted_tree],
)
problem.misconception(
    "plain_average",
    "You averaged the two old distances, as UPGMA does. Each of those still holds a branch that "
    "lies beyond the new node.",
    rules=Rules(reduced=lambda table, i, j: (table[i] + table[j]) / 2),
    parts=[nj_distances, unrooted_tree, join_neighbours],
    sometimes=[unrooted_tree],
)


@nj_pair.misconception(
    "This pair has the greatest $Q$, the nearest to zero. Neighbours have the most negative."
)
def greatest_score(data: Data) -> set[str]:
    return data.named(next(nj.best_pairs(-nj.criterion(data.leaf_distances))))


@nj_pair.accepts
def ties_for_least(data: Data, pair: set[str]) -> bool:
    return data.rows(pair) in data.pairs


@nj_branches.follows_if
@nj_distances.follows_if
def chosen_for_a_reason(data: Data, pair: set[str]) -> bool:
    """The runner-up, which a slip in one sum can put first. The closest pair takes no sums.

    So many pairs share the greatest Q that a guess often finds one. That mistake earns half.
    """
    scores = nj.criterion(data.leaf_distances)
    runner_up = np.partition(scores[np.triu_indices(len(scores), 1)], 1)[1]
    return bool(scores[data.rows(pair)] <= runner_up) and pair != data.named(data.closest)


@unrooted_tree.also_right
def other_trees(data: Data) -> Iterator[str]:
    if data.additive:  # Then every order of joins finds the one tree that fits.
        return
    for seen, stage in enumerate(nj.tie_breaks(data.leaves, data.leaf_distances)):
        require(seen < MAX_TIE_BREAKS, "fewer tied joins, to list every right tree")
        if len(stage.nodes) == 3:
            yield stage.star().newick
