"""Find where a notebook defines a problem's data, however that was edited, moved or retyped."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from biograde.autograder.notebook.bindings import bindings
from biograde.autograder.notebook.conventions import cell_id, data_heading
from biograde.autograder.notebook.finding import Layout

_IMPORTS = re.compile(r"(?:(?:import|from) .*\n)*")


@dataclass(frozen=True)
class DataCell:
    place: int
    given: Sequence[str]
    """The names that get their issued values as the cell starts."""
    watched: Sequence[str] = ()
    """The names whose assignments in the cell are held against their issued values."""
    untouched: bool = False
    """It holds the issued text and nothing else, so it need not run."""
    missing: bool = False
    """No cell defines the names that are given here."""


def data_cells(layout: Layout, problem: str, names: Sequence[str], issued: str) -> list[DataCell]:
    """`issued` is the source of the data, as the handout has it."""
    sources = [cell.source if cell.kind == "code" else "" for cell in layout.cells]
    heading, id = data_heading(problem), cell_id(problem, "data")
    found = []
    for place, source in enumerate(sources):
        if source.startswith(heading) and source.partition("\n")[2].strip() == issued:
            found.append(DataCell(place, names, untouched=True))
        elif heading in source or (source and layout.cells[place].id == id):
            found.append(DataCell(place, [name for name in names if _assigns(source, name)], names))
    if rest := [name for name in names if not any(name in cell.given for cell in found)]:
        start = layout.regions.index(problem) if problem in layout.regions else 0
        found += _scattered(layout, sources, rest, start, {cell.place for cell in found})
    return found


def imports_of(issued: str) -> str:
    """What an untouched data cell does besides defining its data."""
    return _IMPORTS.match(issued)[0]  # type: ignore[index]


def _scattered(
    layout: Layout,
    sources: Sequence[str],
    names: Sequence[str],
    start: int,
    marked: Collection[int],
) -> Iterator[DataCell]:
    """Where data was retyped or cut into pieces, a name's first assignment stands for it."""
    # An earlier problem may have used the name for something else, so it is searched last.
    order = [*range(start, len(sources)), *range(start)]
    in_marked = bindings([layout.cells[place] for place in marked], names)[0]
    for name in (name for name in names if name not in in_marked):
        first = next((place for place in order if _assigns(sources[place], name)), None)
        if first is None:
            yield DataCell(start, [name], missing=True)
        else:
            yield DataCell(first, [name], [name])


def _assigns(source: str, name: str) -> bool:
    """Whether the source gives the name a value that is not made from its old one."""
    return name in source and bool(
        re.search(rf"^{name} *(?::[^=\n]*)?=(?!=)(?!.*\b{name}\b)", source, re.MULTILINE)
    )
