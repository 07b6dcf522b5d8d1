"""The prompts and their solutions."""

from typing import Any

from biograde import Number, Problem
from biograde.assignments.dynamic_programming.answer_types import Brackets, Triangle
from biograde.assignments.dynamic_programming.rna_folding.data import (
    EDGES,
    EXAMPLE,
    Case,
    Method,
    Rna,
    draw,
    draw_case,
    original,
    read,
    require_countable,
    require_pairs,
    sample,
)
from biograde.reference.rna_folding import Folding

problem = Problem(
    "rna_folding",
    draw,
    title="Folding an RNA",
    intro="""
    What shape does an RNA take? A single strand folds back and pairs with itself, and the stems and
    loops that result let a transfer RNA or a ribozyme do its work. Each pair makes the fold more
    stable, so a first guess is the *structure*, or set of pairs, that has the most. Positions count
    from 0, and the rules are these:

    - A pairs with U, and C with G, in either order. {% if wobble %}As `wobble` is true, G also
      pairs with U.{% else %}As `wobble` is false, G does not pair with U.{% endif %} No other two
      letters pair, and a base has at most one partner.
    - The strand cannot turn sharply. At least `min_loop` bases, here {{ min_loop }}, lie between
      the two of a pair.
    - Pairs do not cross: two pairs lie side by side, or one within the other.

    So a structure can be written with `(` and `)` for the two bases of each pair, and `.` for an
    unpaired base. This one has two *hairpins*:

    ```text
    GGAAAACCAGAAAAC
    ((....)).(....)
    ```
    """,
    original=original,
    read=read,
    sample=sample,
)


def short_length(data: Rna) -> int:
    return len(data.short_rna)


@problem.part(
    Triangle(Number(), short_length, short_length, band=lambda data: data.min_loop),
    points=2,
    title="The table, by hand",
)
def nussinov_table(data: Rna, *, method: Method = Folding) -> Any:
    r"""Let $N(i, j)$ be the most pairs that the bases from $i$ to $j$, both included, can form on
    their own. It is 0 if that stretch is too short for a pair. Otherwise Nussinov's algorithm takes
    the best of four cases:

    - $N(i+1, j)$, with $i$ unpaired;
    - $N(i, j-1)$, with $j$ unpaired;
    - $N(i+1, j-1) + 1$, if $i$ may pair with $j$;
    - $N(i, k) + N(k+1, j)$ for each $k$ with $i \le k < j$: two structures side by side.

    Fill in $N$ for `short_rna`, which is `{{ short_rna }}`, as a list with a row for each $i$.
    Cells with $j < i$ are not marked, so put 0 there."""
    return data.short(method).table


nussinov_table.allow("one entry changed", "one entry missing")  # Some cells are not marked.


@problem.part(Brackets(size=short_length), points=1, follows=nussinov_table, title="The traceback")
def short_structure(data: Rna, table: Any, *, method: Method = Folding) -> str:
    """The top right cell covers all of `short_rna`. Find a case that gives it its value, and go on
    in the same way in each stretch that the case uses. Which structure do you get? Where cases tie,
    take any."""
    require_pairs(data.short())
    return data.short(method, table).structure


@problem.part(Number(), points=1, title="The most pairs")
def max_pairs(data: Rna, *, method: Method = Folding) -> int:
    """Now let code fill the table, for `rna`. How many pairs can it form at most?"""
    return data.long(method).max_pairs


@problem.part(Brackets(size=lambda data: len(data.rna)), points=3, title="A best structure")
def best_structure(data: Rna, *, method: Method = Folding) -> str:
    """Trace back a structure of `rna` with that many pairs. Any of the best is right."""
    require_pairs(data.long(Folding))
    return data.long(method).structure


@problem.part(Number(), points=3, title="How many are best?")
def best_structure_count(data: Rna, *, method: Method = Folding) -> int:
    """How many different structures of `rna` have that many pairs? The four cases overlap, so they
    reach one structure in several ways. To count, use cases that exclude each other: the last base
    $j$ of a stretch is either unpaired, or paired with just one base $k$, which leaves the stretch
    before $k$ and the stretch between $k$ and $j$."""
    require_countable(data.long(Folding))
    return data.long(method).count


@problem.function(
    Brackets(size=lambda case: len(case.rna)),
    points=4,
    title="Folding as a function",
    hidden=10,
    cases=draw_case,
    edges=EDGES,
    example=EXAMPLE,
)
def fold_rna(rna: str, min_loop: int, wobble: bool, *, method: Method = Folding) -> str:
    """Given an RNA of up to 40 bases, the least number of bases between the two of a pair (0 or
    more), and whether G may pair with U, return a structure with the most pairs, as a string of
    dots and brackets. Any of the best is right."""
    return method(rna, min_loop, wobble).structure


@short_structure.accepts
def is_best_of_short(data: Rna, structure: str, *, method: Method = Folding) -> bool:
    return data.short(method).is_best(structure)


@best_structure.accepts
def is_best_of_long(data: Rna, structure: str, *, method: Method = Folding) -> bool:
    return data.long(method).is_best(structure)


@fold_rna.accepts
def is_best_of_case(case: Case, structure: str, *, method: Method = Folding) -> bool:
    return case.by(method).is_best(structure)


problem.written(
    "folding_argument",
    """Given your count, how far would you trust your structure of `rna`? Name one thing about real
    RNA that a better score would take into account. Then explain which case of the recurrence would
    fail if pairs could cross, as they do in a *pseudoknot*.""",
    points=2,
    title="Is it the real fold?",
    rubric={
        "Sees that the score cannot choose among the many structures that tie": 0.5,
        "Names what it ignores, such as stacking, the strength of each pair or loop sizes": 0.5,
        "Says that the recurrence needs stretches that fold independently of each other": 0.5,
        "Says that a crossing pair would join two such stretches": 0.5,
    },
)
