"""A class in which every fifth notebook is broken or hostile, and a grader that gets killed."""

import fcntl
import itertools
import os
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager

import msgspec
import psutil
from support import hostile
from support.classroom import BIN, Classroom

GAIN = "abo_log_gain"
"""Nothing depends on this part, so a bad cell in its place must cost it alone."""
LIMITS = (
    "limits = {"
    + ", ".join(f"{k} = {v}" for k, v in msgspec.structs.asdict(hostile.LIMITS).items())
    + "}"
)


def mixed_class(root, size, canaries, cases=hostile.CASES):
    """The course, with its inbox filled, and each student's expected verdicts."""
    room, expected = Classroom(root, size, LIMITS), {}
    bad = itertools.cycle(cases)
    for number, id in enumerate(room.ids):
        if number % 5 == 0:
            case = next(bad)
            room.hand_in(id, room.solved(id, **{GAIN: case.cell(canaries)}))
            verdict = {None: "blank", "timeout": "timed out"}.get(case.cause, "raised an error")
            expected[id] = {GAIN: verdict}
        elif number % 5 == 1:
            room.hand_in(id, room.solved(id, "not_halved"))
            expected[id] = {"three_taxon_edges": "a known mistake"}
        else:
            room.hand_in(id, room.solved(id))
            expected[id] = {}
    return room, expected


def start_grading(room, stdout=subprocess.DEVNULL):
    command = [BIN / "biograde", "grade", "ps3", room.inbox]
    return subprocess.Popen(command, cwd=room.root, stdout=stdout, stderr=subprocess.DEVNULL)


def grade_with_kills(room, kills):
    """Kill or interrupt the grader, or first kill its sandbox server, each time it has saved more.

    Its output goes to a full pipe, so it cannot end before the blow, however fast the machine is.
    """
    for blow in itertools.islice(itertools.cycle(["kill", "server", "interrupt"]), kills):
        with _full_pipe() as pipe:
            grader = start_grading(room, pipe)
            _wait_for_more_marks(room, grader)
            if blow == "server":
                for server in psutil.Process(grader.pid).children():
                    server.kill()
                _wait_for_more_marks(room, grader)
            grader.send_signal(signal.SIGINT if blow == "interrupt" else signal.SIGKILL)
        assert grader.wait(60) != 0


@contextmanager
def _full_pipe():
    read, write = os.pipe()
    os.write(write, bytes(fcntl.fcntl(write, fcntl.F_GETPIPE_SZ)))
    try:
        yield write
    finally:
        os.close(read)
        os.close(write)


def _wait_for_more_marks(room, grader):
    with closing(sqlite3.connect(room.root / "gradebook.sqlite", timeout=60)) as book:

        def marked():
            return book.execute("SELECT count(*) FROM marks").fetchall()[0][0]

        goal = min(marked() + 1, len(room.ids))
        while marked() < goal:
            assert grader.poll() is None
            time.sleep(0.01)
