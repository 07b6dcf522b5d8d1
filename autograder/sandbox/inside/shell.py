"""An IPython shell, for magics and shell lines. IPython itself is loaded only when needed."""

import pickle
import re
import subprocess
import sys
from collections import UserDict
from collections.abc import Callable
from fnmatch import fnmatchcase
from types import ModuleType, SimpleNamespace
from typing import Any

from biograde.autograder.sandbox.inside.figures import Gallery
from biograde.autograder.sandbox.inside.standins import Depart, nothing, skipped
from biograde.autograder.sandbox.protocol import Departure

BARE_COMMAND = re.compile(
    r"\s*(autoreload|autosave|cat|cd|clear|conda|config|cp|env|history|less|ll|load|load_ext|ls"
    r"|lsmagic|matplotlib|mkdir|more|mv|pip|precision|pwd|pylab|reset|rm|rmdir|run|store|time"
    r"|timeit|who|whos)( +[^=(\s].*)?\s*"
)
"""A magic without its %, which may also be valid Python."""
SYNTAX = re.compile(r"\A\s*^[ \t]+\S|^\s*([%!?/,;]|>>>|In \[)|= *[%!]|\?\s*$", re.MULTILINE)
"""Signs that a cell which is not Python may be IPython."""

_INSTALL = re.compile(r"\b(pip3?|conda|mamba|apt|apt-get)\b[^;&|]* (install|update|uninstall)\b")
_DOWNLOAD = re.compile(r"\b(wget|curl|gdown|git +clone)\b")
_FOR_THE_AUTHOR = """
    aimport autosave clear connect_info ed edit less man more pdb qtconsole subshell
"""
"""Magics, most of them ipykernel's own, that change no value."""
_LEADING_OPTIONS = re.compile(r"(\s*-([nrp] ?\d+|[tcqo]\b))*")


def to_python(shell: Any, cell: str) -> str:
    """Translate a cell, keeping its line numbers."""
    blank = cell[: len(cell) - len(cell.lstrip())].count("\n")
    first, _, body = cell.lstrip().partition("\n")
    if first.strip() in ("%%time", "%%capture"):  # nobody sees what these would change
        return "\n" * (blank + 1) + to_python(shell, body)
    return "\n" * blank + str(shell.transform_cell(cell))


class _Store(UserDict[str, Any]):
    """Stands for IPython's database, which lies in a folder that workers cannot write."""

    def __setitem__(self, key: str, value: object) -> None:
        self.data[key] = pickle.dumps(value)

    def __getitem__(self, key: str) -> Any:
        return pickle.loads(self.data[key])

    def keys(self, pattern: str = "*") -> Any:
        return [key for key in self.data if fnmatchcase(key, pattern)]


def _overrides(depart: Depart, shown: Callable[[BaseException], None]) -> dict[str, Any]:
    def system(shell: Any, command: str) -> None:
        if _INSTALL.search(command):
            depart(Departure("install"))
            return
        status = subprocess.call(shell.var_expand(command, depth=1), shell=True)
        shell.user_ns["_exit_code"] = status
        if status and _DOWNLOAD.search(command):
            depart(Departure("network"))

    def show_error(_: Any, caught: Any = None, *__: object, **___: object) -> None:
        """Formatting the error would be slow. An interrupt must still end the cell."""
        error = caught[1] if isinstance(caught, tuple) else sys.exception()
        if isinstance(error, KeyboardInterrupt | MemoryError):
            raise error
        if error:
            shown(error)

    return {
        "system": system,
        "kernel": SimpleNamespace(get_parent=dict),
        "ask_yes_no": lambda *_, **__: True,
        "enable_matplotlib": lambda *_: (None, "agg"),
        **dict.fromkeys(("enable_gui", "init_virtualenv", "init_sys_modules"), nothing),
        **dict.fromkeys(("showtraceback", "showsyntaxerror"), show_error),
    }


def start(
    module: ModuleType, gallery: Gallery, depart: Depart, shown: Callable[[BaseException], None]
) -> Any:
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.extensions.storemagic import StoreMagics
    from traitlets.config import Config

    config = Config()
    config.HistoryManager.enabled = False
    config.DisplayFormatter.active_types = ["text/plain"]
    config.IPKernelApp.name = "ipython-kernel"
    kept = dict(vars(module))
    # Code tells a notebook from a terminal by the name of this class, and by that section.
    kind: Any = type("ZMQInteractiveShell", (InteractiveShell,), _overrides(depart, shown))
    kind.__module__ = "ipykernel.zmqshell"
    shell = kind.instance(config=config, user_module=module, colors="nocolor")
    shell.db = _Store()
    shell.display_pub.clear_output = gallery.clear
    by_type = shell.display_formatter.ipython_display_formatter
    by_type.for_type_by_name("matplotlib.figure", "Figure", gallery.display)
    for name in ("exit", "quit"):  # the built-in ones end the cell
        vars(module).pop(name, None)
    vars(module).update(kept)
    shell.register_magics(StoreMagics)
    magics = {
        **dict.fromkeys(_FOR_THE_AUTHOR.split(), nothing),
        **dict.fromkeys(("pip", "conda", "mamba", "micromamba", "uv"), skipped(depart, "install")),
        "debug": skipped(depart, "debugger"),
    }
    for name, magic in magics.items():
        shell.register_magic_function(magic, "line", name)
    timeit = _once(shell.find_line_magic("timeit"), depart)
    shell.register_magic_function(timeit, "line_cell", "timeit")
    return shell


def _once(timeit: Any, depart: Depart) -> Any:
    """Left alone, `%timeit` repeats its statement for most of a cell's time limit."""

    def magic(line: str, cell: str | None = None, local_ns: Any = None) -> Any:
        depart(Departure("timeit"))
        statement = _LEADING_OPTIONS.sub("", line, count=1)
        returns = "-o" if "-o" in line.removesuffix(statement) else ""
        return timeit(f"-n1 -r1 {returns} {statement}", cell, local_ns)

    vars(magic).update(vars(timeit))
    return magic
