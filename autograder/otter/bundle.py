"""autograder.zip: biograde itself, and the part of the course that grading needs."""

import io
import json
import sqlite3
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from biograde.autograder.course.folder import ASSIGNMENTS, GRADEBOOK, SETTINGS, Course
from biograde.autograder.course.released import Released
from biograde.autograder.disk import PACKAGE, replacing
from biograde.autograder.gradebook import database
from biograde.autograder.otter import OTTER_SETTINGS
from biograde.autograder.pages.rendering import render
from biograde.autograder.problems.bank import BUILT_IN

# `otter grade` copies only files with names like these into its image.
PACKAGE_ZIP, COURSE_ZIP = "requirements.biograde.zip", "tests/course.zip"
_PLUGIN = "biograde.autograder.otter.plugin.Biograde"


def write_bundle(released: Released) -> Path:
    path = released.folder("staff") / "autograder.zip"
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    scripts = {
        name: render(f"autograder/{name}", package=PACKAGE_ZIP, python=python)
        for name in ("setup.sh", "run_autograder")
    }
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, script in scripts.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100755 << 16
            archive.writestr(entry, script + "\n")
        archive.writestr("otter_config.json", json.dumps(OTTER_SETTINGS | {"plugins": [_PLUGIN]}))
        archive.writestr("requirements.txt", _requirements())
        for name in ("environment.yml", "run_otter.py", "files/README"):
            archive.writestr(
                name, "# Otter expects this file. setup.sh and run_autograder do the work.\n"
            )
        archive.writestr(PACKAGE_ZIP, _package())
        archive.writestr(COURSE_ZIP, _course(released))
    return path


def _requirements() -> str:
    """The versions that made the release, so that Gradescope marks as this machine does."""
    needed = (Requirement(line) for line in metadata.requires("biograde") or ())
    lines = []
    for requirement in needed:
        if requirement.marker is None:
            lines.append(f"{requirement.name}=={metadata.version(requirement.name)}")
        elif requirement.marker.evaluate({"extra": "", "sys_platform": "linux"}):
            lines.append(str(requirement))
    return "\n".join(lines) + "\n"


def _package() -> bytes:
    buffer = io.BytesIO()
    folders = (PACKAGE / name for name in ("assignments", "autograder", "reference", "templates"))
    files = [
        PACKAGE / "__init__.py",
        *(file for folder in folders for file in sorted(folder.rglob("*"))),
    ]
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in files:
            if file.is_file() and "__pycache__" not in file.parts:
                archive.write(file, file.relative_to(PACKAGE.parent), compresslevel=1)
    return buffer.getvalue()


def _course(released: Released) -> bytes:
    """The issued data and extensions, but no secret, submission or mark."""
    buffer, root = io.BytesIO(), released.course.root
    own = (
        s.problem.source
        for s in released.assignment.sections
        if s.problem.source.parent != BUILT_IN
    )
    with (
        tempfile.TemporaryDirectory() as scratch,
        zipfile.ZipFile(
            buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive,
    ):
        copy = Path(scratch, GRADEBOOK)
        database.create(copy)
        with closing(sqlite3.connect(copy)) as book, book:
            book.execute("ATTACH ? AS live", (str(root / GRADEBOOK),))
            for table in ("release", "variant", "adjustment"):
                query = f"INSERT INTO {table} SELECT * FROM live.{table} WHERE assignment = ?"
                book.execute(query, (released.name,))
            book.execute(
                "INSERT INTO student SELECT * FROM live.student"
                " WHERE id IN (SELECT student FROM main.variant)"
            )
            book.execute("UPDATE main.adjustment SET total = NULL, reason = ''")
        archive.write(copy, GRADEBOOK)
        archive.write(root / SETTINGS, SETTINGS)
        for file in (released.assignment.file, *own):
            archive.write(file, f"{ASSIGNMENTS}/{file.name}")
    return buffer.getvalue()


@contextmanager
def unpacked(source: Path) -> Iterator[Released]:
    """The assignment in an unzipped autograder.zip, in a private folder."""
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(source / COURSE_ZIP) as archive:
            archive.extractall(folder)
        with closing(Course(Path(folder))) as course:
            (file,) = course.problems.glob("*.toml")
            yield Released.open(course, file.stem)
