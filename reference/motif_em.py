"""A motif by expectation maximisation, with one site in each sequence and a fixed background.

Lawrence CE, Reilly AA (1990) An expectation maximization (EM) algorithm for the identification and
characterization of common sites in unaligned biopolymer sequences. Proteins 7:41-51.
"""

from collections.abc import Callable, Sequence

import numpy as np

from biograde.reference import motifs
from biograde.reference.motifs import Background, Floats

TOLERANCE = 1e-6
MAX_STEPS = 1000
HalfStep = Callable[["Model", Floats], Floats]


def seed_matrix(word: str) -> Floats:
    """1/2 on each base of `word`, and 1/6 on the others."""
    return motifs.probabilities(motifs.count([word]), 0.5)


class Model:
    """Values for the starts are held in one array, sequence after sequence.

    With both strands, the background must give a base and its complement the same probability.
    """

    def __init__(
        self,
        sequences: Sequence[str],
        width: int,
        background: Background,
        pseudocount: float = 0,
        both_strands: bool = False,
    ) -> None:
        windows = [motifs.windows(sequence, width, both_strands) for sequence in sequences]
        self.background, self.pseudocount = background, pseudocount
        self.windows = np.concatenate(windows)
        self.sizes = np.array([len(rows) for rows in windows])
        self.firsts = self.sizes.cumsum() - self.sizes
        bases = motifs.encode("".join(sequences).replace("N", ""))
        self.log_background = float(np.log(motifs.column(background))[bases].sum())
        self.log_prior = -float(np.log(self.sizes).sum())

    def by_sequence(self, values: Floats) -> list[Floats]:
        return np.split(values, self.firsts[1:])

    def log_ratios(self, matrix: Floats) -> Floats:
        return motifs.log_ratios(self.windows, matrix, self.background)

    def _log_sums(self, log_ratios: Floats) -> Floats:
        return np.logaddexp.reduceat(log_ratios, self.firsts)

    def expect(self, matrix: Floats) -> Floats:
        """The E step: the posterior probability of each start."""
        log_ratios = self.log_ratios(matrix)
        return np.exp(log_ratios - self._log_sums(log_ratios).repeat(self.sizes))

    def maximise(self, posteriors: Floats) -> Floats:
        """The M step: count every window by its posterior, and add the pseudocount to each cell."""
        return motifs.probabilities(motifs.tally(self.windows, posteriors), self.pseudocount)

    def log_likelihood(self, matrix: Floats) -> float:
        sums = self._log_sums(self.log_ratios(matrix))
        return self.log_background + self.log_prior + float(sums.sum())

    def iterates(
        self,
        matrix: Floats,
        steps: int = MAX_STEPS,
        tolerance: float = TOLERANCE,
        e_step: HalfStep = expect,
        m_step: HalfStep = maximise,
    ) -> list[Floats]:
        """`matrix` and every step after it, until no entry moves by more than `tolerance`."""
        path = [matrix]
        for _ in range(steps):
            path.append(m_step(self, e_step(self, path[-1])))
            if np.abs(path[-1] - path[-2]).max() <= tolerance:
                break
        return path
