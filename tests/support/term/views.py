"""Every place that shows a total or feedback, each checked against grades.csv and the model."""

import json
import re
import zipfile
from dataclasses import dataclass

from support import lms
from support.term.course import MARKERS, STAFF, Refused, TinyCourse, read_table
from support.term.model import Model
from support.term.work import WITH_GRADEBOOK

ESSAY = re.compile(r"Essay \w+ of \w+")
# Canvas's feedback is a notebook, and all other feedback is HTML.
_SCORE = re.compile(r'(?<![\d.])([\d.]+) (?:<span class="muted">)?of [\d.]+ points')
_VERDICT = re.compile(r'class="verdict|: (correct|wrong)\.')


def same(total, other):
    """Totals are shown to two places."""
    return total is other if None in (total, other) else abs(total - other) < 0.006


def _number(text):
    return float(text) if re.fullmatch(r"[\d.]+", text or "") else None


def _score_in(page):
    return float(found[1]) if (found := _SCORE.search(page)) else None


@dataclass
class Views:
    course: TinyCourse
    model: Model
    people: list
    """Those who are enrolled and not dropped."""
    turn: int
    """It picks the LMS to export for."""

    def __post_init__(self):
        self.now = self.course.now
        self.rows = {row["id"]: row for row in self.course.table("grades.csv")}
        self.totals = {id: _number(row["total"]) for id, row in self.rows.items()}
        self.held = {id for id, row in self.rows.items() if row["status"].startswith("held")}
        self.files = self.course.table("files.csv")

    def number_of(self, work):
        rows = (row for row in self.files if row["file"].endswith(work.filename))
        return next((row["submission"].lstrip("#") for row in rows if row["submission"]), None)

    def _counting_files(self, student):
        return [f for f in self.files if f["id"] == student and f["fate"] in ("graded", "held")]

    def counting(self, student):
        """The hand-ins whose file biograde says that it graded, or may yet."""
        graded = [row["file"] for row in self._counting_files(student)]
        attempts = self.model.attempts(student)
        return [h for h in attempts if any(file.endswith(h.work.filename) for file in graded)]

    def grades(self):
        assert set(self.rows) == {person.number for person in self.people}
        for id, row in self.rows.items():
            if id in self.held:
                assert self.totals[id] is None, f"held, but with a total: {row}"
                assert self.model.may_be_held(id), f"held without need: {row}"
            else:
                assert not self.model.must_be_held(id), f"not held: {row}"
                totals = [self.model.total(id)]
                if hopefuls := self.model.hopefuls(id):
                    assert row["status"].startswith("awaiting marking"), f"not final: {row}"
                    totals += map(self.model.worth, hopefuls)
                assert any(same(self.totals[id], each) for each in totals), f"not {totals}: {row}"

    def agree(self, totals):
        """`totals` leaves out those who have none."""
        assert set(totals) == {id for id, total in self.totals.items() if total is not None}
        assert all(same(total, self.totals[id]) for id, total in totals.items()), totals

    def _is_fit_for(self, student, page):
        own = {each.work.essay for each in self.model.attempts(student)}
        assert set(ESSAY.findall(page)) <= own, f"{student} gets another's work"
        if not self.model.sees_verdicts(student, self.now):
            assert not _VERDICT.search(page), f"{student} gets a verdict too early"
            assert _score_in(page) is None, f"{student} gets their total too early"
        if not self.model.sees_solutions(student, self.now):
            assert "Worked solution" not in page, f"{student} gets a solution too early"

    def student_pages(self, students=None):
        """The overview, and the feedback on the attempt that counts."""
        for id in self.rows if students is None else self.rows.keys() & students:
            sees = self.model.sees_verdicts(id, self.now)
            overview = self.course.get(id, "/a/ps3/").text
            self._is_fit_for(id, overview)
            assert same(_score_in(overview), self.totals[id] if sees else None), id
            for file in self._counting_files(id)[:1]:
                reply = self.course.get(id, f"/a/ps3/attempts/{file['submission'][1:]}")
                self._is_fit_for(id, page := reply.text)
                if reply.status_code == 404 and any(map(self._is_moot, self.counting(id))):
                    continue
                if id not in self.held and "could not read" not in page:
                    assert same(_score_in(page), self.totals[id] if sees else None), id
                    solved = self.model.sees_solutions(id, self.now)
                    assert ("Worked solution" in page) == solved, id

    def each_attempt(self):
        """Its owner can fetch it, and a classmate cannot."""
        for hand_in, owner in self.model.ledger.owners.items():
            path = f"/a/ps3/attempts/{self.number_of(hand_in.work)}"
            if owner in self.rows:
                file = self.course.get(owner, f"{path}/file")
                if self._may_be_a_classmates(hand_in):
                    assert file.status_code == 404
                elif file.status_code != 404 or not self._is_moot(hand_in):
                    self._is_fit_for(owner, self.course.get(owner, path).text)
                    assert file.data == self.course.content(hand_in)
            for other in sorted(self.rows.keys() - {owner})[:1]:
                assert self.course.get(other, f"{path}/file").status_code == 404

    def _may_be_a_classmates(self, hand_in):
        """It is only doubtfully the student's, and they are not graded on it."""
        owner = self.model.ledger.owners[hand_in]
        graded = owner not in self.held and hand_in in self.counting(owner)
        return self.model.ledger.is_unsure(hand_in) and not graded

    def _is_moot(self, hand_in):
        """An override has ended the hold, but not the doubt about which of the files is theirs."""
        ledger, owner = self.model.ledger, self.model.ledger.owners[hand_in]
        overridden = ledger.overrides.get(owner) is not None
        return overridden and ledger.is_unsure(hand_in) and len(self.model.attempts(owner)) > 1

    def result_files(self):
        for id, total in self.totals.items():
            folder = self.course.root / "results" / "ps3" / id
            if (folder / "feedback.html").exists():
                page = (folder / "feedback.html").read_text()
                self._is_fit_for(id, page)
                assert _score_in(page) is None or same(_score_in(page), total), id
            if (folder / "results.json").exists():
                assert same(json.loads((folder / "results.json").read_text()).get("score"), total)

    def staff_pages(self):
        table = self.course.get(MARKERS[0], f"{STAFF}/students").text
        rows = re.findall(r'(?s)/students/(\d+)".*?<td class="number">(.*?)</td>', table)
        assert {id for id, _ in rows} == set(self.rows)
        self.agree({id: _number(cell) for id, cell in rows if _number(cell) is not None})
        for id, total in self.totals.items():
            page = self.course.get(MARKERS[1], f"{STAFF}/students/{id}").text
            assert _score_in(page) is None or same(_score_in(page), total), id

    def commands(self):
        counts = self.course.run("status", "ps3").partition("\n")[0]
        assert (f"{len(self.held)} held" in counts) == bool(self.held), counts
        for id, total in self.totals.items():
            heading = self.course.run("attempts", "ps3", id).partition("): ")[2]
            assert same(_number(heading.split()[0]), total), heading

    def _export(self, *options):
        out = self.course.inbox / "exported"
        said = self.course.run("export", "ps3", *options, "-o", out, "--partial")
        assert all(id in said for id in self.held), f"the held are not named: {said}"
        return out

    def gradebook(self):
        system = WITH_GRADEBOOK[self.turn % len(WITH_GRADEBOOK)]
        path, points = self.course.inbox / "gradebook.csv", self.model.policy.maximum
        lms.write_gradebook(path, system, self.people, points=points)
        self.agree(lms.read_scores(self._export("--into", path), self.people))

    def otter_table(self):
        rows = read_table(self._export("--otter"))[1:]
        self.agree({row["file"]: float(row["total_points_earned"]) for row in rows})

    def feedback_zip(self):
        system = lms.SYSTEMS[self.turn % len(lms.SYSTEMS)]
        try:
            out = self._export("--feedback", "--lms", system)
        except Refused as refusal:
            assert "There is no feedback to send" in str(refusal)
            return
        with zipfile.ZipFile(out) as archive:
            for name in archive.namelist():
                (id,) = (person.number for person in self.people if _is_for(person, name))
                page = archive.read(name).decode()
                assert id not in self.held, f"{id} is held, and in the zip"
                self._is_fit_for(id, page)
                if self.model.sees_verdicts(id, self.now):
                    assert same(_score_in(page), self.totals[id]), id


def _is_for(person, entry):
    """Whether an LMS would give this entry of a feedback zip to this person."""
    keys = f"_{48_000 + person.serial}_", f"_{person.participant()}_", f"{person.login}_"
    starts = f"{204_000 + person.serial}-", f"{person.number}/"
    return any(key in entry for key in keys) or entry.startswith(starts)
