"""Reading a file of bounded size, and writing one that is never seen half done."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from biograde.autograder.errors import InputError

MB = 2**20
PACKAGE = Path(__file__).parent.parent
"""Where biograde is installed."""


def read_bounded(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit // MB} MB.")
    return data


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block has ended without an error.

    It survives a killed process. It is not synced, as all that is written so can be rebuilt.
    """
    draft = path.parent / f".{os.urandom(8).hex()}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
        draft.replace(path)
    except BaseException as error:
        if os.path.lexists(draft):
            draft.unlink()
        if isinstance(error, OSError):
            raise InputError(f"{path}: cannot be written: {error.strerror}.") from error
        raise


def write_atomically(path: Path, data: bytes) -> None:
    """Write the whole file or leave the old one. Missing folders are made."""
    with replacing(path) as file:
        file.write(data)
