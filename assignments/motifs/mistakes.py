"""The mistakes that students make in more than one motif problem."""

from collections.abc import Iterable
from typing import Any

import numpy as np

FROM_ZERO = "Your positions count from 0, as Python's do. Here the first base is at position 1."
EVEN_BACKGROUND = (
    "You treated the four bases as equally likely outside the motif. Use the background that you "
    "were given: a match to a rare base is more surprising than a match to a common one."
)


def zero_based(starts: Any) -> Any:
    return starts - np.sign(starts)


def near(value: float, targets: Iterable[float]) -> bool:
    """Whether a wrong number came of working on the data: made-up ones must not be followed."""
    return any(abs(value - target) <= 0.02 * abs(target) for target in targets)
