"""Tell an answer that took no work, and so must not gain by any allowance."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from biograde.autograder.answers.kind import Kind
from biograde.autograder.answers.plain import to_plain
from biograde.autograder.problems.shapes import leaves

LUCKY = 0.01
"""A blind guess that is right more often than this is worth a student's while."""


def is_guessable(kind: Kind, *values: Any) -> bool:
    return bool(kind.chance ** sum(1 for _ in leaves(list(values))) > LUCKY)


def is_copied(value: Any, given: Iterable[Any]) -> bool:
    """Whether this is just some of the given data, such as the starting point of an iteration."""
    return isinstance(value, dict | list | str) and any(
        len(field) == len(value) and to_plain(field) == value
        for field in given
        if isinstance(field, dict | list | tuple | str) or np.ndim(field)
    )


def is_trivial(value: Any) -> bool:
    """Zero, empty, or the same in every place."""
    found = list(leaves(value))
    return not any(found) or (len(found) > 1 and len(set(found)) == 1)
