"""Gene chips of tumours and normal tissue: simulated, from the source or from an instructor."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from biograde import require
from biograde.assignments.files.expression import read_expression
from biograde.assignments.files.sample_classes import NORMAL_AND_TUMOUR
from biograde.reference import markers
from biograde.reference.markers import Groups, PerGene

PANEL = 3
NEW_SAMPLES = 8
BIOPSIES = 300
"""How many are simulated, to choose the new samples from."""


@dataclass(frozen=True)
class Chip:
    genes: list[str]
    expression: Annotated[markers.Table, "genes", "sample_names"]
    is_tumour: Annotated[NDArray[np.bool_], "sample_names"]
    new_samples: Annotated[markers.Table, "genes", None]
    class_names: tuple[str, str] = NORMAL_AND_TUMOUR
    """The negative class and the positive one, which `is_tumour` marks."""

    @property
    def renamed(self) -> bool:
        return self.class_names != NORMAL_AND_TUMOUR

    def _asdict(self) -> dict[str, Any]:
        """What students are given. The usual classes go without saying."""
        given = fields(self) if self.renamed else fields(self)[:-1]
        return {field.name: getattr(self, field.name) for field in given}

    def named(self, is_positive: NDArray[np.bool_]) -> list[str]:
        return [self.class_names[each] for each in is_positive.tolist()]

    @property
    def sample_names(self) -> list[str]:
        return [f"{at} ({name})" for at, name in enumerate(self.named(self.is_tumour), 1)]

    @cached_property
    def groups(self) -> Groups:
        return markers.summarise(self.expression, self.is_tumour)

    @cached_property
    def scores(self) -> PerGene:
        return markers.signal_to_noise(self.groups)

    def best(self, criterion: PerGene) -> set[str]:
        return {self.genes[row] for row in markers.ranked(criterion)[:PANEL]}

    def rows(self, panel: set[str]) -> list[int]:
        return sorted(map(self.genes.index, panel))

    def votes(self, weights: PerGene, panel: set[str]) -> markers.Table:
        rows = self.rows(panel)
        return markers.votes(self.new_samples[rows], weights[rows], self.groups.midpoint[rows])


def with_new_samples(
    rng: Generator,
    genes: list[str],
    expression: markers.Table,
    is_tumour: NDArray[np.bool_],
    class_names: tuple[str, str] = NORMAL_AND_TUMOUR,
) -> Chip:
    """Simulate biopsies, which are a mixture of both tissues."""
    whole = Chip(genes, expression, is_tumour, expression, class_names)
    groups, purity = whole.groups, rng.uniform(0.2, 0.8, BIOPSIES)

    def readings(rows: list[int], purity: NDArray[np.float64]) -> markers.Table:
        mean = groups.normal_mean[rows, None] + np.outer(groups.difference[rows], purity)
        widening = np.outer((groups.tumour_sd - groups.normal_sd)[rows], purity)
        drawn = rng.normal(mean, 1.3 * (groups.normal_sd[rows, None] + widening))
        return drawn.round().astype(int) if expression.dtype.kind == "i" else drawn.round(3)

    panel = whole.rows(whole.best(np.abs(whole.scores)))
    candidates = readings(panel, purity)
    chosen = _telling(markers.votes(candidates, whole.scores[panel], groups.midpoint[panel]))
    chosen = rng.permutation(chosen).tolist()
    samples = readings(list(range(len(genes))), purity[chosen])
    samples[panel] = candidates[:, chosen]
    return replace(whole, new_samples=samples)


def _telling(cast: markers.Table) -> list[int]:
    """Samples on which one gene alone, a show of hands or a constant does no better than chance."""
    verdict, hands = np.sign(cast.sum(axis=0)), np.sign(cast)
    agreement = np.vstack([hands, np.sign(hands.sum(axis=0)), np.ones_like(verdict)]) * verdict
    unfit = 1000.0 * (markers.strength(cast) < 0.1)
    chosen: list[int] = []
    for _ in range(NEW_SAMPLES):
        lead = agreement + agreement[:, chosen].sum(axis=1, keepdims=True)
        chosen.append(int((np.square(lead).sum(axis=0) + unfit).argmin()))
        unfit[chosen] = np.inf
    return chosen


def clear_cut(chip: Chip) -> Chip:
    sizes = np.sort(np.abs(chip.scores))
    require(sizes[-PANEL] - sizes[-PANEL - 1] > 0.02, "a gap after the third marker")
    cast = chip.votes(chip.scores, chip.best(np.abs(chip.scores)))
    require(markers.strength(cast).min() > 0.02, "no vote that is nearly a draw")
    return chip


def simulate(rng: Generator, genes: int) -> tuple[markers.Table, NDArray[np.bool_]]:
    """Three markers among noise, with decoys that only look good by other criteria."""
    normals = int(rng.integers(5, 9))
    is_tumour = np.arange(13) >= normals
    level = rng.lognormal(6.0, 0.6, genes)
    noise = level * rng.uniform(0.3, 0.6, genes)
    shift = noise * rng.normal(0, 0.4, genes)
    #                    down  up    up    loud  faint
    roles = np.array(
        [[2200, 500, 250, 2500, 30], [260, 170, 130, 1700, 150], [-1500, 800, 620, 1900, 230]]
    )
    planted = (roles * rng.uniform(0.85, 1.2, roles.shape[1]))[:, :genes]
    rows = rng.permutation(genes)[: planted.shape[1]]
    level[rows], noise[rows], shift[rows] = planted
    means = level[:, None] + np.outer(shift, is_tumour)
    return rng.normal(means, noise[:, None]).round().astype(int), is_tumour


def draw(rng: Generator, genes: int = 20) -> Chip:
    require(genes >= 6, "at least six genes")
    numbers = rng.choice(600_000, genes, replace=False).tolist()
    names = [f"{'DJLMUX'[n // 100_000]}{n % 100_000:05}" for n in numbers]
    return clear_cut(with_new_samples(rng, names, *simulate(rng, genes)))


def read(path: Path) -> Chip:
    return with_new_samples(np.random.default_rng(0), *read_expression(path))


def original() -> Chip:
    return read(Path(__file__).parents[1] / "data" / "renal_chip.csv")


def sample(rng: Generator, whole: Chip, genes: int = 20) -> Chip:
    require(PANEL < genes < len(whole.genes), f"more than {genes} genes to sample from")
    # A blind sample of a real chip would seldom hold a marker.
    strong = markers.ranked(np.abs(whole.scores))[: max(2 * PANEL, len(whole.genes) // 50)]
    chosen = [
        *rng.choice(strong, PANEL, replace=False),
        *rng.choice(len(whole.genes), genes, replace=False),
    ]
    rows = sorted(list(dict.fromkeys(chosen))[:genes])
    names = [whole.genes[row] for row in rows]
    share = names, whole.expression[rows], whole.is_tumour, whole.class_names
    return clear_cut(with_new_samples(rng, *share))


class Readings(NamedTuple):
    expression: markers.Table
    is_tumour: NDArray[np.bool_]


def draw_readings(rng: Generator) -> Readings:
    expression, is_tumour = simulate(rng, int(rng.integers(2, 31)))
    order = rng.permutation(len(is_tumour))
    return Readings(expression[:, order] / 100, is_tumour[order])


EDGE_CASES = {
    "a single gene": Readings(np.array([[5.2, 1.4, 6.9, 0.3, 7.7]]), np.arange(5) % 2 == 0),
    "negative readings": Readings(
        np.array([[-31.0, -8, -17, 4, -2], [12, -40, 3, -55, -71]]), np.arange(5) >= 3
    ),
}
EXAMPLE = Readings(np.array([[1.0, 3, 6, 8, 10], [9, 5, 4, 3, 2]]), np.arange(5) >= 2)
