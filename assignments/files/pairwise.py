"""Distances that are not given as a matrix: a list of pairs, or aligned sequences."""

from pathlib import Path

import numpy as np

from biograde import InputError
from biograde.assignments.files import cells
from biograde.assignments.files.cells import Row, fault, quoted
from biograde.assignments.files.sequences import DNA, is_nucleic, read_alignment
from biograde.reference.distances import Distances

MAX_TAXA = 3000
MAX_DISTANCE = 1e15
MAX_COMPARISONS = 10**11
Labelled = tuple[list[str], Distances]
_AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"


def check_taxa(path: Path, count: int) -> None:
    if not 3 <= count <= MAX_TAXA:
        raise InputError(f"{path}: {count:,} taxa, but a matrix needs 3 to {MAX_TAXA:,}.")


def pair_rows(rows: list[Row]) -> list[Row]:
    """The rows of two names and a distance, as mothur writes them. None, in any other table."""
    spaced = all(len(row.cells) == 1 for row in rows)
    rows = [Row(row.number, row.cells[0].split()) for row in rows] if spaced else rows
    rows = [row for row in rows if row.cell(0).lower() not in cells.TOTALS]
    names = {text for row in rows if cells.is_number(row.cell(2)) for text in row.cells[:2]}
    start = next((at for at, row in enumerate(rows) if row.cells[0] in names), len(rows))
    body = rows[start:]
    if len(body) < 3 or any(any(map(cells.is_number, row.cells[3:])) for row in body):
        return []
    firsts, seconds = ([row.cell(column) for row in body] for column in (0, 1))
    named = not any(cells.is_number(text) or cells.is_missing(text) for text in seconds)
    numbered = len(set(firsts)) < len(firsts) and all(map(str.isdecimal, firsts + seconds))
    return body if named or numbered else []


def from_pairs(path: Path, rows: list[Row]) -> Labelled:
    """The taxa come in the order in which they are first named."""
    named = {row.cell(column): row for row in rows for column in (0, 1)}
    taxa = cells.distinct_names(path, list(named.values()), list(named), "taxon")
    check_taxa(path, len(taxa))
    place = {taxon: at for at, taxon in enumerate(taxa)}
    table = np.where(np.eye(len(taxa)), 0, np.nan)
    values = cells.numbers(path, [Row(row.number, [row.cell(2)]) for row in rows], 1)
    for row, value in zip(rows, values[:, 0].tolist(), strict=True):
        i, j = place[row.cell(0)], place[row.cell(1)]
        if not 0 <= value <= MAX_DISTANCE or abs(table[i, j] - value) > 1e-9 * value:
            what = f"the distance from {quoted(taxa[i])} to {quoted(taxa[j])}"
            if not cells.is_number(row.cell(2)):
                raise fault(path, row, cells.no_number(row.cell(2), what))
            right = f"from 0 to {MAX_DISTANCE:g}" if np.isnan(table[i, j]) else f"{table[i, j]:g}"
            earlier = ", as in an earlier row" * (i != j and not np.isnan(table[i, j]))
            raise fault(path, row, f"{what} is {row.cell(2)}, but must be {right}{earlier}.")
        table[i, j] = table[j, i] = value
    for i, j in np.argwhere(np.isnan(table))[:1]:
        raise InputError(
            f"{path}: no row gives the distance from {quoted(taxa[i])} to {quoted(taxa[j])}. Every "
            "pair is needed, so write the list without a cutoff."
        )
    return taxa, table


def from_alignment(path: Path) -> Labelled:
    """The share of sites that differ, to six decimals, among those known in both sequences."""
    records = read_alignment(path)
    check_taxa(path, len(records))
    titles, sequences = list(records), list(records.values())
    # After its first word, a title in FASTA describes the sequence.
    taxa = [title.split()[0] for title in titles]
    taxa = taxa if len(set(taxa)) == len(taxa) and max(map(len, titles)) > 30 else titles
    if len(taxa) ** 2 * len(sequences[0]) > MAX_COMPARISONS:
        raise InputError(f"{path}: too large; taxa² × positions can be {MAX_COMPARISONS:.0e}.")
    alphabet = DNA if is_nucleic(sequences) else _AMINO_ACIDS
    letters = np.frombuffer("".join(sequences).encode(), np.uint8).reshape(len(taxa), -1)

    def shared(present: np.ndarray) -> Distances:
        ones = present.astype(float)
        return np.asarray(ones @ ones.T)

    compared = shared(np.isin(letters, list(alphabet.encode())))
    for i, j in np.argwhere(compared == 0)[:1]:
        raise InputError(f"{path}: {quoted(taxa[i])} and {quoted(taxa[j])} share no known site.")
    same = sum(shared(letters == letter) for letter in alphabet.encode())
    return taxa, ((compared - same) / compared).round(6)
