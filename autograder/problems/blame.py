"""Tell an author where a mistake is: its file, line and part, and what to do about it."""

import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from biograde.autograder.disk import PACKAGE
from biograde.autograder.problems.hooks import Solver, innermost, name_of
from biograde.autograder.problems.own_code import PREFIX

BUILT_IN = PACKAGE / "assignments"
BUILT_IN_PACKAGE = "biograde.assignments"


class AuthorError(ValueError):
    """A mistake that the engine recognises. The message names the part, and ends in the remedy."""

    def __init__(self, message: str, place: str = "") -> None:
        super().__init__(message)
        self.place = place


def place_of(hook: Solver) -> str:
    code = getattr(innermost(hook), "__code__", None)
    return f"{code.co_filename}, line {code.co_firstlineno}" if code else name_of(hook)


def callers_place() -> str:
    """The line that called the function that calls this."""
    frame = sys._getframe(2)
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}"


def run_hook(hook: Solver, part: str, arguments: Sequence[Any]) -> Any:
    """Call it, so that any error remembers the part."""
    try:
        return hook(*arguments)
    except Exception as error:
        _remember(error, hook, part)
        raise


@contextmanager
def on_behalf_of(hook: Solver, part: str = "") -> Iterator[None]:
    """An error in here is the hook's, though it may come only when its result is used."""
    try:
        yield
    except Exception as error:
        _remember(error, hook, part)
        raise


def _remember(error: Exception, hook: Solver, part: str) -> None:
    vars(error).setdefault("_origin", (hook, part))


def blame(error: Exception, file: Path) -> str:
    """An error in an author's code, as one line that says where. The default place is `file`."""
    if isinstance(error, SyntaxError) and error.filename and Path(error.filename).is_file():
        return f"{error.filename}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    hook, part = vars(error).get("_origin", (None, ""))
    where = place_of(hook) if hook else str(file)
    authors = BUILT_IN_PACKAGE if file.is_relative_to(BUILT_IN) else PREFIX
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__", "").startswith(authors):
            where = f"{frame.f_code.co_filename}, line {line}"
    if isinstance(error, AuthorError):
        return f"{error.place or where}: {error}"
    cause = re.sub(rf"{PREFIX}\w+", "assignments", str(error)).rstrip(".")
    if part:
        cause += f" (in the part {part})"
    if isinstance(error, ImportError):
        cause += (
            ". Import your own files by their relative names, as `.data` beside this one or "
            "`..data` in the folder above, and a built-in problem's as "
            "`biograde list PROBLEM` shows"
        )
    return f"{where}: {type(error).__name__}: {cause}"
