"""Take a download, a folder or a file into the gradebook."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.sightings import Sightings
from biograde.autograder.course.undo import undo
from biograde.autograder.disk import MB
from biograde.autograder.errors import InputError
from biograde.autograder.fingerprint import fingerprint
from biograde.autograder.gradebook import submissions
from biograde.autograder.intake import collect as intake
from biograde.autograder.intake.model import HandIn, Ignored

BATCH_BYTES = 4 * MB


@dataclass
class Collected:
    new: int = 0
    unchanged: int = 0
    unmatched: int = 0
    ignored: int = 0
    foreign: int = 0
    """Work on another assignment."""
    entry: int | None = None
    """Its number in the log, if it brought anything new."""


def collect(
    assignment: Assignment,
    who: str,
    path: Path,
    student: str | None = None,
    tick: Callable[[int], object] = lambda _: None,
    *,
    temporary: bool = False,
) -> Collected:
    """Keep every submission under `path`. With `student`, it is all theirs.

    The place of a `temporary` file says nothing about its order.
    """
    book, counts = assignment.book, Collected()
    owner = student and assignment.student(student).id
    found: Iterable[HandIn | Ignored] = intake.collect(path, assignment.expected)
    if owner:
        found = list(found)
        if (count := sum(isinstance(item, HandIn) for item in found)) > 1:
            raise InputError(f"{path}: --student needs one submission, but this holds {count}.")
    sightings = Sightings(assignment, who, f"collected {path.resolve().name}")
    base = os.path.relpath(path.resolve(), assignment.course.root.resolve())
    for batch in _batches(found):
        with book.transaction():
            for item in batch:
                if isinstance(item, Ignored):
                    submissions.add_ignored(book, assignment.name, item.path, item.reason)
                    counts.ignored += 1
                    continue
                place = "" if temporary else _place(path, base, item)
                _, new = sightings.keep(item, place, owner)
                counts.new += new
                counts.unchanged += not new
                counts.unmatched += item.student is None and not owner
                counts.foreign += item.work.other_assignment
                tick(1)
    counts.entry = sightings.entry
    if counts.entry and not owner and 2 * counts.foreign > counts.new + counts.unchanged:
        _set_aside(assignment, who, path, counts)
    return counts


def _place(path: Path, base: str, found: HandIn) -> str:
    """A student's folder is the same place whether it is graded alone or with the class."""
    is_whole = found.source == path.resolve().name and not (path / found.source).exists()
    return fingerprint(os.fsencode(base if is_whole else Path(base, found.source)))


def _set_aside(assignment: Assignment, who: str, path: Path, counts: Collected) -> None:
    """Left in, it would give a zero to each student who has handed in nothing else."""
    assert counts.entry is not None
    name, total = assignment.name, counts.new + counts.unchanged
    number = undo(assignment, who, counts.entry)
    raise InputError(
        f"{path}: this is another assignment's work ({counts.foreign} of {total} submissions), so "
        f"it was set aside and no total changed. If it really is what was handed in for {name}, "
        f"undo entry #{number} of the log: biograde undo {name} {number}"
    )


def _batches(found: Iterable[HandIn | Ignored]) -> Iterator[list[HandIn | Ignored]]:
    """Files are read between transactions, so that other commands can write meanwhile."""
    batch, size = [], 0
    for item in found:
        batch.append(item)
        size += sum(map(len, item.files.values())) if isinstance(item, HandIn) else 1000
        if size > BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch
