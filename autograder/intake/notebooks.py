"""The cells of a notebook file, however old or damaged."""

import json
import re
from collections.abc import Sequence
from typing import Any, Literal

import msgspec

from biograde.autograder.disk import MB
from biograde.autograder.intake.model import Cell, Document, length_without_pictures

MAX_CELLS = 5_000
MAX_SOURCE = 5 * MB
MAX_SALVAGED_BYTES = 20 * MB
_MAX_GAPS = 20

_CELL_LIST = re.compile(r'"cells"\s*:\s*\[')
_CELL_START = re.compile(r'\{\s*"(?:cell_type|attachments)"')
_BETWEEN_CELLS = re.compile(r"[\s,]*")
_CONFLICT_MARKER = re.compile(rb"^(<{7}|\|{7}|={7}|>{7})(?: [^\n]*)?\r?$", re.MULTILINE)


class UnreadableFile(Exception):
    """Why a file cannot be graded. The message follows the file's name."""


class _CellMetadata(msgspec.Struct, frozen=True):
    id: str | None = None  # where Colab keeps it


class _Cell(msgspec.Struct):
    cell_type: str
    source: msgspec.Raw  # so that its size is known before it is built
    id: str | None = None
    metadata: _CellMetadata = _CellMetadata()
    attachments: msgspec.Raw = msgspec.Raw()
    outputs: msgspec.Raw = msgspec.Raw()


class _NotebookJson(msgspec.Struct):
    cells: list[_Cell]
    metadata: dict[str, msgspec.Raw] = {}


_DECODER = msgspec.json.Decoder(_NotebookJson)
_SOURCE = msgspec.json.Decoder(str | list[str])


def read_notebook(data: bytes, labels: Sequence[str] = ()) -> Document:
    if whole := _read_whole(data, labels):
        return whole
    ours, theirs = (_read_whole(side, labels) for side in _sides_of_conflicts(data))
    if not (ours and theirs):
        return _salvage(data, labels)
    if [cell.source for cell in ours.cells] != [cell.source for cell in theirs.cells]:
        raise UnreadableFile(
            "holds a Git merge conflict between two versions of its cells, and only you can say "
            "which is meant. Resolve the lines between <<<<<<< and >>>>>>>, and save it again."
        )
    return ours


def _read_whole(data: bytes, labels: Sequence[str]) -> Document | None:
    try:
        notebook = _DECODER.decode(data)
        size = sum(len(cell.source) for cell in notebook.cells)
        if size > MAX_SOURCE:
            texts = (str(cell.source, "latin-1").replace("\\/", "/") for cell in notebook.cells)
            size = sum(map(length_without_pictures, texts))
        check_size(len(notebook.cells), size)
        cells = [
            Cell(
                _kind(cell.cell_type),
                _joined(_SOURCE.decode(cell.source)),
                cell.id or cell.metadata.id or "",
                bytes(cell.attachments),
                cell.outputs,
            )
            for cell in notebook.cells
        ]
        given = notebook.metadata.keys() & labels
        found = {key: msgspec.json.decode(notebook.metadata[key], type=str) for key in given}
    except (msgspec.DecodeError, ValueError, RecursionError):
        return None
    return Document(cells, found)


def _sides_of_conflicts(data: bytes) -> tuple[bytes, bytes]:
    """The two files that Git could not merge. Both are empty if it left no marker."""
    first, *rest = _CONFLICT_MARKER.split(data, maxsplit=8 * MAX_CELLS)
    pieces = [(b">", first), *zip(rest[::2], rest[1::2], strict=True)] if rest else []
    ours, theirs = (
        b"".join(text for marker, text in pieces if marker[0] in kept) for kept in (b"<>", b"=>")
    )
    return ours, theirs


def check_size(cells: int, source: int = 0) -> None:
    if cells > MAX_CELLS or source > MAX_SOURCE:
        raise UnreadableFile(
            f"has more than {MAX_CELLS:,} cells, or more than {MAX_SOURCE // MB} MB in its cells, "
            "not counting pictures."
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
    document = Document(cells, values, damaged=gaps > 0)
    check_size(len(cells), document.length())
    return document


def _loose_cell(value: Any) -> Cell:
    source = value.get("source") or value.get("input") or ""
    if isinstance(source, list) and not any("\n" in line for line in source):
        source = "\n".join(source)  # format 2 dropped the line ends
    metadata = value.get("metadata")
    id = value.get("id") or (metadata.get("id") if isinstance(metadata, dict) else "")
    # JSON can spell half a surrogate pair, which nothing downstream could store.
    texts = _joined(source), id if isinstance(id, str) else ""
    source, id = (text.encode(errors="replace").decode() for text in texts)
    attached, outputs = (json.dumps(value.get(key)).encode() for key in ("attachments", "outputs"))
    return Cell(_kind(value.get("cell_type") or "code"), source, id, attached, msgspec.Raw(outputs))


def _kind(cell_type: str) -> Literal["code", "text"]:
    return "code" if cell_type == "code" else "text"


def _joined(source: str | list[str]) -> str:
    return source if isinstance(source, str) else "".join(source)
