"""The work of a method that merges clusters: its merges, and the distance matrix after each."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from .kind import Kind, Labels, Size, Unreadable, clip, is_opaque, names, not_a
from .labels import Matcher
from .numeric import Number

_NAME = re.compile(r"""[^\s,+&|()\[\]{}'"]+""")
_NUMBER = re.compile(r"(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?![\w.])")
_STEP_NUMBER = re.compile(r"^\D{0,20}\d+:")


def _steps(value: Any, wanted: str) -> list[Any]:
    """One item for each merge. Typed text has one a line."""
    if isinstance(value, str):
        return [_STEP_NUMBER.sub("", line) for line in re.split("[;\n]", value) if line.strip()]
    if not isinstance(value, (list, dict)) or is_opaque(value):
        raise not_a(wanted, value)
    return list(value.values() if isinstance(value, dict) else value)


def _leaves(value: Any) -> Iterator[Any]:
    if not isinstance(value, (list, dict)):
        yield value
    elif not is_opaque(value):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves(item)


def _first_difference(step: str, agreement: Iterable[bool]) -> str:
    wrong = (number for number, agrees in enumerate(agreement, 1) if not agrees)
    return next((f"The work first goes wrong at {step} {number}." for number in wrong), "")


@dataclass(frozen=True)
class Merges(Kind):
    """The taxa of the cluster that each merge makes. The last holds them all and earns nothing."""

    nested = True

    taxa: Labels

    def read(self, value: Any) -> list[list[str]]:
        taxa = names(self.taxa)
        made = [self._members(step) for step in _steps(value, self.describe())]
        if len(made) == len(taxa) - 2:
            made.append(set(taxa))
        if len(made) != len(taxa) - 1:
            raise Unreadable(f"Expected {len(taxa) - 1} merges, but found {len(made)}.")
        cluster_of = {taxon: frozenset([taxon]) for taxon in taxa}
        for number, members in enumerate(made, 1):
            halves = {cluster_of[taxon] for taxon in members}
            if len(halves) != 2 or sum(map(len, halves)) != len(members):
                raise Unreadable(
                    f"Merge {number} must name all the taxa of just two of the clusters before it."
                )
            cluster_of.update(dict.fromkeys(members, frozenset(members)))
        return [sorted(members) for members in made]

    def _members(self, step: Any) -> set[str]:
        """A merge may be written as its two halves, and with its distance."""
        texts = (leaf for leaf in _leaves(step) if isinstance(leaf, str))
        return {taxon for text in texts for taxon in self._named(text)}

    def _named(self, text: str) -> list[str]:
        taxa = names(self.taxa)
        if taxon := Matcher(taxa)(text):
            return [taxon]
        pieces = _NAME.findall(text)
        if pieces != [text]:
            return [taxon for piece in pieces for taxon in self._named(piece)]
        if len(text) > 1 and set(text.upper()) <= set(taxa):
            return list(text.upper())
        raise Unreadable(f"{clip(text)!r} is not one of the taxa.")

    def credit(self, given: list[list[str]], expected: list[list[str]]) -> float:
        right = sum(ours == theirs for ours, theirs in zip(expected[:-1], given))
        return 1.0 if given == expected else right / (len(expected) - 1)

    def differences(self, given: list[list[str]], expected: list[list[str]]) -> str:
        return _first_difference("merge", map(list.__eq__, given, expected))

    def describe(self) -> str:
        return (
            f"a list of {len(names(self.taxa)) - 1} merges, each as the taxa of the cluster that "
            'it makes, such as [["X", "Y"], ["X", "Y", "Z"]]'
        )

    def show(self, value: list[list[str]]) -> str:
        return "; ".join("+".join(members) for members in value)


@dataclass(frozen=True)
class MergedMatrices(Kind):
    """The distance matrix after each of the first `merges` merges of `clusters` clusters.

    Clusters have no agreed names or order, so a matrix is known by the distances that it holds.
    It may be square, triangular or keyed by pairs. Each matrix earns its share whole or not at all.
    """

    nested = True

    clusters: Size
    merges: Size
    of: Number = Number(places=3)  # noqa: RUF009

    def read(self, value: Any) -> list[list[float]]:
        assert isinstance(self.clusters, int) and isinstance(self.merges, int)
        found = [self._distances(step) for step in _steps(value, self.describe())]
        # A loop may also record the matrix that it starts from, and the last cluster's.
        if len(found) > self.merges and not found[-1]:
            found.pop()
        if len(found) == self.merges + 1 == self.clusters - 1:
            found.pop(0)
        if len(found) != self.merges:
            raise Unreadable(f"Expected {self.merges} matrices, but found {len(found)}.")
        for merges, distances in enumerate(found, 1):
            left = self.clusters - merges
            if len(distances) > left * (left - 1) // 2:
                raise Unreadable(f"Matrix {merges} must be symmetric, and of {left} clusters.")
        return found

    def _distances(self, step: Any) -> list[float]:
        """Each once. The diagonal and an unused triangle may be zero, infinite or blank."""
        leaves = _NUMBER.findall(step) if isinstance(step, str) else _leaves(step)
        found = sorted(
            self.of.read(leaf)
            for leaf in leaves
            if type(leaf) in (int, float) or (isinstance(leaf, str) and _NUMBER.fullmatch(leaf))
        )
        return [b for a, b in zip([0.0, *found], found) if b and not math.isclose(a, b)]

    def credit(self, given: list[list[float]], expected: list[list[float]]) -> float:
        return sum(map(self._same, given, expected)) / len(expected)

    def differences(self, given: list[list[float]], expected: list[list[float]]) -> str:
        return _first_difference("matrix", map(self._same, given, expected))

    def _same(self, given: list[float], expected: list[float]) -> bool:
        """Both are sorted. Zero stands in for a distance that was rounded to nothing."""

        def covered(values: list[float], others: list[float]) -> bool:
            place, others = 0, [0.0, *others]
            for value in values:
                while place < len(others) and not self.of.credit(value, others[place]):
                    place += 1
            return place < len(others)

        return covered(given, expected) and covered(expected, given)

    def describe(self) -> str:
        return (
            f"a list of {self.merges} distance matrices, square or triangular, with the clusters "
            f"in any order and entries {self.of.precision()}"
        )

    def show(self, value: list[list[float]]) -> str:
        lines = (", ".join(map(self.of.show, distances)) for distances in value)
        return "\n".join(f"After merge {number}: {line}" for number, line in enumerate(lines, 1))

    def rounded(self, value: list[list[float]]) -> list[list[float]]:
        return [sorted({self.of.rounded(each) for each in step} - {0.0}) for step in value]
