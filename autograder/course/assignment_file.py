"""An assignment's TOML file, checked and joined to its problems."""

import copy
import dataclasses
import inspect
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec

from biograde.autograder.course.settings import (
    AssignmentSettings,
    ProblemSettings,
    as_settings,
    place_in,
    read_toml,
)
from biograde.autograder.errors import InputError, unknown
from biograde.autograder.problems.authoring import Part, Problem
from biograde.autograder.problems.bank import BUILT_IN, find_problem, problem_files
from biograde.autograder.problems.section import Section

Points = Mapping[str, float]
Locate = Callable[..., str]
"""Gives the file and line of a setting, from the keys that lead to it."""
_BY_PART = ("parts", "points", "precision", "titles", "prompts")


@dataclass(frozen=True)
class AssignmentFile:
    path: Path
    settings: AssignmentSettings
    sections: tuple[Section, ...]
    stated_limits: Mapping[str, float]
    """Those that the file itself sets."""

    @property
    def name(self) -> str:
        return self.path.stem


def assignment_paths(folder: Path) -> dict[str, Path]:
    return {file.stem: file for file in sorted(folder.glob("[!.]*.toml"))}


def read_assignment(name: str, folder: Path, recorded: Mapping[str, Points] = {}) -> AssignmentFile:
    """`recorded` gives the parts and points that each built-in problem had at the release."""
    paths = assignment_paths(folder)
    if name not in paths:
        if name in assignment_paths(BUILT_IN):
            raise InputError(f"{folder}: {name} is not in this course. Run: biograde add {name}")
        raise InputError(f"{folder}: {unknown('assignment', name, paths)}")
    path = paths[name]
    raw = read_toml(path)
    settings = as_settings(path, raw, AssignmentSettings)
    sections = tuple(
        _section(chosen, folder, recorded, partial(place_in, path, n))
        for n, chosen in enumerate(settings.problems)
    )
    with _at(lambda: str(path)):
        _check_names(sections)
    for limit, value in msgspec.structs.asdict(settings.limits).items():
        if not 0 < value < math.inf:
            raise InputError(f"{place_in(path, None, limit)}: the limit {limit} must be above 0.")
    stated = {limit: float(value) for limit, value in sorted(raw.get("limits", {}).items())}
    return AssignmentFile(path, settings, sections, stated)


@contextmanager
def _at(locate: Locate, *keys: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{locate(*keys)}: {error}") from None


def _check_settings(chosen: ProblemSettings, problem: Problem, locate: Locate) -> None:
    for setting in _BY_PART:
        for id in getattr(chosen, setting) or ():
            if id not in problem.parts:
                cause = unknown("part", id, problem.parts)
                raise InputError(f"{locate(setting, id)}: in {problem.name}: {cause}")
    for size, value in chosen.sizes.items():
        with _at(locate, "sizes", size):
            problem.check_sizes({size: value}, has_file=bool(chosen.data))
    if chosen.sample and not (chosen.data and problem.sample):
        cause = "needs a data file" if problem.sample else "is not offered by this problem"
        raise InputError(f"{locate('sample')}: in {problem.name}: sample {cause}.")


def _section(
    chosen: ProblemSettings, folder: Path, recorded: Mapping[str, Points], locate: Locate
) -> Section:
    with _at(locate, "name"):
        problem = find_problem(chosen.name, None if folder == BUILT_IN else folder)
    _check_settings(chosen, problem, locate)
    # An edit of the course's own problem is meant for this class, and an upgrade is not.
    as_released = {} if problem.own_code else recorded.get(problem.name, {})
    points = {**as_released, **chosen.points}
    parts = {id: _adjusted(part, points, chosen, locate) for id, part in problem.parts.items()}
    asked = tuple(
        part for id, part in parts.items() if id in (chosen.parts or as_released or parts)
    )
    file = folder / chosen.data if chosen.data else None
    reworded = _reworded(problem, chosen, locate)
    edited = bool(chosen.precision or chosen.prompts or chosen.intro)
    named = frozenset(id for setting in _BY_PART for id in getattr(chosen, setting) or ())
    return Section(reworded, parts, asked, chosen.sizes, file, chosen.sample, edited, named)


def _reworded(problem: Problem, chosen: ProblemSettings, locate: Locate) -> Problem:
    if chosen.title is None and chosen.intro is None:
        return problem
    own = copy.copy(problem)  # Other assignments share the original.
    own.title = chosen.title or problem.title
    if chosen.intro is not None:
        own.intro, own.place = _text(chosen.intro, locate, "intro"), locate("intro")
    return own


def _text(text: str, locate: Locate, *keys: str) -> str:
    # In double quotes, TOML reads the start of \frac, \beta, \times or \rho as an escape.
    if set(text) & set("\f\b\r") or re.search(r"\S *\t[a-z]", text):
        raise InputError(
            f"{locate(*keys)}: a backslash in {keys[-1]} was read as an escape. Put the text in "
            "single quotes, as in '''...'''."
        )
    return inspect.cleandoc(f"\n{text}")


def _adjusted(part: Part, points: Points, chosen: ProblemSettings, locate: Locate) -> Part:
    if precision := chosen.precision.get(part.id):
        try:
            part = part.with_precision(**msgspec.to_builtins(precision))
        except TypeError as error:
            place = locate("precision", part.id)
            raise InputError(f"{place}: {part.id} has no precision: {error}.") from None
    if prompt := chosen.prompts.get(part.id):
        text, place = _text(prompt, locate, "prompts", part.id), locate("prompts", part.id)
        part = dataclasses.replace(part, prompt=text, reworded_at=place)
    title = chosen.titles.get(part.id, part.title)
    return dataclasses.replace(part, title=title, points=points.get(part.id, part.points))


def _check_names(sections: Iterable[Section]) -> None:
    """Parts are variables in one notebook, so no two may share a name."""
    owners: dict[str, str] = {}
    for section in sections:
        if section.name in owners.values():
            raise InputError(f"the problem {section.name} is listed twice.")
        for name in (part.id for part in section.asked):
            if name in owners:
                raise InputError(f"{owners[name]} and {section.name} both define {name}.")
            owners[name] = section.name


def sections_named(name: str | None, own: Path | None) -> list[Section]:
    """An assignment's, or one problem; with no name, every assignment's and every other problem."""
    folder = own or BUILT_IN
    assignments, problems = assignment_paths(folder), problem_files(own)
    if name in assignments:
        return list(read_assignment(name, folder).sections)
    if name in problems:
        return [Section.whole(find_problem(name, own))]
    if name:
        raise InputError(unknown("assignment or problem", name, [*assignments, *problems]))
    sections = [s for each in assignments for s in read_assignment(each, folder).sections]
    others = problems.keys() - {section.name for section in sections}
    return sections + [Section.whole(find_problem(each, own)) for each in sorted(others)]


def sections_to_list(name: str, own: Path | None) -> list[Section]:
    """A problem comes before an assignment of its name. A ready one need not be added first."""
    if name in problem_files(own):
        return [Section.whole(find_problem(name, own))]
    only_ready = own and name in assignment_paths(BUILT_IN).keys() - assignment_paths(own).keys()
    return sections_named(name, None if only_ready else own)
