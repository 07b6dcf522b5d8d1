"""A course's own Python files: importing them, and telling when their meaning has changed."""

import ast
import importlib
import sys
from collections.abc import Iterable, Mapping
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from biograde.autograder.fingerprint import fingerprint

PREFIX = "course_problem_"


def python_files(folder: Path) -> list[Path]:
    """Those of an assignments folder, its topics and their problems' folders."""
    patterns = ("[!.]*/" * depth + "[!.]*.py" for depth in range(3))
    return [file for pattern in patterns for file in sorted(folder.glob(pattern))]


def module_path(file: Path, folder: Path) -> str:
    """The dotted name of a file or folder within an assignments folder."""
    steps = file.relative_to(folder).parts
    return ".".join(step.removesuffix(".py").replace(".", "_") for step in steps)


class OwnPackage(MetaPathFinder, Loader):
    """An assignments folder as a package, so that its files can import each other.

    It is named by its content and reads no cached bytecode, so an edit is always loaded anew.
    """

    def __init__(self, folder: Path, problem: str) -> None:
        self.sources = {file: file.read_bytes() for file in python_files(folder)}
        # Each problem has a package of its own, which then holds just the files that it imports.
        self.name = PREFIX + fingerprint(problem, [(str(f), s) for f, s in self.sources.items()])
        self.files = {f"{self.name}.{module_path(file, folder)}": file for file in self.sources}

    @classmethod
    def installed(cls, folder: Path, problem: str) -> "OwnPackage":
        package = cls(folder, problem)
        for finder in sys.meta_path:
            if isinstance(finder, cls) and finder.name == package.name:
                return finder
        sys.meta_path.insert(0, package)
        importlib.invalidate_caches()
        return package

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if not name.startswith(self.name):
            return None
        is_folder = any(module.startswith(f"{name}.") for module in self.files)
        found = is_folder or name in self.files
        return ModuleSpec(name, self, is_package=is_folder) if found else None

    def exec_module(self, module: ModuleType) -> None:
        if file := self._file_of(module.__name__):
            module.__file__ = str(file)
            exec(compile(self.sources[file], file, "exec"), vars(module))

    def _file_of(self, name: str) -> Path | None:
        return self.files.get(name) or self.files.get(f"{name}.__init__")

    def imported(self) -> Mapping[Path, bytes]:
        names = (name for name in list(sys.modules) if name.startswith(self.name))
        return {file: self.sources[file] for name in names if (file := self._file_of(name))}


def meaning(sources: Iterable[bytes]) -> str:
    """A digest of code that ignores layout, comments, docstrings and the version of Python."""
    return fingerprint(sorted(fingerprint(_outline(ast.parse(source))) for source in sources))


def _outline(node: Any) -> Any:
    if isinstance(node, list):
        return [_outline(item) for item in node if not _is_docstring(item)]
    if not isinstance(node, ast.AST):
        return ascii(node)
    # A newer Python adds fields, which are empty in code that an older one could run.
    fields = (value for _, value in ast.iter_fields(node))
    return [type(node).__name__, *(_outline(value) for value in fields if value not in (None, []))]


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
