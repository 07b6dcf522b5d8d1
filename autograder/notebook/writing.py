"""Write a student's notebook. It holds no answer, and does not name this package."""

import base64
import copy
import io
import re
import sys
import textwrap
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import msgspec

from biograde.autograder.answers.carried import modules_for, trimmed
from biograde.autograder.notebook import conventions
from biograde.autograder.notebook.conventions import AnswerCell, cell_id
from biograde.autograder.rendering import points, render
from biograde.autograder.sandbox.protocol import Limits

READERS = "answer_forms"
Json = dict[str, Any]
SelfCheck = tuple[str, tuple[str, Any] | None]
"""An answer type as source and, for a function, its example's arguments and result."""


@dataclass(frozen=True)
class HandoutQuestion:
    id: str
    number: str
    title: str
    points: float
    text: str
    answer: AnswerCell
    check: SelfCheck | None


@dataclass(frozen=True)
class HandoutProblem:
    name: str
    title: str
    intro: str
    credit: str
    data: str
    """As Python source."""
    questions: Sequence[HandoutQuestion]


@dataclass(frozen=True)
class Handout:
    assignment: str
    title: str
    preface: str
    variant: str
    problems: Sequence[HandoutProblem]
    files: Sequence[str] = ()
    limits: Limits = field(default_factory=Limits)


def notebook(handout: Handout) -> Json:
    """Its cells are shared with other notebooks, so copy it before changing it."""
    labels = {
        conventions.ASSIGNMENT_LABEL: handout.assignment,
        conventions.VARIANT_LABEL: handout.variant,
    }
    empty = _empty_notebook()
    return {**empty, "metadata": {**empty["metadata"], **labels}, "cells": list(_cells(handout))}


def encode(notebook: Json) -> bytes:
    """As `nbformat.writes` lays it out, which would take longer than drawing the data."""
    return msgspec.json.format(msgspec.json.encode(notebook, order="sorted"), indent=1)


def validate(notebook: Json) -> None:
    _nbformat().validate(notebook)


def with_answers(notebook: Json, answers: Mapping[str, str]) -> Json:
    """A copy of a handout with these questions' answer cells filled in."""
    filled = copy.deepcopy(notebook)
    sources = {cell_id(id, "answer"): source for id, source in answers.items()}
    for cell in filled["cells"]:
        if cell["id"] in sources:
            cell["source"] = sources[cell["id"]].strip("\n")
    return filled


def page_as_notebook(sections: Sequence[str]) -> bytes:
    """Plain text to be read in Jupyter. Each section is an indented block, so it stays text."""
    blocks = ("".join(f"    {line}\n" for line in _folded(section)) for section in sections)
    cells = [_empty_cell("text", f"text-{n}") | {"source": block} for n, block in enumerate(blocks)]
    return encode({**_empty_notebook(), "cells": cells})


def _folded(text: str) -> Iterator[str]:
    """Indented lines are code or a table's rows, which a fold would break."""
    for line in text.splitlines():
        yield from textwrap.wrap(line, 100) if len(line) > 100 and line[0] != " " else [line]


def shareable_pieces(encoded: str) -> list[str]:
    """Cut a handout so that most pieces recur in the others: at cells, and at the long line that
    is the same in every set-up cell."""
    return re.split(r'(?="cell_type")|(?=sys\.path\.insert)', encoded)


@cache
def _nbformat() -> Any:
    """Beside JupyterLab, jsonschema would spend a second on a grammar that notebooks do not use."""
    unused = "rfc3987_syntax"
    hidden = sys.modules.setdefault(unused, None) is None  # type: ignore[arg-type]
    try:
        import nbformat
    finally:
        if hidden:
            del sys.modules[unused]
    return nbformat


@cache
def _empty_notebook() -> Json:
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    return dict(_nbformat().v4.new_notebook(metadata=metadata))


@lru_cache(maxsize=1024)
def _empty_cell(kind: str, id: str) -> Json:
    """nbformat validates each cell that it makes, so each is made once for the whole class."""
    v4 = _nbformat().v4
    return dict(v4.new_code_cell(id=id) if kind == "code" else v4.new_markdown_cell(id=id))


@lru_cache(maxsize=1024)
def _text(id: str, text: str) -> Json:
    checksums = "" if text == conventions.PLACEHOLDER else conventions.checksums(text)
    source = f"{text.strip()}\n\n{conventions.marker(id)}{checksums}"
    return _empty_cell("text", id) | {"source": source}


def _code(id: str, source: str) -> Json:
    return _empty_cell("code", id) | {"source": source}


def _cells(handout: Handout) -> Iterator[Json]:
    code = handout.variant
    opening = render(
        "notebook/opening.md",
        title=handout.title,
        preface=handout.preface,
        code=code,
        files=handout.files,
        limits=handout.limits,
    )
    yield _text(cell_id("opening", "intro"), opening)
    yield _setup_cell(handout)
    for number, problem in enumerate(handout.problems, 1):
        credit = f"*{problem.credit}*" if problem.credit else ""
        intro = f"## {number}. {problem.title}\n\n{problem.intro}\n\n{credit}"
        yield _text(cell_id(problem.name, "intro"), intro)
        heading = conventions.data_heading(problem.name)
        data = f"{heading} Variant {code}: you are marked on these values.\n{problem.data}"
        yield _code(cell_id(problem.name, "data"), data)
        for question in problem.questions:
            yield from _question_cells(question)
    yield _text(cell_id("closing", "intro"), _closing())
    yield _code("export", conventions.EXPORT)


def _question_cells(question: HandoutQuestion) -> Iterator[Json]:
    worth = f"{points(question.points)} point{'s' * (question.points != 1)}"
    prompt = f"### {question.number} {question.title} ({worth})\n\n{question.text}"
    yield _text(cell_id(question.id, "prompt"), prompt)
    write = _code if question.answer.kind == "code" else _text
    yield write(cell_id(question.id, "answer"), question.answer.source)
    if question.check:
        yield _code(cell_id(question.id, "check"), f'grader.check("{question.id}")')


def _setup_cell(handout: Handout) -> Json:
    checks = {q.id: q.check for problem in handout.problems for q in problem.questions if q.check}
    readers = _readers(modules_for(kind for kind, _ in checks.values()))
    source = render("notebook/setup.txt", package=READERS, readers=readers, checks=repr(checks))
    folded = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    return _code(conventions.SETUP_ID, source) | {"metadata": folded}


@cache
def _closing() -> str:
    return render("notebook/closing.md")


@cache
def _readers(files: tuple[Path, ...]) -> str:
    """The grader's own answer types, as an importable zip."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in files:
            entry = zipfile.ZipInfo(f"{READERS}/{file.name}")
            archive.writestr(entry, trimmed(file), zipfile.ZIP_DEFLATED)
    return base64.b64encode(buffer.getvalue()).decode()
