"""A course folder: where everything is."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from biograde.autograder.course.assignment import Assignment, load_assignment
from biograde.autograder.course.settings import CourseSettings, read_settings
from biograde.autograder.disk import PACKAGE
from biograde.autograder.errors import InputError, unknown
from biograde.autograder.gradebook import database
from biograde.autograder.problems.bank import BUILT_IN

SETTINGS, GRADEBOOK, ASSIGNMENTS = "course.toml", "gradebook.sqlite", "assignments"


class Course:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.settings = read_settings(root / SETTINGS, CourseSettings)
        self._threads = threading.local()

    @classmethod
    def around(cls, folder: Path) -> "Course | None":
        """The course that `folder` is, or lies in."""
        roots = (
            root for root in (folder, *folder.resolve().parents) if (root / SETTINGS).is_file()
        )
        return next(map(cls, roots), None)

    @property
    def book(self) -> database.Gradebook:
        """This thread's connection."""
        if not hasattr(self._threads, "book"):
            self._threads.book = database.open_gradebook(self.root / GRADEBOOK)
        book: database.Gradebook = self._threads.book
        return book

    def close(self) -> None:
        if book := vars(self._threads).pop("book", None):
            book.close()

    @cached_property
    def zone(self) -> ZoneInfo:
        try:
            return ZoneInfo(self.settings.timezone)
        except (KeyError, ValueError, OSError):
            cause = unknown("time zone", self.settings.timezone, sorted(available_timezones()))
            raise InputError(f"{self.root / SETTINGS}: {cause}") from None

    def timestamp(self, moment: datetime) -> float:
        """A time without a zone is in the course's."""
        return (moment if moment.tzinfo else moment.replace(tzinfo=self.zone)).timestamp()

    def clock(self, timestamp: float) -> str:
        return datetime.fromtimestamp(timestamp, self.zone).strftime("%Y-%m-%d %H:%M %Z")

    @property
    def problems(self) -> Path:
        return self.root / ASSIGNMENTS

    def assignment(self, name: str) -> Assignment:
        return find_assignment(name, self.problems)

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Wait for any other command that is releasing, grading or writing results."""
        from filelock import FileLock

        with FileLock(self.root.resolve() / ".lock", is_singleton=True):
            yield


def is_course_file(path: Path) -> bool:
    path = path.resolve()
    if path.name.lower().startswith((SETTINGS, GRADEBOOK)):
        return True
    inside = (p for p in path.parents if p.name == ASSIGNMENTS and (p.parent / SETTINGS).exists())
    return path.exists() and any(inside)


def assignment_files(folder: Path) -> dict[str, Path]:
    return {file.stem: file for file in sorted(folder.glob("[!.]*.toml"))}


def find_assignment(name: str, folder: Path) -> Assignment:
    files = assignment_files(folder)
    if name not in files:
        raise InputError(f"{folder}: {unknown('assignment', name, files)}")
    return load_assignment(files[name])


def init_course(root: Path, earlier: Course | None = None) -> Course:
    """A course with a new secret, and so new data, with the built-in assignments or `earlier`'s."""
    for name in (SETTINGS, GRADEBOOK, ASSIGNMENTS):
        if (root / name).exists():
            raise InputError(f"{root}: it already holds {name}. Choose a new folder.")
    root.mkdir(parents=True, exist_ok=True)
    if earlier:
        shutil.copytree(earlier.problems, root / ASSIGNMENTS)
    else:
        (root / ASSIGNMENTS).mkdir()
        for file in assignment_files(BUILT_IN).values():
            shutil.copyfile(file, root / ASSIGNMENTS / file.name)
    database.create(root / GRADEBOOK)
    source = earlier.root if earlier else PACKAGE / "templates" / "scaffold"
    shutil.copyfile(source / SETTINGS, root / SETTINGS)
    return Course(root)
