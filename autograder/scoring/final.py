"""The score that a student gets: that of the attempt which counts, unless that is in doubt."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from biograde.autograder.marking.marks import MarkedWork
from biograde.autograder.scoring import counting, evidence
from biograde.autograder.scoring.attempts import Attempt
from biograde.autograder.scoring.history import StudentHistory
from biograde.autograder.scoring.scores import Hold, Rules, Score, Status, score_attempt
from biograde.autograder.student import Student

WorkOf = Callable[[Attempt], MarkedWork | None]
"""It gives None for an attempt that has no marks for the present settings."""


class _Range(NamedTuple):
    """An attempt's scores with the least and with the most lateness that the evidence allows."""

    high: Score
    low: Score


def final_score(rules: Rules, student: Student, history: StudentHistory, work_of: WorkOf) -> Score:
    if not history.attempts:
        return Score(student, Status.MISSING, history.extension, history.override)
    works: dict[int, MarkedWork | None] = {}

    def work(attempt: Attempt) -> MarkedWork | None:
        if attempt.id not in works:
            works[attempt.id] = work_of(attempt)
        return works[attempt.id]

    def is_blank(attempt: Attempt) -> bool:
        return (marks := work(attempt)) is not None and marks.blank

    def scored(attempt: Attempt) -> _Range:
        fewest, most = rules.policy.days_late(attempt, history.extension)
        high = score_attempt(rules, student, history, attempt, work(attempt), fewest)
        if rules.policy.share_lost(fewest) == rules.policy.share_lost(most):
            return _Range(high, high)
        return _Range(high, score_attempt(rules, student, history, attempt, work(attempt), most))

    ranges = [scored(each) for each in counting.contenders(history, rules.policy, is_blank)]
    score = _overridden(_decided(rules, history, ranges), history, is_blank)
    if len(history.attempts) == 1 or score.attempt is None:
        return score
    flawed = counting.passed_over(history, score.attempt, rules.policy, is_blank)
    return replace(score, passed_over=tuple(flawed))


def _decided(rules: Rules, history: StudentHistory, ranges: Sequence[_Range]) -> Score:
    for status in (Status.UNGRADED, Status.FAULT):
        if unfinished := [each.high for each in ranges if each.high.status is status]:
            return unfinished[-1]
    highs, lows = [each.high for each in ranges], [each.low for each in ranges]
    senders = {a.sure or a.account or a.source for each in highs if (a := each.attempt)}
    if rules.policy.best_counts and len(senders) == 1:
        highs, lows = [_best(highs)], [_best(lows)]
    score = max(reversed(highs), key=lambda each: bool(each.attempt and each.attempt.sure))
    if any(_differ(score, other) for other in highs):
        rivals = tuple(each.attempt.id for each in highs if each.attempt)
        return replace(score, status=Status.HELD, hold=Hold.ORDER, rivals=rivals)
    if _lacks_work(rules, history):
        return replace(score, status=Status.HELD, hold=Hold.UNCOLLECTED)
    if any(_differ(score, other) for other in lows):
        unsure = (r.high.attempt for r in ranges if r.high is not r.low)
        rivals = tuple(attempt.id for attempt in unsure if attempt)
        return replace(score, status=Status.HELD, hold=Hold.LATENESS, rivals=rivals)
    return score


def _best(scores: Sequence[Score]) -> Score:
    """Once the leader is fully marked, one that marking could lift above it takes its turn."""

    def within_reach(score: Score) -> float:
        unmarked = sum(s.question.points for s in score.questions.values() if s.points is None)
        return (score.total or 0) + unmarked * (1 - score.share_lost)

    leader = max(reversed(scores), key=lambda score: score.total or 0)
    return max([leader, *scores], key=within_reach) if leader.settled else leader


def _differ(one: Score, other: Score) -> bool:
    """Equal totals so far can still part, if the answers that await marking or the penalties do."""

    def unmarked(score: Score) -> dict[str, str]:
        return {id: s.mark.digest for id, s in score.questions.items() if s.points is None}

    if one is other:
        return False
    if one.total != other.total or unmarked(one) != unmarked(other):
        return True
    return bool(unmarked(one)) and one.share_lost != other.share_lost


def _lacks_work(rules: Rules, history: StudentHistory) -> bool:
    def is_answered(listed_at: float) -> bool:
        times = (evidence.earliest(each, rules.policy.due) for each in history.attempts)
        return max(times) >= listed_at - evidence.MINUTE

    return any(
        each.listed_at
        and each.listed_since > history.chosen_since
        and evidence.is_superseded_in_moodle(each)
        and not is_answered(each.listed_at)
        for each in history.attempts
    )


def _overridden(score: Score, history: StudentHistory, is_blank: counting.IsBlank) -> Score:
    """An override ends every doubt about the work that staff had before them, and no other."""
    if (override := history.override) is None:
        return score
    candidates = {*score.rivals, score.attempt and score.attempt.id}
    unseen = [
        each
        for each in history.attempts
        if each.id in candidates and each.arrived > history.override_since
        if not each.unreadable and not is_blank(each)
    ]
    if unseen and score.total != override.total:
        if score.status is Status.UNGRADED:
            return score
        return replace(score, status=Status.HELD, hold=Hold.OVERRIDE, override=override)
    status = score.status
    if status is Status.HELD:
        unmarked = any(each.points is None for each in score.questions.values())
        status = Status.AWAITING if unmarked else Status.GRADED
    return replace(score, status=status, override=override, hold=None)
