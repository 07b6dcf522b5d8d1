"""Fitch's small parsimony: the fewest changes of state that explain an alignment on a given tree.

A tree maps each inner node to its two children. Children come before their parent, so the root is
last. A set of states is a whole number with one bit for each letter of the alphabet, and a node
has an array of them, one for each column. A leaf whose letter is in doubt has several states.

Fitch WM (1971) Toward defining the course of evolution: minimum change for a specific tree
topology. Systematic Zoology 20:406-416.
"""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

Tree = Mapping[str, tuple[str, str]]
Sets = NDArray[np.int32]
Nodes = Mapping[str, Sets]
Join = Callable[[Sets, Sets], tuple[Sets, NDArray[np.bool_]]]
DNA, PROTEIN = "ACGT", "ACDEFGHIKLMNPQRSTVWY"
AMBIGUOUS = {
    DNA: {"R": "AG", "Y": "CT", "S": "CG", "W": "AT", "K": "GT", "M": "AC"}
    | {"B": "CGT", "D": "AGT", "H": "ACT", "V": "ACG"},
    PROTEIN: {"B": "DN", "Z": "EQ", "J": "IL"},
}
"""IUPAC's codes. Any other letter, and a gap, could be any state."""


def as_set(letters: str, alphabet: str) -> int:
    return sum(1 << alphabet.index(letter) for letter in letters)


def members(states: int, alphabet: str) -> str:
    return "".join(letter for bit, letter in enumerate(alphabet) if states >> bit & 1)


def encode(sequences: Mapping[str, str], alphabet: str = DNA) -> dict[str, Sets]:
    table = np.full(256, (1 << len(alphabet)) - 1, np.int32)
    for letter, meant in ({each: each for each in alphabet} | AMBIGUOUS[alphabet]).items():
        table[ord(letter)] = as_set(meant, alphabet)
    return {name: table[np.frombuffer(text.encode(), np.uint8)] for name, text in sequences.items()}


def root_of(tree: Tree) -> str:
    return list(tree)[-1]


def fitch(left: Sets, right: Sets) -> tuple[Sets, NDArray[np.bool_]]:
    """The parent's set, and whether it costs a change: only a union does."""
    shared = left & right
    return np.where(shared, shared, left | right), shared == 0


def upward(tree: Tree, leaves: Nodes, join: Join = fitch) -> tuple[dict[str, Sets], Sets]:
    """Every node's sets, and the fewest changes in each column.

    >>> tree = {"x": ("a", "b"), "root": ("x", "c")}
    >>> sets, costs = upward(tree, encode({"a": "AA", "b": "CA", "c": "CG"}))
    >>> [members(each, DNA) for each in sets["root"]], costs.tolist()
    (['C', 'AG'], [1, 1])
    """
    sets, costs = dict(leaves), np.zeros_like(next(iter(leaves.values())))
    for node, (left, right) in tree.items():
        sets[node], changed = join(sets[left], sets[right])
        costs += changed
    return sets, costs


def first(sets: Sets) -> Sets:
    """The member that comes first in the alphabet."""
    return sets & -sets


def downward(tree: Tree, sets: Nodes, choose: Callable[[Sets], Sets] = first) -> dict[str, Sets]:
    """A state for each inner node: its parent's if that is in its set, or else any member.

    This finds one labelling with the fewest changes. Others may use states from outside the sets.
    """
    root = root_of(tree)
    states = {root: choose(sets[root])}
    for node in list(tree)[::-1]:
        for child in tree[node]:
            if child in tree:
                kept = states[node] & sets[child]
                states[child] = np.where(kept, kept, choose(sets[child]))
    return {node: states[node] for node in tree}


def changes(tree: Tree, states: Nodes) -> Sets:
    """In each column, how many branches have ends that disagree."""
    differ = [states[node] & states[child] == 0 for node in tree for child in tree[node]]
    return np.asarray(np.sum(differ, axis=0, dtype=np.int32))


def interchanges(tree: Tree, node: str) -> list[Tree]:
    """The two trees in which a child of `node` has changed places with the sibling of `node`."""
    parent = next(each for each in tree if node in tree[each])
    (sibling,) = set(tree[parent]) - {node}
    swapped = (
        {**tree, node: (kept, sibling), parent: (node, moved)}
        for kept, moved in (tree[node], tree[node][::-1])
    )
    return [in_postorder(each, root_of(tree)) for each in swapped]


def in_postorder(tree: Tree, root: str) -> Tree:
    """The same tree, with children before parents and left before right."""
    order, waiting = [], [root]
    while waiting:
        if (node := waiting.pop()) in tree:
            order.append(node)
            waiting += tree[node]
    return {node: tree[node] for node in reversed(order)}
