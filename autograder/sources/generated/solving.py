"""Work a problem through outside any course, on its original data or a user's file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
from numpy.random import default_rng

from biograde.autograder.answers.plain import OPAQUE, to_plain_unbounded
from biograde.autograder.errors import InputError, unknown
from biograde.autograder.problems.authoring import Problem, Rejected, ValuePart
from biograde.autograder.problems.key import Key
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.variants import draw, require_feasible_sizes


def section_to_solve(
    problem: Problem,
    parts: Sequence[str],
    sizes: Mapping[str, Any],
    file: Path | None,
    seed: int | None,
) -> Section:
    """With no `parts`, all of them but those on input that a user's file does not hold."""
    problem.check_sizes(sizes, has_file=bool(file))
    whole = Section.whole(problem, sizes=sizes, file=file, sampled=bool(file) and seed is not None)
    values = [part.id for part in whole.asked_of(ValuePart)]
    for part in parts:
        if part not in values:
            raise InputError(f"{problem.name}: {unknown('part with a value', part, values)}")
    if sizes and not file and seed is None and problem.original:
        raise InputError("--set needs a FILE or a --seed: the original data has its own sizes.")
    exercises = problem.exercises if file and seed is None else {}
    wanted = parts or [id for id in problem.parts if id not in exercises or exercises[id] in sizes]
    return replace(whole, asked=tuple(part for part in whole.asked if part.id in wanted))


def key_to_solve(section: Section, seed: int | None) -> Key:
    """For the section's file or the original data; else, or with a seed, for a fresh variant."""
    if section.file and seed is None:
        key = Key(section, {})
        key.data = section.own_data  # It may be far too large to store or show.
        return key
    require_feasible_sizes(section)
    original = seed is None and section.problem.original is not None
    return draw(section, default_rng(seed or 0), original=original).key


def solved_values(key: Key, left_out: Callable[[str], object] = str) -> Iterator[tuple[str, Any]]:
    """Each part's unrounded answer, or word to `left_out` of why the data does not allow it."""
    for part in key.section.asked_of(ValuePart):
        try:
            answer = key[part.id].answer
        except Rejected as error:
            left_out(f"Left out {part.id}, which needs {error}.")
            continue
        yield part.id, to_plain_unbounded(answer)


def as_json(values: Mapping[str, Any]) -> bytes:
    """JSON has only finite numbers. The others become text that Python and JavaScript convert."""
    text = msgspec.json.encode(values)
    for plain, word in (("inf", "Infinity"), ("-inf", "-Infinity"), ("nan", "NaN")):
        text = text.replace(msgspec.json.encode({OPAQUE: plain}), msgspec.json.encode(word))
    return msgspec.json.format(text)
