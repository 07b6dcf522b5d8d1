"""Test a problem on its variants, through the same marking that students get."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from biograde.autograder.answers.plain import to_plain
from biograde.autograder.fingerprint import digest
from biograde.autograder.marking.marks import Verdict
from biograde.autograder.parallel import in_batches
from biograde.autograder.problems.authoring import FunctionPart
from biograde.autograder.problems.bank import authors_errors
from biograde.autograder.problems.key import Key
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.suite import Suite
from biograde.autograder.problems.variants import Draw, draw, draw_suite, is_fixed, seeded
from biograde.autograder.sandbox.protocol import Result, Trial
from biograde.autograder.sources.generated.function_marks import mark_function
from biograde.autograder.sources.generated.value_marks import mark_value

GUESS_MARGIN = 0.1
"""How far the best constant guess may lie above chance, besides sampling error."""


@dataclass
class Findings:
    """What was seen on some variants of one problem. Findings from several processes add up."""

    variants: int = 0
    rejections: Counter[str] = field(default_factory=Counter)
    failures: Counter[str] = field(default_factory=Counter)
    named: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often each (part, misconception) showed and was named."""
    answers: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often each (part, rounded answer) was the right one."""
    chance: dict[str, float] = field(default_factory=dict)
    data: Counter[bytes] = field(default_factory=Counter)

    def add(self, other: "Findings") -> None:
        self.variants += other.variants
        self.chance |= other.chance
        for name in ("rejections", "failures", "named", "answers", "data"):
            getattr(self, name).update(getattr(other, name))

    @property
    def rejection_rate(self) -> float:
        return self.rejections.total() / max(1, self.rejections.total() + self.variants)

    def best_guesses(self) -> dict[str, float]:
        """For each part, the share of variants on which its commonest answer is right."""
        best: dict[str, float] = {}
        for (part, _), count in self.answers.items():
            best[part] = max(best.get(part, 0), count / self.variants)
        return best

    def faults(self, *, personal: bool, generated: bool = True) -> list[str]:
        """Only generated data can be asked to make guessing useless."""
        faults = [f"{what} ({n} of {self.variants} variants)" for what, n in self.failures.items()]
        if not personal:
            return faults
        if shared := sum(count for count in self.data.values() if count > 1):
            faults.append(f"{shared} of {self.variants} variants share their data with another")
        for part, share in self.best_guesses().items() if generated else ():
            # Four standard errors at their widest: a fair problem must not fail by bad luck.
            if share > self.chance[part] + GUESS_MARGIN + 2 / self.variants**0.5:
                faults.append(f"one constant guess at {part} is right on {share:.0%} of variants")
        return faults


def examine(drawn: Draw, findings: Findings) -> None:
    findings.variants += 1
    findings.rejections.update(drawn.rejections)
    findings.data[digest(b"", msgspec.json.encode(drawn.packed))] += 1
    findings.failures.update(_failures(drawn.key, findings))


def _failures(key: Key, findings: Findings) -> Iterable[str]:
    for part_key in key.part_keys():
        part, kind = part_key.part.id, part_key.kind
        rounded = kind.rounded(part_key.answer)
        findings.answers[part, kind.show(rounded)] += 1
        findings.chance[part] = kind.chance
        if kind.credit(part_key.answer, part_key.answer) < 1:
            yield f"the reference's own answer to {part} does not get full marks"
        elif mark_value(key, part, [to_plain(rounded)], {}).verdict != Verdict.CORRECT:
            yield f"the answer to {part}, rounded as asked, does not get full marks"
        if mark_value(key, part, [None], {}).credit:
            yield f"a blank answer to {part} earns marks"
        for mistake, wrong in part_key.mistakes.items():
            # Where it gives the right answer the draw was rejected, if it could be.
            if part_key.credit(written := kind.rounded(wrong)) < 1:
                if kind.credit(written, wrong) == 1:
                    findings.named[part, mistake.name] += 1
                else:
                    yield f"{mistake.name} is not named at {part} once rounded"


def examine_suite(suite: Suite, findings: Findings) -> None:
    part = suite.part.id

    def mark(results: list[Any], change: Callable[[Any, Any], Any] = lambda _, v: v) -> Any:
        hidden = [
            Result(None if value is None else to_plain(change(case.kind, value)))
            for case, value in zip(suite.hidden, results, strict=True)
        ]
        return mark_function(suite, [Trial([Result(to_plain(suite.example.answer))], hidden)])

    if mark(suite.answers, lambda kind, value: kind.rounded(value)).credit < 1:
        findings.failures[f"the reference's {part}, rounded as asked, does not get full marks"] += 1
    if mark([None] * len(suite.hidden)).credit:
        findings.failures[f"a {part} that returns nothing earns marks"] += 1
    if max(mark([answer] * len(suite.hidden)).credit for answer in suite.answers) > 0.5:
        findings.failures[f"a {part} that returns a constant earns most of the marks"] += 1
    for mistake, results in suite.mistakes.items():
        if mistake.name in mark(results).misconceptions:
            findings.named[part, mistake.name] += 1
        else:
            findings.failures[f"{mistake.name} is not named at {part}"] += 1


def never_seen(section: Section, findings: Findings) -> list[str]:
    """The misconceptions that showed on none of the variants."""
    return [
        f"{part.id}: {mistake.name}"
        for part in section.asked
        for mistake in part.wrong_solutions
        if not findings.named[part.id, mistake.name]
    ]


def verify_section(section: Section, variants: int, tick: Callable[[int], object]) -> Findings:
    """Examine fresh variants and fresh hidden inputs."""
    secret = os.urandom(32)

    def examine_some(numbers: Sequence[int]) -> Findings:
        found = Findings()
        with authors_errors(section):
            for number in numbers:
                examine(draw(section, seeded(secret, number)), found)
            for part in section.asked_of(FunctionPart):
                examine_suite(draw_suite(part, seeded(secret, part.id, numbers[0])), found)
        return found

    findings = Findings()
    for found in in_batches(examine_some, range(1 if is_fixed(section) else variants)):
        findings.add(found)
        tick(found.variants)
    return findings
