"""The checks that `grader.check` runs in a student's notebook. They know no answer."""

from __future__ import annotations

import _thread
import pkgutil
import threading
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from .kind import Kind, Unreadable, clip
from .plain import OPAQUE, read_variable, to_plain

_PACKAGE = __name__.rpartition(".")[0]  # Python 3.9 gives a zipped module no __package__.
PATIENCE = 10.0
"""Seconds for which a generator may run."""


def _own(source: str, name: str) -> Any:
    """An author's answer type, from the source that the handout carries."""
    names = {**KINDS, "__name__": __name__}
    exec(source, names)
    return names[name]


# A handout carries only the modules that it needs.
KINDS: dict[str, Any] = {
    name: member
    for module in pkgutil.iter_modules(import_module(_PACKAGE).__path__)
    if not module.ispkg and module.name != "selfcheck"
    for name, member in vars(import_module(f"{_PACKAGE}.{module.name}")).items()
    if type(member) is type and issubclass(member, (Kind, Unreadable))
} | {"own": _own}

_TEST = """\
from otter.test_files import test_case
from {package}.selfcheck import KINDS, check

OK_FORMAT = False
name = {part!r}
kind = eval({kind!r}, dict(KINDS))
example = {example!r}

@test_case(name="form", success_message={success!r})
def form(env):
    check(env, name, kind, example)
"""
_FORM_ONLY = "The answer has the right form. This check does not confirm its value."
_EXAMPLE_ONLY = "The example works. This check does not confirm the results on other inputs."

Example = tuple[str, Any]
"""A function's arguments as Python source, and its result."""


def write_tests(folder: str, checks: Mapping[str, tuple[str, Example | None]]) -> None:
    """Write one otter test file a part, given its answer type as source and its example."""
    for part, (kind, example) in checks.items():
        success = _EXAMPLE_ONLY if example else _FORM_ONLY
        test = _TEST.format(
            package=_PACKAGE, part=part, success=success, kind=kind, example=example
        )
        # Otter reads test files in the locale's encoding.
        Path(folder, f"{part}.py").write_bytes(test.encode("ascii", "backslashreplace"))


def check(variables: dict[str, Any], part: str, kind: Kind, example: Example | None) -> None:
    if trouble := _trouble(variables, part, kind, example):
        raise AssertionError(trouble)


def _trouble(variables: dict[str, Any], part: str, kind: Kind, example: Example | None) -> str:
    if not example:
        plain = _in_time(lambda: read_variable(variables, part))
    elif callable(function := variables.get(part)):
        libraries = {"np": import_module("numpy"), "pd": import_module("pandas")}
        result = function(*eval(example[0], libraries))
        plain = _in_time(lambda: to_plain(result))
    else:
        return f"{part} is not a function yet. Run the cell that defines it."
    if plain is None or (plain == "" and not example):
        return f"{part} returns nothing." if example else f"{part} has no value yet."
    try:
        given = kind.read(plain)
    except Unreadable as error:
        return str(error)
    if example and kind.credit(given, wanted := kind.read(example[1])) < 1:
        ours, theirs = (clip(kind.show(value), 600) for value in (given, wanted))
        where = kind.differences(given, wanted)
        return f"On the example, {part} gives {ours}, not {theirs}. {where}".strip()
    return kind.flaw(given)


def _in_time(read: Callable[[], Any]) -> Any:
    """A generator may look for its next item for ever. Windows has no alarm signal to stop it."""
    late = threading.Event()

    def interrupt() -> None:
        late.set()
        _thread.interrupt_main()

    timer = threading.Timer(PATIENCE, interrupt)
    try:
        timer.start()
        return read()
    except KeyboardInterrupt:
        if not late.is_set():
            raise
        return {OPAQUE: f"a generator that has not ended after {PATIENCE:g} seconds"}
    finally:
        timer.cancel()
