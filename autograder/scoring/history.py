"""What an assignment's facts add up to."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import assert_never

from msgspec import Struct

from biograde.autograder.scoring import attempts, facts
from biograde.autograder.scoring.attempts import Attempt
from biograde.autograder.scoring.facts import Override, Recorded, StaffMark


class RubricItem(Struct, frozen=True):
    id: int
    question: str
    text: str
    share: float
    version: int


class StudentHistory(Struct, frozen=True):
    attempts: Sequence[Attempt] = ()
    """The one that counts comes last."""
    marks: Mapping[str, StaffMark] = {}
    mark_versions: Mapping[str, int] = {}
    """For each question that was ever marked, the last change of its mark."""
    extension: float | None = None
    override: Override | None = None
    reassigned: facts.Reassigned | None = None

    @property
    def counting(self) -> Attempt | None:
        return self.attempts[-1] if self.attempts else None

    def variant_for(self, attempt: Attempt | None, own: str) -> str:
        """The data that an attempt is marked on, given the student's own variant."""
        accepted = self.reassigned
        if accepted and attempt:
            looked_at, carries = accepted.submission == attempt.id, attempt.variant
            return accepted.variant if looked_at or carries == accepted.variant else own
        return own


class History:
    def __init__(self, recorded: Iterable[Recorded] = ()) -> None:
        self.recorded: list[Recorded] = []
        self._start()
        self.extend(recorded)

    def _start(self) -> None:
        self.attempts: dict[int, Attempt] = {}
        self.rubric: dict[int, RubricItem] = {}
        self.dismissed: set[str] = set()
        self.published = False
        self._by_student: dict[str | None, set[int]] = defaultdict(set)
        self._by_hash: dict[str, set[int]] = defaultdict(set)
        self._marks: dict[str, dict[str, StaffMark]] = defaultdict(dict)
        self._mark_versions: dict[str, dict[str, int]] = defaultdict(dict)
        self._extensions: dict[str, float | None] = {}
        self._overrides: dict[str, Override | None] = {}
        self._reassigned: dict[str, facts.Reassigned] = {}

    @property
    def last_number(self) -> int:
        return self.recorded[-1].number if self.recorded else 0

    def extend(self, recorded: Iterable[Recorded]) -> None:
        """Take in later facts."""
        new = list(recorded)
        self.recorded += new
        if any(isinstance(each.fact, facts.Undone) for each in new):
            self._start()
            new = _in_force(self.recorded)
        for each in new:
            self._apply(each.entry, each.fact)

    def of(self, student: str) -> StudentHistory:
        return StudentHistory(
            attempts.in_order(self.attempts[id] for id in self._by_student.get(student, ())),
            dict(self._marks.get(student, ())),
            dict(self._mark_versions.get(student, ())),
            self._extensions.get(student),
            self._overrides.get(student),
            self._reassigned.get(student),
        )

    def unmatched(self) -> list[Attempt]:
        """The files of which staff have yet to say whose they are."""
        ownerless = (self.attempts[id] for id in sorted(self._by_student.get(None, ())))
        return [attempt for attempt in ownerless if not attempt.by_staff]

    def with_hash(self, hash: str) -> list[Attempt]:
        return [self.attempts[id] for id in self._by_hash.get(hash, ())]

    def rubric_of(self, question: str) -> list[RubricItem]:
        return [item for _, item in sorted(self.rubric.items()) if item.question == question]

    def rubric_items_ever(self) -> list[facts.RubricItemSet]:
        return [each.fact for each in self.recorded if isinstance(each.fact, facts.RubricItemSet)]

    def _apply(self, entry: int, fact: facts.AnyFact) -> None:
        match fact:
            case facts.Seen():
                self._put(attempts.after_sighting(self.attempts.get(fact.submission.id), fact))
            case facts.Marked(student, question, mark, version):
                self._mark_versions[student][question] = version or entry
                if mark:
                    self._marks[student][question] = mark
                else:
                    self._marks[student].pop(question, None)
            case facts.Assigned(submission):
                if submission in self.attempts:
                    self._put(attempts.after_assignment(self.attempts[submission], fact))
            case facts.Reassigned(student):
                self._reassigned[student] = fact
            case facts.Extended(student, due):
                self._extensions[student] = due
            case facts.Overridden(student, override):
                self._overrides[student] = override
            case facts.RubricItemSet(item, question, text, share):
                self.rubric[item] = RubricItem(item, question, text, share, entry)
            case facts.RubricItemRemoved(item):
                self.rubric.pop(item, None)
            case facts.FlagDismissed(flag):
                self.dismissed.add(flag)
            case facts.FlagsRestored():
                self.dismissed.clear()
            case facts.Published(solutions):
                self.published = solutions
            case facts.Undone():
                pass
            case _:
                assert_never(fact)

    def _put(self, attempt: Attempt) -> None:
        if earlier := self.attempts.get(attempt.id):
            self._by_student[earlier.student].discard(attempt.id)
        self.attempts[attempt.id] = attempt
        self._by_student[attempt.student].add(attempt.id)
        self._by_hash[attempt.hash].add(attempt.id)


def _in_force(recorded: Sequence[Recorded]) -> list[Recorded]:
    """Read from the end, since an undo can itself be undone."""
    undone: set[int] = set()
    for each in reversed(recorded):
        if isinstance(each.fact, facts.Undone) and each.entry not in undone:
            undone.add(each.fact.entry)
    return [each for each in recorded if each.entry not in undone]
