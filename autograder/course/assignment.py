"""An assignment that students hold: its file, joined to what they were given."""

from functools import cached_property, partial
from pathlib import Path

from biograde.autograder.course.adopting import adopt_migrated_marks
from biograde.autograder.course.assignment_file import AssignmentFile, read_assignment
from biograde.autograder.course.folder import Course
from biograde.autograder.course.restrictions import as_released, restrictions_in
from biograde.autograder.errors import InputError, unknown
from biograde.autograder.fingerprint import fingerprint
from biograde.autograder.gradebook import issued_files, releases, roster, stamps
from biograde.autograder.gradebook.database import Gradebook
from biograde.autograder.gradebook.marks import Scheme
from biograde.autograder.gradebook.releases import Release, Variant
from biograde.autograder.intake.model import Expected
from biograde.autograder.marking.question import AssignmentInfo, ProblemSet, QuestionInfo
from biograde.autograder.notebook.recognising import expect
from biograde.autograder.scoring.policy import Policy
from biograde.autograder.sources.generated.source import GeneratedSource
from biograde.autograder.student import Student


class Assignment:
    """It is read once: open it again after a release, or an edit of the settings."""

    def __init__(self, course: Course, file: AssignmentFile, release: Release) -> None:
        self.course, self.file, self.release = course, file, release
        self.name, self.settings = file.name, file.settings
        self.title = self.settings.title or self.name
        self._stamp = stamps.release(self.book, self.name)
        self.has_files = issued_files.any_in(self.book, self.name)
        contents = partial(issued_files.content, self.book, self.name) if self.has_files else None
        self._source = GeneratedSource(file.sections, release.inputs, contents)
        self.questions = self._source.questions
        self.info = AssignmentInfo(self.name, self.title, self.questions)
        self.maximum = self.info.maximum

    @classmethod
    def open(cls, course: Course, name: str) -> "Assignment":
        release = releases.release_of(course.book, name)
        file = read_assignment(name, course.problems, release.parts if release else {})
        if release is None:
            raise InputError(
                f"{name} is not released yet. Run: biograde release {name} --roster FILE"
            )
        opened = cls(course, as_released(file, release), release)
        new = [section.name for section in file.sections if section.name not in release.sources]
        if new := new + opened._source.without_inputs:
            raise InputError(
                f"{file.path}: {new[0]} was added after the release, so no student has it. "
                f"Take it out, or run: biograde release {name}"
            )
        adopt_migrated_marks(opened)
        return opened

    def refreshed(self) -> "Assignment":
        """For after a wait, during which another command may have released."""
        same = stamps.release(self.book, self.name) == self._stamp
        return self if same else Assignment.open(self.course, self.name)

    @property
    def book(self) -> Gradebook:
        return self.course.book

    def folder(self, kind: str) -> Path:
        """`handouts`, `staff` or `results`."""
        return self.course.root / kind / self.name

    def question(self, id: str) -> QuestionInfo:
        if id not in self.questions:
            raise InputError(f"{self.name}: {unknown('part', id, self.questions)}")
        return self.questions[id]

    @cached_property
    def codes(self) -> dict[str, str]:
        """Each student's variant."""
        return releases.codes(self.book, self.name)

    @cached_property
    def holders(self) -> dict[str, str]:
        """Each variant's student."""
        return {code: student for student, code in self.codes.items()}

    @cached_property
    def ever_enrolled(self) -> dict[str, Student]:
        codes = self.codes
        return {each.id: each for each in roster.students(self.book) if each.id in codes}

    @cached_property
    def students(self) -> dict[str, Student]:
        """All who hold it, and were not dropped."""
        return {id: each for id, each in self.ever_enrolled.items() if not each.dropped}

    def student(self, id: str) -> Student:
        if id in self.ever_enrolled and id not in self.students:
            raise InputError(f"{id} was dropped. To bring them back: biograde drop {id} --undo")
        if id not in self.students:
            raise InputError(f"{self.name}: {unknown('student', id, self.students)}")
        return self.students[id]

    @cached_property
    def expected(self) -> Expected:
        # A dropped student's files are still theirs, and must not be taken for a namesake's.
        students = list(self.ever_enrolled.values())
        return expect(
            self.name,
            list(self.questions),
            students,
            self.holders,
            self.course.zone,
            lambda code: releases.assignment_of(self.book, code),
        )

    def problem_set(self, variant: str) -> ProblemSet:
        return self.problem_set_of(releases.variant(self.book, variant))

    def problem_set_of(self, variant: Variant) -> ProblemSet:
        return self._source.problem_set(variant.code, variant.data)

    def given_to(self, student: str) -> ProblemSet:
        return self.problem_set(self.codes[student])

    @cached_property
    def policy(self) -> Policy:
        settings = self.settings
        dates = settings.opens, settings.due, settings.closes
        opens, due, closes = (self.course.timestamp(date) if date else None for date in dates)
        return Policy(
            zone=self.course.zone,
            opens=opens,
            due=due,
            closes=closes,
            grace_minutes=settings.grace_minutes,
            late_percent_per_day=settings.late_percent_per_day,
            lateness_by_lms=settings.late_policy == "lms",
            attempts=settings.attempts,
            best_counts=settings.counts == "best",
            full_feedback=settings.feedback == "full",
        )

    @cached_property
    def scheme(self) -> Scheme:
        chosen = zip(self.file.sections, self.settings.problems, strict=True)
        own = (restrictions_in(each) for each in self.file.sections if each.problem.own_code)
        return Scheme(
            {id: question.points for id, question in self.questions.items()},
            fingerprint(sorted(self._source.suites), self.file.stated_limits, *filter(None, own)),
            {
                section.name: fingerprint(sorted(each.precision.items()), section.problem.own_code)
                for section, each in chosen
            },
        )


def released_names(course: Course) -> list[str]:
    return releases.names(course.book)
