"""Commands by which staff mark, adjust and publish."""

import shlex
import time
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from biograde.autograder.cli.console import (
    FILE,
    PATH,
    Moment,
    count,
    say,
    some,
    user,
)
from biograde.autograder.cli.effects import conclude, open_current, seen_option
from biograde.autograder.errors import InputError

if TYPE_CHECKING:
    from biograde.autograder.course.answer_to_mark import AnswerToMark
    from biograde.autograder.course.assignment import Assignment


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("student", required=False)
@click.argument("part", required=False)
@click.argument("points", type=float, required=False)
@click.option("--comment", help="For the student. Without it, a mark keeps its comment.")
@click.option("--clear", is_flag=True, help="Take the staff mark away.")
@click.option("--replace", is_flag=True, help="Even if that replaces a mark you have not seen.")
@click.option("--sheet", type=PATH, help="Write all written answers to this CSV file.")
@click.option("--from", "filled", type=FILE, help="Read that sheet back, filled in.")
@seen_option
def mark(
    name: str,
    student: str | None,
    part: str | None,
    points: float | None,
    comment: str | None,
    clear: bool,
    replace: bool,
    sheet: Path | None,
    filled: Path | None,
    seen: int | None,
) -> None:
    """Mark written parts, or change any part's points.

    With just a STUDENT and PART, show the answer and its mark.
    """
    from biograde.autograder.course import mark_sheet
    from biograde.autograder.course.mark import WouldReplace, amend_mark

    if clear and (points is not None or comment):
        raise InputError("Give either a mark or --clear.")
    assignment = open_current(name)
    if sheet:
        rows, pictured = mark_sheet.write_mark_sheet(assignment, sheet)
        say(f"Wrote {count(rows, 'answer')}. Fill in points and comments, then:")
        say(f"  biograde mark {name} --from {sheet}")
        if pictured:
            say(f"A sheet cannot show the pictures in {count(pictured, 'answer')}.")
            say("Their rows say where to see them.")
    elif filled:
        changed, entry = mark_sheet.read_mark_sheet(assignment, filled, user(), replace=replace)
        say(f"Changed {count(changed, 'mark')}.")
        conclude(assignment, entry)
    elif not student or not part:
        raise InputError("Give STUDENT PART POINTS, or --sheet FILE, or --from FILE.")
    elif points is None and comment is None and not clear:
        _show_answer(assignment, student, part)
    else:
        given = student, part, points, comment
        try:
            before, entry = amend_mark(
                assignment, user(), *given, clear=clear, seen=seen, replace=replace
            )
        except WouldReplace as error:
            raise InputError(f"{error} Nothing was changed. To change it, add --replace.") from None
        if entry is None:
            say("The mark is so already. Nothing was changed.")
        elif clear:
            say(f"Before: {before.described()}")
        else:
            _say_what_stood(before, keeps_comment=comment is None)
        conclude(assignment, entry)


def _show_answer(assignment: "Assignment", student: str, part: str) -> None:
    from biograde.autograder.course.answer_to_mark import AnswerToMark
    from biograde.autograder.course.changes import last_entry
    from biograde.autograder.course.plain_answers import pictures_note
    from biograde.autograder.course.scores import Scores
    from biograde.autograder.reports.plain_feedback import question_text

    seen = last_entry(assignment)
    scores, question = Scores(assignment, student), assignment.question(part)
    if not (score := scores.of(student)).questions:
        say(f"{student}: {score.status}.")
        return
    answer = AnswerToMark(scores, score, question)
    lines = question_text(answer.scored), pictures_note(answer), answer.described()
    say("\n".join(filter(None, lines)))
    command = shlex.join(["biograde", "mark", assignment.name, student, part])
    say(f"To mark it, unless it changes meanwhile: {command} POINTS --seen {seen}")


def _say_what_stood(before: "AnswerToMark", *, keeps_comment: bool) -> None:
    from biograde.autograder.course.plain_answers import pictures_note

    if before.given:
        say(f"Before: {before.described()}")
        if before.scored.rubric:
            say("The rubric items stay ticked, and other points make up any difference.")
        if keeps_comment and before.scored.comment:
            say("The comment stays. To take it away: --comment ''")
    elif note := pictures_note(before):
        say(note)


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("student")
@click.argument("until", type=Moment(), required=False)
@click.option("--clear", is_flag=True, help="Take the extension away.")
@seen_option
def extend(name: str, student: str, until: datetime | None, clear: bool, seen: int | None) -> None:
    """Give a student their own due date, in the course's time zone."""
    from biograde.autograder.course import adjust

    if clear == (until is not None):
        raise InputError("Give either a time or --clear.")
    assignment = open_current(name)
    conclude(assignment, adjust.extend(assignment, user(), student, until, seen))


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("student")
@click.argument("total", type=float, required=False)
@click.option("--reason", default="", help="Required. The student sees it.")
@click.option("--clear", is_flag=True, help="Take the override away.")
@seen_option
def override(
    name: str, student: str, total: float | None, reason: str, clear: bool, seen: int | None
) -> None:
    """Set a student's total outright."""
    from biograde.autograder.course import adjust

    if clear == (total is not None):
        raise InputError("Give either a total or --clear.")
    assignment = open_current(name)
    conclude(assignment, adjust.override(assignment, user(), student, total, reason, seen))


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.option("--undo", is_flag=True, help="Take the solutions out again.")
def publish(name: str, undo: bool) -> None:
    """Put each student's worked solutions into their feedback."""
    from biograde.autograder.course import publish as publishing

    assignment = open_current(name)
    conclude(assignment, publishing.publish(assignment, user(), not undo))
    if undo:
        say("The feedback now hides the worked solutions.")
        return
    say("The feedback now shows the worked solutions.")
    if waiting := publishing.waiting_for_solutions(assignment, time.time()):
        say(f"These students see theirs only once their deadline has passed: {some(waiting)}.")
        say("Functions' code is the same for all, so nobody sees it while anyone can hand in.")
