"""Grades, in the files that other systems take."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from biograde.autograder.course import worksheet
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.scores import Scores
from biograde.autograder.errors import InputError
from biograde.autograder.lms.fill import fill_gradebook
from biograde.autograder.reports.tables import grades_heading, grades_row, otter_rows
from biograde.autograder.scoring.scores import Score, Status
from biograde.autograder.tables import write_csv


@dataclass
class Exported:
    """What staff must know about an export, in the pages and on the command line alike."""

    notes: list[str] = field(default_factory=list)
    people: dict[str, list[str]] = field(default_factory=dict)
    """By what is to be said of them."""
    entry: int | None = None
    """Of the log, if the file told us anything new."""

    def name(self, label: str, *people: str) -> None:
        if people:
            self.people.setdefault(label, []).extend(people)


def final_scores(scores: Scores, report: Exported, *, partial: bool) -> Iterator[Score]:
    """Those that have a total. This raises at the end, so use them up before writing anything."""
    name = scores.assignment.name
    unfinished: dict[Status, list[str]] = {}
    for score in scores:
        _name_if_without_total(report, score)
        if not score.settled and not score.hold:
            unfinished.setdefault(score.status, []).append(score.student.id)
        if score.total is not None:
            yield score
    _name_unmatched(report, scores)
    if stale := unfinished.get(Status.UNGRADED):
        raise InputError(
            f"{name}: {len(stale)} submissions have no marks for the present settings. "
            f"Run: biograde regrade {name}"
        )
    if unfinished and not partial:
        counts = "; ".join(
            f"{status}: {len(ids)}, such as {ids[0]}" for status, ids in unfinished.items()
        )
        raise InputError(
            f"{name} is not fully marked ({counts}). Finish the marking, or export the points so "
            "far (--partial)."
        )


def export_into(
    assignment: Assignment,
    who: str,
    source: Path,
    out: Path,
    *,
    column: str | None = None,
    out_of: float | None = None,
    partial: bool = False,
) -> Exported:
    reading = worksheet.take_times(assignment, who, source)
    report = Exported(entry=reading.entry)
    if reading.uncollected:
        report.notes.append(
            f"Moodle lists work that is in no collected download, by {reading.uncollected} of its "
            "participants. Grade a new download, and export again."
        )
    scores, totals, penalised = Scores(assignment), {}, False
    for score in final_scores(scores, report, partial=partial):
        totals[score.student.id] = score.total or 0
        penalised |= bool(score.penalty and score.attempt and score.attempt.channel == "canvas")
    filled = fill_gradebook(
        source,
        out,
        names=[assignment.name, assignment.title],
        column=column,
        roster=list(assignment.ever_enrolled.values()),
        scores=totals,
        maximum=assignment.maximum,
        out_of=out_of,
        participants=worksheet.participants(scores.history),
    )
    cells = f"{filled.filled:,} cell{'s' * (filled.filled != 1)}"
    report.notes.append(f"Filled {cells} of {filled.column!r}, out of {filled.points:g}.")
    if filled.system == "canvas" and penalised:
        report.notes.append(
            "These grades have your late penalty in them. If Canvas has a late policy too, it will "
            'deduct again: turn that off, or set late_policy = "lms".'
        )
    if filled.system == "moodle":
        report.notes.append(
            "Moodle skips every row that has changed since this worksheet was downloaded, and "
            "uploading feedback files changes them all. So upload the grades first."
        )
    if len(totals) < len(scores.students):
        report.notes.append("The cell of a student without a grade is left as the file had it.")
    report.name("Kept as excused", *filled.excused)
    report.name("Rows that match no student", *filled.unmatched_rows)
    report.name("Graded, but with no row", *filled.without_row)
    return report


def export_otter(assignment: Assignment, out: Path, *, partial: bool = False) -> Exported:
    report = Exported()
    scores = final_scores(Scores(assignment), report, partial=partial)
    write_csv(out, list(otter_rows(assignment.info, scores)))
    return report


def export_grades(assignment: Assignment, out: Path) -> Exported:
    """The same table as results/ has, in which each row says how its student stands."""
    scores, report = Scores(assignment), Exported()
    rows = [grades_heading(assignment.info)]
    for score in scores:
        rows.append(grades_row(assignment.info, score))
        _name_if_without_total(report, score)
    _name_unmatched(report, scores)
    write_csv(out, rows)
    return report


def _name_if_without_total(report: Exported, score: Score) -> None:
    if score.hold:
        report.name(f"Held, as {score.hold}, and so without a grade", score.student.id)
    elif score.total is None:
        report.name(f"Without a grade ({score.status})", score.student.id)


def _name_unmatched(report: Exported, scores: Scores) -> None:
    unmatched = (f"#{each.id} {each.source}" for each in scores.history.unmatched())
    report.name("Files that match no student", *unmatched)
