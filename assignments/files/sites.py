"""Aligned DNA sites: sequences, one a line, or a motif's count matrix."""

import re
from collections import Counter
from pathlib import Path

from biograde import InputError, read_rows
from biograde.assignments.files import count_matrices
from biograde.assignments.files.cells import filled_rows
from biograde.assignments.files.count_matrices import MATRIX_FORMATS
from biograde.assignments.files.formats import TABLE, expect_format
from biograde.assignments.files.sequences import DNA, SEQUENCE_FORMATS, read_records, spelled

_FLANKED = re.compile("[a-z]*([A-Z]{3,})[a-z]*")


def read_sites(path: Path) -> list[str]:
    format = expect_format(path, [TABLE, *SEQUENCE_FORMATS, *MATRIX_FORMATS], "sites")
    if format in MATRIX_FORMATS:
        return count_matrices.sites_with(path, count_matrices.read_counts(path, format))
    if format != TABLE:
        written = {f"record {name[:60]!r}": site for name, site in read_records(path).items()}
    elif (counts := count_matrices.counts_in_table(path, filled_rows(path))) is not None:
        return count_matrices.sites_with(path, counts)
    else:
        written = _listed(path)
    sites = {
        where: spelled(site, DNA, f"{path}, {where}")
        for where, site in _without_flanks(path, written).items()
    }
    if not sites:
        raise InputError(f"{path}: there are no sites. Give one a line, or use FASTA.")
    [(width, _)] = Counter(map(len, sites.values())).most_common(1)
    for where, site in sites.items():
        if len(site) != width:
            raise InputError(
                f"{path}, {where}: this site has {len(site)} bases, but others have {width}."
            )
    return list(sites.values())


def _without_flanks(path: Path, written: dict[str, str]) -> dict[str, str]:
    """JASPAR writes each site in capitals, between flanks in small letters."""
    mixed = [text for text in written.values() if text not in (text.upper(), text.lower())]
    flanked = [found[1] for text in mixed if (found := _FLANKED.fullmatch(text))]
    bare = [text for text in written.values() if text.isupper() and len(text) in map(len, flanked)]
    if not flanked or 2 * (len(flanked) + len(bare)) <= len(written):
        return written
    sites = {}
    for where, text in written.items():
        if not (found := _FLANKED.fullmatch(text)):
            raise InputError(
                f"{path}, {where}: other sites are in capitals, between flanks in small letters, "
                "but this one is not. If all the letters count, write them all in capitals."
            )
        sites[where] = found[1]
    return sites


def _listed(path: Path) -> dict[str, str]:
    """From the column with the most DNA. Headings may stand above the first site."""
    rows = {number: _cells(row) for number, row in enumerate(read_rows(path), 1)}
    rows = {n: cells for n, cells in rows.items() if any(cells) and not cells[0].startswith("#")}
    bases = Counter[int]()
    for number, cells in rows.items():
        found = {place: len(cell) for place, cell in enumerate(cells) if _is_dna(cell)}
        if sum(length > 2 for length in found.values()) > 1:
            raise InputError(f"{path}, line {number}: more than one sequence. Give one a line.")
        bases.update(found)
    column = max(bases, key=bases.__getitem__, default=0)
    sites: dict[str, str] = {}
    begun = False
    for number, cells in rows.items():
        cell = cells[column] if column < len(cells) else ""
        if begun or _like_dna(cell):
            sites[f"line {number}"] = "".join(cell.split())
        begun = bool(sites) or cell.lower() in ("site", "sequence")
    return sites


def _cells(row: list[str]) -> list[str]:
    cells = row[0].split() if len(row) == 1 else [cell.strip() for cell in row]
    spelled_out = all(len(cell) <= 1 and not cell.isdigit() for cell in cells)
    title = len(row) == 1 and not any(len(cell) > 1 and _is_dna(cell) for cell in cells)
    return ["".join(cells)] if spelled_out or (title and len(cells) > 2) else cells


def _is_dna(text: str) -> bool:
    return bool(text) and set(text.upper()) <= set(DNA + "U")


def _like_dna(text: str) -> bool:
    """True of a site with gaps, ambiguity codes or slips too, but not of a heading."""
    return 2 * sum(map(text.upper().count, "ACGTUN-")) > len(text)
