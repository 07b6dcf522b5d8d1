"""Keep a student's name out of an answer that is marked without names."""

import re

from biograde.autograder.student import Student

_NAME_LINE = r"^(?P<label>[\W_]{0,9}(?:(?:student|full|my) )?(?:name|id|author|e-?mail)[*_ ]*:).*"
_SHORTEST = 5
"""A shorter id could be a number or a word of the answer, and so could one part of a name."""


def without_name(text: str, student: Student | None) -> str:
    if student is None:
        return text
    words = re.findall(r"\w+", student.name)
    orders = [words, words[-1:] + words[:-1], words[1:] + words[:1]] if words[1:] else []
    spellings = [r"[\W_]{1,3}".join(order) for order in orders]
    known = student.email, student.id, *student.identifiers.values()
    spellings += [re.escape(each) for each in known if len(each) >= _SHORTEST]
    pattern = "|".join([_NAME_LINE, *(rf"(?<![\w.]){each}(?!\w)" for each in spellings)])
    return re.sub(
        pattern, lambda found: f"{found['label'] or ''} ▇▇▇".lstrip(), text, flags=re.I | re.M
    )
