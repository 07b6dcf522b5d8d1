"""autograder.zip: biograde itself, and the part of the course that grading needs."""

import io
import json
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib import metadata
from pathlib import Path

from msgspec.structs import replace
from packaging.requirements import Requirement

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.folder import SETTINGS, Course
from biograde.autograder.disk import PACKAGE, replacing
from biograde.autograder.gradebook import history
from biograde.autograder.gradebook.backups import GRADEBOOK
from biograde.autograder.gradebook.extract import write_extract
from biograde.autograder.problems.own_code import contents
from biograde.autograder.rendering import render
from biograde.autograder.scoring.facts import AnyFact, Extended

OTTER_SETTINGS = {"show_hidden": True, "force_public_test_summary": False}
"""Under these, otter reports one test a part and nothing else."""
# `otter grade` copies only files with names like these into its image.
PACKAGE_ZIP, COURSE_ZIP = "requirements.biograde.zip", "tests/course.zip"
_PLUGIN = "biograde.autograder.otter.plugin.Biograde"


def write_bundle(assignment: Assignment) -> Path:
    path = assignment.folder("staff") / "autograder.zip"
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
        with tempfile.TemporaryDirectory() as scratch:
            archive.write(_course(assignment, Path(scratch)), COURSE_ZIP)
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


def _course(assignment: Assignment, scratch: Path) -> Path:
    """The issued data and extensions, but no secret, submission or mark."""
    course, path, extract = assignment.course, scratch / "course.zip", scratch / GRADEBOOK
    has_own = any(section.problem.own_code for section in assignment.file.sections)
    code = list(contents(course.problems)) if has_own else []
    write_extract(assignment.book, assignment.name, _needed_facts(assignment), extract)
    # Data files are stored compressed already.
    method = zipfile.ZIP_STORED if assignment.has_files else zipfile.ZIP_DEFLATED
    with zipfile.ZipFile(path, "w", method, compresslevel=1, strict_timestamps=False) as archive:
        archive.write(extract, GRADEBOOK)
        for file in (course.root / SETTINGS, assignment.file.path, *code):
            archive.write(file, file.relative_to(course.root))
    return path


def _needed_facts(assignment: Assignment) -> Iterator[AnyFact]:
    known = history.load(assignment.book, assignment.name)
    for student in assignment.students:
        own = known.of(student)
        if own.extension is not None:
            yield Extended(student, own.extension)
        if own.reassigned:
            yield replace(own.reassigned, submission=None)


@contextmanager
def unpacked(source: Path) -> Iterator[Assignment]:
    """The assignment in an unzipped autograder.zip, in a private folder."""
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(source / COURSE_ZIP) as archive:
            archive.extractall(folder)
        with closing(Course(Path(folder))) as course:
            (file,) = course.problems.glob("*.toml")
            yield Assignment.open(course, file.stem)
