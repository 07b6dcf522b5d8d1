"""Known mistakes, and what may be followed from."""

import itertools
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

import numpy as np

from biograde.assignments.dynamic_programming.rna_folding.data import (
    Rna,
    follows_from_shorter,
    unbranched_table,
)
from biograde.assignments.dynamic_programming.rna_folding.problem import (
    best_structure,
    best_structure_count,
    fold_rna,
    max_pairs,
    nussinov_table,
    problem,
    short_structure,
)
from biograde.reference.rna_folding import Array, Folding, Pair, in_brackets

MAX_TRACEBACKS = 200


class Unbranched(Folding):
    @cached_property
    def table(self) -> Array:
        return np.array(unbranched_table(self), np.int16)

    def traceback(self) -> Iterator[tuple[int, int, int | None]]:
        i, j = 0, len(self.rna) - 1
        while i < j:
            if self.table[i, j] == self.table[i, j - 1]:
                j -= 1
            elif self.table[i, j] == self.table[i + 1, j]:
                i += 1
            else:
                yield i, j, i
                i, j = i + 1, j - 1

    def allows(self, structure: str) -> bool:
        return ")(" not in structure.replace(".", "") and super().allows(structure)


problem.misconception(
    "no_bifurcation",
    "All your pairs lie within one another, as in a single hairpin. Two hairpins side by side need "
    "the fourth case, which tries every place to split the stretch.",
    method=Unbranched,
    parts=[nussinov_table, short_structure, max_pairs, best_structure, fold_rna],
    sometimes=[short_structure],
)


class FilledFromTheTop(Folding):
    @cached_property
    def table(self) -> Array:
        """Each row sees only zeros below it, so it never gets past its first pair."""
        return np.maximum.accumulate(self.can_pair, axis=1).astype(np.int16)


problem.misconception(
    "filled_from_the_top",
    "$N(i, j)$ needs row $i + 1$, which is still all zero if you fill the rows from the top. Fill "
    "the short stretches first, or the rows from the bottom up.",
    method=FilledFromTheTop,
    parts=[nussinov_table, max_pairs],
)


class LoopTooShort(Folding):
    def __init__(self, rna: str, min_loop: int, wobble: bool) -> None:
        super().__init__(rna, max(0, min_loop - 1), wobble)


class LoopTooLong(Folding):
    def __init__(self, rna: str, min_loop: int, wobble: bool) -> None:
        super().__init__(rna, min_loop + 1, wobble)


problem.misconception(
    "loop_too_short",
    "You allow a loop that is one base too short. Between positions $i$ and $j$ lie $j - i - 1$ "
    "bases, not $j - i$.",
    method=LoopTooShort,
    always=False,
)
problem.misconception(
    "loop_too_long",
    "You ask for a loop that is one base too long. A pair with exactly `min_loop` bases between "
    "its two is allowed.",
    method=LoopTooLong,
    sometimes=[short_structure, max_pairs, best_structure, best_structure_count],
)


class WithoutWobble(Folding):
    def __init__(self, rna: str, min_loop: int, wobble: bool) -> None:
        super().__init__(rna, min_loop, False)


problem.misconception(
    "wobble_left_out",
    "Where `wobble` is true, G also pairs with U, in either order.",
    method=WithoutWobble,
    always=False,
)


@short_structure.also_right
def other_tracebacks(data: Rna, table: Any) -> Iterator[str]:
    own = data.short(table=table)

    @cache
    def tracebacks(i: int, j: int) -> list[list[Pair]]:
        if j - i <= own.min_loop:
            return [[]]
        options, found = own.options(i, j), []
        for k in (k for k, pairs in options.items() if pairs == max(options.values())):
            if k is None:
                found += tracebacks(i, j - 1)
            else:
                sides = itertools.product(tracebacks(i, k - 1), tracebacks(k + 1, j - 1))
                found += [[*before, (k, j), *within] for before, within in sides]
        return found[:MAX_TRACEBACKS]

    return (in_brackets(pairs, len(own.rna)) for pairs in tracebacks(0, len(own.rna) - 1))


@short_structure.follows_if
def mostly_by_the_recurrence(data: Rna, table: Any) -> bool:
    own = data.short(table=table)
    cells = [(i, j) for j in range(len(own.rna)) for i in range(j - own.min_loop)]
    return sum(follows_from_shorter(own, *cell) for cell in cells) >= 0.8 * len(cells)
