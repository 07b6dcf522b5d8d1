"""Known mistakes, and what may be followed from."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from biograde.assignments.dynamic_programming.affine_alignment.data import (
    Genes,
    OneTable,
    gap_lengths,
)
from biograde.assignments.dynamic_programming.affine_alignment.problem import (
    affine_score,
    affine_tables,
    best_affine_score,
    gene_alignment,
    linear_score,
    problem,
    scattered_score,
)
from biograde.assignments.dynamic_programming.backwards import unreversed
from biograde.reference.affine_alignment import MOVES, Affine, M, State, X, Y
from biograde.reference.alignment import GAP, Array, with_gaps_from_left


class ChargedTwice(Affine):
    def __init__(self, x: str, y: str, scores: Any, gap_open: float, gap_extend: float) -> None:
        super().__init__(x, y, scores, gap_open + gap_extend, gap_extend)


charged_twice = problem.misconception(
    "first_position_charged_twice",
    "You score a gap as $o + L e$, as some books do. Here $o$ pays for the first position, and "
    "only the other $L - 1$ cost $e$. What should a gap of length 1 score?",
    method=ChargedTwice,
    sometimes=[gene_alignment],
)


@charged_twice.on(scattered_score)
def extended_once_more(data: Genes) -> float:
    return data.score(data.scattered) + data.gap_extend * len(gap_lengths(data.scattered))


class AlwaysOpened(Affine):
    def __init__(self, x: str, y: str, scores: Any, gap_open: float, gap_extend: float) -> None:
        super().__init__(x, y, scores, gap_open, gap_open)


always_opened = problem.misconception(
    "every_position_opens",
    "You charge $o$ for every gap position. A position that continues a gap in the same row scores "
    "only $e$.",
    method=AlwaysOpened,
    parts=[affine_tables, affine_score, best_affine_score],
    shortcut=True,
)


@always_opened.on(scattered_score)
def opened_throughout(data: Genes) -> float:
    extensions = sum(length - 1 for length in gap_lengths(data.scattered))
    return data.score(data.scattered) + (data.gap_open - data.gap_extend) * extensions


problem.misconception(
    "one_table",
    "You keep one score for each cell, and extend a gap only if it was that cell's best move. But "
    "a gap that is behind now can win later, since it is open already. Keep all three scores.",
    method=OneTable,
    parts=[affine_score, best_affine_score],
    shortcut=True,
)


class GapsApart(Affine):
    def row_below(self, above: Array, i: int) -> Array:
        row = super().row_below(above, i)
        row[X] = np.maximum(above[M] + self.gap_open, above[X] + self.gap_extend)
        row[Y, 1:] = with_gaps_from_left(row[M, :-1] + self.gap_open, self.gap_extend)
        return row


problem.misconception(
    "gaps_kept_apart",
    "Your gaps open only from $M$. Here a gap may also come straight after a gap in the other row, "
    "so $X$ can open from $Y$, and $Y$ from $X$.",
    method=GapsApart,
    parts=[best_affine_score],
)


class EndsInM(Affine):
    def ending(self, last_row: Array) -> int:
        return M

    def is_best(self, rows: Sequence[str]) -> bool:
        return all(row[-1] != GAP for row in rows) and super().is_best(rows)


problem.misconception(
    "ends_in_m",
    "You looked only at the last cell of $M$, where alignments end with two letters. One may end "
    "in a gap too, so take the best of the three last cells, and trace back from there.",
    method=EndsInM,
    parts=[affine_score, gene_alignment, best_affine_score],
)
unreversed(problem, (gene_alignment, lambda data: data.long(Affine)))


class ForgetsTable(Affine):
    def source(self, last: int, i: int, j: int) -> State:
        i, j = i - MOVES[last][0], j - MOVES[last][1]
        return int(self.table[i][:, j].argmax()), i, j


problem.misconception(
    "traceback_forgets_table",
    "At each cell you went on in whichever table is best there, and so left a long gap too early. "
    "From $X$ or $Y$, first add $o$ or $e$ to each table's value, as the recurrence does.",
    method=ForgetsTable,
    parts=[gene_alignment],
    always=False,
)


@affine_tables.misconception(
    "$X$ and $Y$ have changed places. $X$ ends with a letter of $x$ over a gap, so it comes from "
    "the row above."
)
def gap_tables_exchanged(data: Genes) -> dict[str, Array]:
    tables = affine_tables.solve(data)
    return {"M": tables["M"], "X": tables["Y"], "Y": tables["X"]}


@linear_score.follows_if
def nearly_best(data: Genes, rows: list[str]) -> bool:
    shortfall = data.long(Affine).score - data.score(rows)
    is_near = shortfall <= -data.gap_open and rows != data.scattered
    return is_near or any(data.long(slip).is_best(rows) for slip in (ChargedTwice, EndsInM))
