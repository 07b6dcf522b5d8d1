"""Fold an RNA so that it has as many base pairs as it can, with no two of them crossing.

Nussinov and Jacobson (1980). In a stretch from base i to base j, the last base is either unpaired
or paired with one base k. No pair crosses that one, so what lies before k and what lies between
k and j fold on their own:

    N(i, j) = max(N(i, j-1), N(i, k-1) + 1 + N(k+1, j-1) for each k that can pair with j)

Every structure falls under just one of these cases, so they also count the best structures.
Positions count from 0. Where cases tie, a traceback leaves j unpaired, or else takes the first k.

>>> hairpins = Folding("GGAAACCAGCAAAGC")
>>> hairpins.max_pairs, hairpins.structure, hairpins.count
(4, '((...)).((...))', 1)
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

Array = np.typing.NDArray[np.int16]
Pair = tuple[int, int]
WATSON_CRICK, WOBBLE = ("AU", "UA", "CG", "GC"), ("GU", "UG")
_IMPOSSIBLE = -(2**14)


def pairs_of(structure: str) -> list[Pair]:
    """The pairs that balanced brackets stand for."""
    opened, pairs = [], []
    for position, mark in enumerate(structure):
        if mark == "(":
            opened.append(position)
        elif mark == ")":
            pairs.append((opened.pop(), position))
    return sorted(pairs)


def in_brackets(pairs: Iterable[Pair], length: int) -> str:
    marks = ["."] * length
    for i, j in pairs:
        marks[i], marks[j] = "(", ")"
    return "".join(marks)


@dataclass
class Folding:
    """A pair encloses at least `min_loop` bases. With `wobble`, G also pairs with U."""

    rna: str
    min_loop: int = 3
    wobble: bool = True

    @cached_property
    def can_pair(self) -> np.typing.NDArray[np.bool_]:
        """True at [i, j] if base i may pair with a later base j."""
        bases = np.array(list(self.rna))
        fitting = np.zeros((len(bases), len(bases)), bool)
        for pair in WATSON_CRICK + WOBBLE * self.wobble:
            fitting |= np.outer(bases == pair[0], bases == pair[1])
        return np.triu(fitting, self.min_loop + 1)

    @cached_property
    def _by_length(self) -> tuple[Array, Array]:
        """The table with a row for each length, so that all stretches of a length fill at once.

        `best[length, i]` is the most pairs in the stretch that starts at i. `closed[length, j]` is
        the same for the stretch that ends at j, if its two ends must pair with each other.
        """
        n = len(self.rna)
        best = np.zeros((n + 1, n + 1), np.int16)
        closed = np.full((n + 1, n), _IMPOSSIBLE, np.int16)
        closed[1] = 0  # An unpaired base also ends a stretch, and adds nothing.
        for length in range(2, n + 1):
            starts = n - length + 1
            inside = best[length - 2, 1 : starts + 1]
            pairing = self.can_pair.diagonal(length - 1)
            closed[length, length - 1 :] = np.where(pairing, inside + 1, _IMPOSSIBLE)
            best[length, :starts] = np.add(*_splits(best, closed, length)).max(axis=0)
        return best, closed

    @cached_property
    def table(self) -> Array:
        """N(i, j), and 0 where j is before i."""
        best, n = self._by_length[0], len(self.rna)
        table = np.zeros((n, n), np.int16)
        for i in range(n):
            table[i, i:] = best[1 : n - i + 1, i]
        return table

    @property
    def max_pairs(self) -> int:
        return int(self.table[0, -1])

    def options(self, i: int, j: int) -> dict[int | None, int]:
        """The most pairs from i to j, for each partner of j. None stands for no partner."""

        def most(first: int, last: int) -> int:
            return int(self.table[first, last]) if first < last else 0

        partners = (i + np.flatnonzero(self.can_pair[i:j, j])).tolist()
        paired: dict[int | None, int] = {
            k: most(i, k - 1) + 1 + most(k + 1, j - 1) for k in partners
        }
        return {None: most(i, j - 1), **paired}

    def traceback(self) -> Iterator[tuple[int, int, int | None]]:
        """Each stretch that it passes, with the partner of the stretch's last base."""
        stretches = [(0, len(self.rna) - 1)]
        while stretches:
            i, j = stretches.pop()
            if j - i > self.min_loop:
                options = self.options(i, j)
                k = max(options, key=options.__getitem__)
                yield i, j, k
                stretches += [(i, j - 1)] if k is None else [(i, k - 1), (k + 1, j - 1)]

    @cached_property
    def structure(self) -> str:
        pairs = ((k, j) for _, j, k in self.traceback() if k is not None)
        return in_brackets(pairs, len(self.rna))

    @cached_property
    def count(self) -> int:
        """The number of structures with the most pairs. It is exact up to 2**53."""
        (best, closed), n = self._by_length, len(self.rna)
        ways, closed_ways = np.ones(best.shape), np.ones(closed.shape)
        for length in range(2, n + 1):
            starts = n - length + 1
            closed_ways[length, length - 1 :] = ways[length - 2, 1 : starts + 1]
            reaches = np.add(*_splits(best, closed, length)) == best[length, :starts]
            before, last = _splits(ways, closed_ways, length)
            ways[length, :starts] = (before * last).sum(axis=0, where=reaches)
        return int(ways[n, 0])

    def allows(self, structure: str) -> bool:
        return all(self.can_pair[pair] for pair in pairs_of(structure))

    def is_best(self, structure: str) -> bool:
        return structure.count("(") == self.max_pairs and self.allows(structure)


def _splits(by_start: np.ndarray, by_end: np.ndarray, length: int) -> tuple[np.ndarray, np.ndarray]:
    """Every way to cut every stretch of this length: row k has its first k bases, and the rest."""
    last = by_end[length:0:-1, length - 1 :]
    return by_start[:length, : last.shape[1]], last
