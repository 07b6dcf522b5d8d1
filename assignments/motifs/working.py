"""The tables and figures that the motif problems share."""

from collections.abc import Sequence
from typing import Any

from biograde import Figure, Table, figures
from biograde.assignments.motifs.data import Rows, are_starts
from biograde.reference.motifs import BASES, Floats


def as_table(matrix: Floats) -> Table:
    return Table(range(1, matrix.shape[1] + 1), BASES, matrix)


def draw_logo(data: object, rows: Rows) -> Figure | None:
    whole = all(rows.get(base) and None not in rows[base] for base in BASES)
    caption = "This matrix as a sequence logo, against a uniform background."
    return figures.logo(rows, caption) if whole else None


def sites_figure(sequences: Sequence[str], starts: Sequence[Any], width: int) -> Figure | None:
    if not are_starts(sequences, starts, width, both=True):
        return None
    marked = [(row, start, width) for row, start in enumerate(starts)]
    return figures.sites(sequences, marked, "These sites along their sequences, with their starts.")
