"""Parse formulas as people type them. The text is never given to Python to evaluate."""

from __future__ import annotations

import math
import operator
import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache

from .kind import Unreadable, clip

MAX_LENGTH = 500
MAX_NESTING = 30

Values = Mapping[str, float]
Term = Callable[[Values], float]

_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "exp": math.exp,
    "log10": math.log10,
    "log2": math.log2,
    "log": math.log,
    "ln": math.log,
    "abs": abs,
}
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\\left|\\right|\\[,;!()]|[$`]|\b(?:math|np|numpy|sympy)\.", " "),
        (r"\\cdot|\\times|[×·⋅∗]", "*"),
        (r"\\div|[÷⁄∕]", "/"),
        (r"[−–—]", "-"),
        (r"\*\*", "^"),
        (r"[\[{]", "("),
        (r"[\]}]", ")"),
        (r"\\[dt]?frac", "§"),
        (r"§\s*(\d)\s*(\d)", r"(\1/\2)"),
        (r"\\", " "),
        (r"√", " sqrt "),
        (r"(?<=\d),(?=\d)", "."),
    ]
]
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"


@lru_cache(maxsize=512)
def parse(text: str, symbols: tuple[str, ...] = ()) -> Term:
    """Compile a formula in `symbols`. The result may raise ArithmeticError or ValueError."""
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"The formula is longer than {MAX_LENGTH} characters.")
    parser = _Parser(_tokens(text, symbols), symbols, text)
    term = parser.sum()
    if parser.tokens:
        raise parser.stuck()
    return term


def _tokens(text: str, symbols: tuple[str, ...]) -> list[str]:
    text = text.rpartition("=")[2]
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", r"^(\g<0>)", text)
    text = unicodedata.normalize("NFKC", re.sub("[¼½¾⅓⅔]", r"(\g<0>)", text))
    for pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text)
    words = sorted([*symbols, *_FUNCTIONS], key=len, reverse=True)
    spelled = {word.lower(): word for word in words} | {word: word for word in words}
    found = re.findall("|".join([_NUMBER, *map(re.escape, words), r"\S"]), text, re.IGNORECASE)
    return [spelled.get(token) or spelled.get(token.lower(), token) for token in reversed(found)]


def _combine(apply: Callable[[float, float], float], left: Term, right: Term) -> Term:
    return lambda values: apply(left(values), right(values))


class _Parser:
    """Recursive descent over a stack of tokens. Juxtaposition multiplies, left to right."""

    def __init__(self, tokens: list[str], symbols: tuple[str, ...], text: str) -> None:
        self.tokens, self.symbols, self.text, self.depth = tokens, symbols, text, 0

    def take(self, *wanted: str) -> str | None:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in wanted else None

    def stuck(self) -> Unreadable:
        where = f"at {self.tokens[-1]!r}" if self.tokens else "at its end"
        allowed = f" Its symbols may be {', '.join(self.symbols)}." if self.symbols else ""
        return Unreadable(f"Cannot read the formula {clip(self.text)!r} {where}.{allowed}")

    def sum(self) -> Term:
        term = self.product()
        while sign := self.take("+", "-"):
            term = _combine(operator.add if sign == "+" else operator.sub, term, self.product())
        return term

    def product(self) -> Term:
        term = self.power()
        while self.tokens and self.tokens[-1] not in ("+", "-", ")"):
            sign = self.take("*", "/")
            term = _combine(operator.truediv if sign == "/" else operator.mul, term, self.power())
        return term

    def power(self) -> Term:
        if sign := self.take("+", "-"):
            return _combine(operator.mul, lambda _: float(sign + "1"), self.nested(self.power))
        base = self.atom()
        return _combine(math.pow, base, self.nested(self.power)) if self.take("^") else base

    def nested(self, rule: Callable[[], Term]) -> Term:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise Unreadable(f"The formula is nested more than {MAX_NESTING} deep.")
        term = rule()
        self.depth -= 1
        return term

    def atom(self) -> Term:
        if self.take("("):
            inner = self.nested(self.sum)
            if not self.take(")"):
                raise self.stuck()
            return inner
        if self.take("§"):
            return _combine(operator.truediv, self.nested(self.atom), self.nested(self.atom))
        if symbol := self.take(*self.symbols):
            return operator.itemgetter(symbol)
        if name := self.take(*_FUNCTIONS):
            argument = self.nested(self.atom)
            return lambda values: _FUNCTIONS[name](argument(values))
        if self.tokens and re.fullmatch(_NUMBER, self.tokens[-1]):
            number = float(self.tokens.pop())
            # "1 2" is two numbers, not a product.
            if not (self.tokens and re.fullmatch(_NUMBER, self.tokens[-1])):
                return lambda _: number
        raise self.stuck()
