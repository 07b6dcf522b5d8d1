"""The prompts and their solutions."""

from biograde import Number, Problem
from biograde.assignments.dynamic_programming.affine_alignment.data import (
    EDGES,
    EXAMPLE,
    TABLES,
    Genes,
    Method,
    draw,
    draw_case,
    inner_tables,
    original,
    read,
    sample,
)
from biograde.assignments.dynamic_programming.answer_types import Aligned, InnerTable, Tables
from biograde.assignments.dynamic_programming.pairs import ALIGNERS, ScoreRows
from biograde.reference.affine_alignment import Affine
from biograde.reference.alignment import Alignment, Array

problem = Problem(
    "affine_alignment",
    draw,
    title="Long gaps",
    intro=r"""
    How many insertions and deletions separate `gene_x` from its relative `gene_y`? One slip in
    copying often adds or removes many letters at once, so one gap of six is far likelier than six
    gaps of one. A score that charges every gap position alike cannot tell the two apart.

    As usual, a global alignment writes all of one sequence above all of the other, with `-` for
    gaps and never two gaps in a column. The letter `a` over `b` scores `letter_scores[a][b]`.
    {{ data.scores_in_words }} A *gap* is an unbroken run of `-` in one row. Under *affine* scoring,
    a gap of length $L$ scores $o + (L - 1) e$, where $o$ is `gap_open`, here ${{ gap_open }}$, and
    $e$ is `gap_extend`, here ${{ gap_extend }}$. Gaps at the ends score like any other. A gap in
    one row may come straight after a gap in the other, and these are two gaps. Higher is better.
    """,
    original=original,
    read=read,
    sample=sample,
)


@problem.part(Number(), points=1, title="Scattered gaps")
def scattered_score(data: Genes) -> float:
    """`scattered` holds the two rows of this alignment of `gene_x` and `gene_y`. It would be a best
    one if every gap position scored just $e$. What does it score under affine scoring?

    ```text
    {{ scattered[0] }}
    {{ scattered[1] }}
    ```"""
    return data.score(data.scattered)


@problem.part(
    Tables(
        InnerTable(Number(), lambda data: len(data.word_x), lambda data: len(data.word_y)),
        labels=TABLES,
    ),
    points=3,
    title="Three tables, by hand",
)
def affine_tables(data: Genes, *, method: Method = Affine) -> dict[str, Array]:
    r"""What a gap position scores now depends on the column before it. So Gotoh keeps three best
    scores for the first $i$ letters of $x$ with the first $j$ of $y$: $M(i, j)$ if the last column
    is $x_i$ over $y_j$, $X(i, j)$ if it is $x_i$ over a gap, and $Y(i, j)$ if it is a gap over
    $y_j$. With $s$ for `letter_scores`,

    $$M(i, j) = \max \{ M(i-1, j-1), \; X(i-1, j-1), \; Y(i-1, j-1) \} + s(x_i, y_j)$$

    $$X(i, j) = \max \{ M(i-1, j) + o, \; X(i-1, j) + e, \; Y(i-1, j) + o \}$$

    $$Y(i, j) = \max \{ M(i, j-1) + o, \; X(i, j-1) + o, \; Y(i, j-1) + e \}$$

    $M(0, 0) = 0$. For $i$ and $j$ from 1, $X(i, 0)$ and $Y(0, j)$ score one gap of length $i$ or
    $j$. All else in row 0 and column 0 cannot occur, and is $-\infty$. Fill in the tables for $x$ =
    `{{ word_x }}` and $y$ = `{{ word_y }}`. Give each as a list with a row for each $i$ from 1.
    Row 0 and column 0 are not marked, so you may leave them out."""
    return inner_tables(data.short(method))


@problem.part(Number(), points=2, title="The best score", without=ALIGNERS)
def affine_score(data: Genes, *, method: Method = Affine) -> float:
    """Now in code: what does the best global alignment of `gene_x` and `gene_y` score, under
    affine scoring?"""
    return data.long(method).score


@problem.part(
    Aligned(lambda data: (data.gene_x, data.gene_y)),
    points=3,
    title="The alignment",
    without=ALIGNERS,
)
def gene_alignment(data: Genes, *, method: Method = Affine) -> Alignment:
    """Find an alignment with that score, with `gene_x` in the first row. Start in the last cell of
    the table that is best there. The table that you are in tells you the column, and the case that
    gave its maximum tells you which table to go on in. Any of the best alignments is right."""
    return data.long(method).alignment


@gene_alignment.accepts
def is_best(data: Genes, rows: list[str], *, method: Method = Affine) -> bool:
    return data.long(method).is_best(rows)


@problem.part(Number(), points=1, follows=gene_alignment, title="By the other measure")
def linear_score(data: Genes, rows: list[str]) -> float:
    """What would your alignment score if every gap position scored just $e$?"""
    return data.linear_score(rows)


@problem.function(
    Number(),
    points=4,
    title="The score in linear space",
    hidden=4,
    cases=draw_case,
    edges=EDGES,
    example=EXAMPLE,
    memory=2,
    spare_kb=64,
    without=ALIGNERS,
)
def best_affine_score(
    x: str,
    y: str,
    scores: ScoreRows,
    gap_open: float,
    gap_extend: float,
    *,
    method: Method = Affine,
) -> float:
    """Three whole tables for two sequences of 100,000 letters would not fit in memory. But the
    score alone needs no traceback, and each row is made from the row above. Given two sequences of
    up to 300 letters, DNA or protein, a dict of dicts like `letter_scores` and the two negative gap
    scores, return the best global score. Keep only two rows of each table at any time."""
    return method(x, y, scores, gap_open, gap_extend).score_from_two_rows()


problem.written(
    "gap_model_argument",
    """Compare your alignment with the scattered one above. How many insertions or deletions does
    each claim, and which history is more believable? Each is best by its own measure, so can the
    scores settle that? Last, why is one table of best scores not enough for affine gaps?""",
    points=2,
    title="Which history?",
    rubric={
        "Counts each gap as one event, in both alignments": 0.5,
        "Prefers few long gaps, since one mutation can add or remove many letters": 0.5,
        "Sees that scores under different models cannot be compared: biology picks the model": 0.5,
        "Explains that a worse prefix can win later, as its gap is open already": 0.5,
    },
)
