"""What to tell a user when the gradebook cannot be read or written."""

import shlex
import sqlite3
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import copies

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Unusable(InputError):
    """The gradebook is missing, locked or damaged, or its disk is full."""


class Damaged(Unusable):
    def __init__(self, path: Path, cause: str) -> None:
        self.cause = cause
        super().__init__(
            f"{path}: the gradebook is damaged ({cause}). {how_to_recover(path)} "
            "The damaged file will be kept."
        )


def how_to_recover(path: Path) -> str:
    if not (made := [each for each in copies.made(path.parent) if zipfile.is_zipfile(each.path)]):
        return "Go back to a backup, or to a copy of this file: `biograde restore FILE`."
    newest = made[-1]
    return (
        f"The newest automatic copy is from {newest.at:%Y-%m-%d %H:%M} UTC. Unless you have a "
        f"newer backup, go back to it: `biograde restore {shlex.quote(str(newest.path))}`."
    )


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in _DAMAGE or str(error).startswith("Could not decode"):
            raise Damaged(path, str(error)[:80]) from error
        if isinstance(error, sqlite3.OperationalError):
            raise Unusable(
                f"{path}: {error}. What was saved is whole; once that is put right, run the same "
                "command again."
            ) from error
        raise
