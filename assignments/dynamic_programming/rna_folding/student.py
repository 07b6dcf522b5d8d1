"""A student's solution, written apart from the reference, and the mistakes that can enter it."""

from biograde import makes
from biograde.assignments.dynamic_programming.rna_folding.data import original

given = original()
rna, short_rna, min_loop, wobble = given.rna, given.short_rna, given.min_loop, given.wobble


# %% nussinov_table
def may_pair(rna: str, i: int, j: int, min_loop: int, wobble: bool) -> bool:
    if makes("loop_too_short"):
        apart = j - i >= min_loop
    elif makes("loop_too_long"):
        apart = j - i - 1 > min_loop
    else:
        apart = j - i - 1 >= min_loop
    bases = rna[i] + rna[j]
    if makes("wobble_left_out"):
        return apart and bases in ("AU", "UA", "CG", "GC")
    else:
        return apart and bases in ["AU", "UA", "CG", "GC"] + ["GU", "UG"] * wobble


def nussinov(rna: str, min_loop: int, wobble: bool) -> list[list[int]]:
    n = len(rna)
    N = [[0] * n for _ in rna]
    for i in range(n) if makes("filled_from_the_top") else reversed(range(n)):
        for j in range(i + 1, n):
            cases = [N[i + 1][j], N[i][j - 1]]
            if may_pair(rna, i, j, min_loop, wobble):
                cases.append(N[i + 1][j - 1] + 1)
            if not makes("no_bifurcation"):
                cases += [N[i][k] + N[k + 1][j] for k in range(i + 1, j)]
            N[i][j] = max(cases)
    return N


nussinov_table = nussinov(short_rna, min_loop, wobble)


# %% short_structure
def traced(N: list[list[int]], rna: str, min_loop: int, wobble: bool) -> str:
    def brackets(i: int, j: int) -> str:
        if i >= j:
            return "." * (j - i + 1)
        if N[i][j] == N[i][j - 1]:
            return brackets(i, j - 1) + "."
        if N[i][j] == N[i + 1][j]:
            return "." + brackets(i + 1, j)
        if may_pair(rna, i, j, min_loop, wobble) and N[i][j] == N[i + 1][j - 1] + 1:
            return "(" + brackets(i + 1, j - 1) + ")"
        k = max(range(i, j), key=lambda k: N[i][k] + N[k + 1][j])
        return brackets(i, k) + brackets(k + 1, j)

    return brackets(0, len(rna) - 1)


short_structure = traced(nussinov_table, short_rna, min_loop, wobble)

# %% max_pairs
rna_table = nussinov(rna, min_loop, wobble)
max_pairs = rna_table[0][-1]

# %% best_structure
best_structure = traced(rna_table, rna, min_loop, wobble)
print(rna, best_structure, sep="\n")

# %% best_structure_count
from functools import cache


def most(i: int, j: int) -> int:
    return rna_table[i][j] if i < j else 0


@cache
def structures(i: int, j: int) -> int:
    if i >= j:
        return 1
    total = structures(i, j - 1) if most(i, j - 1) == most(i, j) else 0
    for k in range(i, j):
        if most(i, k - 1) + 1 + most(k + 1, j - 1) == most(i, j) and may_pair(
            rna, k, j, min_loop, wobble
        ):
            total += structures(i, k - 1) * structures(k + 1, j - 1)
    return total


best_structure_count = structures(0, len(rna) - 1)


# %% fold_rna
def fold_rna(rna: str, min_loop: int, wobble: bool) -> str:
    return traced(nussinov(rna, min_loop, wobble), rna, min_loop, wobble)


# %% folding_argument
"""
Many structures tie with mine, so the count of pairs says little about which is real. A better score
would reward stacked pairs, as a free energy does. The split into two stretches assumes that no pair
joins them, and a crossing pair would do just that.
"""
