"""Pictures of an alignment, which both alignment problems show."""

import re
from collections.abc import Sequence

from biograde import Figure, figures


def columns_of(rows: Sequence[str], score: float) -> Figure | None:
    gaps = sum(len(re.findall("-+", row)) for row in rows)
    caption = (
        f"This alignment scores {score:.10g} and has {gaps:,} gap{'s' * (gaps != 1)}. "
        "Bars join equal letters, and gaps are shaded."
    )
    return figures.alignment(rows[0], rows[1], caption)
