"""A table of DNA words and their probabilities."""

import math
from pathlib import Path

from biograde import InputError, parse_number, read_rows
from biograde.assignments.files.formats import TABLE, expect_format
from biograde.assignments.files.sequences import DNA, spelled

MAX_WORDS, MAX_LENGTH = 5000, 50
_AMOUNTS = ("prob", "freq", "weight", "count", "percent")


def read_words(path: Path) -> dict[str, float]:
    """Probabilities that add up to 1, from probabilities, percentages or counts."""
    expect_format(path, [TABLE], "words and their probabilities")
    amounts: dict[str, float] = {}
    columns = None
    for number, row in enumerate(read_rows(path), 1):
        cells = row[0].split() if len(row) == 1 else [cell.strip() for cell in row]
        if not any(cells) or cells[0].lower().startswith(("#", "total")):
            continue
        if not amounts:
            if header := _header(cells):
                columns = header
            if header or not _is_entry(cells, columns or (0, 1)):
                continue
        where = f"{path}, row {number}"
        word, amount = _pick(cells, columns or (0, 1))
        word = spelled(word, DNA, where)
        if len(word) > MAX_LENGTH or len(amounts) == MAX_WORDS:
            raise InputError(f"{where}: the limit is {MAX_WORDS} words of {MAX_LENGTH} letters.")
        if word in amounts:
            raise InputError(f"{where}: {word} is listed twice.")
        amounts[word] = _amount(amount)
        if not amounts[word] >= 0:
            raise InputError(f"{where}: {word} needs a probability, but has {amount[:30]!r}.")
    total = sum(amounts.values())
    if not 0 < total < math.inf:
        raise InputError(f"{path}: expected rows of a word and its probability, such as AT,0.2.")
    counts = all(amount.is_integer() for amount in amounts.values())
    if not (counts or abs(total - 1) <= 0.02 or abs(total - 100) <= 2):
        raise InputError(f"{path}: the probabilities add up to {total:g}, not 1.")
    # To 15 figures, so that probabilities which do add up to 1 stay as they were typed.
    return {word: float(f"{amount / total:.15g}") for word, amount in amounts.items()}


def _header(cells: list[str]) -> tuple[int, int] | None:
    names = [cell.lower() for cell in cells]
    words = [i for i, name in enumerate(names) if name in ("word", "words", "motif")]
    amounts = [i for i, name in enumerate(names) if name == "p" or name.startswith(_AMOUNTS)]
    return (words[0], amounts[0]) if words and amounts else None


def _pick(cells: list[str], columns: tuple[int, int]) -> list[str]:
    return [cells[i] if i < len(cells) else "" for i in columns]


def _is_entry(cells: list[str], columns: tuple[int, int]) -> bool:
    """As against a title: a row with a word, or with a probability."""
    word, amount = _pick(cells, columns)
    return (bool(word) and set(word.upper()) <= set(DNA)) or _amount(amount) >= 0


def _amount(text: str) -> float:
    try:
        return parse_number(text.removesuffix("%"))
    except ValueError:
        return math.nan
