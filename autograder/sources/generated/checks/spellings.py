"""A right answer as plain data: spoiled in many ways, and rewritten in ways that keep it right."""

import dataclasses
import random
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from biograde.autograder.answers.arrays import Matrix
from biograde.autograder.answers.frames import DataFrame
from biograde.autograder.answers.kind import Kind, clip, is_opaque
from biograde.autograder.answers.labels import items
from biograde.autograder.answers.plain import to_plain, to_plain_unbounded
from biograde.autograder.problems.judging import Judge
from biograde.autograder.problems.loaders import is_table
from biograde.autograder.problems.parts import Damage
from biograde.autograder.problems.shapes import leaves

Path = tuple[Any, ...]
_FEW = 4
"""Up to so many entries each have a role of their own, as an alignment's score and two rows do."""
_ENTRIES_MARKED = 20_000
"""A large answer has fewer of its entries changed, since each change is marked whole."""


class Damaged(NamedTuple):
    how: Damage
    value: Any
    where: str = ""
    certain: bool = False
    """Whether it surely means something else than the answer did."""
    change: str = ""


def as_written(judge: Judge) -> Any:
    """What a student's answer is if they write it as the solution does."""
    answer, returned = judge.answer, judge.returned
    # These hold more than counts: a record's field names, a table's further columns.
    is_table_by_label = is_table(returned) and isinstance(answer, dict)
    if isinstance(answer, set) or is_table_by_label or any(map(_holds_record, (answer, returned))):
        return to_plain_unbounded(_without_records(answer))
    return _as_asked(to_plain_unbounded(returned), answer)


def _as_asked(plain: Any, answer: Any) -> Any:
    """A solution's dict may have more keys than the labels that are asked for."""
    if isinstance(plain, dict) and isinstance(answer, dict) and answer.keys() <= plain.keys():
        return {key: _as_asked(item, answer[key]) for key, item in plain.items() if key in answer}
    return plain


def _without_records(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_records(item) for key, item in value.items()}
    return list(map(_without_records, value)) if isinstance(value, list | tuple) else value


def _holds_record(value: Any) -> bool:
    if hasattr(value, "_fields") or dataclasses.is_dataclass(value):
        return True
    items = value.values() if isinstance(value, dict) else value
    return isinstance(value, list | tuple | dict) and _holds_record(next(iter(items), None))


def damaged(answer: Any, given: Mapping[str, Any], entries: int, seed: int) -> Iterator[Damaged]:
    """`given` is the data. At most `entries` of the answer's entries are changed, one by one."""
    rng, found = random.Random(seed), list(_entries(answer))
    count = min(len(found), entries, max(2, _ENTRIES_MARKED // max(1, len(found))))
    letters = sorted({c for _, _, leaf in found[:100] if isinstance(leaf, str) for c in leaf})
    for path, role, leaf in rng.sample(found, count):
        yield _changed(answer, path, _far(leaf))._replace(where=role, certain=True)
        if (near := _near(leaf, letters, rng)) is not None:
            yield _changed(answer, path, near)._replace(where=f"near {role}")
        # An entry that is said twice, as in a symmetric matrix, may be left out once.
        if path and leaf and sum(leaf == other for _, _, other in found) == 1:
            yield _changed(answer, path, None)._replace(how="one entry missing", where=role)
    for depth in (0, 1):
        if (renamed := _renamed(answer, depth)) != answer:
            yield Damaged("the keys renamed", renamed, str(depth), True)
    if isinstance(answer, list | dict | str) and len(answer) > 1:
        yield Damaged("half left out", _first_half(answer))
    for name, value in given.items():
        if _is_small(value):
            yield Damaged("a copy of the input", to_plain(value), name)


def padded(answer: Any, other: Any, labels: Sequence[str], seed: int) -> Iterator[Damaged]:
    """The whole answer, and more of its sort: from an `other` answer, or the type's `labels`."""
    rng = random.Random(seed)
    places: list[tuple[Path, Any]] = [((), answer)]
    if isinstance(answer, list | dict) and len(answer) <= _FEW:
        places += [((key,), item) for key, item in items(answer)]
    for path, whole in places:
        where = f"at {path[0]}" if path else ""
        many: Any = whole
        if isinstance(whole, str) and whole:
            one = rng.choice(whole)
        elif isinstance(whole, list | dict) and whole and not is_opaque(whole):
            one = _like_one_of(whole, rng)
            many = other if type(other) is type(whole) and not path else whole
        else:
            continue
        yield Damaged("one entry added", _put(answer, path, _joined(whole, one)), where)
        yield Damaged("many entries added", _put(answer, path, _joined(whole, many)), where)
    if labels and isinstance(answer, list):
        yield Damaged("many entries added", list(labels), "every label")


def _like_one_of(entries: Any, rng: random.Random) -> Any:
    """A container of one entry, which differs a little from one of these."""
    key, entry = rng.choice(list(items(entries)))
    found = list(_entries(list(entries)))
    letters = sorted({c for _, _, leaf in found[:100] if isinstance(leaf, str) for c in leaf})
    if isinstance(entries, dict):
        return {_near(key, letters, rng) or _far(key): entry}
    if not (inner := list(_entries(entry))):
        return [entry]
    path, _, leaf = rng.choice(inner)
    near = _near(leaf, letters, rng)
    return [_put(entry, path, _far(leaf) if near is None else near)]


def _joined(whole: Any, more: Any) -> Any:
    return whole | more | whole if isinstance(whole, dict) else whole + more


def _changed(answer: Any, path: Path, leaf: Any) -> Damaged:
    entry = "".join(f"[{key!r}]" for key in path)
    change = f"answer{entry} = {clip(repr(leaf))}"
    return Damaged("one entry changed", _put(answer, path, leaf), change=change)


def _entries(value: Any, path: Path = (), role: str = "") -> Iterator[tuple[Path, str, Any]]:
    if isinstance(value, list | dict) and not is_opaque(value):
        for n, key in enumerate(value if isinstance(value, dict) else range(len(value))):
            own = f"{role}.{n if len(value) <= _FEW else ''}"
            yield from _entries(value[key], (*path, key), own)
    elif value is not None:
        yield path, role, value


def _put(value: Any, path: Path, leaf: Any) -> Any:
    if not path:
        return leaf
    changed = value.copy()
    changed[path[0]] = _put(value[path[0]], path[1:], leaf)
    return changed


def _far(leaf: Any) -> Any:
    if isinstance(leaf, bool):
        return not leaf
    if is_opaque(leaf):  # An infinity has no plain form.
        return 999
    return "~?~" if isinstance(leaf, str) else 999 + 10 * abs(leaf)


def _near(leaf: Any, letters: list[str], rng: random.Random) -> Any:
    """A change that is still of the right form, and so reaches an author's judge."""
    if type(leaf) is int:
        return leaf + rng.choice((-1, 1))
    if not isinstance(leaf, str) or not leaf:
        return None
    place = rng.randrange(len(leaf))
    others = [c for c in letters if c.lower() != leaf[place].lower() and not c.isspace()]
    return leaf[:place] + rng.choice(others) + leaf[place + 1 :] if others else None


def _is_named(value: Any) -> bool:
    """Keys that only count say no more than a list does."""
    if not isinstance(value, dict) or is_opaque(value):
        return False
    return not any(list(value) == [str(n + first) for n in range(len(value))] for first in (0, 1))


def _renamed(value: Any, depth: int) -> Any:
    if depth == 0:
        return {f"zq{n}": v for n, v in enumerate(value.values())} if _is_named(value) else value
    if isinstance(value, dict):
        return {key: _renamed(item, depth - 1) for key, item in value.items()}
    return [_renamed(item, depth - 1) for item in value] if isinstance(value, list) else value


def _first_half(value: Any) -> Any:
    half = len(value) // 2
    return dict(list(value.items())[:half]) if isinstance(value, dict) else value[:half]


def _is_small(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.size <= _ENTRIES_MARKED
    if isinstance(value, list | tuple | set | dict | str):
        return len(value) <= _ENTRIES_MARKED
    return isinstance(value, int | float)


def rewritten(judge: Judge, answer: Any) -> Iterator[tuple[str, Any]]:
    """Each with how it was rewritten. `answer` is as `as_written` gives it."""
    yield "as the solution gives it", to_plain(judge.returned)
    yield "as it is stored for later parts", to_plain(judge.answer)
    if repr(turned := _keys_reversed(answer)) != repr(answer):
        yield "with its keys in another order", turned
    if isinstance(judge.answer, set):
        yield "with its members in another order", answer[::-1]
    # An author's own type says for itself which containers it takes.
    if type(judge.kind).__module__.startswith(Kind.__module__.rpartition(".")[0]):
        yield from _in_other_containers(judge, answer)


def _keys_reversed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _keys_reversed(value[key]) for key in reversed(value)}
    return list(map(_keys_reversed, value)) if isinstance(value, list) else value


def _in_other_containers(judge: Judge, answer: Any) -> Iterator[tuple[str, Any]]:
    if {type(leaf) for leaf in leaves(answer)} == {type(v) for v in leaves(judge.answer)} == {int}:
        yield "in an array of floats", _as_floats(answer)
    if not _is_named(answer) or not isinstance(judge.answer, dict):
        return
    if all(type(entry) in (int, float) for entry in answer.values()):
        yield "as a sorted list of pairs", [list(pair) for pair in sorted(answer.items())]
    elif isinstance(judge.kind, Matrix | DataFrame):
        import pandas as pd

        table = pd.DataFrame.from_dict(judge.answer, orient="index")[::-1]
        yield "as a DataFrame in another order", to_plain(table)
        yield "as a DataFrame with its labels in a column", to_plain(table.reset_index())


def _as_floats(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_floats(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_as_floats, value))
    return float(value) if abs(value) < 2**53 else value
