"""What needs a person. A flag never changes a score."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

from biograde.autograder.fingerprint import fingerprint
from biograde.autograder.marking.marks import Verdict, numbers_in
from biograde.autograder.marking.question import AssignmentInfo
from biograde.autograder.sandbox.protocol import Failure
from biograde.autograder.scoring.attempts import Attempt
from biograde.autograder.scoring.counting import Flaw
from biograde.autograder.scoring.evidence import came_before
from biograde.autograder.scoring.history import History, StudentHistory
from biograde.autograder.scoring.scores import Score

FALSE_ALARMS = 0.01
"""How many flags for a classmate's answers chance alone may raise in a whole class."""
_BETWEEN_WORDS = re.compile(r"([.,]?(?: |$))")
_PLAIN_MATCH = re.compile(r"Matched by [^.]*\.")


_PASSED_OVER = {
    Flaw.UNREADABLE: "Later file unreadable",
    Flaw.BLANK: "Later file blank",
    Flaw.DAMAGED: "Later file damaged",
    Flaw.UNSURE: "File not surely theirs",
}


@dataclass(frozen=True)
class Flag:
    kind: str
    student: str
    """Empty for an unmatched file."""
    detail: str
    submission: int | None = None
    other: str = ""
    """The classmate concerned."""

    parts: tuple[str, ...] = ()
    """The questions concerned."""
    people: tuple[str, ...] = ()
    """The students whose ids stand in the detail."""
    known_as: str = ""
    """What a dismissal knows it by, if not by its detail."""

    @property
    def key(self) -> str:
        """Dismissals are stored under it, so it must not change with how a flag is shown."""
        whose = {"kind": self.kind, "student": self.student, "detail": self.known_as or self.detail}
        return fingerprint(whose | {"submission": self.submission, "other": self.other})

    @property
    def pieces(self) -> list[str]:
        """The detail, cut so that each of the `people` is a piece."""
        return _BETWEEN_WORDS.split(self.detail) if self.people else [self.detail]


_NewFlag = Callable[..., Flag]
"""It knows the student and the attempt already."""


@dataclass
class Flagger:
    assignment: AssignmentInfo
    history: History
    codes: Mapping[str, str]
    """Each student's variant."""
    key_numbers: Mapping[str, Mapping[str, str]]
    same_data: bool
    """Everyone was given the original data."""

    def __post_init__(self) -> None:
        self._owners = {code: student for student, code in self.codes.items()}
        self._keys: dict[tuple[str, str], list[str]] = defaultdict(list)
        for student, numbers in self.key_numbers.items():
            for entry in numbers.items():
                self._keys[entry].append(student)

    def files(self) -> list[Flag]:
        return [
            Flag("Unmatched file", "", f"{a.source}: {a.note}", a.id, people=self._named_in(a.note))
            for a in self.history.unmatched()
        ]

    def of(self, score: Score) -> list[Flag]:
        if score.attempt is None:
            return []
        student = score.student.id
        flag = partial(Flag, student=student, submission=score.attempt.id)
        later = (
            Flag(_PASSED_OVER[flaw], student, _passed_over(each), each.id)
            for each, flaw in score.passed_over
            if not (score.hold and each.id in score.rivals)
        )
        found = *self._intake(score, flag), *_running(score, flag), *self._copying(score, flag)
        merged: dict[str, Flag] = {}
        for each in (*later, *found):
            same = merged.get(each.key, each)
            merged[each.key] = replace(same, parts=tuple(dict.fromkeys(same.parts + each.parts)))
        return [each for key, each in merged.items() if key not in self.history.dismissed]

    def _named_in(self, note: str) -> tuple[str, ...]:
        return tuple(word for word in _BETWEEN_WORDS.split(note) if word in self.codes)

    def _intake(self, score: Score, flag: _NewFlag) -> Iterator[Flag]:
        attempt, student = score.attempt, score.student.id
        assert attempt is not None
        code, marked_on = (
            attempt.variant,
            self.history.variant_for(student, attempt) or self.codes[student],
        )
        if attempt.unreadable:
            yield flag("Unreadable submission", detail=attempt.unreadable)
        elif score.work and score.work.blank:
            yield flag("No answers", detail="It may be the untouched handout.")
        own = self.history.of(student)
        if own.chosen_assumed and own.chosen == attempt and _may_be_wrong(score, own):
            yield flag("Check which attempt counts", detail="It was picked before the upgrade.")
        if code and code != marked_on and not self.same_data:
            if code == self.codes[student]:
                holder = self._owners[marked_on]
                detail = f"It is their own notebook, but is marked on the data of {holder}."
                yield flag(
                    "Marked on another's data", detail=detail, other=student, people=(holder,)
                )
            elif other := self._owners.get(code, ""):
                detail = f"It was issued to {other}."
                yield flag(
                    "Another student's notebook", detail=detail, other=other, people=(other,)
                )
            else:
                yield flag("Unknown variant", detail=f"{code} is not of this release.")
        if attempt.note and not _PLAIN_MATCH.fullmatch(attempt.note):
            yield flag("Check the match", detail=attempt.note, people=self._named_in(attempt.note))
        if score.work and score.work.note:
            yield flag("Check the files", detail=score.work.note)
        if score.override and score.override.total > self.assignment.maximum:
            detail = "The points were lowered after it was set."
            yield flag("Override above the maximum", detail=detail)
        said = attempt.days_late
        if said and said.deadline is None and score.penalty:
            days = score.days_late
            detail = f"Counted as {days} day{'s' * (days != 1)} late."
            yield flag(
                "Late, time unknown", detail=detail, known_as=f"Counted as {days} days late."
            )

    def _copying(self, score: Score, flag: _NewFlag) -> Iterator[Flag]:
        """Wrong answers that are right for one classmate's data, beyond what chance explains."""
        shared: dict[str, dict[str, float]] = defaultdict(dict)
        count = len(self.codes)
        for id, scored in score.questions.items():
            numbers = scored.mark.rounded and numbers_in(scored.mark.rounded)
            holders = numbers and self._keys.get((id, numbers))
            # An answer that is right for many students singles out none of them.
            if holders and len(holders) <= 3:
                chance = max((len(holders) - 1) / count, _coincidence(numbers))
                for other in set(holders) - {score.student.id}:
                    shared[other][id] = chance
        for other, chances in shared.items():
            # Parts of one problem depend on each other, so only its least likely one counts.
            least: dict[str, float] = {}
            for id, chance in chances.items():
                problem = self.assignment.questions[id].problem
                least[problem] = min(chance, least.get(problem, 1))
            if math.prod(least.values()) * count**2 < FALSE_ALARMS:
                yield flag(
                    "A classmate's answers",
                    detail=f"Right for the data of {other}.",
                    other=other,
                    parts=tuple(chances),
                    people=(other,),
                    known_as=f"Right for the data of {other}: {', '.join(chances)}.",
                )


def _running(score: Score, flag: _NewFlag) -> Iterator[Flag]:
    for error in score.work.errors if score.work else ():
        yield from _failure(error.failure, (), flag)
    for id, scored in score.questions.items():
        mark = scored.mark
        if scored.verdict is Verdict.FAULT:
            yield flag("Grader fault", detail=mark.fault, parts=(id,))
        elif scored.verdict is Verdict.AWAITING and mark.form:
            yield flag("Written answer not in place", detail="", parts=(id,), known_as=id)
        if scored.outdated:
            yield flag("Answer changed after marking", detail="", parts=(id,), known_as=id)
        if mark.error:
            yield from _failure(mark.error.failure, (id,), flag)


def _failure(failure: Failure, parts: tuple[str, ...], flag: _NewFlag) -> Iterator[Flag]:
    if failure.missing_library:
        yield flag("Missing library", detail=failure.missing_library, parts=parts)
    elif failure.cause == "timeout":
        where = f"Cell {failure.cell}" if failure.cell else "A function"
        yield flag("Time-out", detail=where, parts=parts)


def _may_be_wrong(score: Score, own: StudentHistory) -> bool:
    """Whether today's rules would pass over the attempt that counts."""
    picked = score.attempt
    assert picked is not None
    others = [each for each in own.attempts if each != picked and each.sure and not each.unreadable]
    flawed = not picked.sure or (score.work is not None and score.work.blank)
    return any(flawed or came_before(picked, each, None) for each in others)


def _passed_over(attempt: Attempt) -> str:
    cause = attempt.unreadable or ("" if attempt.sure else "Only its variant code is theirs.")
    return f"#{attempt.id}, {attempt.source}, does not count. {cause}".strip()


def _coincidence(numbers: str) -> float:
    """A generous chance of hitting on this answer: leading digits are taken as known, and only
    half of the others as free."""
    digits = (len(number.replace(".", "").strip("-0")) for number in numbers.split())
    return float(10 ** -min(100, sum(max(0, count - 1) for count in digits) / 2))
