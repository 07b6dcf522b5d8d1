"""Bring an older gradebook to the present format, in numbered steps.

`format_N.sql` is the whole schema of format N, and `to_N.py` leads there from the one before. A
step uses no type or query of the rest of biograde, since those move on and the step must not.
"""

import importlib
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path

from biograde.autograder.gradebook.database import Gradebook
from biograde.autograder.gradebook.errors import Unusable

FORMAT = 2
PATIENCE_SECONDS = 5


def format_of(book: Gradebook) -> int:
    return int(book.value("PRAGMA user_version"))


def create_tables(book: Gradebook, format: int) -> None:
    """Statement by statement, since `executescript` would end the transaction."""
    statement = ""
    schema = Path(__file__).with_name(f"format_{format}.sql").read_text(encoding="utf-8")
    for line in schema.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            book.run(statement)
            statement = ""
    book.run(f"PRAGMA user_version = {format}")


def migrate(book: Gradebook, before: Callable[[Gradebook], object]) -> None:
    """All steps happen, or none."""
    if format_of(book) == FORMAT:
        return
    leave_write_ahead_log(book)
    before(book)
    with book.transaction():
        for format in range(format_of(book) + 1, FORMAT + 1):
            importlib.import_module(f"{__name__}.to_{format}").migrate(book)


def leave_write_ahead_log(book: Gradebook) -> None:
    """This needs the file to itself, so no older biograde goes on writing in its own format."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            book.run("PRAGMA journal_mode = DELETE")
            return
        except Unusable as error:
            if "locked" not in str(error):
                raise
            if time.monotonic() > deadline:
                raise Unusable(
                    f"{book.path}: an older biograde, or another program, has it open. Stop "
                    "`biograde serve`, and run this again."
                ) from None
            time.sleep(0.1)
