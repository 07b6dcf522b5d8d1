"""Time whole commands, on chosen cores, in courses of simulated students."""

import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from biograde.autograder.course import simulated
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.folder import Course
from biograde.autograder.course.start import init_course
from biograde.autograder.tables import write_csv

BIOGRADE = Path(sys.executable).with_name("biograde")
CORES = sorted(os.sched_getaffinity(0))


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest single process."""
    output: str


def timed(command, folder, cores=1):
    """On all cores if `cores` is None."""
    with (folder / "output.log").open("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=folder,
            stdout=log,
            stderr=log,
            preexec_fn=lambda: os.sched_setaffinity(0, CORES[:cores]),
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        log.seek(0)
        output = log.read()
    if status:
        sys.exit(f"{command} failed:\n{output}")
    return Cost(seconds, usage.ru_maxrss / 1024, output)


def biograde(folder, *arguments, cores=1):
    return timed([BIOGRADE, *arguments], folder, cores)


def new_course(root, students):
    init_course(root)
    roster = simulated.simulated_roster(students)
    write_csv(
        root / "roster.csv", [["id", "name", "email"], *([s.id, s.name, s.email] for s in roster)]
    )
    return root


def release(root, assignment="ps3", cores=None):
    return biograde(root, "release", assignment, "--roster", "roster.csv", cores=cores)


def hand_in(root, assignment="ps3"):
    """A new course has a new secret, so no grader has seen these notebooks before."""
    with closing(Course(root)) as course:
        simulated.hand_in_class(Assignment.open(course, assignment), root / "inbox")
    os.sync()
    return sorted((root / "inbox").glob("*/*.ipynb"))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))
