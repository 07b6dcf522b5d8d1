"""What was seen on some variants of one problem, and what follows from it."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

GUESS_MARGIN = 0.1
"""How far the best constant guess may lie above chance, besides sampling error."""
ENOUGH_TRIES = 10
_COUNTS = ("rejections", "failures", "named", "answers", "data", "tried", "passed")


class Fault(NamedTuple):
    place: str
    what: str
    remedy: str

    def told(self, evidence: str = "") -> str:
        return f"{self.place}: {self.what}{f' ({evidence})' if evidence else ''}. {self.remedy}"


@dataclass
class Findings:
    """Findings from several processes add up."""

    variants: int = 0
    rejections: Counter[str] = field(default_factory=Counter)
    failures: Counter[Fault] = field(default_factory=Counter)
    examples: dict[Fault, str] = field(default_factory=dict)
    notes: dict[Fault, None] = field(default_factory=dict)
    """What is worth mending, but gives nobody a wrong mark."""
    named: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often each (part, misconception) showed and was named."""
    answers: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often each (part, rounded answer) was the right one."""
    chance: dict[str, float] = field(default_factory=dict)
    places: dict[str, str] = field(default_factory=dict)
    """Where each part is declared; and under "", the draw."""
    data: Counter[bytes] = field(default_factory=Counter)
    tried: Counter[tuple[Fault, str]] = field(default_factory=Counter)
    """Damage that may happen to leave an answer right. It is a fault if it always does."""
    passed: Counter[tuple[Fault, str]] = field(default_factory=Counter)
    latest: dict[str, Any] = field(default_factory=dict)
    """Each part's answer on the variant or case before this one."""

    def add(self, other: "Findings") -> None:
        self.variants += other.variants
        self.chance |= other.chance
        self.places |= other.places
        self.notes |= other.notes
        self.examples = other.examples | self.examples
        for name in _COUNTS:
            getattr(self, name).update(getattr(other, name))

    def fail(self, fault: Fault, example: str = "") -> None:
        self.failures[fault] += 1
        self.examples.setdefault(fault, example)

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
        return self.proven() + self.tendencies(personal=personal, generated=generated)

    def proven(self) -> list[str]:
        """The faults that one variant is enough to show."""
        return [fault.told(self.examples[fault]) for fault in self.failures]

    def tendencies(
        self, *, personal: bool, generated: bool, beyond_doubt: bool = True
    ) -> list[str]:
        """The faults that only many variants show. Only generated data can defeat guessing."""
        lax = {
            fault: f"in all {count} tries; {self.examples[fault]}"
            for (fault, where), count in self.passed.items()
            if count == self.tried[fault, where] and (count >= ENOUGH_TRIES or not beyond_doubt)
        }
        proven = {fault.what for fault in self.failures}
        found = [each.told(evidence) for each, evidence in lax.items() if each.what not in proven]
        if not personal or not self.variants:
            return found
        # Four standard errors at their widest: a fair problem must not fail by bad luck.
        margin = GUESS_MARGIN + beyond_doubt * 2 / self.variants**0.5
        if (shared := max(self.data.values())) > max(1, margin * self.variants):
            what = f"{shared} of {self.variants} variants share their data"
            remedy = "Take all randomness from rng, and use larger sizes or more data."
            found.append(Fault(self.places[""], what, remedy).told())
        for part, share in self.best_guesses().items() if generated else ():
            if share > self.chance[part] + margin:
                what = f"one constant guess at {part} is right on {share:.0%} of variants"
                remedy = "Draw data on which its answer varies more, or ask for more digits."
                found.append(Fault(self.places[part], what, remedy).told())
        return found
