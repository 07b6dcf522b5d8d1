"""Marker genes by signal-to-noise ratio, and classification by their weighted votes.

Golub TR et al. (1999) Molecular classification of cancer. Science 286:531-537.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Table = NDArray[Any]
"""Genes in rows, samples in columns."""
PerGene = NDArray[np.float64]


class Groups(NamedTuple):
    normal_mean: PerGene
    tumour_mean: PerGene
    normal_sd: PerGene
    tumour_sd: PerGene
    normal_size: int
    tumour_size: int

    @property
    def difference(self) -> PerGene:
        return self.tumour_mean - self.normal_mean

    @property
    def midpoint(self) -> PerGene:
        return (self.tumour_mean + self.normal_mean) / 2


def summarise(expression: Table, is_tumour: NDArray[np.bool_]) -> Groups:
    """Each class's mean, sample standard deviation and size."""
    normal, tumour = expression[:, ~is_tumour], expression[:, is_tumour]
    normal_mean, normal_sd = _mean_and_sd(normal)
    tumour_mean, tumour_sd = _mean_and_sd(tumour)
    return Groups(normal_mean, tumour_mean, normal_sd, tumour_sd, normal.shape[1], tumour.shape[1])


def _mean_and_sd(values: Table) -> tuple[PerGene, PerGene]:
    # Measured from the first sample, a constant gene has exactly no spread.
    offsets = values - values[:, :1]
    shift = offsets.sum(axis=1) / values.shape[1]
    squares = np.square(offsets - shift[:, None]).sum(axis=1)
    return values[:, 0] + shift, np.sqrt(squares / (values.shape[1] - 1))


def ratio(signal: PerGene, noise: PerGene) -> PerGene:
    """A gene with no noise takes the least noise of any other, so that its score is finite."""
    if not noise.all():
        noise = np.where(noise > 0, noise, noise[noise > 0].min() if noise.any() else 1)
    return signal / noise


def signal_to_noise(groups: Groups) -> PerGene:
    return ratio(groups.difference, groups.normal_sd + groups.tumour_sd)


def ranked(scores: PerGene) -> NDArray[np.intp]:
    """Rows from the highest score down. Ties go to the earlier gene."""
    return np.argsort(-scores, kind="stable")


def votes(samples: Table, weights: PerGene, midpoints: PerGene) -> Table:
    """Each gene's vote on each sample. A positive total means tumour."""
    cast: Table = weights[:, None] * (samples - midpoints[:, None])
    return cast


def panel_votes(groups: Groups, samples: Table, size: int) -> Table:
    """The votes of the `size` genes whose scores lie furthest from 0."""
    scores = signal_to_noise(groups)
    rows = ranked(np.abs(scores))[:size]
    return votes(samples[rows], scores[rows], groups.midpoint[rows])


def strength(cast: Table) -> NDArray[np.float64]:
    """The margin of victory: 1 when all genes agree, 0 for a draw."""
    turnout = np.abs(cast).sum(axis=0)
    margin: NDArray[np.float64] = np.abs(cast.sum(axis=0)) / np.where(turnout > 0, turnout, 1)
    return margin
