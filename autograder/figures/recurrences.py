"""The tables of dynamic programming, and what is traced back through them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from biograde.autograder.figures.figure import Figure

MAX_SIDE, MAX_COLUMNS, MAX_BASES = 20, 600, 600
_PER_LINE = 30
_LETTERED = 48
"""The most bases that fit side by side as letters."""
Cell = tuple[int, int]


@dataclass(frozen=True)
class Scores:
    """One table. Cells are `(row, column)`, and a value of None is left blank."""

    values: Sequence[Sequence[float | None]]
    arrows: Collection[tuple[Cell, Cell]] = ()
    """From a cell to a neighbour above or to the left."""
    path: Collection[Cell] = ()
    faulty: Collection[Cell] = ()


def score_tables(
    rows: Sequence[str], columns: Sequence[str], tables: Mapping[str, Scores], caption: str
) -> Figure | None:
    """Tables of one shape, each under its name. None if they are too large to read."""
    if max(len(rows), len(columns)) > MAX_SIDE:
        return None
    panels = [
        {
            "name": name,
            "cells": [
                (i, j, _brief(value), (i, j) in table.path, (i, j) in table.faulty)
                for i, row in enumerate(table.values)
                for j, value in enumerate(row)
                if value is not None
            ],
            "arrows": [(i, j, i - k, j - m) for (i, j), (k, m) in table.arrows],
        }
        for name, table in tables.items()
    ]
    pitch = 44 if any(table.arrows for table in tables.values()) else 36
    context = {"rows": rows, "columns": columns, "panels": panels, "pitch": pitch}
    return Figure("score_tables.svg", caption, context)


def _brief(value: float) -> str:
    text = f"{value + 0:.3g}" if abs(value) < 999.5 else "…"
    return (text if len(text) <= 5 else "…").replace("-", "−")


def alignment(top: str, bottom: str, caption: str) -> Figure | None:
    """Two rows with "-" for gaps. None unless they are equally long, and short enough."""
    if not 0 < len(top) == len(bottom) <= MAX_COLUMNS:
        return None
    columns = list(zip(top, bottom, strict=True))
    lines = [(at + 1, columns[at : at + _PER_LINE]) for at in range(0, len(top), _PER_LINE)]
    return Figure("alignment.svg", caption, {"lines": lines})


def arcs(
    sequence: str, pairs: Collection[Cell], caption: str, faulty: Collection[Cell] = ()
) -> Figure | None:
    """An arc over the sequence for each pair of positions, counted from 0."""
    if not 0 < len(sequence) <= MAX_BASES:
        return None
    step = min(22, 600 / len(sequence))

    def at(position: int) -> float:
        return round(12 + step * (position + 0.5), 1)

    shapes = [(at(i), at(j), round(step * (j - i) / 2, 1), (i, j) in faulty) for i, j in pairs]
    every = 5 if len(sequence) <= _LETTERED else 10 if len(sequence) <= 150 else 50
    context = {
        "arcs": shapes,
        "letters": [(at(n), base) for n, base in enumerate(sequence)] if step >= 6 else [],
        "size": round(min(13, 1.5 * step), 1),
        "ticks": [(at(n), n) for n in range(0, len(sequence), every)],
        "width": round(24 + step * len(sequence)),
        "base": round(6 + 0.6 * max((radius for _, _, radius, _ in shapes), default=0)),
    }
    return Figure("arcs.svg", caption, context)
