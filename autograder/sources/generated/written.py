"""A question that is answered in words, and marked by staff."""

from collections.abc import Mapping

from msgspec.structs import replace

from biograde.autograder.fingerprint import fingerprint
from biograde.autograder.marking.answers import Answers
from biograde.autograder.marking.marks import Mark, Verdict, best
from biograde.autograder.marking.question import QuestionInfo, Request, Solution
from biograde.autograder.notebook.conventions import TEXT_CELL, AnswerCell
from biograde.autograder.notebook.written import Written
from biograde.autograder.problems.authoring import Problem, WrittenPart
from biograde.autograder.sources.generated.part_question import PartQuestion

_NOT_IN_PLACE = "No answer stands under this question, so staff will look through the notebook."


class WrittenQuestion(PartQuestion[WrittenPart]):
    @classmethod
    def describe(cls, problem: Problem, part: WrittenPart) -> QuestionInfo:
        info = super().describe(problem, part)
        return replace(info, label="written", by_hand=True, rubric=dict(part.rubric))

    def answer_cell(self) -> AnswerCell:
        return TEXT_CELL

    def request(self) -> Request:
        return Request(prose_under=self.prompt())

    def _written(self, answers: Answers) -> Written:
        return answers.written.get(self.part.id, Written("", in_place=False))

    def _judge(self, answers: Answers, earlier: Mapping[str, Mark]) -> Mark:
        written = self._written(answers)
        if not written.in_place:
            note = _NOT_IN_PLACE
            return Mark(Verdict.AWAITING, shown=written.text, form=note, check=note)
        return Mark(Verdict.AWAITING, shown=written.text) if written.text else best([])

    def _digest(self, answers: Answers) -> str:
        return fingerprint(self._written(answers).text.split())

    def solution(self) -> Solution:
        return Solution(must_show=list(self.part.rubric))
