"""What reaches a student once they can hand in no more, by every route."""

import html
import io
import json
import time
import zipfile
from datetime import datetime

import pytest
from support.classroom import AUTOMATIC_POINTS
from support.lms import zipped
from support.portal import days, until, words
from support.school import ANN, BO, MEI

from biograde.autograder.course import adjust, feedback_uploads, publish, results, roster
from biograde.autograder.course.send_feedback import export_feedback

AGAIN = "/a/ps3/again"
WRONG = {"signal_to_noise": "def signal_to_noise(*given):\n    return 0.125"}
CLOSED = f"due = {days(-1)}"


def extend(portal, student, count):
    due = count and datetime.fromisoformat(days(count))
    adjust.extend(portal.assignment, "Ada", student, due)


def exported(school, system):
    out = school.scratch / "feedback.zip"
    report = export_feedback(school.assignment, out, system, time.time(), partial=True)
    with zipfile.ZipFile(out) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}, report


def written(portal, student, name="feedback.html"):
    results.write_results(portal.assignment)
    return (portal.assignment.folder("results") / student / name).read_text()


def send_again(portal, student, content, name="ps3.ipynb"):
    sent = student.post(AGAIN, work=(io.BytesIO(content), name))
    if waiting := feedback_uploads.longest_waiting(portal.course):
        assert "data-waiting" in sent.text
        feedback_uploads.check(portal.assignment, waiting[1], portal.runner)
        return student.get(AGAIN)
    return sent


def test_a_hidden_input_and_the_code_wait_until_the_whole_class_has_closed(school):
    school.collect(school.download("canvas", {ANN: school.notebook(ANN, **WRONG)}))
    ann = school.visitor(ANN)
    publish.publish(school.assignment, "Ada")

    def routes():
        (notebook,) = exported(school, "canvas")[0].values()
        pages = [
            ann.get(f"/a/ps3/attempts/{school.received(ANN)[0].id}").text,
            written(school, ANN),
            exported(school, "gradescope")[0][f"{ANN}/ps3-feedback.html"],
            "".join("".join(cell["source"]) for cell in json.loads(notebook)["cells"]),
        ]
        assert "smallest input" not in written(school, ANN, "results.json")
        return [html.unescape(page) for page in pages]

    def shown(text):
        found = {"".join(text.split()) in "".join(page.split()) for page in routes()}
        assert len(found) == 1
        return found.pop()

    call, code = (
        school.score(ANN).questions["signal_to_noise"].mark.failing.call[:60],
        "def signal_to_noise(",
    )
    school.set(f'due = {days(1)}\nfeedback = "full"')
    assert not shown(call) and not shown(code)
    school.set(CLOSED)
    extend(school, BO, 1)
    assert shown("Worked solutions are out") and not shown(call) and not shown(code)
    assert code not in ann.get("/a/ps3/solutions").text
    again = html.unescape(send_again(school, ann, school.notebook(ANN, **WRONG)).text)
    assert "hidden inputs" in again and call not in again and code not in again
    assert call in written(school, ANN, "staff.html")

    roster.drop(school.course, "Ada", [BO])
    assert shown(call) and shown(code)
    assert code in ann.get("/a/ps3/solutions").text
    failing = school.score(ANN).questions["signal_to_noise"].mark.failing
    for page in routes()[0], html.unescape(ann.get(AGAIN).text):
        assert all(text in page for text in (failing.call, failing.expected, "0.125"))


def test_solutions_reach_a_student_without_work_and_are_announced(school):
    school.hand_in(ANN)
    school.visitor(MEI).upload(b"%PDF-1.4", "work.pdf")
    school.grade()
    school.set(CLOSED)
    bo = school.visitor(BO)
    tree = school.keys(BO)[0]["upgma_tree"]
    answer = tree.kind.show(tree.answer)
    assert answer not in bo.get("/a/ps3/solutions").text and "are out" not in bo.get("/").text

    publish.publish(school.assignment, "Ada")
    assert all("Worked solutions are out" in bo.get(path).text for path in ("/", "/a/ps3/"))
    sent = exported(school, "blackboard")[0]
    assert len(sent) == 3 and sum(answer in page for page in sent.values()) == 1
    assert all("Worked solutions are out" in page for page in sent.values())
    assert answer in bo.get("/a/ps3/solutions").text and answer in written(school, BO)
    assert "We have no work from you" in written(school, BO) and school.total(BO) == "missing"

    extend(school, BO, 1)
    assert answer not in bo.get("/a/ps3/solutions").text
    assert len(exported(school, "blackboard")[0]) == 2
    with pytest.raises(FileNotFoundError):
        written(school, BO)


def test_an_export_takes_a_written_page_only_while_it_is_the_right_one(school):
    school.hand_in(ANN, "not_halved")
    school.set(CLOSED)
    name, page = f"{ANN}/ps3-feedback.html", written(school, ANN)
    assert exported(school, "gradescope")[0] == {name: page}
    (school.assignment.folder("results") / ANN / "feedback.html").write_text("Edited")
    assert exported(school, "gradescope")[0] == {name: page}
    (school.assignment.folder("results") / ANN / "feedback.html").write_text(page)
    extend(school, ANN, 1)
    assert "a known mistake" in page
    assert "a known mistake" not in exported(school, "gradescope")[0][name]


def test_an_upload_for_feedback_has_verdicts_and_leaves_no_trace(portal):
    student = portal.hand_in("s001", "not_halved")
    portal.set(CLOSED)
    total, before = portal.score("s001").total, list(portal.book.connection.iterdump())
    assert AGAIN in student.get("/a/ps3/").text
    page = send_again(portal, student, zipped({"ps3.ipynb": portal.notebook("s001")}), "ps3.zip")
    assert "✓ correct" in page.text and "known mistake" not in page.text
    assert " / " not in " ".join(line for line in page.text.splitlines() if "verdict" in line)
    assert "Worked solution" not in page.text and 'id="additivity_argument"' not in page.text
    assert "a known mistake" in send_again(portal, student, portal.notebook("s001", "wpgma")).text
    assert list(portal.book.connection.iterdump()) == before
    assert "Feedback on" not in portal.visitor("s002").get(AGAIN).text
    extend(portal, "s001", 1)
    assert "known mistake" not in student.get(AGAIN).text
    assert portal.score("s001").total == total < AUTOMATIC_POINTS


def test_it_is_refused_while_they_can_hand_in_and_is_then_no_attempt(portal):
    student, work = portal.visitor("s001"), portal.notebook("s001")
    for settings in "", f'due = {days(1)}\nfeedback = "full"', f"{CLOSED}\ncloses = {days(1)}":
        portal.set(settings)
        assert "Nothing was handed in" in send_again(portal, student, work).text
    assert not portal.received()


def test_a_bad_upload_for_feedback_says_what_is_wrong_with_it(portal):
    portal.set(CLOSED)
    student = portal.visitor("s001")
    assert "is a PDF" in send_again(portal, student, b"%PDF-1.4", "work.pdf").text
    assert "no answers" in send_again(portal, student, student.get("/a/ps3/handout").data).text
    assert "Choose a file" in student.post(AGAIN).text
    assert "not the notebook that was issued" in words(
        send_again(portal, student, portal.notebook("s002"))
    )
    large = portal.notebook("s001") + b" " * 2_000_000
    assert "data-waiting" in student.post(AGAIN, work=(io.BytesIO(large), "a.ipynb")).text
    assert "still being checked" in student.post(AGAIN, work=(io.BytesIO(large), "a.ipynb")).text


@pytest.mark.real_tools
def test_the_server_checks_an_upload_for_feedback(portal):
    portal.set(CLOSED)
    student = portal.visitor("s001")
    student.post(AGAIN, work=(io.BytesIO(portal.notebook("s001", "not_halved")), "ps3.ipynb"))
    with portal.served():
        until(lambda: not feedback_uploads.is_waiting(portal.assignment, "s001"), 240)
    assert "a known mistake" in student.get(AGAIN).text and not portal.received()
