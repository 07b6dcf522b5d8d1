"""The otter plugin through which stock `otter run` reaches biograde's sandbox and marking."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from otter.plugins import AbstractOtterPlugin
from otter.run.run_autograder.utils import OtterRuntimeError

from biograde.autograder.course.bundle import unpacked
from biograde.autograder.course.single import grade_one
from biograde.autograder.errors import InputError
from biograde.autograder.otter.results import grading_results
from biograde.autograder.scoring.scores import Status


class Biograde(AbstractOtterPlugin):  # type: ignore[misc]
    def before_grading(self, config: Any) -> None:
        """Grade here, then leave otter nothing of the student's to unpickle, import or run."""
        notebook = Path(self.submission_path)
        folder, root = notebook.parent, notebook.parent.parent
        with tempfile.TemporaryDirectory() as aside, unpacked(root / "source") as assignment:
            for entry in list(folder.iterdir()):
                if entry.name not in ("tests", "README", "__init__.py"):
                    shutil.move(entry, aside)
            (folder / "__init__.py").write_text("")
            notebook.write_text(nbformat.writes(_empty()) if notebook.suffix == ".ipynb" else "")
            try:
                score = grade_one(assignment, Path(aside), self.submission_metadata, root).score
            except InputError as error:
                raise OtterRuntimeError(str(error)) from None
        if score.status is Status.FAULT:
            faults = {each.mark.fault for each in score.questions.values()}
            raise OtterRuntimeError(f"Grader fault: {max(faults)}")
        self.results = grading_results(score)

    def before_execution(self, submission: Any) -> Any:
        return _empty()

    def after_grading(self, results: Any) -> None:
        vars(results).update(vars(self.results))


def _empty() -> Any:
    return nbformat.v4.new_notebook()
