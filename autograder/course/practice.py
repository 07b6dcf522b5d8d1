"""Practice on fresh data. It writes nothing to the gradebook."""

import dataclasses
from collections.abc import Mapping

import msgspec

from biograde.autograder.answers.printed import decimals_kept, from_printed
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import releases
from biograde.autograder.marking.answers import Answers
from biograde.autograder.marking.marks import Mark
from biograde.autograder.marking.question import ProblemVariant, Question
from biograde.autograder.problems.bank import authors_errors
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.variants import draw, seeded
from biograde.autograder.reports import feedback
from biograde.autograder.sandbox.protocol import Outcome
from biograde.autograder.scoring.scores import score_question
from biograde.autograder.sources.generated.source import GeneratedProblem

MAX_TRIES = 20


def offered(assignment: Assignment) -> dict[str, Section]:
    return {s.name: s for s in assignment.file.sections if assignment.settings.practice}


def practice_problem(assignment: Assignment, name: str, seed: int) -> ProblemVariant:
    """Its data is nobody's. It is never the original, nor taken from an instructor's file."""
    generated = dataclasses.replace(offered(assignment)[name], file=None, sampled=False)
    for tries in range(MAX_TRIES):
        with authors_errors(generated):
            drawn = draw(generated, seeded(assignment.book.secret, "practice", name, seed, tries))
        if not releases.is_held(assignment.book, msgspec.json.encode(drawn.packed)):
            return GeneratedProblem(drawn.key, assignment.questions)
    raise InputError(f"{name} has too few variants to leave any for practice.")


def typeable(problem: ProblemVariant) -> list[Question]:
    return [question for question in problem.questions if question.typed_form()]


def check(
    problem: ProblemVariant, typed: Mapping[str, str], *, solutions: bool
) -> dict[str, feedback.Item]:
    """Feedback on each question that was tried."""
    outcome = Outcome({id: [from_printed(text)] for id, text in typed.items() if text})
    answers = Answers(outcome, decimals={id: decimals_kept(text) for id, text in typed.items()})
    marks: dict[str, Mark] = {}
    scores = {}
    for question in typeable(problem):
        id = question.info.id
        marks[id] = question.mark(answers, marks)
        if typed.get(id):
            scores[id] = score_question(question.info, marks[id])
    items = feedback.items(problem, scores, solutions=solutions)
    return {item.scored.question.id: item for item in items}
