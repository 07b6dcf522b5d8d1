"""Which of many tests to believe.

Benjamini Y, Hochberg Y (1995) Controlling the false discovery rate: a practical and powerful
approach to multiple testing. J R Stat Soc B 57:289-300.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def at_most(values: Floats, limit: Floats | float) -> Mask:
    """A value that equals its limit on paper may exceed it in a float's last bit."""
    return values <= limit * (1 + 1e-12)


def bonferroni(p: Floats, alpha: float) -> Mask:
    """The chance of even one false discovery is at most `alpha`."""
    return at_most(p, alpha / len(p))


def lines(tests: int, alpha: float) -> Floats:
    """What the smallest p-value is compared with, then the second smallest, and so on."""
    return np.arange(1, tests + 1) * alpha / tests


def benjamini_hochberg(p: Floats, alpha: float) -> Mask:
    """Everything up to the last p-value that is under its line, whatever lies between.

    >>> benjamini_hochberg(np.array([0.03, 0.5, 0.001, 0.035]), 0.05).tolist()
    [True, False, True, True]
    """
    ascending = np.sort(p)
    under = ascending[at_most(ascending, lines(len(p), alpha))]
    return p <= float(under.max(initial=-1))


def adjusted(p: Floats) -> Floats:
    """For each test, the least `alpha` at which `benjamini_hochberg` makes it a discovery.

    >>> adjusted(np.array([0.03, 0.5, 0.001, 0.036])).round(3).tolist()
    [0.048, 0.5, 0.004, 0.048]
    """
    order = np.argsort(p)
    own_level = p[order] / lines(len(p), 1)
    result = np.empty(len(p))
    # A test also gets in when any test with a larger p-value does.
    result[order] = np.minimum.accumulate(own_level[::-1])[::-1]
    return result
