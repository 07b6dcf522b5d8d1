"""The files under results/. They are all rebuilt from the gradebook."""

from collections.abc import Iterator

import msgspec

from biograde.autograder import figures
from biograde.autograder.course.released import Released
from biograde.autograder.course.standings import Standing, standings
from biograde.autograder.course.summary import Summary
from biograde.autograder.disk import write_atomically
from biograde.autograder.fingerprint import fingerprint
from biograde.autograder.gradebook import submissions
from biograde.autograder.marking.paper import Paper
from biograde.autograder.pages.feedback import feedback_page
from biograde.autograder.pages.rendering import render
from biograde.autograder.tables import write_csv

FEEDBACK, RESULTS = "feedback.html", "results.json"
Row = list[str | float | None]


class ResultFiles:
    """Writes only the students' files whose content has changed. Hold `course.exclusive()`."""

    def __init__(self, released: Released) -> None:
        self.released, self.folder = released, released.folder("results")
        query = "SELECT student, digest FROM written_page WHERE assignment = ?"
        self._written: dict[str, str] = dict(released.book.execute(query, (released.name,)))
        parts = [
            (part.id, part.title, part.prompt, part.points)
            for part in released.assignment.parts.values()
        ]
        hints = [
            m.hint
            for part in released.assignment.parts.values()
            for m in getattr(part, "wrong_solutions", ())
        ]
        solutions = released.release.published and released.scheme
        self._common = fingerprint(
            parts, hints, solutions, released.assignment.title, released.course.settings
        )

    def write_student(self, standing: Standing, paper: Paper | None = None) -> None:
        id, folder = standing.student.id, self.folder / standing.student.id
        staff = [(id, s.points, s.comment, s.rubric) for id, s in standing.parts.items()]
        digest = fingerprint(self._common, msgspec.structs.replace(standing, parts={}), staff)
        if self._written.get(id) == digest and (not standing.parts or self._present(id)):
            return
        if standing.parts:
            from biograde.autograder.otter.results import results_json

            page = feedback_page(self.released, standing, paper or self.released.paper(id))
            write_atomically(folder / FEEDBACK, page.encode())
            write_atomically(folder / RESULTS, msgspec.json.encode(results_json(standing)))
        else:
            for name in (FEEDBACK, RESULTS):
                (folder / name).unlink(missing_ok=True)
        self._written[id] = digest

    def _present(self, student: str) -> bool:
        return all((self.folder / student / name).is_file() for name in (FEEDBACK, RESULTS))

    def __enter__(self) -> "ResultFiles":
        # Until the digests are saved again none is trusted, so a crash leaves no stale page.
        self.released.book.execute(
            "DELETE FROM written_page WHERE assignment = ?", (self.released.name,)
        )
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is None:
            rows = ((self.released.name, *entry) for entry in self._written.items())
            with self.released.book.transaction():
                self.released.book.executemany("INSERT INTO written_page VALUES (?, ?, ?)", rows)

    def write_class(self) -> Summary:
        """Bring every student's files up to date, and write the class's."""
        released, summary = self.released, Summary(self.released)
        assignment = released.assignment
        rows: list[Row] = [["id", "name", *assignment.parts, "total", "max", "status"]]
        for standing in standings(released):
            self.write_student(standing)
            summary.add(standing)
            student, points = standing.student, standing.points(assignment.parts)
            outcome = standing.total, assignment.maximum, _status(standing)
            rows.append([student.id, student.name, *points, *outcome])
        write_csv(self.folder / "grades.csv", rows)
        write_csv(self.folder / "files.csv", _accounted(released))
        write_atomically(self.folder / "report.html", report_page(summary).encode())
        return summary


def write_results(released: Released) -> Summary:
    with released.course.exclusive(), ResultFiles(released.refreshed()) as files:
        return files.write_class()


def report_page(summary: Summary) -> str:
    chart = figures.histogram(summary.histogram, "Students by their share of the points, so far.")
    return render(
        "report.html",
        title=f"{summary.assignment.title}: class report",
        summary=summary,
        chart=chart,
    )


def _status(standing: Standing) -> str:
    cause = standing.submission and standing.submission.unreadable
    notes = [
        f"{standing.status}: {cause}" if cause else standing.status,
        f"late by {standing.days_late} d" * bool(standing.days_late),
        "overridden" * (standing.adjustment.total is not None),
    ]
    return "; ".join(filter(None, notes))


def _accounted(released: Released) -> Iterator[Row]:
    """What became of every file that was ever collected."""
    book, name = released.book, released.name
    yield ["file", "fate", "id", "submission", "sha256", "received", "note"]
    received, paths = submissions.received(book, name), submissions.download_paths(book, name)
    counting = submissions.counting(received)
    for each in sorted(received, key=lambda submission: submission.id):
        if each.student is None:
            fate = "ignored" if each.by_staff else "unmatched"
        else:
            fate = "graded" if counting[each.student] is each else "superseded"
        when = released.course.clock(each.received_at)
        for path in paths[each.id] or [each.source]:
            yield [
                path,
                fate,
                each.student,
                f"#{each.id}",
                each.hash,
                when,
                each.unreadable or each.note,
            ]
    for path, reason in submissions.ignored(book, name):
        yield [path, "ignored", None, None, None, None, reason]
