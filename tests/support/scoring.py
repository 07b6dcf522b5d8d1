"""Histories written by hand, for the pure rules of scoring."""

from datetime import UTC, datetime

from biograde.autograder.marking.marks import Mark, MarkedWork, Verdict
from biograde.autograder.marking.question import QuestionInfo
from biograde.autograder.scoring.facts import Recorded, Seen, Submission
from biograde.autograder.scoring.final import final_score
from biograde.autograder.scoring.history import History
from biograde.autograder.scoring.policy import Policy
from biograde.autograder.scoring.scores import Rules
from biograde.autograder.student import Student

ANN = Student("ann", "Ann")
QUESTIONS = {"sum": QuestionInfo("sum", "Sum", 8), "essay": QuestionInfo("essay", "Essay", 2)}
DAY = 86_400
DUE = datetime(2027, 2, 3, 12, tzinfo=UTC).timestamp()


def seen(id, at=DUE - DAY, student="ann", unreadable=None, **more):
    submission = Submission(id, f"hash {id}", "hw.ipynb", unreadable=unreadable)
    return Seen(submission, student, at, **{"source": f"place {id}"} | more)


def work(credit=1.0, essay=None):
    essay = essay or Mark(Verdict.BLANK, digest="words")
    return MarkedWork({"sum": Mark(Verdict.PARTLY, credit, digest="code"), "essay": essay})


def history(facts):
    """Each fact is an entry of its own, counting from 1."""
    return History(Recorded(number, number, fact) for number, fact in enumerate(facts, 1))


def score(facts, works, **policy):
    known = history(facts)
    rules, own = Rules(QUESTIONS, Policy(**policy), known.rubric), known.of("ann")
    return final_score(rules, ANN, own, lambda attempt: works.get(attempt.id))
