"""The mistake of leaving an alignment as its traceback found it, from right to left."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from biograde import Problem
from biograde.assignments._recognising import RecognisedBy
from biograde.assignments.dynamic_programming.answer_types import Aligned
from biograde.reference.alignment import Local

AlignerOf = Callable[[Any], Any]


def backwards(rows: Sequence[str]) -> list[str]:
    return [row[::-1] for row in rows]


def unreversed(problem: Problem, *parts: tuple[Any, AlignerOf]) -> Any:
    """Each part comes with a way to get the right method on its sequences."""
    mistake = problem.misconception(
        "not_reversed",
        "This is a best alignment, but backwards. A traceback finds the last column first, so "
        "reverse both rows at the end, or add each column at the front.",
        always=False,
    )
    for part, aligner_of in parts:
        kind = RecognisedBy(partial(is_best_backwards, aligner_of))
        mistake.on(part, kind=kind)(_solver(aligner_of))
    return mistake


def _solver(aligner_of: AlignerOf) -> Callable[[Any], list[str]]:
    return lambda data: backwards(aligner_of(data).alignment)


def is_best_backwards(aligner_of: AlignerOf, data: Any, given: list[str]) -> bool:
    aligner, rows = aligner_of(data), backwards(given)
    form = Aligned((aligner.x, aligner.y), local=isinstance(aligner, Local))
    return not form.flaw(rows) and bool(aligner.is_best(rows))
