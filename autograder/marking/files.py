"""The files that lie beside a notebook when it is run."""

from biograde.autograder.intake.model import Work
from biograde.autograder.marking.question import ProblemSet


def beside_the_notebook(work: Work, problem_set: ProblemSet) -> dict[str, bytes]:
    """The issued files take the place of any copy that was handed in, in whatever folder."""
    issued = {name: read() for name, read in problem_set.files().items()}
    own = {
        path: data for path, data in work.files.items() if issued.keys().isdisjoint(path.split("/"))
    }
    return own | issued
