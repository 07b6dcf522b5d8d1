"""Sequence logos, and sites along their sequences."""

import math
from collections.abc import Iterable, Mapping, Sequence

from biograde.autograder.figures.figure import Figure

MAX_COLUMNS, MAX_ROWS, MAX_SITES = 50, 30, 200
MAX_SPELLED = 45
"""Longer sequences are drawn as lines."""
_AXIS, _COLUMN, _BIT, _TRACK = 40, 30, 55, 320


def logo(rows: Mapping[str, Sequence[float]], caption: str) -> Figure | None:
    """From the counts or probabilities of A, C, G and T. A stack is 2 bits less its entropy.

    None if there are too many columns, or one of them is no distribution.
    """
    columns = list(zip(*rows.values(), strict=True))
    if len(columns) > MAX_COLUMNS or not all(min(c) >= 0 < sum(c) < math.inf for c in columns):
        return None
    xs = [_AXIS + _COLUMN * place for place in range(len(columns))]
    letters = []
    for x, amounts in zip(xs, columns, strict=True):
        shares = sorted((n / sum(amounts), base) for n, base in zip(amounts, rows, strict=True))
        stack, top = _BIT * (2 + sum(p * math.log2(p) for p, _ in shares if p)), 2.0 * _BIT
        for share, base in shares:
            top -= share * stack
            if share * stack > 0.3:
                letters.append((base, x, round(top, 1), round(share * stack, 1)))
    context = {"letters": letters, "xs": xs, "bit": _BIT, "width": xs[-1] + _COLUMN + 4}
    return Figure("logo.svg", caption, context)


def sites(
    sequences: Sequence[str], marked: Iterable[tuple[int, int, int]], caption: str
) -> Figure | None:
    """Mark each (sequence's index, start, width). Starts count from 1, and are negative for the
    other strand. None if there is too much to draw, or a site does not lie in its sequence."""
    marked = list(marked)
    inside = all(1 <= abs(at) <= len(sequences[row]) - width + 1 for row, at, width in marked)
    if len(sequences) > MAX_ROWS or len(marked) > MAX_SITES or not inside:
        return None
    longest = max(map(len, sequences))
    step = min(16, _TRACK / longest)
    tracks = [
        {
            "letters": sequence if longest <= MAX_SPELLED else "",
            "xs": [round(step * (i + 0.5), 1) for i in range(min(len(sequence), MAX_SPELLED))],
            "length": round(step * len(sequence), 1),
            "sites": [
                (round(step * (abs(at) - 1), 1), round(max(step * width - 1, 2), 1), at)
                for where, at, width in marked
                if where == row
            ],
        }
        for row, sequence in enumerate(sequences)
    ]
    return Figure("sites.svg", caption, {"tracks": tracks, "width": round(step * longest) + 44})
