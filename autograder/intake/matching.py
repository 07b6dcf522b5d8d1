"""Deciding whose each attempt is."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from biograde.autograder.intake.bundle import Bundle, Sender
from biograde.autograder.intake.model import Work
from biograde.autograder.lms.directory import PARTICIPANT, Directory


class Evidence(IntEnum):
    NONE = 0
    VARIANT = 1
    """The weakest, as a classmate's copy carries the same code."""
    NAME = 2
    NAME_AND_VARIANT = 3
    IDENTIFIER = 4


@dataclass(frozen=True, slots=True)
class Match:
    bundle: Bundle
    student: str | None
    evidence: Evidence
    note: str


@dataclass(frozen=True)
class Matcher:
    directory: Directory
    variants: Mapping[str, str]
    read: Callable[[Bundle], Work]
    """Called only where the names in the download do not settle the matter."""

    def match_all(self, bundles: Sequence[Bundle]) -> Iterator[Match]:
        """Every bundle once. The order says nothing about which attempt is the latest."""
        by_student = defaultdict(list)
        for bundle in bundles:
            match = self._match(bundle)
            if match.student is None:
                yield match
            else:
                by_student[match.student].append(match)
        for matches in by_student.values():
            yield from self._one_sender(matches)

    def _match(self, bundle: Bundle) -> Match:
        if len(bundle.senders) > 1:
            return self._match_group(bundle)
        sender = bundle.senders[0] if bundle.senders else Sender()
        match = self._match_sender(bundle, sender)
        if match.student and bundle.team:
            note = f"Handed in as {sender.name!r}: if that is a group, no other member is credited."
            return replace(match, note=f"{match.note} {note}")
        return match

    def _match_sender(self, bundle: Bundle, sender: Sender) -> Match:
        found = self.directory.identified(sender.identifiers, sender.name)
        if len(found) == 1:
            return Match(bundle, min(found), Evidence.IDENTIFIER, "Matched by identifier.")
        if found:
            return _unmatched(bundle, f"Its identifiers fit {_listed(found)}.")

        numbered = self.directory.holding(PARTICIPANT, sender.identifiers.get(PARTICIPANT, ""))
        named = self.directory.named(sender.name)
        found = self.directory.namesakes(sender.identifiers, sender.name)
        if len(named) == 1 and found:
            if found & numbered:
                return Match(bundle, min(found), Evidence.IDENTIFIER, "Matched by identifier.")
            return Match(bundle, min(found), Evidence.NAME, "Matched by name.")

        # From here on, a Moodle number may be that of an earlier assignment.
        owner = self._owner(bundle)
        if not named and " " not in sender.name:  # Moodle's blind marking
            found = numbered
        if len(found) == 1 and found <= numbered and owner in (None, *found):
            return Match(bundle, min(found), Evidence.IDENTIFIER, "Matched by identifier.")
        if owner is None:
            who = f"could be {_listed(found)}" if found else "is not known to the roster"
            return _unmatched(bundle, f"The sender {who}, and no single variant code tells whose.")
        if (found and owner not in found) or self.directory.differs(owner, sender.identifiers):
            who = _listed(found) if found else "someone who is not on the roster"
            return _unmatched(bundle, f"It has the variant code of {owner}, but is from {who}.")
        return Match(bundle, owner, Evidence.VARIANT, "Matched by variant code.")

    def _match_group(self, bundle: Bundle) -> Match:
        """Each student has their own data, so the work can only be that of its variant's owner."""
        names = ", ".join(
            s.name or min(s.identifiers.values(), default="?") for s in bundle.senders
        )
        owner = self._owner(bundle)
        for sender in bundle.senders:
            found = self.directory.identified(sender.identifiers, sender.name)
            if owner in (found or self.directory.namesakes(sender.identifiers, sender.name)):
                note = f"A group's work ({names}). Only {owner}, whose variant it is, is credited."
                return Match(bundle, owner, Evidence.IDENTIFIER, note)
        return _unmatched(bundle, f"A group's work ({names}), with no member's variant code.")

    def _owner(self, bundle: Bundle) -> str | None:
        work = self.read(bundle)
        owner = self.variants.get(work.variant or "")
        mixed = any(code in self.variants for code in work.other_variants)
        return owner if owner in self.directory.students and not mixed else None

    def _one_sender(self, matches: Sequence[Match]) -> list[Match]:
        """Where several senders seem to be one student, unmatch those who may be someone else."""

        def sender(match: Match) -> str | Evidence:
            return match.bundle.account or match.bundle.lms_key or match.evidence

        if len({sender(match) for match in matches}) == 1:
            return list(matches)
        best: dict[str | Evidence, Evidence] = defaultdict(lambda: Evidence.NONE)
        for match in matches:
            evidence = match.evidence
            if evidence == Evidence.NAME and self._owner(match.bundle) == match.student:
                evidence = Evidence.NAME_AND_VARIANT
            best[sender(match)] = max(best[sender(match)], evidence)
        needed = min(Evidence.NAME_AND_VARIANT, sorted(best.values())[-2] + 1)
        note = f"It seems to be from {matches[0].student}, but so does another sender's work."
        return [m if best[sender(m)] >= needed else _unmatched(m.bundle, note) for m in matches]


def _unmatched(bundle: Bundle, note: str) -> Match:
    return Match(bundle, None, Evidence.NONE, note)


def _listed(ids: set[str]) -> str:
    return " or ".join(sorted(ids)[:5])
