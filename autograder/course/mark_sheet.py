"""A spreadsheet of written answers, to mark outside biograde and read back."""

import re
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from biograde.autograder.course.answer_to_mark import AnswerToMark, Basis
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import record
from biograde.autograder.course.mark import Change, WouldReplace, amended, change_to
from biograde.autograder.course.plain_answers import pictures_note, where_to_see
from biograde.autograder.course.scores import Scores
from biograde.autograder.errors import InputError
from biograde.autograder.fingerprint import fingerprint
from biograde.autograder.reports.plain_feedback import error_text
from biograde.autograder.scoring.facts import Marked
from biograde.autograder.tables import parse_number, read_rows, unguard, write_csv

MAX_CELL = 30_000
"""Characters of an answer. Excel breaks a row at a cell of more than 32,767."""
MAX_LISTED = 20
_HEADINGS = ["id", "part", "answer", "out of", "points", "comment", "check", "marked by"]
_NEEDED = ("id", "part", "points")
_CHECK = re.compile(r"v(\d{1,9})-(\w+)-(\w+)(?:-(\w+)-\w+)?")
"""The mark's version, the answer's digest, the two fields of `_Cells`, and the sheet's number."""
_SUMMARY = re.compile(r"(?i)\b((sub|grand )?totals?|sum|average|mean|median|count)\b")


class _Cells(NamedTuple):
    """Digests of a row's points and comment, by which to tell what the marker has changed."""

    both: str
    points: str | None
    """The first release's sheets lack it."""

    @classmethod
    def of(cls, points: float | None, comment: str) -> "_Cells":
        return cls(fingerprint(points, comment.split())[:8], fingerprint(points)[:6])


def write_mark_sheet(assignment: Assignment, path: Path) -> tuple[int, int]:
    """One row an answer, question by question. Return how many, and how many have pictures."""
    if path.exists():
        raise InputError(f"{path}: it exists, and may hold marks. Choose another name.")
    scores, number = Scores(assignment), secrets.token_hex(3)
    graded = [score for score in scores if score.questions]
    answers = [
        AnswerToMark(scores, score, question)
        for question in assignment.questions.values()
        if question.by_hand
        for score in graded
    ]
    write_csv(path, [_HEADINGS, *(_row(answer, number) for answer in answers)])
    return len(answers), sum(bool(pictures_note(answer)) for answer in answers)


def _row(answer: AnswerToMark, sheet: str) -> list[str | float | None]:
    scored, given, question = answer.scored, answer.given, answer.question
    filled = scored.points if given else None, scored.comment
    check = "-".join(map(str, [answer.basis.version, scored.mark.digest, *_Cells.of(*filled)]))
    marker = given.marker if given else answer.described()
    about = answer.student, question.id, _answer_text(answer), question.points
    return [*about, *filled, f"v{check}-{sheet}", marker]


def _answer_text(answer: AnswerToMark) -> str:
    mark = answer.scored.mark
    notes = [pictures_note(answer), mark.form, error_text(mark.error) if mark.error else ""]
    if len(mark.shown) > MAX_CELL:
        notes.append(f"This answer is cut short here. {where_to_see(answer)}")
    return "\n".join([*(f"[{note}]" for note in notes if note), mark.shown[:MAX_CELL]]).strip()


def read_mark_sheet(
    assignment: Assignment, path: Path, who: str, *, replace: bool = False
) -> tuple[int, int | None]:
    """Record every row that was changed, or none if any is bad, as one entry of the log.

    With `replace`, rows go over marks that the sheet did not show. Return how many marks changed,
    and that entry.
    """
    rows, changes, faults = list(_rows(path)), [], []
    with assignment.book.transaction():
        reader = _Reader(Scores(assignment), who, path, replace)
        for number, row in rows:
            try:
                if change := reader.change_in(number, row):
                    changes.append(change)
            except WouldReplace as error:
                advice = "To keep that, empty the row's points and comment; or else add --replace."
                faults.append(f"{path}, row {number}: {error} {advice}")
            except InputError as error:
                faults.append(f"{path}, row {number}: {error}")
        if faults:
            more = [f"And {len(faults) - MAX_LISTED} more."] if faults[MAX_LISTED:] else []
            raise InputError("\n".join([*faults[:MAX_LISTED], *more, "No mark was changed."]))
        if not changes:
            return 0, None
        what = f"read {len(changes)} mark{'s' * (len(changes) != 1)} from {path.name}"
        entry = record(assignment, who, "", what, *(change.fact for change in changes))
        for fact, what in changes:
            record(assignment, who, fact.student, f"{what}, in #{entry}")
    return len(changes), entry


class _Reader:
    """A row is compared with what it held when it was written or, if it was since, last read."""

    def __init__(self, scores: Scores, who: str, path: Path, replace: bool) -> None:
        self.scores, self.who, self.replace = scores, who, replace
        self.file = str(path.resolve())
        self.ids = _Ids(scores.assignment)
        self.row_of: dict[tuple[str, str], int] = {}
        self.last_read = {
            (fact.student, fact.question, fact.row[0]): (each.entry, _Cells(*fact.row[1:]))
            for each in scores.history.in_force()
            if isinstance(fact := each.fact, Marked) and fact.row
        }

    def change_in(self, number: int, row: dict[str, str]) -> Change | None:
        student, part, comment = self.ids.find(row["id"]), row["part"].lower(), row.get("comment")
        check = _CHECK.fullmatch(row.get("check", "").lower())
        if not (row["points"] or comment) or (not check and self._is_summary(student, part)):
            return None
        points = _number(row["points"])
        cells = _Cells.of(points, comment or "")
        # Copies of one sheet may be filled in differently, so each file stands for itself.
        source = fingerprint(check and check[0], self.file, self.who)[:12]
        written = (int(check[1]), _Cells(check[3], check[4])) if check else (None, None)
        version, before = self.last_read.get((student, part, source), written)
        unchanged = before is not None and before.both == cells.both
        if self.row_of.setdefault((student, part), number) != number:
            raise InputError(f"row {self.row_of[student, part]} marks the same answer.")
        if unchanged and check:
            return None
        answer = AnswerToMark.of(self.scores, student, part, check and check[2])
        if unchanged and answer.basis.version == version:
            return None
        if before and before.points == cells.points and answer.given:
            points = None  # They stay as they are, which an edit of the rubric may have changed.
        out_of = None if points is None else _number(row.get("out of", ""))
        basis = Basis(answer=check and check[2], out_of=out_of)
        mark = amended(answer, self.who, points, comment if check else comment or None)
        change = change_to(answer, self.who, mark, basis, self.replace or version is not None)
        if change is None:
            return None
        if not self.replace and (changed := answer.changes_since(Basis(version))):
            raise WouldReplace(f"{student}: {changed[0]} {answer.described()}".strip())
        fact = msgspec.structs.replace(change.fact, row=(source, cells.both, cells.points or ""))
        return Change(fact, change.what)

    def _is_summary(self, student: str, part: str) -> bool:
        """A row of totals names no student. A mistyped id must not pass for one."""
        assignment = self.scores.assignment
        if student in assignment.ever_enrolled:
            return False
        nameless = not (student and part) and part not in assignment.questions
        return nameless or bool(_SUMMARY.search(student))


def _number(text: str) -> float | None:
    try:
        return parse_number(text) if text else None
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
