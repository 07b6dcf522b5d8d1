"""What every kind of question can do. Nothing outside a kind asks which kind a question is."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from msgspec import Struct

from biograde.autograder.figures.figure import Figure
from biograde.autograder.marking.answers import Answers
from biograde.autograder.marking.marks import Mark
from biograde.autograder.notebook.conventions import AnswerCell
from biograde.autograder.notebook.writing import SelfCheck
from biograde.autograder.problems.exposition import Step
from biograde.autograder.sandbox.protocol import Calls, Read


class QuestionInfo(Struct, frozen=True):
    """What is the same for every student."""

    id: str
    title: str
    points: float
    problem: str = ""
    problem_title: str = ""
    wording: str = ""
    """The prompt before anyone's data is filled in."""
    label: str = ""
    """How a listing describes it, such as `function`."""
    hints: dict[str, str] = {}
    """By the name of the misconception."""
    by_hand: bool = False
    """Staff mark every answer."""
    rubric: dict[str, float] = {}
    """The items that staff start with, each with its share of the points."""
    number: str = ""
    """As the handout numbers it, such as `2.1`."""


@dataclass(frozen=True)
class AssignmentInfo:
    name: str
    title: str
    questions: Mapping[str, QuestionInfo]

    @cached_property
    def maximum(self) -> float:
        return sum(question.points for question in self.questions.values())


class Request(Struct, frozen=True):
    """What a question needs from a notebook."""

    steps: Sequence[Read] = ()
    """The sandbox does these where the question ends."""
    functions: Mapping[str, Calls] = {}
    prose_under: str | None = None
    """The prompt under which to collect what the student wrote."""
    figures: bool = False
    """Whether to keep the figures that the cells under the question draw."""
    barred: tuple[str, ...] = ()
    """Library routines that the answer may not rest on."""


@dataclass(frozen=True)
class Explanation:
    """How feedback presents a mark."""

    answer_label: str = "What we read"
    variable: str = ""
    """The name that was looked for, if there is one."""
    figure: Figure | None = None
    """A drawing of the student's own answer."""


@dataclass(frozen=True)
class Solution:
    steps: Sequence[Step] = ()
    answer: str = ""
    figure: Figure | None = None
    must_show: Sequence[str] = ()
    """What a full answer shows, where there is no one right answer."""
    code: str = ""
    """Python that answers the question."""


class Question(Protocol):
    """One question, on one student's data."""

    @property
    def info(self) -> QuestionInfo: ...

    def prompt(self) -> str:
        """Markdown, the same in notebooks, problem sheets and feedback."""

    def instruction(self) -> str:
        """What to hand in, and in what form. Markdown."""

    def answer_cell(self) -> AnswerCell: ...

    def self_check(self) -> SelfCheck | None: ...

    def typed_form(self) -> str | None:
        """What to type into a field as the answer. None if it cannot be typed."""

    def request(self) -> Request: ...

    def mark(self, answers: Answers, earlier: Mapping[str, Mark]) -> Mark:
        """An error in the question's own code gives a grader fault, and is never raised."""

    def explain(self, mark: Mark) -> Explanation: ...

    def solution(self) -> Solution | None: ...


class ProblemVariant(Protocol):
    """One problem on one student's data."""

    @property
    def name(self) -> str: ...

    @property
    def title(self) -> str: ...

    @property
    def credit(self) -> str: ...

    @property
    def questions(self) -> Sequence[Question]: ...

    def intro(self) -> str: ...

    def data(self) -> Mapping[str, Any]:
        """The variables that the student is given."""

    def data_source(self) -> str:
        """The same, as a notebook holds them."""

    def data_tables(self) -> Sequence[Step]:
        """The same, to be read: each variable's name, with its value or a labelled table."""

    def files(self) -> Mapping[str, Callable[[], bytes]]:
        """What lies beside the notebook, by name. Each is read when it is called."""


@dataclass(frozen=True)
class ProblemSet:
    """All that one student is asked."""

    variant: str
    problems: Sequence[ProblemVariant]

    def questions(self) -> Iterator[Question]:
        return (question for problem in self.problems for question in problem.questions)

    def files(self) -> dict[str, Callable[[], bytes]]:
        return {name: read for problem in self.problems for name, read in problem.files().items()}
