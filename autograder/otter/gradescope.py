"""What `run_autograder` runs, on Gradescope and in `otter grade`."""

import json
import pickle
import sys
from pathlib import Path
from typing import Any

from biograde.autograder.course.bundle import unpacked
from biograde.autograder.course.single import grade_one
from biograde.autograder.errors import InputError
from biograde.autograder.otter.results import grading_results
from biograde.autograder.reports.results_json import results_json
from biograde.autograder.scoring.scores import Status


def main(root: Path) -> None:
    # Without Landlock, these modes are what keeps the unprivileged student user out.
    root.chmod(0o700)
    file = root / "submission_metadata.json"
    metadata = json.loads(file.read_bytes().strip() or "{}") if file.exists() else {}
    output: dict[str, Any]
    try:
        with unpacked(root / "source") as assignment:
            score = grade_one(assignment, root / "submission", metadata, root)
        if score.status is Status.FAULT:
            print(*{each.mark.fault for each in score.questions.values()})
            raise InputError(
                "The grader failed, through no fault of yours. Please tell the course staff."
            )
        opened = assignment.settings.feedback == "full"
        output = results_json(score, "visible" if opened else "after_due_date")
        (root / "results" / "results.pkl").write_bytes(pickle.dumps(grading_results(score)))
    except InputError as error:
        # With no score, Gradescope shows a failed run, and not a zero.
        output = {"output": str(error), "output_format": "text"}
    (root / "results" / "results.json").write_text(json.dumps(output))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
