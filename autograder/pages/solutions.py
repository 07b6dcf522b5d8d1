"""Worked solutions, from the reference's own steps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.random import default_rng

from biograde.autograder.answers.kind import clip
from biograde.autograder.figures.figure import Figure
from biograde.autograder.pages.prompts import intro, prompt
from biograde.autograder.pages.rendering import render
from biograde.autograder.problems.authoring import Part, Rejected, ValuePart
from biograde.autograder.problems.exposition import MAX_ROWS, Step
from biograde.autograder.problems.key import Key
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.variants import draw

MAX_ANSWER = 4000


@dataclass(frozen=True)
class Solution:
    part: Part
    prompt: str
    steps: Sequence[Step] = ()
    answer: str = ""
    figure: Figure | None = None


def solution(key: Key, part: Part) -> Solution:
    if not isinstance(part, ValuePart):
        return Solution(part, prompt(key, part))
    try:
        question = key[part.id]
        answer = question.answer
    except Rejected as error:
        return Solution(part, prompt(key, part), [Step(f"This part needs {error}.")])
    return Solution(
        part,
        prompt(key, part),
        list(question.call(part.steps)) if part.steps else [],
        _shortened(question.kind.show(answer)),
        part.drawing(key.data, answer) if part.drawing else None,
    )


def _shortened(answer: str) -> str:
    lines = clip(answer, MAX_ANSWER).split("\n")
    return "\n".join(lines[:MAX_ROWS] + ["…"] * (len(lines) > MAX_ROWS))


def key_to_solve(section: Section, seed: int | None) -> Key:
    """For the section's file or the original data; else, or with a seed, for a fresh variant."""
    if section.file and seed is None:
        key = Key(section, {})
        key.data = section.own_data  # it may be far too large to store or show
        return key
    original = seed is None and section.problem.original is not None
    return draw(section, default_rng(seed or 0), original=original).key


def solved_values(key: Key) -> Iterator[tuple[str, Any]]:
    """Each part's unrounded answer, leaving out the parts that the data does not allow."""
    for part in key.section.asked:
        try:
            if isinstance(part, ValuePart):
                yield part.id, key[part.id].answer
        except Rejected:
            continue


def solutions_page(title: str, keys: Sequence[Key]) -> str:
    problems = [
        {
            "problem": key.section.problem,
            "intro": intro(key),
            "data": key.source,
            "solutions": [solution(key, part) for part in key.section.asked],
        }
        for key in keys
    ]
    return render("solutions.html", title=title, problems=problems)


def solutions_text(key: Key) -> str:
    parts = (part for part in key.section.asked if isinstance(part, ValuePart))
    solutions = [solution(key, part) for part in parts]
    return render("solutions.txt", problem=key.section.problem, solutions=solutions, align=align)


def align(grid: Sequence[Sequence[str]]) -> list[str]:
    """A table's lines for the terminal: labels to the left, the rest to the right."""
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in grid
    ]
