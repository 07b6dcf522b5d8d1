"""Answers picked from what is given: yes or no, or one option."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .kind import Kind, Labels, names, not_a, single
from .labels import Matcher

_YES_NO = dict.fromkeys(["yes", "y", "true", "t", "1", "1.0"], True) | dict.fromkeys(
    ["no", "n", "false", "f", "0", "0.0"], False
)


@dataclass(frozen=True)
class YesNo(Kind):
    def read(self, value: Any) -> bool:
        value = single(value)
        # "No, because ..." is an answer; "no idea" is not.
        answer = _YES_NO.get(re.split(r"[,;:!]|\.(?!\d)", str(value))[0].strip().lower())
        if answer is None:
            raise not_a(self.describe(), value)
        return answer

    def describe(self) -> str:
        return "True or False"

    @property
    def chance(self) -> float:
        return 0.5


@dataclass(frozen=True)
class Choice(Kind):
    """One of `options`. `aliases` maps other spellings, in lower case, to an option."""

    options: Labels
    aliases: Mapping[str, str] | None = None
    spelled = True

    def read(self, value: Any) -> str:
        if type(value) is str and self.match.index.get(value) == value:
            return value
        value = single(value)
        option = self.match(str(value))
        if option is None:
            raise not_a(self.describe(), value)
        return option

    @cached_property
    def match(self) -> Matcher:
        return Matcher(names(self.options), self.aliases)

    @cached_property
    def letters(self) -> str:
        """The options, if each is a single letter."""
        options = names(self.options)
        return "".join(options) if all(len(o) == 1 and o.isalpha() for o in options) else ""

    def describe(self) -> str:
        options = names(self.options)
        if len(options) <= 5:
            return " or ".join(f'"{o}"' for o in options)
        return f"one of the letters {self.letters}" if self.letters else "a name in the data"

    @property
    def chance(self) -> float:
        return 1 / len(self.options)  # type: ignore[arg-type]
