"""The note by which `results/` itself says that it lags behind the gradebook."""

from contextlib import suppress
from pathlib import Path

from biograde.autograder.course.assignment import Assignment

NOTE = "OUT-OF-DATE.txt"


def mark_stale(assignment: Assignment) -> None:
    """Call it before the change is committed, so that no crash can come between the two."""
    mark_stale_in(assignment.folder("results"))


def mark_stale_in(folder: Path) -> None:
    # Where there are no results yet, there are none to distrust.
    with suppress(FileExistsError, FileNotFoundError), (folder / NOTE).open("x") as note:
        note.write(
            "The gradebook has changed since these files were written.\n"
            f"To bring them up to date, run: biograde status {folder.name}\n"
        )


def is_marked_stale(assignment: Assignment) -> bool:
    return (assignment.folder("results") / NOTE).exists()


def mark_fresh(assignment: Assignment) -> None:
    (assignment.folder("results") / NOTE).unlink(missing_ok=True)
