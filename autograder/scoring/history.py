"""What an assignment's facts add up to."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace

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
    """As they became this student's."""
    marks: Mapping[str, Sequence[StaffMark]] = {}
    """For each question, one for each answer that was marked; the latest last."""
    mark_versions: Mapping[str, int] = {}
    """For each question that was ever marked, the last change of its mark."""
    extension: float | None = None
    override: Override | None = None
    override_since: int = 0
    reassigned: facts.Reassigned | None = None
    chosen: Attempt | None = None
    chosen_since: int = 0
    chosen_assumed: bool = False

    def mark_for(self, question: str, answer: str) -> StaffMark | None:
        """The mark for this answer or else, if there is one, the latest for another."""
        given = self.marks.get(question)
        return next((m for m in given if m.answer == answer), given[-1]) if given else None


class History:
    def __init__(self, recorded: Iterable[Recorded] = ()) -> None:
        self.recorded: list[Recorded] = []
        self.undone: set[int] = set()
        self._start()
        self.extend(recorded)

    def _start(self) -> None:
        self.attempts: dict[int, Attempt] = {}
        self.rubric: dict[int, RubricItem] = {}
        self.dismissed: set[str] = set()
        self.published = False
        self.terms: facts.Terms | None = None
        self._by_student: dict[str | None, set[int]] = defaultdict(set)
        self._taken_back: dict[str, list[Attempt]] = defaultdict(list)
        self._by_hash: dict[str, set[int]] = defaultdict(set)
        self._marks: dict[str, dict[str, list[StaffMark]]] = defaultdict(dict)
        self._mark_versions: dict[str, dict[str, int]] = defaultdict(dict)
        self._extensions: dict[str, float | None] = {}
        self._overrides: dict[str, tuple[Override | None, int]] = {}
        self._choices: dict[str, tuple[int, int, bool]] = {}
        self._waiting: dict[int, list[facts.AboutAFile]] = defaultdict(list)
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
            self.undone = _undone(self.recorded)
            new = self.in_force()
            for each in self.recorded:
                if each.entry in self.undone and isinstance(seen := each.fact, facts.Seen):
                    attempt = attempts.after_sighting(None, seen, each.number, each.entry)
                    self._taken_back[attempt.hash].append(attempt)
        for each in new:
            self._apply(each.number, each.entry, each.fact)

    def of(self, student: str) -> StudentHistory:
        own = [self.attempts[id] for id in self._by_student.get(student, ())]
        if len(own) > 1:
            own = sorted(_vouched_for(own), key=lambda each: each.since)
        override, override_since = self._overrides.get(student, (None, 0))
        choice, chosen_since, assumed = self._choices.get(student, (None, 0, False))
        return StudentHistory(
            own,
            dict(self._marks.get(student, ())),
            dict(self._mark_versions.get(student, ())),
            self._extensions.get(student),
            override,
            override_since,
            self._reassigned.get(student),
            next((each for each in own if each.id == choice), None) if choice else None,
            chosen_since,
            assumed,
        )

    def extension_of(self, student: str) -> float | None:
        return self._extensions.get(student)

    def longest_extended(self, among: Container[str] | None = None) -> str | None:
        """The student whose extension ends last."""
        ends = (
            (end, id)
            for id, end in self._extensions.items()
            if end and (among is None or id in among)
        )
        return max(ends, default=(0, None))[1]

    def variant_for(self, student: str, attempt: Attempt | None) -> str | None:
        """The data that staff accepted this attempt on, if they did."""
        if attempt and (accepted := self._reassigned.get(student)):
            fits = accepted.submission == attempt.id or accepted.variant == attempt.variant
            return accepted.variant if fits else None
        return None

    def sharing(self, student: str) -> set[str]:
        """The student, and all who work on the same data since a `reassign`."""
        own = self._reassigned.get(student)
        holders = {student, own.holder} if own else {student}
        return holders | {id for id, each in self._reassigned.items() if each.holder in holders}

    def without(self, entry: int) -> "History":
        """As it would be if that entry were undone."""
        return History([*self.recorded, Recorded(self.last_number + 1, -1, facts.Undone(entry))])

    def submissions(self) -> set[int]:
        """Every one that was ever seen, undone or not."""
        return {r.fact.submission.id for r in self.recorded if isinstance(r.fact, facts.Seen)}

    def facts_of(self, entry: int) -> list[facts.AnyFact]:
        return [each.fact for each in self.recorded if each.entry == entry]

    def concerned(self, fact: facts.AnyFact) -> tuple[set[str], set[int]]:
        """The students and the submissions that a fact is about."""
        if isinstance(fact, facts.Undone):
            each = [self.concerned(undone) for undone in self.facts_of(fact.entry)]
            return {id for ids, _ in each for id in ids}, {n for _, files in each for n in files}
        students, files = {getattr(fact, "student", None)}, set()
        if isinstance(fact, facts.Seen):
            files = {fact.submission.id}
        elif isinstance(fact, facts.AboutAFile):
            files = {fact.submission}
            if attempt := self.attempts.get(fact.submission):
                students |= {attempt.student, attempt.sender}
        return {id for id in students if id}, files

    def in_force(self) -> list[Recorded]:
        return [each for each in self.recorded if each.entry not in self.undone]

    def unmatched(self) -> list[Attempt]:
        """The files of which staff have yet to say whose they are."""
        ownerless = (self.attempts[id] for id in sorted(self._by_student.get(None, ())))
        return [attempt for attempt in ownerless if not attempt.by_staff]

    def with_hash(self, hash: str) -> list[Attempt]:
        return [self.attempts[id] for id in self._by_hash.get(hash, ())]

    def taken_back(self, hash: str) -> list[Attempt]:
        """Those with this hash whose every collection was undone."""
        return [each for each in self._taken_back.get(hash, ()) if each.id not in self.attempts]

    def rubric_of(self, question: str) -> list[RubricItem]:
        return [item for _, item in sorted(self.rubric.items()) if item.question == question]

    def rubric_items_ever(self) -> list[facts.RubricItemSet]:
        return [each.fact for each in self.recorded if isinstance(each.fact, facts.RubricItemSet)]

    def _apply(self, number: int, entry: int, fact: facts.AnyFact) -> None:
        match fact:
            case facts.Seen(submission):
                known = self.attempts.get(submission.id)
                self._put(attempts.after_sighting(known, fact, number, entry))
                for decision in self._waiting.pop(submission.id, ()):
                    self._apply(number, entry, decision)
            case facts.Marked(student, question, mark, version, answer):
                self._mark_versions[student][question] = version or entry
                given = self._marks[student].get(question, ())
                others = [m for m in given if m.answer != (mark.answer if mark else answer)]
                self._marks[student][question] = [*others, mark] if mark else others
            case facts.Assigned(id) | facts.DaysLate(id) | facts.Listed(id):
                if id in self.attempts:
                    self._put(attempts.after_decision(self.attempts[id], fact, number))
                else:  # Its collection was undone, but a later one may hold it too.
                    self._waiting[id].append(fact)
            case facts.Chosen(student, id, assumed):
                self._choices[student] = id, number, assumed
            case facts.Reassigned(student):
                self._reassigned[student] = fact
            case facts.Extended(student, due):
                self._extensions[student] = due
            case facts.Overridden(student, override):
                self._overrides[student] = override, number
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
            case facts.Terms():
                self.terms = fact
            case facts.Undone() | facts.Released() | facts.Regraded():
                pass
            case _:
                assert_never(fact)

    def _put(self, attempt: Attempt) -> None:
        if earlier := self.attempts.get(attempt.id):
            self._by_student[earlier.student].discard(attempt.id)
        self.attempts[attempt.id] = attempt
        self._by_student[attempt.student].add(attempt.id)
        self._by_hash[attempt.hash].add(attempt.id)


def _vouched_for(own: Sequence[Attempt]) -> list[Attempt]:
    """Once one file from an anonymous account is surely a student's, so are its others."""
    accounts = {each.account for each in own if each.sure and each.sender == each.student} - {""}
    return [replace(each, sure=True) if each.account in accounts else each for each in own]


def _undone(recorded: Sequence[Recorded]) -> set[int]:
    """Read from the end, since an undo can itself be undone."""
    undone: set[int] = set()
    for each in reversed(recorded):
        if isinstance(each.fact, facts.Undone) and each.entry not in undone:
            undone.add(each.fact.entry)
    return undone
