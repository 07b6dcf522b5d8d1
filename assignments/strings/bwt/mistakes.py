"""Known mistakes with the transform, and which wrong answers are followed through."""

from biograde.assignments.strings.bwt.data import Indexed
from biograde.assignments.strings.bwt.problem import (
    bwt,
    inverted,
    lf_mapping,
    problem,
    search_ranges,
    suffix_array,
)
from biograde.assignments.strings.data import SLIP
from biograde.reference.burrows_wheeler import END, Index, last_to_first

_LAST_OF_ALL = chr(0x10FFFF)

problem.misconception(
    "dollar_last",
    "You sorted `$` after the letters. It comes before them all, so row 0 is the one that begins "
    "with it.",
    for_sorting=lambda text: text.replace(END, _LAST_OF_ALL),
    credit=SLIP,
)
problem.misconception(
    "left_to_right",
    "You read the pattern from left to right. Each step puts a letter in *front* of what has been "
    "matched, since a row's last letter precedes its first. So begin at the pattern's end.",
    as_read=lambda pattern: pattern[::-1],
    credit=SLIP,
)


@suffix_array.misconception(
    "Each start is one too high. Here the first letter is at position 0.", credit=SLIP
)
def from_one(data: Indexed) -> list[int]:
    return [start + 1 for start in suffix_array.solve(data)]


@suffix_array.misconception(
    "You gave the row of each position. The suffix array goes the other way: for row 0, row 1 and "
    "so on, it says where that row's suffix starts.",
    credit=SLIP,
)
def rows_for_starts(data: Indexed) -> list[int]:
    return _inverse(suffix_array.solve(data))


def _inverse(order: list[int]) -> list[int]:
    return sorted(range(len(order)), key=order.__getitem__)


@bwt.misconception(
    "This is the first column. A rotation ends in the letter just *before* its start.",
    shortcut=True,
)
def first_column(data: Indexed, starts: list[int]) -> str:
    return "".join(data.text[start] for start in starts)


rank_includes_row = problem.misconception(
    "rank_includes_row",
    "Your ranks count the row itself. `rank(c, i)` counts only the copies above row `i`, as "
    "`last[:i].count(c)` does, so the first copy of a letter has rank 0.",
    credit=SLIP,
)


@rank_includes_row.on(lf_mapping)
def rows_too_high(data: Indexed, starts: list[int], last: str) -> list[int]:
    return [row + 1 for row in last_to_first(last)]


@rank_includes_row.on(search_ranges, always=False)
def ranges_too_high(data: Indexed, starts: list[int], last: str) -> list[list[int]]:
    index, ends, found = Index(last), [0, len(last)], []
    for letter in reversed(data.pattern):
        ends = [index.smaller(letter) + last[: end + 1].count(letter) for end in ends]
        found.append(ends)
    return found


@lf_mapping.misconception(
    "This maps the first column to the last, which steps forwards through the text. For each row, "
    "take its *last* letter and find that copy in the first column.",
    credit=SLIP,
)
def first_to_last(data: Indexed, starts: list[int], last: str) -> list[int]:
    return _inverse(last_to_first(last))


@search_ranges.misconception(
    "Your `bottom` is the last row that matches. Here it is the row after that one, as in a Python "
    "slice, so that `bottom - top` is the count.",
    credit=SLIP,
)
def bottom_included(data: Indexed, starts: list[int], last: str) -> list[tuple[int, int]]:
    return [(top, bottom - 1) for top, bottom in Index(last).ranges(data.pattern)]


@inverted.misconception(
    "This is the text backwards. Each step of `LF` finds the letter *before* the last one found, "
    "so reverse what you collect.",
    credit=SLIP,
)
def backwards(data: Indexed) -> str:
    return str(inverted.solve(data))[::-1]


@bwt.follows_if
def nearly_sorted(data: Indexed, starts: list[int]) -> bool:
    """Every start is there, and the rows are in order by their first two letters, `$` aside."""
    pairs = [pair for start in starts if END not in (pair := data.text[start : start + 2])]
    return sorted(starts) == list(range(len(data.text))) and pairs == sorted(pairs)


@lf_mapping.follows_if
@search_ranges.follows_if
def could_be_transform(data: Indexed, starts: list[int], last: str) -> bool:
    """On sorted letters, or on the text's own, no sorting of rotations has been tried."""
    letters = last.replace(END, "")
    mixed = list(letters) != sorted(letters) and last not in data.text * 2
    return mixed and sorted(last) == sorted(data.text)
