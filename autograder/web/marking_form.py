"""The form that marks one answer and edits the rubric: what it holds, and what sending it does.

It carries the basis that its marker saw, and keeps it when it is shown again. So sending it again
meets the same conflict again. Only a button that says what it overrides carries the present basis.
"""

from dataclasses import dataclass, replace

import msgspec
from flask import abort, request

from biograde.autograder.course import rubric
from biograde.autograder.course.answer_to_mark import AnswerToMark, Basis
from biograde.autograder.course.changes import all_or_nothing
from biograde.autograder.course.mark import mark_question
from biograde.autograder.course.scores import Scores
from biograde.autograder.errors import InputError
from biograde.autograder.marking.question import QuestionInfo
from biograde.autograder.scoring.history import RubricItem
from biograde.autograder.web.site import assignment, typed_number, who

Cells = tuple[str, str]
"""A rubric item's text and points, as its two fields hold them."""
NEW = "new"


@dataclass(frozen=True)
class Row:
    """One row of the rubric's editor."""

    key: str
    typed: Cells
    was: Cells
    """What the fields held before the marker typed in them."""
    now: RubricItem | None = None
    overtaken: bool = False
    """It is edited here, and someone has changed or removed the item meanwhile."""

    @property
    def edited(self) -> bool:
        return self.typed != self.was

    def onto(self, present: "Row") -> "Row":
        """A field that the marker left alone takes a colleague's change of it."""
        fields = zip(self.typed, self.was, present.was, strict=True)
        text, worth = (now if typed == was else typed for typed, was, now in fields)
        return replace(self, typed=(text, worth), was=present.was)


@dataclass(frozen=True)
class MarkingForm:
    basis: Basis
    ticked: list[int]
    points: str
    comment: str
    edits: tuple[Row, ...] = ()
    action: str = ""
    """`save`, `clear`, `rubric`, `remove-N`, or `show` to do nothing. It is empty until sent."""
    override: Basis | None = None

    @classmethod
    def showing(cls, answer: AnswerToMark) -> "MarkingForm":
        """The mark that counts, and never one that was given for another answer."""
        scored = answer.scored
        has_points = answer.given and (scored.other_points or not scored.rubric)
        points = _text(scored.other_points) if has_points else ""
        return cls(answer.basis, [item.id for item in scored.rubric], points, scored.comment)

    @classmethod
    def sent(cls) -> "MarkingForm":
        form = request.form
        action, _, override = form.get("action", "save").partition(" ")
        keys = [name.removeprefix("was_") for name in form if name.startswith("was_")]
        try:
            basis = msgspec.json.decode(form["basis"], type=Basis)
            present = msgspec.json.decode(override, type=Basis) if override else None
            rows = [_sent_row(key) for key in keys if key == NEW or int(key)]
        except ValueError:
            abort(400)
        typed = form.getlist("item", int), form.get("points", ""), form.get("comment", "")
        return cls(basis, *typed, tuple(row for row in rows if row.edited), action, present)

    def carry_out(self, part: QuestionInfo, student: str) -> tuple[int | None, int | None]:
        """Save the rubric's edits and then the mark, or neither. Return their log entries."""
        if self.action == "show":
            return None, None
        basis = self.override or self.basis
        with all_or_nothing(assignment()):
            entry = rubric.change(assignment(), who(), part, self._rubric_edits(), basis)
            if self.action not in ("save", "clear"):
                return entry, None
            if entry:
                items = Scores(assignment(), student).history.rubric_of(part.id)
                basis = self._knowing_own_edits(basis, items)
            return entry, self._save_mark(part, student, basis)

    def after(self, answer: AnswerToMark) -> "MarkingForm":
        """As it is to be shown once `carry_out` has saved its edits of the rubric."""
        form = self
        if self.action != "show":
            form = replace(self, basis=self._knowing_own_edits(self.basis, answer.items), edits=())
        if form.differs_from(answer):
            return form
        return replace(self.showing(answer), action=self.action)

    def differs_from(self, answer: AnswerToMark) -> bool:
        """Whether it holds anything that is not saved."""
        saved, comment = self.showing(answer), self.comment.replace("\r\n", "\n").strip()
        typed = set(self.ticked), self.points, comment
        return bool(self.edits) or typed != (set(saved.ticked), saved.points, saved.comment)

    def rows_beside(self, answer: AnswerToMark) -> list[Row]:
        """The rubric as it is now, with the marker's unsaved edits on top."""
        rows = {}
        for item in answer.items:
            cells = item.text, _text(item.share * answer.question.points)
            rows[str(item.id)] = Row(str(item.id), cells, cells, item)
        blank = Row(NEW, ("", ""), ("", ""))
        for row in self.edits:
            if row.key == NEW:
                blank = row
            else:
                id, now = int(row.key), rows[row.key].now if row.key in rows else None
                overtaken = self.basis.rubric.get(id) != answer.basis.rubric.get(id)
                merged = row.onto(rows[row.key]) if now else row
                rows[row.key] = replace(merged, now=now, overtaken=overtaken or now is None)
        return [*rows.values(), blank]

    @property
    def _removed(self) -> int | None:
        kind, _, item = self.action.partition("-")
        return int(item) if kind == "remove" and item.isdecimal() and len(item) < 19 else None

    def _rubric_edits(self) -> list[rubric.Edit]:
        edits = [rubric.Edit(self._removed, None)] if self._removed else []
        for row in self.edits:
            if row.key != str(self._removed):
                item = None if row.key == NEW else int(row.key)
                edits.append(rubric.Edit(item, row.typed[0], typed_number(f"worth-{row.key}")))
        return edits

    def _knowing_own_edits(self, basis: Basis, items: list[RubricItem]) -> Basis:
        own = {edit.item for edit in self._rubric_edits()}
        versions = {id: version for id, version in basis.rubric.items() if id not in own}
        versions |= {item.id: item.version for item in items if item.id in own}
        return msgspec.structs.replace(basis, rubric=versions)

    def _save_mark(self, part: QuestionInfo, student: str, basis: Basis) -> int | None:
        points = None if self.action == "clear" else typed_number("points")
        if self.action == "save" and points is None:
            if not basis.rubric.keys() & self.ticked:
                raise InputError("Tick an item or type the points. For no points, type 0.")
            points = 0
        return mark_question(
            assignment(),
            who(),
            student,
            part.id,
            points,
            self.comment,
            items=self.ticked,
            basis=basis,
            replace=self.override is not None,
        )


def packed(basis: Basis, present: Basis | None = None) -> str:
    """For a field. Items that are new in `present` are being shown, so they count as seen."""
    versions = (present.rubric if present else {}) | basis.rubric
    return msgspec.json.encode(msgspec.structs.replace(basis, rubric=versions)).decode()


def _sent_row(key: str) -> Row:
    was = msgspec.json.decode(request.form[f"was_{key}"], type=Cells)
    text = request.form.get(f"text-{key}", was[0]).strip()
    worth = request.form.get(f"worth-{key}", was[1]).strip()
    # A field drops the line breaks of an author's text, which is no edit.
    return Row(key, (was[0] if text == was[0].replace("\n", "").strip() else text, worth), was)


def _text(points: float) -> str:
    return f"{round(points, 4) + 0:.10g}"
