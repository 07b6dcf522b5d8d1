"""Prompts and introductions, with a student's data filled in."""

from typing import Any

from biograde.autograder.errors import InputError
from biograde.autograder.problems.records import fields_of
from biograde.autograder.rendering import fill


def with_data(text: str, data: Any, what: str, place: str) -> str:
    """`what` and `place` are for the message, if the text is no sound template."""
    if "{{" not in text and "{%" not in text:
        return text
    fields = fields_of(data)
    try:
        return fill(text, {"data": data, **fields})
    except Exception as error:
        raise InputError(
            f"{place}: {what} cannot be filled in: {error}. Between {{{{ and }}}} it can use "
            f"data and its fields, {', '.join(fields)}. In mathematics, write {{ {{ for two braces."
        ) from None
