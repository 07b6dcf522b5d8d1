"""Coin tosses as text: H and T, heads and tails, or 1 and 0."""

import re
from pathlib import Path

from biograde import InputError, read_text
from biograde.assignments.files.formats import TABLE, expect_format

MAX_TOSSES = 100_000
_PUNCTUATION = re.compile(r"[\s,;|'\"\[\]]+")
_NUMBERED = re.compile(r"^\W*\d+\W+(?=[HT])")


def read_tosses(path: Path) -> str:
    """A string of H and T."""
    expect_format(path, [TABLE, "FASTA"], "tosses")
    text = read_text(path)
    if len(text) > 20 * MAX_TOSSES:
        raise InputError(f"{path}: too long for at most {MAX_TOSSES:,} tosses.")
    lines: list[str] = []
    for row, line in enumerate(text.upper().split("\n"), 1):
        short = re.sub(r"\b(?:(H)EAD|(T)AIL)S?\b", r"\1\2", line.partition("#")[0])
        tosses = _PUNCTUATION.sub("", _NUMBERED.sub("", short))
        is_title = not lines and 2 * len(re.findall("[HT01]", tosses)) < len(tosses)
        if not tosses or is_title or tosses.startswith(">"):
            continue
        marks = "10" if (lines[0] if lines else tosses)[0] in "10" else "HT"
        if stranger := re.search(f"[^{marks}]", tosses):
            raise InputError(
                f"{path}, row {row}: {stranger[0]!r} is not a toss. Write H and T, or else 1 and 0."
            )
        lines.append(tosses)
    tosses = "".join(lines).translate(str.maketrans("10", "HT"))
    if not 2 <= len(tosses) <= MAX_TOSSES:
        raise InputError(f"{path}: expected 2 to {MAX_TOSSES:,} tosses, but found {len(tosses):,}.")
    return tosses
