"""What one answer to a part earns. Values, and a function's results, are judged alike."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

from biograde.autograder.answers.kind import Kind, Unreadable
from biograde.autograder.answers.plain import to_plain_unbounded
from biograde.autograder.problems import forms
from biograde.autograder.problems.blame import AuthorError, on_behalf_of, run_hook
from biograde.autograder.problems.hooks import Solver, signature
from biograde.autograder.problems.misconceptions import WrongSolution
from biograde.autograder.problems.parts import AutomaticPart
from biograde.autograder.problems.records import fields_of
from biograde.autograder.problems.rejection import Rejected
from biograde.autograder.problems.respelling import Vocabulary, respelt
from biograde.autograder.problems.shapes import leaves


class Judge:
    """One part on one record: a student's data, or a case. Answers are in standard form."""

    part: AutomaticPart
    kind: Kind
    data: Any

    def call(self, hook: Solver) -> Any:
        """Call a hook that takes the solution's parameters."""
        raise NotImplementedError

    def standard(self, value: Any) -> Any:
        return self.kind.read(to_plain_unbounded(value))

    @cached_property
    def returned(self) -> Any:
        """The answer as the solution returns it."""
        try:
            return self.call(self.part.solve)
        except Rejected as error:
            error.part = self.part.id
            raise

    @cached_property
    def answer(self) -> Any:
        return self._read_from(self.part.solve, self.returned)

    def _read_from(self, hook: Solver, value: Any) -> Any:
        with on_behalf_of(hook, self.part.id):
            plain = to_plain_unbounded(value)
            # A named tuple has names, but its order is fixed.
            listed = list(plain.values()) if hasattr(value, "_fields") else plain
            try:
                if not (trouble := self.kind.misfit(listed)):
                    return self.kind.read(plain)
            except Unreadable as error:
                trouble = (
                    f"does not fit its type, {type(self.kind).__name__}. {error} Return "
                    f"{self.kind.describe()}, or choose another answer type"
                )
            raise AuthorError(f"the answer to {self.part.id} {trouble}.")

    @cached_property
    def alternatives(self) -> Sequence[Any]:
        hook = self.part.alternatives
        return [self._read_from(hook, value) for value in self.all_from(hook)] if hook else []

    def all_from(self, hook: Solver) -> list[Any]:
        """What a hook yields that takes the solution's parameters."""
        with on_behalf_of(hook, self.part.id):
            return list(self.call(hook))

    def for_author(self, value: Any, annotation: Any) -> Any:
        """An answer as the solution would return it, unless a hook is annotated otherwise."""
        if not isinstance(value, list | dict) or forms.fits(value, annotation):
            return value
        return forms.like(value, self.returned) if self._can_be_reshaped else value

    @cached_property
    def _can_be_reshaped(self) -> bool:
        """Not where the standard form is laid out otherwise, as a graph's may be."""
        try:
            return bool(self.standard(forms.like(self.answer, self.returned)) == self.answer)
        except (TypeError, ValueError):
            return False

    def show_to(self, hook: Solver, given: Any) -> Any:
        """Call a hook that takes the data and an answer."""
        answer = self.for_author(given, forms.declared_type(hook, 1))
        return run_hook(hook, self.part.id, (self.data, answer))

    def credit(self, given: Any) -> float:
        best = self.kind.credit(given, self.answer)
        if best == 1 or self.is_accepted(given):
            return 1.0
        best = max([best, *(self.kind.credit(given, other) for other in self.alternatives)])
        return best if best == 1 or not self.part.checker or self._counts_by_entry(given) else 0.0

    def _counts_by_entry(self, refused: Any) -> bool:
        """Numbers and a set's members stand alone. One row of an alignment is no half answer."""
        numeric = not any(isinstance(entry, str) for entry in leaves(self.answer))
        alone = isinstance(self.answer, set) or (numeric and not isinstance(self.answer, tuple))
        return alone and not self.kind.flaw(refused)

    def differences(self, given: Any) -> str:
        """With several right answers, to differ from the solution's own is no mistake."""
        several = self.part.checker or self.part.alternatives
        return "" if several else self.kind.differences(given, self.answer)

    def is_accepted(self, given: Any) -> bool:
        return bool(self.part.checker and self.ask(self.part.checker, given))

    def is_explained(self, given: Any, mistake: WrongSolution, wrong: Any) -> bool:
        """Whether the answer shows the mistake, whose own answer here is `wrong`."""
        kind = mistake.kind.for_data(self.data) if mistake.kind else self.kind
        return kind.credit(given, wrong) == 1 or self.is_accepted_under(mistake, given)

    def is_accepted_under(self, mistake: WrongSolution, given: Any) -> bool:
        """Whether the answer is right by the mistake's rules, under any tie-break."""
        checker = self.part.checker
        if not checker or not mistake.rules or mistake.rules.keys() - signature(checker).rules:
            return False
        return bool(self.ask(partial(checker, **mistake.rules), given))

    def ask(self, judge: Solver, given: Any) -> Any:
        """An author's judge sees only whole answers, and may refuse one with `require`."""
        if self.kind.flaw(given):
            return 0
        # Most answers hold no words, and for them the data is not searched.
        given = respelt(self.kind, given, lambda word: self._vocabulary.spell(word))
        try:
            return 0 if self.kind.flaw(given) else self.show_to(judge, given)
        except Rejected:
            return 0

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.answer, list(fields_of(self.data).values()))
