"""A course folder: where everything is."""

import os
import threading
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from biograde.autograder.course.settings import CourseSettings, as_settings, read_toml
from biograde.autograder.errors import InputError, unknown
from biograde.autograder.fingerprint import digest
from biograde.autograder.gradebook import backups, copies
from biograde.autograder.gradebook.database import Gradebook
from biograde.autograder.gradebook.opening import open_gradebook

SETTINGS, GRADEBOOK, ASSIGNMENTS = "course.toml", backups.GRADEBOOK, "assignments"


class Course:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.settings = as_settings(root / SETTINGS, read_toml(root / SETTINGS), CourseSettings)
        self.migrated_from: Path | None = None
        """If the gradebook had to be migrated, the copy that was made first."""
        self._threads = threading.local()

    @classmethod
    def around(cls, folder: Path) -> "Course | None":
        root = root_around(folder)
        return cls(root) if root else None

    @property
    def book(self) -> Gradebook:
        """This thread's connection."""
        if not self.is_open:
            self._threads.book = open_gradebook(self.root / GRADEBOOK, self._before_migration)
        book: Gradebook = self._threads.book
        return book

    @property
    def is_open(self) -> bool:
        return hasattr(self._threads, "book")

    def close(self) -> None:
        if book := vars(self._threads).pop("book", None):
            book.close()

    def _before_migration(self, book: Gradebook) -> None:
        copy = copies.path_for(self.root, datetime.now(UTC), before_upgrade=True)
        backups.write_backup(book, own_files(self.root), copy, compressed=True)
        self.migrated_from = copy

    def secret_for(self, *purpose: object) -> bytes:
        return digest(self.book.secret, *purpose)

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


def root_around(folder: Path) -> Path | None:
    """The course that `folder` is, or lies in."""
    roots = (root for root in (folder, *folder.resolve().parents) if (root / SETTINGS).is_file())
    return next(roots, None)


def own_files(root: Path) -> Iterator[Path]:
    """The settings, problems and data files that staff wrote."""
    if (root / SETTINGS).is_file():
        yield root / SETTINGS
    seen = set()
    for folder, inner, names in os.walk(root / ASSIGNMENTS, followlinks=True):
        seen.add(Path(folder).resolve())
        inner[:] = [
            name
            for name in sorted(inner)
            if not name.startswith((".", "__pycache__"))
            and Path(folder, name).resolve() not in seen
        ]
        files = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
        yield from filter(Path.is_file, files)


def is_course_file(path: Path) -> bool:
    path = path.resolve()
    if path.name.lower().startswith((SETTINGS, GRADEBOOK)):
        return True
    inside = (p for p in path.parents if p.name == ASSIGNMENTS and (p.parent / SETTINGS).exists())
    return path.exists() and any(inside)
