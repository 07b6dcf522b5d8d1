"""Scatter plots."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from biograde.autograder.figures.curves import round_step
from biograde.autograder.figures.figure import Figure

if TYPE_CHECKING:
    from numpy import float64
    from numpy.typing import ArrayLike, NDArray

    Points = NDArray[float64]

MAX_GROUPS = 12
_WIDTH, _HEIGHT, _FEW = 300, 220, 200


class _Axis(NamedTuple):
    low: float
    high: float

    @staticmethod
    def around(values: Points) -> _Axis:
        low, high = float(values.min()), float(values.max())
        margin = 0.06 * (high - low) if high - low > 1e-9 * max(1e-90, abs(high)) else abs(high)
        return _Axis(low - (margin or 1), high + (margin or 1))

    @property
    def span(self) -> float:
        return self.high - self.low

    def widened(self, span: float) -> _Axis:
        return _Axis(self.low - (span - self.span) / 2, self.high + (span - self.span) / 2)

    def share(self, values: Any) -> Any:
        return (values - self.low) / self.span

    def ticks(self) -> list[tuple[float, str]]:
        step = round_step(self.span)
        levels = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(self.share(n * step), f"{n * step:.11g}".replace("-", "−")) for n in levels]


def scatter(
    groups: Mapping[str, ArrayLike],
    caption: str,
    *,
    x_label: str,
    y_label: str,
    lines: Mapping[str, ArrayLike] | None = None,
    crosses: Mapping[str, ArrayLike] | None = None,
    same_scale: bool = False,
) -> Figure | None:
    """Named groups and lines of (x, y), and a cross for each named point. None unless all finite.

    The groups and lines set the axes. A cross beyond them is drawn at the edge, and says so.
    """
    import numpy as np  # Every command imports the figures, and most have no use for numpy.

    dots, paths, marks = (
        {name: np.asarray(each, dtype=float).reshape(-1, 2) for name, each in (given or {}).items()}
        for given in (groups, lines, crosses)
    )
    shown = np.vstack([np.empty((0, 2)), *dots.values(), *paths.values()])
    is_finite = all((np.abs(each) < 1e100).all() for each in (shown, *marks.values()))
    if not (len(shown) and is_finite and len(dots) <= MAX_GROUPS):
        return None
    x, y = map(_Axis.around, shown.T)
    if same_scale:
        unit = max(x.span / _WIDTH, y.span / _HEIGHT)
        x, y = x.widened(unit * _WIDTH), y.widened(unit * _HEIGHT)

    def placed(points: Points) -> Points:
        across, up = x.share(points[:, 0]), y.share(points[:, 1])
        return np.column_stack([_WIDTH * across, _HEIGHT * (1 - up)])

    def thinned(points: Points) -> Any:
        """One dot for each spot, so that the drawing stays small however many points there are."""
        return (np.unique(np.rint(placed(points) / grain), axis=0) * grain).astype(int).tolist()

    size, grain = np.array([_WIDTH, _HEIGHT]), 1 if len(shown) <= _FEW else 3
    spots = {name: placed(point)[0] for name, point in marks.items()}
    y_ticks = [(round(_HEIGHT * (1 - at), 1), label) for at, label in y.ticks()]
    context = {
        "groups": {name: thinned(points) for name, points in dots.items()},
        "lines": {name: placed(points).round(1).tolist() for name, points in paths.items()},
        "crosses": [
            (name, *at.clip(0, size).round(1).tolist(), bool((at.clip(0, size) != at).any()))
            for name, at in spots.items()
        ],
        "radius": 3.5 if len(shown) <= _FEW else 1.6,
        "x_ticks": [(round(_WIDTH * at, 1), label) for at, label in x.ticks()],
        "y_ticks": y_ticks,
        "x_label": x_label,
        "y_label": y_label,
        "left": 12 + 7 * max(len(label) for _, label in y_ticks),
        "width": _WIDTH,
        "height": _HEIGHT,
    }
    return Figure("scatter.svg", caption, context)
