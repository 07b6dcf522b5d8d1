"""A spreadsheet of written answers, to mark outside biograde and read back."""

import re
from collections.abc import Iterator
from pathlib import Path

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import record
from biograde.autograder.course.mark import staff_mark
from biograde.autograder.course.scores import Scores
from biograde.autograder.errors import InputError
from biograde.autograder.fingerprint import fingerprint
from biograde.autograder.marking.marks import Verdict
from biograde.autograder.scoring.facts import Marked
from biograde.autograder.tables import parse_number, read_rows, unguard, write_csv

_NEEDED = ("id", "part", "points")
_CHECK = re.compile(r"v(?P<version>\d{1,9})-(?P<answer>\w+)-(?P<content>\w+)")
"""What a row showed when it was written, so that an old sheet cannot undo newer marks."""


def _content(points: float | None, comment: str) -> str:
    return fingerprint(points, comment.split())[:8]


def write_mark_sheet(assignment: Assignment, path: Path) -> int:
    """One row an answer, question by question. Return the number of rows."""
    if path.exists():
        raise InputError(f"{path}: it exists, and may hold marks. Choose another name.")
    scores = Scores(assignment)
    rows: list[list[str | float | None]] = []
    for score in scores:
        student = score.student.id
        for id, scored in score.questions.items():
            if scored.question.by_hand:
                marked = scored.points if scored.verdict is Verdict.MARKED else None, scored.comment
                version = scores.history.of(student).mark_versions.get(id, 0)
                check = f"v{version}-{scored.mark.digest}-{_content(*marked)}"
                answer = scored.mark.shown or scored.mark.form
                rows.append([student, id, answer, scored.question.points, *marked, check])
    order = list(assignment.questions)
    rows.sort(key=lambda row: order.index(str(row[1])))
    write_csv(path, [["id", "part", "answer", "out of", "points", "comment", "check"], *rows])
    return len(rows)


def read_mark_sheet(assignment: Assignment, path: Path, who: str) -> tuple[int, int | None]:
    """Record every row that has points, or none if any is bad, as one entry of the log.

    Return how many marks changed, and that entry.
    """
    ids, scores = _Ids(assignment), Scores(assignment)
    current = {
        (score.student.id, id): (scored.points, scored.comment)
        for score in scores
        for id, scored in score.questions.items()
        if scored.verdict is Verdict.MARKED
    }
    seen: dict[tuple[str, str], int] = {}
    marked: list[tuple[Marked, str]] = []
    with assignment.book.transaction():
        for number, row in _rows(path):
            try:
                whose, comment = (ids.find(row["id"]), row["part"].lower()), row.get("comment", "")
                if not row["points"]:
                    if comment and whose not in current:
                        raise InputError("there is a comment but no points.")
                    continue
                if seen.setdefault(whose, number) != number:
                    raise InputError(f"row {seen[whose]} marks the same answer.")
                points = _points(row["points"])
                check = _CHECK.fullmatch(row.get("check", "").lower())
                if current.get(whose) == (points, comment) or (
                    check and check["content"] == _content(points, comment)
                ):
                    continue
                # One may correct one's own mark with the same sheet, but not another's unawares.
                given = scores.history.of(whose[0]).marks.get(whose[1])
                mine = given[-1].marker == who if given else False
                version = int(check["version"]) if check and not mine else None
                answer = check["answer"] if check else None
                marked.append(
                    staff_mark(
                        assignment, who, *whose, points, comment, version=version, answer=answer
                    )
                )
            except InputError as error:
                raise InputError(f"{path}, row {number}: {error}") from None
        if not marked:
            return 0, None
        what = f"read {len(marked)} mark{'s' * (len(marked) != 1)} from {path.name}"
        entry = record(assignment, who, "", what, *(fact for fact, _ in marked))
        for fact, change in marked:
            record(assignment, who, fact.student, f"{change}, in #{entry}")
    return len(marked), entry


def _points(text: str) -> float:
    try:
        return parse_number(text)
    except ValueError:
        raise InputError(f"{text!r} is not a number of points.") from None


class _Ids:
    """Spreadsheets drop an id's leading zeros and may change its case."""

    def __init__(self, assignment: Assignment) -> None:
        self.exact = set(assignment.students)
        self.loose: dict[str, str | None] = {}
        for id in self.exact:
            self.loose[self.bare(id)] = None if self.bare(id) in self.loose else id

    @staticmethod
    def bare(id: str) -> str:
        return id.casefold().lstrip("0")

    def find(self, id: str) -> str:
        return id if id in self.exact else self.loose.get(self.bare(id)) or id


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    headings: list[str] = []
    for number, cells in enumerate(read_rows(path), 1):
        cells = [unguard(cell).strip() for cell in cells]
        if headings and any(cells):
            yield number, dict.fromkeys(headings, "") | dict(zip(headings, cells, strict=False))
        elif {cell.lower() for cell in cells}.issuperset(_NEEDED):
            headings = [cell.lower() for cell in cells]
    if not headings:
        raise InputError(f"{path}: no row has the headings {', '.join(_NEEDED)}.")
