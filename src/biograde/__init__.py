"""The authoring API: all that a problem file needs from the engine. See docs/authoring.md."""

from biograde.autograder.answers.arrays import Matrix, Vector
from biograde.autograder.answers.choices import Choice, YesNo
from biograde.autograder.answers.clustering import MergedMatrices, Merges
from biograde.autograder.answers.frames import DataFrame
from biograde.autograder.answers.graphs import Graph
from biograde.autograder.answers.keyed import Dict, Record
from biograde.autograder.answers.kind import Unreadable
from biograde.autograder.answers.newick import parse as parse_newick
from biograde.autograder.answers.numeric import Formula, Number
from biograde.autograder.answers.own import AnswerType
from biograde.autograder.answers.sets import Positions, Set
from biograde.autograder.answers.text import Letters, Text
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
    "AnswerType",
    "Choice",
    "DataFrame",
    "Dict",
    "Graph",
    "Record",
    "Text",
    "Unreadable",
    "Figure",
    "File",
    "Formula",
    "InputError",
    "Letters",
    "Matrix",
    "MergedMatrices",
    "Merges",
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
    "parse_newick",
    "parse_number",
    "read_rows",
    "read_text",
    "require",
]
