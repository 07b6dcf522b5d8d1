"""A tiny course, driven in this process through the real commands and pages."""

import csv
import io
import json
import os
import pickle
import re
import shutil
import tempfile
from contextlib import ExitStack, chdir, contextmanager, nullcontext, redirect_stdout
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

import click
from support import lms
from support.portal import hidden
from support.term.work import PROBLEM, START, ZONE

from biograde.autograder.cli import cli
from biograde.autograder.course.folder import Course
from biograde.autograder.course.grade import grade_class
from biograde.autograder.sandbox.protocol import Bind, Outcome, Run
from biograde.autograder.web.app import create_app

MARKERS = ("Ann", "Ben")
STAFF = "/staff/a/ps3"


class Refused(Exception):
    """A command or a form said no."""


class InProcessRunner:
    """It stands in for the sandbox, as the notebooks are the test's own."""

    slots = 1

    def run(self, job):
        names, values = {}, {}
        for step in job.steps:
            if isinstance(step, Bind):
                names |= pickle.loads(step.values)
            elif isinstance(step, Run):
                exec(step.source, names)
                names |= pickle.loads(step.issued.values) if step.issued else {}
            elif names.get(step.name, ...) is not ...:
                values[step.name] = [names[step.name]]
        return Outcome(values)


@contextmanager
def scratch_folder():
    """In memory where that is possible, since the gradebook syncs each change."""
    memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    with tempfile.TemporaryDirectory(dir=memory) as folder:
        yield Path(folder)


class TinyCourse:
    """While it is entered, it owns the clock and the working directory."""

    def __init__(self, root):
        self.root, self.inbox, self.now = root / "course", root / "inbox", START
        self._released = root / "released"
        self._handouts, self._cookies, self._clients, self._app = {}, {}, {}, None

    def __enter__(self):
        self._stack = stack = ExitStack()
        sandbox = nullcontext(InProcessRunner())
        for target, stand_in in {
            "time.time": lambda: self.now.timestamp(),
            "biograde.autograder.course.machine.open_runner": lambda *_, **__: sandbox,
            "biograde.autograder.course.backup.keep_automatic_copy": lambda *_: None,
        }.items():
            stack.enter_context(patch(target, stand_in))
        stack.callback(self.stop_server)
        return self

    def __exit__(self, *_):
        self._stack.close()

    def release(self, people, policy):
        """Make the course, and keep a copy of it for `reset`."""
        for folder in (self.root, self.inbox):
            folder.mkdir()
        self.run("init", ".")
        (self.root / "course.toml").write_text(f'timezone = "{ZONE.key}"\n')
        for built_in in (self.root / "assignments").iterdir():
            built_in.unlink()
        (self.root / "assignments" / "sums.py").write_text(PROBLEM)
        self.set(policy)
        self.enrol(people)
        self._keep()

    def _keep(self):
        shutil.rmtree(self._released, ignore_errors=True)
        shutil.copytree(self.root, self._released, ignore=shutil.ignore_patterns("handouts"))
        self._at_release = dict(self._handouts), dict(self._cookies)

    def give_links(self, people):
        for id in (*MARKERS, *(person.number for person in people)):
            self.give_link(id)
        self.stop_server()
        self._keep()

    def reset(self):
        self.stop_server()
        for folder in (self.root, self.inbox):
            shutil.rmtree(folder)
        shutil.copytree(self._released, self.root)
        self.inbox.mkdir()
        self._handouts, self._cookies = map(dict, self._at_release)
        self.now = START

    def wait(self, **span):
        self.now += timedelta(**span)

    def set(self, policy):
        (self.root / "assignments" / "ps3.toml").write_text(policy.toml())

    def enrol(self, people):
        roster = lms.write_gradebook(self.inbox / "roster.csv", "canvas", people)
        self.run("release", "ps3", "--roster", roster)
        for path in self.root.glob("handouts/ps3/*/ps3.ipynb"):
            self._handouts.setdefault(path.parent.name, _slimmed(json.loads(path.read_bytes())))

    def content(self, hand_in):
        return hand_in.work.content(self._handouts[hand_in.student])

    def run(self, *arguments):
        with chdir(self.root), redirect_stdout(io.StringIO()) as said:
            try:
                cli.main(list(map(str, arguments)), "biograde", standalone_mode=False)
            except click.UsageError:
                raise
            except click.ClickException as error:
                raise Refused(error.message) from None
        return said.getvalue()

    def table(self, name):
        return read_table(self.root / "results" / "ps3" / name)

    def last_entry(self):
        return max(map(int, re.findall(r"(?m)^#(\d+)", self.run("log", "ps3"))))

    def give_link(self, person):
        link = self.run("links", *["--staff"] * (person in MARKERS), person).split()[-1]
        client = self._client(person)
        token = hidden(client.get("/in"))["csrf_token"]
        assert client.post("/in", data={"csrf_token": token, "link": link}).status_code == 303
        name = self._app.config["SESSION_COOKIE_NAME"]
        self._cookies[person] = name, client.get_cookie(name).value

    def get(self, person, path):
        return self._client(person).get(path, follow_redirects=True)

    def post(self, person, path, fields):
        return self._client(person).post(path, data=fields, follow_redirects=True)

    def _client(self, person):
        self._app = self._app or create_app(Course(self.root))
        self._app.testing = True
        if person not in self._clients:
            self._clients[person] = self._app.test_client()
            if person in self._cookies:
                self._clients[person].set_cookie(*self._cookies[person])
        return self._clients[person]

    def grade_in_background(self):
        """What the server's own processes do soon after a change in the pages."""
        assignment = self._app.extensions["biograde"].catalogue("ps3")
        grade_class(assignment, nullcontext(InProcessRunner()), "serve")

    def stop_server(self):
        """The next request starts another. Browsers keep their cookies."""
        if self._app:
            self._app.extensions["biograde"].course.close()
        self._app, self._clients = None, {}


def _slimmed(handout):
    """Without the self-checks, which need otter and are most of the file."""
    kept = [cell for cell in handout["cells"] if not re.fullmatch("setup|.*-check", cell["id"])]
    return handout | {"cells": [c for c in kept if "grader." not in "".join(c["source"])]}


def read_table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
