"""An IPython shell, for magics and shell lines. IPython itself is loaded only when needed."""

import re
import subprocess
import sys
from types import ModuleType
from typing import Any

from biograde.autograder.sandbox.inside.figures import Gallery
from biograde.autograder.sandbox.inside.standins import nothing

BARE_COMMAND = re.compile(
    r"\s*(cat|cd|conda|cp|env|history|load_ext|ls|matplotlib|mkdir|mv|pip|pwd|rm|run|time|timeit"
    r"|who|whos)( +[^=(\s].*)?\s*"
)
"""A magic without its %, which may also be valid Python."""
SYNTAX = re.compile(r"\A\s*^[ \t]+\S|^\s*([%!?/,;]|>>>|In \[)|= *[%!]|\?\s*$", re.MULTILINE)
"""Signs that a cell which is not Python may be IPython."""

_INSTALL = re.compile(r"\b(pip3?|conda|mamba|apt|apt-get)\b[^;&|]* (install|update|uninstall)\b")
_LEADING_OPTIONS = re.compile(r"(\s*-([nrp] ?\d+|[tcqo]\b))*")


def to_python(shell: Any, cell: str) -> str:
    """Translate a cell, keeping its line numbers."""
    blank = cell[: len(cell) - len(cell.lstrip())].count("\n")
    first, _, body = cell.lstrip().partition("\n")
    if first.strip() in ("%%time", "%%capture"):  # nobody sees what these would change
        return "\n" * (blank + 1) + to_python(shell, body)
    return "\n" * blank + str(shell.transform_cell(cell))


def _system(shell: Any, command: str) -> None:
    if not _INSTALL.search(command):
        expanded = shell.var_expand(command, depth=1)
        shell.user_ns["_exit_code"] = subprocess.call(expanded, shell=True)


def _raise_again(*_: object, **__: object) -> None:
    """A magic has caught an error. It is still the cell's, and formatting it is slow."""
    if error := sys.exception():
        raise error


_OVERRIDES = {
    "system": _system,
    "enable_matplotlib": lambda *_: (None, "agg"),
    **dict.fromkeys(("enable_gui", "init_virtualenv", "init_sys_modules"), nothing),
    **dict.fromkeys(("showtraceback", "showsyntaxerror"), _raise_again),
}


def start(module: ModuleType, gallery: Gallery) -> Any:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    config = Config()
    config.HistoryManager.enabled = False
    config.DisplayFormatter.active_types = ["text/plain"]
    kept = dict(vars(module))
    kind: Any = type("Shell", (InteractiveShell,), dict(_OVERRIDES))
    shell = kind.instance(config=config, user_module=module, colors="nocolor")
    shell.db = {}  # else kept in a folder that workers cannot write
    shell.display_pub.clear_output = gallery.clear
    by_type = shell.display_formatter.ipython_display_formatter
    by_type.for_type_by_name("matplotlib.figure", "Figure", gallery.display)
    for name in ("exit", "quit"):  # the built-in ones end the cell
        vars(module).pop(name, None)
    vars(module).update(kept)
    for name in ("pip", "conda", "mamba", "uv", "autoreload", "aimport", "debug", "pdb"):
        shell.register_magic_function(nothing, "line", name)
    shell.register_magic_function(_once(shell.find_line_magic("timeit")), "line_cell", "timeit")
    return shell


def _once(timeit: Any) -> Any:
    """Left alone, `%timeit` repeats its statement for most of a cell's time limit."""

    def magic(line: str, cell: str | None = None, local_ns: Any = None) -> Any:
        statement = _LEADING_OPTIONS.sub("", line, count=1)
        returns = "-o" if "-o" in line.removesuffix(statement) else ""
        return timeit(f"-n1 -r1 {returns} {statement}", cell, local_ns)

    vars(magic).update(vars(timeit))
    return magic
