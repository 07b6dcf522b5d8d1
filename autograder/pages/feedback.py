"""A student's feedback page."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from biograde.autograder.course.released import Released
from biograde.autograder.course.standings import PartScore, Standing
from biograde.autograder.figures.figure import Figure
from biograde.autograder.marking.marks import Verdict
from biograde.autograder.marking.paper import Paper
from biograde.autograder.pages.prompts import prompt
from biograde.autograder.pages.rendering import render
from biograde.autograder.pages.solutions import Solution, solution
from biograde.autograder.problems.authoring import ValuePart
from biograde.autograder.problems.key import Key


@dataclass(frozen=True)
class Item:
    score: PartScore
    prompt: str
    figure: Figure | None
    solution: Solution | None


def feedback_page(
    released: Released, standing: Standing, paper: Paper, *, full: bool = True
) -> str:
    """Without `full`, only errors and the answers' form: nothing that tells right from wrong."""
    return render("feedback.html", **feedback_context(released, standing, paper, full=full))


def feedback_context(
    released: Released, standing: Standing, paper: Paper, *, full: bool
) -> dict[str, object]:
    """What templates/feedback_body.html needs."""
    solved = full and released.release.published
    return {
        "title": f"{released.assignment.title}: feedback for {standing.student.name}",
        "assignment": released.assignment,
        "clock": released.course.clock,
        "standing": standing,
        "full": full,
        "problems": [
            (key.section.problem, items(key, standing.parts, solved=solved)) for key in paper.keys
        ],
    }


def items(key: Key, scores: Mapping[str, PartScore], *, solved: bool) -> Sequence[Item]:
    """What templates/marked.html shows for each part of a problem."""
    return [
        Item(
            scores[part.id],
            prompt(key, part),
            _figure(key, scores[part.id]),
            solution(key, part)
            if solved and scores[part.id].mark.verdict != Verdict.FAULT
            else None,
        )
        for part in key.section.asked
        if part.id in scores
    ]


def _figure(key: Key, score: PartScore) -> Figure | None:
    part, mark = score.part, score.mark
    if isinstance(part, ValuePart) and part.drawing and mark.answer is not None and not mark.form:
        # A drawing was not made for every value that a student can give, and is only a courtesy.
        with suppress(Exception):
            return part.drawing(key.data, key.kind(part).read(mark.answer))
    return None
