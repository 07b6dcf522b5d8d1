"""Compare numbers to as many digits as they were written with."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from decimal import Decimal
from typing import Any

from ..kind import Kind, kinds_in
from ..numeric import SLACK, Number


@dataclass(frozen=True)
class _AsWritten(Number):
    least: int = 0
    """The decimals that were printed, though zeros at the end are no longer to be seen."""

    def credit(self, given: float, expected: float) -> float:
        if super().credit(given, expected):
            return 1.0
        written = Decimal(repr(given)).normalize().as_tuple().exponent
        if not isinstance(written, int) or (self.least and not given):
            return 0.0
        # A lone digit, such as a probability of 1, is too easily right by chance.
        decimals = max(-written, self.least, abs(given) < 10)
        return float(abs(given - expected) <= SLACK * 10.0**-decimals)


def as_written(kind: Kind, least: int = 0) -> Kind:
    """The type, but content with numbers that are right in each of `least` or more decimals."""
    settings = {field.name: getattr(kind, field.name) for field in fields(kind)}
    if isinstance(kind, Number):
        is_plain = type(kind) is Number and not kind.whole
        return _AsWritten(**settings, least=least) if is_plain else kind
    changes: dict[str, Any] = {}
    for name, setting in settings.items():
        if isinstance(setting, Kind):
            changes[name] = as_written(setting, least)
        elif inner := kinds_in(setting):
            changes[name] = setting | {key: as_written(each, least) for key, each in inner.items()}
    return replace(kind, **changes) if changes else kind
