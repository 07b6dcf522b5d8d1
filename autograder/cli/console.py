"""What the commands share: finding the course, showing progress, and printing."""

import getpass
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from biograde.autograder.errors import InputError

if TYPE_CHECKING:
    from biograde.autograder.course.assignment import Assignment
    from biograde.autograder.course.folder import Course

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
PATH = click.Path(path_type=Path)
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class Moment(click.ParamType[datetime]):
    """A date, which means the end of that day, or a date and time."""

    name = "time"

    def convert(self, value: Any, param: Any, context: Any) -> datetime:
        from biograde.autograder.course.settings import as_moment

        try:
            return as_moment((datetime if len(value) > 10 else date).fromisoformat(value))
        except ValueError:
            self.fail(f"{value!r} is not a time such as 2027-02-05 or '2027-02-05 17:00'.")


class Number(click.ParamType[int]):
    """Of an attempt or an entry, with or without the # that it is shown with."""

    name = "number"

    def convert(self, value: Any, param: Any, context: Any) -> int:
        if not re.fullmatch(r"#?[0-9]{1,15}", value):
            self.fail(f"{value!r} is not a number such as 41.")
        return int(value.lstrip("#"))


class Output(click.Path):
    """A file to write, which must not be one that a course is made of."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, path_type=Path)

    def convert(self, value: Any, param: Any, context: Any) -> Any:
        from biograde.autograder.course.folder import is_course_file

        if is_course_file(Path(value)):
            self.fail(f"{value} is part of the course, and would be overwritten.")
        return super().convert(value, param, context)


def maybe_course() -> "Course | None":
    from biograde.autograder.course.folder import Course

    course = Course.around(Path())
    if course:
        click.get_current_context().call_on_close(lambda: leave(course))
    return course


def leave(course: "Course") -> None:
    """Each command that has used the gradebook ends here."""
    from biograde.autograder.course.backup import keep_automatic_copy

    if course.migrated_from:
        note(f"Upgraded the gradebook, and changed no grade. The old one: {course.migrated_from}.")
    # After an interruption or an error, a copy would only keep the user waiting.
    if course.is_open and sys.exception() is None:
        try:
            keep_automatic_copy(course)
        except (InputError, OSError) as error:
            note(f"No automatic copy was made. {error}")
    course.close()


def the_course() -> "Course":
    if course := maybe_course():
        return course
    if Path("gradebook.sqlite").exists():
        raise InputError(
            "course.toml is missing. Write it again, with the course's time zone as in "
            'timezone = "Europe/Berlin", or take it out of the newest zip in backups/.'
        )
    raise InputError(
        "There is no course.toml here. Go to a course folder, or make one: biograde init DIR"
    )


def open_assignment(name: str) -> "Assignment":
    from biograde.autograder.course.assignment import Assignment

    return with_edits_noted(Assignment.open(the_course(), name))


def with_edits_noted(assignment: "Assignment") -> "Assignment":
    from biograde.autograder.course.terms import note_edits

    if changes := note_edits(assignment, user()):
        totals = count(len(changes), "total")
        say(f"The edited dates or penalties of {assignment.name} changed {totals}:")
        for change in changes:
            say(f"  {change}")
    return assignment


def user() -> str:
    """For the log."""
    try:
        return os.environ.get("BIOGRADE_USER") or getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


def say(text: str = "") -> None:
    """Names and file names come from students, and must not steer the terminal."""
    click.echo(_CONTROL.sub("?", text))


def note(text: str) -> None:
    """For what is no part of a command's result."""
    click.echo(_CONTROL.sub("?", text), err=True)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def some(names: Sequence[str], most: int = 12) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Callable[[int], object]]:
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # no thread, since some work forks
    with tqdm(desc=label, total=total, leave=False, delay=0.3, unit="") as bar:
        yield bar.update
