"""Cutting a script into cells without parsing it, since it may hold magics and syntax errors."""

import re
from itertools import pairwise

from biograde.autograder.intake.model import Cell

_MARKER = re.compile(r"^# ?(?:%%.*|In ?\[[ \d*]*\]:? *)$", re.MULTILINE)
_STRING = "|".join(
    rf"{q * 3}(?:[^{q}\\]++|\\.|{q}(?!{q * 2}))*+(?:{q * 3}|\\?\Z)|{q}(?:[^{q}\\\n]++|\\.)*+{q}?"
    for q in "\"'"
)
STRING_OR_COMMENT = re.compile(rf"{_STRING}|#[^\n]*", re.DOTALL)
_TOKEN = re.compile(
    rf"{STRING_OR_COMMENT.pattern}|\\\n|(?P<open>[(\[{{])|(?P<close>[)\]}}])"
    r"|(?P<line>\n(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b))",
    re.DOTALL,
)


def script_cells(text: str) -> list[Cell]:
    """Split at cell markers or else at top-level statements, so that one error costs one cell."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    starts = [marker.start() for marker in _MARKER.finditer(text)] or _statement_starts(text)
    cells = []
    for start, end in pairwise([0, *starts, len(text)]):
        source = text[start:end].strip("\n")
        if re.match(r"# ?%%.*\[(markdown|md|raw)\]", source):
            cells.append(Cell("text", re.sub(r"(?m)^# ?", "", source.partition("\n")[2])))
        elif source.strip():
            cells.append(Cell("code", source))
    return cells


def _statement_starts(text: str) -> list[int]:
    starts: list[int] = []
    open_brackets = []
    for token in _TOKEN.finditer(text):
        if token["line"]:
            starts.append(token.end())
        elif token["open"]:
            open_brackets.append(len(starts))
        elif token["close"] and open_brackets:  # a bracket that is never closed joins nothing
            del starts[open_brackets.pop() :]
    return [start for before, start in pairwise([0, *starts]) if text[before] != "@"]
