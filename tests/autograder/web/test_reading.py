"""Feedback, the report and the staff's lists say what their readers need."""

import json
import re

from support.classroom import biograde
from support.portal import WRITTEN, Portal, days, hidden, words

from biograde.autograder.course import results
from biograde.autograder.course.scores import Scores
from biograde.autograder.student import Student


def own_page(portal, student, id="s001", attempt=-1):
    return student.get(f"/a/ps3/attempts/{portal.received(id)[attempt].id}")


def mark(portal, student, **fields):
    ada = portal.visitor("Ada")
    page = ada.get(f"/staff/a/ps3/marking/of/{student}/answer?part={WRITTEN}")
    assert ada.post(page.request.path, **hidden(page) | fields).status_code == 200


def test_feedback_has_the_handouts_numbers_and_labelled_data(portal):
    portal.set('feedback = "full"')
    student = portal.hand_in("s001", "not_halved")
    cells = json.loads(student.get("/a/ps3/handout").data)["cells"]
    handout, page = "\n".join("".join(c["source"]) for c in cells), own_page(portal, student).text
    headings = re.findall(r"<h3>(\d+\.\d+) (.*?)</h3>", page)
    assert [n for n, _ in headings] == re.findall(r"^#+ \D*(\d+\.\d+)", handout, re.M)
    assert len(headings) == len(portal.assignment.questions)
    assert "np.array" not in page.partition("</details>")[0]
    for taxon in portal.keys("s001")[0].data.taxa:
        assert re.search(f"<th[^>]*>{taxon}</th>", page)


def test_a_staff_mark_adds_up_and_lists_what_was_missed(portal):
    student = portal.hand_in("s001", **{WRITTEN: "An argument."})
    portal.set(f"due = {days(-1)}")
    items = Scores(portal.assignment).history.rubric_of(WRITTEN)
    for ticked, other, expected in (3, "-0.5", 1), (4, "1", 2), (1, "-1", 0):
        ids = [item.id for item in items[:ticked]]
        mark(portal, "s001", item=ids, points=other, comment="See **this**")
        card = own_page(portal, student).text.partition(f'id="{WRITTEN}"')[2].split("</section>")[0]
        lines = re.findall(r'<td class="number">([+-][\d.]+)</td>', card)
        assert sum(map(float, lines)) == expected == portal.score("s001").questions[WRITTEN].points
        assert "Other points" in card and "<strong>this</strong>" in card
        assert card.partition("Missed")[2].count("(worth 0.5)") == len(items) - ticked


def test_attempts_are_numbered_and_keep_their_feedback_after_an_edit_of_points(portal):
    portal.hand_in("s001", "not_halved")
    student = portal.hand_in("s001")
    portal.set('feedback = "full"')
    portal.toml.write_text(portal.toml.read_text().replace("abo_em = 4", "abo_em = 5"))
    portal.grade()
    assert re.findall(r">Attempt (\d)<", student.get("/a/ps3/").text) == ["2", "1"]
    first = words(own_page(portal, student, attempt=0))
    assert "Attempt 1 of 2" in first and "a known mistake" in first and "5 / 5" in first


def test_the_report_counts_its_answers_and_waits_for_marking(portal):
    portal.hand_in("s001", "not_halved", **{WRITTEN: "An argument."})
    portal.hand_in("s002", **{WRITTEN: ""})
    portal.visitor("s003").upload(b"%PDF-1.4", "work.pdf")
    portal.grade()

    def figures():
        statistics = results.status(portal.assignment).statistics
        return statistics, next(part for part in statistics.parts if part.question.id == WRITTEN)

    statistics, part = figures()
    assert (statistics.students, part.answers, part.unmarked, part.mean_share) == (2, 1, 1, None)
    automatic = [portal.score(id).earned for id in ("s001", "s002")]
    assert statistics.median == sum(automatic) / 2
    page = words(portal.visitor("Ada").get("/staff/a/ps3/"))
    assert (
        "the median of 2 students" in page and "2 1 to mark" in page and "1 of 2 Not halved" in page
    )
    said = biograde(portal.course.root, "status")
    assert "from 2 students, without 1.10" in said and "not halved in 1.1" in said
    mark(portal, "s001", points="1")
    assert (figures()[1].answers, figures()[1].mean_share) == (2, 0.25)


def test_search_finds_a_student_however_they_are_typed(tmp_path):
    people = [
        Student("1", "José Núñez", "jn@example.edu"),
        Student("2", "Adaeze Okafor", "a.o@example.edu", identifiers={"login": "aokaf7"}),
        Student("3", "Seán O'Brien", "sob@example.edu"),
    ]
    portal = Portal(tmp_path / "course", roster=people)
    ada = portal.visitor("Ada")
    searches = {"jose": "1", "NUNEZ": "1", "Okafor, Adaeze": "2", "aokaf7": "2", "obrien": "3"}
    for search, id in (searches | {"a.o@example.edu": "2", "o’brien sean": "3", "zed": ""}).items():
        page = ada.get(f"/staff/a/ps3/students?search={search}").text
        assert re.findall(r'/students/(\d)"', page) == list(id), search
    portal.course.close()


def test_flags_name_people_and_parts_with_links(portal):
    portal.visitor("s001").upload(portal.notebook("s002"))
    portal.hand_in("s003", abo_log_gain="import not_installed_here")
    page = portal.visitor("Ada").get("/staff/a/ps3/flags").text
    assert f'/students/s002">{portal.roster[1].name}</a> (s002)' in page
    assert re.search(r'/students/s003#abo_log_gain">3\.5 \w', page)
