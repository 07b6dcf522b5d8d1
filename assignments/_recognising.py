"""Name a mistake by a test of the answer, where no one wrong answer can stand for it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

from biograde import AnswerType


@dataclass(frozen=True)
class RecognisedBy(AnswerType):
    """The `kind` of a misconception. `test` takes the data and an answer, which may be flawed."""

    test: Callable[[Any, Any], bool]
    data: Any = None

    def for_data(self, data: Any) -> Self:
        return replace(self, data=data)

    def read(self, value: Any) -> Any:
        return value

    def describe(self) -> str:
        return "an answer that the part's own type has read"

    def credit(self, given: Any, expected: Any) -> float:
        return float(self.test(self.data, given))
