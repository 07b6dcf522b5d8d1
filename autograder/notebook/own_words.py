"""Tell a student's lines from ours, in a cell that may have come with the handout."""

from functools import lru_cache
from typing import NamedTuple

from biograde.autograder.notebook import conventions
from biograde.autograder.notebook.conventions import CHECKSUMS, HEADING, MARKER, checksum

_LONGEST_KEPT = 20_000


class OwnWords(NamedTuple):
    sure: str
    doubtful: str = ""
    """Lines in the prompt of a handout without checksums. They may be an earlier wording."""


def own_words(source: str, prompt: str = "") -> OwnWords:
    """Most text cells are the same in the whole class, and are read once."""
    return (_cached if len(source) < _LONGEST_KEPT else _own_words)(source, prompt)


def _own_words(source: str, prompt: str) -> OwnWords:
    if sums := "".join(CHECKSUMS.findall(source)):
        ours = {sums[at : at + 6] for at in range(0, len(sums), 6)}
        return OwnWords(_without(source, ours))
    ours = {checksum(line) for line in prompt.splitlines()}
    markers = (found for found in MARKER.finditer(source) if "-answer -->" not in found[0])
    end = max((found.end() for found in markers), default=0)
    return OwnWords(_without(source[end:], ours), _without(source[:end], ours) if prompt else "")


_cached = lru_cache(maxsize=1024)(_own_words)


def _without(text: str, ours: set[str]) -> str:
    text = CHECKSUMS.sub("", MARKER.sub("", text))
    for placeholder in (conventions.PLACEHOLDER, conventions.CODE_PLACEHOLDER):
        text = text.replace(placeholder, "")
    kept = (
        line
        for line in text.splitlines()
        if not line.strip() or not (checksum(line) in ours or HEADING.fullmatch(line))
    )
    return "\n".join(kept).strip("\n").rstrip()
