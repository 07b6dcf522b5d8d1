"""Index a genome with the Burrows-Wheeler transform, and search it."""

from collections.abc import Callable
from typing import Any

from biograde import AnswerType, Number, Problem, Text, Vector, require
from biograde.assignments.strings.bwt.data import (
    EDGES,
    EXAMPLE,
    MAX_MAPPED,
    Indexed,
    draw,
    draw_case,
    original,
    read,
    sample,
)
from biograde.reference import burrows_wheeler
from biograde.reference.burrows_wheeler import Index

problem = Problem(
    "bwt",
    draw,
    title="Where in the genome is this read?",
    intro="""
    To find a patient's mutations, each of a billion short reads must be looked up in a genome of
    three billion bases. Scanning the genome once for each read would take years. Read mappers such
    as Bowtie and BWA use an index, the Burrows-Wheeler transform, in which a search takes one step
    for each letter of the read, however long the genome is. You will build one for `text`.

    The text ends in `$`, which occurs nowhere else and sorts **before** every other character.
    {% if data.is_prose %}The others sort as they do in Python. {% endif %}Positions and rows count
    **from 0**. A *rotation* moves some letters from the front of the text to its back. Here are
    the rotations of `GAGC$`, sorted:

    | Row | Starts at | Rotation |
    |---|---|---|
    | 0 | 4 | `$GAGC` |
    | 1 | 1 | `AGC$G` |
    | 2 | 3 | `C$GAG` |
    | 3 | 0 | `GAGC$` |
    | 4 | 2 | `GC$GA` |

    The starts, 4, 1, 3, 0, 2, are the *suffix array*: up to its `$`, each row is a suffix of the
    text. The last column, `CGG$A`, is the *transform*. The first column is the sorted letters.
    """,
    original=original,
    read=read,
    sample=sample,
    credit="The example abaaba is from Ben Langmead's teaching notebooks.",
)
ROWS = Vector(Number(), size=lambda data: len(data.text), partial=False)
TRANSFORM = Text(verbatim=lambda data: data.is_prose)  # type: ignore[arg-type]
Rewrite = Callable[[str], str]


class Unterminated(AnswerType):
    def describe(self) -> str:
        return "a string, with or without its `$`"

    def read(self, value: Any) -> str:
        return Text().read(value).strip("$")

    def credit(self, given: str, expected: str) -> float:
        return Text().credit(given, expected)


@problem.part(ROWS, points=2, title="Sort the suffixes")
def suffix_array(data: Indexed, *, for_sorting: Rewrite = str) -> list[int]:
    """What is the suffix array of `text`{% if text | length < 40 and not data.is_prose %},
    `{{ text }}`{% endif %}? Include the suffix that is just `$`."""
    return burrows_wheeler.suffix_array(for_sorting(data.text))


@problem.part(TRANSFORM, points=1, follows=suffix_array, title="The transform")
def bwt(data: Indexed, starts: list[int]) -> str:
    """What is the transform of `text`? Include its `$`."""
    return burrows_wheeler.transform(data.text, starts)


@problem.part(ROWS, points=2, follows=(suffix_array, bwt), title="From last to first")
def lf_mapping(
    data: Indexed, starts: list[int], last: str, *, for_sorting: Rewrite = str
) -> list[int]:
    """Move a row's last letter to its front, and you get another of the rows. Which one? The copies
    of a letter stand in the same order in the last column as in the first, so row `i`, which ends
    in the letter `c`, turns into row

    `LF(i) = smaller(c) + rank(c, i)`.

    Here `smaller(c)` counts the text's characters that sort before `c`, the `$` among them, and
    `rank(c, i)` counts the copies of `c` in the transform **above** row `i`. For `CGG$A` the rows
    turn into 2, 3, 4, 0, 1. Give `LF(i)` for each row of your transform, from row 0 on."""
    require(len(last) <= MAX_MAPPED, f"a text of at most {MAX_MAPPED:,} characters")
    return burrows_wheeler.last_to_first(for_sorting(last))


@problem.part(
    Vector(Vector(Number(), size=2), size=lambda data: len(data.pattern), partial=False),
    points=3,
    follows=(suffix_array, bwt),
    title="Search backwards",
)
def search_ranges(
    data: Indexed,
    starts: list[int],
    last: str,
    *,
    for_sorting: Rewrite = str,
    as_read: Rewrite = str,
) -> list[tuple[int, int]]:
    """The rows that begin with a given word are neighbours: they run from `top` up to, but not
    including, `bottom`. Start with all rows, `top = 0` and `bottom = len(text)`. Then take the
    letters `c` of the word from its last to its first, and for each set

    `top = smaller(c) + rank(c, top)` and `bottom = smaller(c) + rank(c, bottom)`.

    In the end the word occurs `bottom - top` times. Search your transform for `pattern`
    {%- if not data.is_prose %}, `{{ pattern }}`{% endif %}. Give the pair `(top, bottom)` after
    each of its {{ pattern | length }} letters, in the order in which you find them. Leave out the
    starting pair, and go on even if a range is empty."""
    return Index(for_sorting(last)).ranges(as_read(data.pattern))


@problem.part(Unterminated(), points=2, title="Undo a transform")
def inverted(data: Indexed) -> str:
    """A mapper need not keep the genome, because the transform loses nothing. `scrambled` is the
    transform of another text. What is that text? Row 0 begins with `$`, so think about which letter
    it ends in, and where `LF` takes you from there."""
    return burrows_wheeler.invert(data.scrambled)


@problem.function(
    Vector(Number(), size=lambda case: len(case.patterns)),
    points=4,
    title="Count in a long text",
    cases=draw_case,
    edges=EDGES,
    hidden=4,
    example=EXAMPLE,
    time=10,
)
def count_matches(last: str, patterns: list[str], *, as_read: Rewrite = str) -> list[int]:
    """`last` is the transform of a text of up to 60,000 bases and its `$`. Return how often each of
    up to 3,000 `patterns` occurs in that text, in their order. Copies may overlap. Patterns are
    made of A, C, G and T and are never empty, but they may hold a base that the text lacks.

    Counting letters afresh for each `rank` is too slow. Prepare `smaller` and `rank` once, for all
    the patterns."""
    index = Index(last)
    return [index.count(as_read(pattern)) for pattern in patterns]


problem.exercise(search_ranges, unless="pattern")
problem.exercise(inverted)
problem.written(
    "why_lf_works",
    """Why do the copies of one letter stand in the same order in the first column as in the last?
    And why does the transform of a genome with many repeats have long runs of one letter?""",
    points=2,
    title="Why it works",
    rubric={
        "In both columns, the copies of a letter are ordered by the text that follows them": 1,
        "Copies of a repeat sort into neighbouring rows, and mostly follow the same letter": 1,
    },
)
