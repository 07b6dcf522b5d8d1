"""Telling a marker what a terminal or a spreadsheet cannot show of an answer."""

import re

from biograde.autograder.course.answer_to_mark import AnswerToMark

_PICTURE = re.compile(r"\]\(<?picture:")


def pictures_note(answer: AnswerToMark) -> str:
    if not (count := len(_PICTURE.findall(answer.scored.mark.shown))):
        return ""
    pictures = "a picture" if count == 1 else f"{count} pictures"
    return f"This answer has {pictures} that cannot be shown here. {where_to_see(answer)}"


def where_to_see(answer: AnswerToMark) -> str:
    folder = f"results/{answer.scores.assignment.name}/{answer.student}/"
    return (
        "See the whole answer under Marking in `biograde serve`, or in "
        f"{folder}staff.html (feedback.html, if there is none)."
    )
