"""A notebook's cells, outputs and pictures as Markdown that can be stored, compared and shown."""

import base64
import binascii
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import PureWindowsPath
from typing import Any, TypeVar
from urllib.parse import unquote

import msgspec

from biograde.autograder.intake.model import Cell
from biograde.autograder.markup.html import CELL_BREAK
from biograde.autograder.markup.pictures import DATA_URI, SCHEME, address_of, media_type

MAX_TEXT = 100_000
MAX_OUTPUTS, MAX_PRINTED = 50, 10_000
T = TypeVar("T")

_CUT = "\n[Cut here: the rest is in the original file.]"
_PICTURE_AT = re.compile(
    r"""(?P<before>!\[[^\]\n]{0,200}+\]\( *+)<?"""
    r"""(?P<inline>(?:[^()<>"\n]|\([^()\n]{0,20}\)){1,300}+)>?"""
    r"""|(?P<tag><img\s[^<>]{0,200}?src *= *)"""
    r"""(?P<quoted>"[^"\n]{1,300}"|'[^'\n]{1,300}'|[^\s>]{1,300})"""
    r"""|^(?P<label> {0,3}\[[^\]\n]{1,80}\]: *)<?(?P<defined>[^\s<>]{1,300})>?""",
    re.IGNORECASE | re.MULTILINE,
)
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_RICH_TYPES = ("text/html", "text/markdown", "text/latex", "image/svg+xml")
"""In JupyterLab's order of preference. Other pictures follow, and then plain text."""


class _Output(msgspec.Struct):
    text: str | list[str] = ""
    data: dict[str, Any] = {}
    ename: str = ""
    evalue: str = ""


def clipped(text: str, most: int = MAX_TEXT) -> str:
    return text if len(text) <= most else text[:most] + _CUT


def fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", code))])
    return f"{fence}\n{code}\n{fence}"


def joined(cells: Iterator[str] | list[str]) -> str:
    return CELL_BREAK.join(re.sub(r"\n{4,}", "\n\n\n", cell) for cell in cells if cell)


class Gallery:
    """It gives each picture that it meets an address, and keeps it under that."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = files
        self.pictures: dict[str, bytes] = {}
        self.missing: list[str] = []
        """Where the pictures were said to be that cannot be shown."""
        self._addresses: dict[bytes, str] = {}
        self._by_name = {PureWindowsPath(path).name.casefold(): d for path, d in files.items()}

    def keep(self, picture: bytes) -> str:
        if picture not in self._addresses:
            self._addresses[picture] = address_of(picture)
            self.pictures[self._addresses[picture]] = picture
        return self._addresses[picture]

    def text(self, source: str, attachments: bytes = b"") -> str:
        """Markdown or HTML, with the address of each picture that it shows."""
        if "base64," in source:
            source = DATA_URI.sub(lambda found: self.keep(_from_base64(found[1])), source)
        bundles = _decoded(attachments, dict[str, dict[str, Any]], {})
        attached = {
            f"attachment:{name}": _picture(*next(iter(bundle.items())))
            for name, bundle in bundles.items()
            if bundle
        }
        return _PICTURE_AT.sub(lambda found: self._addressed(found, attached), source)

    def _addressed(self, found: re.Match[str], attached: Mapping[str, bytes]) -> str:
        place = (found["inline"] or found["quoted"] or found["defined"]).strip(" \"'")
        picture = self._find(place, attached) or self._find(unquote(place), attached)
        if not (found["defined"] or media_type(picture)):
            self.missing.append("pasted into the cell" if place.startswith(SCHEME) else place[:100])
        if not picture:
            return found[0]
        address, space = self.keep(picture), " " * (found["inline"] or "").endswith(" ")
        if found["tag"]:
            return f'{found["tag"]}"{address}"'
        return f"{found['before'] or found['label']}{address}{space}"

    def _find(self, place: str, attached: Mapping[str, bytes]) -> bytes:
        """A file is found by its bare name too, as its folder may be one on the student's disk."""
        exact = self.pictures.get(place) or attached.get(place) or self.files.get(place)
        return exact or self._by_name.get(PureWindowsPath(place).name.casefold(), b"")

    def outputs(self, cell: Cell, *, figures: bool = True) -> list[str]:
        """What a code cell showed when it was saved, with or without matplotlib's figures."""
        saved = _decoded(cell.outputs, list[msgspec.Raw], [])
        outputs = (_decoded(each, _Output, _Output()) for each in saved[:MAX_OUTPUTS])
        shown = [
            self._output(each)
            for each in outputs
            if figures or not _text(each.data.get("text/plain")).startswith("<Figure")
        ]
        return [*filter(None, shown), *[_CUT] * (len(saved) > MAX_OUTPUTS)]

    def _output(self, output: _Output) -> str:
        kinds = [kind for kind in _RICH_TYPES if kind in output.data]
        for kind in kinds + [kind for kind in output.data if kind.startswith("image/")]:
            if kind.startswith("image/"):
                return f"![Saved picture]({self.keep(_picture(kind, output.data[kind]))})"
            rich = self.text(_text(output.data[kind]))
            if kind == "text/html":
                # An empty line would end Markdown's block of HTML.
                rich = "\n".join(["<div>", *filter(str.strip, rich.splitlines()), "</div>"])
            if len(rich) <= MAX_TEXT:
                return rich
        error = output.ename and f"{output.ename}: {output.evalue}"
        printed = _text(output.text or output.data.get("text/plain")) or error
        printed = _TERMINAL_CODE.sub("", clipped(printed, MAX_PRINTED)).rstrip()
        return printed and fenced(printed)


def _decoded(json: bytes | msgspec.Raw, kind: type[T], default: T) -> T:
    if len(json) > len("null"):
        with suppress(ValueError, RecursionError):
            return msgspec.json.decode(json, type=kind)
    return default


def _text(value: object) -> str:
    return "".join(map(str, value)) if isinstance(value, list) else str(value or "")


def _picture(kind: str, value: object) -> bytes:
    """An output holds SVG as text, and an attachment may hold it in base 64."""
    text = _text(value)
    return text.encode() if kind == "image/svg+xml" and "<" in text else _from_base64(text)


def _from_base64(text: str) -> bytes:
    try:
        return base64.b64decode(text + "==")
    except (binascii.Error, ValueError):
        return text.encode()
