"""Which attempt counts, whatever is collected in whatever order."""

import io
import itertools
import re
from datetime import UTC, datetime, timedelta

import pytest
from support.lms import SUBMITTED, zipped
from support.portal import WRITTEN, hidden, words
from support.school import ANN, BO, DRAFT, with_name_on_top

from biograde.autograder.course import adjust, assign, settle
from biograde.autograder.course.mark import mark_question
from biograde.autograder.course.undo import undo
from biograde.autograder.errors import InputError

PS3 = "/staff/a/ps3"


def in_turn(school, system, notebooks):
    """One download after each of Ann's uploads."""
    return [
        school.download(
            system,
            {ANN: notebook},
            times={ANN: SUBMITTED + timedelta(hours=n)},
            uploads={ANN: 998 + n},
        )
        for n, notebook in enumerate(notebooks)
    ]


@pytest.mark.parametrize("system", ["canvas", "moodle", "blackboard", "brightspace", "gradescope"])
def test_the_latest_counts_in_every_order_of_collection(school, system):
    good, draft = school.notebook(ANN), school.notebook(ANN, **DRAFT)
    downloads = in_turn(school, system, [draft, good, draft])
    for order in itertools.permutations(range(3)):
        entries = []
        for count in (1, 2, 3):
            entries.append(school.collect(downloads[order[count - 1]]).entry)
            assert school.total() == [32, 40, 32][max(order[:count])], order
        assert school.collect(downloads[order[0]]).new == 0 and school.total() == 32
        for entry in entries:
            undo(school.assignment, "ta", entry)
        assert school.total() == "missing"


@pytest.mark.parametrize("system", ["canvas", "moodle"])
@pytest.mark.parametrize("flaw", ["blank", "named", "damaged", "unreadable"])
def test_a_flawed_file_displaces_nothing_and_is_flagged(school, system, flaw):
    good = school.notebook(ANN)
    bad = {
        "blank": school.blank(ANN),
        "named": with_name_on_top(school.blank(ANN)),
        "damaged": good[: int(0.8 * len(good))],
        "unreadable": b"%PDF-1.4",
    }[flaw]
    first, second, third = in_turn(school, system, [good, bad, good])
    school.collect(first)
    school.collect(second)
    flag = school.flags()[f"Later file {flaw.replace('named', 'blank')}"]
    assert (school.total(), flag.submission) == (40, 2)
    school.collect(third)
    assert school.total() == 40 and not school.flags()


def test_saying_that_a_flagged_file_is_nobodys_takes_that_file(school):
    for download in in_turn(school, "canvas", [school.notebook(ANN), b"%PDF-1.4"]):
        school.collect(download)
    ada = school.visitor("Ada")
    (form,) = re.findall(r'action="([^"]*/assign/\d+)"', ada.get(f"{PS3}/flags/").text)
    assert "It changes no total" in ada.post(form, clear="").text
    assert school.total() == 40 and not school.flags()
    assert "to nobody" in school.run("log", "ps3", ANN)


def test_an_emailed_draft_beside_a_download_is_held_until_one_is_chosen(school):
    school.collect(school.file("draft.ipynb", school.notebook(ANN, **DRAFT)), ANN)
    said = school.run("grade", "ps3", school.download("blackboard", {ANN: school.notebook(ANN)}))
    assert f"{ANN}: 32 to held" in said and "biograde settle" in said
    listing = school.run("attempts", "ps3", ANN)
    assert re.findall(r"#(\d) +(\d+)  may count", listing) == [("1", "32"), ("2", "40")]
    said = school.run("export", "ps3", "--otter", "-o", "out.csv", "--partial")
    assert f"without a grade: {ANN}" in said
    assert ANN not in (school.course.root / "out.csv").read_text()
    assert f"{ANN}: held to 40" in school.run("choose", "ps3", ANN, "#2")
    school.hand_in(ANN, "no_coefficient")
    assert school.total() == 38


@pytest.mark.parametrize(("best", "totals"), [(False, [32, 40]), (True, [40, 40])])
def test_holds_are_settled_in_bulk_and_equal_totals_raise_none(school, best, totals):
    for week, (anns, bos) in enumerate([({}, DRAFT), (DRAFT, {})]):
        work = {ANN: school.notebook(ANN, **anns), BO: school.notebook(BO, **bos)}
        school.collect(school.download("folders", work))
        school.collect(school.download("folders", {ANN: work[ANN] + b" " * (week + 1)}))
        assert week or school.total() == 40
    assert [school.total(ANN), school.total(BO)] == ["held", "held"]
    settle.settle_order(school.assignment, "ta", [], best=best)
    assert [school.total(ANN), school.total(BO)] == totals


def test_a_moodle_download_collected_late_does_not_displace_an_upload(school):
    earlier = datetime.now(UTC).replace(tzinfo=None) - timedelta(hours=1)
    download = school.download("moodle", {ANN: school.notebook(ANN, **DRAFT)}, times={ANN: earlier})
    school.hand_in(ANN)
    school.collect(download)
    assert school.total() == 40


def test_the_site_refuses_blank_damaged_and_repeated_work_at_no_cost(school):
    ann, good = school.visitor(ANN), school.notebook(ANN)
    for blank in (school.blank(ANN), with_name_on_top(school.blank(ANN))):
        assert "holds no answers" in ann.upload(blank).text
    assert school.total() == "missing"
    ann.upload(good)
    assert "cut off or damaged" in ann.upload(good[: int(0.8 * len(good))]).text
    assert "already have this very file" in ann.upload(good, "final (2).ipynb").text
    assert "9 of 10 attempts left" in words(ann.get("/a/ps3/"))
    only_words = school.blank(ANN).replace(b"*Write your answer here.*", b"Because.", 1)
    assert "Receipt" in ann.upload(only_words).text


def test_a_form_opened_for_one_student_is_not_taken_for_another(school):
    browser = school.visitor(ANN)
    form = hidden(browser.get("/a/ps3/"))
    browser.post("/in", link=school.link(BO))
    reply = browser.post(
        "/a/ps3/attempts", **form, work=(io.BytesIO(school.notebook(ANN)), "a.ipynb")
    )
    assert "opened for another student" in reply.text and not school.received()


def test_a_strangers_file_made_from_a_handout_displaces_nothing(school):
    school.collect(school.download("canvas", {ANN: school.notebook(ANN)}))
    school.collect(school.file("friend.ipynb", school.notebook(ANN, **DRAFT)))
    assert school.total() == 40 and "File not surely theirs" in school.flags()
    ann = school.visitor(ANN)
    assert "friend" not in ann.get("/a/ps3/").text
    assert [ann.get(f"/a/ps3/attempts/{n}/file").status_code for n in (1, 2)] == [200, 404]


def test_of_two_doubtful_files_the_student_is_shown_neither(school):
    for name, cells in (("one", DRAFT), ("other", {})):
        school.collect(
            school.file(f"{name}.ipynb", school.notebook(ANN, **cells, **{WRITTEN: name * 3}))
        )
    school.run("regrade", "ps3")
    page = (school.assignment.folder("results") / ANN / "feedback.html").read_text()
    assert school.total() == "held" and "oneoneone" not in page and "otherotherother" not in page
    assert "/attempts/" not in school.visitor(ANN).get("/a/ps3/").text.replace('/attempts"', "")


def test_settling_in_bulk_puts_no_blank_in_the_place_of_answers(school):
    school.collect(school.file("work.ipynb", school.notebook(ANN)))
    school.collect(school.download("canvas", {ANN: school.blank(ANN)}))
    assert school.total() == "held"
    settle.settle_order(school.assignment, "ta", [], best=False)
    assert school.total() == 40


def test_an_assigned_file_counts_beside_a_blank_and_the_decision_stays_with_it(school):
    folder = school.file(
        "class.zip", zipped({"x.ipynb": school.nameless(ANN), f"{BO}/a.txt": b"?"})
    )
    school.collect(folder)
    school.collect(school.download("canvas", {ANN: school.blank(ANN)}))
    assert school.total() == 0 and "No answers" in school.flags()
    assign.assign(school.assignment, "ta", "x.ipynb", ANN)
    school.collect(folder.rename(folder.with_name("again.zip")))
    assert school.total() == 40 and "Unmatched file" not in school.flags()


def test_a_wrong_assignment_of_a_file_is_told_refused_if_stale_and_undone(school):
    school.hand_in(BO, **DRAFT)
    school.collect(school.file("x.ipynb", school.nameless(ANN)))
    ada, ben = school.visitor("Ada"), school.visitor("Ben")
    stale = hidden(ben.get(f"{PS3}/flags/"))
    ada.post(f"{PS3}/flags/assign/2", student=ANN)
    refused = ben.post(f"{PS3}/flags/assign/2", **stale, student=BO)
    assert refused.status_code == 409 and "by Ada" in refused.text
    school.grade()

    said = school.run("assign", "ps3", 2, BO)
    assert f"{ANN}: 40 to missing" in said and f"{BO}: 32 to held" in said
    undone = school.run(*said.rpartition("back: biograde")[2].split())
    assert "ran 0" in undone and [school.total(ANN), school.total(BO)] == [40, 32]
    assert "undone already" in school.run(*said.rpartition("biograde")[2].split(), fails=True)
    assert "cannot be undone" in school.run("undo", "ps3", 1, fails=True)


def test_marking_on_anothers_data_stays_with_that_notebook(school):
    typed = {"abo_log_gain": f"abo_log_gain = {school.keys(ANN)[2]['abo_log_gain'].answer}"}
    school.visitor(ANN).upload(school.notebook(BO))
    assign.reassign(school.assignment, "ta", ANN, BO)
    school.hand_in(ANN, **typed)
    assert school.total() == 40


def test_another_assignments_download_is_set_aside(school):
    school.run("release", "motifs", "--roster", school.scratch / "roster.csv")
    handouts = school.course.root / "handouts" / "motifs"
    work = {id: (handouts / id / "motifs.ipynb").read_bytes() for id in (ANN, BO)}
    with pytest.raises(InputError, match="another assignment's work") as refusal:
        school.collect(school.download("canvas", work))
    assert school.total() == "missing"
    school.run(*str(refusal.value).rpartition("biograde")[2].split())
    assert (school.total(), school.score(ANN).status) == (0, "unreadable")


def test_undoing_one_collection_keeps_what_a_later_one_held_too(school):
    ann, bo = school.notebook(ANN), school.notebook(BO)
    first = school.collect(school.download("canvas", {ANN: ann})).entry
    school.collect(school.download("canvas", {ANN: ann, BO: bo}))
    undo(school.assignment, "ta", first)
    assert [school.total(ANN), school.total(BO)] == [40, 40]


def test_work_after_an_override_is_held_until_staff_decide_again(school):
    adjust.override(school.assignment, "ta", ANN, 22, "On paper")
    school.hand_in(ANN)
    assert school.total() == "held" and "set by hand" in school.run("status")
    entry = adjust.override(school.assignment, "ta", ANN, 22, "Still on paper")
    assert school.total() == 22
    undo(school.assignment, "ta", entry)
    adjust.override(school.assignment, "ta", ANN, None, "")
    assert school.total() == 40


def test_the_best_counts_with_each_answers_own_staff_mark(school):
    school.set('counts = "best"')
    school.hand_in(ANN, assay_rationale="", **{WRITTEN: "Thin."})
    ann = school.hand_in(ANN, "no_coefficient", assay_rationale="", **{WRITTEN: "Thorough."})
    assert school.total() == 40 and "✓ counts" not in ann.get("/a/ps3/").text
    school.run("status")
    page = (school.assignment.folder("results") / ANN / "feedback.html").read_text()
    assert school.received(ANN)[-1].hash[:12] in page
    mark_question(school.assignment, "ta", ANN, WRITTEN, 0)
    assert (school.total(), school.score(ANN).status) == (40, "graded")
    school.hand_in(ANN, is_metric="", assay_rationale="", **{WRITTEN: "Better."})
    assert school.score(ANN).status == "awaiting marking"
    mark_question(school.assignment, "ta", ANN, WRITTEN, 2)
    assert (school.total(), school.score(ANN).status) == (41.5, "graded")


@pytest.mark.parametrize("system", ["canvas", "folders"])
def test_an_earlier_version_sent_again_by_email_is_another_attempt(school, system):
    good = school.notebook(ANN)
    for download in in_turn(school, system, [good, school.notebook(ANN, **DRAFT)]):
        school.collect(download.replace(school.scratch / "submissions.zip"))
    assert school.total() == 32
    school.collect(school.file("ps3.ipynb", good), ANN)
    assert school.total() == "held"
    settle.choose(school.assignment, "ta", ANN, 3)
    assert "already have this very file" in school.visitor(ANN).upload(good, "again.ipynb").text


def test_two_canvas_downloads_in_one_folder_are_two_attempts(school):
    prefix = "okaforadaeze_48000"
    files = {
        f"{prefix}_10_ps3.ipynb": school.notebook(ANN),
        f"{prefix}_20_ps3-1.ipynb": school.notebook(ANN, **DRAFT),
        f"{prefix}_21_data.csv": b"1,2",
    }
    school.collect(school.file("both.zip", zipped(files)))
    assert (school.total(), school.score(ANN).attempt.lms_key) == (32, f"{prefix}_20")


def test_the_handouts_of_a_resit_with_the_same_problems_are_not_taken_for_this_one(school):
    school.toml.with_name("resit.toml").write_text(school.toml.read_text())
    school.run("release", "resit", "--roster", school.scratch / "roster.csv")
    handout = (school.course.root / "handouts/resit" / ANN / "resit.ipynb").read_bytes()
    with pytest.raises(InputError, match="another assignment's work"):
        school.collect(school.download("canvas", {ANN: handout}))


def test_a_file_that_is_collected_again_after_an_undo_keeps_its_decisions(school):
    download = school.download("canvas", {BO: school.notebook(ANN)})
    entry = school.collect(download).entry
    assign.assign(school.assignment, "ta", "#1", ANN)
    undo(school.assignment, "ta", entry)
    school.collect(download)
    assert [school.total(ANN), school.total(BO)] == [40, "missing"]


def test_confirming_a_file_that_staff_had_seen_does_not_question_their_override(school):
    school.collect(school.file("x.ipynb", school.notebook(ANN)))
    adjust.override(school.assignment, "ta", ANN, 22, "Late and copied")
    assign.assign(school.assignment, "ta", "#1", ANN)
    assert school.total() == 22
