"""Time `biograde serve` on loopback, with a simulated class. See docs/web.md for the method.

python benchmarks/portal.py [--students 3000] [--burst 300]
"""

import argparse
import html
import io
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import requests

from biograde.autograder.course import handouts, locks, simulated
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.links import make_link
from biograde.autograder.course.release import release
from biograde.autograder.course.scores import Scores
from biograde.autograder.course.start import init_course
from biograde.autograder.student import Role

BIOGRADE = Path(sys.executable).with_name("biograde")
PATIENCE = 300
SINGLES = 30
BURST_SECONDS = 10
STAFF = "/staff/a/ps3"


class Person:
    def __init__(self, url, link):
        self.url, self.session = url, requests.Session()
        self.session.trust_env = False
        self.csrf = hidden(self.get("/in"))
        self.post("/in", {"link": link})

    def get(self, path):
        reply = self.session.get(self.url + path, timeout=PATIENCE)
        reply.raise_for_status()
        return reply

    def post(self, path, fields=None, **files):
        data = self.csrf | (fields or {})
        reply = self.session.post(self.url + path, data, files=files, timeout=PATIENCE)
        reply.raise_for_status()
        return reply

    def wait(self, reply):
        """Ask again at the pauses that the page's own script makes."""
        pause, deadline = 0.1, time.monotonic() + PATIENCE
        while "data-waiting" in reply.text:
            assert time.monotonic() < deadline, "it was not graded in time"
            time.sleep(pause)
            pause = min(1.4 * pause, 3)
            reply = self.get(reply.url.removeprefix(self.url))
        return reply

    def hand_in(self, notebook):
        """The seconds to the receipt and to the feedback."""
        start = time.monotonic()
        receipt = self.post("/a/ps3/attempts", work=("ps3.ipynb", notebook))
        received = time.monotonic() - start
        assert "Receipt" in receipt.text
        assert 'class="score"' in self.wait(receipt).text
        return received, time.monotonic() - start


def hidden(reply):
    found = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', reply.text)
    return {name: html.unescape(value) for name, value in found}


def timed(action, *arguments):
    start = time.monotonic()
    action(*arguments)
    return time.monotonic() - start


def report(label, seconds):
    median, worst = 1000 * statistics.median(seconds), 1000 * max(seconds)
    print(f"{label:<44} n={len(seconds):<4} median {median:6.0f} ms   worst {worst:6.0f} ms")


def make_class(root, size):
    course = init_course(root)
    toml = course.problems / "ps3.toml"
    toml.write_text('feedback = "full"\n' + toml.read_text())
    roster = simulated.simulated_roster(size)
    assignment = release(course, "ps3", roster, "benchmark").assignment
    handouts.write_handouts(assignment)
    simulated.hand_in_class(assignment, root / "work")
    return course, {s.id: (root / "work" / s.id / "ps3.ipynb").read_bytes() for s in roster}


def batch(staff, notebooks, students):
    """Staff upload the class's work, while some students hand in again."""

    def again(id):
        return students[id].hand_in(notebooks[id] + b"\n")[1]

    download = io.BytesIO()
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for id, notebook in notebooks.items():
            archive.writestr(f"{id}/ps3.ipynb", notebook)
    start = time.monotonic()
    early, later = list(students)[:10], list(students)[10:]
    with ThreadPoolExecutor(1) as pool:
        sent = pool.submit(staff.post, f"{STAFF}/collect", file=("class.zip", download.getvalue()))
        # A second apart, for as long as the download is being read in.
        meanwhile = [again(id) for id in early if not wait([sent], timeout=1).done]
    page, collected = sent.result(), time.monotonic() - start
    during = [again(id) for id in later]
    assert "data-waiting" in staff.get(f"{STAFF}/collect").text, "use a larger class"
    staff.wait(page)
    print(f"Download: collected in {collected:.1f} s, graded in {time.monotonic() - start:.1f} s")
    report("Upload to feedback, while it is collected", meanwhile)
    report("Upload to feedback, while it is graded", during)


def burst(students, notebooks, bystander):
    def at_their_time(place, id):
        time.sleep(max(0, start + place * BURST_SECONDS / len(students) - time.monotonic()))
        return students[id].hand_in(notebooks[id] + b"\n\n\n")

    def browse():
        while not over.wait(0.2):
            pages.append(timed(bystander.get, "/a/ps3/"))

    start, over, pages = time.monotonic(), threading.Event(), []
    with ThreadPoolExecutor(len(students) + 1) as pool:
        browsing = pool.submit(browse)
        try:
            times = list(pool.map(at_their_time, range(len(students)), students))
        finally:
            over.set()
        browsing.result()
    receipts, feedback = zip(*times, strict=True)
    report(f"Burst of {len(students)} in {BURST_SECONDS} s: to the receipt", receipts)
    report("Burst: to the feedback", feedback)
    report("Burst: another student's page", pages)


def staff_pages(staff, student):
    """Each page is timed just after a mark is saved, so that no cached answer will do."""
    pile = f"{STAFF}/marking/additivity_argument/"
    paths = ["", "students", f"students/{student}", "submissions/1", "collect", "flags/"]
    paths = ["/staff/", *(f"{STAFF}/{path}" for path in [*paths, "marking/", "export"]), pile]
    saves = []
    for path in paths:
        seconds = []
        for _ in range(10):
            form = staff.get(pile)
            fields = hidden(form) | {"points": "1"}
            saves.append(timed(staff.post, form.url.removeprefix(staff.url), fields))
            seconds.append(timed(staff.get, path))
        report(path, seconds)
    report("Save a mark and show the next answer", saves)


def measure(course, notebooks, url, size):
    def person(role, name):
        return Person(url, make_link(course, "benchmark", role, name, url))

    def points():
        everyone = Scores(Assignment.open(course, "ps3"))
        return {s.student.id: [score.points for score in s.questions.values()] for s in everyone}

    ids = list(notebooks)
    staff, bystander = person(Role.STAFF, "Ada"), person(Role.STUDENT, ids[-1])
    students = {id: person(Role.STUDENT, id) for id in ids[:size]}
    batch(staff, notebooks, dict(list(students.items())[-20:]))
    with locks.exclusive(course.root):  # The batch holds this until results/ is written.
        by_batch = points()
    singles = [students[id].hand_in(notebooks[id] + b"\n\n")[1] for id in ids[:SINGLES]]
    report("Upload to feedback, one at a time", singles)
    burst(students, notebooks, bystander)
    by_portal = points()
    same = sum(by_portal[id] == by_batch[id] != [] for id in students)
    print(f"Burst: {same} of {size} have the same points in every part as in the batch")
    assert same == size
    staff_pages(staff, ids[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=3000)
    parser.add_argument("--burst", type=int, default=300)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        course, notebooks = make_class(Path(folder), options.students)
        command = [BIOGRADE, "serve", "--port", "0"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                said = next(line for line in server.stdout if line.startswith("Serving at"))
                measure(course, notebooks, said.split()[-1], options.burst)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
