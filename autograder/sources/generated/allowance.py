"""What a named mistake earns."""

from collections.abc import Collection, Mapping, Sequence

from biograde.autograder.marking.marks import Mark
from biograde.autograder.problems.misconceptions import WrongSolution
from biograde.autograder.problems.section import Section

REPEATED_SLIP = 0.5


def charged(section: Section, earlier: Mapping[str, Mark]) -> set[str]:
    """The problem's misconceptions that have already cost this student marks."""
    marks = (earlier[part.id] for part in section.asked if part.id in earlier and part.points)
    return {name for mark in marks if mark.credit < 1 for name in mark.misconceptions}


def allowance(mistakes: Sequence[WrongSolution], already_charged: Collection[str]) -> float:
    """The least that an answer earns, if each of these mistakes would give it."""
    repeated = [m for m in mistakes if m.name in already_charged and not m.shortcut]
    if repeated:
        return max(REPEATED_SLIP, *(mistake.credit for mistake in repeated))
    # A shortcut must not earn the credit of a slip that happens to give the same answer.
    likeliest = [mistake for mistake in mistakes if mistake.shortcut] or mistakes
    return max((mistake.credit for mistake in likeliest), default=0.0)
