"""Find problems by name: a course's own files first, then the built-in ones."""

import importlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from biograde.autograder.errors import InputError, unknown
from biograde.autograder.problems import own_code
from biograde.autograder.problems.authoring import Problem, Rejected
from biograde.autograder.problems.blame import (
    BUILT_IN,
    BUILT_IN_PACKAGE,
    AuthorError,
    blame,
    place_of,
)
from biograde.autograder.problems.hooks import innermost, name_of
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.simulation import SIMULATED

__all__ = ["BUILT_IN", "authors_errors", "find_problem", "problem_files"]
MAIN_FILE = "problem.py"
_DECLARES = re.compile(rb"^problem\s*[:=]|\bProblem\(", re.MULTILINE)


def problem_files(own: Path | None) -> dict[str, Path]:
    """The file that declares each problem."""
    return _built_in() | (_declared_in(own) if own else {})


@cache
def _built_in() -> dict[str, Path]:
    """Each has a folder, so none of the bank's files needs reading to find them."""
    files = (file for depth in (1, 2) for file in BUILT_IN.glob("[!._]*/" * depth + MAIN_FILE))
    return dict(sorted((file.parent.name, file) for file in files))


def _declared_in(folder: Path) -> dict[str, Path]:
    files = own_code.python_files(folder)
    problem_folders = {file.parent for file in files if file.name == MAIN_FILE} - {folder}
    found: dict[str, Path] = {}
    for file in files:
        if any(step.startswith("_") for step in file.relative_to(folder).parts):
            continue
        if file.parent in problem_folders:
            name = file.parent.name if file.name == MAIN_FILE else ""
        else:
            name = file.stem if _DECLARES.search(file.read_bytes()) else ""
        if name and found.setdefault(name, file) != file:
            raise InputError(f"{found[name]} and {file} are both the problem {name}. Keep one.")
    return dict(sorted(found.items()))


def find_problem(name: str, own: Path | None = None) -> Problem:
    if own and (file := _declared_in(own).get(name)):
        package = own_code.OwnPackage.installed(own, name)
        problem = _load(name, file, own, package.name)
        problem.own_code = problem.own_code or package.meaning()
        return problem
    if own and (own / f"{name}.py").is_file():
        raise InputError(_undeclared(name, own / f"{name}.py"))
    if file := _built_in().get(name):
        return _load(name, file, BUILT_IN, BUILT_IN_PACKAGE)
    raise InputError(unknown("problem", name, problem_files(own)))


def _load(name: str, file: Path, folder: Path, package: str) -> Problem:
    siblings = sorted(file.parent.glob("[!._]*.py")) if file.stem != name else []
    beside = [each for each in siblings if each.name not in (MAIN_FILE, SIMULATED)]
    try:
        main, *_ = [
            importlib.import_module(f"{package}.{own_code.module_path(each, folder)}")
            for each in (file, *beside)
        ]
    except Exception as error:
        raise InputError(_with_remedy(error, file, name)) from None
    problem = getattr(main, "problem", None)
    if not isinstance(problem, Problem) or problem.name != name:
        raise InputError(_undeclared(name, file))
    if "return" not in innermost(problem.draw).__annotations__:
        raise InputError(
            f"{place_of(problem.draw)}: annotate what {name_of(problem.draw)} returns, "
            "the data's class."
        )
    try:
        problem.check_misconceptions()
    except AuthorError as error:
        raise InputError(blame(error, file)) from None
    problem.source = file
    return problem


def _undeclared(name: str, file: Path) -> str:
    return f'{file}: it must define problem = Problem("{name}", draw).'


def _with_remedy(error: Exception, file: Path, problem: str) -> str:
    said = blame(error, file)
    if isinstance(error, AuthorError | ImportError):
        return said
    return f"{said}. Mend it, then run: biograde verify {problem}"


@contextmanager
def authors_errors(section: Section) -> Iterator[None]:
    """An error in a problem's code is bad input, with its file and line."""
    try:
        yield
    except (InputError, OSError):
        raise
    except Rejected as error:
        part = section.parts.get(error.part)
        where = section.file or (part.place if part else section.problem.source)
        raise InputError(
            f"{where}: {error.part} of {section.name} needs "
            f"{error}. Change the data, or leave that part out."
        ) from None
    except Exception as error:
        raise InputError(_with_remedy(error, section.problem.source, section.name)) from error
