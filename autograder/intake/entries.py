"""The files of a folder or a zip, listed without being read. Links are never followed."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from biograde.autograder.disk import MB
from biograde.autograder.intake.model import Ignored

MAX_ATTEMPT_BYTES = 100 * MB
MAX_ATTEMPT_FILES = 2_000
ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
READ_ERRORS = (
    *(OSError, EOFError, ValueError, OverflowError, RuntimeError),
    *(zipfile.BadZipFile, zlib.error),
)
"""What listing or reading raises for a damaged, encrypted or vanished file."""

_CLUTTER = re.compile(
    r"(^|/)(\.(?!\.?/)|(__MACOSX|__pycache__|self_checks|site-packages)/"
    r"|(Thumbs\.db|desktop\.ini|__zip_filename__)$)"
)
_NOT_A_FILE = "a link or a special file, which is never followed"


@dataclass(frozen=True, slots=True)
class Entry:
    path: str
    """With `/` between folders."""
    size: int
    read: Callable[[], bytes]
    modified: datetime | None = None
    """The time of a zip's entry, which has no zone."""


def is_clutter(path: str) -> bool:
    return _CLUTTER.search(path) is not None


def safe_path(path: str) -> str:
    """A relative path that stays within its folder and that a file system accepts."""
    pieces = re.sub(r"^[A-Za-z]:|[\x00-\x1f]", "", path).replace("\\", "/").split("/")
    kept = [piece for piece in pieces if piece not in ("", ".", "..")][-16:]
    return "/".join(p.encode(errors="replace")[-200:].decode(errors="ignore") for p in kept) or "_"


def file_entry(path: Path) -> Entry:
    """A file that the user named, which may therefore be a link."""
    size = path.stat().st_size
    return Entry(_printable(path.name), size, partial(_read_file, str(path.resolve()), size))


def folder_entries(root: Path) -> Iterator[Entry | Ignored]:
    pending = [(str(root), "")]
    while pending:
        folder, prefix = pending.pop()
        try:
            with os.scandir(folder) as listing:
                items = [(item, item.stat(follow_symlinks=False)) for item in listing]
        except OSError as error:
            if not prefix:
                raise
            yield Ignored(prefix, f"cannot be read: {error.strerror}")
            continue
        for item, status in items:
            path, size = prefix + _printable(item.name), status.st_size
            if stat.S_ISDIR(status.st_mode):
                pending.append((item.path, path + "/"))
            elif stat.S_ISREG(status.st_mode):
                yield Entry(path, size, partial(_read_file, item.path, size))
            else:
                yield Ignored(path, _NOT_A_FILE)


class ZipSource(io.BufferedReader):
    """Refuses a huge table of contents, which zipfile would load whole."""

    largest_read: int | None = None

    def read(self, size: int | None = -1, /) -> bytes:
        if self.largest_read and size and size > self.largest_read:
            raise zipfile.BadZipFile("it holds too many files")
        return super().read(size)


def zip_entries(source: ZipSource, most: int) -> Iterator[Entry | Ignored]:
    source.largest_read = most * 200
    archive = zipfile.ZipFile(source)
    source.largest_read = None
    for info in archive.infolist():
        path = _zip_name(info).replace("\\", "/").removeprefix("./")
        if stat.S_ISLNK(info.external_attr >> 16):
            yield Ignored(path, _NOT_A_FILE)
        elif not path.endswith("/") and path:
            yield Entry(path, info.file_size, partial(_read_member, archive, info), _zip_time(info))


def _zip_time(info: zipfile.ZipInfo) -> datetime | None:
    """A zip's calendar begins in 1980, so tools write that year when they keep no time."""
    try:
        return datetime(*info.date_time) if info.date_time[0] > 1980 else None
    except ValueError:
        return None


def _zip_name(info: zipfile.ZipInfo) -> str:
    """Many tools write UTF-8 without setting the flag that says so."""
    try:
        return info.filename if info.flag_bits & 0x800 else info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & 1:
        raise zipfile.BadZipFile("it has a password")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile puts no bound on the output of the other methods.
        raise zipfile.BadZipFile("it is not packed by the standard method, deflate")
    with archive.open(info) as member:
        return member.read(info.file_size)


def _read_file(path: str, size: int) -> bytes:
    def opener(path: str, flags: int) -> int:
        return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0))

    with open(path, "rb", opener=opener) as file:
        return file.read(size)


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")
