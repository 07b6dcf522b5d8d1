"""What every answer type can do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, TypeAlias

from .plain import OPAQUE

if TYPE_CHECKING:  # students may run Python 3.10
    from typing import Self

Labels: TypeAlias = Sequence[str] | Callable[[Any], Sequence[str]]
"""Names, or a function that takes them from the problem's data. Students can see them."""
Size: TypeAlias = int | Callable[[Any], int]


class Unreadable(ValueError):
    """The value has no meaning as this type of answer. The message is for the student."""


@dataclass(frozen=True)
class Kind:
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

    @property
    def chance(self) -> float:
        """How often a blind guess is right. Above zero, only the last answer given counts."""
        return 0.0

    def beyond_chance(self, share: float) -> float:
        """The credit for getting `share` of many such answers right: a blind guess earns none."""
        return max(0.0, (share - self.chance) / (1 - self.chance)) if self.chance < 1 else share

    def for_data(self, data: Any) -> "Self":
        """Fill in the labels and sizes that depend on the data."""
        changes: dict[str, Any] = {}
        for field in fields(self):
            setting = getattr(self, field.name)
            if isinstance(setting, Kind):
                changes[field.name] = setting.for_data(data)
            elif callable(setting):
                found = setting(data)
                as_found = isinstance(found, int) or field.name == "aliases"
                changes[field.name] = found if as_found else tuple(map(str, found))
        return replace(self, **changes) if changes else self

    def with_precision(self, **precision: float) -> "Self":
        """Change `places`, `figures` or `tolerance`; TypeError if this type holds no numbers."""
        inner = getattr(self, "of", None)
        if inner is None:
            raise TypeError("this answer holds no numbers")
        return replace(self, **{"of": inner.with_precision(**precision)})


def names(labels: Labels | None) -> tuple[str, ...]:
    assert not callable(labels), "call for_data first"
    return tuple(labels or ())


def is_opaque(value: Any) -> bool:
    return isinstance(value, dict) and OPAQUE in value


def single(value: Any) -> Any:
    """Unwrap containers that hold one item."""
    while isinstance(value, list | dict) and len(value) == 1 and not is_opaque(value):
        (value,) = value.values() if isinstance(value, dict) else value
    return value


def clip(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def not_a(wanted: str, value: Any) -> Unreadable:
    if is_opaque(value):
        found = clip(str(value[OPAQUE]), 80)
    elif isinstance(value, list | dict):
        found = f"a {type(value).__name__} of {len(value)} items"
    else:
        found = clip(repr(value))
    return Unreadable(f"Expected {wanted}, but found {found}.")
