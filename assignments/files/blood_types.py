"""A table of blood types and their counts."""

import math
import re
from pathlib import Path

from biograde import InputError
from biograde.assignments.files import cells
from biograde.assignments.files.cells import Row, fault, quoted
from biograde.assignments.files.formats import TABLE, expect_format

TYPES = ("A", "B", "AB", "O")
MAX_PEOPLE = 999_999_999
_TYPE = re.compile(r"(?:BLOOD ?)?(?:TYPE|GROUP)?[ _]*(AB|A|B|O|0)\s*([-+−]?)")
_COUNT_HEADING = re.compile(r"(?i)\b(counts?|n|number|people)\b")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,'\s]\d{3})+")


def read_blood_counts(path: Path) -> dict[str, int]:
    """Keyed A, B, AB, O, in that order. Rhesus groups such as A+ and A- are added up."""
    expect_format(path, [TABLE], "blood types and their counts")
    found: dict[tuple[str, str], int] = {}
    for row in _entries(path, cells.filled_rows(path)):
        name, text = row.cell(0), row.cell(1)
        if name.lower().rstrip(":") in ("total", "sum", "all"):
            continue
        if not (blood := _TYPE.fullmatch(name.upper())):
            raise fault(path, row, f"{quoted(name)} is not a blood type: A, B, AB or O.")
        key = blood[1].replace("0", "O"), blood[2]
        if any(key[0] == seen and (key[1] == rh or not key[1] or not rh) for seen, rh in found):
            raise fault(path, row, f"type {name} is given twice.")
        found[key] = _count(path, row, text, f"the count of type {name}")
    counts = {blood: [n for (seen, _), n in found.items() if seen == blood] for blood in TYPES}
    if lacking := [blood for blood in TYPES if not counts[blood]]:
        raise InputError(f"{path}: type {lacking[0]} has no row. Add one, even if its count is 0.")
    if not 0 < sum(found.values()) <= MAX_PEOPLE:
        raise InputError(f"{path}: the counts must add up to between 1 and {MAX_PEOPLE:,}.")
    return {blood: sum(counts[blood]) for blood in TYPES}


def _type_columns(row: Row) -> list[int]:
    """A bare 0 is no evidence, since it may be a count."""
    names = (cell.strip().upper() for cell in row.cells)
    return [at for at, name in enumerate(names) if name != "0" and _TYPE.fullmatch(name)]


def _entries(path: Path, rows: list[Row]) -> list[Row]:
    """Rows of a type and its count, however the table is laid out."""
    start = next((at for at, row in enumerate(rows) if _type_columns(row)), None)
    if start is None:
        raise InputError(f"{path}: expected a table with the columns type and count.")
    first, columns = rows[start], _type_columns(rows[start])
    if len(columns) > 1:  # the types are the header
        if len(rows) != start + 2:
            raise fault(path, first, "exactly one row of counts must follow the types.")
        counts, named = rows[-1], range(columns[0] - (first.cell(0) == "0"), len(first.cells))
        return [Row(counts.number, [first.cell(at), counts.cell(at)]) for at in named]
    (column,) = columns
    while start and any(map(cells.is_number, rows[start - 1].cells[1:])):
        start -= 1
    header = rows[start - 1].cells if start and len(rows[start - 1].cells) > 1 else []
    width = len(header) or 2
    others = [at for at in range(width) if at != column]
    if len(others) > 1 and header:
        others = [at for at in others if _COUNT_HEADING.search(header[at])]
    if len(others) != 1:
        raise fault(path, rows[max(0, start - 1)], "head one column 'count', and one 'type'.")
    for row in rows[start:]:
        if len(row.cells) > width:
            raise fault(path, row, f"{len(row.cells)} cells, but the table has {width} columns.")
    return [Row(row.number, [row.cell(column), row.cell(others[0])]) for row in rows[start:]]


def _count(path: Path, row: Row, text: str, what: str) -> int:
    count = cells.number(re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else text)
    if math.isnan(count):
        raise fault(path, row, cells.no_number(text, what))
    if count < 0 or not count.is_integer() or re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        cause = "but must be a whole number of people, not negative, with no point in it."
        raise fault(path, row, f"{what} is {quoted(text)}, {cause}")
    return int(count)
