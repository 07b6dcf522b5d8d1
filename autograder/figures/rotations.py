"""The rows of a Burrows-Wheeler matrix, and ranges of those rows."""

from collections.abc import Sequence

from biograde.autograder.figures.figure import Figure

MAX_LETTERS = 40
_STEP = 16


def rotations(text: str, starts: Sequence[int], caption: str) -> Figure | None:
    """One row for each start, counting from 0. A start that is not in the text gets no letters."""
    if not 0 < len(text) <= MAX_LETTERS or len(starts) > MAX_LETTERS:
        return None
    rows = [
        (str(at)[:6], text[at:], text[:at]) if 0 <= at < len(text) else (str(at)[:6], "", "")
        for at in starts
    ]
    xs = [_STEP * place + _STEP // 2 for place in range(len(text))]
    return Figure("rotations.svg", caption, {"rows": rows, "xs": xs, "step": _STEP})


def row_ranges(first: str, ranges: Sequence[tuple[str, int, int]], caption: str) -> Figure | None:
    """Each (label, top, bottom) as a bar under the first column, which is laid on its side."""
    if not 0 < len(first) <= MAX_LETTERS or len(ranges) > MAX_LETTERS:
        return None
    bars = [(label, top, bottom, 0 <= top < bottom <= len(first)) for label, top, bottom in ranges]
    return Figure("row_ranges.svg", caption, {"first": first, "bars": bars, "step": _STEP + 2})
