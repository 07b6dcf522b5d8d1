"""Aligned sites, a promoter to scan, and the inputs of the student's function."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from biograde import require
from biograde.assignments.files.sites import read_sites
from biograde.assignments.motifs.data import (
    LN2,
    YEAST,
    draw_background,
    given_background,
    mutated,
    random_dna,
    some_of,
    with_site,
)
from biograde.reference import motifs
from biograde.reference.motifs import Background, Floats, Integers

PHO4 = Path(__file__).parents[2] / "data" / "pho4_sites.fasta"


@dataclass(frozen=True)
class Alignment:
    sites: list[str]
    background: dict[str, float]
    promoter: str
    scan_both_strands: bool
    pho4_sites: list[str]
    yeast_background: dict[str, float]

    @property
    def width(self) -> int:
        return len(self.sites[0])

    @cached_property
    def counts(self) -> Floats:
        return motifs.count(self.sites)

    @cached_property
    def pho4_counts(self) -> Floats:
        return motifs.count(self.pho4_sites)

    def scan(self, matrix: Floats, background: Background | None = None) -> dict[int, float]:
        """Each start in the promoter and its score in bits, best first."""
        place = self.promoter, self.width, self.scan_both_strands
        bits = (
            motifs.log_ratios(motifs.windows(*place), matrix, background or self.background) / LN2
        )
        order = np.argsort(-bits.round(9), kind="stable")
        return dict(zip(motifs.starts(*place)[order].tolist(), bits[order].tolist(), strict=True))


def smoothed(counts: Floats, background: Background) -> Floats:
    return motifs.probabilities(counts, motifs.column(background))


@cache
def all_pho4_sites() -> list[str]:
    return read_sites(PHO4)


def rivals(sites: list[str], background: Background) -> list[str]:
    """Two cheap departures from the consensus, and one costly: counting matches picks the worse."""
    counts = motifs.count(sites)
    weights = np.log(smoothed(counts, background) / motifs.column(background))
    word = motifs.consensus(counts)
    costs = weights[motifs.encode(word), range(len(word))] - weights
    # A base that ties with the consensus would be no departure from it.
    cheap = np.where(counts < counts.max(axis=0), costs, np.inf)

    def changed(columns: Integers, rows: Integers) -> str:
        return "".join(motifs.BASES[rows[j]] if j in columns else c for j, c in enumerate(word))

    # One is in the middle, so that a search for the motif's core does not find the site either.
    by_cost = np.argsort(cheap.min(axis=0))
    inner = np.abs(by_cost - (len(word) - 1) / 2) < len(word) / 4
    return [
        changed(np.append(by_cost[inner][:1], by_cost[~inner][:1]), cheap.argmin(axis=0)),
        changed(np.argsort(costs.max(axis=0))[-1:], costs.argmax(axis=0)),
    ]


def with_promoter(
    rng: Generator, sites: list[str], background: dict[str, float], both: bool, personal: bool
) -> Alignment:
    """Simulate a promoter that holds a good site and a poorer one."""
    halves = [
        with_site(rng, site, len(site) + 14, background, both)
        for site in rng.permutation(rivals(sites, background)).tolist()
    ]
    pho4 = some_of(rng, all_pho4_sites(), 18) if personal else all_pho4_sites()
    return Alignment(sites, background, "".join(halves), both, pho4, YEAST)


def draw_sites(rng: Generator, count: int, width: int) -> list[str]:
    """From a motif whose middle is better conserved than its ends."""
    word, rates = random_dna(rng, width), 0.1 + 0.6 * np.linspace(-1, 1, width) ** 2
    return [mutated(rng, word, rates) for _ in range(count)]


def draw(
    rng: Generator,
    sites: int = 12,
    width: int = 8,
    background: Any = None,
    both_strands: bool = True,
) -> Alignment:
    drawn = draw_sites(rng, sites, width), draw_background(rng, background)
    data = with_promoter(rng, *drawn, both_strands, personal=True)
    (start, first), (_, second), *_ = data.scan(smoothed(data.counts, data.background)).items()
    require(abs(start) > 1, "a start that keeps its sign when it is counted from 0")
    require(first - second > 0.2, "one clearly best site")
    return data


def fixed(sites: list[str], background: Any = None, both_strands: bool = True) -> Alignment:
    chosen = given_background(background, sites, symmetric=False)
    return with_promoter(np.random.default_rng(0), sites, chosen, both_strands, personal=False)


def original() -> Alignment:
    return fixed(["AAATGA", "AGGTCC", "AGGATG", "AGACGT"])


def read(path: Path, background: Any = None, both_strands: bool = True) -> Alignment:
    return fixed(read_sites(path), background, both_strands)


def sample(rng: Generator, whole: Alignment, sites: int = 12) -> Alignment:
    chosen = some_of(rng, whole.sites, sites)
    return with_promoter(rng, chosen, whole.background, whole.scan_both_strands, personal=True)


class Scan(NamedTuple):
    sites: list[str]
    sequence: str
    background: dict[str, float]


def draw_scan(rng: Generator) -> Scan:
    count, width, length = rng.integers([3, 3, 12], [20, 11, 40]).tolist()
    sites = draw_sites(rng, count, width)
    return Scan(sites, random_dna(rng, length), draw_background(rng))


EXAMPLE = Scan(["ACG", "ACT", "TCG"], "TACGA", {"A": 0.3, "C": 0.2, "G": 0.2, "T": 0.3})
EDGES = {
    "a single site": Scan(["GATA"], "TGATAAC", YEAST),
    "a sequence as long as the sites": Scan(["TGACT", "TGAGT", "TTACT"], "TGCCT", YEAST),
}
