"""An assignment that students hold: its settings, joined to what was issued."""

from functools import cached_property, lru_cache
from pathlib import Path

import msgspec

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.folder import Course
from biograde.autograder.disk import PACKAGE
from biograde.autograder.errors import InputError, unknown
from biograde.autograder.fingerprint import fingerprint
from biograde.autograder.gradebook import issued
from biograde.autograder.gradebook.database import Gradebook
from biograde.autograder.gradebook.decisions import Adjustment
from biograde.autograder.gradebook.issued import Release, Variant
from biograde.autograder.intake.model import Expected
from biograde.autograder.marking.paper import Paper
from biograde.autograder.problems.authoring import FunctionPart
from biograde.autograder.problems.key import Key
from biograde.autograder.problems.suite import Suite
from biograde.autograder.student import Student


class Released:
    """A snapshot: open it again after a release, a publication or an edit of the settings."""

    def __init__(self, course: Course, assignment: Assignment, release: Release) -> None:
        self.course, self.assignment, self.release = course, assignment, release
        self.name, self.settings = assignment.name, assignment.settings
        self.suites = {
            id: Suite(part, release.inputs[id])
            for id, part in assignment.parts.items()
            if isinstance(part, FunctionPart)
        }
        # Where everyone has the same data, they share one key.
        self._key = lru_cache(maxsize=64)(self._restore)

    @classmethod
    def open(cls, course: Course, name: str) -> "Released":
        assignment = course.assignment(name)
        release = issued.release_of(course.book, name)
        if release is None:
            raise InputError(
                f"{name} is not released yet. Run: biograde release {name} --roster FILE"
            )
        functions = (id for id, part in assignment.parts.items() if isinstance(part, FunctionPart))
        new = [s.name for s in assignment.sections if s.name not in release.sources]
        if new := new + [id for id in functions if id not in release.inputs]:
            raise InputError(
                f"{assignment.file}: {new[0]} was added after the release, so no student has it. "
                f"Take it out, or run: biograde release {name}"
            )
        return cls(course, assignment, release)

    def refreshed(self) -> "Released":
        """For after a wait, during which another command may have released or published."""
        same = issued.release_of(self.book, self.name) == self.release
        return self if same else Released.open(self.course, self.name)

    @property
    def book(self) -> Gradebook:
        return self.course.book

    def folder(self, kind: str) -> Path:
        """`handouts`, `staff` or `results`."""
        return self.course.root / kind / self.name

    def student(self, id: str) -> Student:
        if found := issued.students(self.book, self.name, id):
            return found[0]
        ids = (student.id for student in issued.students(self.book, self.name))
        raise InputError(f"{self.name}: {unknown('student', id, ids)}")

    def expected(self) -> Expected:
        roster, owners = issued.students(self.book, self.name), issued.owners(self.book, self.name)
        return Expected(self.name, list(self.assignment.parts), roster, owners, self.course.zone)

    def paper(self, student: str, *, graded: bool = True) -> Paper:
        """What a student is marked on or, without `graded`, what they were issued."""
        return self.paper_of(issued.variant_of(self.book, self.name, student, graded=graded))

    def paper_of(self, variant: Variant) -> Paper:
        sections = enumerate(self.assignment.sections)
        keys = [self._key(place, bytes(variant.data[section.name])) for place, section in sections]
        return Paper(variant.code, keys, self.suites)

    def _restore(self, place: int, packed: bytes) -> Key:
        return Key(self.assignment.sections[place], msgspec.json.decode(packed))

    def due(self, adjustment: Adjustment) -> float | None:
        if adjustment.due is not None:
            return adjustment.due
        return self.course.timestamp(self.settings.due) if self.settings.due else None

    @cached_property
    def job(self) -> str:
        """Changes when code must be run again to get the answers."""
        inputs = {id: suite.inputs for id, suite in self.suites.items()}
        return fingerprint(sorted(self.assignment.parts), inputs, self.settings.limits)

    @cached_property
    def bases(self) -> dict[str, str]:
        """For each problem, what changes when the same answers might earn another share."""
        shared = ["assignments/_*.py", "reference/*.py"]
        shared += [f"autograder/{folder}/*.py" for folder in ("answers", "marking", "problems")]
        files = (file for pattern in shared for file in sorted(PACKAGE.glob(pattern)))
        code = fingerprint(self.job, [file.read_bytes() for file in files])
        return {
            section.name: fingerprint(code, chosen.precision, section.problem.source.read_bytes())
            for section, chosen in zip(
                self.assignment.sections, self.settings.problems, strict=True
            )
        }

    @cached_property
    def scheme(self) -> str:
        """Changes when the same answers might get other points."""
        return fingerprint(self.bases, [part.points for part in self.assignment.parts.values()])
