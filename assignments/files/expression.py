"""Gene expression in samples of two classes."""

import math
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from biograde.assignments.files import cells, expression_layouts
from biograde.assignments.files.cells import Row, fault, quoted
from biograde.assignments.files.expression_layouts import Layout
from biograde.assignments.files.formats import TABLE, expect_format
from biograde.assignments.files.sample_classes import agreed_classes, cls_beside
from biograde.reference.markers import Table

MAX_READING = 1e15
_LAYOUTS = {
    TABLE: expression_layouts.table,
    "GCT": expression_layouts.gct,
    "GEO SOFT": expression_layouts.soft,
    "a GEO series matrix": expression_layouts.series_matrix,
}


class Expression(NamedTuple):
    genes: list[str]
    readings: Table
    """Integers, if all are whole."""
    is_positive: NDArray[np.bool_]
    classes: tuple[str, str]
    """The negative class, then the positive."""


def read_expression(path: Path) -> Expression:
    return read_with_headings(path)[0]


def read_with_headings(path: Path) -> tuple[Expression, list[str]]:
    """The samples' headings may repeat, or be empty."""
    layout = _LAYOUTS[expect_format(path, _LAYOUTS, "expression")](path)
    header, body = layout.header, layout.body
    if not body:
        raise fault(path, header, "no genes follow the header.")
    classes = cls_beside(path, len(layout.samples)) or agreed_classes(
        path, header, layout.labellings
    )
    pairs = zip(layout.samples, classes.is_positive, strict=True)
    kept = {column: positive for column, positive in pairs if positive is not None}
    is_positive = np.array(list(kept.values()), dtype=bool)
    for name, count in zip(classes.names, np.bincount(is_positive, minlength=2), strict=True):
        if count < 2:
            raise fault(path, header, f"each class needs at least two samples; {name} has {count}.")
    genes = cells.distinct_names(path, body, [row.cell(layout.names) for row in body], "gene")
    found = Expression(genes, _readings(path, layout, list(kept)), is_positive, classes.names)
    return found, [header.cell(column) for column in kept]


def _readings(path: Path, layout: Layout, columns: list[int]) -> Table:
    header, body, width = layout.header, layout.body, len(layout.header.cells)
    if len(body) * width > 10 * sum(len(row.cells) for row in body):
        raise fault(path, header, "the header is far wider than the rows below it.")
    for row in body:
        if any(map(cells.is_number, row.cells[width:])):
            raise fault(path, row, f"{len(row.cells)} cells, but the header has {width}.")
        row.cells.extend([""] * (width - len(row.cells)))
    adjacent = columns[-1] - columns[0] < len(columns)
    samples = itemgetter(slice(columns[0], columns[-1] + 1)) if adjacent else itemgetter(*columns)
    table = cells.numbers(path, [Row(at, samples(texts)) for at, texts in body], len(columns))
    if not (usable := np.abs(table) <= MAX_READING).all():
        gene, sample = divmod(int(usable.argmin()), len(columns))
        row, column = body[gene], columns[sample]
        what = f"the reading of {quoted(row.cell(layout.names))} in {quoted(header.cell(column))}"
        cause = cells.no_number(row.cell(column), what)
        if not math.isnan(table[gene, sample]):
            cause = f"{what} is beyond {MAX_READING:g}."
        raise fault(path, Row(layout.turned[column], []) if layout.turned else row, cause)
    whole = table.astype(int)
    return whole if (whole == table).all() else table
