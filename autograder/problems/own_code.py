"""A course's own Python files: importing them, and telling when their meaning has changed."""

import ast
import importlib
import os
import sys
from collections.abc import Iterable
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from biograde.autograder.fingerprint import fingerprint

PREFIX = "course_problem_"
_WORDING = ("intro", "title", "credit", "hint", "prompt", "starter")


def python_files(folder: Path) -> list[Path]:
    """Those of an assignments folder, its topics and their problems' folders."""
    return _files(folder, "[!.]*.py")


def _files(folder: Path, name: str) -> list[Path]:
    patterns = ("[!.]*/" * depth + name for depth in range(3))
    return [file for pattern in patterns for file in sorted(folder.glob(pattern))]


def contents(folder: Path) -> dict[Path, bytes]:
    """The Python files, and the other files that they name."""
    code = {file: file.read_bytes() for file in python_files(folder)}
    others = (
        f for f in _files(folder, "[!.]*") if code and f.suffix not in (".py", ".pyc", ".toml")
    )
    named = _named_in(code.values(), filter(Path.is_file, others))
    return code | {file: file.read_bytes() for file in named}


def _named_in(sources: Iterable[bytes], files: Iterable[Path]) -> list[Path]:
    code = b"".join(sources)
    return [f for f in files if any(os.fsencode(f.name) + quote in code for quote in (b'"', b"'"))]


def module_path(file: Path, folder: Path) -> str:
    """The dotted name of a file or folder within an assignments folder."""
    steps = file.relative_to(folder).parts
    return ".".join(step.removesuffix(".py").replace(".", "_") for step in steps)


class OwnPackage(MetaPathFinder, Loader):
    """An assignments folder as a package, so that its files can import each other.

    It is named by its content and reads no cached bytecode, so an edit is always loaded anew.
    """

    def __init__(self, folder: Path, problem: str) -> None:
        self.sources = contents(folder)
        # Each problem has a package of its own, which then holds just the files that it imports.
        self.name = PREFIX + fingerprint(problem, [(str(f), s) for f, s in self.sources.items()])
        self.files = {
            f"{self.name}.{module_path(file, folder)}": file
            for file in self.sources
            if file.suffix == ".py"
        }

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

    def meaning(self) -> str:
        """A digest of the files in use that ignores layout, wording and the version of Python."""
        names = (name for name in list(sys.modules) if name.startswith(self.name))
        code = [self.sources[file] for name in names if (file := self._file_of(name))]
        data = _named_in(code, (file for file in self.sources if file.suffix != ".py"))
        outlines = sorted(fingerprint(_outline(ast.parse(source))) for source in code)
        return fingerprint(outlines, [self.sources[file] for file in data])


def _outline(node: Any) -> Any:
    if isinstance(node, list):
        return [_outline(item) for item in node if not _is_wording(item)]
    if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in (
        "misconception",
        "written",
    ):
        node.args = [each for each in node.args if not _is_sentence(each)]
    if not isinstance(node, ast.AST):
        return ascii(node)
    # A newer Python adds fields, which are empty in code that an older one could run.
    fields = (_outline(value) for _, value in ast.iter_fields(node) if value is not None)
    return [type(node).__name__, *filter(None, fields)]


def _is_sentence(node: object) -> bool:
    return isinstance(node, ast.Constant) and " " in str(node.value)


def _is_wording(node: object) -> bool:
    if isinstance(node, ast.keyword):
        return node.arg in _WORDING and isinstance(node.value, ast.Constant)
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
