"""Worked solutions and problem sheets, to read or print."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from biograde.autograder.marking.question import ProblemSet, ProblemVariant, Question, Solution
from biograde.autograder.problems.exposition import Step
from biograde.autograder.rendering import render

Solver = Callable[[Question], Solution | None]
_CODE_FOLLOWS = Step("The code appears here once nobody in the class can hand in any more.")


def solution_of(question: Question, class_closed: bool = True) -> Solution | None:
    """Code would earn a classmate their marks, whatever their data."""
    solution = question.solution()
    if class_closed or not (solution and solution.code):
        return solution
    return replace(solution, code="", steps=[*solution.steps, _CODE_FOLLOWS])


def sheet_page(title: str, preface: str, problem_set: ProblemSet) -> str:
    return render("sheet.html", title=title, preface=preface, problem_set=problem_set)


def solutions_page(title: str, problems: Sequence[ProblemVariant]) -> str:
    return render("solutions.html", solve=solution_of, title=title, problems=problems)


def solutions_text(problem: ProblemVariant, solve: Solver = solution_of) -> str:
    return render("solutions.txt", problem=problem, solve=solve, align=_align)


def data_text(problem: ProblemVariant) -> str:
    return render("data.txt", problem=problem, align=_align)


def _align(grid: Sequence[Sequence[str]]) -> list[str]:
    """A table's lines for the terminal: labels to the left, the rest to the right."""
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in grid
    ]
