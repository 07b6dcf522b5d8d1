"""A motif's count matrix, and sites that have just those counts."""

import io
import re
from pathlib import Path

import numpy as np

from biograde import InputError, read_text
from biograde.assignments.files import cells
from biograde.assignments.files.cells import Row
from biograde.assignments.files.formats import parsing
from biograde.reference.motifs import BASES, Floats

MATRIX_FORMATS = {"JASPAR": "jaspar", "TRANSFAC": "transfac", "a MEME motif": "minimal"}
"""Biopython's name for each."""
MAX_BASES = 10_000_000


def read_counts(path: Path, format: str) -> Floats:
    from Bio import motifs

    lines = [line.strip() for line in read_text(path).split("\n")]
    # MEME ends each section with an empty line, on which the other parsers fail.
    text = "\n".join(line for line in lines if line or format == "a MEME motif")
    with parsing(path, format):
        found = motifs.parse(io.StringIO(text + "\n"), MATRIX_FORMATS[format], strict=False)
        if len(found) != 1:
            raise InputError(f"{path}: this is {format} with {len(found)} matrices. Keep just one.")
        counts = {base.replace("U", "T"): row for base, row in found[0].counts.items()}
        if set(counts) != set(BASES):
            raise InputError(f"{path}: this motif is not one of DNA or RNA.")
        return np.array([counts[base] for base in BASES], dtype=float)


def counts_in_table(path: Path, rows: list[Row]) -> Floats | None:
    """None unless the table is numbers with a row or a column for each base."""
    words = [Row(at, re.sub(r"[][|:]", " ", " ".join(texts)).upper().split()) for at, texts in rows]
    words = [Row(at, ["T" if text == "U" else text for text in texts]) for at, texts in words]
    numeric = [row for row in words if len(row.cells) > 1 and cells.is_number(row.cells[-1])]
    named = [row for row in numeric if row.cells[0] in set(BASES)]
    headers = [row.cells[-4:] for row in words if sorted(row.cells[-4:]) == list(BASES)]
    header = headers[0] if headers else None
    if len(headers) > 1 or (len(named) > 4 and len(named) == len(numeric)):
        raise InputError(f"{path}: there is more than one count matrix. Keep just one.")
    if sorted(row.cells[0] for row in named) == list(BASES):
        table = [Row(at, texts[1:]) for at, texts in sorted(named, key=lambda row: row.cells[0])]
    elif header and numeric:
        table = [Row(at, texts[-4:]) for at, texts in numeric]
    elif len(numeric) == 4 and all(cells.is_number(row.cells[0]) for row in numeric):
        table = numeric
    else:
        return None
    width = 4 if header else max(len(row.cells) for row in table)
    if not all(cells.is_number(text) for row in table for text in row.cells[:2]):
        return None
    counts = cells.numbers(path, table, width)
    for row, values in zip(table, counts, strict=True):
        if np.isnan(values).any():
            raise cells.fault(path, row, f"expected {width} counts.")
    return counts.T[np.argsort(header)] if header else counts


def sites_with(path: Path, counts: Floats) -> list[str]:
    """A matrix does not say which bases went together, so they are combined at random.

    Columns are scaled to the largest total among them, and probabilities to 100 sites.
    """
    totals = counts.sum(axis=0)
    if not (counts.size and counts.min() >= 0 and totals.min() > 0):
        raise InputError(f"{path}: a count matrix needs counts in every column, and none negative.")
    if not totals.max() * len(totals) <= MAX_BASES:
        raise InputError(f"{path}: the counts add up to more than {MAX_BASES:,}.")
    sites = 100 if totals.max() < 1.5 and (counts % 1).any() else round(totals.max())
    ends = np.rint(counts.cumsum(axis=0) / totals * sites).astype(int)
    rng = np.random.default_rng(0)
    columns = [np.repeat(list(BASES), n) for n in np.diff(ends, axis=0, prepend=0).T]
    return list(map("".join, zip(*map(rng.permutation, columns), strict=True)))
