"""A small course, and people who use its web pages in this process or through a real server."""

import copy
import html
import io
import json
import re
import shutil
import subprocess
import time
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

from support.classroom import BIN, right_answers
from support.pinned import pin_ps3

from biograde.autograder.course import handouts, links, simulated
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.folder import Course
from biograde.autograder.course.grading import grade_pending
from biograde.autograder.course.pending import pending
from biograde.autograder.course.release import release
from biograde.autograder.course.scores import Scores, score_of
from biograde.autograder.course.start import init_course
from biograde.autograder.gradebook import releases
from biograde.autograder.notebook.writing import with_answers
from biograde.autograder.problems.key import Key
from biograde.autograder.student import Role
from biograde.autograder.web.app import create_app

WRITTEN = "additivity_argument"


def days(count):
    """So many days from now, as TOML and forms take it."""
    return (datetime.now(UTC) + timedelta(count)).strftime("%Y-%m-%dT%H:%M:%S")


def words(reply):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", reply.text)).split())


def hidden(reply):
    found = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', reply.text)
    return {name: html.unescape(value) for name, value in found}


def button(reply, label):
    """The value that it sends."""
    return html.unescape(re.search(f'value="([^"]*)"[^>]*>{label}', reply.text)[1])


def download_link(reply):
    return html.unescape(re.search(r'href="([^"]*/export/[^"]+)"', reply.text)[1])


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class Portal:
    def __init__(self, root, settings="", roster=None, runner=None):
        self.course, self.runner = init_course(root), runner
        pin_ps3(root)
        self.book, self.toml = self.course.book, root / "assignments" / "ps3.toml"
        self._problems = self.toml.read_text()
        self.set(settings)
        self.roster = roster or simulated.simulated_roster(3)
        release(self.course, "ps3", self.roster, "test")
        self.app = create_app(self.course)
        self.app.testing = True

    @contextmanager
    def copied_to(self, root):
        """Much quicker than releasing and grading again."""
        twin = copy.copy(self)
        twin.course = Course(shutil.copytree(self.course.root, root))
        twin.book, twin.toml = twin.course.book, root / "assignments" / "ps3.toml"
        twin.app = create_app(twin.course)
        twin.app.testing = True
        with closing(twin.course):
            yield twin

    def set(self, settings):
        self.toml.write_text(f"{settings}\n{self._problems}")

    @property
    def assignment(self):
        return Assignment.open(self.course, "ps3")

    def link(self, person, site=""):
        student = any(each.id == person for each in self.roster)
        role = Role.STUDENT if student else Role.STAFF
        return links.make_link(self.course, "test", role, person, site)

    def visitor(self, person=None):
        visitor = Visitor(self.app)
        if person:
            assert visitor.post("/in", link=self.link(person)).status_code == 200
        return visitor

    def notebook(self, student, *mistakes, **cells):
        handout = json.loads(handouts.handout_download(self.assignment, student)[1])
        answers = right_answers(mistakes=mistakes) | cells
        return json.dumps(with_answers(handout, answers)).encode()

    def hand_in(self, student, *mistakes, **cells):
        """Upload as the student, grade it, and return the student."""
        visitor = self.visitor(student)
        visitor.upload(self.notebook(student, *mistakes, **cells))
        self.grade()
        return visitor

    def grade(self):
        scores = Scores(self.assignment)
        grade_pending(scores.assignment, pending(scores), self.runner)

    def score(self, student):
        return score_of(self.assignment, student)

    def received(self, student=None):
        history = Scores(self.assignment).history
        return history.of(student).attempts if student else list(history.attempts.values())

    def keys(self, student):
        """To the data that the student was given."""
        data = releases.variant(self.book, self.assignment.codes[student]).data
        return [Key(s, json.loads(bytes(data[s.name]))) for s in self.assignment.file.sections]

    @contextmanager
    def served(self, *options):
        """The real command, on a free port of loopback. Gives its process and its address."""
        command = [BIN / "biograde", "serve", "--port", "0", *options]
        with subprocess.Popen(
            command, cwd=self.course.root, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                said = next(line for line in server.stdout if line.startswith("Serving at"))
                yield server, said.split()[-1]
            finally:
                server.terminate()


class Visitor:
    def __init__(self, app):
        self.client = app.test_client()
        self.csrf = hidden(self.get("/in"))["csrf_token"]

    def get(self, path):
        return self.client.get(path, follow_redirects=True)

    def post(self, path, **fields):
        data = {"csrf_token": self.csrf} | fields
        return self.client.post(path, data=data, follow_redirects=True)

    def upload(self, content, name="ps3.ipynb"):
        return self.post("/a/ps3/attempts", work=(io.BytesIO(content), name))
