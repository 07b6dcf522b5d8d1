"""A small course whose three students hand in through an LMS as well as the pages."""

import itertools
import json

from support import lms
from support.classroom import biograde
from support.portal import Portal

from biograde.autograder.course import handouts
from biograde.autograder.course.collect import collect
from biograde.autograder.course.scores import Scores
from biograde.autograder.lms.roster import read_roster

PEOPLE = lms.simulated_class(3)
ANN, BO, MEI = (person.number for person in PEOPLE)
DRAFT = {"abo_em": "", "upgma": ""}
"""These cells, left empty, make 32 points of 40."""


class School(Portal):
    def __init__(self, root, runner):
        self.scratch, self._names = root.parent, (f"{n}.zip" for n in itertools.count())
        roster = read_roster(lms.write_gradebook(self.scratch / "roster.csv", "canvas", PEOPLE))
        super().__init__(root, roster=roster, runner=runner)

    def run(self, *arguments, **options):
        return biograde(self.course.root, *arguments, **options)

    def blank(self, student):
        return handouts.handout_download(self.assignment, student)[1]

    def nameless(self, student):
        return self.notebook(student).replace(self.assignment.codes[student].encode(), b"")

    def download(self, system, work, **options):
        files = {
            id: {"ps3.ipynb": each} if isinstance(each, bytes) else each
            for id, each in work.items()
        }
        return lms.write_download(
            self.scratch / next(self._names), system, PEOPLE, files, **options
        )

    def file(self, name, content):
        (path := self.scratch / name).write_bytes(content)
        return path

    def collect(self, path, student=None):
        found = collect(self.assignment, "ta", path, student)
        self.grade()
        return found

    def total(self, student=ANN):
        """Or the status, where there is no total."""
        score = self.score(student)
        return score.status if score.total is None else score.total

    def flags(self):
        return {flag.kind: flag for flag in Scores(self.assignment).summary().flags}


def with_name_on_top(notebook):
    parsed = json.loads(notebook)
    parsed["cells"].insert(0, {"cell_type": "markdown", "metadata": {}, "source": "By Ann"})
    return json.dumps(parsed).encode()
