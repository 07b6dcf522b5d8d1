import pytest
from support.portal import WRITTEN, hidden, words

from biograde.autograder.course.scores import Scores

PILE = f"/staff/a/ps3/marking/{WRITTEN}/"


@pytest.fixture
def items(portal):
    """The rubric's ids, each worth half a point, in a class where two have handed in."""
    for id in ("s001", "s002"):
        portal.hand_in(id, **{WRITTEN: f"Argument number {id[-1]}."})
    return [item.id for item in Scores(portal.assignment).history.rubric_of(WRITTEN)]


def opened(marker, student):
    return marker.get(f"/staff/a/ps3/marking/of/{student}/answer?part={WRITTEN}")


def send(marker, page, **fields):
    return marker.post(page.request.path, **hidden(page) | fields)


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
    send(ada, opened(ada, "s001"), action=f"edit-{items[0]}", **edit)
    assert points(portal) == [1.5, 1.25]
    assert "41.25" in ada.get("/staff/a/ps3/students").text
    send(ada, opened(ada, "s001"), action=f"remove-{items[1]}")
    assert points(portal) == [1, 1.25]
    site = portal.app.extensions["biograde"]
    held = site.scores(site.catalogue("ps3")).by_student.values()
    assert [s.total for s in held] == [s.total for s in Scores(portal.assignment)]


def test_adding_an_item_keeps_what_was_typed(portal, items):
    ada, new = portal.visitor("Ada"), {"text-new": "Too long", "worth-new": "-0.25"}
    page = send(ada, opened(ada, "s001"), action="add-new", comment="Half done", **new)
    assert "Half done" in page.text and "Too long -0.25" in words(page)
    assert "has this item already" in send(ada, page, action="add-new", **new).text
    assert points(portal) == [None, None]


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
    his = send(ben, his, action="add-new", **{"text-new": "Clear", "worth-new": "0"})
    conflict = send(ben, his, points="0.5", comment="Too thin")
    assert conflict.status_code == 409 and points(portal)[0] == 2
    assert all(text in words(conflict) for text in ("Ada gave 2 of 2", "All there", "Too thin"))
    send(ben, conflict, points="0.5", comment="Too thin")
    assert points(portal)[0] == 0.5


def test_a_changed_answer_or_rubric_is_a_conflict_too(portal, items):
    ada, ben = portal.visitor("Ada"), portal.visitor("Ben")
    stale = opened(ada, "s001")
    portal.hand_in("s001", **{WRITTEN: "A better argument."})
    stale = send(ada, stale, item=items[0])
    assert stale.status_code == 409 and "A better argument." in stale.text
    edit = {"action": f"edit-{items[0]}", f"text-{items[0]}": "Other", f"worth-{items[0]}": "2"}
    send(ben, opened(ben, "s002"), **edit)
    assert send(ada, stale, item=items[0]).status_code == 409
    assert send(ada, stale, **edit).status_code == 409
    assert points(portal) == [None, None]


def test_a_slip_is_never_saved_as_a_mark(portal, items):
    ada = portal.visitor("Ada")
    for typed in ("", "nan", "3", "-1"):
        reply = send(ada, opened(ada, "s001"), points=typed)
        assert reply.status_code == 400 and "s001" not in reply.text
    assert points(portal) == [None, None]
