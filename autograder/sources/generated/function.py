"""A question that is answered by writing a function, which is called on hidden inputs."""

import ast
import pickle
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from biograde.autograder.answers.carried import source_of
from biograde.autograder.answers.kind import clip
from biograde.autograder.answers.plain import to_plain
from biograde.autograder.marking.answers import Answers
from biograde.autograder.marking.marks import MAX_SHOWN, Mark
from biograde.autograder.marking.question import Explanation, QuestionInfo, Request, Solution
from biograde.autograder.notebook.conventions import AnswerCell, function_cell, starter_cell
from biograde.autograder.notebook.writing import SelfCheck
from biograde.autograder.problems import records
from biograde.autograder.problems.authoring import FunctionPart, Problem
from biograde.autograder.problems.blame import AuthorError
from biograde.autograder.problems.listing import published_code
from biograde.autograder.problems.suite import Case, Suite
from biograde.autograder.rendering import render
from biograde.autograder.sandbox.protocol import Calls, Read
from biograde.autograder.sources.generated.allowance import charged
from biograde.autograder.sources.generated.function_marks import mark_function
from biograde.autograder.sources.generated.part_question import PartQuestion
from biograde.autograder.sources.generated.restricted import allowance_for

MAX_DRAWN_EXAMPLE = 300
_for_the_class = lru_cache(maxsize=64)
"""Everyone has the same suite, so what is made from it is made once."""
_ANY_RESULT = "(lambda kind: vars(kind).update(credit=lambda *_: 1) or kind)({})"
"""The judge's code stays with the grader, so the self-check takes any result of the right form."""


class FunctionQuestion(PartQuestion[FunctionPart]):
    @classmethod
    def describe(cls, problem: Problem, part: FunctionPart) -> QuestionInfo:
        return replace(super().describe(problem, part), label="function")

    @property
    def suite(self) -> Suite:
        return self.suites[self.part.id]

    def instruction(self) -> str:
        return _example(self.suite)

    def answer_cell(self) -> AnswerCell:
        if self.part.starter:
            return starter_cell(self.part.starter)
        return function_cell(self.part.id, self.part.parameters)

    def self_check(self) -> SelfCheck:
        return _example_check(self.suite)

    def request(self) -> Request:
        calls = {self.part.id: _calls(self.suite)}
        return Request([Read(self.part.id)], calls, barred=self.part.restrictions.without)

    def _judge(self, answers: Answers, earlier: Mapping[str, Mark]) -> Mark:
        trials = answers.outcome.trials.get(self.part.id, [])
        return mark_function(self.suite, trials, charged(self.key.section, earlier))

    def explain(self, mark: Mark) -> Explanation:
        return Explanation("On the example, your function gives", self.part.id)

    def solution(self) -> Solution | None:
        code = _code(self.key.section.problem, self.part.id)
        if self.part.id not in self.suites:
            return Solution(code=code) if code else None
        return worked_example(self.suite, code)


@_for_the_class
def worked_example(suite: Suite, code: str) -> Solution:
    part, example = suite.part, suite.example
    return Solution(
        example.all_from(part.steps) if part.steps else [],
        figure=example.show_to(part.drawing, example.answer) if part.drawing else None,
        code=code,
    )


@_for_the_class
def _code(problem: Problem, id: str) -> str:
    return published_code(problem, next(part for part in problem.automatic if part.id == id))


@_for_the_class
def _example(suite: Suite) -> str:
    kind = suite.example.kind
    return render(
        "notebook/example.md",
        part=suite.part,
        call=suite.example.as_call if fits_in_prompt(suite) else "",
        form=kind.describe(),
        rounded=not kind.exact,
        result=clip(_result(suite.example), MAX_SHOWN),
    )


def _result(example: Case) -> str:
    """What looks like Python must be Python, as students copy it to test their function."""
    rounded = example.kind.rounded(example.answer)
    shown = example.kind.show(rounded)
    if shown.startswith(("{", "[")) and "\n" not in shown and not _is_literal(shown):
        with suppress(AuthorError):
            packed = records.pack({"result": example.for_author(rounded, None)})
            return records.literal(packed["result"])
    return shown


def _is_literal(text: str) -> bool:
    try:
        ast.literal_eval(text)
    except (SyntaxError, ValueError):
        return False
    return True


def fits_in_prompt(suite: Suite) -> bool:
    """An example that the author wrote is shown whole. A drawn one may be of any size."""
    return suite.part.example is not None or len(suite.example.as_call) <= MAX_DRAWN_EXAMPLE


@_for_the_class
def _example_check(suite: Suite) -> SelfCheck:
    arguments = f"[{', '.join(suite.example.literals)}]"
    kind = source_of(suite.example.kind)
    if not suite.part.has_one_result:
        kind = _ANY_RESULT.format(kind)
    return kind, (arguments, to_plain(suite.example.answer))


@_for_the_class
def _calls(suite: Suite) -> Calls:
    hidden = [pickle.dumps(case.arguments) for case in suite.hidden]
    return Calls([pickle.dumps(suite.example.arguments)], hidden, allowance_for(suite))
