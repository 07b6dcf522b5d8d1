"""What each student has earned and may see, from docs/attempts.md and what really happened.

It shares no code with biograde. It never weighs evidence, as it knows every true time. It knows
only of work that was collected, and takes the decisions of staff as given.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from support.term.work import DAY, PLAIN, POINTS, TIMED, WITH_GRADEBOOK, WRITTEN


@dataclass(frozen=True)
class Policy:
    due: datetime | None = None
    closes: datetime | None = None
    late_percent_per_day: int = 0
    late_policy: str = ""
    counts: str = "latest"
    feedback: str = "form"
    double_points: int = POINTS["double"]

    @property
    def points(self):
        return POINTS | {"double": self.double_points}

    @property
    def maximum(self):
        return sum(self.points.values())

    def toml(self):
        lines = [
            f"due = {self.due:%Y-%m-%dT%H:%M:%S}" if self.due else "",
            f"closes = {self.closes:%Y-%m-%dT%H:%M:%S}" if self.closes else "",
            f"late_percent_per_day = {self.late_percent_per_day}",
            f'late_policy = "{self.late_policy}"' if self.late_policy else "",
            f'counts = "{self.counts}"' if self.counts != "latest" else "",
            f'feedback = "{self.feedback}"',
            "attempts = 100",
            f'[[problems]]\nname = "sums"\npoints = {{ double = {self.double_points} }}\n',
        ]
        return "\n".join(filter(None, lines))


@dataclass
class Ledger:
    """What the entries that stand add up to. An entry is a call of one of its methods."""

    owners: dict = field(default_factory=dict)
    """For each hand-in that was collected, in that order, whose it is taken to be."""
    assigned: dict = field(default_factory=dict)
    dated: set = field(default_factory=set)
    """Hand-ins whose true time staff have stated."""
    settled: dict = field(default_factory=dict)
    """Hand-ins whose true days of lateness staff have stated, with the due date at the time."""
    chosen: dict = field(default_factory=dict)
    """For each student, the chosen attempt and all that it was chosen from."""
    marks: dict = field(default_factory=dict)
    extensions: dict = field(default_factory=dict)
    overrides: dict = field(default_factory=dict)
    since_override: dict = field(default_factory=lambda: defaultdict(list))
    listed: set = field(default_factory=set)
    """Hand-ins that a Moodle worksheet has told of."""
    published: bool = False

    def collect(self, hand_ins):
        for each in hand_ins:
            if each not in self.owners:
                self._arrive(each, self.assigned.get(each, each.student))
            if each.channel == "email":  # It is graded with --student.
                self.assign(each, each.student, dated=False)

    def _arrive(self, hand_in, student):
        self.owners[hand_in] = student
        if student in self.chosen:
            chosen, known = self.chosen[student]
            self.chosen[student] = chosen, [h for h in known if h == chosen or h != hand_in]
        self.since_override[student].append(hand_in)

    def assign(self, hand_in, student, dated):
        self.assigned[hand_in] = student
        if dated:
            self.dated.add(hand_in)
        if self.owners.get(hand_in, student) != student:
            self._arrive(hand_in, student)

    def choose(self, choices):
        for student, hand_in in choices.items():
            known = [each for each, owner in self.owners.items() if owner == student]
            if hand_in in known:
                self.chosen[student] = hand_in, known

    def settle_lateness(self, hand_ins, due):
        self.settled |= dict.fromkeys(hand_ins, due)

    def mark(self, student, essay, points):
        self.marks[student, essay] = points

    def extend(self, student, until):
        self.extensions[student] = until

    def override(self, student, total):
        self.overrides[student], self.since_override[student] = total, []

    def list_in_worksheet(self, hand_ins):
        self.listed |= set(hand_ins)

    def publish(self, published):
        self.published = published

    def kind(self, hand_in):
        """An attempt displaces none of a lower kind."""
        kind = ["whole", "cut off", "blank", "unreadable"].index(hand_in.work.condition)
        return max(kind, self.is_unsure(hand_in))

    def is_unsure(self, hand_in):
        return hand_in.channel == "stranger" and hand_in not in self.assigned


class Model:
    def __init__(self, policy):
        self.policy, self.entries, self.ledger = policy, {}, Ledger()

    def enter(self, number, kind, *details):
        """`kind` is a method of Ledger, or "undo"."""
        assert number not in self.entries, f"#{number} was given to two entries"
        self.entries[number] = kind, details
        undone = self.undone()
        self.ledger = Ledger()
        for each, (kind, details) in self.entries.items():
            if kind != "undo" and each not in undone:
                kind(self.ledger, *details)

    def undone(self):
        undone = set()
        for number, (kind, details) in reversed(self.entries.items()):
            if kind == "undo" and number not in undone:
                undone.update(details)
        return undone

    def attempts(self, student):
        return [each for each, owner in self.ledger.owners.items() if owner == student]

    def contenders(self, student):
        """The attempts of the best kind that the student has, less those that staff passed over."""
        attempts, kind = self.attempts(student), self.ledger.kind
        chosen, known = self._choice(student)
        left = [each for each in attempts if each == chosen or each not in known]
        best = min(map(kind, attempts), default=None)
        return [each for each in left if each == chosen or kind(each) == best]

    def _choice(self, student):
        chosen, known = self.ledger.chosen.get(student, (None, []))
        attempts = self.attempts(student)
        return (chosen, [h for h in known if h in attempts]) if chosen in attempts else (None, [])

    def counting(self, student):
        """An old download that is collected after a choice does not hold "their next attempt"."""
        chosen, known = self._choice(student)
        best = min(map(self.ledger.kind, self.attempts(student)), default=None)
        passed_over = [each for each in known if each == chosen or self.ledger.kind(each) == best]

        def time(hand_in):
            return max(each.at for each in passed_over) if hand_in == chosen else hand_in.at

        merit = self.worth if self.policy.counts == "best" else time
        return max(self.contenders(student), key=merit, default=None)

    def total(self, student):
        if (overridden := self.ledger.overrides.get(student)) is not None:
            return overridden
        counting = self.counting(student)
        return self.worth(counting) if counting else None

    def hopefuls(self, student):
        """Attempts that may yet be the best, once their essay is marked.

        Until then the total is not final, and may be the points so far of any of them.
        """
        if self.ledger.overrides.get(student) is not None or self.policy.counts != "best":
            return []
        unmarked = filter(self._awaits_marking, self.contenders(student))
        return [h for h in unmarked if self.worth(h, POINTS[WRITTEN]) > self.total(student) + 1e-6]

    def _awaits_marking(self, hand_in):
        """Staff also look for the essay of a notebook that was cut off before it."""
        essay = hand_in.work.essay
        unmarked = essay and (self.ledger.owners[hand_in], essay) not in self.ledger.marks
        return unmarked or hand_in.work.condition == "cut off"

    def worth(self, hand_in, if_unmarked=0):
        student, work = self.ledger.owners[hand_in], hand_in.work
        earned = sum(self.policy.points[part] for part in work.right)
        earned += self.ledger.marks.get((student, work.essay), if_unmarked)
        return earned * max(0, 1 - self.days_late(hand_in) * self.policy.late_percent_per_day / 100)

    def days_late(self, hand_in):
        due = self.due(self.ledger.owners[hand_in])
        if not due or not self._has_penalty(hand_in):
            return 0
        return max(0, math.ceil((hand_in.at - due) / DAY))

    def _has_penalty(self, hand_in):
        if hand_in.channel in PLAIN and hand_in not in self.ledger.dated:
            return False
        left_to_lms = self.policy.late_policy == "lms" and hand_in.channel in WITH_GRADEBOOK
        return bool(self.policy.late_percent_per_day) and not left_to_lms

    def due(self, student):
        dates = self.policy.due, self.ledger.extensions.get(student)
        return max(filter(None, dates), default=None)

    def only_known_as_late(self, hand_in):
        late = hand_in.channel == "canvas" and self.policy.due and hand_in.at > self.policy.due
        return late and self._has_penalty(hand_in) and hand_in not in self.ledger.dated

    def may_be_held(self, student):
        """False wherever the docs promise that there is no hold."""
        ledger, contenders = self.ledger, self.contenders(student)
        if ledger.overrides.get(student) is not None:
            return bool(ledger.since_override[student])
        if any(h.student == student and ledger.owners.get(h) != student for h in ledger.listed):
            return True
        late = filter(self.only_known_as_late, contenders)
        if any(ledger.settled.get(each) != self.due(student) for each in late):
            return True
        if any(map(ledger.is_unsure, contenders)) and self.attempts(student)[1:]:
            return True
        if self.policy.counts == "best" or len(set(map(self._prospects, contenders))) < 2:
            return False
        contenders += self._choice(student)[1]
        if all(h.channel in (*TIMED, "moodle") or h in ledger.dated for h in contenders):
            return False
        places = {(each.channel, each.student) for each in contenders}
        return len(places) > 1 or contenders[0].channel not in ("canvas", "folder")

    def _prospects(self, hand_in):
        """An essay that awaits marking may yet part two totals that are equal so far."""
        essay = hand_in.work.essay if self._awaits_marking(hand_in) else ""
        return round(self.worth(hand_in), 6), essay

    def must_be_held(self, student):
        """Work that counts has come in since the total was set by hand, and is worth another."""
        total, counting = self.ledger.overrides.get(student), self.counting(student)
        if total is None or counting not in self.ledger.since_override[student]:
            return False
        return (
            self.ledger.kind(counting) == 0
            and len(self.attempts(student)) == 1
            and (self.worth(counting) != total)
        )

    def is_closed(self, student, now):
        closes = max(filter(None, (self.policy.closes, self.due(student))), default=None)
        return now > closes if closes else self.ledger.published

    def sees_verdicts(self, student, now):
        return self.policy.feedback == "full" or self.is_closed(student, now)

    def sees_solutions(self, student, now):
        return self.ledger.published and self.is_closed(student, now)
