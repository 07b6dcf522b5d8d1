"""A term at a glance, from the assignments' files alone: loading every problem would be slow."""

from dataclasses import dataclass
from pathlib import Path

from biograde.autograder.course.assignment_file import assignment_paths
from biograde.autograder.course.settings import AssignmentSettings, as_settings, read_toml
from biograde.autograder.errors import InputError
from biograde.autograder.problems.bank import BUILT_IN, problem_files


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    problems: list[str]
    due: str = ""


@dataclass(frozen=True)
class Outline:
    assignments: list[Entry]
    """The course's or, outside one, the ready ones."""
    to_add: list[Entry]
    """The ready assignments that the course has neither by name nor by their problems."""
    unset: list[str]
    """The problems that none of these sets."""


def outline(own: Path | None) -> Outline:
    held = _entries(own or BUILT_IN)
    to_add = [
        ready
        for ready in _entries(BUILT_IN)
        if not any(_stands_for(entry, ready) for entry in held)
    ]
    in_use = {problem for entry in (*held, *to_add) for problem in entry.problems}
    return Outline(held, to_add, [name for name in problem_files(own) if name not in in_use])


def _stands_for(entry: Entry, ready: Entry) -> bool:
    return entry.name == ready.name or set(ready.problems) <= set(entry.problems)


def _entries(folder: Path) -> list[Entry]:
    """By due date, and those without one in the suggested order."""
    order = (BUILT_IN / "order.txt").read_text("utf-8").splitlines()

    def place(entry: Entry) -> tuple[bool, str, int]:
        known = (order.index(problem) for problem in entry.problems if problem in order)
        return not entry.due, entry.due, next(known, len(order))

    return sorted(map(_entry, assignment_paths(folder).values()), key=place)


def _entry(path: Path) -> Entry:
    try:
        settings = as_settings(path, read_toml(path), AssignmentSettings)
    except InputError as error:  # One file in the middle of an edit must not hide the others.
        return Entry(path.stem, f"Cannot be read: {error}", [])
    due = settings.due.date().isoformat() if settings.due else ""
    return Entry(path.stem, settings.title, [each.name for each in settings.problems], due)
