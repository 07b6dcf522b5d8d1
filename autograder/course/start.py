"""Start a course, and give it a ready assignment or a problem of its own."""

import re
import shutil
from pathlib import Path

from biograde.autograder.course.assignment_file import assignment_paths
from biograde.autograder.course.folder import ASSIGNMENTS, SETTINGS, Course
from biograde.autograder.disk import PACKAGE
from biograde.autograder.errors import InputError, unknown
from biograde.autograder.gradebook import opening
from biograde.autograder.gradebook.backups import GRADEBOOK
from biograde.autograder.problems.bank import BUILT_IN, problem_files

_SCAFFOLD = PACKAGE / "templates" / "scaffold"


def init_course(root: Path, earlier: Course | None = None) -> Course:
    """A course with a new secret, and so new data, with the built-in assignments or `earlier`'s."""
    for name in (SETTINGS, GRADEBOOK, ASSIGNMENTS):
        if (root / name).exists():
            raise InputError(f"{root}: it already holds {name}. Choose a new folder.")
    root.mkdir(parents=True, exist_ok=True)
    if earlier:
        shutil.copytree(earlier.problems, root / ASSIGNMENTS)
    else:
        (root / ASSIGNMENTS).mkdir()
        for file in assignment_paths(BUILT_IN).values():
            shutil.copyfile(file, root / ASSIGNMENTS / file.name)
    opening.create(root / GRADEBOOK)
    shutil.copyfile((earlier.root if earlier else _SCAFFOLD) / SETTINGS, root / SETTINGS)
    return Course(root)


def add_ready(course: Course, ready: str, name: str) -> Path:
    """Copy a built-in assignment into the course, as `name`."""
    offered = assignment_paths(BUILT_IN)
    if ready not in offered:
        raise InputError(unknown("ready assignment", ready, offered))
    _check_name(name)
    path = course.problems / f"{name}.toml"
    if path.exists():
        raise InputError(f"{path} is there already. For a second copy, give --name NAME.")
    path.parent.mkdir(exist_ok=True)
    shutil.copyfile(offered[ready], path)
    return path


def _check_name(name: str) -> None:
    if not re.fullmatch("[a-z][a-z0-9_]{0,39}", name):
        raise InputError(f"{name!r}: use up to 40 lower-case letters, digits and underscores.")


def new_problem(course: Course, name: str) -> tuple[Path, Path]:
    """Write an example problem, and an assignment that sets it."""
    code, assignment = course.problems / f"{name}.py", course.problems / f"{name}.toml"
    _check_name(name)
    taken = (code, assignment, course.problems / name)
    if name in problem_files(course.problems) or any(path.exists() for path in taken):
        raise InputError(f"There is a problem or an assignment named {name} already.")
    example = (_SCAFFOLD / "problem.txt").read_text(encoding="utf-8")
    code.write_text(example.replace("NAME", name), encoding="utf-8")
    assignment.write_text(f'[[problems]]\nname = "{name}"\n', encoding="utf-8")
    return code, assignment
