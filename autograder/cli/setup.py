"""Commands that make a course and get an assignment to its students."""

import shlex
from pathlib import Path

import click

from biograde.autograder.cli.console import (
    FILE,
    PATH,
    Output,
    count,
    open_assignment,
    progress,
    say,
    some,
    the_course,
    user,
)
from biograde.autograder.errors import InputError


@click.command()
@click.argument("folder", type=PATH)
@click.option(
    "--from", "earlier", type=PATH, help="Copy this course's assignments, for a new term."
)
def init(folder: Path, earlier: Path | None) -> None:
    """Make a course, with a term of assignments ready to release and edit."""
    from biograde.autograder.course.folder import Course
    from biograde.autograder.course.outline import outline
    from biograde.autograder.course.start import init_course
    from biograde.autograder.rendering import render

    term = outline(init_course(folder, Course(earlier) if earlier else None).problems)
    say(f"Made a course in {folder}. Students see only the assignments that you release.\n")
    say(render("outline.txt", outline=term))
    say("Check the time zone in course.toml and the dates in assignments/. Then, in that folder:")
    first = term.assignments[0].name if term.assignments else "NAME"
    say(f"  biograde release {first} --roster FILE")


@click.command()
@click.argument("ready", metavar="ASSIGNMENT")
@click.option("--name", help="What to call it in this course.")
def add(ready: str, name: str | None) -> None:
    """Add a ready assignment that this course lacks. `list` shows them."""
    from biograde.autograder.course.start import add_ready

    path = add_ready(the_course(), ready, name or ready)
    say(f"Wrote {path}. Set its due date, then: biograde release {path.stem} --roster FILE")


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.option("--roster", type=FILE, help="A table with id,name,email, or your LMS's export.")
@click.option("--original", is_flag=True, help="Give everyone the source's own data.")
@click.option("--redraw", is_flag=True, help="Replace everyone's data, if no work has come in.")
@click.option("--rename", is_flag=True, help="Accept new names and addresses for known ids.")
def release(name: str, roster: Path | None, original: bool, redraw: bool, rename: bool) -> None:
    """Give each student a verified variant.

    Run it again with a longer roster to add the newcomers, or after an edit to refresh the
    handouts and autograder.zip. The data that students hold stays as it is.
    """
    from biograde.autograder.course import release as releasing
    from biograde.autograder.course.bundle import write_bundle
    from biograde.autograder.course.handouts import write_handouts
    from biograde.autograder.lms.roster import lists_staff_too, read_roster

    course = the_course()
    students = read_roster(roster) if roster else []
    with progress("Drawing", len(students) or None) as tick:
        done = releasing.release(
            course,
            name,
            students,
            user(),
            original=original,
            redraw=redraw,
            rename=rename,
            tick=tick,
        )
    with progress("Writing handouts", len(students) or None) as tick:
        written = write_handouts(done.assignment, tick)
    bundle = write_bundle(done.assignment)
    say(f"Issued {name} to {count(done.newcomers, 'new student')}.")
    for label, people in {
        "New to the course": done.roster.joined,
        "Changed": done.roster.renamed,
        "Listed, but still dropped (biograde drop ID --undo)": done.roster.still_dropped,
        "Not listed, but still in the course (biograde drop ID)": done.roster.unlisted,
    }.items():
        if people:
            say(f"{label}: {some(people, 50)}.")
    if roster and lists_staff_too(roster):
        say("This list does not tell teachers from students. Take staff out: biograde drop ID")
    for warning in dict.fromkeys(done.warnings):
        say(f"Warning: {warning}")
    if done.added:
        say(f"Earlier students' handouts gained {some(done.added)}. Send them again.")
    say(f"Handouts: {done.assignment.folder('handouts')}/<id>/{name}.ipynb ({written} written)")
    if done.assignment.has_files:
        say("Each student also needs the data files in their folder.")
    say(f"For otter and Gradescope: {bundle}")


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.option("--page", type=Output(), help="Write one HTML page where students type their id.")
@click.option("--moodle", type=Output(), help="Write a zip to upload to Moodle as feedback files.")
def handouts(name: str, page: Path | None, moodle: Path | None) -> None:
    """Pack the personal notebooks for an LMS."""
    from biograde.autograder.course.handouts import write_moodle_handouts, write_pickup_page

    if not page and not moodle:
        raise InputError("Say what to write: --page FILE.html or --moodle FILE.zip")
    assignment = open_assignment(name)
    if moodle:
        left_out = write_moodle_handouts(assignment, moodle)
        say(f"Wrote {moodle}.")
        if left_out:
            say(f"Left out, with no participant number: {some([s.id for s in left_out])}.")
    if page:
        write_pickup_page(assignment, page)
        say(f"Wrote {page}. Post it for the whole class.")


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("students", nargs=-1)
def keys(name: str, students: tuple[str, ...]) -> None:
    """Write worked keys and printable problem sheets, for STUDENTS or everyone."""
    from biograde.autograder.course.keys import write_key
    from biograde.autograder.course.scores import Scores

    assignment = open_assignment(name)
    chosen = [assignment.student(id) for id in students or assignment.students]
    scores, folder = Scores(assignment), assignment.folder("staff")
    with progress("Writing", len(chosen)) as tick:
        for student in chosen:
            write_key(scores, student)
            tick(1)
    say(f"Wrote {count(len(chosen), 'key')} to {folder / 'keys'}, with sheets/ beside it.")


@click.command()
@click.argument("students", nargs=-1, required=True)
@click.option("--undo", "back", is_flag=True, help="Bring them back, with their data and marks.")
def drop(students: tuple[str, ...], back: bool) -> None:
    """Take STUDENTS out of the course. Their work is kept."""
    from biograde.autograder.course import results, roster

    course = the_course()
    changed = roster.drop(course, user(), students, back=back)
    results.bring_up_to_date(course)
    names = some([f"{student.name} ({student.id})" for student in changed], 50) or "nobody new"
    if back:
        say(f"Brought back {names}. If you released or regraded meanwhile, run that again.")
    else:
        say(f"Dropped {names}. No table or export has their totals now.")
        say(f"To take it back: biograde drop {shlex.join(students)} --undo")
