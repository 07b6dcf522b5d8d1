"""Fitch's method and pruning, against every labelling and against Biopython."""

import io
import itertools
import math

import numpy as np
import pytest
from Bio import AlignIO, Phylo
from Bio.Phylo.TreeConstruction import ParsimonyScorer
from scipy.linalg import expm

from biograde.assignments.trees.parsimony.data import (
    evolved,
    random_lengths,
    random_tree,
    with_rivals,
)
from biograde.reference import parsimony, pruning


def labellings(tree):
    return (
        dict(zip(tree, each, strict=True)) for each in itertools.product("ACGT", repeat=len(tree))
    )


def branches(tree):
    return [(node, child) for node in tree for child in tree[node]]


def leaves_of(tree):
    return [child for _, child in branches(tree) if child not in tree]


def newick(tree, node):
    return f"({','.join(newick(tree, child) for child in tree[node])})" if node in tree else node


@pytest.mark.parametrize("seed", range(12))
def test_both_methods_agree_with_every_labelling_listed(seed):
    rng = np.random.default_rng(seed)
    tree = random_tree(rng, 2 + seed % 4)
    lengths = random_lengths(rng, tree)
    meant = {"A": "A", "C": "C", "G": "G", "T": "T", "R": "AG", "Y": "CT", "-": "ACGT"}
    column = {leaf: str(rng.choice(list(meant))) for leaf in leaves_of(tree)}
    moves = {n: expm(t * (np.ones((4, 4)) - 4 * np.eye(4)) / 3) for n, t in lengths.items()}
    costs, total = [], 0
    for inner in labellings(tree):
        at = {**inner, **{leaf: meant[letter] for leaf, letter in column.items()}}
        costs.append(sum(at[node] not in at[child] for node, child in branches(tree)))
        total += 0.25 * math.prod(
            sum(moves[child]["ACGT".index(at[node]), "ACGT".index(end)] for end in at[child])
            for node, child in branches(tree)
        )
    leaves = parsimony.encode(column)
    sets, fewest = parsimony.upward(tree, leaves)
    assert fewest == min(costs) == parsimony.changes(tree, leaves | parsimony.downward(tree, sets))
    possible = {n: np.array([b in meant[c] for b in "ACGT"], float) for n, c in column.items()}
    assert pruning.log_likelihood(tree, lengths, possible) == pytest.approx(math.log(total))


@pytest.mark.parametrize("taxa", [4, 9, 20])
def test_the_score_is_biopythons(taxa):
    rng = np.random.default_rng(taxa)
    tree = random_tree(rng, taxa)
    aligned = evolved(rng, tree, random_lengths(rng, tree), 40)
    fasta = io.StringIO("".join(f">{name}\n{row}\n" for name, row in aligned.items()))
    theirs = Phylo.read(io.StringIO(newick(tree, parsimony.root_of(tree)) + ";"), "newick")
    theirs.rooted = True
    expected = ParsimonyScorer().get_score(theirs, AlignIO.read(fasta, "fasta"))
    assert parsimony.upward(tree, parsimony.encode(aligned))[1].sum() == expected


def splits(tree):
    below = {leaf: frozenset([leaf]) for leaf in leaves_of(tree)}
    everyone = frozenset(below)
    for node, (left, right) in tree.items():
        below[node] = below[left] | below[right]
    return {frozenset([group, everyone - group]) for group in below.values()}


def test_the_rivals_differ_as_unrooted_trees_in_just_one_branch():
    rng = np.random.default_rng(0)
    for taxa in [4, 5, 8] * 10:
        trees = with_rivals(random_tree(rng, taxa), rng)
        assert all(len(splits(a) - splits(b)) == 1 for a, b in itertools.combinations(trees, 2))


def test_a_deep_tree_does_not_underflow():
    tree = {f"n{n}": (f"n{n - 1}", f"t{n}") for n in range(1, 1000)}
    possible = {leaf: np.eye(4)[0] for leaf in leaves_of(tree)}
    lengths = {child: 50 for _, child in branches(tree)}
    assert pruning.log_likelihood(tree, lengths, possible) == pytest.approx(1000 * math.log(0.25))
