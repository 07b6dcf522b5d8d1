"""From format 1, whose rows were overwritten, to the history of format 2."""

import hashlib
import json
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from biograde.autograder.gradebook.database import Gradebook
from biograde.autograder.gradebook.migrations import create_tables

_REBUILT = ("log", "variant", "submission", "answers")
_REPLACED = ("student", "grade", "rubric_item", "staff_mark", "adjustment", "dismissed_flag")
_CANVAS_KEY = re.compile(r"_(?P<upload>\d+)$")
_COUNTING_LAST = "unreadable IS NULL, coalesce(submitted_at, newest_at), newest_at, id"
Json = dict[str, Any]
Fact = tuple[str, str | None, int | None, Json]
"""Its assignment, student, submission and body."""


def migrate(book: Gradebook) -> None:
    for table in _REBUILT:
        book.run(f"CREATE TABLE old_{table} AS SELECT * FROM {table}")
        book.run(f"DROP TABLE {table}")
    create_tables(book, 2)
    book.run("CREATE INDEX old_by_student ON old_submission (assignment, student)")
    book.run("INSERT INTO log SELECT * FROM old_log")
    book.run("INSERT INTO variant SELECT assignment, student, code, prints, data FROM old_variant")
    book.run("INSERT INTO submission SELECT id, files FROM old_submission")
    entry = book.value(
        "INSERT INTO log VALUES (NULL, ?, 'biograde', '', '', ?) RETURNING id",
        time.time(),
        "upgraded the gradebook to format 2",
    )
    for student in _rows(book, "SELECT * FROM student"):
        student["identifiers"] = json.loads(student["identifiers"])
        row = entry, student["id"], _encoded(student)
        book.run("INSERT INTO enrolment VALUES (NULL, ?, ?, ?)", *row)
    for assignment, whose, submission, body in [
        *_sightings(book),
        *_outcomes(book),
        *_decisions(book),
    ]:
        fact = entry, assignment, whose or "", submission, _encoded(body)
        book.run("INSERT INTO fact VALUES (NULL, ?, ?, ?, ?, ?)", *fact)
    for assignment, release in book.run("SELECT assignment, body FROM release"):
        _move_release(book, assignment, json.loads(release))
        _move_marks(book, assignment)
    book.run(
        "INSERT INTO answers SELECT submission, variant, old.body"
        " FROM old_answers AS old JOIN marks USING (submission)"
    )
    for table in (*(f"old_{table}" for table in _REBUILT), *_REPLACED, "written_page"):
        book.run(f"DROP TABLE {table}")


def _rows(book: Gradebook, query: str) -> list[Json]:
    cursor = book.connection.execute(query)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor]


def _encoded(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _picked(row: Json, names: str) -> Json:
    return {name: row[name] for name in names.split()}


def _sightings(book: Gradebook) -> Iterator[Fact]:
    for row in _rows(book, "SELECT * FROM old_submission ORDER BY id"):
        about = row["assignment"], row["student"], row["id"]
        seen = _picked(row, "student source channel lms_key note submitted_at") | {
            "type": "Seen",
            "submission": _picked(row, "id hash filename variant unreadable")
            | {"content": _content(json.loads(row["files"]))},
            "at": row["received_at"],
            "paths": json.loads(row["paths"]),
            "late": bool(row["late"]),
            "sure": "Matched by variant code" not in row["note"],
        }
        if row["channel"] == "canvas" and (key := _CANVAS_KEY.search(row["lms_key"])):
            seen["upload"] = int(key["upload"])
        elif row["submitted_at"] is None:
            seen["place"] = "*" + row["source"]
        if row["by_staff"] and row["channel"] != "portal":
            seen["student"] = None  # Whose account it came from was not kept.
        yield *about, seen
        if row["newest_at"] != row["received_at"]:
            yield *about, seen | {"at": row["newest_at"], "put_back": True}
        if row["by_staff"]:
            assigned = _picked(row, "student submitted_at") | {"submission": row["id"]}
            yield *about, assigned | {"type": "Assigned"}


def _content(hashes: dict[str, str]) -> str:
    return hashlib.sha256(" ".join(sorted(hashes.values())).encode()).hexdigest()[:24]


def _outcomes(book: Gradebook) -> Iterator[Fact]:
    """Format 1 guessed the order and the lateness. So that no total changes, its guesses stand."""
    for assignment, student in book.run(
        "SELECT assignment, student FROM old_submission WHERE student IS NOT NULL"
        " GROUP BY 1, 2 HAVING count(*) > 1"
    ):
        counting = _counting(book, assignment, student)
        yield (
            assignment,
            student,
            None,
            {"type": "Chosen", "student": student, "submission": counting, "assumed": True},
        )
    for id, assignment, days in book.run(
        "SELECT id, assignment, due IS NULL FROM old_submission"
        " LEFT JOIN adjustment USING (assignment, student) WHERE late AND submitted_at IS NULL"
    ):
        yield assignment, None, id, {"type": "DaysLate", "submission": id, "days": days}


def _decisions(book: Gradebook) -> Iterator[Fact]:
    def fact(row: Json, type: str, **fields: object) -> Fact:
        whose = {"student": row["student"]} if "student" in row else {}
        filed_under = None if type in ("Extended", "Reassigned") else row.get("student")
        return row["assignment"], filed_under, None, {"type": type, **whose, **fields}

    items = _rows(book, "SELECT * FROM rubric_item ORDER BY id")
    for row in items:
        item = _picked(row, "text share")
        yield fact(row, "RubricItemSet", item=row["id"], question=row["part"], **item)
    for row in _rows(book, "SELECT * FROM staff_mark"):
        # A mark may still name a removed item, whose number will be used again.
        ticked = [item["id"] for item in items if item["id"] in json.loads(row["items"])]
        mark = _picked(row, "share comment answer marker") | {"items": ticked}
        yield fact(row, "Marked", question=row["part"], mark=mark, version=row["version"])
    for row in _rows(book, "SELECT * FROM adjustment"):
        if row["due"] is not None:
            yield fact(row, "Extended", due=row["due"])
        if row["total"] is not None:
            yield fact(row, "Overridden", override=_picked(row, "total reason"))
    for row in _rows(book, "SELECT * FROM old_variant WHERE graded_as != code"):
        counting = _counting(book, row["assignment"], row["student"])
        holder = book.value("SELECT student FROM old_variant WHERE code = ?", row["graded_as"])
        yield fact(row, "Reassigned", holder=holder, variant=row["graded_as"], submission=counting)
    for row in _rows(book, "SELECT * FROM dismissed_flag"):
        yield fact(row, "FlagDismissed", flag=row["flag"])
    for row in _rows(book, "SELECT * FROM release"):
        yield fact(row, "Released")
        if json.loads(row["body"]).get("published"):
            yield fact(row, "Published", solutions=True)


def _counting(book: Gradebook, assignment: str, student: str) -> int | None:
    query = "SELECT id FROM old_submission WHERE assignment = ? AND student = ?"
    ids = book.run(f"{query} ORDER BY {_COUNTING_LAST}", assignment, student)
    return ids[-1][0] if ids else None


def _move_release(book: Gradebook, assignment: str, release: Json) -> None:
    """Format 1 did not record the parts, which were those of the first release's problems."""
    built_in = json.loads(Path(__file__).with_name("parts_in_format_1.json").read_bytes())
    release.pop("published", None)
    release["parts"] = {name: built_in[name] for name in release["sources"] if name in built_in}
    book.run("UPDATE release SET body = ? WHERE assignment = ?", _encoded(release), assignment)


def _move_marks(book: Gradebook, assignment: str) -> None:
    """Format 1 kept digests of biograde's own code, which say nothing to a later version.

    So the course must judge the marks that were made last. Any others were already out of date.
    """
    rows = book.run(
        "SELECT id, scheme, graded_as, faulty, graded_at FROM grade JOIN old_submission AS s"
        " ON id = submission LEFT JOIN old_variant AS v USING (assignment, student)"
        " WHERE assignment = ? ORDER BY scheme != '', graded_at",
        assignment,
    )
    schemes: dict[str, int] = {}
    for submission, digest, variant, faulty, _ in rows:
        old = json.loads(book.value("SELECT body FROM grade WHERE submission = ?", submission))
        if digest not in schemes:
            latest = digest and digest == rows[-1][1]
            scheme = {"points": old["points"], "run": None if latest else "outdated"}
            scheme["marked_at"] = rows[-1][-1]
            query = "INSERT INTO scheme VALUES (NULL, ?, ?) RETURNING id"
            schemes[digest] = book.value(query, assignment, _encoded(scheme))
        for mark in old["marks"].values():
            if "slip" in mark:
                mark["error"] = mark.pop("slip")
        work = {"marks": old["marks"], "errors": old["slips"], "note": old["note"]}
        row = assignment, submission, schemes[digest], variant or "", faulty, _encoded(work)
        book.run("INSERT INTO marks VALUES (NULL, ?, ?, ?, ?, ?, ?, 0)", *row)
