"""Spell a student's words as the data does, so that an author's judge need not ignore case."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from biograde.autograder.answers.arrays import Matrix, Vector
from biograde.autograder.answers.frames import DataFrame
from biograde.autograder.answers.graphs import Graph
from biograde.autograder.answers.keyed import Dict, Record
from biograde.autograder.answers.kind import Kind
from biograde.autograder.answers.labels import loose
from biograde.autograder.answers.sets import Set
from biograde.autograder.answers.text import Text

_LONGEST_WORD = 1000


class Vocabulary:
    """The words in some values. Where they differ in spelling, the first value's counts."""

    def __init__(self, *values: Any) -> None:
        self._words = [set(_words_in(value)) for value in values]
        self._usual: dict[str, str | None] = {}
        for words in reversed(self._words):
            own: dict[str, str | None] = {}
            for word in words:
                own[loose(word)] = None if loose(word) in own else word
            self._usual |= own

    def spell(self, word: str) -> str:
        """A word stays as it is if it could mean two."""
        is_known = any(word in words for words in self._words)
        return word if is_known else self._usual.get(loose(word)) or word


def _words_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        if len(value) <= _LONGEST_WORD:
            yield str(value)
    elif isinstance(value, Mapping):
        yield from _words_in([*value, *value.values()])
    elif isinstance(value, list | tuple | set | frozenset):
        for item in value:
            yield from _words_in(item)
    elif isinstance(value, np.ndarray) and value.dtype.kind in "UO":
        yield from _words_in(value.tolist())
    elif type(value).__module__.startswith("pandas") and hasattr(value, "axes"):
        yield from _words_in([*map(list, value.axes), value.to_numpy()])


def respelt(kind: Kind, value: Any, spell: Callable[[str], str]) -> Any:
    """A whole answer in standard form, with each word respelt whose case its type ignores."""

    def each(of: Kind, entries: Any) -> Any:
        if isinstance(entries, dict):
            return {key: respelt(of, entry, spell) for key, entry in entries.items()}
        return type(entries)(respelt(of, entry, spell) for entry in entries)

    match kind:
        case _ if value is None:
            return None
        case Text(verbatim=False) if isinstance(value, str):
            return spell(value)
        case Set(among=None, of=of):
            return each(of or Text(), value)
        case Vector(of=of):
            return each(of, value)
        case Matrix(of=of):
            return each(Vector(of), value)
        case Dict(of=of):
            return {spell(key): entry for key, entry in each(of, value).items()}
        case Record(fields=fields):
            cells = [respelt(*pair, spell) for pair in zip(fields.values(), value, strict=True)]
            return value._make(cells) if hasattr(value, "_make") else tuple(cells)
        case Graph(nodes=None):
            edges = [[spell(start), spell(end), *rest] for start, end, *rest in value]
            return value if edges == value else kind.read(edges)
        case DataFrame(columns=columns):
            return {
                spell(label): {name: respelt(columns[name], row[name], spell) for name in row}
                for label, row in value.items()
            }
    return value
