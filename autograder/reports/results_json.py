"""A score as the results.json that otter writes and Gradescope reads."""

from typing import Any

from biograde.autograder.reports.plain_feedback import question_text, total_text
from biograde.autograder.scoring.scores import Score


def results_json(score: Score, visibility: str = "visible") -> dict[str, Any]:
    """One test a question. `score` is absent while held or after a fault: that is no zero."""
    total, tests = score.total, []
    for id, scored in score.questions.items():
        test = {
            "name": id,
            "score": scored.points or 0,
            "max_score": scored.question.points,
            "visibility": visibility,
            "output": question_text(scored),
            # The verdict is for programs, which would otherwise have to read the prose.
            "extra_data": {"verdict": scored.verdict, "misconceptions": scored.mark.misconceptions},
        }
        if score.hold or (scored.points is None and total is None):
            del test["score"]
        tests.append(test)
    results: dict[str, Any] = {"tests": tests, "output": total_text(score), "output_format": "text"}
    return results if total is None else results | {"score": total}
