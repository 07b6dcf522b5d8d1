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
from biograde.reference.rna_folding import Array, Folding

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


def slips_behind(data: Rna, table: Any) -> list[Folding]:
    """The mistaken methods that give just this wrong table. Their tracebacks keep the mistake."""
    if np.array_equal(table, data.short().table):
        return []
    slips = map(data.short, (Unbranched, LoopTooShort, LoopTooLong, WithoutWobble))
    return [slip for slip in slips if np.array_equal(table, slip.table)]


def tracebacks(own: Folding, *, trusted: bool) -> list[str]:
    """By the best of the prompt's four cases or, if `trusted`, any that gives a cell's value."""
    table = own.table.tolist()

    def most(i: int, j: int) -> int:
        return int(table[i][j]) if j - i > own.min_loop else 0

    @cache
    def within(i: int, j: int) -> list[str]:
        if j - i <= own.min_loop:
            return ["." * (j - i + 1)]
        # To leave an end unpaired is to split the stretch there.
        splits = {k: most(i, k) + most(k + 1, j) for k in range(i, j)}
        paired = [most(i + 1, j - 1) + 1] if own.can_pair[i, j] else []
        best = max([*splits.values(), *paired])
        wanted = {best, most(i, j)} if trusted else {best}
        found = {f"({s})" for s in within(i + 1, j - 1)} if wanted.intersection(paired) else set()
        for k in (k for k, pairs in splits.items() if pairs in wanted):
            found.update(map("".join, itertools.product(within(i, k), within(k + 1, j))))
        return sorted(found)[:MAX_TRACEBACKS]

    return within(0, len(own.rna) - 1)


@short_structure.also_right
def other_tracebacks(data: Rna, table: Any) -> Iterator[str]:
    """From a student's own wrong table. With the right one, the count of pairs decides."""
    right, own = data.short(), data.short(table=table)
    if not np.array_equal(table, right.table):
        # Pairing greedily gives a table and a structure that agree, but too few pairs.
        yield from tracebacks(own, trusted=own.table[0, -1] == right.max_pairs)
        for slip in slips_behind(data, table):
            yield from tracebacks(slip, trusted=True)


@short_structure.follows_if
def mostly_by_the_recurrence(data: Rna, table: Any) -> bool:
    own = data.short(table=table)
    cells = [(i, j) for j in range(len(own.rna)) for i in range(j - own.min_loop)]
    sound = sum(follows_from_shorter(own, *cell) for cell in cells)
    return sound >= 0.8 * len(cells) or bool(slips_behind(data, table))
