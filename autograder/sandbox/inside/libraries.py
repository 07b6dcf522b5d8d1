"""Load and warm up what notebooks use, so that no submission pays for it."""

import os
import sys
import warnings
from importlib import import_module

from biograde.autograder.sandbox.inside import randomness
from biograde.autograder.sandbox.inside.interpreter import Interpreter

PROCESSORS = 2
"""What `os.cpu_count()` says, so that a default pool fits the caps on any machine."""

_ARRAYS = """
    numpy numpy.random numpy.linalg numpy.ma numpy.char collections copy csv dataclasses decimal
    fractions functools heapq itertools json math operator pprint random re statistics string typing
"""
_SHELL = _ARRAYS + " Bio.Phylo.TreeConstruction Bio.SeqIO Bio.motifs "
_TABLES = _ARRAYS + "pandas matplotlib.pyplot"
_SCIENCE = _TABLES + " scipy.stats scipy.cluster.hierarchy scipy.spatial.distance sympy"
_MODULES = {"arrays": _ARRAYS, "shell": _SHELL, "tables": _TABLES, "science": _SCIENCE}


def load(wanted: str, interpreter: Interpreter) -> None:
    for name in _MODULES[wanted].split():
        import_module(name)
    os.cpu_count = lambda: PROCESSORS
    os.environ.pop("LD_BIND_NOW", None)
    with warnings.catch_warnings(action="ignore"):
        _warm_arrays()
        if wanted != "arrays":
            interpreter.shell.transform_cell("%time 1")
        if wanted in ("tables", "science"):
            _warm_tables()
            interpreter.gallery.install()
        if wanted == "science":
            _warm_science()
    randomness.install()


def forget_package() -> None:
    """Make `import biograde` fail in student code, as it does on a student's machine."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "biograde"]:
        del sys.modules[name]
    sys.modules["biograde"] = None  # type: ignore[assignment]


def _warm_arrays() -> None:
    import numpy as np

    values = np.arange(6.0).reshape(2, 3)
    np.random.default_rng(0).random(), np.argsort(values), np.allclose(values, values.round(1))
    repr((values, values.mean(0), values.std(1), np.median(values), np.unique(values)))
    np.ones((200, 200)) @ np.ones((200, 200))  # BLAS maps its buffer now, outside the memory cap


def _warm_tables() -> None:
    import matplotlib.pyplot as plt
    import pandas as pd

    table = pd.DataFrame({"group": ["a", "b"], "value": [1.0, 2.0]})
    repr(table.groupby("group").mean().sort_values("value").describe())
    figure, axes = plt.subplots()
    table.plot(ax=axes, title="$x$")
    figure.colorbar(axes.imshow([[0, 1]]))
    figure.canvas.draw()
    plt.close(figure)


def _warm_science() -> None:
    sympy = import_module("sympy")
    x, y = sympy.symbols("x y")
    str(sympy.simplify(sympy.solve([x + y - 1, x - y], [x, y])[x] + x / 2))
