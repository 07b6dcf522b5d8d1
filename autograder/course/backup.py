"""Back a course up, when asked and by itself."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from biograde.autograder.course.folder import ASSIGNMENTS, Course, own_files
from biograde.autograder.disk import MB
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import backups, copies, releases

REFRESH_AFTER = timedelta(hours=1)
ALWAYS_UP_TO = 8 * MB
"""A gradebook of this size takes no time to copy, so that is done after each change."""
REFRESH_AT_GROWTH = 1.25
"""A large download is copied at once, and the cost stays in proportion to what came in."""


def back_up(course: Course, out: Path) -> None:
    if out.exists() and not backups.is_backup_of(course.book, out):
        raise InputError(f"{out}: it exists, and is no backup of this course. Choose another name.")
    if out.resolve().is_relative_to(course.problems.resolve()):
        raise InputError(f"{out}: that folder is itself backed up. Choose another.")
    for name in releases.names(course.book) if out.exists() else ():
        file = f"{ASSIGNMENTS}/{name}.toml"
        if not (course.root / file).exists() and file in backups.names_in(out):
            raise InputError(
                f"{out}: it holds {file}, which the course has lost. Choose another name."
            )
    backups.write_backup(course.book, list(own_files(course.root)), out, compressed=True)


def keep_automatic_copy(course: Course, now: datetime | None = None) -> None:
    """Make one if it is due, and delete those that are no longer worth their room."""
    now = now or datetime.now(UTC)
    if _is_due(course, now):
        out = copies.path_for(course.root, now)
        backups.write_backup(course.book, own_files(course.root), out, compressed=False)
        for copy in copies.surplus(copies.made(course.root)):
            copy.path.unlink(missing_ok=True)


def _is_due(course: Course, now: datetime) -> bool:
    today = [c for c in copies.made(course.root) if c.regular and c.at.date() == now.date()]
    if not today:
        return True
    gradebook, last = course.book.path.stat(), today[-1]
    if gradebook.st_mtime < last.path.stat().st_mtime:
        return False
    grown = gradebook.st_size > REFRESH_AT_GROWTH * backups.gradebook_size(last.path)
    return gradebook.st_size <= ALWAYS_UP_TO or grown or now - last.at > REFRESH_AFTER
