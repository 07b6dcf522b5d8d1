"""A short text to index by hand, a user's own text, and long texts to search."""

import string
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from numpy.random import Generator

from biograde import require
from biograde.assignments.files.texts import read_one_text
from biograde.assignments.strings.data import dna, shuffled, spaced, stretch, tandem
from biograde.reference.burrows_wheeler import END, suffix_array, transform

MAX_LETTERS, MAX_MAPPED, MAX_PATTERN = 5_000_000, 100_000, 1000
PATTERN, SCRAMBLED = 4, 12


@dataclass(frozen=True)
class Indexed:
    text: str
    pattern: str
    scrambled: str

    @property
    def is_prose(self) -> bool:
        """Whether letter case and spaces are part of the text."""
        return bool(self.text.strip(string.ascii_uppercase + END))


def transformed(letters: str) -> str:
    return transform(letters + END, suffix_array(letters + END))


def draw(rng: Generator, length: int = 15) -> Indexed:
    """The pattern occurs twice and its ending once more, so the search has to narrow."""
    require(length >= 3 * PATTERN, f"a length of at least {3 * PATTERN}")
    pattern, hidden = dna(rng, PATTERN), dna(rng, SCRAMBLED)
    letters = spaced(rng, shuffled(rng, [pattern, pattern, pattern[2:]]), length)
    require(len(set(letters)) == len(set(hidden)) == 4, "all four bases in both texts")
    return Indexed(letters + END, pattern, transformed(hidden))


def original() -> Indexed:
    return Indexed("abaaba$", "aba", transformed("banana"))


def read(path: Path, pattern: str = "", record: Any = None) -> Indexed:
    letters = read_one_text(path, record).removesuffix(END)
    require(letters and END not in letters, f"a text with no {END} before its end")
    require(len(letters) <= MAX_LETTERS, f"at most {MAX_LETTERS:,} letters")
    require(
        len(pattern) <= MAX_PATTERN and END not in pattern,
        f"a pattern of at most {MAX_PATTERN:,} letters, without {END}",
    )
    pattern = pattern.upper() if letters.isupper() else pattern
    ending = letters[-SCRAMBLED:]
    return Indexed(letters + END, pattern or letters[:PATTERN], transformed(ending[::-1]))


def sample(rng: Generator, whole: Indexed, length: int = 15) -> Indexed:
    letters, hidden = (stretch(rng, whole.text[:-1], size) for size in (length, SCRAMBLED))
    return Indexed(letters + END, stretch(rng, letters, PATTERN), transformed(hidden))


class Case(NamedTuple):
    last: str
    patterns: list[str]


def draw_case(rng: Generator) -> Case:
    """Most patterns occur, some many times over and overlapping, and some not at all."""
    run = tandem(rng, 3, 60)
    letters = spaced(rng, [run], 60_000)
    starts, sizes = rng.integers(0, 59_980, 2500), rng.integers(5, 13, 2500)
    patterns = [letters[at : at + size] for at, size in zip(starts, sizes, strict=True)]
    patterns += [dna(rng, 9) for _ in range(200)] + [run[:12], letters[:12], letters[-12:]]
    return Case(transformed(letters), shuffled(rng, patterns))


EXAMPLE = Case("ACTGA$TA", ["A", "TA", "GAT", "CC"])
EDGES = {
    "a short text that lacks one of the bases": Case(
        transformed("ACACACCAAAT"), ["ACA", "G", "AAT", "TA", "AGA", "CAC", "ACACACCAAATA"]
    )
}
