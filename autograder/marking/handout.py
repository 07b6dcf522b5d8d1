"""The handout that a student's questions add up to."""

from biograde.autograder.marking.question import ProblemSet, Question
from biograde.autograder.notebook.writing import Handout, HandoutProblem, HandoutQuestion
from biograde.autograder.sandbox.protocol import Limits


def handout(
    problem_set: ProblemSet, assignment: str, title: str, preface: str, limits: Limits
) -> Handout:
    problems = [
        HandoutProblem(
            problem.name,
            problem.title,
            problem.intro(),
            problem.credit,
            problem.data_source(),
            [_in_handout(question) for question in problem.questions],
        )
        for problem in problem_set.problems
    ]
    return Handout(
        assignment, title, preface, problem_set.variant, problems, list(problem_set.files()), limits
    )


def _in_handout(question: Question) -> HandoutQuestion:
    info, text = question.info, f"{question.prompt()}\n\n{question.instruction()}"
    cell, check = question.answer_cell(), question.self_check()
    return HandoutQuestion(info.id, info.number, info.title, info.points, text, cell, check)
