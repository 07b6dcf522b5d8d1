"""Commands that grade, and that say and export how the class did."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from biograde.autograder.cli.console import (
    FILE,
    Output,
    count,
    open_assignment,
    progress,
    say,
    some,
    the_course,
    user,
    with_edits_noted,
)
from biograde.autograder.errors import InputError

if TYPE_CHECKING:
    from biograde.autograder.course.assignment import Assignment
    from biograde.autograder.course.grade import GradingReport
    from biograde.autograder.reports.summary import Summary

trusted_option = click.option(
    "--trusted", is_flag=True, help="Run student code unconfined, with access to all your files."
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1), help="Notebooks at once. [default: all cores]"
)


def _runner_options(command: Callable[..., None]) -> Callable[..., None]:
    scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
    return jobs_option(trusted_option(scheduler(command)))


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--student", metavar="ID", help="PATH is this student's, whatever it says.")
@_runner_options
def grade(name: str, path: Path, student: str | None, **running: Any) -> None:
    """Grade a file, a folder with one folder a student id, or an LMS download."""
    from biograde.autograder.course.machine import runner_for

    # The sandbox warms up while the rest is imported and the files are read.
    with runner_for(course := the_course(), [path], **running) as runner:
        from biograde.autograder.course.assignment import Assignment
        from biograde.autograder.course.collect import collect
        from biograde.autograder.course.grade import grade_class

        assignment = with_edits_noted(Assignment.open(course, name))
        with progress("Collecting") as tick:
            found = collect(assignment, user(), path, student, tick)
        done, summary = grade_class(assignment, nullcontext(runner), user(), progress=progress)
    say(
        f"Found {count(found.new, 'new submission')} and {found.unchanged} unchanged; "
        f"{found.unmatched} unmatched, {count(found.ignored, 'file')} ignored. Ran {done.ran}."
    )
    _conclude(assignment, done, summary)
    if found.entry:
        show_effect(assignment, found.entry)


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.option(
    "--run", "rerun", is_flag=True, help="Run the code again too, as after installing a library."
)
@click.option("--dry-run", is_flag=True, help="List what would change, and change nothing.")
@_runner_options
def regrade(name: str, rerun: bool, dry_run: bool, **running: Any) -> None:
    """Mark the stored answers again, and list what changed."""
    from biograde.autograder.course.grade import preview_regrade
    from biograde.autograder.course.machine import runner_for

    assignment = open_assignment(name)
    if not dry_run:
        regrade_now(assignment, remark=True, rerun=rerun, **running)
        return
    sandbox = runner_for(assignment.course, **running)
    would = preview_regrade(assignment, sandbox, rerun=rerun, progress=progress)
    say(f"A regrade would change the points of {count(len(would.changes), 'student')}.")
    _list_changes(would)
    say("No mark was changed.")


def regrade_now(
    assignment: "Assignment", *, remark: bool = False, rerun: bool = False, **running: Any
) -> None:
    from biograde.autograder.course.grade import grade_class
    from biograde.autograder.course.machine import runner_for

    sandbox = runner_for(assignment.course, **running)
    done = grade_class(assignment, sandbox, user(), remark=remark, rerun=rerun, progress=progress)
    show_regrade(assignment, *done)


def show_regrade(assignment: "Assignment", done: "GradingReport", summary: "Summary") -> None:
    say(f"Marked {done.marked:,}, ran {done.ran:,}, and changed {len(done.changes):,}.")
    _conclude(assignment, done, summary)


def _list_changes(done: "GradingReport") -> None:
    for student, change in sorted(done.changes.items()):
        say(f"  {student}: {change}")


def _conclude(assignment: "Assignment", done: "GradingReport", summary: "Summary") -> None:
    _list_changes(done)
    if done.entry:
        say(f"To take the regrade back: biograde undo {assignment.name} {done.entry}")
    show_summary(summary)
    folder = assignment.folder("results")
    say(f"Open {folder / 'report.html'}. Beside it: grades.csv, and <id>/feedback.html.")


def show_effect(assignment: "Assignment", entry: int) -> None:
    from biograde.autograder.course.undo import effect_of

    effect = effect_of(assignment, entry)
    changes = effect.changes
    say(f"Entry #{entry}: {effect.entry.what}")
    if effect.first_attempts:
        say(f"This is the first work of {count(effect.first_attempts, 'student')}.")
    if changes or not effect.first_attempts:
        say(f"This changed {count(len(changes), 'total')}{':' if changes else '.'}")
    for change in changes:
        say(f"  {change}")
    say(f"To take it back: biograde undo {assignment.name} {entry}")


def show_summary(summary: "Summary") -> None:
    from biograde.autograder.rendering import render

    say(render("status.txt", summary=summary, some=some).rstrip())


@click.command()
@click.argument("name", metavar="[ASSIGNMENT]", required=False)
def status(name: str | None) -> None:
    """Say how the class stands, and what needs a person."""
    from biograde.autograder.course import results
    from biograde.autograder.course.assignment import Assignment, released_names

    course = the_course()
    names = [name] if name else released_names(course)
    if not names:
        say("Nothing is released yet. Run: biograde release ASSIGNMENT --roster FILE")
    faults = []
    for each in names:
        try:
            assignment = with_edits_noted(Assignment.open(course, each))
        except InputError as error:
            faults.append(str(error))
            continue
        show_summary(results.status(assignment))
        if results.are_stale(assignment):
            say(f"  The files in {assignment.folder('results')} are out of date.")
    if faults:
        raise InputError("\n".join(faults))


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.option("--into", type=FILE, help="Fill our column of this gradebook file from your LMS.")
@click.option("--column", help="The column's heading, if it is not the assignment's name or title.")
@click.option(
    "--out-of",
    type=click.FloatRange(0, min_open=True),
    help="The column's points, if the file does not say.",
)
@click.option("--feedback", is_flag=True, help="Write a zip of feedback pages to upload.")
@click.option(
    "--lms", help="Name the feedback for this system. [default: where the work came from]"
)
@click.option("--otter", is_flag=True, help="Write otter's final_grades.csv.")
@click.option("-o", "--output", type=Output(), required=True, help="The file to write.")
@click.option("--partial", is_flag=True, help="Export even though parts await marking.")
def export(
    name: str,
    into: Path | None,
    column: str | None,
    out_of: float | None,
    feedback: bool,
    lms: str | None,
    otter: bool,
    output: Path,
    partial: bool,
) -> None:
    """Write grades or feedback for your LMS."""
    from biograde.autograder.course import export as exporting
    from biograde.autograder.course.results import write_results
    from biograde.autograder.course.send_feedback import export_feedback

    if [bool(into), feedback, otter].count(True) != 1:
        raise InputError("Choose one of --into FILE, --feedback and --otter.")
    assignment = open_assignment(name)
    if into:
        done = exporting.export_into(
            assignment, user(), into, output, column=column, out_of=out_of, partial=partial
        )
    elif feedback:
        done = export_feedback(assignment, output, lms, time.time(), partial=partial)
    else:
        done = exporting.export_otter(assignment, output, partial=partial)
    if done.entry:
        write_results(assignment)
        say("The worksheet told when some of the work was handed in.")
        show_effect(assignment, done.entry)
    for text in done.notes:
        say(text)
    for label, people in done.people.items():
        say(f"{label}: {', '.join(people) if label.startswith('Held') else some(people)}.")
    say(f"Wrote {output}.")
