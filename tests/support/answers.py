"""Answers marked by their type alone, as they come from a notebook."""

import json

from hypothesis import settings

from biograde.autograder.answers.kind import Unreadable
from biograde.autograder.answers.plain import to_plain

seeded = settings(derandomize=True, deadline=None, max_examples=25, database=None)


def read(kind, value):
    """What is read can be stored, and reads as the same again."""
    found = kind.read(json.loads(json.dumps(to_plain(value))))
    assert kind.read(to_plain(found)) == found
    return found


def credit(kind, answer, expected):
    wanted = read(kind, expected)
    try:
        return kind.credit(read(kind, answer), wanted)
    except Unreadable:
        return 0


def short_of_full(kind, spellings, expected):
    """The places of the spellings that lose marks."""
    return [n for n, spelling in enumerate(spellings) if credit(kind, spelling, expected) < 1]


def differences(kind, answer, expected):
    return kind.differences(read(kind, answer), read(kind, expected))
