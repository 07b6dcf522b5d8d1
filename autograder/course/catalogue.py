"""The released assignments, kept open and opened again when they change."""

import threading

from biograde.autograder.course.assignment import Assignment, released_names
from biograde.autograder.course.folder import Course
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import releases, stamps
from biograde.autograder.gradebook.errors import Unusable
from biograde.autograder.problems.own_code import contents


class Catalogue:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.faults: dict[str, str] = {}
        """Why an assignment's files cannot be read as they now are."""
        self._open: dict[str, Assignment] = {}
        self._stamps: dict[str, object] = {}
        self._lock = threading.Lock()

    def all(self) -> list[Assignment]:
        return [found for name in released_names(self.course) if (found := self(name))]

    def __call__(self, name: str) -> Assignment | None:
        """After a bad edit the last good settings hold, so that students can still hand in."""
        with self._lock:
            if (release := stamps.release(self.course.book, name)) is None:
                return None
            stamp = release, self._files(name)
            if self._stamps.get(name) != stamp:
                self._reopen(name)
                self._stamps[name] = stamp
            return self._open.get(name)

    def _files(self, name: str) -> list[bytes]:
        folder = self.course.problems
        try:
            return [(folder / f"{name}.toml").read_bytes(), *contents(folder).values()]
        except OSError:
            return []

    def _reopen(self, name: str) -> None:
        try:
            self._open[name] = Assignment.open(self.course, name)
            self.faults.pop(name, None)
        except Unusable:
            raise
        except InputError as error:
            self.faults[name] = str(error)
            if name in self._open and (release := releases.release_of(self.course.book, name)):
                self._open[name] = Assignment(self.course, self._open[name].file, release)
