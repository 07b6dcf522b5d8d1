"""Read counts of control and treated samples: simulated, or from an instructor."""

import csv
import io
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from biograde import File, InputError, require
from biograde.assignments.files.cells import quoted
from biograde.assignments.files.expression import read_with_headings
from biograde.assignments.rna_seq.names import gene_names
from biograde.reference import differential_expression, multiple_testing
from biograde.reference.differential_expression import Floats

Counts = NDArray[Any]
MARKED, PILOT_GENES, PILOT_SAMPLES = 12, 5, 3
MAX_GENES, MAX_COUNTS = 100_000, 5_000_000
_TALLIES = ("__", "N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous")
"""How HTSeq and STAR name the rows for reads that belong to no gene."""


class CountTable(NamedTuple):
    genes: list[str]
    samples: list[str]
    counts: Counts


@dataclass(frozen=True, eq=False)
class Experiment:
    counts_file: File
    control_samples: list[str]
    treated_samples: list[str]
    genes_of_interest: list[str]
    pilot_counts: Annotated[Counts, None, None]
    fdr: float

    @cached_property
    def table(self) -> CountTable:
        lines = self.counts_file.text.split("\n")[:-1]
        header, *rows = csv.reader(lines)
        columns = range(1, len(header))
        counts = np.loadtxt(lines[1:], float, None, ",", usecols=columns, ndmin=2, quotechar='"')
        return CountTable([row[0] for row in rows], header[1:], counts)

    @cached_property
    def rows_of_interest(self) -> list[int]:
        rows = {gene: row for row, gene in enumerate(self.table.genes)}
        return [rows[gene] for gene in self.genes_of_interest]

    @cached_property
    def is_treated(self) -> NDArray[np.bool_]:
        return np.isin(self.table.samples, self.treated_samples)

    def groups(self, values: Floats) -> tuple[Floats, Floats]:
        """The control columns, and the treated ones."""
        return values[:, ~self.is_treated], values[:, self.is_treated]


def experiment_on(
    table: CountTable, is_treated: NDArray[np.bool_], of_interest: list[str], fdr: float
) -> Experiment:
    require(isinstance(fdr, float) and 0 < fdr < 1, "an fdr between 0 and 1")
    genes, samples, counts = table
    everywhere = counts[(counts > 0).all(axis=1)]
    require(len(everywhere) > 0, "a gene that has reads in every sample")
    text = io.StringIO()
    rows = ([gene, *row] for gene, row in zip(genes, counts.tolist(), strict=True))
    csv.writer(text, lineterminator="\n").writerows([["gene", *samples], *rows])
    control, treated = (np.array(samples)[each].tolist() for each in (~is_treated, is_treated))
    pilot = everywhere[:PILOT_GENES, :PILOT_SAMPLES]
    made = Experiment(
        File("counts.csv", text.getvalue()), control, treated, of_interest, pilot, fdr
    )
    vars(made)["table"] = table  # There is no need to read back what was just written.
    return made


def simulate(rng: Generator, genes: int, replicates: int, fdr: float) -> Experiment:
    """Negative binomial counts, on which totals and fold changes both mislead."""
    is_treated = np.arange(2 * replicates) >= replicates
    level = rng.lognormal(4.5, 1.4, genes).clip(3, 20_000)
    dispersion = rng.lognormal(-3.6, 0.5, genes)
    change = np.zeros(genes)
    changed, erratic, abundant, _ = np.split(
        rng.permutation(genes), np.cumsum([genes // 14, genes // 4, 3])
    )
    change[changed] = rng.uniform(0.7, 2.5, len(changed)) * rng.choice([1, 1, -1], len(changed))
    # Erratic genes show large fold changes by chance.
    dispersion[erratic] = rng.uniform(0.5, 1.5, len(erratic))
    # A few abundant genes take about half of a treated sample's reads.
    level[abundant], change[abundant] = level.sum() / 25, 3.2
    depth = rng.lognormal(0, 0.3, len(is_treated)) * rng.choice([0.65, 1.5]) ** is_treated
    means = level[:, None] * depth * 2.0 ** np.outer(change, is_treated)
    shape = 1 / dispersion[:, None]
    counts = rng.negative_binomial(shape, shape / (shape + means))
    counts[counts.sum(axis=1) == 0, 0] = 1
    names = gene_names(rng, genes)
    samples = [f"{group}_{n + 1}" for group in ("control", "treated") for n in range(replicates)]
    rows = sorted([*changed[: MARKED - 4], *erratic[:4]])
    table = CountTable(names, samples, counts)
    return experiment_on(table, is_treated, [names[row] for row in rows], fdr)


def draw(rng: Generator, genes: int = 2000, replicates: int = 5, fdr: float = 0.05) -> Experiment:
    require(200 <= genes <= MAX_GENES, f"200 to {MAX_GENES:,} genes")
    require(replicates >= 4, "at least 4 replicates")
    experiment = simulate(rng, genes, replicates, fdr)
    counts = experiment.table.counts
    levels = differential_expression.logged(counts / differential_expression.size_factors(counts))
    adjusted = multiple_testing.adjusted(
        differential_expression.welch(*experiment.groups(levels)).p
    )
    require(np.abs(adjusted / fdr - 1).min() > 0.002, "no gene on the edge of discovery")
    require((adjusted <= fdr).sum() >= genes // 50, "enough discoveries")
    return experiment


def original() -> Experiment:
    return simulate(np.random.default_rng(0), 2000, 5, 0.05)


def read(path: Path, fdr: float = 0.05) -> Experiment:
    """Every gene is of interest."""
    (genes, counts, is_treated, classes), samples = read_with_headings(path)
    if len(genes) > MAX_GENES or counts.size > MAX_COUNTS:
        raise InputError(f"{path}: more than {MAX_GENES:,} genes or {MAX_COUNTS:,} counts.")
    if counts.min() < 0:
        gene = quoted(genes[int(counts.min(axis=1).argmin())])
        raise InputError(f"{path}: {gene} has a negative count. Give counts, not their logarithms.")
    if len({"gene", "", *samples}) < len(samples) + 2 or not "".join(samples).isprintable():
        samples = [f"{classes[each]}_{n}" for n, each in enumerate(is_treated.tolist(), 1)]
    rows = [row for row, gene in enumerate(genes) if not gene.startswith(_TALLIES)]
    table = CountTable([genes[row] for row in rows], samples, counts[rows])
    return experiment_on(table, is_treated, table.genes, fdr)


def sample(rng: Generator, whole: Experiment, genes: int = 2000) -> Experiment:
    names, samples, counts = whole.table
    expressed = np.flatnonzero(counts.any(axis=1))
    require(genes < len(expressed), f"more than {genes} genes with reads to sample from")
    rows = rng.choice(expressed, genes, replace=False)
    of_interest = [names[row] for row in sorted(rows[:MARKED])]
    table = CountTable([names[row] for row in sorted(rows)], samples, counts[sorted(rows)])
    return experiment_on(table, whole.is_treated, of_interest, whole.fdr)


class Library(NamedTuple):
    counts: Counts


def draw_library(rng: Generator) -> Library:
    genes, samples = int(rng.integers(9, 30)), int(rng.integers(2, 7))
    means = np.outer(rng.lognormal(4, 1, genes), rng.lognormal(0, 0.4, samples))
    counts = 1 + rng.poisson(means * rng.lognormal(0, 0.4, means.shape))
    counts[rng.integers(genes, size=3), rng.integers(samples, size=3)] = 0
    return Library(counts)


EDGE_CASES = {
    "a gene with no reads": Library(np.array([[12, 31, 20], [0, 0, 0], [70, 95, 41], [8, 30, 9]])),
    "an even number of genes": Library(np.array([[10, 14], [20, 90], [33, 30], [5, 61]])),
    "one gene with most of the reads": Library(
        np.array([[52, 20, 31], [9, 9000, 14], [140, 66, 75], [31, 11, 24], [80, 45, 38]])
    ),
}
EXAMPLE = Library(np.array([[10, 40], [25, 100], [900, 1], [0, 7]]))
