"""The steps and figures of the worked solution."""

from collections.abc import Iterator
from typing import Any

from biograde import Figure, Step, Table, figures
from biograde.assignments.dynamic_programming.rna_folding.data import Rna, follows_from_shorter
from biograde.assignments.dynamic_programming.rna_folding.problem import (
    best_structure,
    best_structure_count,
    max_pairs,
    nussinov_table,
    short_structure,
)
from biograde.reference.rna_folding import Folding, pairs_of


@nussinov_table.working
def cell_steps(data: Rna) -> Iterator[Step]:
    table, last = data.short().table, len(data.short_rna) - 1
    yield Step("Each cell needs only shorter stretches, so fill the diagonals from the middle out.")
    if last > 1:
        sides = [(table[0, k], table[k + 1, last]) for k in range(last)]
        k = max(range(last), key=lambda k: (sum(sides[k]), min(sides[k])))
        pairing = f"{table[1, last - 1]} + 1" if data.short().can_pair[0, last] else "not allowed"
        yield Step(
            f"For $N(0, {last})$, leaving out the first base gives {table[1, last]}, and leaving "
            f"out the last gives {table[0, last - 1]}. Pairing the two is {pairing}. The best "
            f"split, after base {k}, gives {table[0, k]} + {table[k + 1, last]}."
        )


@nussinov_table.figure
def draw_table(data: Rna, table: Any) -> Figure | None:
    own, size = data.short(table=table), len(data.short_rna)
    cells = [(i, j) for j in range(size) for i in range(j)]
    faulty = [cell for cell in cells if not follows_from_shorter(own, *cell)]
    values = [[None] * i + list(row[i:]) for i, row in enumerate(table)]
    caption = "The stretches that one traceback passes are shaded."
    if faulty:
        caption += " A cell with a dashed edge does not follow from the shorter stretches."
    shown = figures.Scores(values, path=[(i, j) for i, j, _ in own.traceback()], faulty=faulty)
    return figures.score_tables(own.rna, own.rna, {"N": shown}, caption)


@short_structure.working
def traceback_steps(data: Rna) -> Iterator[Step]:
    short = data.short()
    steps = [(i, j, k) for i, j, k in short.traceback() if short.table[i, j]]
    rows = [[short.table[i, j], "none" if k is None else k] for i, j, k in steps]
    yield Step(
        "In each stretch, the last base is unpaired if the stretch has as many pairs without it. "
        "Otherwise find its partner, and go on both before and within that pair.",
        Table(["pairs", "partner of the last"], [f"{i} to {j}" for i, j, _ in steps], rows),
    )


def arcs_of(folding: Folding, structure: str) -> Figure | None:
    pairs = pairs_of(structure)
    faulty = [pair for pair in pairs if not folding.can_pair[pair]]
    caption = f"Each arc is a pair. This structure has {len(pairs)}."
    if faulty:
        caption += " A dashed arc joins bases that cannot pair, or that are too close."
    return figures.arcs(folding.rna, pairs, caption, faulty)


@short_structure.figure
def draw_short(data: Rna, structure: str) -> Figure | None:
    return arcs_of(data.short(), structure)


@best_structure.figure
def draw_long(data: Rna, structure: str) -> Figure | None:
    return arcs_of(data.long(Folding), structure)


@max_pairs.working
def corner_steps(data: Rna) -> Iterator[Step]:
    yield Step(f"The top right cell, $N(0, {len(data.rna) - 1})$, covers the whole RNA.")


@best_structure_count.working
def counting_steps(data: Rna) -> Iterator[Step]:
    yield Step(
        "Let $C(i, j)$ count the best structures of a stretch, with 1 for one that is too short to "
        "pair. Take $C(i, j-1)$ if $N(i, j-1) = N(i, j)$. Add $C(i, k-1) C(k+1, j-1)$ for each $k$ "
        "that may pair with $j$ and has $N(i, k-1) + 1 + N(k+1, j-1) = N(i, j)$."
    )
