import io
import zipfile

from support.classroom import AUTOMATIC_POINTS
from support.lms import zipped
from support.portal import days, download_link, words

from biograde.autograder.course.scores import Scores

PS3 = "/staff/a/ps3"


def test_an_extension_lifts_the_penalty_and_an_override_sets_the_total(portal):
    portal.set(f"due = {days(-0.5)}\ncloses = {days(1)}\nlate_percent_per_day = 10")
    portal.hand_in("s001")
    ada = portal.visitor("Ada")

    def listed():
        return words(ada.get(f"{PS3}/students?search=S001")).split()[-1]

    assert listed() == "36"
    ada.post(f"{PS3}/students/s001/extension", due=days(1))
    assert listed() == "40"
    ada.post(f"{PS3}/students/s001/override", total="12.5", reason="Oral exam")
    assert listed() == "12.5"
    assert ada.post(f"{PS3}/students/s001/override", total="99", reason="x").status_code == 400
    assert ada.post(f"{PS3}/students/s001/extension", due="0001-01-01").status_code == 400
    page = ada.post(f"{PS3}/students/s001/override", clear="")
    assert listed() == "40" and "total set to 12.5 (Oral exam) #" in words(page)


def test_a_dismissed_flag_is_gone_everywhere_until_new_work_raises_it(portal):
    ada, student = portal.visitor("Ada"), portal.visitor("s001")
    student.upload(portal.notebook("s002"))
    portal.grade()
    (flag,) = (f for f in Scores(portal.assignment).summary().flags if f.kind.startswith("Another"))
    assert "It was issued to" not in ada.post(f"{PS3}/flags/dismiss", flag=flag.key).text
    assert flag not in Scores(portal.assignment).summary().flags
    assert "It was issued to" in ada.post(f"{PS3}/flags/restore").text
    ada.post(f"{PS3}/flags/dismiss", flag=flag.key)
    student.upload(portal.notebook("s002", "squared"))
    assert "It was issued to" in ada.get(f"{PS3}/flags/").text


def test_moving_a_file_changes_both_students(portal):
    portal.hand_in("s001")
    ada = portal.visitor("Ada")
    assert "s001" not in ada.get(f"{PS3}/students?status=missing").text
    ada.post(f"{PS3}/flags/assign/{portal.received()[0].id}", student="s002")
    missing = ada.get(f"{PS3}/students?status=missing").text
    assert "s001" in missing and "s002" not in missing


def test_a_bad_download_is_refused_by_its_own_name(portal):
    reply = portal.visitor("Ada").post(f"{PS3}/collect", file=(io.BytesIO(b"PK"), "../class.zip"))
    assert reply.status_code == 400 and " class.zip: cannot be read" in words(reply)
    assert not list(portal.course.root.glob(".upload-*"))


def test_exports_refuse_unfinished_marking_and_withhold_early_solutions(portal):
    portal.set(f"due = {days(-1)}")
    ada = portal.visitor("Ada")
    download = zipped({f"{id}/ps3.ipynb": portal.notebook(id) for id in ("s001", "s002")})
    ada.post(f"{PS3}/collect", file=(io.BytesIO(download), "class.zip"))
    portal.grade()
    assert portal.score("s002").total == AUTOMATIC_POINTS
    assert "not fully marked" in ada.post(f"{PS3}/export", kind="otter").text
    portal.link("s002")
    ada.post(f"{PS3}/students/s002/extension", due=days(1))
    ada.post(f"{PS3}/publish")
    done = ada.post(f"{PS3}/export", kind="feedback", lms="gradescope", partial="on")
    assert "can still hand in: s002" in done.text
    archive = zipfile.ZipFile(io.BytesIO(ada.get(download_link(done)).data))
    solved = {name[:4]: b"Worked solution" in archive.read(name) for name in archive.namelist()}
    assert solved == {"s001": True, "s002": False, "s003": True}
