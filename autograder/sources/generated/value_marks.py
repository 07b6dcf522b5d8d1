"""Mark the parts that ask for a value."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from biograde.autograder.answers.kind import Kind, Unreadable, clip
from biograde.autograder.answers.plain import to_plain_unbounded
from biograde.autograder.answers.printed.digits import as_written
from biograde.autograder.marking.marks import MAX_SHOWN, Mark, Verdict, best
from biograde.autograder.problems.key import Key, PartKey
from biograde.autograder.problems.misconceptions import Misconception, WrongSolution
from biograde.autograder.problems.parts import ValuePart
from biograde.autograder.problems.records import fields_of
from biograde.autograder.sources.generated.allowance import allowance, charged
from biograde.autograder.sources.generated.effort import is_copied, is_guessable, is_trivial

FEW_DIGITS = "It is right as far as it goes, but has fewer digits than were asked for."


class _Judgement(NamedTuple):
    verdict: Verdict
    credit: float
    mistakes: list[WrongSolution]
    basis: PartKey
    """The question on which the answer did best: the key's, or one from earlier answers."""


def mark_value(
    key: Key, part_id: str, readings: Sequence[Any], before: Mapping[str, Mark], decimals: int = 0
) -> Mark:
    """The better of a variable's readings, or the last readable one if it could be guessed.

    If it was printed to so many `decimals`, no more are asked of it.
    """
    part_key = key[part_id]
    if decimals:
        part_key = replace(part_key, kind=as_written(part_key.kind, decimals))
    marked = ((v, _mark_reading(key, part_key, v, before)) for v in readings if v is not None)
    # An empty dict or a row of dots is no answer, unless it is the right one.
    marks = [mark for value, mark in marked if mark.verdict == Verdict.CORRECT or not _blank(value)]
    readable = [mark for mark in marks if mark.verdict != Verdict.UNREADABLE]
    if readable and key[part_id].kind.chance:
        return best(readable[-1:])
    return best(marks)


def _blank(value: Any) -> bool:
    if isinstance(value, list | dict):
        # An empty container can be the right answer.
        return bool(value) and all(
            map(_blank, value.values() if isinstance(value, dict) else value)
        )
    return value is None or (isinstance(value, str) and not value.strip(" .…\n"))


def _mark_reading(key: Key, part_key: PartKey, value: Any, before: Mapping[str, Mark]) -> Mark:
    kind = part_key.kind
    try:
        given = kind.read(value)
    except Unreadable as error:
        return Mark(Verdict.UNREADABLE, form=str(error), check=str(error))
    flaw = kind.flaw(given)
    judged = _judge(key, part_key, given, before)
    verdict, credit, mistakes, _ = judged
    return Mark(
        verdict,
        float(credit),
        answer=to_plain_unbounded(given),
        shown=clip(kind.show(given), MAX_SHOWN),
        form=flaw if credit < 1 else "",
        detail=_detail(part_key, given, judged) if credit < 1 else "",
        check=flaw,
        rounded=printed(kind, given) if verdict != Verdict.CORRECT else "",
        misconceptions=tuple(mistake.name for mistake in mistakes),
    )


def _detail(part_key: PartKey, given: Any, judged: _Judgement) -> str:
    kind, basis = part_key.kind, judged.basis
    may_be_short = not (judged.mistakes or kind.exact or is_trivial(given))
    if may_be_short and replace(basis, kind=as_written(kind)).credit(given) == 1:
        return FEW_DIGITS
    differences = basis.differences(given)
    is_own = differences and differences != part_key.differences(given)
    return f"Going by your own earlier answers: {differences}" if is_own else differences


def printed(kind: Kind, value: Any) -> str:
    """The same text for two answers that agree to the precision asked for."""
    return clip(kind.show(kind.rounded(value)), 400)


def _judge(key: Key, part_key: PartKey, given: Any, before: Mapping[str, Mark]) -> _Judgement:
    credit, basis, questions = part_key.credit(given), part_key, [part_key]
    if credit == 1:
        return _Judgement(Verdict.CORRECT, 1.0, [], basis)
    mistakes = part_key.diagnose(given)
    for own, verdict in _from_own_answers(key, part_key, before):
        # The solution was not written for a student's values; where it fails, nothing follows.
        with suppress(Exception), np.errstate(all="raise"):
            if verdict == Verdict.FOLLOWS and not _qualifies(own):
                continue
            own_credit = own.credit(given)
            if own_credit == 1:
                return _Judgement(verdict, 1.0, [], own)
            if own_credit > credit:
                credit, basis = own_credit, own
            questions.append(own)
            mistakes = mistakes or own.diagnose(given)
    made = _worked_mistakes(key, before)
    repeated = filter(None, (each.diagnose_repeated(given, made) for each in questions))
    if not (mistakes := mistakes or part_key.diagnose_carried(given) or next(repeated, [])):
        return _Judgement(Verdict.PARTLY if credit else Verdict.WRONG, credit, [], basis)
    # A student who has shown a mistake at work may well come to an empty list by it.
    is_idle = is_trivial(given) and not {m.name for m in made} & {m.name for m in mistakes}
    least = allowance(mistakes, charged(key.section, before))
    if least > credit and not (
        is_idle
        or (part_key.kind.chance and is_guessable(part_key.kind, given))
        or is_copied(given, fields_of(part_key.data).values())
    ):
        credit = least
    return _Judgement(Verdict.MISCONCEPTION, credit, mistakes, basis)


def _worked_mistakes(key: Key, before: Mapping[str, Mark]) -> list[Misconception]:
    """The mistakes that this problem's earlier answers show, where those took work."""
    names = {
        name
        for part in key.section.asked_of(ValuePart)
        if (mark := before.get(part.id)) and mark.misconceptions
        if not (is_trivial(mark.answer) or is_guessable(key.kind(part), mark.answer))
        for name in mark.misconceptions
    }
    return [each for each in key.section.problem.misconceptions if each.name in names]


def _from_own_answers(
    key: Key, part_key: PartKey, before: Mapping[str, Mark]
) -> Iterator[tuple[PartKey, Verdict]]:
    """The question again, for each way that the student may have used their earlier answers."""
    options = [_earlier_values(key, key[name], before.get(name)) for name in part_key.part.follows]
    combinations = list(itertools.product(*options))[1:]
    for chosen in sorted(combinations, key=lambda c: not all(right for _, right in c)):
        verdict = Verdict.CORRECT if all(right for _, right in chosen) else Verdict.FOLLOWS
        yield part_key.given([value for value, _ in chosen]), verdict


def _earlier_values(key: Key, earlier: PartKey, mark: Mark | None) -> list[tuple[Any, bool]]:
    """Values that may have been carried forward, the key's first, and whether each is right."""
    values = [(earlier.answer, True), (earlier.kind.rounded(earlier.answer), True)]
    if mark is not None and mark.answer is not None and not mark.form:
        own = earlier.kind.read(mark.answer)
        right = mark.verdict == Verdict.CORRECT
        if right or not (_took_no_work(earlier, own)):
            values += [(own, right), (earlier.kind.rounded(own), right)]
            # They may have written the value rounded, and gone on with it unrounded.
            values += [(earlier.mistakes[m], False) for m in earlier.diagnose(own) if not right]
    return [value for place, value in enumerate(values) if value not in values[:place]]


def _qualifies(own: PartKey) -> bool:
    return own.part.qualifier is None or bool(own.call(own.part.qualifier))


def _took_no_work(part_key: PartKey, value: Any) -> bool:
    copied = is_copied(value, fields_of(part_key.data).values())
    return copied or (is_trivial(value) and not is_trivial(part_key.answer))
