"""When an attempt was handed in, and whether it came before another, as far as is known."""

import math
from collections.abc import Sequence

from biograde.autograder.scoring.attempts import PORTAL, Attempt

MINUTE = 60
"""Moodle's worksheet gives no seconds."""
ANY_PLACE = "*"
"""Format 1 kept no places, so its files have this, followed by their source."""


def possible_times(attempt: Attempt) -> list[float]:
    """None, one, or two that disagree."""
    own, listed = attempt.submitted_at, attempt.listed_at
    if listed is None or attempt.timed_by_staff or is_superseded_in_moodle(attempt):
        return [] if own is None else [own]
    if own is None:  # It may be the time of a later upload, so it is only a bound.
        return []
    if listed > own + MINUTE:  # They pressed Submit some time after the upload.
        return [listed]
    return [listed, own] if listed < own - 2 * MINUTE else [own]


def is_superseded_in_moodle(attempt: Attempt) -> bool:
    """Whether the worksheet's time may be that of work which came after our download."""
    known_until = attempt.taken_after or attempt.submitted_at or attempt.received_at
    return attempt.listed_at is not None and attempt.listed_at > known_until + MINUTE


def earliest(attempt: Attempt, due: float | None) -> float:
    if times := possible_times(attempt):
        return times[0]
    return due if attempt.late and due is not None else -math.inf


def latest(attempt: Attempt) -> float:
    times = possible_times(attempt)
    if times:
        return times[-1]
    return min(max(attempt.received_at, attempt.placed_at), attempt.listed_at or math.inf)


def came_before(first: Attempt, second: Attempt, due: float | None) -> bool:
    """False where the evidence does not say."""
    one_account = bool(first.account) and first.account == second.account
    if (first.sure and second.sure) or one_account:
        if first.upload and second.upload and first.upload != second.upload:
            return first.upload < second.upload
        if latest(first) < earliest(second, due):
            return True
        if latest(second) < earliest(first, due):
            return False
        if first.listed_at and not first.submitted_at and second.submitted_at and one_account:
            return first.listed_at <= second.submitted_at + MINUTE
        if first.channel == second.channel == PORTAL:
            return first.id < second.id
    if places := [place for place in first.places if not place.startswith(ANY_PLACE)]:
        if all(first.places[place] < second.places.get(place, 0) for place in places):
            return True
    elif ANY_PLACE + second.source in first.places.keys() - second.places.keys():
        return True
    return first.entry == second.entry and "" < first.exported < second.exported


def the_latest(attempts: Sequence[Attempt], due: float | None) -> list[Attempt]:
    """Those that no other is known to follow. If the evidence contradicts itself, all."""
    found = [
        one
        for one in attempts
        if not any(came_before(one, other, due) for other in attempts if other is not one)
    ]
    return found or list(attempts)


def in_order(attempts: Sequence[Attempt], due: float | None) -> list[Attempt]:
    """For showing: by the evidence where there is any, and else as they were collected."""
    left, ordered = sorted(attempts, key=lambda each: each.since), []
    while left:
        ordered.append(last := the_latest(left, due)[-1])
        left.remove(last)
    return ordered[::-1]
