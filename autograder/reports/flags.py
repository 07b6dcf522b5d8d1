"""What needs a person. A flag never changes a score."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from biograde.autograder.fingerprint import fingerprint
from biograde.autograder.marking.marks import Verdict, numbers_in
from biograde.autograder.marking.question import AssignmentInfo
from biograde.autograder.scoring.attempts import Attempt
from biograde.autograder.scoring.counting import Flaw
from biograde.autograder.scoring.evidence import came_before
from biograde.autograder.scoring.history import History, StudentHistory
from biograde.autograder.scoring.scores import Score

FALSE_ALARMS = 0.01
"""How many flags for a classmate's answers chance alone may raise in a whole class."""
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

    @property
    def key(self) -> str:
        return fingerprint(self)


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
        unmatched = self.history.unmatched()
        return [Flag("Unmatched file", "", f"{a.source}: {a.note}", a.id) for a in unmatched]

    def of(self, score: Score) -> list[Flag]:
        if score.attempt is None:
            return []
        student, number = score.student.id, score.attempt.id
        found = [*self._intake(score), *self._running(score), *self._copying(score)]
        flags = (Flag(kind, student, detail, number, other) for kind, detail, other in found)
        later = (
            Flag(_PASSED_OVER[flaw], student, _passed_over(each), each.id)
            for each, flaw in score.passed_over
            if not (score.hold and each.id in score.rivals)
        )
        return [
            flag
            for flag in dict.fromkeys([*later, *flags])
            if flag.key not in self.history.dismissed
        ]

    def _intake(self, score: Score) -> Iterator[tuple[str, str, str]]:
        attempt, student = score.attempt, score.student.id
        assert attempt is not None
        code, marked_on = (
            attempt.variant,
            self.history.variant_for(student, attempt) or self.codes[student],
        )
        if attempt.unreadable:
            yield "Unreadable submission", attempt.unreadable, ""
        elif score.work and score.work.blank:
            yield "No answers", "It may be the untouched handout.", ""
        own = self.history.of(student)
        if own.chosen_assumed and own.chosen == attempt and _may_be_wrong(score, own):
            yield "Check which attempt counts", "It was picked before the upgrade.", ""
        if code and code != marked_on and not self.same_data:
            if code == self.codes[student]:
                holder = self._owners[marked_on]
                detail = f"It is their own notebook, but is marked on the data of {holder}."
                yield "Marked on another's data", detail, student
            elif other := self._owners.get(code, ""):
                yield "Another student's notebook", f"It was issued to {other}.", other
            else:
                yield "Unknown variant", f"{code} is not of this release.", ""
        if attempt.note and not _PLAIN_MATCH.fullmatch(attempt.note):
            yield "Check the match", attempt.note, ""
        if score.work and score.work.note:
            yield "Check the files", score.work.note, ""
        if score.override and score.override.total > self.assignment.maximum:
            yield "Override above the maximum", "The points were lowered after it was set.", ""
        said = attempt.days_late
        if said and said.deadline is None and score.penalty:
            yield "Late, time unknown", f"Counted as {score.days_late} days late.", ""

    def _running(self, score: Score) -> Iterator[tuple[str, str, str]]:
        errors = list(score.work.errors) if score.work else []
        for id, scored in score.questions.items():
            mark = scored.mark
            if scored.verdict is Verdict.FAULT:
                yield "Grader fault", mark.fault, ""
            elif scored.verdict is Verdict.AWAITING and mark.form:
                yield "Written answer not in place", id, ""
            if scored.outdated:
                yield "Answer changed after marking", id, ""
            if mark.error:
                errors.append(mark.error)
        for error in errors:
            if error.failure.missing_library:
                yield "Missing library", error.failure.missing_library, ""
            elif error.failure.cause == "timeout":
                yield (
                    "Time-out",
                    f"Cell {error.failure.cell}" if error.failure.cell else "A function",
                    "",
                )

    def _copying(self, score: Score) -> Iterator[tuple[str, str, str]]:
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
                detail = f"Right for the data of {other}: {', '.join(chances)}."
                yield "A classmate's answers", detail, other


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
