"""Verdicts and marks, as the gradebook stores them."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from biograde.autograder.sandbox.protocol import Failure

MAX_SHOWN = 2000
"""Characters of an answer that feedback repeats."""
_NUMBER = re.compile(r"(?<![\w.-])-?\d+\.?\d*")


class Verdict(StrEnum):
    CORRECT = "correct"
    FOLLOWS = "follows from an earlier mistake"
    MISCONCEPTION = "a known mistake"
    PARTLY = "partly correct"
    WRONG = "wrong"
    UNREADABLE = "unreadable"
    ERROR = "raised an error"
    TIMEOUT = "timed out"
    BLANK = "blank"
    AWAITING = "awaits marking"
    MARKED = "marked by staff"
    FAULT = "grader fault"


class CodeError(Struct, frozen=True):
    """A failure, with the line of the student's code where it happened."""

    failure: Failure
    code: str = ""

    @property
    def place(self) -> str:
        cell, line = self.failure.cell, self.failure.line
        return (f"Cell {cell}" if cell else "In your code") + (
            f", line {line}" if cell and line else ""
        )


class FailingInput(Struct, frozen=True):
    """The smallest hidden input on which a function fails. It is secret until the close."""

    call: str
    expected: str
    actual: str


class Mark(Struct, frozen=True, omit_defaults=True):
    verdict: Verdict
    credit: float = 0.0
    """The share of the part's points."""
    answer: Any = None
    """What was read, as plain data: a value, a function's result on the example, or text."""
    shown: str = ""
    form: str = ""
    """What is amiss with the answer's form. It says nothing about the value."""
    detail: str = ""
    """More on the verdict, such as how many hidden inputs passed."""
    misconceptions: tuple[str, ...] = ()
    error: CodeError | None = None
    rounded: str = ""
    """A wrong value as the prompt asks for it, to compare with others' answers and keys."""
    check: str = ""
    """What a student may know while they can hand in again. It is found without the key."""
    digest: str = ""
    """Ties a staff mark to the answer that it was given for."""
    fault: str = ""
    """For staff alone."""
    failing: FailingInput | None = None

    @property
    def rank(self) -> tuple[float, int]:
        """Of two readings, the one with the higher rank counts."""
        return self.credit, -_ORDER[self.verdict]


_ORDER = {verdict: place for place, verdict in enumerate(Verdict)}


def best(marks: Sequence[Mark]) -> Mark:
    """The better of a part's readings. Its `check` must not tell which of them that was."""
    if not marks:
        return Mark(Verdict.BLANK, check="No answer was found.")
    chosen = max(marks, key=lambda mark: mark.rank)
    check = marks[0].check if all(mark.check for mark in marks) else ""
    return chosen if chosen.check == check else replace(chosen, check=check)


def failed(failure: Failure) -> Verdict:
    return Verdict.TIMEOUT if failure.cause in ("timeout", "slow") else Verdict.ERROR


class MarkedWork(Struct, frozen=True):
    """The automatic marks of one submission."""

    marks: dict[str, Mark]
    errors: list[CodeError] = []
    """Every cell that failed."""
    note: str = ""
    departures: list[str] = []
    """Where the run differed from one in Jupyter."""

    @property
    def blank(self) -> bool:
        """Stray text, such as a name at the top of the notebook, is no answer."""
        return all(
            mark.verdict is Verdict.BLANK or (mark.verdict is Verdict.AWAITING and mark.form)
            for mark in self.marks.values()
        )

    @property
    def faulty(self) -> bool:
        return any(mark.verdict is Verdict.FAULT for mark in self.marks.values())


def numbers_in(answer: str) -> str:
    """A printed answer without its labels or order: what is left of it once it is copied."""
    return " ".join(sorted(_NUMBER.findall(answer)))
