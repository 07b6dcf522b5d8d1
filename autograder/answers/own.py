"""The base of an answer type that an author writes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import wraps
from typing import Any

from .kind import Kind, Unreadable, not_a


@dataclass(frozen=True)
class AnswerType(Kind):
    """Define `describe` and `read`, and `credit` unless equal readings are all that is right.

    Handouts carry the class's source, for their self-checks.
    """

    def __init_subclass__(cls) -> None:
        for name, guard in (("read", _reading), ("credit", _within_range)):
            if name in vars(cls):
                setattr(cls, name, wraps(vars(cls)[name])(guard(vars(cls)[name])))

    def __post_init__(self) -> None:
        for name in ("read", "describe"):
            if getattr(type(self), name) is getattr(Kind, name):
                raise TypeError(f"the answer type {type(self).__name__} needs a method {name}")


def _reading(read: Any) -> Any:
    """A value that is shaped otherwise than `read` assumes is unreadable, and no grader's fault."""

    def guarded(self: Kind, value: Any) -> Any:
        try:
            return read(self, value)
        except Unreadable:
            raise
        except (TypeError, ValueError, LookupError, AttributeError) as error:
            raise not_a(self.describe(), value) from error

    return guarded


def _within_range(credit: Any) -> Any:
    def guarded(self: Kind, given: Any, expected: Any) -> float:
        share = float(credit(self, given, expected))
        if not -1e-9 <= share <= 1 + 1e-9:
            raise ValueError(f"{type(self).__name__}.credit gave {share:g}. Keep it from 0 to 1")
        return 1.0 if share > 1 - 1e-9 else max(0.0, share)

    return guarded
