"""What every answer type can do."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, Union

from .plain import OPAQUE

if TYPE_CHECKING:
    from typing import Self

Labels = Union[Sequence[str], Callable[[Any], Sequence[str]]]
"""Names, or a function that takes them from the problem's data. Students can see them."""
Size = Union[int, Callable[[Any], int]]
NEARLY = 0.99
"""The most that an answer with a wrong entry earns, so that rounding cannot hide the loss."""
_LISTED = 5


class Unreadable(ValueError):
    """The value has no meaning as this type of answer. The message is for the student."""


@dataclass(frozen=True)
class Kind:
    nested: ClassVar[bool] = False
    """Whether a value is itself a container."""
    spelled: ClassVar[bool] = False
    """Whether two values are the same only if they are spelled alike, case and spaces aside."""

    def read(self, value: Any) -> Any:
        """Turn a plain value into this type's one standard form, or raise Unreadable."""
        raise NotImplementedError

    def credit(self, given: Any, expected: Any) -> float:
        """The share of the points, from 0 to 1, for two values in standard form."""
        return float(given == expected)

    def describe(self) -> str:
        """The form that the prompt asks for, such as "a number, to 3 decimals"."""
        raise NotImplementedError

    def show(self, value: Any) -> str:
        return str(value)

    def rounded(self, value: Any) -> Any:
        """The value as a student who rounds as asked would give it."""
        return value

    def flaw(self, value: Any) -> str:
        """What is amiss with the form of a value that could be read all the same."""
        return ""

    def differences(self, given: Any, expected: Any) -> str:
        """Where a wrong answer differs. It may quote `given`, and never `expected`."""
        return ""

    def misfit(self, solution: Any) -> str:
        """For the author: why the solution's plain value needs another type, and which."""
        return ""

    @property
    def chance(self) -> float:
        """How often a blind guess is right. Above zero, only the last answer given counts."""
        return 0.0

    def beyond_chance(self, share: float) -> float:
        """The credit for getting `share` of many such answers right: a blind guess earns none."""
        return max(0.0, (share - self.chance) / (1 - self.chance)) if self.chance < 1 else share

    def for_data(self, data: Any) -> Self:
        """Fill in the labels and sizes that depend on the data."""
        changes: dict[str, Any] = {}
        for field in fields(self):
            setting = getattr(self, field.name)
            if isinstance(setting, Kind):
                changes[field.name] = setting.for_data(data)
            elif kinds := kinds_in(setting):
                changes[field.name] = {name: kind.for_data(data) for name, kind in kinds.items()}
            elif callable(setting):
                found = setting(data)
                if field.name != "aliases":
                    found = tuple(map(str, found)) if hasattr(found, "__iter__") else int(found)
                changes[field.name] = found
        return replace(self, **changes) if changes else self

    def with_precision(self, **precision: float) -> Self:
        """Change `places`, `figures` or `tolerance`; TypeError if this type holds no numbers."""
        changes: dict[str, Any] = {}
        for name, setting in ((field.name, getattr(self, field.name)) for field in fields(self)):
            if isinstance(setting, Kind):
                changes[name] = setting.with_precision(**precision)
            elif inexact := {
                key: kind for key, kind in kinds_in(setting).items() if not kind.exact
            }:
                changes[name] = setting | {
                    key: kind.with_precision(**precision) for key, kind in inexact.items()
                }
        if not changes:
            raise TypeError("this answer holds no numbers")
        return replace(self, **changes)

    @property
    def exact(self) -> bool:
        """Whether it holds no rounded numbers."""
        return all(kind.exact for kind in self.inner())

    def inner(self) -> list[Kind]:
        settings = [getattr(self, field.name) for field in fields(self)]
        named = [kind for setting in settings for kind in kinds_in(setting).values()]
        return [setting for setting in settings if isinstance(setting, Kind)] + named


def kinds_in(setting: Any) -> dict[str, Kind]:
    named = setting.items() if isinstance(setting, dict) else ()
    return {name: kind for name, kind in named if isinstance(kind, Kind)}


def net_share(right: float, wanted: int, extra: float) -> float:
    """An entry that does not belong cancels a right one, so guessing and flooding earn nothing."""
    if right == wanted and not extra:
        return 1.0
    return min(NEARLY, max(0.0, (right - extra) / max(1, wanted)))


def is_constant(entries: Iterable[Any]) -> bool:
    """One value in every place would match much of a sparse answer, and takes no work."""
    listed = list(entries)
    return len(listed) > 2 and all(entry == listed[0] for entry in listed)


def some(places: Sequence[Any]) -> str:
    more = f" and {len(places) - _LISTED:,} more" if len(places) > _LISTED else ""
    return ", ".join(clip(str(place), 50) for place in places[:_LISTED]) + more


def tally(noun: str, wanted: int, missing: int, extra: Sequence[Any]) -> str:
    """What is missing is only counted, since naming it would give the answer away."""
    lacks = f"{noun.capitalize()} missing: {missing:,} of {wanted:,}. " if missing else ""
    return lacks + (f"{noun.capitalize()} that do not belong: {some(extra)}. " if extra else "")


def names(labels: Labels | None) -> tuple[str, ...]:
    assert not callable(labels), "call for_data first"
    return tuple(labels or ())


def is_opaque(value: Any) -> bool:
    return isinstance(value, dict) and OPAQUE in value


def single(value: Any) -> Any:
    """Unwrap containers that hold one item."""
    while isinstance(value, (list, dict)) and len(value) == 1 and not is_opaque(value):
        (value,) = value.values() if isinstance(value, dict) else value
    return value


def clip(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def not_a(wanted: str, value: Any) -> Unreadable:
    if is_opaque(value):
        found = clip(str(value[OPAQUE]), 80)
    elif isinstance(value, (list, dict)):
        found = f"a {type(value).__name__} of {len(value)} item{'s' * (len(value) != 1)}"
    else:
        found = clip(repr(value))
    return Unreadable(f"Expected {wanted}, but found {found}.")
