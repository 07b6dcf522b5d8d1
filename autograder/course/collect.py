"""Take a download, a folder or a file into the gradebook."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.sightings import Sightings
from biograde.autograder.disk import MB
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import submissions
from biograde.autograder.intake import collect as intake
from biograde.autograder.intake.model import HandIn, Ignored
from biograde.autograder.scoring.history import History

BATCH_BYTES = 4 * MB


@dataclass
class Collected:
    new: int = 0
    unchanged: int = 0
    unmatched: int = 0
    ignored: int = 0
    replaced: Sequence[str] = ()
    """The students for whom another attempt now counts."""


def collect(
    assignment: Assignment,
    who: str,
    path: Path,
    student: str | None = None,
    tick: Callable[[int], object] = lambda _: None,
) -> Collected:
    """Keep every submission under `path`. With `student`, it is all theirs."""
    book, counts = assignment.book, Collected()
    found: Iterable[HandIn | Ignored] = intake.collect(path, assignment.expected)
    if student:
        found = _as_one_students(path, assignment.student(student).id, list(found))
    sightings = Sightings(assignment, who, f"collected {path.resolve().name}")
    before = _counting(assignment, sightings.history)
    for batch in _batches(found):
        with book.transaction():
            for item in batch:
                if isinstance(item, Ignored):
                    submissions.add_ignored(book, assignment.name, item.path, item.reason)
                    counts.ignored += 1
                    continue
                _, new = sightings.keep(item)
                counts.new += new
                counts.unchanged += not new
                counts.unmatched += item.student is None
                tick(1)
    sightings.catch_up()
    after = _counting(assignment, sightings.history)
    counts.replaced = [id for id, old in before.items() if after.get(id, old) != old]
    return counts


def _as_one_students(
    path: Path, student: str, found: Sequence[HandIn | Ignored]
) -> list[HandIn | Ignored]:
    if (count := sum(isinstance(item, HandIn) for item in found)) > 1:
        raise InputError(f"{path}: --student needs one submission, but this holds {count}.")
    return [
        dataclasses.replace(item, student=student, note="") if isinstance(item, HandIn) else item
        for item in found
    ]


def _counting(assignment: Assignment, history: History) -> dict[str, int]:
    return {id: attempt.id for id in assignment.students if (attempt := history.of(id).counting)}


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
