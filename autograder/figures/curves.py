"""Line charts."""

import math
from collections.abc import Mapping, Sequence

from biograde.autograder.figures.figure import Figure

MAX_SERIES, MAX_POINTS, MAX_DOTS = 4, 600, 30
_WIDTH, _HEIGHT = 360, 140


def curve(
    series: Mapping[str, Sequence[float]],
    caption: str,
    *,
    x_label: str,
    y_label: str,
    first_x: int = 0,
) -> Figure | None:
    """Up to four lines over x = `first_x`, `first_x` + 1, ... None unless every value is finite."""
    rows = [[math.nan if v is None else float(v) for v in row] for row in series.values()]
    if not 0 < len(rows) <= MAX_SERIES or not all(
        len(r) and all(abs(v) < 1e100 for v in r) for r in rows
    ):
        return None
    low, high = min(map(min, rows)), max(map(max, rows))
    if high - low <= 1e-9 * max(1e-90, abs(high)):
        low, high = low - 0.1 * (abs(low) or 1), high + 0.1 * (abs(high) or 1)
    step = round_step(high - low)
    levels = range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
    labels = [f"{level * step:.11g}".replace("-", "−") for level in levels]
    left, span = 10 + 7 * max(map(len, labels)), max(1, max(map(len, rows)) - 1)

    def x(place: int) -> float:
        return round(left + (_WIDTH - left - 20) * place / span, 1)

    def y(level: float) -> float:
        return round(_HEIGHT * (levels[-1] - level) / (len(levels) - 1), 1)

    every = max(1, round(round_step(span)))
    context = {
        "lines": {
            name: [(x(place), y(row[place] / step)) for place in _outline(row)]
            for name, row in zip(series, rows, strict=True)
        },
        "dots": span < MAX_DOTS,
        "x_ticks": [(x(at), at + first_x) for at in range(-first_x % every, span + 1, every)],
        "y_ticks": list(zip(map(y, levels), labels, strict=True)),
        "x_label": x_label,
        "y_label": y_label,
        "left": left,
        "width": _WIDTH,
        "height": _HEIGHT,
    }
    return Figure("curve.svg", caption, context)


def round_step(span: float) -> float:
    """1, 2 or 5 times a power of ten, that cuts the span into at most six."""
    power = 10.0 ** math.floor(math.log10(span / 6))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= span / 6)


def _outline(row: Sequence[float]) -> list[int]:
    """The places to draw: of a long row, the lowest and highest of each stretch, so peaks stay."""
    if len(row) <= MAX_POINTS:
        return list(range(len(row)))
    places, length = range(len(row)), math.ceil(2 * len(row) / MAX_POINTS)
    stretches = (places[start : start + length] for start in places[::length])
    extremes = {pick(stretch, key=row.__getitem__) for stretch in stretches for pick in (min, max)}
    return sorted({0, len(row) - 1, *extremes})
