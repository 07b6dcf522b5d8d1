"""Run cells as a Jupyter kernel would. Plain Python goes straight to `exec`."""

import __future__

import ast
import builtins
import linecache
import re
import sys
import tempfile
from ast import parse
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property, partial
from inspect import CO_COROUTINE
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any

from biograde.autograder.sandbox.inside import other_folders, shell, standins
from biograde.autograder.sandbox.inside.autoreload import Autoreload
from biograde.autograder.sandbox.inside.failures import CELL_PREFIX
from biograde.autograder.sandbox.inside.figures import Gallery
from biograde.autograder.sandbox.inside.issued import GUARD, Guard
from biograde.autograder.sandbox.inside.routines import skipping_what_is_withheld
from biograde.autograder.sandbox.protocol import Departure, Issued, Run

if TYPE_CHECKING:
    import asyncio

_READS_HISTORY = re.compile(r"_(?<![\w.]_)_{0,2}\d*(?!\w| in |, *\w+ in | = )|Out\[|_oh\[")
_RESULT = "<result>"
_NEED_A_RUNNING_LOOP = frozenset(["create_task", "get_running_loop"])
_UNSET = ""
"""What `_` holds at first, and after `%reset`."""
_evaluate = eval  # runs while the student's built-ins are in force


class Interpreter:
    def __init__(self) -> None:
        self.module = ModuleType("__main__")
        self.namespace: dict[str, Any] = vars(self.module)
        self._sources, self._results = [""], dict[int, Any]()
        self._recent: dict[str, Any] = dict.fromkeys(("_", "__", "___"), _UNSET)
        self._keeps_results = False
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._departures: dict[Departure, None] = {}
        self._depart: Callable[[Departure], None] = self._departures.setdefault
        self._shown: list[BaseException] = []
        """Errors that a magic or a widget caught and showed, after which the cell went on."""
        self._autoreload = Autoreload()
        self.gallery = Gallery(self._depart)
        standins.install(self._depart)
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        self.namespace.update(
            self._recent,
            __builtins__=builtins,
            In=self._sources,
            Out=self._results,
            _ih=self._sources,
            _oh=self._results,
            grader=standins.Notebook(),
            get_ipython=lambda: self.shell,
        )
        vars(builtins).update(
            display=self._display, get_ipython=lambda: self.shell, __IPYTHON__=True
        )

    def _display(self, *values: object, **options: Any) -> Any:
        """Nobody reads the text, so IPython is needed only for a handle to the display."""
        if options:
            from IPython.display import display

            return self.shell and display(*values, **options)
        for value in values:
            self.gallery.display(value)
        return None

    @cached_property
    def shell(self) -> Any:
        started = shell.start(self.module, self.gallery, self._depart, self._shown.append)
        started.displayhook.update_user_ns = self._remember  # Some magics run a cell themselves.
        started.register_magic_function(self._autoreload.magic, "line", "autoreload")
        started.extension_manager.loaded.add("autoreload")
        return started

    @cached_property
    def _loop(self) -> "asyncio.AbstractEventLoop":
        import asyncio

        with suppress(RuntimeError):  # The notebook may have asked for a loop already.
            if not (loop := asyncio.get_event_loop()).is_closed():
                return loop
        asyncio.set_event_loop(loop := asyncio.new_event_loop())
        return loop

    def open(
        self, cells: list[Run], folder: str, files: Collection[str], *, withheld: bool
    ) -> None:
        self._withheld = withheld
        self._main = sys.modules["__main__"]  # kept alive, as we run within it
        sys.modules["__main__"] = self.module
        sys.argv[:] = ["ipykernel_launcher.py"]
        # As in a kernel, a student's file hides an installed library but not a standard one.
        libraries = (n for n, path in enumerate(sys.path) if path.endswith("-packages"))
        sys.path.insert(next(libraries, len(sys.path)), "")
        sys.dont_write_bytecode = True
        tempfile.tempdir = folder
        # Python looks for a module in many folders, and must not find it in the wrong one.
        if data_files := {name for name in files if not name.endswith(".py")}:
            other_folders.redirect(data_files, folder, self._depart)
        self._keeps_results = any(c.figures_for or _READS_HISTORY.search(c.source) for c in cells)

    def prepare(self, cell: Run) -> Callable[[], None]:
        """Compile a cell, and return what runs it."""
        filename, source = f"{CELL_PREFIX}{cell.cell}>", cell.source
        if cell.cell:
            self._sources += [*[""] * (cell.count - len(self._sources)), source]
        self.gallery.begin(cell.figures_for)
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        if not shell.BARE_COMMAND.fullmatch(source):
            try:
                return partial(self._run, self._compile(source, filename, cell.issued))
            except SyntaxError:
                if not shell.SYNTAX.search(source):
                    raise
        python = shell.to_python(self.shell, source)
        return partial(self._run, self._compile(python, filename, cell.issued))

    def finish(self) -> tuple[list[bytes], list[Departure]]:
        """The figures of the cell that has just ended, and how it departed from Jupyter."""
        departures = list(self._departures)
        self._departures.clear()
        return self.gallery.take(), departures

    def _compile(self, source: str, filename: str, issued: Issued | None) -> CodeType:
        subject: str | ast.Module = source
        if self._keeps_results or issued or self._withheld:
            subject = tree = parse(source, filename)
            if issued:
                guard = self.namespace[GUARD] = Guard(issued, self.namespace, self._depart)
                guard.rewrite(tree)
            last = tree.body[-1] if tree.body else None
            if self._keeps_results and isinstance(last, ast.Expr) and source.rstrip()[-1] != ";":
                target = ast.copy_location(ast.Name(_RESULT, ast.Store()), last)
                tree.body[-1] = ast.copy_location(ast.Assign([target], last.value), last)
            if self._withheld:
                skipping_what_is_withheld(tree)
        code: CodeType = compile(subject, filename, "exec", self._flags, dont_inherit=True)
        return code

    def _run(self, code: CodeType) -> None:
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        self._shown.clear()
        try:
            self._autoreload.before_cell()
            if _NEED_A_RUNNING_LOOP.isdisjoint(code.co_names):
                result = _evaluate(code, self.namespace)
            else:
                (result,) = self._loop.run_until_complete(self._within_the_loop(code))
            if code.co_flags & CO_COROUTINE:
                self._loop.run_until_complete(result)
            if (result := self.namespace.pop(_RESULT, None)) is not None:
                self._remember(result)
                self.gallery.display(result)
            if self._shown:
                raise self._shown[0]
        finally:
            self.namespace.pop(GUARD, None)
            self.gallery.show()

    async def _within_the_loop(self, code: CodeType) -> tuple[Any]:
        return (_evaluate(code, self.namespace),)

    def _remember(self, result: object) -> None:
        count, recent = len(self._sources) - 1, self._recent
        self.namespace[f"_{count}"] = result
        if isinstance(results := self.namespace.get("_oh"), dict):  # `%reset` makes a new one.
            results[count] = result
        # Like IPython, leave `_` alone once the student has assigned to it.
        now = {name: self.namespace.get(name, _UNSET) for name in recent}
        if all(value is recent[name] or value is _UNSET for name, value in now.items()):
            recent.update({"_": result, "__": recent["_"], "___": recent["__"]})
            self.namespace.update(recent)
