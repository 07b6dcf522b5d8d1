"""Simulated DNA, with chosen words in it."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from biograde import require

SLIP = 0.5
"""What a named slip earns in a part that is otherwise right only as a whole."""


def dna(rng: Generator, length: int, shares: Sequence[float] | None = None) -> str:
    return rng.choice(np.frombuffer(b"ACGT", np.uint8), length, p=shares).tobytes().decode()


def spaced(rng: Generator, pieces: Sequence[str], length: int) -> str:
    """The pieces in their order, with random bases around them up to `length`."""
    spare = length - sum(map(len, pieces))
    require(spare >= 0, "a sequence that is long enough for the words that are planted in it")
    filler, cuts = dna(rng, spare), [0, *sorted(rng.integers(0, spare + 1, len(pieces))), spare]
    gaps = (filler[start:end] for start, end in pairwise(cuts))
    return "".join(gap + piece for gap, piece in zip(gaps, [*pieces, ""], strict=True))


def shuffled(rng: Generator, pieces: Sequence[str]) -> list[str]:
    return [pieces[place] for place in rng.permutation(len(pieces))]


def stretch(rng: Generator, sequence: str, length: int) -> str:
    start = rng.integers(max(0, len(sequence) - length) + 1)
    return sequence[start : start + length]


def tandem(rng: Generator, period: int, length: int) -> str:
    """A short unit over and over, so that its words overlap themselves."""
    return ("".join(shuffled(rng, "ACGT")[:period]) * length)[:length]
