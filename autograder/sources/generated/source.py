"""An assignment's problems as questions, on any student's data."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

import msgspec
from msgspec.structs import replace

from biograde.autograder.marking.question import ProblemSet, Question, QuestionInfo
from biograde.autograder.problems import records
from biograde.autograder.problems.authoring import FunctionPart, Part, ValuePart, WrittenPart
from biograde.autograder.problems.data_tables import data_tables
from biograde.autograder.problems.exposition import Step
from biograde.autograder.problems.files import Contents, File, no_contents
from biograde.autograder.problems.key import Key
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.suite import Inputs, Suite
from biograde.autograder.problems.wording import with_data
from biograde.autograder.sources.generated.function import FunctionQuestion
from biograde.autograder.sources.generated.part_question import PartQuestion
from biograde.autograder.sources.generated.value import ValueQuestion
from biograde.autograder.sources.generated.written import WrittenQuestion

_KINDS: dict[type[Part], type[PartQuestion[Any]]] = {
    ValuePart: ValueQuestion,
    FunctionPart: FunctionQuestion,
    WrittenPart: WrittenQuestion,
}


def describe(*sections: Section) -> dict[str, QuestionInfo]:
    return {
        part.id: replace(_KINDS[type(part)].describe(section.problem, part), number=f"{n}.{place}")
        for n, section in enumerate(sections, 1)
        for place, part in enumerate(section.asked, 1)
    }


class GeneratedProblem:
    """One problem on the data of a key. Without `suites`, its functions can only be shown."""

    def __init__(
        self,
        key: Key,
        infos: Mapping[str, QuestionInfo] | None = None,
        suites: Mapping[str, Suite] = {},
    ) -> None:
        problem, infos = key.section.problem, infos or describe(key.section)
        self.name, self.title, self.credit = problem.name, problem.title, problem.credit
        self.questions: Sequence[Question] = [
            _KINDS[type(part)](infos[part.id], part, key, suites) for part in key.section.asked
        ]
        self._key = key

    def intro(self) -> str:
        problem = self._key.section.problem
        return with_data(problem.intro, self._key.data, f"the intro of {self.name}", problem.place)

    def data(self) -> Mapping[str, Any]:
        given = records.unpack(self._key.packed, self._key.contents)
        return {name: str(v) if isinstance(v, File) else v for name, v in given.items()}

    def files(self) -> Mapping[str, Callable[[], bytes]]:
        return {file.name: partial(self._key.contents, file.digest) for file in self._key.files}

    def data_source(self) -> str:
        return self._key.source

    def data_tables(self) -> Sequence[Step]:
        return data_tables(self._key.data)


class GeneratedSource:
    def __init__(
        self,
        sections: Sequence[Section],
        inputs: Mapping[str, Inputs],
        contents: Contents | None = None,
    ) -> None:
        """`contents` is None if no student has a file."""
        self.sections, self.questions = sections, describe(*sections)
        self._contents = contents or no_contents
        functions = [part for section in sections for part in section.asked_of(FunctionPart)]
        self.suites = {p.id: Suite(p, inputs[p.id]) for p in functions if p.id in inputs}
        self.without_inputs = [part.id for part in functions if part.id not in inputs]
        # Where everyone has the same data, they share one key. One with files may be large.
        self._problem = lru_cache(maxsize=len(sections) if contents else 64)(self._restore)

    def problem_set(self, variant: str, data: Mapping[str, msgspec.Raw]) -> ProblemSet:
        """`data` holds each problem's packed record."""
        sections = enumerate(self.sections)
        return ProblemSet(variant, [self._problem(n, bytes(data[s.name])) for n, s in sections])

    def _restore(self, place: int, packed: bytes) -> GeneratedProblem:
        key = Key(self.sections[place], msgspec.json.decode(packed), self._contents)
        return GeneratedProblem(key, self.questions, self.suites)
