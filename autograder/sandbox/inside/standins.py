"""Harmless stand-ins for what a notebook uses only to talk to its author."""

import sys
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any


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


def _module(name: str, **contents: Any) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(contents, __path__=[], __spec__=ModuleSpec(name, None))
    return module


def install() -> None:
    _module("otter", Notebook=Notebook, __version__="7")
    parts = {
        name: _module(f"google.colab.{name}", __getattr__=Inert().__getattr__)
        for name in ("auth", "data_table", "drive", "files", "output", "patches", "userdata")
    }
    vars(parts["files"])["upload"] = lambda *_, **__: {}
    google = __import__("google") if find_spec("google") else _module("google")
    vars(google)["colab"] = _module("google.colab", **parts)
