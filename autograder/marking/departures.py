"""Tell a student where grading did not run their notebook as Jupyter does."""

from collections.abc import Iterable, Iterator

from biograde.autograder.sandbox.protocol import (
    FIGURE_BYTES,
    MAX_FIGURES,
    Cause,
    Departure,
    DepartureKind,
    Failure,
    Limits,
)

_WORDS: dict[DepartureKind, str] = {
    "changed data": (
        "The values of {names} were not the ones that you were issued, so those were put back. "
        "The rest of the cell ran as you wrote it."
    ),
    "unread data": "The code that defines {names} failed, so your issued values were used.",
    "given early": (
        "Your notebook does not define {names} before its answers, as the handout does. "
        "Grading defined what was missing, but a restarted kernel would not."
    ),
    "other folder": "A file's folder is not there at grading, so it was read from the notebook's.",
    "install": "Nothing is installed during grading, so the line with pip or the like was skipped.",
    "input": "Nobody can type during grading, so input() fails. Put the value in your code.",
    "debugger": "The debugger was skipped, as nobody can type during grading.",
    "network": "Grading has no network. Hand in any file that you need beside the notebook.",
    "colab": (
        "Colab's Drive and uploads are not there during grading. "
        "Hand in any file that you need beside the notebook."
    ),
    "timeit": "%timeit ran its code once, to save your time limit.",
    "many figures": f"Only the first {MAX_FIGURES} figures of a question are kept for marking.",
    "large figure": (
        f"A figure is not kept for marking, as it is over {FIGURE_BYTES // 2**20} MB. "
        "A smaller figsize or dpi will fit."
    ),
    "broken figure": "A figure is not kept for marking, as matplotlib could not draw it.",
}
_LIMITS: dict[Cause, str] = {
    "timeout": (
        "Grading allows {0.cell_seconds:g} s for a cell or for all calls of a function, "
        "and {0.total_seconds:g} s for the notebook."
    ),
    "memory": "Grading allows {0.memory_mb} MB of memory.",
    "output": "Grading allows a cell to print {0.output_mb} MB.",
    "disk": "Grading allows {0.disk_mb} MB of files to be written.",
    "processes": "Grading allows {0.processes} processes at once.",
}
_FILES = (
    "Grading sees only the files that you handed in, and can write only beside the notebook. "
    "Name a file by its path from the notebook's folder."
)


def departure_notes(
    departures: Iterable[Departure], failures: Iterable[Failure], limits: Limits
) -> list[str]:
    """One note for each thing that happened, with the first cell in which it did."""
    names: dict[tuple[DepartureKind, int | None], dict[str, None]] = {}
    for departure in departures:
        names.setdefault((departure.kind, departure.cell), {})[departure.name] = None
    notes: dict[str, str] = {}
    for (kind, cell), named in names.items():
        words = _WORDS[kind].format(names=", ".join(named))
        notes.setdefault(words, f"Cell {cell}: {words}" if cell else words)
    return [*notes.values(), *dict.fromkeys(_behind(failures, limits))]


def _behind(failures: Iterable[Failure], limits: Limits) -> Iterator[str]:
    """What makes code fail here that may have worked on the student's machine."""
    for failure in failures:
        if failure.cause in _LIMITS:
            yield _LIMITS[failure.cause].format(limits)
        elif failure.missing_library:
            yield (
                f"{failure.missing_library} is not installed where notebooks are graded, and staff "
                "are told so. If it is your own file, hand it in beside the notebook."
            )
        elif failure.message.startswith(("FileNotFoundError", "PermissionError: [Errno 13]")):
            yield _FILES
