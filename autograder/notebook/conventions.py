"""The names and markers that a handout is written with, and found again by.

Students hold handouts for a whole term, so whatever was once written must stay readable.
"""

import ast
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from biograde.autograder.intake.model import Cell

Role = Literal["intro", "data", "prompt", "answer", "check"]

ASSIGNMENT_LABEL, VARIANT_LABEL = "assignment", "variant"
"""Entries of the notebook's metadata."""
VARIANT_CODE = re.compile(r"\bv-[0-9a-f]{12}\b")
"""A handout holds its code in its metadata and in the text of its first cells."""
SETUP_ID = "setup"
EXPORT = "grader.export(pdf=False, force_save=True)"
"""Otter zips the file on disk, which without a save may lack the latest work."""
ANY_EXPORT = re.compile(r"grader\.export\(pdf=False(?:, force_save=True)?\)")
PLACEHOLDER = "*Write your answer here.*"
CODE_PLACEHOLDER = "# Write your code here. Staff will mark it."
MARKER = re.compile(r"<!-- (\w+)-(?:prompt|answer|intro) -->")
CHECKSUMS = re.compile(r"<!-- lines ([0-9a-f]*) -->")
HEADING = re.compile(r"### \d+\.\d+ .* points?\)")
CHECK = re.compile(r"""grader\.check\(["'](\w+)["']\)""")
CELL_ID = re.compile(r"(?P<owner>\w+)-(?P<role>prompt|answer|check|intro|data)")


@dataclass(frozen=True)
class AnswerCell:
    """Where a student answers a question, as it stands in the handout."""

    kind: Literal["code", "text"]
    source: str
    helpers: str = ""
    """The start of the source that is no answer, and so is run even if the cell is untouched."""


TEXT_CELL = AnswerCell("text", PLACEHOLDER)
CODE_CELL = AnswerCell("code", CODE_PLACEHOLDER)


def variable_cell(name: str) -> AnswerCell:
    return AnswerCell("code", f"{name} = ...")


def function_cell(name: str, parameters: Sequence[str]) -> AnswerCell:
    return AnswerCell("code", f"def {name}({', '.join(parameters)}):\n    ...")


@cache
def starter_cell(source: str) -> AnswerCell:
    """An author's starter code, whose last statement defines the answer."""
    *helpers, _ = ast.parse(source).body
    end = helpers[-1].end_lineno if helpers else 0
    return AnswerCell("code", source, "\n".join(source.split("\n")[:end]))


def variant_code(digest: bytes) -> str:
    return f"v-{digest.hex()[:12]}"


def cell_id(owner: str, role: Role) -> str:
    """The owner is a question or a problem."""
    return f"{owner}-{role}"


def marker(id: str) -> str:
    """This ends each text cell of a handout. Unlike a cell's id, it survives copying and Colab."""
    return f"<!-- {id} -->"


def checksum(line: str) -> str:
    return f"{zlib.crc32(line.strip().encode()):08x}"[:6]


def checksums(text: str) -> str:
    """This follows a marker, and tells our lines from a student's once a prompt is reworded."""
    return f"<!-- lines {''.join(checksum(n) for n in text.splitlines() if n.strip())} -->"


def data_heading(problem: str) -> str:
    return f"# Your data for {problem}."


def purpose(cell: Cell) -> Literal["answer", "handout", "other"]:
    """Whether the cell's id makes it an answer, or text and data that came with the handout."""
    role = found["role"] if (found := CELL_ID.fullmatch(cell.id)) else ""
    if role == "answer":
        return "answer"
    return "handout" if cell.id == SETUP_ID or role in ("intro", "prompt", "data") else "other"
