"""Heat maps and bar charts."""

import itertools
import math
from collections.abc import Mapping, Sequence

from biograde.autograder.figures.figure import Figure

MAX_ROWS, MAX_COLUMNS = 30, 400


def heat_map(
    rows: Mapping[str, Sequence[float]], groups: Sequence[str], caption: str
) -> Figure | None:
    """Each row on its own scale, with the columns gathered by their group."""
    if not 0 < len(rows) <= MAX_ROWS or len(groups) > MAX_COLUMNS:
        return None
    order = sorted(range(len(groups)), key=groups.__getitem__)
    left, cell = 12 + 8 * min(20, max(map(len, rows))), 280 / len(groups)
    headings: list[tuple[float, str]] = []
    xs: list[float] = []
    for gap, (group, members) in enumerate(itertools.groupby(groups[i] for i in order)):
        start, count = left + len(xs) * cell + 8 * gap, len(list(members))
        headings.append((round(start + count * cell / 2, 1), group))
        xs += [round(start + i * cell, 1) for i in range(count)]
    lines = []
    for name, values in rows.items():
        low, span = min(values), (max(values) - min(values)) or 1
        shades = [round(0.06 + 0.94 * (values[i] - low) / span, 2) for i in order]
        lines.append((name[:20], list(zip(xs, shades, strict=True))))
    context = {
        "lines": lines,
        "headings": headings,
        "left": left,
        "cell": round(cell * 0.94, 2),
        "width": round(xs[-1] + cell + 4),
    }
    return Figure("heat_map.svg", caption, context)


def bars(
    labels: Sequence[str], series: Mapping[str, Sequence[float]], caption: str
) -> Figure | None:
    """One or two series side by side. None unless every value is finite and not negative."""
    values = [value for row in series.values() for value in row]
    if len(labels) > MAX_ROWS or not all(0 <= value < math.inf for value in values):
        return None
    top, slot = max(values) or 1, 32 * len(series) + 22
    shapes = [
        (12 + slot * i + 32 * s, round(120 * value / top, 1), s, f"{value:.3g}")
        for s, row in enumerate(series.values())
        for i, value in enumerate(row)
    ]
    context = {
        "shapes": shapes,
        "labels": [(slot * (i + 0.5), label) for i, label in enumerate(labels)],
        "series": list(series),
        "width": max(340, slot * len(labels)),
    }
    return Figure("bars.svg", caption, context)


def histogram(counts: Sequence[int], caption: str) -> Figure:
    """Of shares from 0 to 1, in ten bins."""
    columns = [(count, round(115 * count / (max(counts) or 1), 1)) for count in counts]
    return Figure("histogram.svg", caption, {"columns": columns})
