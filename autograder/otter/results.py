"""A score in otter's own classes."""

from typing import Any

from otter.test_files import GradingResults, OKTestFile, TestCase
from otter.test_files.abstract_test import TestCaseResult

from biograde.autograder.reports.plain_feedback import question_text, total_text
from biograde.autograder.scoring.scores import QuestionScore, Score


def grading_results(score: Score) -> Any:
    """These are stock classes, so otter can unpickle them where biograde is not installed."""
    results = GradingResults([_test_file(scored) for scored in score.questions.values()])
    results.set_output(total_text(score))
    return results


def _test_file(scored: QuestionScore) -> Any:
    id, worth = scored.question.id, scored.question.points
    case = TestCase(id, "", True, worth, None, None)
    file = OKTestFile(id, id, [case], all_or_nothing=False)
    file.test_case_results = [TestCaseResult(case, question_text(scored), scored.points == worth)]
    file.update_score(scored.points or 0)
    return file
