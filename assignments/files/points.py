"""Points to cluster: a row for each, and a column for each coordinate."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from biograde import InputError
from biograde.assignments.files import cells
from biograde.assignments.files.cells import Row, fault, quoted
from biograde.assignments.files.expression import MAX_READING
from biograde.assignments.files.formats import TABLE, expect_format

_LABEL = re.compile(
    r"(?i)(entrez|ncbi|ensembl|hgnc)?[\W_]*(gene|probe(set)?|point|cell|sample|row|locus)?[\W_]*"
    r"(id|name|symbol|no\.?|number)?|.*[\W_](id|name)|index|label|class|cluster|accession"
)
_AXIS = re.compile(r"[^\W\d]|.*\d.*")
_FEW = 4
_TOP = 50


def read_points(path: Path) -> NDArray[np.float64]:
    """Columns of text, and those headed as names or labels, are no coordinates."""
    expect_format(path, [TABLE], "points")
    header, body = _split(path, cells.without_footer(cells.table_rows(path)))
    width = len(header.cells or body[0].cells)
    columns = [
        column
        for column in range(width)
        if cells.holds_numbers(body[:_TOP], column)
        and not (header.cells and _LABEL.fullmatch(header.cell(column)))
        and header.cell(column).lower() not in (*cells.TOTALS, *cells.NOTES)
    ]
    if not columns:
        raise fault(path, body[0], "no column holds coordinates.")
    if len(body) * len(columns) > 10 * sum(len(row.cells) for row in body):
        raise fault(path, body[0], "the first rows are far wider than those below them.")
    for row in body:
        if any(map(cells.is_number, row.cells[width:])):
            raise fault(path, row, f"{len(row.cells)} cells, but the first row has {width}.")
    if _may_be_names(header, body, columns):
        heading = quoted(header.cell(0)) if header.cells else "the first column"
        cause = f"{heading} could hold the points' names or a coordinate."
        raise fault(path, body[0], f"{cause} Head it id, or x if it is a coordinate.")
    chosen = [Row(row.number, [row.cell(column) for column in columns]) for row in body]
    points = cells.numbers(path, chosen, len(columns))
    if not (usable := np.abs(points) <= MAX_READING).all():
        at, axis = divmod(int(usable.argmin()), len(columns))
        text, what = chosen[at].cell(axis), f"coordinate {axis + 1}"
        too_large = f"{what} is beyond {MAX_READING:g}."
        raise fault(
            path, body[at], too_large if cells.is_number(text) else cells.no_number(text, what)
        )
    return points


def _split(path: Path, rows: list[Row]) -> tuple[Row, list[Row]]:
    """The header, which has no cells if there is none, and the body."""
    numeric = (at for at, row in enumerate(rows[:_TOP]) if any(map(cells.is_number, row.cells)))
    if (start := next(numeric, None)) is None:
        raise InputError(f"{path}: expected a table with a row of numbers for each point.")
    body, width = rows[start:], len(rows[start].cells)
    # A row of units may stand under the header, and a title over it.
    above = max(reversed(rows[:start]), key=_filled, default=Row(0, []))
    if len(above.cells) == width - 1 > 1 and not _LABEL.fullmatch(above.cell(0)):
        return Row(above.number, ["", *above.cells]), body  # R writes no heading over the names.
    if len(above.cells) >= width:
        return above, body
    if _LABEL.fullmatch(body[0].cell(0)) and body[1:]:  # The headings are numbers, such as hours.
        return body[0], body[1:]
    if _may_be_a_heading(body):
        cause = f"{quoted(' '.join(body[0].cells))} could be a point or a heading."
        raise fault(path, body[0], f"{cause} Make the first row a header of words, such as x, y.")
    return Row(0, []), body


def _may_be_names(header: Row, body: list[Row], columns: list[int]) -> bool:
    """A first column of whole numbers that all differ, beside columns of decimals."""
    if columns[0] or len(columns) < 2 or len(body) <= _FEW or _AXIS.fullmatch(header.cell(0)):
        return False
    whole = [all(row.cell(at).lstrip("-").isdecimal() for row in body[:_TOP]) for at in columns]
    return whole[0] and not any(whole[1:]) and len({row.cell(0) for row in body}) == len(body)


def _filled(row: Row) -> int:
    return sum(bool(text.strip()) for text in row.cells)


def _may_be_a_heading(body: list[Row]) -> bool:
    """Whole numbers over decimals: rising ones, or k and the dimension as Rosalind has them."""
    first, *rest = ([t.strip() for t in row.cells if cells.is_number(t)] for row in body[:_TOP])
    if not (rest and "".join(first).isdecimal()) or any("".join(row).isdecimal() for row in rest):
        return False
    numbers = list(map(cells.number, first))
    return numbers[1:] == [len(rest[0])] or (len(first) > 1 and numbers == sorted(set(numbers)))
