"""RNAs that fold into more than one hairpin, a user's own RNA, and a function's inputs."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.random import Generator

from biograde import require
from biograde.assignments.dynamic_programming.methods import Methods
from biograde.assignments.dynamic_programming.pairs import random_letters
from biograde.assignments.files.sequences import read_record
from biograde.reference.rna_folding import Folding

BASES = "ACGU"
IN_DOUBT = "NRYSWKMBDHV"
MAX_BASES, MAX_COUNTED_BASES, MAX_COUNT = 3000, 600, 10**15
MAX_LOOP = 10
Method = type[Folding]
Loop = Annotated[int, range(MAX_LOOP + 1)]
_PARTNERS = str.maketrans(BASES, BASES[::-1])


@dataclass(frozen=True)
class Rna:
    rna: str
    short_rna: str
    min_loop: int
    wobble: bool

    @cached_property
    def long(self) -> Methods:
        return Methods(self.rna, self.min_loop, self.wobble)

    def short(self, method: Method = Folding, table: Any = None) -> Folding:
        """With a `table`, which may be a student's, the traceback goes through that one."""
        folding = method(self.short_rna, self.min_loop, self.wobble)
        if table is not None:
            folding.table = np.array(table)
        return folding


def require_pairs(folding: Folding) -> None:
    """A structure of dots alone could not be told from a blank answer."""
    require(folding.max_pairs, "bases that can pair")


def require_countable(folding: Folding) -> None:
    require(len(folding.rna) <= MAX_COUNTED_BASES, f"at most {MAX_COUNTED_BASES} bases")
    require(folding.count <= MAX_COUNT, f"at most {MAX_COUNT:,} best structures")


def follows_from_shorter(folding: Folding, i: int, j: int) -> bool:
    return bool(folding.table[i, j] == max(folding.options(i, j).values()))


def unbranched_table(folding: Folding) -> list[list[int]]:
    """The most pairs if each must lie within the one before, as in a single hairpin."""
    n, can_pair = len(folding.rna), folding.can_pair
    table = np.zeros((n + 1, n), int)
    for i in range(n - 2, -1, -1):
        below = table[i + 1]
        table[i, 1:] = np.maximum.accumulate(np.maximum(below[1:], below[:-1] + can_pair[i, 1:]))
    rows: list[list[int]] = table[:n].tolist()
    return rows


def needs_the_table(folding: Folding, most: int) -> bool:
    """Whether one hairpin falls short, and so does pairing each base with the nearest free one."""
    free: list[int] = []
    greedy = 0
    for j, fitting in enumerate(folding.can_pair.T.tolist()):
        if partners := [place for place, i in enumerate(free) if fitting[i]]:
            del free[partners[-1] :]
            greedy += 1
        else:
            free.append(j)
    return greedy < most and unbranched_table(folding)[0][-1] < most


def hairpins(rng: Generator, min_loop: int, wobble: bool) -> str:
    """Two hairpins with three pairs in all and a spare base, which no shortcut finds."""

    def closed(inside: str) -> str:
        base = random_letters(rng, BASES, 1)
        return base + inside + base.translate(_PARTNERS)

    shape, spare = rng.integers(3), rng.integers(2 * min_loop + 7)
    for _ in range(100):
        a, b = (closed(random_letters(rng, BASES, min_loop)) for _ in range(2))
        rna = (closed(a) + b, a + closed(b), closed(a + b))[shape]
        rna = rna[:spare] + random_letters(rng, BASES, 1) + rna[spare:]
        if needs_the_table(Folding(rna, min_loop, wobble), most=3):
            break
    return rna


def random_rna(rng: Generator, length: int) -> str:
    """Its composition varies, so that its length does not tell how many pairs it has."""
    return "".join(rng.choice(list(BASES), length, p=rng.dirichlet([8] * 4)))


def draw(rng: Generator, length: int = 50, min_loop: Loop = 3, wobble: bool = True) -> Rna:
    require(30 <= length <= 100, "a length from 30 to 100")
    rna = random_rna(rng, int(rng.integers(length, 9 * length // 5)))
    folding = Folding(rna, min_loop, wobble)
    require(needs_the_table(folding, folding.max_pairs), "a structure that no shortcut finds")
    require(20 <= folding.count <= MAX_COUNT, "many best structures")
    return Rna(rna, hairpins(rng, min_loop, wobble), min_loop, wobble)


def original() -> Rna:
    return Rna("GGGAAAUCCAGCUUCGGCUAGGCAAAGCCU", "GGAAACCAGAAAC", 3, True)


def read(path: Path, min_loop: Loop = 3, wobble: bool = True, record: int = 1) -> Rna:
    rna = read_record(path, record, BASES + "T" + IN_DOUBT).replace("T", "U")
    require(len(rna) <= MAX_BASES, f"at most {MAX_BASES:,} bases, not {len(rna):,}")
    return Rna(rna, rna[: len(original().short_rna)], min_loop, wobble)


def sample(rng: Generator, whole: Rna, length: int = 50) -> Rna:
    spare = len(whole.rna) - length
    require(spare > 0, f"more than {length} bases")
    start = int(rng.integers(spare + 1))
    rules = whole.min_loop, whole.wobble
    return Rna(whole.rna[start : start + length], hairpins(rng, *rules), *rules)


@dataclass(frozen=True)
class Case:
    rna: str
    min_loop: int
    wobble: bool

    @cached_property
    def by(self) -> Methods:
        return Methods(self.rna, self.min_loop, self.wobble)


def draw_case(rng: Generator) -> Case:
    rna = random_rna(rng, int(rng.integers(22, 33)))
    case = Case(rna, int(rng.integers(1, 5)), bool(rng.integers(2)))
    folding = case.by(Folding)
    require(needs_the_table(folding, folding.max_pairs), "a structure that no shortcut finds")
    return case


EXAMPLE = Case("GGAAACCAGAAAC", 3, True)
EDGES = {
    "neighbours that may pair, as min_loop is 0": Case("ACUCCGCGAGUGGC", 0, False),
    "loops of exactly min_loop bases": Case("AUGUUACUACGAAAUAAUAAUU", 3, False),
}
