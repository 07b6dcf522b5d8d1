"""What the table readers share: rows that know their place in the file, numbers, and names."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from biograde import InputError, parse_number, read_rows, read_text

WORKBOOKS = (".xlsx", ".xlsm")
TOTALS = ("total", "total:", "totals", "sum", "mean", "average")
NOTES = ("remark", "remarks", "note", "notes", "comment", "comments")
_MISSING = {"", "-", "–", "—", "*", "?", "na", "n/a", "#n/a", "nan", "null"}
_DECIMAL = r"[{0}](?:(?!\d{{3}}(?![\deE]))|(?<=\d{{4}}.)|(?<=(?<!\d)0.)|(?<!\d.))"
"""A mark that cannot stand between thousands."""


class Row(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


def fault(path: Path, row: Row, cause: str) -> InputError:
    return InputError(f"{path}, row {row.number}: {cause}")


def quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:39] + "…")


def filled_rows(path: Path) -> list[Row]:
    """The rows that hold anything but a comment, without the empty cells around the table."""
    rows = []
    for place, cells in enumerate(read_rows(path), 1):
        while cells and not cells[-1].strip():
            cells.pop()
        if cells and not cells[0].startswith("# "):
            rows.append(Row(place, cells))
    if not rows:
        raise InputError(f"{path}: the file is empty.")
    wide = [row for row in rows if len(row.cells) > 1]
    margin = min((next(i for i, c in enumerate(row.cells) if c.strip()) for row in wide), default=0)
    return [Row(row.number, row.cells[margin:]) for row in wide] if margin else rows


def table_rows(path: Path) -> list[Row]:
    """The filled rows of a table whose cells may also be parted by spaces alone."""
    rows = filled_rows(path)
    if all(len(row.cells) == 1 for row in rows):
        return [Row(row.number, row.cells[0].split()) for row in rows]
    return rows


def number(text: str) -> float:
    """NaN unless the text is a finite number."""
    try:
        return parse_number(text)
    except ValueError:
        return math.nan


def is_number(text: str) -> bool:
    return not math.isnan(number(text))


def is_missing(text: str) -> bool:
    return text.strip().lower() in _MISSING


def holds_numbers(rows: Sequence[Row], column: int) -> bool:
    texts = [row.cell(column) for row in rows if not is_missing(row.cell(column))]
    return 2 * sum(map(is_number, texts)) > len(texts)


def without_footer(rows: Sequence[Row]) -> list[Row]:
    """Without the totals and footnotes that end a table."""
    body = list(rows)
    while body and (body[-1].cell(0).lower() in TOTALS or _is_footnote(body[-1])):
        body.pop()
    return body


def _is_footnote(row: Row) -> bool:
    return len(row.cells) == 1 and " " in row.cell(0)


def name_and_numbers(line: str) -> list[str]:
    """The cells of a line that is parted by spaces. The name runs up to the first number."""
    words = line.split()
    values = (at for at, word in enumerate(words) if at and (is_number(word) or is_missing(word)))
    end = next(values, len(words))
    return [" ".join(words[:end]), *words[end:]]


def no_number(text: str, what: str) -> str:
    return f"{what} is missing." if is_missing(text) else f"{what} is {quoted(text)}, not a number."


def numbers(path: Path, rows: Sequence[Row], width: int) -> NDArray[np.float64]:
    """A table with NaN wherever there is no finite number. No row may be wider than `width`."""
    lines = ["\t".join(row.cells) for row in rows]
    _require_plain_marks(path, rows, lines)
    table = np.full((len(rows), width), np.nan)
    for values, (_, cells), line in zip(table, rows, lines, strict=True):
        # numpy is the quick way, but would read 1_000 and stops at the first gap.
        plain = line.replace(",", ".").replace("_", "?")
        texts = cells if plain == line else plain.split("\t")
        try:
            values[: len(cells)] = [text or "nan" for text in texts] if "" in texts else texts
        except ValueError:
            values[: len(cells)] = [number(cell) if cell else math.nan for cell in cells]
    table[np.isinf(table)] = np.nan
    return table


def _require_plain_marks(path: Path, rows: Sequence[Row], lines: Sequence[str]) -> None:
    """A comma or point marks decimals, unless the whole table suggests that it groups thousands."""
    marks = [mark for mark in ",." if any(mark in line for line in lines)]
    if not marks:
        return
    mark = marks[0]
    if len(marks) == 1 and (
        any(map(re.compile(_DECIMAL.format(mark)).search, lines))
        or all(mark in cell or not cell.strip("0 -") for row in rows for cell in row.cells)
        # Where points group thousands, spreadsheets part the cells with semicolons.
        or (mark == "." and (path.suffix.lower() in WORKBOOKS or ";" not in read_text(path)))
    ):
        return
    row, cell = next((row, cell) for row in rows for cell in row.cells if mark in cell)
    raise fault(
        path,
        row,
        f"the {mark!r} in {quoted(cell)} could mark decimals or thousands. Save the numbers with "
        "one kind of decimal mark and no thousands separator.",
    )


def distinct_names(path: Path, rows: Sequence[Row], names: Sequence[str], what: str) -> list[str]:
    """The names, one from each row."""
    first: dict[str, Row] = {}
    for row, name in zip(rows, names, strict=True):
        if not name:
            raise fault(path, row, f"the {what} has no name.")
        if re.search(r"[\x00-\x1f\x7f-\x9f]", name):
            raise fault(path, row, f"the name {quoted(name)} holds a line break or control code.")
        if name in first:
            where = "this row" if first[name] is row else f"row {first[name].number}"
            raise fault(path, row, f"the {what} {quoted(name)} is already in {where}.")
        first[name] = row
    return list(first)
