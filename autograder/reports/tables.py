"""The class's grades and files, as the rows of spreadsheets."""

from collections.abc import Callable, Iterable, Iterator

from biograde.autograder.marking.question import AssignmentInfo
from biograde.autograder.scoring.history import History
from biograde.autograder.scoring.scores import Score, Status

Row = list[str | float | None]


def grades_heading(assignment: AssignmentInfo) -> Row:
    return ["id", "name", *assignment.questions, "total", "max", "status"]


def grades_row(assignment: AssignmentInfo, score: Score) -> Row:
    cause = score.hold or (score.attempt and score.attempt.unreadable)
    notes = [
        f"{score.status}: {cause}" if cause else score.status,
        f"late by {score.days_late} d" * bool(score.days_late and not score.hold),
        "overridden" * bool(score.override and not score.hold),
    ]
    outcome = score.total, assignment.maximum, "; ".join(filter(None, notes))
    return [score.student.id, score.student.name, *score.points(assignment.questions), *outcome]


def otter_rows(assignment: AssignmentInfo, scores: Iterable[Score]) -> Iterator[Row]:
    """The table that `otter grade` calls final_grades.csv. Its `file` is the student's id."""
    ids, maximum = sorted(assignment.questions), assignment.maximum
    yield ["file", *ids, "total_points_earned", "percent_correct", "grading_status"]
    yield [
        "points-per-question",
        *(assignment.questions[id].points for id in ids),
        maximum,
        1,
        "--",
    ]
    for score in scores:
        share = round((score.total or 0) / (maximum or 1), 4)
        status = "Completed" if score.status is Status.GRADED else score.status
        yield [score.student.id, *score.points(ids), score.total, share, status]


def file_rows(
    history: History,
    counting: Iterable[int],
    held: Iterable[int],
    ignored: Iterable[tuple[str, str]],
    clock: Callable[[float], str],
) -> Iterator[Row]:
    """What became of every file that was ever collected."""
    yield ["file", "fate", "id", "submission", "sha256", "received", "note"]
    fates = dict.fromkeys(counting, "graded") | dict.fromkeys(held, "held")
    for id, each in sorted(history.attempts.items()):
        if each.student is None:
            fate = "ignored" if each.by_staff else "unmatched"
        else:
            fate = fates.get(id, "superseded")
        about = each.hash, clock(each.received_at), each.unreadable or each.note
        for path in each.paths or [each.source]:
            yield [path, fate, each.student, f"#{id}", *about]
    for path, reason in ignored:
        yield [path, "ignored", None, None, None, None, reason]
