"""Leave out of a built-in problem the parts that a class's shared data cannot support."""

from dataclasses import replace
from typing import NamedTuple

from numpy.random import default_rng

from biograde.autograder.problems.bank import authors_errors
from biograde.autograder.problems.parts import ValuePart
from biograde.autograder.problems.rejection import Rejected
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.variants import draw, is_fixed


class Fitted(NamedTuple):
    section: Section
    left_out: dict[str, str]
    """What each of those parts needs."""

    @property
    def notices(self) -> list[str]:
        by_need: dict[str, list[str]] = {}
        for id, need in self.left_out.items():
            by_need.setdefault(need, []).append(id)
        return [
            f"{self.section.name} leaves out {', '.join(ids)}, which would need {need}."
            for need, ids in by_need.items()
        ]


def fitted(section: Section, *, original: bool = False) -> Fitted:
    """A part that the assignment names stays, so that it is refused and not lost.

    So does every part of a course's own problem, whose parts no release records.
    """
    if section.problem.own_code or not is_fixed(section, original=original):
        return Fitted(section, {})
    needs = _unmet_needs(section, original)
    left_out = {p.id: needs[p.id] for p in section.asked if p.id in needs.keys() - section.named}
    asked = tuple(part for part in section.asked if part.id not in left_out)
    return Fitted(replace(section, asked=asked), left_out)


def _unmet_needs(section: Section, original: bool) -> dict[str, str]:
    needs: dict[str, str] = {}
    values = {part.id for part in section.asked_of(ValuePart)}
    with authors_errors(section):
        key = draw(section, default_rng(0), original=original).key
        for part in section.asked:
            if unmet := [needs[id] for id in part.follows if id in needs]:
                needs[part.id] = unmet[0]
            elif part.id in values:
                try:
                    _ = key[part.id].answer
                except Rejected as error:
                    needs[part.id] = str(error)
    return needs
