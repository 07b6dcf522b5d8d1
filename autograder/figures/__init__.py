"""Figures for feedback and worked solutions. These lay out the shapes; templates draw them."""

from biograde.autograder.figures.ancestors import labelled_tree
from biograde.autograder.figures.curves import curve
from biograde.autograder.figures.graphs import graph
from biograde.autograder.figures.grids import bars, heat_map, histogram
from biograde.autograder.figures.paths import state_path
from biograde.autograder.figures.recurrences import Scores, alignment, arcs, score_tables
from biograde.autograder.figures.rotations import rotations, row_ranges
from biograde.autograder.figures.scatter import scatter
from biograde.autograder.figures.sequences import logo, sites
from biograde.autograder.figures.trees import tree

__all__ = [
    "Scores",
    "alignment",
    "arcs",
    "bars",
    "curve",
    "graph",
    "heat_map",
    "histogram",
    "labelled_tree",
    "logo",
    "rotations",
    "row_ranges",
    "scatter",
    "score_tables",
    "sites",
    "state_path",
    "tree",
]
