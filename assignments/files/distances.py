"""A labelled distance matrix, from a table, a tree program's file or an alignment."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import compress
from pathlib import Path

import numpy as np

from biograde import InputError, read_text
from biograde.assignments.files import cells, pairwise, tree_programs
from biograde.assignments.files.cells import Row, fault, quoted
from biograde.assignments.files.formats import TABLE, expect_format, plain_name
from biograde.assignments.files.pairwise import MAX_DISTANCE, Labelled, check_taxa
from biograde.assignments.files.sequences import ALIGNMENT_FORMATS
from biograde.reference.distances import Distances

_FORMATS = (TABLE, "MEGA", *ALIGNMENT_FORMATS)
_FILLER = re.compile(r"[xX]+|\W*")
"""What people put into the half of a matrix that they do not use."""


def read_distances(path: Path) -> Labelled:
    """The taxa, and their symmetric matrix with zeros on its diagonal."""
    format = expect_format(path, _FORMATS, "distances or an alignment")
    if format == "MEGA":
        return _matrix(path, tree_programs.mega_rows(path, read_text(path)))
    if format == "NEXUS" and (rows := tree_programs.nexus_rows(path, read_text(path))):
        return _matrix(path, rows)
    if format != TABLE:
        return pairwise.from_alignment(path)
    if plain_name(path).suffix.lower() not in (".csv", ".xls", ".ods", *cells.WORKBOOKS):
        text = read_text(path)
        if re.match(r"\s*[1-9]\d{0,8}[ \t]*\n", text):
            *readings, last = tree_programs.phylip_readings(path, text)
            for reading in readings:
                with suppress(InputError):
                    return _matrix(path, reading)
            return _matrix(path, last)
    rows = cells.filled_rows(path)
    pairs = pairwise.pair_rows(rows)
    return pairwise.from_pairs(path, pairs) if pairs else _from_table(path, rows)


def _from_table(path: Path, rows: list[Row]) -> Labelled:
    if all(len(row.cells) == 1 for row in rows):
        rows = _parted_by_spaces(rows)
    header, body = _without_notes(*_header_and_body(path, rows))
    labels = [row.cell(0) for row in body]
    heads = [cell.strip() for cell in header.cells] if header else []
    nameless = all(cells.is_missing(label) or cells.is_number(label) for label in labels)
    if nameless and not set(labels) <= set(heads):
        if len(heads) != len(body) or not all(heads):
            raise fault(path, body[0], "put each taxon's name before its distances.")
        named = zip(heads, body, strict=True)
        return _matrix(path, [Row(row.number, [name, *row.cells]) for name, row in named])
    if header is None:
        return _matrix(path, body)
    has_corner = heads[0] not in labels
    spellings = {label.casefold(): label for label in labels} | {label: label for label in labels}
    heads = [spellings.get(head) or spellings.get(head.casefold(), head) for head in heads]
    return _matrix(path, body, Row(header.number, heads[has_corner:]))


def _parted_by_spaces(rows: list[Row]) -> list[Row]:
    """A line of names alone is a header if it lists the rows' names. Else it is one name."""
    parted = [Row(row.number, cells.name_and_numbers(row.cells[0])) for row in rows]
    names = {row.cell(0) for row in parted if len(row.cells) > 1}
    return [
        Row(at, words) if len(words := line.split()) > 2 and names & set(words[1:]) else row
        for (at, [line]), row in zip(rows, parted, strict=True)
    ]


def _without_notes(header: Row | None, body: list[Row]) -> tuple[Row | None, list[Row]]:
    """Leave out columns of text, totals, and lines of text below the matrix."""
    if header is None:
        return header, body
    heads = {text.strip().casefold() for text in header.cells}
    while len(body) > 1:
        last = body[-1].cell(0).casefold()
        is_note = len(body[-1].cells) == 1 and " " in last and last not in heads
        if not is_note and last not in cells.TOTALS:
            break
        body = body[:-1]
    labels = {row.cell(0).casefold() for row in body}
    shift = header.cell(0).casefold() in labels  # The header has no cell over the names.

    def is_extra(column: int) -> bool:
        heading = header.cell(column - shift).casefold()
        if not column or heading in labels:
            return False
        texts = (row.cell(column) for row in body)
        worded = any(map(_is_text, texts)) and not cells.holds_numbers(body, column)
        return worded or heading in (*cells.NOTES, *cells.TOTALS)

    extra = set(filter(is_extra, range(max(len(row.cells) for row in (header, *body)) + shift)))

    def kept(row: Row, first: int = 0) -> Row:
        texts = [text for column, text in enumerate(row.cells, first) if column not in extra]
        while len(texts) > 1 and not texts[-1].strip():
            texts.pop()
        return Row(row.number, texts)

    return (kept(header, shift), list(map(kept, body))) if extra else (header, body)


def _is_text(text: str) -> bool:
    return not (_FILLER.fullmatch(text) or cells.is_missing(text) or cells.is_number(text))


def _header_and_body(path: Path, rows: list[Row]) -> tuple[Row | None, list[Row]]:
    """Whatever stands above both is a title."""
    start = next((at for at, r in enumerate(rows) if any(map(cells.is_number, r.cells[1:]))), None)
    if start is None:
        raise InputError(f"{path}: no row holds a taxon's name and then its distances.")
    first = [cell.strip() for cell in rows[start].cells]
    if first[not cells.is_number(first[0]) :] == [row.cell(0) for row in rows[start + 1 :]]:
        return rows[start], rows[start + 1 :]  # the taxa are numbered
    # A lower triangle without a diagonal begins with a row that holds only a name.
    values = [cells.number(cell) for cell in first[1:] if cells.is_number(cell)]
    if start and all(map(cells.is_missing, rows[start - 1].cells[1:])):
        listed = start > 1 and rows[start - 1].cell(0) in map(str.strip, rows[start - 2].cells)
        start -= listed or (len(values) == 1 and values[0] != 0)
    has_header = start and len(rows[start - 1].cells) >= max(3, len(rows) - start - 1)
    return rows[start - 1] if has_header else None, rows[start:]


def _matrix(path: Path, body: Sequence[Row], header: Row | None = None) -> Labelled:
    """Each row is a name and its distances. Without a header, the columns follow the rows."""
    names = cells.distinct_names(path, body, [row.cell(0) for row in body], "taxon")
    check_taxa(path, max(len(names), len(header.cells) if header else 0, 3))
    taxa = columns = names
    if header:
        columns = cells.distinct_names(path, [header] * len(header.cells), header.cells, "taxon")
        taxa = _all_taxa(path, body, header, names, columns)
    if len(taxa) < 3 or len(body) < 2:
        raise InputError(f"{path}: only {len(names)} taxa have a row; a matrix needs at least 3.")
    rows = [Row(row.number, row.cells[1:]) for row in body]
    for row in rows:
        if len(row.cells) > len(columns):
            raise fault(path, row, f"{len(row.cells)} distances, but only {len(columns)} taxa.")
    if len(rows[-1].cells) <= 1 and len(rows[1].cells) < len(rows[0].cells):
        # An upper triangle whose rows start at the left edge.
        rows = [Row(at, [""] * (len(columns) - len(texts)) + texts) for at, texts in rows]
    place = {taxon: at for at, taxon in enumerate(taxa)}
    table = np.full((len(taxa), len(taxa)), np.nan)
    where = np.ix_([place[name] for name in names], [place[name] for name in columns])
    table[where] = cells.numbers(path, rows, len(columns))
    return taxa, _symmetric(path, taxa, table, dict(zip(names, rows, strict=True)), columns)


def _all_taxa(
    path: Path, body: Sequence[Row], header: Row, names: list[str], columns: list[str]
) -> list[str]:
    """A triangle without a diagonal may leave out its empty row, its empty column or both."""
    if names[:-1] == columns[1:] and len(body[0].cells) == 2:
        return [columns[0], *names]
    if columns[1:] == names and len(body[0].cells) == 2:
        return columns
    last = [cell for cell in body[-1].cells[1:] if not cells.is_missing(cell)]
    if columns[:-1] in (names, names[1:]) and len(last) == 1:
        return list(dict.fromkeys(names + columns))
    if columns not in (names[1:], names[:-1]):
        for row, name in zip(body, names, strict=True):
            if name not in columns:
                raise fault(path, row, f"the taxon {quoted(name)} is not in the header.")
        if lacking := [name for name in columns if name not in names]:
            raise fault(path, header, f"the taxon {quoted(lacking[0])} has no row.")
    return names


def _symmetric(
    path: Path, taxa: list[str], table: Distances, rows: dict[str, Row], columns: list[str]
) -> Distances:
    def text(i: int, j: int) -> str:
        given = taxa[i] in rows and taxa[j] in columns
        return rows[taxa[i]].cell(columns.index(taxa[j])) if given else ""

    def refuse(wrong: np.ndarray, cause: str = "") -> None:
        if wrong.any():
            i, j = divmod(int(wrong.argmax()), len(taxa))
            what = f"the distance from {quoted(taxa[i])} to {quoted(taxa[j])}"
            told = f"{what} is {text(i, j)}, {cause.format(back=text(j, i))}"
            row = rows.get(taxa[i]) or rows[taxa[j]]
            raise fault(path, row, told if cause else cells.no_number(text(i, j), what))

    at = list(map(taxa.index, columns))
    diagonal, lower = np.eye(len(taxa), dtype=bool), np.tri(len(taxa), k=-1, dtype=bool)
    gaps, filled = np.isnan(table), np.abs(table) > 0
    # A triangle's other half is blank, or all zeros.
    halves = [half for half in (lower, lower.T) if filled[half].any()]
    needed = np.any(halves or [lower if gaps[lower.T].any() else lower.T], axis=0)
    refuse(gaps & (needed if gaps[diagonal].all() else needed | diagonal))
    # Text where no distance is needed may be the rest of a name.
    wordy = np.zeros_like(gaps)
    for i, taxon in enumerate(taxa):
        if taxon in rows and any(map(_is_text, set(compress(rows[taxon].cells, gaps[i, at])))):
            wordy[i] = [_is_text(text(i, j)) for j in range(len(taxa))]
    refuse(wordy)
    refuse(table < 0, "which is negative.")
    refuse(table > MAX_DISTANCE, f"which is above {MAX_DISTANCE:g}.")
    refuse(filled & diagonal, "but must be 0.")
    table = np.where(needed, table, np.where(diagonal, 0, table.T))
    unequal = np.abs(table - table.T) > 1e-9 * table.max()
    refuse(unequal & lower, "but {back} the other way. The matrix must be symmetric.")
    return np.where(lower, table, table.T)
