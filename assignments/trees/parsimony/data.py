"""An alignment that evolved on one of three trees, and the inputs of the student's function."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from biograde import require
from biograde.assignments.trees.data import pick
from biograde.reference import parsimony, pruning
from biograde.reference.motifs import Floats, Integers
from biograde.reference.parsimony import DNA, Join, Nodes, Tree, fitch

Lengths = dict[str, float]
TREES = ("tree_one", "tree_two", "tree_three")
MAX_DRAWN_TAXA = 16
_CANDIDATES = 400
_NAMES = (
    *("aardvark", "badger", "camel", "dingo", "eland", "ferret", "gecko", "heron", "ibex", "jay"),
    *("koala", "lemur", "marten", "newt", "otter", "panda", "quail", "raven", "shrew", "tapir"),
)


@dataclass(frozen=True)
class Characters:
    aligned: dict[str, str]
    states: str
    site: int
    tree_one: Tree
    tree_two: Tree
    tree_three: Tree
    branch_lengths: Lengths

    @property
    def ancestors(self) -> list[str]:
        return list(self.tree_one)

    @property
    def trees(self) -> dict[str, Tree]:
        return {name: getattr(self, name) for name in TREES}

    @property
    def has_doubt(self) -> bool:
        return not set("".join(self.aligned.values())) <= set(self.states)

    @cached_property
    def leaves(self) -> Nodes:
        return parsimony.encode(self.aligned, self.states)

    @cached_property
    def column(self) -> Nodes:
        return {name: sets[self.site - 1 : self.site] for name, sets in self.leaves.items()}

    @cached_property
    def letters(self) -> dict[str, str]:
        return {name: sequence[self.site - 1] for name, sequence in self.aligned.items()}

    @cached_property
    def possible(self) -> dict[str, Floats]:
        bits = np.arange(len(self.states))
        return {name: (sets >> bits & 1).astype(float) for name, sets in self.column.items()}

    def score(self, tree: Tree, join: Join = fitch) -> int:
        return int(parsimony.upward(tree, self.leaves, join)[1].sum())

    def spelled(self, sets: Nodes) -> dict[str, str]:
        """The members of each ancestor's set in one column."""
        return {node: parsimony.members(sets[node][0], self.states) for node in self.tree_one}

    def encoded(self, sets: dict[str, set[str]]) -> Nodes:
        as_numbers = {n: parsimony.as_set("".join(sets[n]), self.states) for n in self.tree_one}
        return {node: np.array([number], np.int32) for node, number in as_numbers.items()}

    @property
    def sketch(self) -> str:
        """The first tree as text, with each leaf's letter at the site. Empty if it is too large."""

        def lines(node: str, above: str, here: str, below: str) -> Iterator[str]:
            if node not in self.tree_one:
                yield f"{here} {node}: {self.letters[node]}"
                return
            (left, right), gap = self.tree_one[node], " " * (len(node) + 2)
            yield from lines(left, f"{above}{gap}  ", f"{above}{gap}+-", f"{above}{gap}| ")
            yield f"{here} {node} +"
            yield from lines(right, f"{below}{gap}| ", f"{below}{gap}+-", f"{below}{gap}  ")

        small = len(self.aligned) <= MAX_DRAWN_TAXA
        return "\n".join(lines(parsimony.root_of(self.tree_one), "", "", "")) if small else ""


def numbered(tree: Tree, lengths: Mapping[str, float] = {}) -> tuple[Tree, Lengths]:
    """With the inner nodes named n1, n2, ... from the leaves up, unless a leaf has such a name."""
    taken = {child.lower() for pair in tree.values() for child in pair if child not in tree}
    prefix = "n"
    while any(f"{prefix}{number + 1}" in taken for number in range(len(tree))):
        prefix += "n"
    ordered = parsimony.in_postorder(tree, parsimony.root_of(tree))
    new = {node: f"{prefix}{number}" for number, node in enumerate(ordered, 1)}
    renamed = {new[n]: (new.get(a, a), new.get(b, b)) for n, (a, b) in ordered.items()}
    below = (child for pair in ordered.values() for child in pair if child in lengths)
    return renamed, {new.get(child, child): lengths[child] for child in below}


def with_rivals(tree: Tree, rng: Generator | None = None) -> list[Tree]:
    """The tree, and the two other ways to arrange the four subtrees around one inner branch."""
    root = parsimony.root_of(tree)
    # The branches at the root are one branch of the unrooted tree, so a swap there changes nothing.
    deep = [node for node in tree if node != root and node not in tree[root]]
    if deep:
        rivals = parsimony.interchanges(tree, pick(rng, deep, 1)[0] if rng else deep[-1])
    else:
        left, right = tree[root]
        (a, b), (c, d) = tree[left], tree[right]
        rivals = [{**tree, left: (a, x), right: (b, y)} for x, y in ((c, d), (d, c))]
    return [numbered(each)[0] for each in (tree, *rivals)]


def random_tree(rng: Generator, taxa: int) -> Tree:
    clusters, tree = pick(rng, _NAMES, taxa), {}
    for number, (u, v) in enumerate(rng.random((taxa - 1, 2)).tolist()):
        left = clusters.pop(int(u * len(clusters)))
        tree[f"#{number}"] = left, clusters.pop(int(v * len(clusters)))
        clusters.append(f"#{number}")
    return numbered(tree)[0]


def random_lengths(rng: Generator, tree: Tree) -> Lengths:
    below = [child for pair in tree.values() for child in pair]
    return dict(zip(below, (rng.integers(5, 31, len(below)) / 100).tolist(), strict=True))


def evolved(rng: Generator, tree: Tree, lengths: Lengths, columns: int) -> dict[str, str]:
    codes = {parsimony.root_of(tree): rng.integers(4, size=columns)}
    for node in list(tree)[::-1]:
        for child in tree[node]:
            redrawn = rng.random(columns) < 4 * pruning.jukes_cantor(lengths[child], 4)
            codes[child] = np.where(redrawn, rng.integers(4, size=columns), codes[node])
    return {n: _text(codes[n]) for n in sorted(codes) if n not in tree}


def _text(codes: Integers) -> str:
    return np.frombuffer(DNA.encode(), np.uint8)[codes].tobytes().decode()


def as_sequences(states: Nodes) -> dict[str, str]:
    """From sets of one base each."""
    return {node: _text(np.log2(sets).astype(np.intp)) for node, sets in states.items()}


def _shortcuts(tree: Tree, leaves: Nodes, sets: Nodes) -> Iterator[Nodes]:
    """Labellings that take no downward pass: one base everywhere, a child's, any member of the
    node's own set, or the commonest base below."""
    for base in range(4):
        yield dict.fromkeys(tree, np.full_like(sets[parsimony.root_of(tree)], 1 << base))
    for side in (0, 1):
        copies = dict(leaves)
        for node, pair in tree.items():
            copies[node] = copies[pair[side]]
        yield copies
    bits = np.arange(4, dtype=np.int32)[:, None]
    counts = {leaf: each >> bits & 1 for leaf, each in leaves.items()}
    for node, (left, right) in tree.items():
        counts[node] = counts[left] + counts[right]
    commonest = {n: ((counts[n] == counts[n].max(axis=0)) << bits).sum(axis=0) for n in tree}
    for options in (sets, commonest):
        yield {node: parsimony.first(options[node]) for node in tree}
        yield {node: 1 << np.log2(options[node]).astype(np.int32) for node in tree}


def telling_columns(tree: Tree, leaves: Nodes) -> list[int]:
    """The columns that need both of Fitch's passes, those nearest a change per two leaves first."""
    sets, fewest = parsimony.upward(tree, leaves)
    shortcuts = _shortcuts(tree, leaves, sets)
    best = np.min([parsimony.changes(tree, {**leaves, **each}) for each in shortcuts], axis=0)
    is_single = {node: each == parsimony.first(each) for node, each in sets.items()}
    decided_from_above = np.sum(
        [
            is_single[node] & ~is_single[child] & (sets[node] & sets[child] > 0)
            for node, pair in tree.items()
            for child in pair
        ],
        axis=0,
    )
    telling = np.flatnonzero((best > fewest) & (decided_from_above >= 2))
    return sorted(telling.tolist(), key=lambda column: abs(fewest[column] - len(leaves) // 2))


def draw(rng: Generator, taxa: int = 8, columns: int = 80) -> Characters:
    require(7 <= taxa <= len(_NAMES), f"from 7 to {len(_NAMES)} taxa")
    require(20 <= columns <= 2000, "from 20 to 2,000 columns")
    trees = with_rivals(random_tree(rng, taxa), rng)
    true, lengths = trees[rng.integers(3)], random_lengths(rng, trees[0])
    aligned, site = evolved(rng, true, lengths, columns), int(rng.integers(1, columns))
    # The column that is worked by hand evolves fast, so that there is something to work out. So
    # does the next, or a student who is out by one could not show that they know the method.
    fast = evolved(rng, trees[0], dict.fromkeys(lengths, 0.5), _CANDIDATES)
    telling = telling_columns(trees[0], parsimony.encode(fast))[:2]
    require(len(telling) == 2, "two columns that need both passes")
    planted = {name: "".join(row[at] for at in telling) for name, row in fast.items()}
    aligned = {n: s[: site - 1] + planted[n] + s[site + 1 :] for n, s in aligned.items()}
    data = Characters(aligned, DNA, site, trees[0], trees[1], trees[2], lengths)
    scores = sorted(map(data.score, trees))
    require(scores[0] == data.score(true) < scores[1], "the true tree to be the most parsimonious")
    return data


def original() -> Characters:
    aligned = {"a": "AACGTC", "b": "CACGAC", "c": "CGCTTA", "d": "GGCTAA", "e": "CGTGTA"}
    one, two, three = with_rivals(
        {"n1": ("a", "b"), "n2": ("d", "e"), "n3": ("c", "n2"), "n4": ("n1", "n3")}
    )
    lengths = {child: 0.1 if child in one else 0.2 for pair in one.values() for child in pair}
    return Characters(aligned, DNA, 1, one, two, three, lengths)


class Case(NamedTuple):
    tree: Tree
    sequences: dict[str, str]


def draw_case(rng: Generator) -> Case:
    """Too many ancestors to try every labelling."""
    tree = random_tree(rng, int(rng.integers(14, 21)))
    return Case(tree, evolved(rng, tree, random_lengths(rng, tree), int(rng.integers(20, 31))))


EXAMPLE = Case(
    {"n1": ("ant", "bee"), "n2": ("n1", "cat"), "n3": ("n2", "dog")},
    {"ant": "ACG", "bee": "TCA", "cat": "TGC", "dog": "TGC"},
)
EDGES = {
    "a tree that adds one leaf at a time": Case(
        {"n1": ("a", "b"), "n2": ("c", "n1"), "n3": ("n2", "d"), "n4": ("e", "n3")}
        | {"n5": ("n4", "f")},
        {"a": "ATGCAC", "b": "TACGCA", "c": "TAATGG", "d": "TATACA", "e": "GCCGCA", "f": "GCCGTT"},
    )
}
