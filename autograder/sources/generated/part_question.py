"""What the kinds of question that a problem's parts become have in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic

from msgspec.structs import replace

from biograde.autograder.marking.answers import Answers
from biograde.autograder.marking.marks import Mark, Verdict
from biograde.autograder.marking.question import Explanation, QuestionInfo, Request, Solution
from biograde.autograder.notebook.conventions import AnswerCell
from biograde.autograder.notebook.writing import SelfCheck
from biograde.autograder.problems.authoring import Problem
from biograde.autograder.problems.blame import blame
from biograde.autograder.problems.hooks import signature
from biograde.autograder.problems.key import Key
from biograde.autograder.problems.parts import P, Part, ValuePart
from biograde.autograder.problems.suite import Suite
from biograde.autograder.problems.wording import with_data
from biograde.autograder.sources.generated.restricted import judged_unaided


def _hints(problem: Problem, id: str) -> dict[str, str]:
    """A mistake can be carried into a part from those that it follows, or with a rule."""
    part = problem.parts[id]
    carried = {name: hint for each in part.follows for name, hint in _hints(problem, each).items()}
    rules = signature(part.solve).rules if isinstance(part, ValuePart) else ()
    shared = {each.name: each.hint for each in problem.misconceptions if each.rules.keys() & rules}
    hints = carried | shared | {wrong.name: wrong.hint for wrong in part.wrong_solutions}
    renamed = (each for each in problem.misconceptions if each.formerly and each.name in hints)
    return hints | {each.formerly: each.hint for each in renamed}


@dataclass
class PartQuestion(ABC, Generic[P]):
    info: QuestionInfo
    part: P
    key: Key
    suites: Mapping[str, Suite]

    @classmethod
    def describe(cls, problem: Problem, part: P) -> QuestionInfo:
        hints = _hints(problem, part.id)
        return QuestionInfo(
            part.id, part.title, part.points, problem.name, problem.title, part.prompt, hints=hints
        )

    def prompt(self) -> str:
        section = self.key.section
        steps = (section.parts[id] for id in section.unasked_steps.get(self.part.id, ()))
        lead_in = "".join(f"*A step that is not marked:* {self._filled(s)}\n\n" for s in steps)
        paragraphs = lead_in + self._filled(self.part), self.part.restrictions.in_words()
        return "\n\n".join(filter(None, paragraphs))

    def _filled(self, part: Part) -> str:
        place = part.reworded_at or part.place
        return with_data(part.prompt, self.key.data, f"the prompt of {part.id}", place)

    def instruction(self) -> str:
        return ""

    @abstractmethod
    def answer_cell(self) -> AnswerCell: ...

    def self_check(self) -> SelfCheck | None:
        return None

    def typed_form(self) -> str | None:
        return None

    @abstractmethod
    def request(self) -> Request: ...

    def mark(self, answers: Answers, earlier: Mapping[str, Mark]) -> Mark:
        try:
            mark = judged_unaided(self.part.id, answers, lambda each: self._judge(each, earlier))
        except Exception as error:
            mark = Mark(Verdict.FAULT, fault=blame(error, self.key.section.problem.source))
        return replace(mark, digest=self._digest(answers))

    @abstractmethod
    def _judge(self, answers: Answers, earlier: Mapping[str, Mark]) -> Mark: ...

    def _digest(self, answers: Answers) -> str:
        return answers.code_digest(self.part.id)

    def explain(self, mark: Mark) -> Explanation:
        return Explanation()

    def solution(self) -> Solution | None:
        return None
