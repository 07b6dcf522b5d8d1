"""Give students their verified data."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Raw, json
from msgspec.structs import replace

from biograde.autograder.course import locks, rubric
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.assignment_file import AssignmentFile, read_assignment
from biograde.autograder.course.folder import Course
from biograde.autograder.course.handouts import require_handout
from biograde.autograder.course.restrictions import as_released, restrictions_in
from biograde.autograder.course.roster import RosterChanges, roster_changes
from biograde.autograder.errors import InputError
from biograde.autograder.fingerprint import digest
from biograde.autograder.gradebook import history, issued_files, releases, roster
from biograde.autograder.gradebook.releases import Release, Variant
from biograde.autograder.lms.roster import merge
from biograde.autograder.notebook.conventions import variant_code
from biograde.autograder.problems.fitting import Fitted, fitted
from biograde.autograder.problems.records import files_in
from biograde.autograder.problems.section import Section
from biograde.autograder.scoring.facts import AnyFact, Published, Released
from biograde.autograder.sources.generated.drawing import (
    Drawer,
    DrawnData,
    data_settings,
    edition,
    lacking_inputs,
    stated_settings,
)
from biograde.autograder.sources.generated.source import describe
from biograde.autograder.student import Student


@dataclass(frozen=True)
class ReleaseReport:
    assignment: Assignment
    newcomers: int
    added: Sequence[str]
    """Problems that earlier students' handouts gained."""
    roster: RosterChanges
    warnings: Sequence[str]
    """Faults in what students hold already. They must not keep a newcomer from a handout."""


def release(
    course: Course,
    name: str,
    listed: Sequence[Student],
    who: str,
    *,
    original: bool = False,
    redraw: bool = False,
    rename: bool = False,
    tick: Callable[[int], object] = lambda _: None,
) -> ReleaseReport:
    """Give each student whatever they lack. Data that they hold changes only with `redraw`."""
    book = course.book
    with locks.exclusive(course.root), TemporaryDirectory(prefix="biograde-") as waiting:
        before = _starting_point(course, name, original, redraw)
        file = read_assignment(name, course.problems, before.parts)
        warnings = _require_same_data(file, before, original)
        fits = [_fitted_if_new(section, before) for section in file.sections]
        file = dataclasses.replace(file, sections=tuple(each.section for each in fits))
        warnings += [notice for each in fits for notice in each.notices]
        known = roster.students(book)
        students, issued = merge(known, listed, rename=rename), releases.codes(book, name)
        changes, codes = roster_changes(known, students), {} if redraw else issued
        newcomers = sorted({*issued, *(s.id for s in students if not s.dropped)} - codes.keys())
        if not codes and not newcomers:
            raise InputError(f"{name} has no students yet. Give a roster: --roster FILE")
        added = [section for section in file.sections if section.name not in before.sources]
        wanted = dict.fromkeys(newcomers, file.sections) | {
            id: tuple(added) for id in codes if added
        }
        held = {id: releases.variant(book, code) for id, code in codes.items() if wanted}

        secret = course.secret_for(name, before.round)
        drawer = Drawer(secret, before.original, Path(waiting), before.sources)
        warnings += _require_sound(file, before, drawer.verify)
        after = _completed(before, fits, drawer)
        taken = (bytes(data) for variant in held.values() for data in variant.data.values())
        drawn = dict(drawer.data(wanted, taken, tick))
        warnings += _require_sound(file, before, drawer.faults)

        with book.transaction():
            if redraw:
                _require_no_work(course, name)
                issued_files.forget(book, name)
            releases.save_release(book, name, after)
            for id, problems in drawn.items():
                fresh = Variant(variant_code(digest(drawer.secret, "code", id)), {})
                _save_variant(course, file, id, held.get(id, fresh), problems)
            for each in {d for of in drawn.values() for p in of.values() for d in p.files}:
                issued_files.save(book, name, each, Path(waiting, each).read_bytes())
            require_handout(Assignment(course, as_released(file, after), after))
            _log(course, file, who, changes.to_store, len(drawn), redraw)
    gained = [section.name for section in added] if codes else []
    return ReleaseReport(Assignment.open(course, name), len(newcomers), gained, changes, warnings)


def _starting_point(course: Course, name: str, original: bool, redraw: bool) -> Release:
    before = releases.release_of(course.book, name)
    if before is None:
        return Release(original)
    if redraw:
        _require_no_work(course, name)
        return Release(original, before.round + 1)
    return before


def _require_no_work(course: Course, name: str) -> None:
    if history.load(course.book, name).attempts:
        raise InputError(
            f"{name}: work was handed in on the present data, so it cannot be drawn anew. For a "
            "new term, use: biograde init NEW --from THIS"
        )


def _require_same_data(file: AssignmentFile, before: Release, original: bool) -> list[str]:
    """Returns a warning where an edit cannot be told from an upgrade of a built-in problem."""
    changed, warnings = [], []
    for section in file.sections:
        name = section.name
        if name not in before.sources or before.sources[name] == data_settings(section):
            continue
        if not section.problem.own_code and name not in before.stated:
            warnings.append(
                f"{name} or its settings have changed since the release. Students keep their "
                "data, and newcomers' is drawn with the present settings."
            )
        elif section.problem.own_code or before.stated[name] != stated_settings(section):
            changed.append(f"the sizes or data of {name} changed after")
    if original and not before.original:
        changed.append("--original was not given when")
    if changed:
        raise InputError(
            f"{file.path}: {changed[0]} students were issued their data. Change it back, or pass "
            "--redraw to replace every student's handout."
        )
    return warnings


def _fitted_if_new(section: Section, before: Release) -> Fitted:
    if section.name in before.sources:
        return Fitted(section, {})
    return fitted(section, original=before.original)


def _completed(before: Release, fits: Sequence[Fitted], drawer: Drawer) -> Release:
    """The release, with what it must record of any problem or function that is new to it."""
    sources, inputs, parts = dict(before.sources), dict(before.inputs), dict(before.parts)
    sections = [section for section, _ in fits]
    demands = {s.name: restrictions_in(s) for s in sections if s.name not in sources}
    before = replace(before, restrictions=demands | before.restrictions)
    for section, left_out in fits:
        inputs |= drawer.hidden_inputs(section, inputs)
        sources[section.name] = data_settings(section)
        if not section.problem.own_code:
            defaults = {
                id: part.points for id, part in section.problem.parts.items() if id not in left_out
            }
            asked = {part.id: defaults[part.id] for part in section.asked}
            parts[section.name] = asked | parts.get(section.name, defaults)
    stated = before.stated | {section.name: stated_settings(section) for section in sections}
    editions = before.editions | {s.name: edition(s) for s in sections if s.problem.own_code}
    return replace(
        before, sources=sources, inputs=inputs, parts=parts, stated=stated, editions=editions
    )


def _require_sound(
    file: AssignmentFile, before: Release, faults_of: Callable[[Section], list[str]]
) -> list[str]:
    """Returns the faults of the problems that students hold just as they are now."""
    warnings = []
    for section in file.sections:
        if not (faults := faults_of(section)):
            continue
        said = "\n  ".join([f"{section.name} fails its checks:", *faults])
        if section.name not in before.sources or lacking_inputs(section, before.inputs):
            raise InputError(f"{file.path}: {said}")
        if before.editions.get(section.name, edition(section)) != edition(section):
            raise InputError(
                f"{file.path}: {said}\nIt was edited since its release. Mend it, or change it back."
            )
        warnings.append(said)
    return warnings


def _save_variant(
    course: Course,
    file: AssignmentFile,
    student: str,
    held: Variant,
    drawn: Mapping[str, DrawnData],
) -> None:
    data = held.data | {problem: Raw(each.packed) for problem, each in drawn.items()}
    numbers = {part: text for each in drawn.values() for part, text in each.key_numbers.items()}
    if any(each.files for each in drawn.values()):
        _require_distinct_files(file, data.values())
    releases.save_variant(course.book, file.name, student, Variant(held.code, data), numbers)


def _require_distinct_files(file: AssignmentFile, data: Iterable[Raw]) -> None:
    """A student's files share a folder, perhaps on a disk that ignores letter case."""
    digests: dict[str, str] = {}
    for each, _ in (found for raw in data for found in files_in(json.decode(raw)).values()):
        if digests.setdefault(each.name.lower(), each.digest) != each.digest:
            raise InputError(f"{file.path}: two data files are called {each.name}. Rename one.")


def _log(
    course: Course,
    file: AssignmentFile,
    who: str,
    enrolled: Sequence[Student],
    served: int,
    redraw: bool,
) -> None:
    book, known = course.book, history.about_the_class(course.book, file.name)
    facts: list[AnyFact] = [*rubric.starting_items(describe(*file.sections).values(), known)]
    if redraw and known.published:
        facts.append(Published(False))
    if served:
        what = f"{'drew anew for' if redraw else 'released to'} {served} students"
    elif enrolled:
        what = f"updated {len(enrolled)} students from the roster"
    elif facts:
        what = "released new parts"
    else:
        return
    entry = history.log(book, who, file.name, "", what)
    roster.enrol(book, entry, enrolled)
    history.append(book, entry, file.name, [Released(), *facts])
