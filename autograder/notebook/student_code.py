"""Tell the student's code from the handout's own: its set-up, data, placeholders and checks.

A cell is never cut. It is either still as it was issued, or it runs whole.
"""

import re
from collections.abc import Collection, Sequence
from functools import cache
from textwrap import indent

from biograde.autograder.disk import PACKAGE
from biograde.autograder.intake.code import STRING_OR_COMMENT
from biograde.autograder.intake.model import Cell
from biograde.autograder.notebook.conventions import ANY_EXPORT, CHECK

PRELUDE = "import numpy as np"
"""It runs first, so that answers without a set-up cell still work."""
SET_UP = f"""{PRELUDE}
import base64, otter, pathlib, sys
from answer_forms.selfcheck import write_tests
grader = otter.Notebook()"""
"""It defines what an untouched set-up cell does, without writing the self-checks to disk."""
_STUB = re.compile(r"(\w+) = \.\.\.|def (\w+)\(.*\):\n    \.\.\.")
_IF_UNDEFINED = "try:  # An untouched placeholder.\n "
_CODE = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)


def to_run(cell: Cell, placeholders: Collection[str]) -> str:
    """What stands for a cell at grading. It is empty where nothing is to be run."""
    if cell.kind != "code" or not _CODE.search(cell.source):
        return ""
    bare = cell.source.strip()
    if bare in placeholders:
        # It defines its name for later cells, but must not wipe out an answer given further up.
        stub = _STUB.fullmatch(bare)
        return (
            f"{_IF_UNDEFINED}{stub[1] or stub[2]}\nexcept NameError:\n{indent(bare, ' ')}"
            if stub
            else ""
        )
    if CHECK.fullmatch(bare):
        return ""
    return SET_UP if _is_issued_set_up(bare) else cell.source


def any_own(sources: Sequence[str]) -> bool:
    """Whether there is code besides the handout's."""
    others = (source for source in sources if not source.startswith(_IF_UNDEFINED))
    return any(ANY_EXPORT.sub("", source).strip() not in ("", SET_UP) for source in others)


def _is_issued_set_up(source: str) -> bool:
    """Each line is one of the template's, which still holds every line that was ever issued."""
    if "write_tests(" not in source:
        return False
    whole, ends = _set_up_lines()
    return all(
        line in whole
        or (any(line.startswith(a) and line.endswith(z) for a, z in ends) and _is_single(line))
        for line in map(str.strip, source.split("\n"))
    )


def _is_single(line: str) -> bool:
    return ";" not in line or ";" not in STRING_OR_COMMENT.sub("", line)


@cache
def _set_up_lines() -> tuple[set[str], list[tuple[str, str]]]:
    """The template's fixed lines, and the two ends of each line that is filled in."""
    template = (PACKAGE / "templates" / "notebook" / "setup.txt").read_text(encoding="utf-8")
    lines = [line.strip() for line in template.split("\n")]
    filled = [line for line in lines if "{{" in line]
    return set(lines), [(line.partition("{{")[0], line.rpartition("}}")[2]) for line in filled]
