"""A whole notebook, as it is shown to staff."""

from typing import NamedTuple

from biograde.autograder.intake.model import Cell, Work
from biograde.autograder.markup.pictures import media_type
from biograde.autograder.notebook.conventions import purpose
from biograde.autograder.notebook.own_words import own_words
from biograde.autograder.notebook.showing import Gallery, clipped, fenced, joined

MAX_SHOWN = 2_000_000
"""Characters on one page. The cells past them are left out."""


class ShownCell(NamedTuple):
    """Its texts are Markdown."""

    kind: str
    source: str
    outputs: str
    is_answer: bool
    summary: str
    """For a cell of the handout in which the student wrote no text, the line that stands for it."""


class WholeNotebook(NamedTuple):
    cells: list[ShownCell]
    left_out: int
    files: dict[str, str]
    """The other files, each with its address if it is a picture."""
    pictures: dict[str, bytes]


def whole_notebook(work: Work) -> WholeNotebook:
    gallery, room = Gallery(work.files), MAX_SHOWN
    cells = [_shown(cell, gallery) for cell in work.cells]
    fitting = [cell for cell in cells if (room := room - len(cell.source + cell.outputs)) >= 0]
    files = {path: gallery.keep(d) if media_type(d) else "" for path, d in work.files.items()}
    return WholeNotebook(fitting, len(cells) - len(fitting), files, gallery.pictures)


def _shown(cell: Cell, gallery: Gallery) -> ShownCell:
    is_code, summary = cell.kind == "code", ""
    if purpose(cell) == "handout" and (is_code or not own_words(cell.source).sure):
        summary = cell.source.partition("\n")[0].lstrip("# ").removeprefix("@title ") or cell.id
    source = cell.source if is_code else gallery.text(cell.source, cell.attachments)
    source = fenced(clipped(source)) if is_code else clipped(source)
    outputs = joined(gallery.outputs(cell))
    return ShownCell(cell.kind, joined([source]), outputs, purpose(cell) == "answer", summary)
