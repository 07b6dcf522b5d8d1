"""Nussinov's algorithm, against a list of every structure and the textbook's four cases."""

from functools import cache

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from biograde.reference.rna_folding import Folding, in_brackets, pairs_of


def every_structure(rna, min_loop, allowed):
    if not rna:
        return [""]
    found = ["." + rest for rest in every_structure(rna[1:], min_loop, allowed)]
    for k in range(min_loop + 1, len(rna)):
        if rna[0] + rna[k] in allowed:
            inner, outer = (every_structure(s, min_loop, allowed) for s in (rna[1:k], rna[k + 1 :]))
            found += [f"({a}){b}" for a in inner for b in outer]
    return found


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(st.text("ACGUN", min_size=1, max_size=12), st.integers(0, 4), st.booleans())
def test_it_agrees_with_brute_force(rna, min_loop, wobble):
    structures = every_structure(rna, min_loop, ["AU", "UA", "GC", "CG"] + ["GU", "UG"] * wobble)
    most = max(structure.count("(") for structure in structures)
    best = [structure for structure in structures if structure.count("(") == most]
    folding = Folding(rna, min_loop, wobble)
    assert (folding.max_pairs, folding.count) == (most, len(best))
    assert folding.structure in best and all(map(folding.allows, structures))
    assert all(in_brackets(pairs_of(each), len(rna)) == each for each in best)


def test_the_whole_table_agrees_with_the_four_cases():
    rna = "".join(np.random.default_rng(1).choice(list("ACGU"), 70))

    @cache
    def most(i, j):
        if j - i <= 3:
            return 0
        paired = most(i + 1, j - 1) + (rna[i] + rna[j] in ("AU", "UA", "GC", "CG", "GU", "UG"))
        return max(paired, *(most(i, k) + most(k + 1, j) for k in range(i, j)))

    folding = Folding(rna)
    assert folding.table.tolist() == [[most(i, j) for j in range(70)] for i in range(70)]
    assert folding.allows(folding.structure) and folding.structure.count("(") == most(0, 69)
