"""A data file that each student gets beside their notebook."""

import hashlib
import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,99}(?<!\.)(?<!\.py)(?<!\.ipynb)(?<!\.zip)(?<!\.gz)", re.A)
_FASTA_WIDTH = 70
_PHRED_OFFSET = 33
Contents = Callable[[str], bytes]
"""Gives a file's content from its digest."""


class File:
    """It is a path, so a solution opens it with whatever reader a student would."""

    def __init__(self, name: str, text: str) -> None:
        if not _NAME.fullmatch(name.lower()):
            raise ValueError(
                f"{name!r} cannot be a data file's name. Use letters, digits, dots, dashes and "
                "underscores, and the ending of a text format, such as counts.csv"
            )
        if not isinstance(text, str) or "\0" in text:
            raise TypeError(f"{name} must be given as text, such as a table's .to_csv()")
        content = text.encode()
        self.name, self.digest = name, hashlib.sha256(content).hexdigest()
        self._contents: Contents = lambda _: content

    @staticmethod
    def fasta(name: str, sequences: Mapping[str, str]) -> "File":
        lines = []
        for title, sequence in sequences.items():
            starts = range(0, len(sequence), _FASTA_WIDTH)
            lines += [f">{title}", *(sequence[start : start + _FASTA_WIDTH] for start in starts)]
        return File(name, "\n".join([*lines, ""]))

    @staticmethod
    def fastq(name: str, reads: Mapping[str, tuple[str, Sequence[int]]]) -> "File":
        """Each read has its bases, and a Phred quality for each."""
        records = []
        for title, (bases, qualities) in reads.items():
            if len(bases) != len(qualities):
                raise ValueError(f"the read {title} needs one quality for each base")
            letters = bytes([int(each) + _PHRED_OFFSET for each in qualities]).decode("ascii")
            records.append(f"@{title}\n{bases}\n+\n{letters}\n")
        return File(name, "".join(records))

    @staticmethod
    def stored(name: str, digest: str, contents: Contents) -> "File":
        """Its content is fetched at each use, since a class's files may not fit in memory."""
        file = File.__new__(File)
        file.name, file.digest, file._contents = name, digest, contents
        return file

    @property
    def content(self) -> bytes:
        return self._contents(self.digest)

    @property
    def text(self) -> str:
        return self.content.decode()

    def __fspath__(self) -> str:
        return self._copy_on_disk

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"File({self.name!r})"

    @cached_property
    def _copy_on_disk(self) -> str:
        path = Path(tempfile.mkdtemp(prefix="biograde-"), self.name)
        weakref.finalize(self, _remove, path.parent, os.getpid())
        path.write_bytes(self.content)
        return str(path)


def _remove(folder: Path, owner: int) -> None:
    # A forked worker that drops its copy of the object must leave the file to its parent.
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


def no_contents(digest: str) -> bytes:
    raise TypeError("a function's input cannot be a File. Give it `cases=` that hold values")
