"""The prompts and their solutions."""

from typing import Any

from biograde import Number, Problem, require
from biograde.assignments.dynamic_programming.alignment.data import (
    EDGES,
    EXAMPLE,
    MAX_COUNT,
    Case,
    Method,
    Pair,
    draw,
    draw_case,
    original,
    read,
    sample,
)
from biograde.assignments.dynamic_programming.answer_types import Aligned, ScoreTable
from biograde.assignments.dynamic_programming.pairs import ALIGNERS, ScoreRows
from biograde.reference.alignment import Alignment, Global, Local

problem = Problem(
    "alignment",
    draw,
    title="Aligning two sequences",
    intro="""
    Do two genes come from one ancestor, as wholes or only in one shared domain? Over time letters
    are replaced, inserted and lost, so related sequences do not match place by place. An
    *alignment* writes one above the other, with `-` for a gap, so that letters of common descent
    share a column:

    ```text
    GATTACA
    G-TT-CG
    ```

    No column holds two gaps. A column with the letter `a` over `b` scores `pair_scores[a][b]`.
    {{ data.scores_in_words }} A column with a gap scores `gap_score`, here ${{ gap_score }}$, at
    the ends as anywhere else. An alignment's score is the sum over its columns, and higher is
    better. You will align `short_x` with `short_y` by hand, and `seq_x` with `seq_y` in code.
    """,
    original=original,
    read=read,
    sample=sample,
)


@problem.part(
    ScoreTable(Number(), lambda data: len(data.short_x) + 1, lambda data: len(data.short_y) + 1),
    points=2,
    title="The table, by hand",
)
def global_table(data: Pair, *, whole: Method = Global) -> list[Any]:
    r"""A *global* alignment uses all of both sequences. There are too many to try, but the best one
    is built from best alignments of prefixes. Let $F(i, j)$ be the best score for the first $i$
    letters of $x$ with the first $j$ of $y$. The last column is $x_i$ over $y_j$, $x_i$ over a gap,
    or a gap over $y_j$. So, with $s$ for `pair_scores` and $g$ for `gap_score`,

    $$F(i, j) = \max \{ F(i-1, j-1) + s(x_i, y_j), \; F(i-1, j) + g, \; F(i, j-1) + g \}.$$

    $F(0, 0) = 0$, and in row 0 and column 0 only one of the three cases exists. Fill in $F$ for
    $x$ = `{{ short_x }}` and $y$ = `{{ short_y }}`, as a list with a row for each $i$ from 0."""
    return [row.tolist() for row in data.short(whole).table]


@problem.part(
    Aligned(lambda data: (data.short_x, data.short_y)),
    points=1,
    follows=global_table,
    title="The traceback",
    without=ALIGNERS,
)
def short_alignment(data: Pair, table: list[Any], *, whole: Method = Global) -> Alignment:
    """Start in your table's last cell. Step to a neighbour whose case gave the maximum, and note
    that case's column. Go on until you reach $F(0, 0)$: you have found a best alignment, from
    right to left. Give it, with `short_x` in the first row. Where cases tie, take any."""
    return data.short(whole, table).alignment


@problem.part(Number(), points=1.5, title="The global score", without=ALIGNERS)
def global_score(data: Pair, *, whole: Method = Global) -> float:
    """Now let code fill the table, for `seq_x` and `seq_y`. What does their best global alignment
    score? This is the algorithm of Needleman and Wunsch."""
    return data.long(whole).score


@problem.part(
    Aligned(lambda data: (data.seq_x, data.seq_y)),
    points=2,
    title="A global alignment",
    without=ALIGNERS,
)
def global_alignment(data: Pair, *, whole: Method = Global) -> Alignment:
    """Trace back a global alignment with that score, with `seq_x` in the first row. Any of the
    best is right."""
    return data.long(whole).alignment


@problem.part(Number(), points=2, title="How many are best?", without=ALIGNERS)
def best_alignment_count(data: Pair, *, whole: Method = Global) -> float:
    """Your alignment is one guess at history, and others may be just as good. How many global
    alignments of `seq_x` and `seq_y` have the best score? Each path back through the table is one,
    so `A-` over `-C` differs from `-A` over `C-`. You need not list them: think how the number of
    best paths to a cell depends on those to its neighbours."""
    count = data.long(whole).count(MAX_COUNT)
    require(count <= MAX_COUNT or whole is not Global, f"at most {MAX_COUNT:,} best alignments")
    return count


@problem.part(Number(), points=1.5, title="The local score", without=ALIGNERS)
def local_score(data: Pair, *, pieces: Method = Local) -> float:
    """A global alignment must pay for every unrelated stretch, which can hide a shared domain. A
    *local* alignment aligns an unbroken piece of one sequence with an unbroken piece of the other,
    and the rest costs nothing. Smith and Waterman give every cell, row 0 and column 0 too, a fourth
    case: start afresh, with the score 0. A cell then holds the best score of an alignment that ends
    there. What does the best local alignment of `seq_x` and `seq_y` score?"""
    return data.long(pieces).score


@problem.function(
    Aligned(lambda case: (case.x, case.y), local=True),
    points=4,
    title="Local alignment as a function",
    hidden=10,
    cases=draw_case,
    edges=EDGES,
    example=EXAMPLE,
    without=ALIGNERS,
)
def align_locally(
    x: str, y: str, scores: ScoreRows, gap: float, *, pieces: Method = Local
) -> Alignment:
    """Given two sequences of up to 40 letters, DNA or protein, a dict of dicts like `pair_scores`
    and a negative score for each gap position, return a best local alignment. Give its two rows,
    with the piece of `x` first, and `-` for gaps. Any of the best is right, and the best score
    will be above 0."""
    return pieces(x, y, scores, gap).alignment


@short_alignment.accepts
def is_best_of_short(data: Pair, rows: list[str], *, whole: Method = Global) -> bool:
    return data.short(whole).is_best(rows)


@global_alignment.accepts
def is_best_global(data: Pair, rows: list[str], *, whole: Method = Global) -> bool:
    return data.long(whole).is_best(rows)


@align_locally.accepts
def is_best_local(case: Case, rows: list[str], *, pieces: Method = Local) -> bool:
    return case.by(pieces).is_best(rows)
