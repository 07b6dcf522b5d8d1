"""Which genes differ between two groups of RNA-seq samples. Genes are rows, and samples columns.

The size factors are those of Anders S, Huber W (2010) Differential expression analysis for
sequence count data. Genome Biology 11:R106. The test is simpler than theirs: it takes each gene's
variance from that gene alone.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
PSEUDOCOUNT = 1


def ratios(counts: Floats) -> Floats:
    """Each count over its gene's geometric mean, for the genes that every sample has reads of."""
    everywhere = counts[(counts > 0).all(axis=1)]
    return np.asarray(everywhere / np.exp(np.log(everywhere).mean(axis=1, keepdims=True)))


def size_factors(counts: Floats) -> Floats:
    """Most genes do not change, so a sample's median ratio shows only how deeply it was read.

    >>> size_factors(np.array([[10, 40], [25, 100], [900, 1], [0, 7]])).round(3).tolist()
    [0.5, 2.0]
    """
    return np.asarray(np.median(ratios(counts), axis=0))


def log_fold_changes(control: Floats, treated: Floats) -> Floats:
    """From normalised counts. The pseudocount keeps a silent gene's change finite."""
    before, after = control.mean(axis=1), treated.mean(axis=1)
    return np.asarray(np.log2((after + PSEUDOCOUNT) / (before + PSEUDOCOUNT)))


def logged(normalised: Floats) -> Floats:
    """Counts vary more as they grow. Their logarithms suit a t-test better."""
    return np.log2(normalised + PSEUDOCOUNT)


class Test(NamedTuple):
    t: Floats
    freedom: Floats

    @property
    def p(self) -> Floats:
        """Two-sided."""
        from scipy.special import stdtr

        return np.asarray(2 * stdtr(self.freedom, -np.abs(self.t)))


def welch(control: Floats, treated: Floats) -> Test:
    """A t-test of each row that lets the groups' variances differ.

    A row that varies within neither group cannot be tested, and gets t = 0, so p = 1.
    """
    testable = (np.ptp(control, axis=1) > 0) | (np.ptp(treated, axis=1) > 0)
    m, n = control.shape[1], treated.shape[1]
    # These are the variances of the two means.
    u = np.where(testable, control.var(axis=1, ddof=1) / m, 1)
    v = np.where(testable, treated.var(axis=1, ddof=1) / n, 1)
    difference = np.where(testable, treated.mean(axis=1) - control.mean(axis=1), 0)
    return Test(difference / np.sqrt(u + v), (u + v) ** 2 / (u**2 / (m - 1) + v**2 / (n - 1)))
