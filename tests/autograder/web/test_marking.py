import re

import pytest
from support.portal import WRITTEN, Portal, button, hidden, words

from biograde.autograder.course.release import release
from biograde.autograder.course.scores import Scores

PILE = f"/staff/a/ps3/marking/{WRITTEN}/"


@pytest.fixture(scope="module")
def graded(tmp_path_factory, warm_runner):
    made = Portal(tmp_path_factory.mktemp("marking") / "course", runner=warm_runner)
    for id in ("s001", "s002"):
        made.hand_in(id, **{WRITTEN: f"Argument number {id[-1]}."})
    made.course.close()
    return made


@pytest.fixture
def portal(graded, tmp_path):
    with graded.copied_to(tmp_path / "course") as copy:
        yield copy


@pytest.fixture
def items(portal):
    """The rubric's ids, each worth half a point."""
    return [item.id for item in Scores(portal.assignment).history.rubric_of(WRITTEN)]


def opened(marker, student):
    return marker.get(f"/staff/a/ps3/marking/of/{student}/answer?part={WRITTEN}")


def send(marker, page, **fields):
    return marker.post(page.request.path, **hidden(page) | fields)


def edited(item, text, worth):
    return {f"text-{item}": text, f"worth-{item}": worth}


def rubric_of(portal):
    return [(i.text, i.share) for i in Scores(portal.assignment).history.rubric_of(WRITTEN)]


def make_it_worth(portal, points):
    settings = portal.toml.read_text()
    assert f"{WRITTEN} = 2" in settings
    portal.toml.write_text(settings.replace(f"{WRITTEN} = 2", f"{WRITTEN} = {points}"))


def points(portal):
    return [portal.score(id).questions[WRITTEN].points for id in ("s001", "s002")]


def test_the_page_has_their_data_and_key_and_not_their_name(portal, items):
    page = opened(portal.visitor("Ada"), "s001")
    question = portal.keys("s001")[0]["upgma_tree"]
    assert "Argument number 1." in page.text and question.kind.show(question.answer) in words(page)
    student = portal.roster[0]
    for name in (student.id, *student.name.split()):
        assert name not in words(page).split() and name not in page.request.path


def test_editing_a_rubric_item_reaches_everyone_who_has_it(portal, items):
    ada = portal.visitor("Ada")
    send(ada, opened(ada, "s001"), item=items[:2])
    assert "no answer is left" in send(ada, opened(ada, "s002"), item=items[0], points="0,25").text
    assert points(portal) == [1, 0.75]
    edit = {f"text-{items[0]}": "Names the sums", f"worth-{items[0]}": "1"}
    send(ada, opened(ada, "s001"), action="rubric", **edit)
    assert points(portal) == [1.5, 1.25]
    assert "41.25" in ada.get("/staff/a/ps3/students").text
    send(ada, opened(ada, "s001"), action=f"remove-{items[1]}")
    assert points(portal) == [1, 1.25]
    site = portal.app.extensions["biograde"]
    held = site.scores(site.catalogue("ps3")).by_student.values()
    assert [s.total for s in held] == [s.total for s in Scores(portal.assignment)]


def test_adding_an_item_keeps_what_was_typed(portal, items):
    ada, new = portal.visitor("Ada"), edited("new", "Too long", "-0.25")
    page = send(ada, opened(ada, "s001"), action="rubric", comment="Half done", **new)
    assert "Half done" in page.text and "Too long -0.25" in words(page)
    assert send(ada, page, action="rubric", **new).status_code == 200
    again = send(ada, page, action="rubric", **edited("new", "Too long", "-1"))
    assert "has this item already" in again.text and 'value="-1"' in again.text
    assert len(rubric_of(portal)) == len(items) + 1 and points(portal) == [None, None]


@pytest.mark.parametrize("action", ["rubric", "save", "remove-4"])
def test_every_button_saves_every_typed_edit_of_the_rubric(portal, items, action):
    ada = portal.visitor("Ada")
    edits = edited(1, "One", "1") | edited(2, "Two", "0.5") | edited("new", "Five", "-1")
    reply = send(ada, opened(ada, "s001"), action=action, item=1, **edits)
    assert reply.status_code == 200
    assert {("One", 0.5), ("Two", 0.25), ("Five", -0.5)} < set(rubric_of(portal))
    assert points(portal)[0] == (1 if action == "save" else None)


def test_edits_of_the_rubric_outlast_a_refused_mark(portal, items):
    ada, ben, before = portal.visitor("Ada"), portal.visitor("Ben"), rubric_of(portal)
    his, typed = opened(ben, "s001"), edited(items[0], "Reworded", "1") | {"item": items[0]}
    send(ada, opened(ada, "s001"), points="2")
    his = send(ben, his, **typed)
    assert 'value="Reworded"' in his.text and rubric_of(portal) == before
    send(ben, his, action=button(his, "Replace Ada"), **typed)
    assert rubric_of(portal)[0] == ("Reworded", 0.5) and points(portal)[0] == 1


def test_removing_an_item_says_who_has_it_and_an_emptied_rubric_stays_empty(portal, items):
    ada = portal.visitor("Ada")
    for student in ("s001", "s002"):
        send(ada, opened(ada, student), item=items[0])
    page, other = opened(ada, "s001"), opened(ada, "s002").request.path
    assert "2 answers have this item" in page.text and f'{other}" target' in page.text
    for item in items:
        page = send(ada, page, action=f"remove-{item}")
    release(portal.course, "ps3", portal.roster, "test")
    assert rubric_of(portal) == []


def test_rewording_an_item_leaves_its_points(portal, items):
    ada = portal.visitor("Ada")
    send(ada, opened(ada, "s001"), item=items)
    make_it_worth(portal, 1.3333)
    portal.grade()
    send(ada, opened(ada, "s001"), action="rubric", **edited(items[0], "Reworded", "0.3333"))
    assert rubric_of(portal)[0] == ("Reworded", 0.25)


def test_two_markers_are_given_different_answers(portal, items):
    first, second = (portal.visitor(name).get(PILE).request.path for name in ("Ada", "Ben"))
    assert first != second


def test_a_conflict_shows_the_other_mark_and_keeps_what_was_typed(portal, items):
    ada, ben = portal.visitor("Ada"), portal.visitor("Ben")
    hers, his = opened(ada, "s001"), opened(ben, "s001")
    assert "Ada has this answer open" in his.text
    send(ada, hers, item=items, comment="All there")
    # Neither a slip nor an edit of the rubric on the way may hide the conflict.
    his = send(ben, his, points="lots")
    his = send(ben, his, action="rubric", **{"text-new": "Clear", "worth-new": "0"})
    conflict = send(ben, his, points="0.5", comment="Too thin")
    assert conflict.status_code == 409 and points(portal)[0] == 2
    assert all(text in words(conflict) for text in ("Ada gave 2 of 2", "All there", "Too thin"))
    conflict = send(ben, conflict, points="0.5", comment="Too thin")
    assert conflict.status_code == 409 and points(portal)[0] == 2
    # The button replaces the mark that was shown beside it, and no later one.
    send(ada, opened(ada, "s001"), points="1.5")
    conflict = send(ben, conflict, points="0.5", action=button(conflict, "Replace Ada"))
    assert conflict.status_code == 409 and points(portal)[0] == 1.5
    send(ben, conflict, points="0.5", action=button(conflict, "Replace Ada"))
    assert points(portal)[0] == 0.5


def test_a_mark_that_was_removed_and_given_anew_is_a_conflict(portal, items):
    ada, ben = portal.visitor("Ada"), portal.visitor("Ben")
    send(ben, opened(ben, "s001"), points="1")
    stale, hers = opened(ben, "s001"), opened(ada, "s001")
    send(ada, send(ada, hers, action=button(hers, "Remove the mark")), points="2")
    assert send(ben, stale, points="0").status_code == 409
    assert send(ben, stale, action=button(stale, "Remove the mark")).status_code == 409
    assert points(portal)[0] == 2


def test_a_form_that_is_sent_twice_is_saved_once(portal, items):
    ada = portal.visitor("Ada")
    page, typed = opened(ada, "s001"), {"item": items[0], "comment": "Two\r\nlines"}
    send(ada, page, **typed)
    facts = len(Scores(portal.assignment).history.recorded)
    assert send(ada, page, **typed).status_code == 200
    restored = send(ada, page, action="show", **typed).text
    assert "meanwhile" not in restored and "data-unsaved" not in restored
    assert len(Scores(portal.assignment).history.recorded) == facts


def test_a_changed_answer_or_rubric_is_a_conflict_too(portal, items):
    ada, ben = portal.visitor("Ada"), portal.visitor("Ben")
    stale = opened(ada, "s001")
    portal.hand_in("s001", **{WRITTEN: "A better argument."})
    stale = send(ada, stale, item=items[0])
    assert stale.status_code == 409 and "A better argument." in stale.text
    stale = opened(ada, "s001")
    send(ben, opened(ben, "s002"), action="rubric", **edited(items[0], "His", "2"))
    assert send(ada, stale, item=items[0]).status_code == 409
    hers = edited(items[0], "Hers", "1")
    stale = send(ada, stale, action="rubric", **hers)
    assert stale.status_code == 409 and "made this “His” (2)" in stale.text
    send(ada, stale, action=button(stale, "Save it all the same"), **hers)
    assert rubric_of(portal)[0] == ("Hers", 0.5) and points(portal) == [None, None]


def test_a_rewording_does_not_take_back_a_colleagues_points(portal, items):
    ada, ben = portal.visitor("Ada"), portal.visitor("Ben")
    stale, text, worth = opened(ben, "s001"), f"text-{items[0]}", f"worth-{items[0]}"
    send(ada, opened(ada, "s002"), action="rubric", **{worth: "0.25"})
    stale = send(ben, stale, item=items[0], **{text: "His", worth: "0.5"})
    assert stale.status_code == 409 and 'value="His"' in stale.text
    assert re.search(f'name="{worth}"[^>]* value="(.*?)"', stale.text)[1] == "0.25"


@pytest.mark.parametrize("regraded", [False, True])
def test_points_typed_before_the_parts_worth_changed_are_a_conflict(portal, items, regraded):
    ada = portal.visitor("Ada")
    stale = opened(ada, "s001")
    make_it_worth(portal, 4)
    if regraded:
        portal.grade()
    for typed in ({"action": "rubric"} | edited(items[0], "Reworded", "0.5"), {"points": "2"}):
        reply = send(ada, stale, **typed)
        assert reply.status_code == 409 and "now out of 4, and not 2" in reply.text
    send(ada, reply, points="3", action=button(reply, "Save all the same"))
    portal.grade()
    assert points(portal)[0] == 3 and rubric_of(portal)[0][1] == 0.25


@pytest.mark.parametrize(("essay", "counts"), [("Argument number 1.", 1), ("Another.", None)])
def test_a_mark_is_kept_while_a_new_upload_is_being_graded(portal, items, essay, counts):
    ada = portal.visitor("Ada")
    send(ada, opened(ada, "s002"), points="0")
    page = opened(ada, "s001")
    portal.visitor("s001").upload(portal.notebook("s001", is_metric="", **{WRITTEN: essay}))
    assert "still being graded" in send(ada, page, points="1", comment="Half way").text
    portal.grade()
    assert points(portal)[0] == counts and "Half way" in opened(ada, "s001").text


def test_a_changed_answer_is_shown_with_the_old_one_and_its_mark(portal, items):
    ada = portal.visitor("Ada")
    send(ada, opened(ada, "s001"), item=items[0], comment="Too thin")
    portal.hand_in("s001", **{WRITTEN: "A better argument."})
    page = opened(ada, "s001")
    now, earlier = words(page).split("The earlier answer, and its mark")
    assert "A better argument." in now and "Too thin" not in now
    assert all(text in earlier for text in ("Ada gave 0.5 of 2", "Too thin", "Argument number 1."))
    assert "></textarea>" in page.text and " checked" not in page.text


@pytest.mark.parametrize("part", [WRITTEN, "upgma"])
def test_marking_from_a_students_page_leads_back_to_it(portal, items, part):
    ada = portal.visitor("Ada")
    page = ada.get(f"/staff/a/ps3/marking/of/s002/answer?part={part}")
    address = re.search(r'action="([^"]*)" class="card panel"', page.text)[1]
    reply = ada.post(address, **hidden(page), points="1")
    assert reply.request.path == "/staff/a/ps3/students/s002"
    assert portal.score("s002").questions[part].points == 1


def test_a_comment_is_handed_back_after_a_sign_out_without_scripts(portal, items):
    ada = portal.visitor("Ada")
    page = opened(ada, "s001")
    ada.post("/out")
    reply = send(ada, page, points="1", comment="Long <thought>")
    assert reply.status_code == 403 and "Long &lt;thought&gt;" in reply.text


def test_a_slip_is_never_saved_as_a_mark(portal, items):
    ada = portal.visitor("Ada")
    for typed in ("", "nan", "3", "-1"):
        reply = send(ada, opened(ada, "s001"), points=typed)
        assert reply.status_code == 400 and "s001" not in reply.text
    assert points(portal) == [None, None]
