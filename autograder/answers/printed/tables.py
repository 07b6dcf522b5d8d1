"""Read a pandas Series or DataFrame as it is printed, copied from Jupyter's table, or as CSV."""

from __future__ import annotations

import csv
import re
from typing import Any

from ..plain import labelled

_SERIES_FOOTER = re.compile(r"(?:(?:Name|Length|Freq): .*, )?dtype: \S+")
_FRAME_FOOTER = re.compile(r"\[?\d+ rows [x×] \d+ columns\]?")
_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(\.\d+)?(e[-+]\d+)?")
_NAME = re.compile(r"[^\W\d][\w .-]*")
_WORDS = {"True": True, "False": False, "None": None, "<NA>": None}

Table = tuple[list[str], list[str], list[list[str]]]
"""The names of the columns, the names of the rows, and the cells."""


class CutShort(Exception):
    """Part of the value was left out of its printing."""


def read_table(text: str) -> Any:
    """ValueError if the text is not laid out as pandas does it."""
    lines = [line.rstrip(" ") for line in text.strip("\n").rstrip().split("\n")]
    if lines[-1].startswith("Categories ("):
        lines.pop()
    series = _SERIES_FOOTER.fullmatch(lines[-1])
    if series or _FRAME_FOOTER.fullmatch(lines[-1]):
        lines = "\n".join(lines[:-1]).rstrip().split("\n")
        if any(re.search(r"(?<!\S)\.{2,3}(?!\S)", line) for line in lines):
            raise CutShort
    if "\t" in lines[0]:
        columns, index, rows = _copied(lines)
    elif series:
        columns, index, rows = _series(lines)
    else:
        columns, index, rows = _frame(lines)
    if any(cell.endswith("...") for row in rows for cell in row):
        raise CutShort
    names = [_cell(name) for name in columns]
    values = [_cell(row[0]) if series else labelled(names, list(map(_cell, row))) for row in rows]
    return labelled([_cell(name) for name in index], values)


def read_csv(text: str) -> Any:
    """What `to_csv()` gives, printed or in quotes. ValueError if it has no clear header."""
    text = text.strip()
    if text[:1] == text[-1:] == "'":
        text = text[1:-1].replace("\\r", "").replace("\\n", "\n")
    try:
        header, *lines = csv.reader(text.strip().split("\n"), strict=True)
    except csv.Error as error:
        raise ValueError(text) from error
    if len(header) < 2 or {len(line) for line in lines} != {len(header)}:
        raise ValueError(header)
    names = [_cell(name) for name in header]
    rows = [[_cell(cell) if cell else None for cell in line] for line in lines]
    if not header[0]:  # This column is an index without a name.
        return labelled([row[0] for row in rows], [labelled(names[1:], row[1:]) for row in rows])
    is_named = all(_NAME.fullmatch(name) for name in header) and len(set(names)) == len(names)
    if not (is_named and any(type(cell) in (int, float, bool) for cell in rows[0])):
        raise ValueError(header)
    return [dict(zip(names, row)) for row in rows]


def _cell(text: str) -> Any:
    if number := _NUMBER.fullmatch(text):
        return float(text) if number.lastindex else int(text)
    return float(text) if text in ("NaN", "inf", "-inf") else _WORDS.get(text, text)


def _copied(lines: list[str]) -> Table:
    header, *rows = ([cell.strip() for cell in line.split("\t")] for line in lines if line)
    if rows and not any(rows[0][1:]):  # This row holds the name of the index.
        header, rows = header[-(len(rows[-1]) - 1) :], rows[1:]
    elif not header[0]:
        header = header[1:]
    if {len(row) for row in rows} != {len(header) + 1}:
        raise ValueError(header)
    return header, [row[0] for row in rows], [row[1:] for row in rows]


def _series(lines: list[str]) -> Table:
    if len(lines[0]) < len(lines[-1]):  # This line holds the name of the index.
        lines = lines[1:]
    gap = [gap for gap in _gaps(lines) if len(gap[0]) >= 3][-1]
    index = _index([line[: gap.start()] for line in lines], 2)
    return [], index, [[line[gap.end() :].strip()] for line in lines]


def _frame(lines: list[str]) -> Table:
    """A wide frame is printed in blocks, and all but the last have a backslash."""
    blocks = [_block(block.split("\n")) for block in "\n".join(lines).split("\n\n")]
    columns, index, rows = blocks[0]
    if len(blocks) > 1 and ("\\" not in lines[0] or any(b[1] != index for b in blocks)):
        raise ValueError(index)
    for more_columns, _, more_rows in blocks[1:]:
        columns += more_columns
        rows = [row + more for row, more in zip(rows, more_rows)]
    return columns, index, rows


def _block(lines: list[str]) -> Table:
    """Cells and the names of their columns are aligned on the right."""
    header, *rows = lines
    width = len(rows[-1])
    # A form strips the space before the first name.
    header = header.rstrip("\\ ")
    header = header.ljust(width) if header[0] == " " else header.rjust(width)
    index_is_named = len(rows[0]) < width
    if index_is_named:
        header = re.sub(r"^\S+", lambda name: " " * len(name[0]), header)
        rows = rows[1:]
    if {len(line) for line in [header, *rows]} != {width} or header[0] != " ":
        raise ValueError(header)
    gaps = _gaps([header, *rows])
    # Among columns with numbers of two digits, a single digit stands one place to the left.
    ends = [
        end
        for end in (gap.start() for gap in gaps)
        if all(row[end - 1] != " " for row in rows) and re.search(r"(\S|\d )$", header[:end][-2:])
    ]
    first_name = len(header) - len(header.lstrip())
    before = [gap for gap in gaps if gap.end() <= first_name]
    start = ([gap for gap in before if len(gap[0]) > 1] or before)[-1].start()
    if any(row[before[-1].end()] == "-" for row in rows):  # A minus sign narrows the gap.
        start = before[-1].start()
    spans = list(zip([start, *ends], [*ends, width]))
    columns, *cells = ([line[a:b].strip() for a, b in spans] for line in [header, *rows])
    # Typed rows of numbers may line up by chance.
    if any(" " in name and _NUMBER.fullmatch(name.split()[-1]) for name in columns):
        raise ValueError(header)
    return columns, _index([row[:start] for row in rows], 1), cells


def _gaps(lines: list[str]) -> list[re.Match[str]]:
    """The runs of places that are blank in every line."""
    inked = "".join(" " if set(place) == {" "} else "x" for place in zip(*lines))
    return list(re.finditer(r"(?<=x) +(?=x)", inked))


def _index(lines: list[str], gap_width: int) -> list[str]:
    """An index of several levels leaves out a label that repeats the one above."""
    several = gap_width > 1 or any(line[0] == " " for line in lines)
    cuts = [gap.end() for gap in _gaps(lines) if several and len(gap[0]) >= gap_width]
    labels, above = [], [""] * (len(cuts) + 1)
    for line in lines:
        levels = [line[a:b].strip() for a, b in zip([0, *cuts], [*cuts, len(line)])]
        above = [level or earlier for level, earlier in zip(levels, above)]
        labels.append(",".join(above))
    return labels
