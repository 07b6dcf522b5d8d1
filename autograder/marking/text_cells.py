"""Notice code that did not run, because its cell was turned into Markdown or raw text."""

import re
from collections.abc import Collection, Iterable, Sequence

from biograde.autograder.intake.model import Cell
from biograde.autograder.notebook.bindings import bindings
from biograde.autograder.notebook.conventions import MARKER
from biograde.autograder.sandbox.protocol import Failure

_UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")
_HINT = (
    "Its code is in cell {}, a Markdown or raw cell, which is never run. "
    "Change that cell's type to Code."
)


def code_in_text(
    cells: Sequence[Cell], unanswered: Collection[str], failures: Iterable[Failure]
) -> dict[str, str]:
    """A hint for each unanswered part or undefined name that a text cell would define."""
    names = {*unanswered, *(m[1] for each in failures if (m := _UNDEFINED.match(each.message)))}
    hints: dict[str, str] = {}
    for number, cell in enumerate(cells if names else (), 1):
        if cell.kind == "text" and not MARKER.search(cell.source):
            for name in sorted(bindings([Cell("code", cell.source)], names)[1]):
                hints.setdefault(name, _HINT.format(number))
    return hints
