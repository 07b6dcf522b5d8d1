"""Commands that keep a course from being lost."""

from pathlib import Path

import click

from biograde.autograder.cli.console import Output, count, say, some, the_course, user
from biograde.autograder.errors import InputError

SHOWN_ENTRIES = 20


@click.command()
@click.argument("file", type=Output())
def backup(file: Path) -> None:
    """Write all that cannot be rebuilt to one FILE. It is safe while `serve` runs."""
    from biograde.autograder.course.backup import back_up

    back_up(the_course(), file)
    say(f"Wrote {file}. It holds the course's secret and every mark, so keep it with staff.")


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
def restore(file: Path) -> None:
    """Put the course back as the backup FILE holds it.

    Run it in the course's folder, or in an empty one. Whatever it replaces is kept.
    """
    from biograde.autograder.course import restore as restoring
    from biograde.autograder.course.folder import GRADEBOOK, root_around

    here = Path()
    others = [p for p in here.iterdir() if not p.name.startswith(".") and not p.samefile(file)]
    is_course = any((here / name).exists() for name in (GRADEBOOK, "backups"))
    if not (root := here if is_course or not others else root_around(here)):
        raise InputError("This folder is no course, and is not empty. Restore in an empty one.")
    done = restoring.restore(root, file, user())
    course = done.course
    course.close()
    last = f" Its last change was made {course.clock(done.as_of)}." if done.as_of else ""
    say(f"Restored the course in {root.resolve()} from {file}.{last}")
    if done.kept_in:
        say(f"What it replaced is kept in {done.kept_in}.")
    if done.reverted:
        say(f"Edited since, and now as they were: {some(list(map(str, done.reverted)))}.")
    if done.lost is None:
        say("Any later work is not in it: grade later downloads again.")
        if done.kept_in and (done.kept_in / "results").exists():
            say(f"For later marks, compare the grades.csv files in {done.kept_in / 'results'}.")
        say("Sign-in links are as they were then, so revoke again any that you revoked since.")
    elif done.lost:
        say(f"It lacks {count(len(done.lost), 'later change')}:")
        for entry in done.lost[-SHOWN_ENTRIES:]:
            about = f"{entry.assignment} {entry.student}".strip() or "(course)"
            say(f"  {course.clock(entry.at)}  {entry.who}  {about}  {entry.what}")
        if done.kept_in and done.was_sound:
            say(f"To go back to those, run: biograde restore {done.kept_in}")
