"""Advice for a part whose answer loses marks once it is rounded as asked."""

from typing import Any

from biograde.autograder.answers.kind import Kind
from biograde.autograder.answers.numeric import Number
from biograde.autograder.problems.shapes import leaves


def rounding_remedy(kind: Kind, answer: Any, otherwise: str) -> str:
    has_fraction = any(isinstance(leaf, float) and leaf % 1 > 0 for leaf in leaves(answer))
    if not (has_fraction and _asks_for_whole_numbers(kind)):
        return otherwise
    return (
        "Number() with no precision means a whole number, and this answer is none. "
        "Give a precision, as in Number(places=2) or Number(figures=3)."
    )


def _asks_for_whole_numbers(kind: Kind) -> bool:
    if isinstance(kind, Number):
        return kind.whole
    return any(map(_asks_for_whole_numbers, kind.inner()))
