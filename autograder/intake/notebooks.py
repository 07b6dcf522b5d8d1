"""The cells of a notebook file, however old or damaged."""

import json
import re
from collections.abc import Sequence
from typing import Any

import msgspec

from biograde.autograder.disk import MB
from biograde.autograder.intake.model import Cell, Document

MAX_CELLS = 5_000
MAX_SOURCE = 5 * MB
MAX_SALVAGED_BYTES = 20 * MB
_MAX_GAPS = 20

_CELL_LIST = re.compile(r'"cells"\s*:\s*\[')
_CELL_START = re.compile(r'\{\s*"(?:cell_type|attachments)"')
_BETWEEN_CELLS = re.compile(r"[\s,]*")


class UnreadableFile(Exception):
    """Why a file cannot be graded. The message follows the file's name."""


class _CellMetadata(msgspec.Struct, frozen=True):
    id: str | None = None  # where Colab keeps it


class _Cell(msgspec.Struct):
    cell_type: str
    source: msgspec.Raw  # so that its size is known before it is built
    id: str | None = None
    metadata: _CellMetadata = _CellMetadata()


class _NotebookJson(msgspec.Struct):
    cells: list[_Cell]
    metadata: dict[str, msgspec.Raw] = {}


_DECODER = msgspec.json.Decoder(_NotebookJson)
_SOURCE = msgspec.json.Decoder(str | list[str])


def read_notebook(data: bytes, labels: Sequence[str] = ()) -> Document:
    try:
        notebook = _DECODER.decode(data)
        check_size(len(notebook.cells), sum(len(cell.source) for cell in notebook.cells))
        cells = [
            _cell(cell.cell_type, _SOURCE.decode(cell.source), cell.id or cell.metadata.id)
            for cell in notebook.cells
        ]
        given = notebook.metadata.keys() & labels
        found = {key: msgspec.json.decode(notebook.metadata[key], type=str) for key in given}
    except (msgspec.DecodeError, ValueError, RecursionError):
        return _salvage(data, labels)
    return Document(cells, found)


def check_size(cells: int, source: int = 0) -> None:
    if cells > MAX_CELLS or source > MAX_SOURCE:
        raise UnreadableFile(
            f"has more than {MAX_CELLS:,} cells, or more than {MAX_SOURCE // MB} MB in its cells."
        )


def _salvage(data: bytes, labels: Sequence[str]) -> Document:
    """Read cell by cell. This also serves formats 2 and 3, which have a list a worksheet."""
    if len(data) > MAX_SALVAGED_BYTES:
        raise UnreadableFile(
            "is damaged and too large to repair. Clear its outputs and save it again."
        )
    text = data.decode(json.detect_encoding(data), errors="replace")
    decoder = json.JSONDecoder(strict=False)
    cells: list[Cell] = []
    gaps = 0
    found = _CELL_LIST.search(text)
    at = found.end() if found else None
    while at is not None and gaps < _MAX_GAPS:
        at = space.end() if (space := _BETWEEN_CELLS.match(text, at)) else at
        if text.startswith("]", at):
            found = _CELL_LIST.search(text, at)
            at = found.end() if found else None
            continue
        try:
            value, at = decoder.raw_decode(text, at)
            cells.append(_loose_cell(value))
        except (ValueError, TypeError, AttributeError, RecursionError):
            gaps += 1
            found = _CELL_START.search(text, at + 1)
            at = found.start() if found else None
        check_size(len(cells))
    if not cells:
        raise UnreadableFile("is cut off or damaged: no cell of a notebook can be read from it.")
    values = {
        key: found[1]
        for key in labels
        if (found := re.search(rf'"{key}"\s*:\s*"([\w.-]{{1,100}})"', text))
    }
    check_size(len(cells), sum(len(cell.source) for cell in cells))
    return Document(cells, values, damaged=gaps > 0)


def _loose_cell(value: Any) -> Cell:
    source = value.get("source") or value.get("input") or ""
    if isinstance(source, list) and not any("\n" in line for line in source):
        source = "\n".join(source)  # format 2 dropped the line ends
    metadata = value.get("metadata")
    id = value.get("id") or (metadata.get("id") if isinstance(metadata, dict) else "")
    cell = _cell(value.get("cell_type") or "code", source, id if isinstance(id, str) else "")
    # JSON can spell half a surrogate pair, which nothing downstream could store.
    source, id = (text.encode(errors="replace").decode() for text in (cell.source, cell.id))
    return Cell(cell.kind, source, id)


def _cell(kind: str, source: str | list[str], id: str | None) -> Cell:
    text = source if isinstance(source, str) else "".join(source)
    return Cell("code" if kind == "code" else "text", text, id or "")
