"""The rules of the architecture that import-linter cannot see."""

import re
import subprocess
import sys

import pytest

from biograde.autograder.disk import PACKAGE

ENGINE = PACKAGE / "autograder"


@pytest.mark.parametrize(
    ("pattern", "homes"),
    [
        (r"\bsqlite3\b|\b(SELECT|INSERT|UPDATE|DELETE|PRAGMA) ", ("gradebook/",)),
        (r"\.book\b", ("course/",)),
        (r"isinstance\([^)]*Question\b|\b(Value|Function|Written)Question\b", ("sources/",)),
        (r"\b(Value|Function|Written)Part\b", ("problems/", "sources/generated/")),
        (
            r"""-(answer|prompt|intro|data)["' ]|Your data for|import nbformat""",
            ("notebook/", "otter/"),
        ),
        (r"^\s*(from|import) otter\b|_otter\"", ("otter/", "answers/selfcheck.py")),
    ],
    ids=["SQL", "the connection", "kinds of question", "kinds of part", "the handout", "otter"],
)
def test_it_is_known_in_one_place(pattern, homes):
    knowing = [
        str(file.relative_to(ENGINE))
        for file in ENGINE.rglob("*.py")
        if re.search(pattern, file.read_text(), re.MULTILINE)
    ]
    assert knowing
    assert [name for name in knowing if not name.startswith(homes)] == []


def test_the_command_line_starts_without_numpy():
    code = "import sys, biograde.autograder.cli; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
