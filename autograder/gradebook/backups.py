"""A backup: one zip with a checked snapshot of the gradebook, and the course's own files."""

import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath

from biograde.autograder.disk import MB, replacing
from biograde.autograder.errors import InputError
from biograde.autograder.fingerprint import digest
from biograde.autograder.gradebook import opening, soundness
from biograde.autograder.gradebook.database import Gradebook
from biograde.autograder.gradebook.errors import Damaged, explained

GRADEBOOK = "gradebook.sqlite"
KEPT = "before-restore"
"""Each folder in it holds what one restore displaced, and can itself be restored."""
MAX_UNPACKED_BYTES = 100 * 1024 * MB
_SQLITE = b"SQLite format 3\0"


def write_backup(book: Gradebook, files: Iterable[Path], out: Path, *, compressed: bool) -> None:
    """The files lie in the gradebook's folder. Other commands may go on writing meanwhile."""
    root = book.path.parent
    method = zipfile.ZIP_DEFLATED if compressed else zipfile.ZIP_STORED
    # The snapshot stays within the course, where student code cannot read.
    with tempfile.TemporaryDirectory(prefix=".backup-", dir=root) as scratch:
        snapshot = Path(scratch, GRADEBOOK)
        _snapshot(book, snapshot)
        with (
            replacing(out, mode=0o600) as file,
            zipfile.ZipFile(file, "w", method, compresslevel=1, strict_timestamps=False) as archive,
        ):
            archive.comment = _label(book)
            archive.write(snapshot, GRADEBOOK)
            for path in files:
                archive.write(path, path.relative_to(root))
            archive.close()
            file.flush()
            os.fsync(file.fileno())


def _snapshot(book: Gradebook, path: Path) -> None:
    path.touch(mode=0o600)
    with closing(Gradebook(path)) as copy:
        copy.run("PRAGMA synchronous = OFF")
        with explained(book.path):
            book.connection.backup(copy.connection)
        try:
            soundness.check(copy)
        except Damaged as damage:
            book.break_seal()
            raise Damaged(book.path, damage.cause) from None


def _label(book: Gradebook) -> bytes:
    return b"biograde backup " + digest(book.secret, "backup").hex()[:16].encode()


def is_backup_of(book: Gradebook, file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.comment == _label(book)
    except (zipfile.BadZipFile, OSError):
        return False


def names_in(backup: Path) -> list[str]:
    with zipfile.ZipFile(backup) as archive:
        return archive.namelist()


def gradebook_size(backup: Path) -> int:
    """Zero if the backup cannot be read."""
    try:
        with zipfile.ZipFile(backup) as archive:
            return archive.getinfo(GRADEBOOK).file_size
    except (zipfile.BadZipFile, OSError, KeyError):
        return 0


@contextmanager
def unpacked(backup: Path, beside: Path) -> Iterator[Path]:
    """A folder with the files of a backup, or with a plain copy of a gradebook.

    The gradebook in it is sound, and of the present format.
    """
    with tempfile.TemporaryDirectory(prefix=".restore-", dir=beside) as scratch:
        folder = Path(scratch)
        try:
            _unpack(backup, folder)
            (folder / GRADEBOOK).chmod(0o600)
            opening.open_gradebook(folder / GRADEBOOK).close()
        except (Damaged, zipfile.BadZipFile, zlib.error, EOFError) as error:
            cause = error.cause if isinstance(error, Damaged) else error
            raise InputError(
                f"{backup}: this backup is damaged or cut off ({cause}). Try another, if you have "
                "one. Nothing was changed."
            ) from None
        except InputError as error:
            raise InputError(str(error).replace(str(folder / GRADEBOOK), str(backup))) from None
        yield folder


def _unpack(backup: Path, folder: Path) -> None:
    if backup.is_dir() and (backup / GRADEBOOK).is_file() and backup.parent.name == KEPT:
        shutil.copytree(
            backup, folder, ignore=shutil.ignore_patterns("results"), dirs_exist_ok=True
        )
        return
    if backup.is_dir():
        raise InputError(f"{backup}: this is a folder. Name one backup file.")
    with backup.open("rb") as file:
        start = file.read(len(_SQLITE))
    if start == _SQLITE:
        shutil.copyfile(backup, folder / GRADEBOOK)
        # The first release kept recent work in a second file.
        if (recent := backup.with_name(f"{backup.name}-wal")).is_file():
            shutil.copyfile(recent, folder / f"{GRADEBOOK}-wal")
        return
    if start.startswith(b"PK"):
        with zipfile.ZipFile(backup) as archive:
            if GRADEBOOK in archive.namelist():
                if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise InputError(f"{backup}: it unpacks to more than 100 GB.")
                names = archive.namelist()
                archive.extractall(folder, [n for n in names if ".." not in PurePosixPath(n).parts])
                return
    raise InputError(f"{backup}: this is neither a biograde backup nor a copy of a gradebook.")


def carry_over(replaced: Gradebook, restored: Gradebook) -> None:
    """Links that were revoked stay so, and no number of the log or of a file is used twice."""
    links = replaced.run("SELECT * FROM link")
    counters = replaced.run("SELECT name, seq FROM sqlite_sequence")
    with restored.transaction():
        restored.run("DELETE FROM link")
        restored.run_many("INSERT INTO link VALUES (?, ?, ?, ?)", links)
        restored.run_many("UPDATE sqlite_sequence SET seq = max(seq, ?2) WHERE name = ?1", counters)
