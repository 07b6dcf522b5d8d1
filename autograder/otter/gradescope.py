"""What `run_autograder` runs, on Gradescope and in `otter grade`."""

import json
import pickle
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.bundle import unpacked
from biograde.autograder.course.single import grade_one
from biograde.autograder.disk import MB
from biograde.autograder.errors import InputError
from biograde.autograder.otter.results import grading_results
from biograde.autograder.reports.results_json import results_json
from biograde.autograder.scoring.scores import Status

CONTAINER_MB = 768
"""Gradescope's default, for where the kernel does not tell."""
GRADER_MB = 384
"""Our own processes, and the libraries that are loaded for notebooks."""
_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def container_mb(files: Iterable[str] = _CGROUP_LIMITS) -> int:
    texts = (path.read_text().strip() for path in map(Path, files) if path.is_file())
    stated = [int(text) // MB for text in texts if text.isdecimal() and int(text) < 2**50]
    return min(stated, default=CONTAINER_MB)


def _fit_the_container(assignment: Assignment) -> None:
    """A greedy cell must cost its own part. If the container were killed, all would be lost."""
    if "memory_mb" not in assignment.file.stated_limits:
        limits = assignment.settings.limits
        fitting = replace(
            limits, memory_mb=min(limits.memory_mb, max(100, container_mb() - GRADER_MB))
        )
        assignment.settings = replace(assignment.settings, limits=fitting)


def main(root: Path) -> None:
    # Without Landlock, these modes are what keeps the unprivileged student user out.
    root.chmod(0o700)
    file = root / "submission_metadata.json"
    metadata = json.loads(file.read_bytes().strip() or "{}") if file.exists() else {}
    output: dict[str, Any]
    try:
        with unpacked(root / "source") as assignment:
            _fit_the_container(assignment)
            graded = grade_one(assignment, root / "submission", metadata, root)
        score = graded.score
        if score.status is Status.FAULT:
            print(*{each.mark.fault for each in score.questions.values()})
            raise InputError(
                "The grader failed, through no fault of yours. Please tell the course staff."
            )
        output = results_json(score, graded.visibility)
        (root / "results" / "results.pkl").write_bytes(pickle.dumps(grading_results(score)))
    except InputError as error:
        # With no score, Gradescope shows a failed run, and not a zero.
        output = {"output": str(error), "output_format": "text"}
    (root / "results" / "results.json").write_text(json.dumps(output))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
