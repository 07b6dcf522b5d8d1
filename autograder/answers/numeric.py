"""Numbers and formulas."""

from __future__ import annotations

import math
import random
import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from .arithmetic import parse
from .kind import Kind, Labels, Unreadable, clip, is_opaque, names, not_a, single
from .plain import OPAQUE

if TYPE_CHECKING:
    from typing import Self

SLACK = 0.55
"""Units of the last digit. Past one half, so that a value at a boundary may round either way."""
_GROUPED = re.compile(
    r"(?<![\d.,])[1-9]\d{0,2}([,.'’_ \u00a0\u2009\u202f])\d{3}(?:\1\d{3})*((?!\1)[.,]\d+)?(?![\d,])"
)
_INFINITY = re.compile(r"([-−]?)\+?(?:inf|infinity|∞)", re.IGNORECASE)


@dataclass(frozen=True)
class Number(Kind):
    """A number to so many decimal `places` or significant `figures`; with neither, an integer."""

    places: int | None = None
    figures: int | None = None
    tolerance: float | None = None
    """An absolute tolerance, in place of the one that the precision implies."""
    infinite: bool = False
    """Whether it may be infinite, as at the border of an alignment's table."""

    def read(self, value: Any) -> float:
        if type(value) is float and -1e308 < value < 1e308 and not self.whole:
            return value
        if type(value) is int and -1e308 < value < 1e308 and self.whole:
            return value
        value = single(value)
        if self.infinite and (infinity := _infinity(value)):
            return infinity
        if self.whole and isinstance(value, list) and _GROUPED.fullmatch(",".join(map(str, value))):
            raise Unreadable("Python reads a comma as a list. Write the number without one.")
        number: Any = _from_text(self._ungrouped(value)) if isinstance(value, str) else value
        if type(number) not in (int, float) or not abs(number) < 1e308:
            raise not_a("a number", value)
        return round(number) if self.whole and number == round(number) else float(number)

    def _ungrouped(self, text: str) -> str:
        """Take out the marks between thousands. One comma may be a decimal comma instead."""

        def digits(found: re.Match[str]) -> str:
            number, mark = found[0], found[1]
            if number.count(mark) == 1 and mark in ",." and not found[2]:
                if mark == "." or (self.places or 0) >= 3:
                    return number
                if not self.whole:
                    either = f"{number.replace(',', '')} or {number.replace(',', '.')}"
                    raise Unreadable(f"{number} could mean {either}. Write one of these.")
            return number.replace(mark, "")

        return _GROUPED.sub(digits, text)

    def misfit(self, solution: Any) -> str:
        if _infinity(solution) and not self.infinite:
            return "holds an infinity. Use Number(infinite=True)"
        return ""

    @property
    def exact(self) -> bool:
        return self.whole

    @cached_property
    def whole(self) -> bool:
        return self.places is None and self.figures is None

    def decimals(self, value: float) -> int:
        if self.figures is None:
            return self.places or 0
        return (
            self.figures
            - 1
            - (math.floor(math.log10(abs(value))) if 0 < abs(value) < math.inf else 0)
        )

    def margin(self, expected: float) -> float:
        if self.tolerance is not None:
            return self.tolerance * (1 + 1e-9)
        return 1e-9 if self.whole else SLACK * 10.0 ** -self.decimals(expected)

    def credit(self, given: float, expected: float) -> float:
        return (
            1.0
            if given == expected or abs(given - expected) <= (self._steady or self.margin(expected))
            else 0.0
        )

    @cached_property
    def _steady(self) -> float | None:
        """The margin, where it is the same for every value."""
        return None if self.figures else self.margin(0)

    def precision(self) -> str:
        if self.figures is not None:
            return f"to at least {self.figures} significant figures"
        return f"to at least {self.places} decimal{'s' * (self.places != 1)}"

    def describe(self) -> str:
        form = "a whole number" if self.whole else f"a number, {self.precision()}"
        return form + ", or `-np.inf` or `np.inf`" * self.infinite

    def show(self, value: float) -> str:
        if type(value) is int:
            return str(value)
        if self.places is not None and abs(value) < 1e15:
            return f"{value:.{self.places + 2}f}".rstrip("0").rstrip(".")
        return f"{value:.{(self.figures or 10) + 2}g}"

    def rounded(self, value: float) -> float:
        return round(value, self.decimals(value))

    def with_precision(self, **precision: Any) -> Self:
        if precision.keys() & {"places", "figures"}:
            precision = {"places": None, "figures": None, "tolerance": None} | precision
        return replace(self, **precision)


def _infinity(value: Any) -> float | None:
    found = _INFINITY.fullmatch(str(value[OPAQUE] if is_opaque(value) else value).strip())
    return found and (-math.inf if found[1] else math.inf)


def _from_text(text: str) -> float | None:
    text = re.sub(r"(?<=\d) ?[xX] ?(?=10)", "*", text.strip())
    try:
        return parse(text.removesuffix("%"))({}) / (100 if text.endswith("%") else 1)
    except (ArithmeticError, ValueError):
        return None


@dataclass(frozen=True)
class Formula(Kind):
    """An expression in `symbols`. Two are the same if they agree at many points."""

    symbols: Labels

    def read(self, value: Any) -> str:
        value = single(value)
        if type(value) not in (str, int, float):
            raise not_a("a formula, as text", value)
        text = str(value).strip()
        if all(math.isnan(sample) for sample in _samples(text, names(self.symbols))):
            raise Unreadable(f"The formula {clip(text)!r} has no finite value.")
        return text

    def credit(self, given: str, expected: str) -> float:
        symbols = names(self.symbols)
        pairs = zip(_samples(given, symbols), _samples(expected, symbols))
        return float(
            all(math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-9) or math.isnan(b) for a, b in pairs)
        )

    def describe(self) -> str:
        return f"a formula in {', '.join(names(self.symbols))}, as text"


@lru_cache(maxsize=16)
def _points(dimensions: int) -> list[list[float]]:
    rng = random.Random(0)
    return [[4 ** rng.uniform(-2, 1) for _ in range(dimensions)] for _ in range(12)]


@lru_cache(maxsize=2048)
def _samples(text: str, symbols: tuple[str, ...]) -> tuple[float, ...]:
    term = parse(text, symbols)

    def at(point: list[float]) -> float:
        try:
            value = term(dict(zip(symbols, point)))
        except (ArithmeticError, ValueError):
            return math.nan
        return value if math.isfinite(value) else math.nan

    return tuple(map(at, _points(len(symbols))))
