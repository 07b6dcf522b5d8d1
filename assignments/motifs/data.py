"""What the motif problems share: matrices, backgrounds, and simulated or an instructor's DNA."""

import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from biograde import InputError, Matrix, Number, require
from biograde.assignments.files.sequences import read_masked_dna
from biograde.reference import motifs
from biograde.reference.motifs import BASES, UNIFORM, Background, Floats

LN2 = math.log(2)
MAX_WIDTH, MAX_BASES = 50, 200_000
BASES_FOR_BACKGROUND = 500
YEAST = {"A": 0.31, "C": 0.19, "G": 0.19, "T": 0.31}
Rows = Mapping[str, Sequence[float]]
"""A matrix as it is read from an answer: each base's row."""


def base_rows(entry: Number, width: Callable[[Any], int]) -> Matrix:
    return Matrix(entry, rows=tuple(BASES), columns=width, by_column=True)


def as_array(rows: Rows) -> Floats:
    return np.array([rows[base] for base in BASES], dtype=float)


def resembles(values: Floats, *targets: Floats) -> bool:
    """Whether these counts or probabilities rise and fall with one of the targets."""
    if values.shape != targets[0].shape or values.min() < 0 or not np.ptp(values):
        return False
    return any(np.ptp(t) and np.corrcoef(values.ravel(), t.ravel())[0, 1] > 0.8 for t in targets)


def are_starts(sequences: Sequence[str], starts: Sequence[Any], width: int, both: bool) -> bool:
    return all(
        isinstance(start, int)
        and 1 <= (abs(start) if both else start) <= len(sequence) - width + 1
        and "N" not in motifs.site_at(sequence, start, width)
        for sequence, start in zip(sequences, starts, strict=True)
    )


def require_more_than_matching(
    sequences: Sequence[str], starts: Sequence[int], word: str, both: bool
) -> None:
    closest = [motifs.closest(sequence, word, both) for sequence in sequences]
    require(closest != list(starts), "sites that counting mismatches does not find")


def given_background(setting: Any, sequences: Sequence[str], symmetric: bool) -> dict[str, float]:
    """The size `background`: "uniform", "data", four probabilities, or a table of them by base."""
    if setting in (None, "uniform"):
        return UNIFORM
    if setting == "data":
        counts = np.bincount(motifs.encode("".join(sequences).replace("N", "")), minlength=4) + 1.0
        counts += symmetric * counts[::-1]
        setting = (counts / counts.sum()).tolist()
    if isinstance(setting, dict) and sorted(map(str.upper, setting)) == list(BASES):
        setting = [setting[base] for base in sorted(setting, key=str.upper)]
    shares = setting if isinstance(setting, list) else []
    numbers = len(shares) == 4 and all(isinstance(p, float) and p > 0 for p in shares)
    if not numbers or abs(sum(shares) - 1) > 0.011:
        raise InputError(
            'background must be "uniform", "data", or positive probabilities of A, C, G and T that '
            f"add up to 1, such as [0.3, 0.2, 0.2, 0.3]; it is {setting!r}."
        )
    if symmetric and shares != shares[::-1]:
        raise InputError("with both_strands, the background must have A equal to T and C to G.")
    return {base: float(f"{p / sum(shares):.12g}") for base, p in zip(BASES, shares, strict=True)}


def background_to_search(
    setting: Any, sequences: Sequence[str], symmetric: bool
) -> dict[str, float]:
    """Against a uniform background, a search of real DNA is drawn to runs of its commonest bases.

    A few short sequences say too little about their background, and are mostly the motif.
    """
    telling = sum(len(each) - each.count("N") for each in sequences) >= BASES_FOR_BACKGROUND
    return given_background(setting or ("data" if telling else "uniform"), sequences, symmetric)


def draw_background(
    rng: Generator, setting: Any = None, symmetric: bool = False
) -> dict[str, float]:
    """Rich in A and T, as yeast's promoters are, unless the instructor has set one."""
    if setting not in (None, "data"):
        return given_background(setting, (), symmetric)
    weak, tilt_at, tilt_cg = rng.integers([29, 1, 1], [34, 4, 3]) * [
        1,
        not symmetric,
        not symmetric,
    ]
    percents = (weak + tilt_at, 50 - weak - tilt_cg, 50 - weak + tilt_cg, weak - tilt_at)
    return {base: int(percent) / 100 for base, percent in zip(BASES, percents, strict=True)}


def random_dna(rng: Generator, length: int, background: Background = UNIFORM) -> str:
    drawn = np.searchsorted(motifs.column(background).cumsum()[:3], rng.random(length))
    return "".join([BASES[code] for code in drawn.tolist()])


def mutated(rng: Generator, word: str, rates: Floats | float) -> str:
    """Each base is drawn anew with its rate."""
    changes = zip(word, random_dna(rng, len(word)), rng.random(len(word)) < rates, strict=True)
    return "".join(new if changed else old for old, new, changed in changes)


def with_site(rng: Generator, site: str, length: int, background: Background, both: bool) -> str:
    require(len(site) <= MAX_WIDTH, f"a width of at most {MAX_WIDTH}")
    require(len(site) < length, "sequences that are longer than the motif")
    flanks = random_dna(rng, length - len(site), background)
    cut = int(rng.integers(len(flanks) + 1))
    site = motifs.reverse_complement(site) if both and rng.random() < 0.5 else site
    return flanks[:cut] + site + flanks[cut:]


def read_sequences(path: Path, width: int = 1) -> list[str]:
    """A record that is masked so heavily that it cannot hold a site is left out."""
    records = read_masked_dna(path)
    require(width <= MAX_WIDTH, f"a width of at most {MAX_WIDTH}")
    require(sum(map(len, records.values())) <= MAX_BASES, f"at most {MAX_BASES:,} bases in all")
    for name, sequence in records.items():
        if len(sequence) < width:
            raise InputError(
                f"{path}, record {name[:60]!r}: its {len(sequence)} bases cannot hold a site of "
                f"width {width}."
            )
    usable = [sequence for sequence in records.values() if len(motifs.starts(sequence, width))]
    require(usable, "bases that are not masked")
    return usable


def some_of(rng: Generator, sequences: Sequence[str], count: int) -> list[str]:
    """In random order."""
    require(count <= len(sequences), f"at least {count} sequences to sample from")
    return [sequences[i] for i in rng.choice(len(sequences), count, replace=False)]
