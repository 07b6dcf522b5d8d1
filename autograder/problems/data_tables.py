"""A problem's data as tables that a person can read.

A field declares the labels of its rows, then of its columns, as in
`Annotated[Distances, "taxa", "taxa"]`. Each is the name of a field or property of the record, a
tuple of the labels themselves, or None. An axis without labels is numbered from 1.
"""

import json
import re
import textwrap
import typing
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from biograde.autograder.answers.kind import clip
from biograde.autograder.problems.exposition import MAX_COLUMNS, MAX_ROWS, Step, Table
from biograde.autograder.problems.files import File
from biograde.autograder.problems.loaders import is_table
from biograde.autograder.problems.records import fields_of

MAX_LINE = 1000
_SHORT_TEXT = 20
_FILE_LINES = 8
Axis = str | Sequence[object] | None


def data_tables(record: Any) -> list[Step]:
    """The fields that fit in a line together, and then each other field on its own."""
    declared = _declared_axes(type(record))
    in_line, steps = [], []
    for name, field in fields_of(record).items():
        if field is None:  # A field that was added after this data was stored is None.
            continue
        if isinstance(field, File) or is_table(field):
            steps.append(_file(name, field) if isinstance(field, File) else _frame(name, field))
            continue
        value = _listed(field)
        axes = [*declared.get(name, ()), None, None]
        is_labels = any(name in each for each in declared.values())
        if is_labels or (_is_brief(value) and name not in declared):
            in_line.append(_code(f"{name} = {clip(_text(value), MAX_LINE)}"))
        else:
            rows, columns = (
                _listed(getattr(record, axis, None)) if isinstance(axis, str) else axis
                for axis in axes[:2]
            )
            steps.append(_field(name, value, rows, columns))
    return [Step("; ".join(in_line))] * bool(in_line) + steps


def _declared_axes(record: type) -> dict[str, list[Axis]]:
    try:
        hints = typing.get_type_hints(record, include_extras=True)
    except NameError:  # A type that is imported only for the type checker cannot be looked up.
        return {}
    return {
        name: [axis for axis in hint.__metadata__ if isinstance(axis, str | tuple | list | None)]
        for name, hint in hints.items()
        if typing.get_origin(hint) is typing.Annotated
    }


def _listed(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, set | frozenset):
        return sorted(value)
    return list(value) if isinstance(value, tuple) else value


def _is_brief(value: Any) -> bool:
    """A number, a word, an empty dict, or a few single letters."""
    if isinstance(value, list):
        return len(value) <= MAX_COLUMNS and all(isinstance(v, str) and len(v) < 2 for v in value)
    if isinstance(value, str):
        return len(value) <= _SHORT_TEXT
    return not (isinstance(value, dict) and value)


def _field(name: str, value: Any, rows: Any, columns: Any) -> Step:
    if not value or not isinstance(value, list | dict):
        return _lines(name, textwrap.wrap(_cell(value)[: 61 * (MAX_ROWS + 1)], 60))
    items = [_listed(item) for item in (value.values() if isinstance(value, dict) else value)]
    labels = list(map(_label, value)) if isinstance(value, dict) else _labels(rows, len(items))
    if all(isinstance(item, str) for item in items):
        width = max(map(len, labels[:MAX_ROWS]))
        lines = (f"{label:>{width}}  {item}" for label, item in zip(labels, items, strict=True))
        return _lines(name, lines)
    if all(isinstance(item, dict) for item in items):
        keys = list(dict.fromkeys(key for item in items for key in item))
        cells = ([item.get(key, "") for key in keys] for item in items)
        return _table(name, list(map(_label, keys)), labels, cells)
    if all(isinstance(item, list) for item in items):
        width = max(map(len, items))
        cells = (item + [""] * (width - len(item)) for item in items)
        return _table(name, _labels(columns, width), labels, cells)
    if len(items) <= MAX_COLUMNS:
        return _table(name, labels, [""], [items])
    return _table(name, [name], labels, ([item] for item in items))


def _file(name: str, file: File) -> Step:
    start = file.content[: MAX_LINE * _FILE_LINES].decode(errors="ignore").splitlines()
    more = ["…"] * (len(start) > _FILE_LINES)
    return _lines(f'{name} = "{file}"', [*start[:_FILE_LINES], *more])


def _frame(name: str, table: Any) -> Step:
    rows = (list(row) for row in table.iloc[:MAX_ROWS].itertuples(index=False))
    return _table(name, list(map(_label, table.columns)), list(map(_label, table.index)), rows)


def _labels(declared: Any, count: int) -> list[str]:
    """Numbers are never wrong, so they also stand in for labels that do not fit."""
    fits = isinstance(declared, Sequence | Mapping) and len(declared) == count
    return list(map(_label, declared if fits else range(1, count + 1)))


def _table(name: str, columns: list[str], rows: list[str], values: Iterable[list[Any]]) -> Step:
    cells = [list(map(_cell, row[:MAX_COLUMNS])) for row in islice(values, MAX_ROWS)]
    cut = len(rows) > MAX_ROWS or len(columns) > MAX_COLUMNS
    size = f", the start of {len(rows):,} rows by {len(columns):,} columns" * cut
    return Step(f"`{name}`{size}:", Table(columns, rows, cells))


def _lines(name: str, lines: Iterable[str]) -> Step:
    shown = [clip(" ".join(line.splitlines()), MAX_LINE) for line in islice(lines, MAX_ROWS + 1)]
    shown[MAX_ROWS:] = ["…"] * (len(shown) > MAX_ROWS)
    return Step(f"`{name}`:\n\n" + "".join(f"    {line}\n" for line in shown))


def _label(key: Any) -> str:
    return ", ".join(map(_cell, key)) if isinstance(key, tuple) else _cell(key)


def _cell(value: Any) -> str:
    if type(value) in (str, int):  # Most cells are, and every student's page has hundreds.
        return str(value)
    return value if isinstance(value, str) else clip(_text(value), MAX_LINE)


def _text(value: Any) -> str:
    """Data keeps its digits, since answers are worked out from it."""
    match value := _listed(value):
        case float():
            return f"{value:.12g}"
        case str():
            return json.dumps(value, ensure_ascii=False)
        case list():
            return f"[{', '.join(map(_text, value))}]"
    return str(value)


def _code(text: str) -> str:
    """A Markdown code span, whatever backticks the text holds."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if len(fence) > 1 else f"`{text}`"
