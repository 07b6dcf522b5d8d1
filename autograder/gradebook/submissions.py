"""The files of every submission that was received. None is ever deleted."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple

from msgspec import json

from biograde.autograder.gradebook.database import Gradebook
from biograde.autograder.gradebook.soundness import require_intact


class Hashed(NamedTuple):
    files: Mapping[str, bytes]
    hashes: Mapping[str, str]

    @classmethod
    def of(cls, files: Mapping[str, bytes]) -> "Hashed":
        return cls(files, {name: hashlib.sha256(data).hexdigest() for name, data in files.items()})

    @property
    def listing(self) -> bytes:
        return json.encode(self.hashes, order="sorted")

    @property
    def hash(self) -> str:
        """Of all the files and their names. Its start is the student's receipt."""
        return hashlib.sha256(self.listing).hexdigest()

    @property
    def content(self) -> str:
        """The same for the same bytes under any names."""
        return hashlib.sha256(" ".join(sorted(self.hashes.values())).encode()).hexdigest()[:24]


def add(book: Gradebook, hashed: Hashed) -> int:
    """Return the new submission's number."""
    contents = ((hashed.hashes[name], data) for name, data in hashed.files.items())
    book.run_many("INSERT OR IGNORE INTO file VALUES (?, ?)", contents)
    return int(book.value("INSERT INTO submission VALUES (NULL, ?) RETURNING id", hashed.listing))


def files_of(book: Gradebook, submission: int) -> dict[str, bytes]:
    listing = book.value("SELECT files FROM submission WHERE id = ?", submission)
    files = {}
    for name, hash in book.decode(listing, dict[str, str]).items():
        files[name] = book.value("SELECT content FROM file WHERE hash = ?", hash)
        require_intact(book, hash, files[name])
    return files


def add_ignored(book: Gradebook, assignment: str, path: str, reason: str) -> None:
    book.run("INSERT OR REPLACE INTO ignored VALUES (?, ?, ?)", assignment, path, reason)


def ignored(book: Gradebook, assignment: str) -> list[tuple[str, str]]:
    query = "SELECT path, reason FROM ignored WHERE assignment = ? ORDER BY path"
    return book.run(query, assignment)
