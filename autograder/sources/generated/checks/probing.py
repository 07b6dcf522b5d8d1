"""Mark a right answer's rewrites and damaged copies, for a value or for one case of a function."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from biograde.autograder.answers.kind import Unreadable, clip, names
from biograde.autograder.answers.plain import to_plain
from biograde.autograder.problems.blame import blame, place_of
from biograde.autograder.problems.hooks import name_of
from biograde.autograder.problems.judging import Judge
from biograde.autograder.problems.parts import OTHER_TIES, AutomaticPart
from biograde.autograder.sources.generated.checks import spellings
from biograde.autograder.sources.generated.checks.findings import Fault, Findings
from biograde.autograder.sources.generated.checks.spellings import Damaged
from biograde.autograder.sources.generated.checks.ties import with_other_ties

_MAY_STATE_A_RULE = re.compile(r"\b(tie[sd]?|first|last|(left|right)most|earliest|prefer)\b", re.I)
_BY_KEY = "Give the answer type its labels, or use Dict if the student must find the keys."
_REMEDIES = {
    "the keys renamed": _BY_KEY,
    "a copy of the input": "Ask for something that the data does not hold.",
    "the answer for other data": "Draw data on which the answer varies, or ask for more digits.",
}
_COMPARE_ALL = (
    "Choose an answer type, labels and a precision by which every entry counts, and return only "
    "what is asked for."
)


@dataclass(frozen=True)
class Probe:
    judge: Judge
    given: Mapping[str, Any]
    """What the student is given."""
    credit: Callable[[Any], float]
    """The share that a student earns with this plain value."""
    findings: Findings
    source: Path
    generated: bool = True
    """Real data may well give the same answer every time."""

    @property
    def part(self) -> AutomaticPart:
        return self.judge.part

    def run(self, entries: int) -> None:
        """Change at most so many of the answer's `entries`."""
        answer, findings = spellings.as_written(self.judge), self.findings
        self._try_right_answers(answer)
        seed = findings.variants + findings.tried.total()
        for each in spellings.damaged(answer, self.given if self.generated else {}, entries, seed):
            self._try_damaged(each)
        if self.part.judges:
            labels = names(getattr(self.judge.kind, "among", None))
            for each in spellings.padded(answer, findings.latest.get(self.part.id), labels, seed):
                self._try_damaged(each)
        if self.generated and self.part.id in findings.latest:
            self._try_damaged(Damaged("the answer for other data", findings.latest[self.part.id]))
        findings.latest[self.part.id] = answer

    def _try_right_answers(self, answer: Any) -> None:
        part, judge = self.part, self.judge
        others = [("as also_right gives it", to_plain(each)) for each in judge.alternatives[:20]]
        for how, value in (*spellings.rewritten(judge, answer), *others):
            if (credit := self.credit(value)) < 1:
                what = f"a right answer to {part.id} loses marks {how}"
                remedy = _BY_KEY if isinstance(answer, dict) else "Choose a type that reads it."
                self.findings.fail(Fault(part.place, what, remedy), _earns(value, credit))
        if part.checker and not judge.is_accepted(judge.answer):
            what = f"{name_of(part.checker)} refuses the solution's own answer to {part.id}"
            remedy = "Make it return True for every right answer."
            self.findings.fail(Fault(place_of(part.checker), what, remedy), _short(answer))

    def try_other_ties(self) -> None:
        part = self.part
        if part.judges or part.alternatives or OTHER_TIES in part.allowed:
            return
        try:
            both = with_other_ties(part.solve) or ()
            values = [to_plain(self.judge.call(solve)) for solve in both]
        except Exception:  # The branches did not stand for a tie.
            return
        if values and self.credit(values[0]) == 1 and (credit := self.credit(values[1])) < 1:
            fault = Fault(
                part.place,
                f"the solution of {part.id} loses marks if its ties are broken the other way",
                f"Judge answers with @{part.id}.accepts, or require data without ties. If the "
                f'prompt gives the rule, say {part.id}.allow("{OTHER_TIES}").',
            )
            if _MAY_STATE_A_RULE.search(part.prompt):
                self.findings.notes[fault] = None
            else:
                self.findings.fail(fault, _earns(values[1], credit))

    def _try_damaged(self, damaged: Damaged) -> None:
        part, findings = self.part, self.findings
        example = damaged.change or _short(damaged.value)
        try:
            # Diagnosis and follow-through give no full marks here, and are slow.
            given = self._read(damaged.value)
            credit = 0 if given is None else self.judge.credit(given)
        except Exception as error:
            place, _, cause = blame(error, self.source).partition(": ")
            what = f"marking a wrong answer to {part.id} raises {cause.split(':')[0]}"
            remedy = "Give False or 0 for any answer that makes no sense, or use require."
            findings.fail(Fault(place, what, remedy), f"{cause}, on {example}")
            return
        if part.checker and credit and self.judge.kind.flaw(given):
            what = f"an incomplete answer to {part.id} earns marks that its judge did not give"
            fault = Fault(part.place, what, "Give its answer type partial=False.")
            findings.fail(fault, _earns(damaged.value, credit))
        # A score may well forgive one entry.
        forgiven = part.is_scored and damaged.how.startswith("one entry")
        if damaged.how in part.allowed or forgiven:
            return
        by_type = credit == 1 and self.judge.kind.credit(given, self.judge.answer) == 1
        # A type may ignore an addition, such as a repeated member. The judge is then not asked.
        if by_type and damaged.how.endswith("added"):
            return
        tally = self._fault(damaged), damaged.where
        findings.tried[tally] += 1
        if by_type and damaged.certain:
            findings.fail(self._fault(damaged, by_type=True), example)
        elif credit == 1:
            findings.passed[tally] += 1
            findings.examples.setdefault(tally[0], example)

    def _read(self, value: Any) -> Any:
        try:
            return self.judge.kind.read(value)
        except Unreadable:
            return None

    def _fault(self, damaged: Damaged, *, by_type: bool = False) -> Fault:
        part, how = self.part, damaged.how
        place, remedy = part.place, _REMEDIES.get(how, _COMPARE_ALL)
        if part.judges and not by_type:
            place = place_of(part.judges[0])
            remedy = f"Make {name_of(part.judges[0])} check all of an answer against the data."
        what = f"{part.id} gets full marks with {how}"
        if how == "a copy of the input":
            what += f" {damaged.where}"
        return Fault(place, what, f'{remedy} If that is right, say {part.id}.allow("{how}").')


def _short(value: Any) -> str:
    return clip(repr(value), 100)


def _earns(value: Any, credit: float) -> str:
    return f"{_short(value)} earns {credit:.0%}"
