"""Worked solutions and problem sheets, to read or print."""

from collections.abc import Sequence

from biograde.autograder.marking.question import ProblemSet, ProblemVariant
from biograde.autograder.rendering import render


def sheet_page(title: str, preface: str, problem_set: ProblemSet) -> str:
    return render("sheet.html", title=title, preface=preface, problem_set=problem_set)


def solutions_page(title: str, problems: Sequence[ProblemVariant]) -> str:
    return render("solutions.html", title=title, problems=problems)


def solutions_text(problem: ProblemVariant) -> str:
    return render("solutions.txt", problem=problem, align=_align)


def data_text(problem: ProblemVariant) -> str:
    return render("data.txt", problem=problem, align=_align)


def _align(grid: Sequence[Sequence[str]]) -> list[str]:
    """A table's lines for the terminal: labels to the left, the rest to the right."""
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in grid
    ]
