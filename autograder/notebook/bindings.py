"""Which answers a cell defines, told without parsing, as it may hold magics and syntax errors."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from biograde.autograder.intake.code import STRING_OR_COMMENT
from biograde.autograder.intake.model import Cell

_BINDING = re.compile(
    r"^[ \t]*+(?:(?:async +)?(?:def|class) +(?P<function>\w+)"
    r"|(?:from +\S++ +)?import +(?P<imported>.*)"
    r"|(?P<targets>(?:[\w \t,*()\[\]:.|]++=(?!=))++)(?P<value>.*))",
    re.MULTILINE,
)
_KEYWORD = re.compile("def|class|import")
_DATA_LINE = re.compile(r'\n(?: +\[[-\d., ]*+\],|.{0,200}"self_checks.*+)(?=\n)')
"""Rows of numbers and the handout's set-up: most of a notebook's text, which binds no answer."""
_WORD = re.compile(r"\w+")
_STUB = re.compile(r"[^\n:]*+(?::[^\n:]*+)*+\s*+(?:''\s*+)?\.\.\.[ \t]*+(?:\s*+\Z|\s*\n(?=\S))")


def bindings(cells: Iterable[Cell], names: Collection[str]) -> tuple[set[str], set[str]]:
    """Which of `names` the code defines, and which of those are more than the placeholder."""
    code = (cell.source for cell in cells if cell.kind == "code")
    found = [_bound(source) for source in code if "=" in source or _KEYWORD.search(source)]
    defined = {name for each, _ in found for name in each if name in names}
    return defined, {name for _, each in found for name in each if name in names}


@lru_cache(maxsize=64)  # intake and marking each look at one notebook's cells
def _bound(source: str) -> tuple[set[str], set[str]]:
    defined, answered = set(), set()
    source = _DATA_LINE.sub("", source)
    code = STRING_OR_COMMENT.sub(lambda m: "" if m[0][0] == "#" else "''", source)
    for found in _BINDING.finditer(code.replace(";", "\n")):
        words = _WORD.findall(found["function"] or found["imported"] or found["targets"] or "")
        defined.update(words)
        stub = found["function"] and _STUB.match(found.string, found.end())
        if not stub and (found["value"] or "").strip() != "...":
            answered.update(words)
    return defined, answered
