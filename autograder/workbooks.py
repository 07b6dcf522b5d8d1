"""The Excel side of `tables`, apart because openpyxl is slow to import."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

import openpyxl

from biograde.autograder.disk import MB
from biograde.autograder.errors import InputError

MAX_UNPACKED_BYTES = 200 * MB
MAX_CELLS = 5_000_000
_OTHER_ZIPS = {
    "content.xml": "an OpenDocument file",
    "word/document.xml": "a Word document",
    "Index/Document.iwa": "a Numbers or Pages file",
}


def read_rows(path: Path, data: bytes) -> list[list[str]]:
    with _opened(path, data) as book:
        return _table(path, book)[1]


def copy_columns(
    path: Path,
    data: bytes,
    kept: Sequence[int],
    header: int,
    changed: int,
    values: Mapping[int, str | Decimal],
) -> bytes:
    """A new workbook of plain values, since a formula may refer to a column that is left out."""
    copy = openpyxl.Workbook()
    sheet = copy.worksheets[0]
    with _opened(path, data) as book:
        title, _ = _table(path, book)
        sheet.title = title
        for index, row in enumerate(book[title].iter_rows()):
            for place, at in enumerate(kept if index >= header else range(len(row))):
                cell = sheet.cell(index + 1, place + 1)
                if at == changed and index in values:
                    cell.value, cell.number_format = values[index], "0.00"
                elif at < len(row) and row[at].value is not None:
                    cell.value, cell.number_format = row[at].value, row[at].number_format
                if cell.data_type == "f":  # openpyxl takes any text after "=" for a formula.
                    cell.data_type = "s"
    out = io.BytesIO()
    copy.save(out)
    return out.getvalue()


@contextmanager
def _opened(path: Path, data: bytes) -> Iterator[Any]:
    try:
        entries = zipfile.ZipFile(io.BytesIO(data)).infolist()
        names = {entry.filename for entry in entries}
        if not any(name.startswith("xl/") for name in names):
            found = (kind for name, kind in _OTHER_ZIPS.items() if name in names)
            raise InputError(f"{path}: this is {next(found, 'a zip archive')}. Give CSV or .xlsx.")
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            raise InputError(f"{path}: unpacks to more than {MAX_UNPACKED_BYTES // MB} MB.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            yield openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"{path}: not a readable .xlsx workbook. Save it as CSV.") from error


def _table(path: Path, book: Any) -> tuple[str, list[list[str]]]:
    """The sheet that was in front when the file was saved or, if it is empty, the first other."""
    for sheet in sorted(book.worksheets, key=lambda sheet: sheet is not book.active):
        sheet.reset_dimensions()  # some exporters state a wrong size
        rows, cells = [], 0
        for row in sheet.iter_rows():
            cells += len(row) + 1
            if cells > MAX_CELLS:
                raise InputError(f"{path}: more than {MAX_CELLS:,} cells. Save it as CSV.")
            rows.append([_text(cell) for cell in row])
        if any(map(any, rows)):
            width = max(map(len, rows))
            if width * len(rows) <= MAX_CELLS:  # as Excel pads them in a CSV file
                rows = [row + [""] * (width - len(row)) for row in rows]
            return sheet.title, rows
    return "", []


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is int and re.fullmatch("0+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else str(value)
