"""We write results.json ourselves, so it is held against what otter's own classes write."""

import pytest
from otter.run.run_autograder.autograder_config import AutograderConfig
from support import scoring

from biograde.autograder.course.bundle import OTTER_SETTINGS
from biograde.autograder.marking.marks import Mark, Verdict
from biograde.autograder.otter.results import grading_results
from biograde.autograder.reports.results_json import results_json


@pytest.mark.parametrize(
    "mark",
    [
        Mark(Verdict.CORRECT, 1),
        Mark(Verdict.PARTLY, 1 / 3, shown="<b>7</b>"),
        Mark(Verdict.BLANK),
        Mark(Verdict.AWAITING),
    ],
    ids=lambda mark: mark.verdict,
)
def test_it_is_what_otter_writes(mark):
    score = scoring.score([scoring.seen(1)], {1: scoring.work(essay=mark)})
    ours = results_json(score, "after_published")
    theirs = grading_results(score).to_gradescope_dict(AutograderConfig(OTTER_SETTINGS))
    assert ours["output"] == theirs["output"]
    assert ours["score"] == pytest.approx(sum(test["score"] for test in theirs["tests"]))
    for our, their in zip(ours["tests"], theirs["tests"], strict=True):
        assert our.keys() - their.keys() == {"extra_data"}
        # Otter wraps a test's message in its own report.
        message = their.pop("output")
        assert our["score"] == our["max_score"] or our["output"].split()[-1] in message
        assert their.items() <= our.items()
