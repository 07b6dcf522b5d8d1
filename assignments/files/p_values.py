"""A p-value for each gene: a plain table, or what DESeq2, edgeR or limma wrote."""

import re
from pathlib import Path

from biograde import InputError
from biograde.assignments.files import cells
from biograde.assignments.files.cells import Row, fault, quoted
from biograde.assignments.files.formats import TABLE, expect_format

MAX_TESTS = 200_000
_P = re.compile(r"(?i)(raw[\W_]*)?p[\W_]*(val(ue)?s?)?")
_ADJUSTED = re.compile(r"(?i)adj|fdr|^q")
_GENE = re.compile(r"(?i)gene|symbol|probe|name|id$")
_TOP = 50


def read_p_values(path: Path) -> dict[str, float]:
    """A gene whose p-value is missing was not tested, and is left out."""
    expect_format(path, [TABLE], "p-values")
    rows = cells.without_footer(cells.table_rows(path))
    header, body = _split(path, rows)
    if len(body) > MAX_TESTS:
        raise InputError(f"{path}: {len(body):,} genes, but the limit is {MAX_TESTS:,}.")
    names, column = _columns(path, header, body)
    found = {}
    genes = cells.distinct_names(path, body, [row.cell(names) for row in body], "gene")
    for gene, row in zip(genes, body, strict=True):
        if any(map(cells.is_number, row.cells[len(header.cells) :])):
            raise fault(path, row, f"{len(row.cells)} cells, but {len(header.cells)} columns.")
        if not cells.is_missing(text := row.cell(column)):
            found[gene] = cells.number(text)
            if not 0 <= found[gene] <= 1:
                cause = f"the p-value of {quoted(gene)} is {quoted(text)}"
                raise fault(path, row, f"{cause}, not a number from 0 to 1.")
    if not found:
        raise fault(path, header, "no gene has a p-value.")
    return found


def _split(path: Path, rows: list[Row]) -> tuple[Row, list[Row]]:
    """The header and the body. Two columns need no header."""
    for at, row in enumerate(rows[:_TOP]):
        if len(row.cells) == 2 and cells.is_number(row.cell(1)):
            if at and _ADJUSTED.search(rows[at - 1].cell(1)):
                break
            return Row(row.number, ["gene", "p"]), rows[at:]
        if len(row.cells) > 1 and any(_P.fullmatch(text.strip()) for text in row.cells):
            body = rows[at + 1 :]
            # R writes no heading over the rows' names.
            is_short = body and len(body[0].cells) == len(row.cells) + 1
            lacks_corner = is_short and row.cell(0) and not _GENE.search(row.cell(0))
            return Row(row.number, [""] * bool(lacks_corner) + row.cells), body
    raise InputError(
        f"{path}: expected a column of genes, and one of unadjusted p-values headed p or pvalue."
    )


def _columns(path: Path, header: Row, body: list[Row]) -> tuple[int, int]:
    """Where the genes' names stand, and their p-values."""
    headings = [text.strip() for text in header.cells]
    column, *others = (at for at, text in enumerate(headings) if _P.fullmatch(text))
    if others:
        raise fault(path, header, "more than one column holds p-values. Keep just one.")
    rest = [at for at in range(len(headings)) if at != column]
    filled = [at for at in rest if any(row.cell(at) for row in body[:_TOP])]
    texts = [at for at in filled if not cells.holds_numbers(body[:_TOP], at)]
    named = [at for at in rest if _GENE.search(headings[at])]
    likely = [at for at in texts if at in named or not headings[at]]
    return (likely or named or texts or filled or rest)[0], column
