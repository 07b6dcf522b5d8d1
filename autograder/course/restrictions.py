"""Hold a built-in problem to the restrictions that its handouts state, whatever an upgrade adds."""

from dataclasses import replace

from biograde.autograder.course.assignment_file import AssignmentFile
from biograde.autograder.gradebook.releases import Release
from biograde.autograder.problems.restrictions import Restrictions
from biograde.autograder.problems.section import Section

_NONE = Restrictions()


def restrictions_in(section: Section) -> dict[str, Restrictions]:
    return {id: p.restrictions for id, p in section.parts.items() if p.restrictions != _NONE}


def as_released(file: AssignmentFile, release: Release) -> AssignmentFile:
    return replace(file, sections=tuple(_as_released(each, release) for each in file.sections))


def _as_released(section: Section, release: Release) -> Section:
    stated = release.restrictions.get(section.name, {})
    if section.problem.own_code or stated == restrictions_in(section):
        return section
    parts = {id: replace(p, restrictions=stated.get(id, _NONE)) for id, p in section.parts.items()}
    return replace(section, parts=parts, asked=tuple(parts[part.id] for part in section.asked))
