"""The authoring API: all that a problem file needs from the engine. See docs/authoring.md."""

from biograde.autograder.answers.arrays import Matrix, Vector
from biograde.autograder.answers.choices import Choice, Letters, Positions, Set, YesNo
from biograde.autograder.answers.numeric import Formula, Number
from biograde.autograder.answers.tree import Tree
from biograde.autograder.errors import InputError
from biograde.autograder import figures
from biograde.autograder.problems.authoring import Problem, require
from biograde.autograder.figures.figure import Figure
from biograde.autograder.problems.exposition import Step, Table
from biograde.autograder.problems.files import File
from biograde.autograder.problems.simulation import makes
from biograde.autograder.tables import parse_number, read_rows, read_text

__all__ = [
    "Choice",
    "Figure",
    "File",
    "Formula",
    "InputError",
    "Letters",
    "Matrix",
    "Number",
    "Positions",
    "Problem",
    "Set",
    "Step",
    "Table",
    "Tree",
    "Vector",
    "YesNo",
    "figures",
    "makes",
    "parse_number",
    "read_rows",
    "read_text",
    "require",
]
