"""Reading the whole gradebook, to find damage before anything is built on it."""

import hashlib

from biograde.autograder.gradebook.database import Gradebook
from biograde.autograder.gradebook.errors import Damaged, explained

_JSON_COLUMNS = ("body", "data", "files", "key_numbers", "identifiers", "items", "paths", "prints")


def check(book: Gradebook) -> None:
    """Raise Damaged unless all is sound. It works on every format."""
    if (finding := book.value("PRAGMA integrity_check(1)")) != "ok":
        raise Damaged(book.path, finding.splitlines()[-1])
    # SQLite checks its own structures, but not what a long value holds.
    columns = book.run(
        "SELECT owner.name, field.name FROM sqlite_master AS owner,"
        " pragma_table_info(owner.name) AS field WHERE owner.type = 'table'"
    )
    if ("course", "secret") not in columns or ("file", "content") not in columns:
        raise Damaged(book.path, "its tables are missing")
    for table, column in columns:
        if column in _JSON_COLUMNS and table.isidentifier():
            query = f'SELECT 1 FROM "{table}" WHERE NOT json_valid(CAST({column} AS TEXT))'
            if book.value(query + " LIMIT 1"):
                raise Damaged(book.path, "a record cannot be read")
    with explained(book.path):
        for hash, content in book.connection.execute("SELECT hash, content FROM file"):
            require_intact(book, hash, content)


def require_intact(book: Gradebook, hash: str, content: object) -> None:
    if not isinstance(content, bytes) or hashlib.sha256(content).hexdigest() != hash:
        raise Damaged(book.path, "a stored submission has changed")
