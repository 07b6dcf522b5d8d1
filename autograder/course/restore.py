"""Put a course back as a backup holds it. All that this displaces is kept."""

import filecmp
import itertools
import shutil
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from biograde.autograder.course import freshness, locks
from biograde.autograder.course.assignment import released_names
from biograde.autograder.course.folder import SETTINGS, Course, own_files
from biograde.autograder.course.results import bring_up_to_date
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import backups, history, links, soundness
from biograde.autograder.gradebook.backups import GRADEBOOK, KEPT
from biograde.autograder.gradebook.database import Gradebook
from biograde.autograder.gradebook.errors import Unusable
from biograde.autograder.gradebook.history import Entry
from biograde.autograder.gradebook.migrations import leave_write_ahead_log

_JOURNALS = ("-journal", "-wal", "-shm")


@dataclass(frozen=True)
class Restored:
    course: Course
    as_of: float | None
    """When the last entry of the backup's log was made."""
    kept_in: Path | None
    reverted: Sequence[Path]
    """The settings and problems that differed from the backup's."""
    lost: Sequence[Entry] | None
    """What the log had beyond the backup's. None if that could not be read."""
    was_sound: bool


def restore(root: Path, backup: Path, who: str) -> Restored:
    if locks.is_served(root):
        raise InputError("`biograde serve` is running on this course. Stop it, then restore.")
    with locks.exclusive(root), backups.unpacked(backup, root) as folder:
        if not (folder / SETTINGS).exists() and not (root / SETTINGS).exists():
            raise InputError(
                f"{backup}: this is a gradebook alone. Restore it in its course folder or, if "
                "that is lost, in a new one from `biograde init` with your assignments in it."
            )
        with closing(Gradebook(folder / GRADEBOOK)) as book:
            last = history.entries_after(book, history.last_entry(book) - 1)
            was_sound = _is_sound(root / GRADEBOOK)
            if was_sound:
                with closing(Gradebook(root / GRADEBOOK)) as present:
                    leave_write_ahead_log(present)
            lost = _compare(root / GRADEBOOK, book, backup)
            links.end_all_sessions(book)  # The backup may hold some that were ended since.
            history.log(book, who, "", "", f"restored {backup.name}")
        kept = _unused(root / KEPT / f"{datetime.now(UTC):%Y-%m-%dT%H%M%SZ}")
        reverted = _put_back_files(folder, root, kept)
        for name in (GRADEBOOK, *(GRADEBOOK + ending for ending in _JOURNALS), "results"):
            _keep(root, Path(name), kept)
        (folder / GRADEBOOK).replace(root / GRADEBOOK)
    course = Course(root)
    _rewrite_results(course)
    as_of = last[0].at if last else None
    return Restored(course, as_of, kept if kept.exists() else None, reverted, lost, was_sound)


def _is_sound(present: Path) -> bool:
    if present.is_file():
        with suppress(Unusable), closing(Gradebook(present)) as book:
            soundness.check(book)
            return True
    return False


def _compare(present: Path, restored: Gradebook, backup: Path) -> list[Entry] | None:
    """A damaged gradebook is read as far as it can be."""
    if not present.is_file():
        return None
    with suppress(Unusable, TypeError), closing(Gradebook(present)) as replaced:
        # A course that was only just made, to restore into, holds nothing to protect.
        in_use = history.last_entry(replaced) > 0
        if replaced.secret != restored.secret:
            if in_use:
                raise InputError(
                    f"{backup}: this is a backup of another course. Restore it in an empty folder."
                )
            return []
        backups.carry_over(replaced, restored)
        known = set(history.entries_after(restored, 0))
        return [entry for entry in history.entries_after(replaced, 0) if entry not in known]
    return None


def _unused(folder: Path) -> Path:
    names = (folder.with_name(folder.name + f"-{n}" * (n > 1)) for n in itertools.count(1))
    return next(name for name in names if not name.exists())


def _put_back_files(folder: Path, root: Path, kept: Path) -> list[Path]:
    reverted = []
    for file in list(own_files(folder)):
        name = file.relative_to(folder)
        if (root / name).is_file():
            if filecmp.cmp(file, root / name, shallow=False):
                continue
            _keep(root, name, kept)
            reverted.append(name)
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(file, root / name)
    return reverted


def _keep(root: Path, name: Path, kept: Path) -> None:
    if (root / name).exists():
        (kept / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(root / name, kept / name)


def _rewrite_results(course: Course) -> None:
    for name in released_names(course):
        (folder := course.root / "results" / name).mkdir(parents=True, exist_ok=True)
        freshness.mark_stale_in(folder)
    bring_up_to_date(course)
