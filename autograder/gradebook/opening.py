"""Making a gradebook, and opening one of any format."""

import secrets
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import migrations, soundness
from biograde.autograder.gradebook.database import Gradebook
from biograde.autograder.gradebook.errors import Damaged, Unusable, how_to_recover

APPLICATION_ID = int.from_bytes(b"BIOG")


def create(path: Path) -> None:
    """A new gradebook with a new secret, which its owner alone can read."""
    path.touch(mode=0o600, exist_ok=False)
    with closing(Gradebook(path)) as book:
        book.run("PRAGMA page_size = 16384")
        with book.transaction():
            migrations.create_tables(book, migrations.FORMAT)
            book.run("INSERT INTO course VALUES (?)", secrets.token_bytes(32))
            book.run(f"PRAGMA application_id = {APPLICATION_ID}")


def open_gradebook(
    path: Path, before_migration: Callable[[Gradebook], object] = lambda _: None
) -> Gradebook:
    """It is checked in full if anything but biograde has touched it, and migrated if it is old."""
    if not path.is_file():
        raise Unusable(
            f"{path}: the gradebook is missing, and it holds the data that students were given. "
            f"{how_to_recover(path)} For a new course, use biograde init."
        )
    book = _checked(path)
    if migrations.format_of(book) < migrations.FORMAT:
        from filelock import FileLock

        # A command that waited with the file open would keep the one that migrates from starting.
        book.close()
        with FileLock(path.with_name(".migration.lock")), closing(_checked(path)) as old:
            migrations.migrate(old, before_migration)
        book = _checked(path)
    book.run("PRAGMA foreign_keys = ON")
    return book


def _checked(path: Path) -> Gradebook:
    with ExitStack() as unless_sound:
        book = unless_sound.enter_context(closing(Gradebook(path)))
        _require_readable_format(book)
        if not book.is_sealed():
            soundness.check(book)
            book.seal()
        book.run("PRAGMA synchronous = EXTRA")
        unless_sound.pop_all()
    return book


def _require_readable_format(book: Gradebook) -> None:
    if book.value("PRAGMA application_id") != APPLICATION_ID:
        raise Damaged(book.path, "it is empty, or is no biograde gradebook")
    if (format := migrations.format_of(book)) > migrations.FORMAT:
        raise InputError(
            f"{book.path}: a newer biograde wrote this gradebook (format {format}; this one reads "
            f"up to format {migrations.FORMAT}). Upgrade biograde."
        )
    if format < 1:
        raise Damaged(book.path, "its format is unknown")
