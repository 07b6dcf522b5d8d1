"""An instructor's alignment and tree, and one student's share of them."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path

import numpy as np
from numpy.random import Generator

from biograde import InputError, Unreadable, parse_newick, require
from biograde.assignments.files.cells import quoted
from biograde.assignments.files.sequences import is_nucleic, read_alignment, spelled
from biograde.assignments.trees.data import pick
from biograde.assignments.trees.parsimony.data import (
    Characters,
    Lengths,
    numbered,
    telling_columns,
    with_rivals,
)
from biograde.reference import parsimony
from biograde.reference.neighbour_joining import neighbour_joining
from biograde.reference.parsimony import AMBIGUOUS, DNA, PROTEIN, Tree

MAX_TAXA, MAX_LETTERS = 1000, 5_000_000
UNSTATED_LENGTH, SHORTEST_ESTIMATE = 0.1, 0.001
_INNER = "\0"
"""Until they are numbered, inner nodes start with this, as no name in a file does."""


def read(path: Path, tree: str = "", site: int | None = None) -> Characters:
    aligned = read_alignment(path)
    require(4 <= len(aligned) <= MAX_TAXA, f"from 4 to {MAX_TAXA:,} sequences")
    length = len(next(iter(aligned.values())))
    require(len(aligned) * length <= MAX_LETTERS, f"at most {MAX_LETTERS:,} letters in all")
    require(
        site is None or (type(site) is int and 1 <= site <= length), f"a site from 1 to {length}"
    )
    states = DNA if is_nucleic(aligned.values()) else PROTEIN
    if states == DNA:
        for title, row in aligned.items():
            spelled(row, DNA + "".join(AMBIGUOUS[DNA]) + "NX?-", f"{path}, record {quoted(title)}")
    try:
        given, lengths = _rooted(tree, aligned) if tree else _estimated(aligned, states)
    except Unreadable as error:
        raise InputError(f"{path}, with the setting tree: {error}") from None
    return _characters(aligned, states, given, lengths, site)


def _characters(
    aligned: dict[str, str], states: str, tree: Tree, lengths: Lengths, site: int | None
) -> Characters:
    """The default site is one that needs both passes, or else the first of most changes."""
    tree, lengths = numbered(tree, lengths)
    if site is None:
        leaves = parsimony.encode({name: row[:2000] for name, row in aligned.items()}, states)
        telling = telling_columns(tree, leaves)
        site = 1 + (telling[0] if telling else int(parsimony.upward(tree, leaves)[1].argmax()))
    one, two, three = with_rivals(tree)
    return Characters(aligned, states, site, one, two, three, lengths)


def _estimated(aligned: dict[str, str], states: str) -> tuple[Tree, Lengths]:
    """By neighbour joining, on the share of the columns known in both that differ."""
    letters = np.array([np.frombuffer(row.encode(), np.uint8) for row in aligned.values()])

    def both(has: np.ndarray) -> np.ndarray:
        counted = has.astype(np.float32)
        return np.asarray(counted @ counted.T, float)

    known = both(np.isin(letters, list(states.encode())))
    same = sum(both(letters == letter) for letter in states.encode())
    distances = np.where(known, (known - same) / np.maximum(known, 1), 0.75)
    np.fill_diagonal(distances, 0)
    tree, lengths = _rooted(neighbour_joining(list(aligned), distances).newick, aligned)
    return tree, {n: max(SHORTEST_ESTIMATE, round(length, 4)) for n, length in lengths.items()}


def _rooted(newick: str, titles: Collection[str]) -> tuple[Tree, Lengths]:
    """An unrooted tree gets its root on the last of the three branches at its centre."""
    if "(" not in newick:
        raise Unreadable('Give the Newick text itself, as in --set tree="$(cat tree.nwk)".')
    nodes = parse_newick(newick)
    title_of = _titles([node.name for node in nodes if not node.children], titles)
    names = [
        f"{_INNER}{n}" if each.children else title_of[each.name] for n, each in enumerate(nodes)
    ]
    lengths = {
        name: UNSTATED_LENGTH if node.length is None else max(0.0, node.length)
        for name, node in zip(names, nodes, strict=True)
    }
    groups = {names[n]: [names[c] for c in each.children] for n, each in enumerate(nodes)}
    groups, lengths = _without_lone_children({n: g for n, g in groups.items() if g}, lengths)
    root, centre = groups.popitem()
    if len(centre) == 3:
        groups[_INNER], lengths[_INNER], centre = centre[:2], 0.0, [_INNER, centre[2]]
    groups[root] = centre
    if (most := max(map(len, groups.values()))) > 2:
        raise Unreadable(
            f"The tree has a node with {most} children. Fitch's method needs two at each, or three "
            "at the centre of an unrooted tree."
        )
    return {node: (left, right) for node, (left, right) in groups.items()}, lengths


def _without_lone_children(
    groups: dict[str, list[str]], lengths: Lengths
) -> tuple[dict[str, list[str]], Lengths]:
    """A node with one child is just a point on a branch, and one with none is nothing."""
    kept: dict[str, list[str]] = {}
    stand_ins: dict[str, list[str]] = {}
    lengths = dict(lengths)
    for node, children in groups.items():
        below = [each for child in children for each in stand_ins.get(child, [child])]
        if len(below) > 1:
            kept[node] = below
            continue
        stand_ins[node] = below
        for only in below:
            lengths[only] = round(lengths[only] + lengths.get(node, 0), 12)
    return kept, lengths


def _titles(leaves: list[str], titles: Collection[str]) -> dict[str, str]:
    """Tree programs write an underscore for a space, and often keep only a title's first word."""
    first_words = Counter(title.split()[0] for title in titles)
    spellings = {title.split()[0]: title for title in titles if first_words[title.split()[0]] == 1}
    spellings |= {title.replace(" ", "_"): title for title in titles}
    spellings |= {title.replace("_", " "): title for title in titles}
    spellings |= {title: title for title in titles}
    for leaf in leaves:
        if leaf not in spellings:
            raise Unreadable(f"The tree has a leaf {quoted(leaf)}, but no sequence has that name.")
    uses = Counter(spellings[leaf] for leaf in leaves)
    for title in titles:
        if uses[title] != 1:
            trouble = "more than once" if uses[title] else "nowhere"
            raise Unreadable(f"The sequence {quoted(title)} is in the tree {trouble}.")
    return spellings


def sample(rng: Generator, whole: Characters, taxa: int = 8, columns: int = 80) -> Characters:
    """Some of the taxa with their part of the tree, and some columns in which they have no gap."""
    require(4 <= taxa <= len(whole.aligned), f"taxa to be from 4 to {len(whole.aligned)}")
    chosen = sorted(pick(rng, list(whole.aligned), taxa))
    sets = np.array([whole.leaves[name] for name in chosen])
    certain = np.flatnonzero((sets == parsimony.first(sets)).all(axis=0))
    require(columns <= len(certain), f"{columns} columns without a gap to sample from")
    kept = np.sort(rng.choice(certain, columns, replace=False)).tolist()
    aligned = {name: "".join(whole.aligned[name][at] for at in kept) for name in chosen}
    groups = {
        node: [child for child in pair if child in aligned or child in whole.tree_one]
        for node, pair in whole.tree_one.items()
    }
    groups, lengths = _without_lone_children(groups, whole.branch_lengths)
    tree = {node: (left, right) for node, (left, right) in groups.items()}
    return _characters(aligned, whole.states, tree, lengths, None)
