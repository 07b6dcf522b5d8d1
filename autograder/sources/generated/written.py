"""A question that staff mark. It is answered in words, with a plot or with code."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from biograde.autograder.fingerprint import fingerprint
from biograde.autograder.marking.answers import Answers
from biograde.autograder.marking.marks import Mark, Verdict, best
from biograde.autograder.marking.question import Explanation, QuestionInfo, Request, Solution
from biograde.autograder.markup.pictures import address_of
from biograde.autograder.notebook.conventions import CODE_CELL, TEXT_CELL, AnswerCell
from biograde.autograder.notebook.showing import joined
from biograde.autograder.notebook.written import Written
from biograde.autograder.problems.authoring import Problem, WrittenPart
from biograde.autograder.sources.generated.part_question import PartQuestion

_NOT_IN_PLACE = "No answer stands under this question, so staff will look through the notebook."
_INSTRUCTIONS = {
    "words": "",
    "plot": "Draw it with matplotlib in the cell below. Staff mark the figure that your code draws "
    "when it is graded.",
    "code": "Staff will read and mark the code in the cell below.",
}


class WrittenQuestion(PartQuestion[WrittenPart]):
    @classmethod
    def describe(cls, problem: Problem, part: WrittenPart) -> QuestionInfo:
        label = "written" if part.form == "words" else part.form
        info = super().describe(problem, part)
        return replace(info, label=label, by_hand=True, rubric=dict(part.rubric))

    def instruction(self) -> str:
        return _INSTRUCTIONS[self.part.form]

    def answer_cell(self) -> AnswerCell:
        return TEXT_CELL if self.part.form == "words" else CODE_CELL

    def request(self) -> Request:
        return Request(prose_under=self.prompt(), figures=True)

    def _written(self, answers: Answers) -> Written:
        return answers.written.get(self.part.id, Written("", in_place=False))

    def _figures(self, answers: Answers) -> list[str]:
        return [address_of(figure) for figure in answers.outcome.figures.get(self.part.id, ())]

    def _judge(self, answers: Answers, earlier: Mapping[str, Mark]) -> Mark:
        written = self._written(answers)
        if not written.in_place:
            note = _NOT_IN_PLACE
            return Mark(Verdict.AWAITING, shown=written.text, form=note, check=note)
        if not written.text:
            return best([])
        figures = self._figures(answers)
        drawn = "\n\n".join(f"![Figure {n}]({address})" for n, address in enumerate(figures, 1))
        notes = " ".join(self._notes(written, figures))
        # templates/answer.html keeps these apart, so that nobody can pass one off as another.
        more = {
            "notes": notes,
            "drawn": drawn,
            "outputs": "" if self.part.form == "plot" else written.outputs,
            "elsewhere": written.elsewhere,
        }
        answer = more | {"text": written.text} if any(more.values()) else None
        return Mark(Verdict.AWAITING, 0.0, answer, joined([written.text, drawn]), check=notes)

    def _notes(self, written: Written, figures: Sequence[str]) -> Iterator[str]:
        if self.part.form == "plot" and not figures:
            yield "The code under this question drew no matplotlib figure when it was graded."
        if written.missing:
            yield (
                f"A picture cannot be shown ({'; '.join(written.missing)}). Use a format that "
                "browsers show, such as PNG, pasted into the cell or handed in with the notebook."
            )

    def _digest(self, answers: Answers) -> str:
        written, figures = self._written(answers).identity, self._figures(answers)
        return fingerprint(written, figures) if figures else written

    def explain(self, mark: Mark) -> Explanation:
        return Explanation("Elsewhere in your notebook" if mark.form else "Your answer")

    def solution(self) -> Solution:
        return Solution(must_show=[text for text, share in self.info.rubric.items() if share > 0])
