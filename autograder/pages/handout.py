"""A student's notebook and problem sheet. Neither holds an answer, or names this package."""

import base64
import io
import zipfile
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import msgspec

from biograde.autograder.answers.plain import to_plain
from biograde.autograder.disk import PACKAGE
from biograde.autograder.marking.layout import PLACEHOLDER, marker, stub
from biograde.autograder.marking.paper import Paper
from biograde.autograder.marking.plan import data_heading
from biograde.autograder.pages.prompts import instruction, intro, prompt
from biograde.autograder.pages.rendering import points, render
from biograde.autograder.problems.authoring import FunctionPart, Part, ValuePart, WrittenPart
from biograde.autograder.problems.suite import Suite

Cell = dict[str, Any]
READERS = "answer_forms"


def notebook(paper: Paper, name: str, title: str, preface: str = "") -> dict[str, Any]:
    metadata = {
        "assignment": name,
        "variant": paper.code,
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
    }
    cells = list(_cells(paper, title, preface))
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}


def encode(notebook: dict[str, Any]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(notebook), indent=1)


def problem_sheet(paper: Paper, title: str, preface: str = "") -> str:
    context = {"intro": intro, "prompt": prompt, "instruction": instruction}
    return render("sheet.html", paper=paper, title=title, preface=preface, **context)


def _text(id: str, text: str) -> Cell:
    source = f"{text.strip()}\n\n{marker(id)}"
    return {"cell_type": "markdown", "id": id, "metadata": {}, "source": source}


def _code(id: str, source: str, metadata: dict[str, Any] | None = None) -> Cell:
    cell = {"cell_type": "code", "id": id, "metadata": metadata or {}, "source": source}
    return cell | {"execution_count": None, "outputs": []}


def _cells(paper: Paper, title: str, preface: str) -> Iterator[Cell]:
    opening = render("notebook/opening.md", title=title, preface=preface, code=paper.code)
    yield _text("opening-intro", opening)
    setup = render("notebook/setup.txt", package=READERS, readers=_readers(), checks=_checks(paper))
    yield _code("setup", setup, {"jupyter": {"source_hidden": True}, "cellView": "form"})
    for number, key in enumerate(paper.keys, 1):
        problem = key.section.problem
        credit = f"*{problem.credit}*" if problem.credit else ""
        yield _text(
            f"{problem.name}-intro", f"## {number}. {problem.title}\n\n{intro(key)}\n\n{credit}"
        )
        heading = (
            f"{data_heading(problem.name)} Variant {paper.code}: you are marked on these values."
        )
        yield _code(f"{problem.name}-data", f"{heading}\n{key.source}")
        for place, part in enumerate(key.section.asked, 1):
            worth = f"{points(part.points)} point{'s' * (part.points != 1)}"
            text = f"{prompt(key, part)}\n\n{instruction(key, part, paper.suites)}"
            yield _text(
                f"{part.id}-prompt", f"### {number}.{place} {part.title} ({worth})\n\n{text}"
            )
            yield from _answer_cells(part)
    yield _text("closing-intro", _closing())
    yield _code("export", "grader.export(pdf=False)")


def _answer_cells(part: Part) -> Iterator[Cell]:
    if isinstance(part, WrittenPart):
        yield _text(f"{part.id}-answer", PLACEHOLDER)
    else:
        yield _code(f"{part.id}-answer", stub(part))
        yield _code(f"{part.id}-check", f'grader.check("{part.id}")')


@cache
def _closing() -> str:
    return render("notebook/closing.md")


def _checks(paper: Paper) -> str:
    """The argument of `write_tests`, as one line of Python."""
    checks: dict[str, Any] = {}
    for key, part in paper.parts():
        if isinstance(part, ValuePart):
            checks[part.id] = (repr(key.kind(part)), None)
        elif isinstance(part, FunctionPart):
            checks[part.id] = _example_check(paper.suites[part.id])
    return repr(checks)


@lru_cache(maxsize=64)
def _example_check(suite: Suite) -> tuple[str, tuple[str, Any]]:
    arguments = f"[{', '.join(suite.example_arguments)}]"
    return repr(suite.example.kind), (arguments, to_plain(suite.example_answer))


@cache
def _readers() -> str:
    """The grader's own answer types, as an importable zip."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in sorted((PACKAGE / "autograder" / "answers").glob("*.py")):
            entry = zipfile.ZipInfo(f"{READERS}/{file.name}")
            archive.writestr(entry, file.read_bytes(), zipfile.ZIP_DEFLATED)
    return base64.b64encode(buffer.getvalue()).decode()
