"""Which of their attempts a student is shown."""

from msgspec.structs import replace

from biograde.autograder.course.scores import Scores
from biograde.autograder.marking.marks import MarkedWork
from biograde.autograder.marking.question import ProblemSet
from biograde.autograder.reports.attempts import AttemptRow
from biograde.autograder.reports.feedback import Feedback
from biograde.autograder.scoring.access import Access
from biograde.autograder.scoring.scores import Score


def own_attempt_rows(scores: Scores, final: Score) -> list[AttemptRow]:
    """Those that the student may see. A doubtful file may be a classmate's work."""
    return [row for row in scores.attempt_rows(final) if row.attempt.sure or row.counts]


def own_feedback(
    scores: Scores, final: Score, access: Access, problem_set: ProblemSet | None = None
) -> Feedback:
    """The one page that stands for all of a student's attempts."""
    attempt, policy = final.attempt, scores.rules.policy
    doubtful = attempt is not None and not attempt.sure and final.attempt_in_doubt
    # Which attempt is the best would itself be a verdict.
    if doubtful or (policy.best_counts and not access.full_feedback):
        rows = [row for row in own_attempt_rows(scores, final) if row.score.work]
        if rows and not doubtful:
            final = rows[-1].score
        else:
            final = replace(final, work=MarkedWork({}), questions={})
    return scores.feedback(final, access, problem_set)
