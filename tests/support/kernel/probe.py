"""This runs inside the real kernel, and reads answers there."""

import gc
import importlib
import itertools
import json
import os
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path

from IPython import get_ipython

from biograde.autograder.answers.plain import to_plain
from biograde.autograder.sandbox.inside.snapshots import is_blank

sys.dont_write_bytecode = True
_calls = {}


def restart(folder):
    """As good as a new kernel for these notebooks, without importing the libraries again."""
    shell = get_ipython()
    shell.run_line_magic("store", "-z")
    shell.reset(new_session=True)
    gc.freeze()  # Else each reset searches all of the libraries for garbage.
    shell.execution_count = 1
    os.chdir(folder)
    for name in [name for name in sys.modules if name.startswith("helper")]:
        del sys.modules[name]
    sys.path[:] = dict.fromkeys(sys.path)
    importlib.invalidate_caches()
    _calls.update(pickle.loads(Path(folder).with_name("calls").read_bytes()))


def read(part):
    names = get_ipython().user_ns
    value = names.get(part)
    if part in _calls:
        if is_blank(value):
            return "null"
        return json.dumps([[_call(value, each) for each in inputs] for inputs in _calls[part]])
    if isinstance(value, Iterator):
        names[part], value = itertools.tee(value)
    return json.dumps(to_plain(value))


def _call(function, arguments):
    try:
        return [to_plain(function(*pickle.loads(arguments)))]
    except Exception:
        return []
