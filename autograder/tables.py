"""Tables as people save them: text with any usual separator and encoding, or Excel workbooks."""

import codecs
import csv
import gzip
import io
import math
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from pathlib import Path

from biograde.autograder.disk import MB, read_bounded, write_atomically
from biograde.autograder.errors import InputError

MAX_BYTES = 100 * MB
MAX_ROWS = 1_000_000
MAX_CELLS = 10_000_000
SEPARATORS = "\t;,"
"""In order of preference: a comma is the likeliest to stand inside a cell."""

_WORKBOOK = b"PK\x03\x04"
_GZIP = b"\x1f\x8b"
_BINARY = {
    _WORKBOOK: "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an old Excel or Word file",
    b"%PDF": "a PDF file",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x89HDF": "an HDF5 file",
    b"\x93NUMPY": "a numpy file",
    b"PAR1\x15": "a Parquet file",
    b"BAM\1": "a BAM file",
    b"RDX2\n": "an R data file",
    b"RDX3\n": "an R data file",
    b"X\n\0\0\0": "an R data file",
    b"BZh91AY": "a bzip2 archive",
    b"\xfd7zXZ": "an xz archive",
    b"7z\xbc\xaf": "a 7-Zip archive",
}
_R_ROW = re.compile(r'"[^"]*"( ("[^"]*"|[^\s",;]+))*\s*')
"""As R's write.table has it: quoted text, and single spaces between the cells."""
_FORMULA = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r])")
_PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_DECIMAL = re.compile(r"-?\d+([.,])\d+")

csv.field_size_limit(MAX_BYTES)


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str
    byte_order_mark: bytes


def decode(data: bytes) -> Decoded:
    """Text in the encoding that its byte-order mark names, else UTF-8, else Windows-1252."""
    from bs4.dammit import UnicodeDammit

    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16):  # the library would log a warning
        return Decoded("", "utf-8", b"")
    found = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"])
    mark = data[: len(data) - len(found.markup)]
    return Decoded(found.unicode_markup or "", found.original_encoding or "utf-8", mark)


def read_text(path: Path) -> str:
    """The file's text, with `\\n` for every kind of line end."""
    text = _decode_file(path, _unpacked(path)).text
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_rows(path: Path) -> list[list[str]]:
    """Every row's cells as text. Empty rows are kept, so `rows[i]` is the file's row `i + 1`."""
    data = _unpacked(path)
    if data.startswith(_WORKBOOK):
        from biograde.autograder import workbooks

        return workbooks.read_rows(path, data)
    text = _decode_file(path, data).text
    separator = _separator(text)
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS or text.count(separator) > MAX_CELLS:
        raise InputError(f"{path}: more than {MAX_ROWS:,} rows or {MAX_CELLS:,} cells.")
    rows: list[list[str]] = []
    try:
        rows.extend(_reader(_lines(text), separator))
    except csv.Error as error:
        raise InputError(
            f"{path}, row {len(rows) + 1}: a quotation mark is misplaced or never closed."
        ) from error
    if rows and "".join(rows[0]).rstrip(SEPARATORS) == "sep=":  # Excel's hint is not data
        rows[0] = []
    if separator == " " and len(rows) > 1 and len(rows[0]) == len(rows[1]) - 1:
        rows[0].insert(0, "")  # R writes no heading over the rows' names
    return rows


def parse_number(text: str) -> float:
    """A finite number. A comma is a decimal mark; digits may not be grouped."""
    try:
        number = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number) or "_" in text:
        raise ValueError(f"{text!r} is not a number")
    return number


def write_csv(path: Path, rows: Iterable[Sequence[str | float | None]]) -> None:
    write_atomically(path, csv_bytes(rows))


def csv_bytes(rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """UTF-8 in which text that a spreadsheet would run is guarded by an apostrophe."""
    out = io.StringIO()
    csv.writer(out).writerows([_cell(value) for value in row] for row in rows)
    return out.getvalue().encode(errors="replace")


def unguard(text: str) -> str:
    """The text that `write_csv` was given for this cell."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def copy_columns(
    source: Path,
    out: Path,
    kept: Sequence[int],
    *,
    header: int,
    changed: int,
    values: Mapping[int, str | Decimal],
) -> None:
    """Copy the `kept` columns of a table, with new values by row in the column `changed`.

    Rows and columns count as in `read_rows`, and the rows above `header` are copied whole.
    In a text file the other cells keep their bytes, and numbers take the file's decimal mark.
    """
    data = _unpacked(source)
    values = {row: _cell(v) if isinstance(v, str) else v for row, v in values.items()}
    if data.startswith(_WORKBOOK):
        from biograde.autograder import workbooks

        write_atomically(out, workbooks.copy_columns(source, data, kept, header, changed, values))
        return
    decoded = _decode_file(source, data)
    separator = _separator(decoded.text)
    lines = list(_lines(decoded.text))
    mark = _decimal_mark(_reader(lines, separator, strict=False), separator)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    records, start = [], 0
    for index, _ in enumerate(reader):
        record, start = "".join(lines[start : reader.line_num]), reader.line_num
        body = record.rstrip("\r\n")
        if index >= header and body:
            cells = _written_cells(body, separator)
            if index in values:
                value = values[index]
                text = value if isinstance(value, str) else str(value).replace(".", mark)
                cells += [""] * (changed + 1 - len(cells))
                quoted = separator in text or '"' in text + cells[changed]
                cells[changed] = '"' + text.replace('"', '""') + '"' if quoted else text
            ending = record[len(body) :]
            record = separator.join(cells[at] for at in kept if at < len(cells)) + ending
        records.append(record)
    encoded = "".join(records).encode(decoded.encoding, errors="replace")
    write_atomically(out, decoded.byte_order_mark + encoded)


def _decimal_mark(rows: Iterable[list[str]], separator: str) -> str:
    marks = Counter(found[1] for row in rows for cell in row if (found := _DECIMAL.fullmatch(cell)))
    usual = "," if separator == ";" else "."
    return max(".,", key=lambda mark: (marks[mark], mark == usual))


def _written_cells(record: str, separator: str) -> list[str]:
    """A record's cells as they stand in the file, with their quotation marks."""
    return re.findall(f'( *"(?:[^"]|"")*"|[^{separator}]*){separator}', record + separator)


def _unpacked(path: Path) -> bytes:
    data = read_bounded(path, MAX_BYTES)
    if not data.startswith(_GZIP):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: this gzip file is cut off or damaged.") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: unpacks to more than the limit of {MAX_BYTES // MB} MB.")
    return data


def _decode_file(path: Path, data: bytes) -> Decoded:
    for start, name in _BINARY.items():
        if data.startswith(start):
            raise InputError(f"{path}: not a text file, but {name}. Save it as CSV or plain text.")
    decoded = decode(data)
    if "\0" in decoded.text:
        raise InputError(f"{path}: not a text file. Save it as CSV in UTF-8.")
    return decoded


def _lines(text: str) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")


def _reader(lines: Iterable[str], separator: str, strict: bool = True) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(text: str) -> str:
    """The separator that splits the largest share of the first rows, and most evenly."""
    sample = list(islice((line for line in _lines(text[:MB]) if line.strip()), 100))
    if all(map(_R_ROW.fullmatch, sample[:-1] or sample)) and any('" ' in s[:-2] for s in sample):
        return " "

    def evidence(separator: str) -> float:
        rows = list(_reader(sample, separator, strict=False))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return (widths.total() + max(widths.values())) / len(rows) if widths else 0

    best = max(SEPARATORS, key=evidence)
    return best if evidence(best) else ","


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        value = value.replace("\0", "\N{REPLACEMENT CHARACTER}")  # or the file would not be text
        runs = _FORMULA.match(value) and not _PLAIN_NUMBER.fullmatch(value)
        return "'" + value if runs else value
    return "" if value is None else f"{value:.15g}"
