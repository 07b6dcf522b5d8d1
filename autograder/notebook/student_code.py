"""Tell the student's code from the handout's own: its set-up, data, placeholders and checks."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from biograde.autograder.notebook.conventions import CHECK, EXPORT, cell_id, data_heading
from biograde.autograder.notebook.finding import Layout

PRELUDE = "import numpy as np"
"""What the data cells need of the set-up cell."""
_SELF_CHECKS = re.compile(
    r"^try:  # Set up the self-checks\.\n(?:.*\n){5,14}?grader = otter\.Notebook\(.*\)$",
    re.MULTILINE,
)
"""Grading has no use for these lines, and `import otter` alone would take a second."""
_CODE = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)
_STATEMENT = re.compile(r"\n(?![\s#\])}]|\Z)(?:(\w+) = )?")
"""The start of each top-level statement, and the name that it assigns, if it is that simple."""


class DataPlace(NamedTuple):
    """A cell at which a problem's issued data is put back."""

    place: int
    problem: str
    displaced: Sequence[str]
    """The names whose assignments in that cell give way to the issued values."""


@dataclass(frozen=True)
class StudentCode:
    sources: Sequence[str]
    """For each cell, what is to be run. It is empty where nothing is."""
    data: Sequence[DataPlace]
    any_own: bool
    """Whether there is code besides the handout's."""


def student_code(
    layout: Layout, fields: Mapping[str, Sequence[str]], placeholders: Collection[str]
) -> StudentCode:
    """`fields` names each problem's data, in the order of its data cell."""
    sources = [cell.source if cell.kind == "code" else "" for cell in layout.cells]
    data: list[DataPlace] = []
    for problem, names in fields.items():
        marked = _data_cells(layout, sources, problem)
        # Compiling a cell of nothing but data would be wasted.
        bare = {place for place in marked if _is_only_data(sources[place], names)}
        data += [DataPlace(place, problem, names) for place in marked]
        if not bare and not any(_assigns_all(sources[place], names) for place in marked):
            data += _scattered_data(sources, problem, names)
            if not marked and problem in layout.regions:
                data.append(DataPlace(layout.regions.index(problem), problem, ()))
        for place in bare:
            sources[place] = ""
    to_run = [_to_run(source, placeholders) for source in sources]
    return StudentCode(to_run, data, any(map(_is_own, to_run)))


def _is_own(source: str) -> bool:
    lines = (line.strip() for line in source.splitlines())
    return any(line not in ("", PRELUDE, EXPORT) and not line.startswith("#") for line in lines)


def _data_cells(layout: Layout, sources: Sequence[str], problem: str) -> list[int]:
    heading, id = data_heading(problem), cell_id(problem, "data")
    return [
        place
        for place, source in enumerate(sources)
        if heading in source or layout.cells[place].id == id
    ]


def _scattered_data(
    sources: Sequence[str], problem: str, names: Sequence[str]
) -> Iterator[DataPlace]:
    """Where data was retyped or cut into pieces, the first assignment to a name stands for it."""
    for name in names:
        places = (place for place, source in enumerate(sources) if _assigns(source, name))
        if (first := next(places, None)) is not None:
            yield DataPlace(first, problem, [name])


def _is_only_data(source: str, names: Sequence[str]) -> bool:
    return ";" not in source and _STATEMENT.findall(f"\n{source}") == list(names)


def _assigns_all(source: str, names: Sequence[str]) -> bool:
    return all(_assigns(source, name) for name in names)


def _assigns(source: str, name: str) -> bool:
    """Whether the source gives the name a value that is not made from its old one."""
    return name in source and bool(
        re.search(rf"^{name} *=(?!=)(?!.*\b{name}\b)", source, re.MULTILINE)
    )


def _to_run(source: str, placeholders: Collection[str]) -> str:
    if "# Set up the self-checks" in source:
        # Empty lines keep the numbers of the lines that follow.
        source = _SELF_CHECKS.sub(lambda block: "\n" * block[0].count("\n"), source)
    if not source or not _CODE.search(source):
        return ""
    # An untouched placeholder must not wipe out an answer given further up.
    bare = source.strip()
    return "" if bare in placeholders or CHECK.fullmatch(bare) else source
