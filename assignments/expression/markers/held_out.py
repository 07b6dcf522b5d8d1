"""Chips on which a student's own classifier is scored.

The markers are strong and no gene is far louder than the rest, so the design hardly matters. As
many markers go up as down, so the labels do.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from biograde.reference.markers import Table

GENES, MARKERS, LABELLED, HELD_OUT = 30, 4, 60, 60
NOTHING, FULL = 0.75, 0.85
"""Shares of the samples that are right. A guess reaches the first on about 1 chip in 15,000."""


class Cohort(NamedTuple):
    expression: Table
    is_tumour: NDArray[np.bool_]
    new_samples: Table
    held_out: NDArray[np.bool_]
    """Which of the new samples are tumours. It stays with the grader."""


def draw_cohort(rng: Generator) -> Cohort:
    noise = rng.uniform(80, 120, GENES)
    shift = np.zeros(GENES)
    shift[rng.permutation(GENES)[:MARKERS]] = np.resize([1, -1], MARKERS) * rng.uniform(600, 700)
    level = rng.uniform(1100, 1900, GENES)  # High enough for a design that takes logarithms.

    def samples(count: int) -> tuple[Table, NDArray[np.bool_]]:
        is_tumour = rng.permutation(count) < count // 2 + rng.integers(-4, 5)
        means = level[:, None] + np.outer(shift, is_tumour - 0.5)
        return rng.normal(means, noise[:, None]).round().astype(int), is_tumour

    return Cohort(*samples(LABELLED), *samples(HELD_OUT))


def share_earned(cohort: Cohort, classes: list[str]) -> float:
    accuracy = np.mean((np.array(classes) == "tumour") == cohort.held_out)
    return float(np.interp(accuracy, [NOTHING, FULL], [0, 1]))


EXAMPLE = Cohort(
    np.array([[10, 30, 20, 90, 80, 70], [55, 40, 50, 45, 60, 50], [85, 95, 75, 20, 30, 10]]),
    np.arange(6) >= 3,
    np.array([[85, 15], [50, 55], [25, 90]]),
    np.array([True, False]),
)
