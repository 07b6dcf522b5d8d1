"""The worked solution, and figures of the sorted rotations."""

from collections.abc import Iterator

from biograde import Figure, Step, Table, figures
from biograde.assignments.strings.bwt.data import Indexed
from biograde.assignments.strings.bwt.problem import (
    bwt,
    inverted,
    lf_mapping,
    search_ranges,
    suffix_array,
)
from biograde.reference.burrows_wheeler import END, Index, last_to_first

SHOWN = 41
"""One row more than a table shows, so that it marks the cut."""


def _visible(letters: str) -> str:
    return letters.replace(" ", "␣").replace("\n", "↵")


@suffix_array.working
def sorting_steps(data: Indexed) -> Iterator[Step]:
    yield Step(
        "Write down every suffix with its start, and sort them as in a dictionary. The end marker "
        "sorts first, so a suffix comes before any longer one that begins with the same letters."
    )


@suffix_array.figure
def draw_rotations(data: Indexed, starts: list[int]) -> Figure | None:
    caption = "The rotations in this order. Their first and last columns are shaded."
    return figures.rotations(_visible(data.text), starts, caption)


@bwt.working
def column_steps(data: Indexed, starts: list[int]) -> Iterator[Step]:
    rows = [[at, _visible(data.text[at - 1])] for at in starts[:SHOWN]]
    yield Step(
        "Each row ends in the letter just before its start. The end marker precedes position 0.",
        Table(["start", "letter before"], range(len(rows)), rows),
    )


@lf_mapping.working
def mapping_steps(data: Indexed, starts: list[int], last: str) -> Iterator[Step]:
    index, rows = Index(last), []
    for row, letter in enumerate(last[:SHOWN]):
        smaller, rank = index.smaller(letter), last[:row].count(letter)
        rows.append([_visible(letter), smaller, rank, smaller + rank])
    yield Step(
        "Go down the transform, and keep a count of each letter so far.",
        Table(["letter", "smaller", "rank", "LF"], range(len(rows)), rows),
    )


@search_ranges.working
def search_steps(data: Indexed, starts: list[int], last: str) -> Iterator[Step]:
    index = Index(last)
    ranges, letters = index.ranges(data.pattern), data.pattern[::-1]
    rows = [
        [first := index.smaller(letter), top - first, bottom - first, top, bottom]
        for letter, (top, bottom) in zip(letters, ranges, strict=True)
    ]
    columns = ["smaller", "rank at top", "rank at bottom", "new top", "new bottom"]
    yield Step("One row for each letter, from the last.", Table(columns, _visible(letters), rows))
    top, bottom = ranges[-1]
    places = ", ".join(map(str, sorted(starts[top:bottom])[:20])) + ", …" * (bottom - top > 20)
    where = f" The suffix array gives their starts: {places}." if places else ""
    yield Step(f"Copies of the pattern: {bottom - top:,}.{where}")


@search_ranges.figure
def draw_ranges(data: Indexed, ranges: list[list[int]]) -> Figure | None:
    first = END + "".join(sorted(data.text[:-1][:SHOWN]))
    named = zip(_visible(data.pattern[::-1]), ranges, strict=True)
    caption = "The rows that are left after each letter, under the first column."
    return figures.row_ranges(_visible(first), [(c, a, b) for c, (a, b) in named], caption)


@inverted.working
def inverting_steps(data: Indexed) -> Iterator[Step]:
    step, visited = last_to_first(data.scrambled), [0]
    while data.scrambled[visited[-1]] != END:
        visited.append(step[visited[-1]])
    yield Step(
        "Start at row 0 and follow LF. The rows' last letters spell the text from its end.",
        Table(["letter", "LF"], visited, [[_visible(data.scrambled[r]), step[r]] for r in visited]),
    )
