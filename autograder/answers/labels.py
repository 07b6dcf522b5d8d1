"""Match the names that a student wrote to the names in the data, and unpack containers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache, reduce
from operator import and_
from typing import Any

from .kind import Unreadable, clip, is_opaque, not_a

_WORD = re.compile(r"[^\W_]+")
_SEPARATORS = re.compile(r"[\s_/'\"]+")
_JOINS = [re.compile(r"""[,()\[\]{}'"]"""), re.compile(r"[\W_]")]
_GROUP = re.compile(r"[(\[{][^()\[\]{}]*[)\]}]")
_NOISE = re.compile(r"""[\s'"]|(?<=\d)\.0\b|^\((?=[^()]*,[^()]*\)$)|(?<=[\w'"])\)$""")


def _bare(text: str) -> str:
    return _SEPARATORS.sub("", text).casefold().rstrip(".!")


@lru_cache(maxsize=64)
def _index(labels: tuple[str, ...]) -> dict[str, str | None]:
    """Every spelling of a label; None where it could mean two."""
    index: dict[str, str | None] = {}
    for label in labels:
        index[_bare(label)] = None if _bare(label) in index else label
    return index | {label: label for label in labels}


class Matcher:
    """Finds the one label that a text means, as `A` is meant by `a`, `p(A)` and `pA`."""

    def __init__(self, labels: tuple[str, ...], aliases: Mapping[str, str] | None = None) -> None:
        self.index, self.aliases = _index(labels), aliases or {}

    def __call__(self, text: str) -> str | None:
        index = self.index
        if label := index.get(text) or index.get(_bare(text)) or self.aliases.get(_bare(text)):
            return label
        words = _WORD.findall(text)
        # One word beside the label may be a tag or a row number; more is a sentence.
        if len(words) == 2 and (words[0].isdigit() or words[0].lower() in ("p", "n", "f", "type")):
            return index.get(words[1]) or index.get(_bare(words[1]))
        return index.get(text[1:]) if text[:1] in ("p", "n", "f") else None


def by_label(entries: Mapping[str, Any], match: Matcher) -> dict[str, Any]:
    """Re-key `entries` by label, leaving out keys that mean none."""
    labels = list(map(match, entries))
    for separators in _JOINS:
        if not any(labels):
            labels = list(map(match, _without_shared(entries, separators, match)))
    return as_dict((label, v) for label, v in zip(labels, entries.values()) if label is not None)


def _without_shared(keys: Iterable[str], separators: re.Pattern[str], match: Matcher) -> list[str]:
    """Keys such as `(cluster, taxon)` without the part that all of them share."""
    keys = list(keys)
    if len(keys) < 2:  # The cluster is what is bracketed, or is no label.
        named = [
            piece for key in keys for piece in separators.split(_GROUP.sub("", key)) if match(piece)
        ]
        return named if len(named) == 1 else []
    pieces = [[piece.strip() for piece in separators.split(key) if piece.strip()] for key in keys]
    shared = reduce(and_, map(Counter, pieces))
    return [" ".join((Counter(each) - shared).elements()) if shared else "" for each in pieces]


def as_dict(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise Unreadable(f"There are two different entries for {clip(key)}.")
    return found


def loose(key: Any) -> Any:
    """A key or a member without its letter case, spaces or the quotes around its parts."""
    if isinstance(key, (tuple, frozenset)):
        return (tuple if isinstance(key, tuple) else frozenset)(map(loose, key))
    return _NOISE.sub("", key).casefold() if isinstance(key, str) else key


def respelled(given: Collection[Any], expected: Collection[Any]) -> dict[Any, Any]:
    """Each given key as the right answer spells it, where just one right key can be meant."""
    spellings = {key: key for key in given}
    if strangers := [key for key in given if key not in expected]:
        counts = Counter(map(loose, expected))
        free = {loose(key): key for key in expected if key not in spellings}
        for key in strangers:
            if counts[loose(key)] == 1:
                spellings[key] = free.pop(loose(key), key)
    return spellings


def is_numbered(keys: Iterable[str]) -> bool:
    return all(key.isdecimal() and len(key) < 10 for key in keys)


def items(value: Any) -> Iterable[tuple[Any, Any]]:
    return value.items() if isinstance(value, dict) else enumerate(value)


def in_order(entries: list[Any] | dict[str, Any]) -> list[Any]:
    """A sorted pandas object still has its rows' first positions."""
    if isinstance(entries, list):
        return entries
    if is_numbered(entries):
        return [entries[key] for key in sorted(entries, key=int)]
    return list(entries.values())


def is_container(value: Any) -> bool:
    return isinstance(value, (list, dict)) and not is_opaque(value)


def is_counter(value: Any) -> bool:
    return isinstance(value, dict) and all(type(n) is int and n >= 0 for n in value.values())


def by_column(
    entries: Any, match: Matcher, columns: Collection[str], width: int
) -> dict[str, Any] | None:
    """Key rows by the column that holds their labels, or return None if there is none.

    That column is beside the `width` cells that are wanted, and is none of their `columns`.
    """
    rows = [row for _, row in items(entries)]
    if not rows or not all(is_container(row) and len(row) > width for row in rows):
        return None
    if len(set(map(type, rows))) > 1:
        return None
    for name in [key for key in rows[0] if key not in columns] if type(rows[0]) is dict else [0]:
        cells = [row.get(name) if isinstance(row, dict) else row[0] for row in rows]
        labels = [match(cell) if isinstance(cell, str) else None for cell in cells]
        if 2 * len(set(labels) - {None}) > len(rows):
            return as_dict(
                (label or cell, without(row, name))
                for label, cell, row in zip(labels, cells, rows)
                if isinstance(cell, str)
            )
    return None


def without(row: Any, column: Any) -> Any:
    if isinstance(row, list):
        return row[1] if len(row) == 2 else row[1:]
    return {name: cell for name, cell in row.items() if name != column}


def container(value: Any, wanted: str) -> list[Any] | dict[str, Any]:
    """A list or a dict, which may have been typed."""
    entries: list[Any] | dict[str, Any] = _split(value) if isinstance(value, str) else value
    if type(value) in (int, float):
        return [value]
    if not is_container(entries):
        raise not_a(wanted, value)
    return entries


def unpack(value: Any, wanted: str) -> list[Any] | dict[str, Any]:
    """A container of single values. Lists of pairs and one-row tables are such containers."""
    entries = container(value, wanted)
    if isinstance(entries, list) and entries and isinstance(entries[0], list):
        pairs = [item for item in entries if isinstance(item, list) and len(item) == 2]
        named = {a: b for a, b in pairs if isinstance(a, str) and not isinstance(b, list)}
        if named and len(named) == len(entries):
            return named
    if len(entries) == 1 and is_container(only := in_order(entries)[0]):
        return unpack(only, wanted)
    return entries


_NAMED_GROUP = re.compile(r"\b(\w{1,40}) ?[:=] ?([{\[][^{}\[\]]*[}\]])")


def _split(text: str) -> list[str] | dict[str, str]:
    text = text.strip()
    if re.fullmatch(r"(\([^()]*\)[,;\s]*){2,}", text):  # Such as "(1, 5), (7, 10)".
        return re.findall(r"\(([^()]*)\)", text)
    if text[:1] + text[-1:] in ("[]", "{}", "()"):
        text = text[1:-1]
    # The commas in "a: {1, 2}, b: {3}" are not all alike.
    if text.endswith(("}", "]")) and not _NAMED_GROUP.sub("", text).strip(",; \n"):
        return as_dict(_NAMED_GROUP.findall(text))
    separator = next((s for s in (r"[;\n]", r",\s", ",", r"\|") if re.search(s, text)), r"\s+")
    pieces = [item.strip(" ,'\"") for item in re.split(separator, text) if item.strip()]
    pairs = [re.split("[:=]", item, maxsplit=1) for item in pieces]
    if pairs and all(len(pair) == 2 for pair in pairs):
        return as_dict((key.strip(" '\""), entry.strip(" '\"")) for key, entry in pairs)
    return pieces
