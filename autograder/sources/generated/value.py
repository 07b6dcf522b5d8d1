"""A question that is answered by assigning a variable."""

from collections.abc import Mapping
from contextlib import suppress

from biograde.autograder.answers.carried import source_of
from biograde.autograder.answers.kind import clip
from biograde.autograder.marking.answers import Answers
from biograde.autograder.marking.marks import Mark
from biograde.autograder.marking.question import Explanation, Request, Solution
from biograde.autograder.notebook.conventions import AnswerCell, starter_cell, variable_cell
from biograde.autograder.notebook.writing import SelfCheck
from biograde.autograder.problems.authoring import Rejected, ValuePart
from biograde.autograder.problems.exposition import MAX_ROWS, Step
from biograde.autograder.sandbox.protocol import Read
from biograde.autograder.sources.generated.part_question import PartQuestion
from biograde.autograder.sources.generated.value_marks import mark_value

MAX_ANSWER = 4000
_AS_A_WHOLE = " It is marked as a whole, so every entry must be right."


class ValueQuestion(PartQuestion[ValuePart]):
    def instruction(self) -> str:
        is_whole = not getattr(self.part.kind, "partial", True)
        return f"Set `{self.part.id}` to {self.typed_form()}." + _AS_A_WHOLE * is_whole

    def answer_cell(self) -> AnswerCell:
        return starter_cell(self.part.starter) if self.part.starter else variable_cell(self.part.id)

    def self_check(self) -> SelfCheck:
        return source_of(self.key.kind(self.part)), None

    def typed_form(self) -> str:
        return self.key.kind(self.part).describe()

    def request(self) -> Request:
        return Request([Read(self.part.id)], barred=self.part.restrictions.without)

    def _judge(self, answers: Answers, earlier: Mapping[str, Mark]) -> Mark:
        readings = answers.outcome.values.get(self.part.id, [])
        decimals = answers.decimals.get(self.part.id, 0)
        return mark_value(self.key, self.part.id, readings, earlier, decimals)

    def explain(self, mark: Mark) -> Explanation:
        part, figure = self.part, None
        if part.drawing and mark.answer is not None and not mark.form:
            # A drawing was not made for every value that a student can give, and is a courtesy.
            with suppress(Exception):
                part_key = self.key[part.id]
                figure = part_key.show_to(part.drawing, part_key.kind.read(mark.answer))
        return Explanation(variable=part.id, figure=figure)

    def solution(self) -> Solution:
        part = self.part
        try:
            part_key = self.key[part.id]
            answer = part_key.answer
        except Rejected as error:
            return Solution([Step(f"This part needs {error}.")])
        return Solution(
            part_key.all_from(part.steps) if part.steps else [],
            _shortened(part_key.kind.show(answer)),
            part_key.show_to(part.drawing, answer) if part.drawing else None,
        )


def _shortened(answer: str) -> str:
    lines = clip(answer, MAX_ANSWER).split("\n")
    return "\n".join(lines[:MAX_ROWS] + ["…"] * (len(lines) > MAX_ROWS))
