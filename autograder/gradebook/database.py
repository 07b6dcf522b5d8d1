"""A connection to the gradebook, and changing it all at once or not at all.

The file keeps a rollback journal. A write-ahead log would not work on a network disk, and would
leave recent work out of a plain copy of the file.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from biograde.autograder.gradebook.errors import Damaged, explained

BUSY_SECONDS = 120
T = TypeVar("T")


class Gradebook:
    """One connection, for one thread at a time.

    Never open the file in any other way in the same process: closing it would drop SQLite's locks.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        with explained(path):
            self.connection = sqlite3.connect(
                path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )

    def close(self) -> None:
        self.connection.close()

    def run(self, statement: str, *values: object) -> list[Any]:
        """Every row is fetched at once, since an open cursor would keep writers waiting."""
        try:
            return self.connection.execute(statement, values).fetchall()
        except sqlite3.Error:
            with explained(self.path):
                raise

    def run_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        with explained(self.path):
            self.connection.executemany(statement, rows)

    def value(self, statement: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.run(statement, *values)
        return rows[0][0] if rows else None

    def decode(self, body: bytes | str, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(body, type=shape)
        except (msgspec.DecodeError, UnicodeError, TypeError) as error:
            raise Damaged(self.path, "a record cannot be read") from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Nested blocks join the outer one."""
        if self.connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        finally:
            self.connection.rollback()
        self.seal()

    @property
    def secret(self) -> bytes:
        return bytes(self.value("SELECT secret FROM course"))

    def seal(self) -> None:
        """Note how biograde left the file, so that a change by anything else is noticed."""
        with suppress(OSError):
            self._seal_file.write_text(self._state())

    def is_sealed(self) -> bool:
        try:
            return self._seal_file.read_bytes() == self._state().encode()
        except OSError:
            return False

    def break_seal(self) -> None:
        with suppress(OSError):
            self._seal_file.unlink()

    @property
    def _seal_file(self) -> Path:
        return self.path.with_name(f".{self.path.name}.seal")

    def _state(self) -> str:
        status = self.path.stat()
        return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
