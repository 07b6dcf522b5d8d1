"""Known mistakes on trees, other right answers, and which wrong ones are followed through."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from biograde.assignments.trees.parsimony.data import TREES, Case, Characters
from biograde.assignments.trees.parsimony.problem import (
    Descent,
    ancestral_states,
    best_tree,
    fitch_sets,
    parsimony_score,
    problem,
    reconstruct,
    site_log_likelihood,
)
from biograde.reference import parsimony, pruning
from biograde.reference.parsimony import Join, Nodes, Sets, Tree, downward, fitch
from biograde.reference.pruning import Rules


def union(left: Sets, right: Sets) -> Any:
    return left | right, left & right == 0


problem.misconception(
    "always_union",
    "You kept every state of both children, even where their sets overlap. A state that both can "
    "have costs nothing, and any other costs more, so keep only the intersection there.",
    join=union,
    sometimes=[best_tree],
    shortcut=True,
)
problem.misconception(
    "charge_on_intersections",
    "You counted a change wherever two children's sets are not equal. If they overlap at all, both "
    "can take a shared state and nothing changes. Only a union costs 1.",
    join=lambda left, right: (fitch(left, right)[0], left != right),
    parts=[parsimony_score, best_tree],
)
problem.misconception(
    "intersections_counted",
    "You counted the ancestors whose children's sets overlap. Those are the ones that need no "
    "change. Count the unions.",
    join=lambda left, right: (fitch(left, right)[0], left & right > 0),
    parts=[parsimony_score, best_tree],
)
problem.misconception(
    "no_downward_pass",
    "Each of your ancestors has a state from its own set, but they were not chosen together, and "
    "so need extra changes. Go down from the root, and keep the parent's state wherever you can.",
    descend=lambda tree, sets: {node: parsimony.first(sets[node]) for node in tree},
    shortcut=True,
)
problem.misconception(
    "root_prior_omitted",
    "You added up the root's values as if it were certain to be in every state at once. Weight "
    "each by the probability that the root is in that state.",
    rules=Rules(prior=lambda states: 1),
    credit=0.5,
)
problem.misconception(
    "likeliest_history",
    "This is the probability of the single likeliest history. The ancestors' states are unknown, "
    "so add over them instead of taking the largest.",
    rules=Rules(gather=np.max),
)
problem.misconception(
    "length_as_probability",
    "You took a branch's length for the probability of a change. It is the expected number of "
    "substitutions, and one can undo another. Put it into the Jukes-Cantor formula.",
    rules=Rules(change=lambda length, states: min(length, 1) / (states - 1)),
)


next_column = problem.misconception(
    "next_column",
    "You worked on the column after `site`. Columns count from 1 and Python's indices from 0, so "
    "the letter is `aligned[name][site - 1]`.",
)


def moved_on(data: Characters) -> Characters | None:
    is_last = data.site == len(next(iter(data.aligned.values())))
    return None if is_last else replace(data, site=data.site + 1)


@next_column.on(fitch_sets)
def sets_of_next_column(data: Characters) -> Any:
    return (moved := moved_on(data)) and fitch_sets.solve(moved)


@next_column.on(site_log_likelihood)
def likelihood_of_next_column(data: Characters) -> float | None:
    if not (moved := moved_on(data)):
        return None
    return pruning.log_likelihood(data.tree_one, data.branch_lengths, moved.possible)


@site_log_likelihood.misconception("This logarithm is to base 10. Use the natural one.", credit=0.5)
def base_ten(data: Characters) -> float:
    return float(site_log_likelihood.solve(data) / math.log(10))


@parsimony_score.misconception(
    "You counted each column's different states, less one. That is only a lower bound, and is the "
    "same for every tree. On a given tree, one state may have to arise twice.",
    shortcut=True,
)
def tree_ignored(data: Characters) -> int:
    return sum(len(set(column)) - 1 for column in zip(*data.aligned.values(), strict=True))


def is_right(tree: Tree, leaves: Nodes, states: Nodes, join: Join, descend: Descent) -> bool:
    """With a rule swapped, whether the states are what that mistake gives under some tie-break."""
    sets, fewest = parsimony.upward(tree, leaves, join)
    if (join, descend) == (fitch, downward):
        return bool((parsimony.changes(tree, {**leaves, **states}) == fewest).all())
    return _is_from(tree, sets, states, passed_down=descend is downward)


def _is_from(tree: Tree, sets: Nodes, states: Nodes, *, passed_down: bool) -> bool:
    members = all((states[node] & sets[node]).all() for node in tree)
    inherited = (
        ((states[child] == states[node]) | (states[node] & sets[child] == 0)).all()
        for node, pair in tree.items()
        for child in pair
        if child in tree
    )
    return members and (not passed_down or all(inherited))


@ancestral_states.accepts
def fewest_at_the_site(
    data: Characters, states: dict[str, str], *, descend: Descent = downward
) -> bool:
    given = parsimony.encode(states, data.states)
    return is_right(data.tree_one, data.column, given, fitch, descend)


@reconstruct.accepts
def fewest_in_all(
    case: Case, ancestors: dict[str, str], *, join: Join = fitch, descend: Descent = downward
) -> bool:
    """The leaves may be in the answer too, but they are taken as they were given."""
    length = len(next(iter(case.sequences.values())))
    strangers = ancestors.keys() - case.tree.keys() - case.sequences.keys()
    if strangers or any(len(ancestors.get(node) or "") != length for node in case.tree):
        return False
    states = parsimony.encode({node: ancestors[node] for node in case.tree})
    return is_right(case.tree, parsimony.encode(case.sequences), states, join, descend)


@ancestral_states.also_right
def other_descents(data: Characters, sets: dict[str, set[str]]) -> Iterator[dict[str, str]]:
    """From a student's own wrong sets. With the right ones, the count of changes decides."""
    if sets == fitch_sets.solve(data):
        return
    root = data.ancestors[-1]
    partial = [{root: state} for state in sorted(sets[root])]
    for node in reversed(data.ancestors):
        for child in filter(sets.__contains__, data.tree_one[node]):
            partial = [
                {**chosen, child: state}
                for chosen in partial[:200]
                for state in sorted({chosen[node]} & sets[child] or sets[child])
            ]
    yield from partial


@ancestral_states.follows_if
def could_be_fitch_sets(data: Characters, sets: dict[str, set[str]]) -> bool:
    """One slip spoils the sets above it too, so count the nodes at which the rule was broken."""
    own = {**data.column, **data.encoded(sets)}
    slips = sum(fitch(own[a], own[b])[0][0] != own[n][0] for n, (a, b) in data.tree_one.items())
    known = (wrong.solve(data) for wrong in fitch_sets.wrong_solutions)
    return all(sets.values()) and (slips <= 1 or sets in known)


@best_tree.also_right
def tied_trees(data: Characters, score: int) -> Iterator[tuple[int, int, str]]:
    two, three, _ = best_tree.solve(data, score)
    for name, each in zip(TREES, (score, two, three), strict=True):
        if each == min(score, two, three):
            yield two, three, name
