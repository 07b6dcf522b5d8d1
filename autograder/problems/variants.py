"""Draw data until it makes a fair question."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from biograde.autograder.errors import InputError
from biograde.autograder.fingerprint import digest
from biograde.autograder.problems.authoring import FunctionPart, Rejected, require
from biograde.autograder.problems.blame import on_behalf_of, place_of
from biograde.autograder.problems.hooks import name_of
from biograde.autograder.problems.key import Key, PartKey
from biograde.autograder.problems.long_fields import stored_form
from biograde.autograder.problems.parts import AutomaticPart
from biograde.autograder.problems.records import Fields, as_stored, fields_of, pack
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.sizes import MAX_SECONDS, require_feasible
from biograde.autograder.problems.suite import Case, Inputs, Suite

MAX_DRAWS = 2000
SAMPLE_DRAWS = 40
MOST_FOR_A_CONSTANT, MOST_FOR_A_SCORED_CONSTANT = 0.5, 0.8
"""Accuracy gives a half for guessing, and more by luck."""
SLOW_DRAWS = 30
"""So many are tried however long they take, so that no sound problem fails by bad luck."""
T = TypeVar("T")


def seeded(secret: bytes, *purpose: object) -> np.random.Generator:
    return np.random.default_rng(int.from_bytes(digest(secret, *purpose)))


@dataclass(frozen=True)
class Draw:
    packed: Fields
    key: Key
    rejections: Counter[str]
    record: Any
    """The data as the problem made it."""


def draw(section: Section, rng: np.random.Generator, *, original: bool = False) -> Draw:
    """One student's data. The original and an instructor's whole file are taken as they are."""
    problem, rejections = section.problem, Counter[str]()
    if not is_fixed(section, original=original):
        where = f"{section.file or place_of(problem.draw)}: {section.name}"
        return _until_accepted(lambda: _attempt(section, rng, rejections), rejections, where)
    source = problem.read if section.file else problem.original
    if not section.file and source is None:
        raise InputError(f"{problem.source}: the problem {problem.name} has no original data.")
    with on_behalf_of(source or problem.draw):
        return _stored(section, section.own_data if section.file else source(), rejections)  # type: ignore[misc]


def _stored(section: Section, record: Any, rejections: Counter[str]) -> Draw:
    packed, files = stored_form(section.name, fields_of(record))
    packed, contents = as_stored(packed), {file.digest: file.content for file in files}
    return Draw(packed, Key(section, packed, contents.__getitem__), rejections, record)


def _attempt(section: Section, rng: np.random.Generator, rejections: Counter[str]) -> Draw:
    source, given = section.problem.draw, []
    if section.file and section.problem.sample:
        source, given = section.problem.sample, [section.own_data]
    with on_behalf_of(source):
        drawn = _stored(section, section.call(source, rng, *given), rejections)
    # Real data may not tell the misconceptions apart in any sample of it.
    if not section.file or rejections.total() < SAMPLE_DRAWS:
        for part_key in drawn.key.part_keys():
            _require_fair(part_key, drawn.key)
    return drawn


def require_feasible_sizes(section: Section) -> None:
    """Refuse sizes at which drawing would take all day, or all the memory."""

    rng = np.random.default_rng(0)

    def attempt(sizes: dict[str, Any]) -> None:
        _attempt(replace(section, sizes=sizes), rng, Counter())

    try:
        if not section.file:
            require_feasible(section.sizes, section.problem.sizes, attempt)
    except InputError as error:
        raise InputError(f"in {section.name}: {error}") from None


def is_fixed(section: Section, *, original: bool = False) -> bool:
    """Whether every student gets the same data."""
    return not section.sampled if section.file else original


def _require_fair(part_key: PartKey, key: Key) -> None:
    part, kind = part_key.part, part_key.kind
    require(not kind.flaw(part_key.answer), f"a whole answer to {part.id}")
    readings = [part_key]
    if part.follows and part_key.mistakes:
        rounded = [key[name].kind.rounded(key[name].answer) for name in part.follows]
        if rounded != part_key.earlier:
            readings.append(part_key.given(rounded))
    for mistake, wrong in part_key.mistakes.items():
        if mistake.always:
            written = kind.rounded(wrong)
            spellings = [wrong] if written == wrong else [wrong, written]
            _require_marks_lost(
                part,
                all(reading.credit(value) < 1 for reading in readings for value in spellings),
                f"{mistake.name} to change {part.id}",
            )


def _require_marks_lost(part: AutomaticPart, condition: bool, what: str) -> None:
    """Where wrong answers earn marks on any data, the judge is at fault."""
    if not condition:
        error = Rejected(what)
        for judge in part.judges:
            error.suspect = (
                f"The judge {name_of(judge)} ({place_of(judge)}) may accept wrong answers: make it "
                "check all of an answer against the data."
            )
        raise error


def draw_suite(part: FunctionPart, rng: np.random.Generator) -> Suite:
    """Hidden inputs on which every misconception shows, and no constant earns most of the marks."""
    where = f"{part.place}: the function {part.id}"

    def stored(record: Any) -> Fields:
        with on_behalf_of(part.solve, part.id):
            return as_stored(pack(fields_of(record)))

    def scored_in_full() -> Fields:
        with on_behalf_of(part.cases, part.id):
            packed = stored(_until_accepted(lambda: part.cases(rng), Counter(), where))
        if part.scorer:
            drawn = Case(part, packed)
            require(
                drawn.credit(drawn.answer) == 1,
                "a score of 1 for the solution's own result: "
                "divide by what it reaches, and cap at 1",
            )
        return packed

    def case() -> Fields:
        return _until_accepted(scored_in_full, Counter(), where, limit=50)

    def attempt() -> Suite:
        edges = [stored(edge) for edge in part.edges.values()]
        hidden = edges + [case() for _ in range(part.hidden - len(edges))]
        example = case() if part.example is None else stored(part.example)
        suite = Suite(part, Inputs(example, hidden, list(part.edges)))
        for mistake in part.wrong_solutions:
            _require_marks_lost(part, suite.shows(mistake), f"{mistake.name} to change {part.id}")
        most = MOST_FOR_A_SCORED_CONSTANT if part.scorer else MOST_FOR_A_CONSTANT
        _require_marks_lost(
            part,
            suite.constant_credit <= most,
            f"inputs on which no constant earns over {most:.0%}",
        )
        return suite

    return _until_accepted(attempt, Counter(), where, limit=50)


def _until_accepted(
    attempt: Callable[[], T], rejections: Counter[str], where: str, limit: int = MAX_DRAWS
) -> T:
    deadline, tries = time.process_time() + MAX_SECONDS, 0
    suspects: dict[str, str] = {}
    while tries < limit and (tries < SLOW_DRAWS or time.process_time() < deadline):
        tries += 1
        try:
            return attempt()
        except Rejected as error:
            rejections[str(error)] += 1
            suspects[str(error)] = error.suspect
    needed = rejections.most_common(1)[0][0]
    remedy = f"{suspect} Otherwise, change" if (suspect := suspects.get(needed)) else "Change"
    raise InputError(
        f"{where}: no variant was found in {tries} draws, as one needs {needed}. "
        f"{remedy} the sizes, precision or parts, or how the data is drawn."
    )
