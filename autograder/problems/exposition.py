"""What worked solutions and feedback are made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from biograde.autograder.figures.figure import Figure

MAX_ROWS, MAX_COLUMNS = 40, 16


@dataclass(frozen=True)
class Table:
    """Shown up to 40 rows and 16 columns; pass whole arrays."""

    columns: Sequence[object]
    rows: Sequence[object]
    values: Any
    """A sequence of rows, or a 2-D array."""
    digits: int = 5

    def grid(self) -> list[list[str]]:
        """The cells as text, with the labels in the first row and column."""
        wide = ["…"] * (len(self.columns) > MAX_COLUMNS)
        grid = [["", *map(str, self.columns[:MAX_COLUMNS]), *wide]]
        for label, row in zip(self.rows[:MAX_ROWS], self.values, strict=False):
            cells = (
                f"{cell:.{self.digits}g}" if isinstance(cell, float) else str(cell)
                for cell in row[:MAX_COLUMNS]
            )
            grid.append([str(label), *cells, *wide])
        return grid + [["…"] * len(grid[0])] * (len(self.rows) > MAX_ROWS)


@dataclass(frozen=True)
class Step:
    text: str
    """Markdown with $mathematics$."""
    table: Table | None = None
    figure: Figure | None = None
