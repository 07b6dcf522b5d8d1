"""Tell a student where grading did not run their notebook as Jupyter does."""

from collections.abc import Iterable

from biograde.autograder.sandbox.protocol import FIGURE_BYTES, MAX_FIGURES, Departure, DepartureKind

_WORDS: dict[DepartureKind, str] = {
    "many figures": f"Only the first {MAX_FIGURES} figures of a question are kept for marking.",
    "large figure": (
        f"A figure is not kept for marking, as it is over {FIGURE_BYTES // 2**20} MB. "
        "A smaller figsize or dpi will fit."
    ),
    "broken figure": "A figure is not kept for marking, as matplotlib could not draw it.",
}


def departure_notes(departures: Iterable[Departure]) -> list[str]:
    """One note for each thing that happened, with the first cell in which it did."""
    notes: dict[str, str] = {}
    for departure in departures:
        words = _WORDS[departure.kind].format(name=departure.name)
        notes.setdefault(words, f"Cell {departure.cell}: {words}" if departure.cell else words)
    return list(notes.values())
