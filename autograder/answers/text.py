"""Strings, which are right or wrong as a whole."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from .kind import Kind, Unreadable, not_a

_SHORT = 12


@dataclass(frozen=True)
class Text(Kind):
    """Any text. Letter case and white space count only if it is `verbatim`."""

    verbatim: bool = False
    spelled = True

    def read(self, value: Any) -> str:
        text = _joined(value, self.describe())
        return text if self.verbatim else text.strip()

    def _compared(self, text: str) -> str:
        return text if self.verbatim else "".join(text.split()).casefold()

    def credit(self, given: str, expected: str) -> float:
        return float(given == expected or self._compared(given) == self._compared(expected))

    def describe(self) -> str:
        return "a string" + " (letter case and spaces count)" * self.verbatim

    def differences(self, given: str, expected: str) -> str:
        return _first_difference(self._compared(given), self._compared(expected))


@dataclass(frozen=True)
class Letters(Kind):
    """A string over `alphabet`, such as a consensus, a path of states or a dot-bracket string."""

    alphabet: str = "ACGT"
    spelled = True

    def read(self, value: Any) -> str:
        alphabet = self.alphabet
        text = re.sub(
            r"[\s,]", lambda gap: gap[0] * (gap[0] in alphabet), _joined(value, self.describe())
        )
        if alphabet == alphabet.upper():
            text = text.upper()
        elif alphabet == alphabet.lower():
            text = text.lower()
        if strangers := sorted(set(text) - set(alphabet)):
            raise Unreadable(f"{strangers[0]!r} is not one of the letters {alphabet}.")
        return text

    def describe(self) -> str:
        if self.alphabet.isalnum():
            return f"a string of the letters {self.alphabet}"
        return f"a string of the characters `{self.alphabet}`"

    def differences(self, given: str, expected: str) -> str:
        return _first_difference(given, expected)


def _joined(value: Any, wanted: str) -> str:
    """One string, or its pieces in a list."""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "".join(value)
    if type(value) not in (str, int):
        raise not_a(wanted, value)
    return str(value)


def _first_difference(given: str, expected: str) -> str:
    if len(expected) <= _SHORT:
        return ""
    place = next((n for n, (a, b) in enumerate(zip(given, expected)) if a != b), None)
    if place is None:
        length = "short" if len(given) < len(expected) else "long"
        return f"It starts as it should, but is too {length}."
    return f"It first differs at character {place + 1:,}, counting from 1."
