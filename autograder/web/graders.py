"""Keep the grading loops running, each in a process, so that none slows the pages."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from biograde.autograder.course.background import (
    check_feedback_uploads,
    grade_batches,
    grade_uploads,
)
from biograde.autograder.course.folder import Course

log = logging.getLogger(__name__)


@contextmanager
def running(course: Course, jobs: int, trusted: bool) -> Iterator[None]:
    """Start them, and start any again if it dies. They end when this process does."""
    lifeline, held = os.pipe()
    ending = threading.Event()

    def keep(lane: str) -> None:
        command = [sys.executable, "-P", "-m", __name__, lane, str(course.root.resolve())]
        command += [str(jobs), str(int(trusted))]
        while not ending.is_set():
            if subprocess.run(command, stdin=lifeline, start_new_session=True).returncode:
                log.error("The grader of %s stopped, and will start again.", lane)
            ending.wait(1)

    keepers = [threading.Thread(target=keep, args=[lane]) for lane in LANES]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        ending.set()
        os.close(held)
        for keeper in keepers:
            keeper.join()
        os.close(lifeline)


def _leave_with_server() -> None:
    # At once and in silence: a run that is cut short must leave no grade behind.
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


LANES = {
    "uploads": grade_uploads,
    "batches": grade_batches,
    "uploads for feedback": check_feedback_uploads,
}

if __name__ == "__main__":
    threading.Thread(target=_leave_with_server, daemon=True).start()
    _lane, _root, _jobs, _trusted = sys.argv[1:]
    LANES[_lane](Course(Path(_root)), int(_jobs), _trusted == "1")
