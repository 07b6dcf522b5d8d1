"""How commands on one course take turns."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_SERVERS = ".serving"


@contextmanager
def exclusive(root: Path) -> Iterator[None]:
    """Wait for any other command that is releasing, grading or writing results."""
    from filelock import FileLock

    with FileLock(root.resolve() / ".lock", is_singleton=True):
        yield


def is_busy(root: Path) -> bool:
    return _is_held(root.resolve() / ".lock")


@contextmanager
def serving(root: Path) -> Iterator[None]:
    from filelock import FileLock

    path = root.resolve() / _SERVERS / os.urandom(8).hex()
    try:
        with FileLock(path):
            yield
    finally:
        with suppress(OSError):
            path.unlink()


def is_served(root: Path) -> bool:
    return any(map(_is_held, (root.resolve() / _SERVERS).glob("*")))


def _is_held(path: Path) -> bool:
    from filelock import FileLock, Timeout

    try:
        with FileLock(path, blocking=False):
            return False
    except Timeout:
        return True
