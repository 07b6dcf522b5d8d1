"""A question that is answered by writing a function, which is called on hidden inputs."""

import pickle
from collections.abc import Mapping
from functools import lru_cache

from msgspec.structs import replace

from biograde.autograder.answers.carried import source_of
from biograde.autograder.answers.plain import to_plain
from biograde.autograder.marking.answers import Answers
from biograde.autograder.marking.marks import Mark
from biograde.autograder.marking.question import Explanation, QuestionInfo, Request, Solution
from biograde.autograder.notebook.conventions import AnswerCell, function_cell
from biograde.autograder.notebook.writing import SelfCheck
from biograde.autograder.problems.authoring import FunctionPart, Problem
from biograde.autograder.problems.listing import published_code
from biograde.autograder.problems.suite import Suite
from biograde.autograder.rendering import render
from biograde.autograder.sandbox.protocol import Calls, Read
from biograde.autograder.sources.generated.allowance import charged
from biograde.autograder.sources.generated.function_marks import mark_function
from biograde.autograder.sources.generated.part_question import PartQuestion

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
        return function_cell(self.part.id, self.part.parameters)

    def self_check(self) -> SelfCheck:
        return _example_check(self.suite)

    def request(self) -> Request:
        return Request([Read(self.part.id)], {self.part.id: _calls(self.suite)})

    def _judge(self, answers: Answers, earlier: Mapping[str, Mark]) -> Mark:
        trials = answers.outcome.trials.get(self.part.id, [])
        return mark_function(self.suite, trials, charged(self.key.section, earlier))

    def explain(self, mark: Mark) -> Explanation:
        return Explanation("On the example, your function gives", self.part.id)

    def solution(self) -> Solution | None:
        code = _code(self.key.section.problem, self.part.id)
        return Solution(code=code) if code else None


@_for_the_class
def _code(problem: Problem, id: str) -> str:
    return published_code(problem, next(part for part in problem.automatic if part.id == id))


@_for_the_class
def _example(suite: Suite) -> str:
    kind = suite.example.kind
    return render(
        "notebook/example.md",
        part=suite.part,
        arguments=suite.example.literals,
        form=kind.describe(),
        rounded=not kind.exact,
        result=kind.show(kind.rounded(suite.example.answer)),
    )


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
    return Calls([pickle.dumps(suite.example.arguments)], hidden)
