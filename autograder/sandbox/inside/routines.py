"""Notice calls of barred library routines or, on a second run, do without their results.

Without them, each statement that needs such a result is skipped and all others run. So an answer
that was only checked against the library comes out the same, and one taken from it does not.
"""

import ast
import builtins
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import reduce
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from inspect import getattr_static, unwrap
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NoReturn

_ERROR, _NO_RESULT = "<withheld>", "<no result>"
_USES = """
    abs add array bool call complex contains eq float floordiv format ge getitem gt index int iter
    le len lt matmul mod mul ne neg pow radd repr rmul round rsub rtruediv setitem str sub
    truediv
"""


class Withheld(BaseException):
    """It is no `Exception`, so that a student's own handler does not take another way round."""


def _refuse(*_: object, **__: object) -> NoReturn:
    raise Withheld


def _attribute(_: object, name: str) -> NoReturn:
    raise AttributeError(name) if name.startswith("__") else Withheld


_NoResult = type(
    "NoResult", (), {f"__{use}__": _refuse for use in _USES.split()} | {"__getattr__": _attribute}
)


class Watch:
    """It replaces each routine as its module is imported, before any alias can be made."""

    def __init__(self, routines: Iterable[str], folder: str, *, withheld: bool) -> None:
        self.called: set[str] = set()
        self._routines, self._folder, self._withheld = set(routines), folder, withheld
        if not self._routines:
            return
        for routine in self._routines:
            self._replace(routine)
        sys.meta_path.insert(0, self)
        if withheld:
            vars(builtins).update({_ERROR: Withheld, _NO_RESULT: _NoResult()})
            self._rewrite_own_modules()

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        within = [routine for routine in self._routines if routine.startswith(f"{name}.")]
        spec = PathFinder.find_spec(name, path, target) if within else None
        if spec and (loader := spec.loader):
            execute = loader.exec_module

            def exec_module(module: ModuleType) -> None:
                execute(module)
                for routine in within:
                    self._replace(routine)

            loader.exec_module = exec_module  # type: ignore[method-assign]
        return spec

    def _replace(self, routine: str) -> None:
        """Nothing happens while its module is not loaded."""
        *path, name = routine.split(".")
        modules = [sys.modules.get(".".join(path[:n])) for n in range(1, len(path) + 1)]
        loaded = [module for module in modules if module]
        with suppress(AttributeError, IndexError, TypeError):
            owner: Any = reduce(getattr_static, path[len(loaded) :], loaded[-1])
            original = getattr_static(owner, name)
            if isinstance(original, type):
                owner, original, name = original, original.__init__, "__init__"  # type: ignore[misc]
            if not isinstance(original, _Watched):
                watched = _Watched(original, lambda: self._note(routine))
                setattr(owner, name, watched)
                for names in (*map(vars, loaded), getattr(unwrap(original), "__globals__", {})):
                    if names.get(name) is original:
                        names[name] = watched

    def _note(self, routine: str) -> None:
        caller = sys._getframe(3).f_code
        # What a library calls of its own accord is not the student's doing.
        if routine.rpartition(".")[2] in caller.co_names and not self._is_own(caller.co_filename):
            return
        self.called.add(routine)
        if self._withheld:
            raise Withheld

    def _is_own(self, filename: str) -> bool:
        if filename.startswith("<"):
            return not filename.startswith("<frozen")
        return filename.startswith(self._folder) or not (filename[:1] == "/" or ":" in filename)

    def _rewrite_own_modules(self) -> None:
        as_written: Any = SourceFileLoader.source_to_code

        def source_to_code(loader: Any, data: Any, path: Any, **options: Any) -> CodeType:
            if self._is_own(str(path)):
                data = skipping_what_is_withheld(ast.parse(data, path))
            code: CodeType = as_written(loader, data, path, **options)
            return code

        SourceFileLoader.source_to_code = source_to_code  # type: ignore[method-assign,assignment]


class _Watched:
    def __init__(self, routine: Any, note: Callable[[], None]) -> None:
        self._routine, self._note = routine, note

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        self._note()
        return self._routine(*arguments, **options)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        if isinstance(self._routine, FunctionType):
            return self if instance is None else MethodType(self, instance)
        bind = getattr(self._routine, "__get__", None)
        return _Watched(bind(instance, owner), self._note) if bind else self

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_routine"), name)


def skipping_what_is_withheld(tree: ast.Module) -> ast.Module:
    skipping: ast.Module = _Skipping().visit(tree)
    return ast.fix_missing_locations(skipping)


class _Skipping(ast.NodeTransformer):
    _ASSIGNMENTS = ast.Assign | ast.AugAssign | ast.AnnAssign
    _OTHERS = ast.Expr | ast.Assert | ast.If | ast.For | ast.While | ast.With

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.expr):
            return node
        self.generic_visit(node)
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if is_docstring or not isinstance(node, self._ASSIGNMENTS | self._OTHERS):
            return node
        instead: ast.stmt = ast.Pass()
        if isinstance(node, self._ASSIGNMENTS):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names = (n for t in targets for n in ast.walk(t) if isinstance(n, ast.Name))
            if stored := [name for name in names if isinstance(name.ctx, ast.Store)]:
                instead = ast.Assign([*stored], ast.Name(_NO_RESULT, ast.Load()))
        handler = ast.ExceptHandler(ast.Name(_ERROR, ast.Load()), None, [instead])
        return ast.copy_location(ast.Try([node], [handler], [], []), node)
