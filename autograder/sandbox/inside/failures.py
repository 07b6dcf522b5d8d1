"""Say what went wrong, and where in the notebook."""

import builtins
import errno
import re
import sys

from biograde.autograder.sandbox.messages import MESSAGE_LENGTH
from biograde.autograder.sandbox.protocol import Cause, Failure

CELL_PREFIX = "<cell "
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_MACHINE_FOLDERS = re.compile(
    "|".join(
        re.escape(folder) + r"[/\\]?"
        for folder in sorted({*sys.path, sys.prefix, sys.base_prefix}, key=len, reverse=True)
        if len(folder) > 1
    )
)


class Interrupted(KeyboardInterrupt):
    """Raised in student code when the supervisor stops a task."""


class Exceeded(KeyboardInterrupt):
    """Raised in a call that has passed its own allowance."""

    def __init__(self, cause: Cause) -> None:
        self.cause = cause


def describe(error: BaseException, cell: int | None, folder: str, *, hidden: bool) -> Failure:
    """`cell` is the one being run, or None for a call."""
    cell, line = _place(error, cell)
    if (cause := _cause(error)) != "error":
        return Failure(cause, "", cell, line)
    if hidden:
        kind = next(k for k in type(error).__mro__ if getattr(builtins, k.__name__, None) is k)
        return Failure(cause, kind.__name__, cell, line)
    try:
        text = str(error.msg if isinstance(error, SyntaxError) else error)[: 4 * MESSAGE_LENGTH]
    except BaseException:
        text = ""
    text = _ADDRESS.sub("", _MACHINE_FOLDERS.sub("", text.replace(folder, ".")))
    message = f"{type(error).__name__}: {text}" if text else type(error).__name__
    message = message[:MESSAGE_LENGTH].encode(errors="replace").decode()
    return Failure(cause, message, cell, line, _missing_library(error))


def _cause(error: BaseException) -> Cause:
    if isinstance(error, Exceeded):
        return error.cause
    if isinstance(error, Interrupted):
        return "timeout"
    code = error.errno if isinstance(error, OSError) else None
    if isinstance(error, MemoryError) or code == errno.ENOMEM:
        return "memory"
    if code == errno.EAGAIN or (type(error) is RuntimeError and error.args == _NO_THREAD):
        return "processes"
    return "disk" if code == errno.EFBIG else "error"


_NO_THREAD = ("can't start new thread",)


def _place(error: BaseException, cell: int | None) -> tuple[int | None, int | None]:
    """The innermost line that is in the given cell or, with none given, in any cell."""
    places: list[tuple[str, int | None]] = []
    trace = error.__traceback__
    while trace:
        places.append((trace.tb_frame.f_code.co_filename, trace.tb_lineno))
        trace = trace.tb_next
    if isinstance(error, SyntaxError):
        places.append((str(error.filename), error.lineno))
    for filename, line in reversed(places):
        number = filename.removeprefix(CELL_PREFIX)[:-1]
        if filename.startswith(CELL_PREFIX) and number.isdecimal() and cell in (None, int(number)):
            return int(number), line
    return cell, None


def _missing_library(error: BaseException) -> str | None:
    if not isinstance(error, ModuleNotFoundError) or not isinstance(error.name, str):
        return None
    # A dotted name is a slip within a library that is there; ours is absent by design.

    return error.name if error.name.isidentifier() and error.name != "biograde" else None
