"""Distance matrices as PHYLIP, NEXUS and MEGA write them, each as rows of a name and distances.

Biopython reads none of the three.
"""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from biograde import InputError
from biograde.assignments.files import cells
from biograde.assignments.files.cells import Row, fault

_NAME_WIDTH = 10
"""Strict PHYLIP pads names to this width. They may hold spaces, and touch the first number."""
_TOKEN = re.compile(r"(\[[^]]*\]?)|'(?:[^'\n]|'')*'|[;=\n]|[^\s;=[]+")
Token = tuple[int, str]
"""A word, after the number of its line."""


def phylip_readings(path: Path, text: str) -> list[list[Row]]:
    """The ways to tell the names from the distances that give a square or a triangle.

    If none does, the plainest way, whose fault can then be named.
    """
    first, *lines = (Row(at, [line]) for at, line in enumerate(text.split("\n"), 1) if line.strip())
    count = int(first.cell(0))
    records: list[Row] = []
    for row in lines:
        wrapped = len(lines) > count and re.match(r"\s+-?[\d.]|-?\d*\.\d", row.cells[0])
        if wrapped and records:
            records[-1].cells.extend(row.cells)
        else:
            records.append(row)
    if len(records) != count:
        raise fault(path, first, f"{count} taxa are announced, but {len(records)} follow.")
    texts = [(row.number, " ".join(row.cells)) for row in records]
    plain = [Row(at, cells.name_and_numbers(line)) for at, line in texts]
    strict = [Row(at, [t[:_NAME_WIDTH], *t[_NAME_WIDTH:].split()]) for at, t in texts]

    def is_regular(rows: list[Row]) -> bool:
        sizes = [len(row.cells) for row in rows]
        swallowed = any(re.search(r"\s-?\d*\.\d", row.cell(0)) for row in rows)
        numeric = all(cells.is_number(text) for row in rows for text in row.cells[1:3])
        return len(set(np.diff(sizes))) == 1 and max(sizes) >= count and numeric and not swallowed

    return list(filter(is_regular, [plain, strict])) or [plain]


def nexus_rows(path: Path, text: str) -> list[Row] | None:
    """None if there is no DISTANCES block."""
    blocks: dict[str, dict[str, list[Token]]] = {}
    block: dict[str, list[Token]] = {}
    for (_, command), *words in _commands(_tokens(text.strip()[len("#nexus") :])):
        if command.lower() == "begin" and words:
            block = {}
            if blocks.setdefault(name := words[0][1].lower(), block) is not block and (
                name == "distances"
            ):
                raise InputError(f"{path}: this NEXUS file has two DISTANCES blocks. Keep one.")
        block[command.lower()] = words
    if "distances" not in blocks:
        return None
    given = blocks.get("taxa", {}) | blocks["distances"]
    options = " ".join(word for key in ("dimensions", "format") for _, word in given.get(key, []))
    options = options.lower().replace(" = ", "=")
    if re.search(r"\binterleave\b(?!=no)", options):
        raise InputError(f"{path}: interleaved NEXUS distances are not read. Save them unbroken.")
    names = [_unquoted(word) for _, word in given.get("taxlabels", [])]
    stated = re.search(r"ntax=(\d{1,9})\b", options)
    labelled = not re.search(r"no ?labels|labels=no", options)
    count = int(stated[1]) if stated else len(names)
    if "matrix" not in given or not count or not (labelled or len(names) == count):
        raise InputError(f"{path}: the NEXUS distances need a MATRIX, NTAX and the taxa's names.")
    triangle = next((t for t in ("upper", "both") if f"triangle={t}" in options), "lower")
    diagonal = not re.search(r"no ?diagonal|diagonal=no", options)
    return _cut(path, given["matrix"], count, None if labelled else names, triangle, diagonal)


def mega_rows(path: Path, text: str) -> list[Row]:
    if not re.search(r"(?i)datatype\s*=\s*distance", text):
        raise InputError(
            f"{path}: this is MEGA, but not its distances. Export those, or the alignment as FASTA."
        )
    # A statement is free text, in which a bracket or a quotation mark means nothing.
    body = re.sub(r"![^;]*;?", lambda found: "\n" * found[0].count("\n"), text)
    _, *tokens = _tokens(body)
    names = [word[1:] for _, word in tokens if word.startswith("#")]
    values = [token for token in tokens if not token[1].startswith("#")]
    stated = re.search(r"(?i)dataformat\s*=\s*(lower|upper)", text)
    # Where the file does not say, an upper triangle shows by its long first row.
    first_row = sum(line == values[0][0] for line, _ in values)
    triangle = stated[1].lower() if stated else "upper" if first_row == len(names) - 1 else "lower"
    return _cut(path, values, len(names), names, triangle, diagonal=False)


def _tokens(text: str) -> Iterator[Token]:
    """Without the comments, which stand in square brackets."""
    line = 1
    for found in _TOKEN.finditer(text):
        if found[1] or found[0] == "\n":
            line += found[0].count("\n")
        else:
            yield line, found[0]


def _commands(tokens: Iterator[Token]) -> Iterator[list[Token]]:
    command: list[Token] = []
    for token in tokens:
        if token[1] != ";":
            command.append(token)
        elif command:
            yield command
            command = []


def _unquoted(word: str) -> str:
    return word[1:-1].replace("''", "'") if word.startswith("'") else word


def _cut(
    path: Path,
    tokens: list[Token],
    count: int,
    names: list[str] | None,
    triangle: str,
    diagonal: bool,
) -> list[Row]:
    """Line ends mean nothing in these formats. Without `names`, each row starts with its own."""
    pairs = count * (count - 1) // (1 if triangle == "both" else 2)
    wanted = pairs + count * diagonal + count * (names is None)
    if len(tokens) != wanted or not tokens:
        raise InputError(
            f"{path}: the matrix of {count} taxa should have {wanted:,} entries in the stated "
            f"format, but has {len(tokens):,}."
        )
    rows, rest = [], iter(tokens)
    for i in range(count):
        name = _unquoted(next(rest)[1]) if names is None else names[i]
        before = list(islice(rest, 0 if triangle == "upper" else i))
        own = [next(rest)[1]] if diagonal else ["0"]
        after = list(islice(rest, 0 if triangle == "lower" else count - i - 1))
        line = (before or after or tokens)[0][0]
        left = [word for _, word in before] or [""] * i
        rows.append(Row(line, [name, *left, *own, *(word for _, word in after)]))
    return rows
