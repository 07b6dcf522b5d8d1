"""Find a file beside the notebook when the code names it by a folder of the student's machine."""

import builtins
import io
import os
import sys
from collections.abc import Callable, Collection
from functools import wraps
from importlib import import_module
from pathlib import PureWindowsPath
from typing import Any

from biograde.autograder.sandbox.inside.standins import Depart
from biograde.autograder.sandbox.protocol import Departure


def redirect(names: Collection[str], folder: str, depart: Depart) -> None:
    """Only a read that has failed is tried again, so nothing that works in Jupyter changes."""

    def beside_the_notebook(function: Callable[..., Any]) -> Any:
        @wraps(function)
        def trying_there(file: Any, *arguments: Any, **options: Any) -> Any:
            try:
                return function(file, *arguments, **options)
            except (FileNotFoundError, PermissionError):
                mode = arguments[0] if arguments else options.get("mode", "r")
                # A Windows path is split at either kind of slash.
                path = PureWindowsPath(os.fsdecode(file))
                if path.name not in names or not path.parent.parts or mode.strip("rbt"):
                    raise
            depart(Departure("other folder"))
            return function(f"{folder}/{path.name}", *arguments, **options)

        return trying_there

    # IPython gives a notebook an `open` of its own, and np.loadtxt has another.
    for owner in (builtins, io, sys.modules["__main__"], import_module("numpy.lib._datasource")):
        if "open" in vars(owner):
            vars(owner)["open"] = beside_the_notebook(owner.open)
