"""Draw data until it makes a fair question."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from biograde.autograder.errors import InputError
from biograde.autograder.fingerprint import digest
from biograde.autograder.problems.authoring import FunctionPart, Rejected, require
from biograde.autograder.problems.key import Key, PartKey
from biograde.autograder.problems.long_fields import stored_form
from biograde.autograder.problems.records import Fields, fields_of, pack
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.suite import Case, Inputs, Suite

MAX_DRAWS = 2000
SAMPLE_DRAWS = 40
T = TypeVar("T")


def seeded(secret: bytes, *purpose: object) -> np.random.Generator:
    return np.random.default_rng(int.from_bytes(digest(secret, *purpose)))


@dataclass(frozen=True)
class Draw:
    packed: Fields
    key: Key
    rejections: Counter[str]


def draw(section: Section, rng: np.random.Generator, *, original: bool = False) -> Draw:
    """One student's data. The original and an instructor's whole file are taken as they are."""
    problem, rejections = section.problem, Counter[str]()

    def stored(data: object) -> Draw:
        # The key is made from the data as it will be read back.
        packed, files = stored_form(section.name, fields_of(data))
        contents = {file.digest: file.content for file in files}
        return Draw(packed, Key(section, packed, contents.__getitem__), rejections)

    def attempt() -> Draw:
        if section.file and problem.sample:
            drawn = stored(section.call(problem.sample, rng, section.own_data))
        else:
            drawn = stored(section.call(problem.draw, rng))
        # Real data may not tell the misconceptions apart in any sample of it.
        if not section.file or rejections.total() < SAMPLE_DRAWS:
            for part_key in drawn.key.part_keys():
                _require_fair(part_key, drawn.key)
        return drawn

    if not is_fixed(section, original=original):
        return _until_accepted(attempt, rejections, str(section.file or problem.name))
    if not section.file and problem.original is None:
        raise InputError(f"{problem.source}: the problem {problem.name} has no original data.")
    return stored(section.own_data if section.file else problem.original())  # type: ignore[misc]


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
            require(
                all(reading.credit(value) < 1 for reading in readings for value in spellings),
                f"{mistake.name} to change {part.id}",
            )


def draw_suite(part: FunctionPart, rng: np.random.Generator) -> Suite:
    """Hidden inputs on which every misconception shows."""

    def scored_in_full() -> Fields:
        packed = pack(fields_of(_until_accepted(lambda: part.cases(rng), Counter(), part.id)))
        if part.scorer:
            drawn = Case(part, packed)
            require(drawn.credit(drawn.answer) == 1, "a score of 1 for the solution's own result")
        return packed

    def case() -> Fields:
        return _until_accepted(scored_in_full, Counter(), part.id, limit=50)

    def attempt() -> Suite:
        edges = [pack(fields_of(edge)) for edge in part.edges.values()]
        hidden = edges + [case() for _ in range(part.hidden - len(edges))]
        example = case() if part.example is None else pack(fields_of(part.example))
        suite = Suite(part, Inputs(example, hidden, list(part.edges)))
        for mistake in part.wrong_solutions:
            require(suite.shows(mistake), f"{mistake.name} to change {part.id}")
        return suite

    return _until_accepted(attempt, Counter(), part.id, limit=50)


def _until_accepted(
    attempt: Callable[[], T], rejections: Counter[str], where: str, limit: int = MAX_DRAWS
) -> T:
    for _ in range(limit):
        try:
            return attempt()
        except Rejected as error:
            rejections[str(error)] += 1
    raise InputError(
        f"{where}: no variant was found in {limit} draws, as one needs "
        f"{rejections.most_common(1)[0][0]}. Change the sizes, precision or parts."
    )
