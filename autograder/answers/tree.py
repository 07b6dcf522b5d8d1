"""Trees, compared by their clades and branch lengths."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from .kind import Kind, Labels, Unreadable, clip, names, not_a, single
from .labels import Matcher
from .newick import parse
from .numeric import Number

_LENGTH = re.compile(r"""'[^']*'|(?<=:)\s*[-+]?[\d.]+(?:[eE][-+]?\d+)?""")


@dataclass(frozen=True)
class Tree(Kind):
    """Newick text over `taxa`. The clades earn half of the points, and the lengths half."""

    taxa: Labels
    of: Number = Number(places=3)  # noqa: RUF009
    rooted: bool = True

    def read(self, value: Any) -> str:
        value = single(value)
        text = _from_nested(value) if isinstance(value, list) else value
        if not isinstance(text, str):
            raise not_a(self.describe(), value)
        # An f-string of numpy scalars writes their type around them.
        text = re.sub(r"np\.(?:float64|str_)\(([^()]*)\)", r"\1", text.strip())
        try:
            self._edges(text)
        except Unreadable:
            text = _with_quotes(text, names(self.taxa))
            self._edges(text)
        return text

    def _edges(self, text: str) -> dict[int, float | None]:
        return _edges(text, names(self.taxa), self.rooted)

    def credit(self, given: str, expected: str) -> float:
        ours, theirs = self._edges(expected), self._edges(given)

        def agrees(clade: int) -> bool:
            # A clade that is absent is an edge of length zero, as after a tie. An edge may be
            # the difference of two rounded heights, hence twice the margin.
            length, wanted = theirs.get(clade, 0.0), ours.get(clade, 0.0) or 0.0
            return length is not None and abs(length - wanted) <= 2 * self.of.margin(wanted)

        if all(map(agrees, ours.keys() | theirs.keys())):
            return 1.0
        leaf_sizes = (1,) if self.rooted else (1, len(names(self.taxa)) - 1)
        inner = [clade for clade in ours if bin(clade).count("1") not in leaf_sizes]
        shape = sum(clade in theirs for clade in inner) / len(inner) if inner else 0
        if inner and not shape:  # Some leaves' branches can be read straight off a matrix.
            return 0.0
        return (shape + sum(map(agrees, ours)) / len(ours.keys() | theirs.keys())) / 2

    def describe(self) -> str:
        return (
            f"{'a rooted' if self.rooted else 'an unrooted'} tree as Newick text, with branch "
            f'lengths {self.of.precision()}, such as "((X:1,Y:1):2,Z:3);"'
        )

    def show(self, value: str) -> str:
        return _each_length(value, self.of.show)

    def rounded(self, value: str) -> str:
        return _each_length(value, self.of.rounded)

    def flaw(self, value: str) -> str:
        return "Some branches have no length." if None in self._edges(value).values() else ""


def _each_length(text: str, change: Any) -> str:
    def changed(found: re.Match[str]) -> str:
        try:
            return str(change(float(found[0])))
        except (ValueError, OverflowError):
            return found[0]

    return _LENGTH.sub(changed, text)


def _with_quotes(text: str, taxa: tuple[str, ...]) -> str:
    """Quote the leaves whose names hold Newick's own punctuation."""
    awkward = sorted((t for t in taxa if re.search(r"[(),:;\[\]]", t)), key=len, reverse=True)
    if not awkward:
        return text
    spellings = "|".join("[ _]?".join(map(re.escape, re.split("[ _]", t))) for t in awkward)
    leaf = rf"""(?<=[(,)])\s*(?:'(?:[^']|'')*'|"[^"]*"|({spellings})(?=\s*(?:[:,);]|$)))"""

    def quoted(found: re.Match[str]) -> str:
        return "'" + found[1].replace("'", "''") + "'" if found[1] else found[0]

    return re.sub(leaf, quoted, text, flags=re.IGNORECASE)


def _from_nested(value: Any) -> str:
    return f"({','.join(map(_from_nested, value))})" if isinstance(value, list) else str(value)


@lru_cache(maxsize=256)
def _edges(text: str, taxa: tuple[str, ...], rooted: bool) -> dict[int, float | None]:
    """Each edge's length, by the set of taxa below it as bits."""
    bits = {taxon: 1 << place for place, taxon in enumerate(taxa)}
    everyone, seen = (1 << len(taxa)) - 1, 0
    match = Matcher(taxa)
    clades: list[int] = []
    edges: dict[int, float | None] = {}
    nodes = parse(text)
    at_tips = {match(node.name) for node in nodes if not node.children}
    for node in nodes:
        clade = sum(clades[child] for child in node.children)
        taxon = match(node.name) if node.name else None
        # An unrooted tree that is written from a leaf has that leaf's name after a bracket.
        if not node.children or (taxon and not rooted and taxon not in at_tips):
            if taxon is None or seen & bits[taxon]:
                trouble = "appears twice" if taxon else "is not one of the taxa"
                raise Unreadable(f"The leaf {clip(node.name)!r} {trouble}.")
            clade |= bits[taxon]
            seen |= bits[taxon]
        clades.append(clade)
        if clade != everyone:
            edge = everyone ^ clade if not rooted and clade & 1 else clade
            earlier = edges.get(edge)
            edges[edge] = node.length if earlier is None else earlier + (node.length or 0)
    if missing := [taxon for taxon in taxa if not seen & bits[taxon]]:
        raise Unreadable(f"The tree lacks {clip(', '.join(missing))}.")
    return edges
