"""Which of a student's attempts may be the one that counts."""

from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum

from biograde.autograder.scoring.attempts import Attempt
from biograde.autograder.scoring.evidence import came_before, the_latest
from biograde.autograder.scoring.history import StudentHistory
from biograde.autograder.scoring.policy import Policy

IsBlank = Callable[[Attempt], bool]


class Flaw(StrEnum):
    """Why an attempt displaces no other."""

    UNREADABLE = "unreadable"
    BLANK = "blank"
    UNSURE = "not surely theirs"
    DAMAGED = "damaged"


def flaw_of(attempt: Attempt, is_blank: IsBlank) -> Flaw | None:
    if attempt.unreadable:
        return Flaw.UNREADABLE
    if is_blank(attempt):
        return Flaw.BLANK
    if not attempt.sure:
        return Flaw.UNSURE
    return Flaw.DAMAGED if attempt.damaged else None


def contenders(history: StudentHistory, policy: Policy, is_blank: IsBlank) -> list[Attempt]:
    """One, unless the best counts or the evidence leaves the order open."""
    if len(history.attempts) < 2:
        return list(history.attempts)
    found = _by_the_evidence(history.attempts, policy, is_blank)
    if (chosen := history.chosen) is None:
        return found
    newer = [each for each in found if each.since > history.chosen_since and each != chosen]
    return _narrowed([chosen, *newer], policy)


def _by_the_evidence(
    attempts: Sequence[Attempt], policy: Policy, is_blank: IsBlank
) -> list[Attempt]:
    readable = [each for each in attempts if not each.unreadable]
    sound = [each for each in readable if each.sure and not each.damaged]
    if found := _with_answers(sound, policy, is_blank):
        return found
    if found := _with_answers([each for each in readable if each not in sound], policy, is_blank):
        # Beside a blank that is surely theirs, a doubtful file would decide the whole grade.
        blanks = [] if any(each.sure for each in found) else sound[-1:]
        return blanks + found
    return _narrowed(readable or attempts, policy)


def _with_answers(attempts: Sequence[Attempt], policy: Policy, is_blank: IsBlank) -> list[Attempt]:
    """It looks at no more attempts' marks than it must."""
    while True:
        found = _narrowed(attempts, policy)
        if not (blank := [each for each in found if is_blank(each)]):
            return found
        attempts = [each for each in attempts if each not in blank]


def _narrowed(attempts: Sequence[Attempt], policy: Policy) -> list[Attempt]:
    return list(attempts) if policy.best_counts else the_latest(attempts, policy.due)


def passed_over(
    history: StudentHistory, counting: Attempt, policy: Policy, is_blank: IsBlank
) -> Iterator[tuple[Attempt, Flaw]]:
    """The flawed attempts that may be later than the one that counts."""
    for each in history.attempts:
        may_be_later = each.id != counting.id and not came_before(each, counting, policy.due)
        if may_be_later and (flaw := flaw_of(each, is_blank)):
            yield each, flaw
