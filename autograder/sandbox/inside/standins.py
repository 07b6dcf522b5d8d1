"""Harmless stand-ins for what a notebook uses only to talk to its author.

Where that changes what the notebook does, the student is told.
"""

import builtins
import getpass
import socket
import sys
from collections.abc import Callable
from functools import wraps
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any, NoReturn

from biograde.autograder.sandbox.protocol import Departure, DepartureKind

Depart = Callable[[Departure], None]


class Inert:
    """Takes any call or attribute, and does nothing."""

    def __init__(self, *_: object, **__: object) -> None:
        pass

    def __call__(self, *_: object, **__: object) -> "Inert":
        return self

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("_"):
            raise AttributeError(name)
        return self


class Notebook(Inert):
    """Stands for `otter.Notebook`."""


def nothing(*_: object, **__: object) -> None:
    pass


def skipped(depart: Depart, kind: DepartureKind) -> Callable[..., None]:
    return lambda *_, **__: depart(Departure(kind))


def _module(name: str, **contents: Any) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(contents, __path__=[], __spec__=ModuleSpec(name, None))
    return module


def install(depart: Depart) -> None:
    _module("otter", Notebook=Notebook, __version__="7")
    _module("answer_forms", selfcheck=_module("answer_forms.selfcheck", write_tests=nothing))
    _install_colab(depart)

    def ask(*_: object, **__: object) -> NoReturn:
        depart(Departure("input"))
        raise EOFError("nobody can type during grading")

    vars(builtins)["input"] = getpass.getpass = ask
    sys.breakpointhook = skipped(depart, "debugger")
    socket.getaddrinfo = _noting_refusal(socket.getaddrinfo, depart)
    socket.socket.__init__ = _noting_refusal(socket.socket.__init__, depart)  # type: ignore[method-assign]


def _install_colab(depart: Depart) -> None:
    parts = {
        name: _module(f"google.colab.{name}", __getattr__=Inert().__getattr__)
        for name in ("auth", "data_table", "drive", "files", "output", "patches", "userdata")
    }
    vars(parts["drive"])["mount"] = note = skipped(depart, "colab")
    vars(parts["files"])["upload"] = lambda *_, **__: note() or {}
    google = __import__("google") if find_spec("google") else _module("google")
    vars(google)["colab"] = _module("google.colab", **parts)


def _noting_refusal(function: Callable[..., Any], depart: Depart) -> Any:
    """The confinement refuses the network. This only notices, even if the error is then caught."""

    @wraps(function)
    def noting(*arguments: Any, **options: Any) -> Any:
        try:
            return function(*arguments, **options)
        except OSError:
            depart(Departure("network"))
            raise

    return noting
