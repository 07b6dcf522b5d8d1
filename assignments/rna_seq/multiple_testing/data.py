"""A p-value for each gene: simulated, or from an instructor."""

from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator

from biograde import require
from biograde.assignments.files.p_values import read_p_values
from biograde.assignments.rna_seq.names import gene_names
from biograde.reference import multiple_testing
from biograde.reference.multiple_testing import Floats, Mask


@dataclass(frozen=True)
class Screen:
    tested_genes: list[str]
    p_values: Annotated[Floats, "tested_genes"]
    alpha: float
    genome_size: int

    def named(self, chosen: Mask) -> set[str]:
        return set(compress(self.tested_genes, chosen))


def _checked(alpha: float) -> float:
    require(isinstance(alpha, float) and 0 < alpha < 1, "an alpha between 0 and 1")
    return alpha


def _rounded(p: Floats) -> Floats:
    return np.array([float(f"{each:.3g}") for each in p])


def draw(rng: Generator, genes: int = 20, alpha: float = 0.05) -> Screen:
    """Each rule draws its line in another place, and some discoveries lie above their own line."""
    require(genes >= 12, "at least 12 genes")
    found = int(rng.integers(6, min(genes - 5, genes * 3 // 4)))
    sure = int(rng.integers(1, found - 2))
    # These are in units of alpha / genes, so the line of rank r is at r.
    in_lines = [
        10 ** rng.uniform(-2, -0.1, sure),
        rng.uniform(1.1, sure + 0.9, 1),
        rng.uniform(max(sure + 2.1, 0.6 * found), found, found - sure - 1),
        # Near misses leave no gap in which a guessed cutoff could fall.
        found + np.arange(1, 4) + rng.uniform(0.1, 0.6, 3),
        rng.uniform(max(found + 4.1, 0.8 * genes), genes - 0.1, 1),
    ]
    small = np.concatenate(in_lines) * _checked(alpha) / genes
    p = _rounded(np.append(small, rng.uniform(alpha, 1, max(0, genes - len(small)))))
    lines = multiple_testing.lines(genes, alpha)
    require(np.abs(np.sort(p) / lines - 1).min() > 0.005, "no p-value close to its line")
    require(np.abs(p / alpha - 1).min() > 0.001, "no p-value that equals alpha")
    return Screen(
        gene_names(rng, genes), rng.permutation(p), alpha, int(rng.integers(6000, 25_000))
    )


def original() -> Screen:
    p = [0.021, 0.62, 0.0004, 0.043, 0.018, 0.27, 0.003, 0.024, 0.91, 0.017]
    return Screen([f"G{n}" for n in range(1, 11)], np.array(p), 0.05, 20_000)


def read(path: Path, alpha: float = 0.05) -> Screen:
    found = read_p_values(path)
    return Screen(list(found), np.array(list(found.values())), _checked(alpha), len(found))


def sample(rng: Generator, whole: Screen, genes: int = 20) -> Screen:
    require(genes < len(whole.p_values), f"more than {genes} genes to sample from")
    # A blind sample of a real screen would seldom hold a discovery.
    is_small = whole.p_values <= whole.alpha
    weights = np.where(is_small, 2 / max(1, is_small.sum()), 1 / max(1, (~is_small).sum()))
    rows = np.sort(rng.choice(len(weights), genes, replace=False, p=weights / weights.sum()))
    names = [whole.tested_genes[row] for row in rows]
    return Screen(names, whole.p_values[rows], whole.alpha, whole.genome_size)


class Tests(NamedTuple):
    p_values: Floats


def draw_tests(rng: Generator) -> Tests:
    p = _rounded(rng.random(int(rng.integers(8, 60))) ** 2)
    alone = np.sort(p) / multiple_testing.lines(len(p), 1)
    require((alone[:-2] > 1.02 * np.maximum(alone[1:-1], alone[2:])).any(), "a running minimum")
    return Tests(p)


EDGE_CASES = {
    "equal p-values": Tests(np.array([0.02, 0.7, 0.02, 0.004, 0.02, 0.3])),
    "p-values of 0 and 1": Tests(np.array([1, 0.8, 0, 0.9, 0.011, 0.012])),
    "very small p-values": Tests(np.array([3.3e-40, 0.4, 3.1e-40, 2e-12, 3.2e-40])),
}
EXAMPLE = Tests(np.array([0.03, 0.5, 0.001, 0.036]))
