"""Felsenstein's pruning: the probability of one column of an alignment, given a tree.

All states are equally common and all changes equally likely. For DNA this is the model of Jukes and
Cantor. A branch's length is the number of substitutions expected in a column.

Felsenstein J (1981) Evolutionary trees from DNA sequences: a maximum likelihood approach. Journal
of Molecular Evolution 17:368-376.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from biograde.reference.motifs import Floats
from biograde.reference.parsimony import Tree, root_of


def jukes_cantor(length: float, states: int) -> float:
    """The probability that a branch ends in one particular state other than its first."""
    return -math.expm1(-length * states / (states - 1)) / states


@dataclass(frozen=True)
class Rules:
    """The method's choices, so that a mistake can be made by swapping one."""

    change: Callable[[float, int], float] = jukes_cantor
    gather: Callable[..., Any] = np.logaddexp.reduce
    """Sums over the states, given and giving logarithms."""
    prior: Callable[[int], float] = lambda states: 1 / states


STANDARD = Rules()


def conditionals(
    tree: Tree, lengths: Mapping[str, float], leaves: Mapping[str, Floats], rules: Rules = STANDARD
) -> dict[str, Floats]:
    """For each node and each of its states, ln of the probability of the leaves below it.

    A leaf has 1 for each state that it could be in, and 0 for the others. A length is that of the
    branch above its node. Logarithms keep a tree of a thousand leaves from underflowing.
    """

    def from_above(child: str) -> Any:
        states = len(below[child])
        change = rules.change(lengths[child], states)
        moves = np.where(np.eye(states), 1 - (states - 1) * change, change)
        return rules.gather(np.log(moves) + below[child], axis=1)

    with np.errstate(divide="ignore"):
        below = {leaf: np.log(possible) for leaf, possible in leaves.items()}
        for node, (left, right) in tree.items():
            below[node] = from_above(left) + from_above(right)
    return below


def log_likelihood(
    tree: Tree, lengths: Mapping[str, float], leaves: Mapping[str, Floats], rules: Rules = STANDARD
) -> float:
    """Two leaves that are very far apart are independent:

    >>> leaves = dict(zip("ab", np.eye(4)))
    >>> round(math.exp(log_likelihood({"root": ("a", "b")}, {"a": 50, "b": 50}, leaves)), 6)
    0.0625
    """
    at_root = conditionals(tree, lengths, leaves, rules)[root_of(tree)]
    return float(rules.gather(at_root) + math.log(rules.prior(len(at_root))))
