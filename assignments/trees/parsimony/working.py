"""The worked solution, and the tree with a student's own sets or states on it."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from biograde import Figure, Step, Table, figures
from biograde.assignments.trees.parsimony.data import TREES, Characters
from biograde.assignments.trees.parsimony.problem import (
    ancestral_states,
    best_tree,
    fitch_sets,
    parsimony_score,
    site_log_likelihood,
)
from biograde.reference import parsimony, pruning


@fitch_sets.working
def upward_steps(data: Characters) -> Iterator[Step]:
    sets, cost = parsimony.upward(data.tree_one, data.column)
    spelled = {node: parsimony.members(each[0], data.states) for node, each in sets.items()}
    rows = [
        [
            f"{a}: {spelled[a]}",
            f"{b}: {spelled[b]}",
            "intersection" if sets[a] & sets[b] else "union",
            spelled[node],
        ]
        for node, (a, b) in data.tree_one.items()
    ]
    yield Step(
        f"Take the ancestors in their order. Each union costs a change, which makes {cost[0]}.",
        Table(["one child", "the other", "rule", "set"], data.ancestors, rows),
    )


@fitch_sets.figure
def draw_sets(data: Characters, sets: dict[str, set[str] | None]) -> Figure | None:
    labels = {node: "".join(sorted(members or "?")) for node, members in sets.items()}
    return figures.labelled_tree(data.tree_one, data.letters | labels, "These sets on the tree.")


@ancestral_states.working
def downward_steps(data: Characters, sets: dict[str, set[str]]) -> Iterator[Step]:
    states = ancestral_states.solve(data, sets)
    above = {child: states[node] for node, pair in data.tree_one.items() for child in pair}
    nodes = data.ancestors[::-1]
    rows = [["".join(sorted(sets[n])), above.get(n, "(root)"), states[n]] for n in nodes]
    yield Step(
        "Take the ancestors in reverse. Where the choice is free, we take the first member.",
        Table(["set", "parent's state", "state"], nodes, rows),
    )


@ancestral_states.figure
def draw_states(data: Characters, states: dict[str, str | None]) -> Figure | None:
    labels = data.letters | {node: state or "?" for node, state in states.items()}
    sets = parsimony.encode(labels, data.states)
    changed = [c for node, pair in data.tree_one.items() for c in pair if not sets[node] & sets[c]]
    caption = f"These states on the tree. Changes, on the dashed branches: {len(changed)}."
    return figures.labelled_tree(data.tree_one, labels, caption, changed)


@parsimony_score.working
def score_steps(data: Characters) -> Iterator[Step]:
    counts = np.bincount(parsimony.upward(data.tree_one, data.leaves)[1])
    costs = np.flatnonzero(counts).tolist()
    yield Step(
        "Go up the tree in every column, and count the unions. No downward pass is needed.",
        Table(
            ["columns", "changes"],
            [f"cost {cost}" for cost in costs],
            [[counts[cost], cost * counts[cost]] for cost in costs],
        ),
    )


@best_tree.working
def comparison_steps(data: Characters) -> Iterator[Step]:
    costs = np.array([parsimony.upward(tree, data.leaves)[1] for tree in data.trees.values()])
    deciding = np.flatnonzero(np.ptp(costs, axis=0))
    yield Step(
        "The scores are {}, {} and {}. ".format(*costs.sum(axis=1))
        + (
            "These columns decide it; every other costs the same on all three trees."
            if len(deciding)
            else "No column tells the trees apart."
        ),
        Table(TREES, [f"column {at + 1}" for at in deciding], costs.T[deciding]),
    )


@best_tree.figure
def draw_choice(data: Characters, answer: Any) -> Figure | None:
    if answer.best is None:
        return None
    return figures.labelled_tree(data.trees[answer.best], {}, f"This choice, {answer.best}.")


@site_log_likelihood.working
def pruning_steps(data: Characters) -> Iterator[Step]:
    below = pruning.conditionals(data.tree_one, data.branch_lengths, data.possible)
    yield Step(
        "Take the ancestors in their order. These are their values $L_v(a)$.",
        Table(data.states, data.ancestors, [np.exp(below[node]) for node in data.ancestors]),
    )
    probability = math.exp(site_log_likelihood.solve(data))
    worth = f", which gives {probability:.5g}" if probability else ""
    yield Step(
        f"Add up the root's row and divide by {len(data.states)}{worth}. Then take the logarithm."
    )
