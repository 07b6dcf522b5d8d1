"""What really happens in a term: who hands in which work, when, and by which channel."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from support.lms import Person

from biograde.autograder.notebook.writing import with_answers

ZONE = ZoneInfo("America/New_York")
START = datetime(2027, 1, 11, 9, tzinfo=ZONE)
DAY = timedelta(days=1)

TIMED = ("site", "blackboard", "brightspace", "gradescope", "nbgrader")
WITH_GRADEBOOK = ("canvas", "moodle", "blackboard", "brightspace")
DOWNLOADED = (*WITH_GRADEBOOK, "gradescope", "nbgrader")
PLAIN = ("folder", "email", "stranger")
CHANNELS = ("site", *DOWNLOADED, *PLAIN)

RIGHT = {"double": "double = 2 * n", "square": "square = n * n", "after": "after = n + 1"}
WRITTEN = "why"
POINTS = {"double": 1, "square": 2, "after": 4, WRITTEN: 3}
PROBLEM = '''"""Three sums and a reason."""

from typing import NamedTuple

from biograde import Number, Problem


class Given(NamedTuple):
    n: int


def draw(rng) -> Given:
    return Given(int(rng.integers(1000, 30000)))


problem = Problem("sums", draw, intro="`n` is your number.")


@problem.part(Number(places=1), points=1)
def double(given: Given):
    """What is twice `n`?"""
    return 2 * given.n


@problem.part(Number(places=1), points=2)
def square(given: Given):
    """What is `n` squared?"""
    return given.n * given.n


@problem.part(Number(places=1), points=4)
def after(given: Given):
    """Which number comes after `n`?"""
    return given.n + 1


problem.written("why", "Why?", points=3, rubric={"Gives a reason": 3})
'''


@dataclass(frozen=True)
class Work:
    """One file. No two have the same bytes."""

    serial: int
    condition: str
    """One of whole, blank, cut off and unreadable."""
    right: frozenset = frozenset()
    essay: str = ""

    @property
    def filename(self):
        return f"work{self.serial}x.{'pdf' if self.condition == 'unreadable' else 'ipynb'}"

    def content(self, handout):
        if self.condition == "unreadable":
            return f"%PDF-1.7 {self.serial}".encode()
        answers = {part: RIGHT[part] if part in self.right else f"{part} = -7" for part in RIGHT}
        answers |= {WRITTEN: self.essay} if self.essay else {}
        notebook = with_answers(handout, {} if self.condition == "blank" else answers)
        text = json.dumps({"saved": self.serial} | notebook)
        return text[
            : text.index(f'"{WRITTEN}-prompt"') if self.condition == "cut off" else None
        ].encode()


@dataclass(frozen=True)
class HandIn:
    person: Person
    """For a stranger's file, the student whose handout it was made from."""
    channel: str
    at: datetime
    work: Work

    @property
    def student(self):
        return self.person.number
