"""Making, replacing and revoking links, when forms are sent twice or are out of date."""

import csv
import io
import re
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect
from support import lms
from support.browser import PHONE, chromium, fits, tab
from support.classroom import biograde
from support.portal import Portal, Visitor, hidden, until, words

from biograde.autograder.course import links, sessions
from biograde.autograder.course.start import init_course
from biograde.autograder.gradebook import history, roster
from biograde.autograder.lms.roster import read_roster
from biograde.autograder.student import Role
from biograde.autograder.tables import write_csv
from biograde.autograder.web.app import create_app

HOME, STUDENT = "/staff/", "/staff/a/ps3/students/s001"


def open_form(staff, path):
    """Return a function that sends the link form of the page as it is now."""
    form = hidden(staff.get(path))["link_form"]
    action = "/staff/links" if path == HOME else f"{path}/link"
    return lambda **fields: staff.post(action, link_form=form, **fields)


def table(text):
    return {row["id"]: row for row in csv.DictReader(io.StringIO(text))}


def shown(reply):
    return re.search(r'value="(http://localhost/in#\w+)"', reply.text)[1]


def holder(portal, link):
    begun = sessions.begin(portal.course, link)
    return begun and sessions.holder_of(portal.course, begun[1])[1]


def set_dropped(portal, dropped):
    entry = history.log(portal.book, "test", "", "", "changed the roster")
    roster.enrol(portal.book, entry, [replace(portal.roster[0], dropped=dropped)])


def test_the_mail_merge_sent_twice_gives_the_same_file_and_stores_no_token(portal):
    portal.link("s002")
    staff = portal.visitor("Ada")
    form = hidden(staff.get(HOME))["link_form"]
    first = staff.post("/staff/links", link_form=form).text
    stored = "".join(portal.book.connection.iterdump())
    assert staff.post("/staff/links", link_form=form).text == first
    assert "".join(portal.book.connection.iterdump()) == stored
    assert [holder(portal, row["link"]) for row in table(first).values()] == ["s001", "s003"]
    assert not [secret for secret in re.findall("[0-9a-f]{48}", first + form) if secret in stored]


def test_the_mail_merge_sent_again_revives_no_link(portal):
    send = open_form(portal.visitor("Ada"), HOME)
    first = table(send().text)
    links.revoke_link(portal.course, "Bo", Role.STUDENT, "s001")
    newer = portal.link("s002")
    assert table(send().text) == {"s003": first["s003"]}
    assert [holder(portal, row["link"]) for row in first.values()] == [None, None, "s003"]
    assert holder(portal, newer) == "s002"


def test_a_second_mail_merge_says_who_made_the_links(portal):
    ada, bo = (open_form(portal.visitor(name), HOME) for name in ("Ada", "Bo"))
    rows, refused = table(ada().text), bo()
    assert refused.status_code == 400 and "Ada made a link" in words(refused)
    assert all(holder(portal, row["link"]) for row in rows.values())


def test_a_reload_shows_the_same_link_and_a_fresh_form_replaces_it(portal):
    old, staff = portal.link("s001"), portal.visitor("Ada")
    send = open_form(staff, STUDENT)
    link = shown(send())
    reply = send()
    assert shown(reply) == link
    assert (holder(portal, old), holder(portal, link)) == (None, "s001")
    newer = shown(staff.post(f"{STUDENT}/link", link_form=hidden(reply)["link_form"]))
    assert "Ada made a link for student s001" in words(send())
    assert (holder(portal, link), holder(portal, newer)) == (None, "s001")


def test_a_reload_revives_no_revoked_link(portal):
    staff = portal.visitor("Ada")
    make = open_form(staff, STUDENT)
    link = shown(make())
    revoke = open_form(staff, STUDENT)
    assert [revoke(clear="").status_code for _ in range(2)] == [200, 200]
    assert "Ada revoked the link of student s001" in words(make())
    assert holder(portal, link) is None


def test_a_reload_revives_no_link_after_a_restore(portal, tmp_path):
    staff = portal.visitor("Ada")
    form = links.new_form(portal.course)
    biograde(portal.course.root, "backup", tmp_path / "old.zip")
    link = shown(staff.post(f"{STUDENT}/link", link_form=str(form)))
    links.revoke_link(portal.course, "Bo", Role.STUDENT, "s001")
    portal.course.close()
    biograde(portal.course.root, "restore", tmp_path / "old.zip")
    assert staff.get(STUDENT).status_code == 403
    staff = portal.visitor("Ada")
    assert "out of date" in words(staff.post(f"{STUDENT}/link", link_form=str(form)))
    assert holder(portal, link) is None
    assert holder(portal, shown(open_form(staff, STUDENT)())) == "s001"


@pytest.mark.parametrize("fields", [{}, {"clear": ""}])
def test_a_stale_page_leaves_a_colleagues_new_link_alone(portal, fields):
    portal.link("s001")
    ada, bo = (open_form(portal.visitor(name), STUDENT) for name in ("Ada", "Bo"))
    portal.link("s002")
    link, refused = shown(ada()), bo(**fields)
    assert refused.status_code == 400 and "Ada made a link for student s001" in words(refused)
    assert holder(portal, link) == "s001"


@pytest.mark.parametrize("form", ["", "0-0", "a" * 48 + "-" + "9" * 30, "a" * 48 + "-999"])
def test_a_form_that_no_page_gave_is_refused(portal, form):
    staff = portal.visitor("Ada")
    for path in ("/staff/links", f"{STUDENT}/link"):
        assert "out of date" in words(staff.post(path, link_form=form))
    assert not links.with_link(portal.course, Role.STUDENT)


def test_a_canvas_roster_gives_logins_to_send_to(tmp_path):
    people = lms.simulated_class(2)
    write_csv(tmp_path / "canvas.csv", lms.gradebook_rows("canvas", people))
    portal = Portal(tmp_path / "course", roster=read_roster(tmp_path / "canvas.csv"))
    with closing(portal.course):
        text = open_form(portal.visitor("Ada"), HOME)().text
    assert text.splitlines()[0] == "id,name,email,link,login"
    assert [row["login"] for row in table(text).values()] == [each.login for each in people]
    said = biograde(portal.course.root, "links", "--all", "-o", "links.csv")
    assert "no e-mail for 2 students" in said


def test_an_empty_course_says_that_it_is_empty(tmp_path):
    with closing(init_course(tmp_path / "course")) as course:
        staff = Visitor(create_app(course))
        home = words(staff.post("/in", link=links.make_link(course, "", Role.STAFF, "Ada", "")))
    assert "has no students" in home and "Every student" not in home
    for options in (["-o", "links.csv"], ["--all", "-o", "links.csv"], ["--all"]):
        assert "has no students" in biograde(course.root, "links", *options, fails=True)


def test_a_dropped_student_is_shut_out_until_brought_back(portal):
    link, student, root = portal.link("s001"), portal.visitor(), portal.course.root
    student.post("/in", link=link)
    set_dropped(portal, True)
    assert student.get("/").status_code == student.post("/in", link=link).status_code == 403
    assert "with a link: 0 of 2" in biograde(root, "links")
    assert "s001 was dropped" in biograde(root, "links", "s002", "s001", fails=True)
    assert links.with_link(portal.course, Role.STUDENT) == {"s001"}
    biograde(root, "links", "--all", "-o", "links.csv")
    assert list(table((root / "links.csv").read_text())) == ["s002", "s003"]
    set_dropped(portal, False)
    assert student.get("/").status_code == 200
    set_dropped(portal, True)
    biograde(root, "links", "--all", "--revoke")
    assert not links.with_link(portal.course, Role.STUDENT)


def test_the_pages_make_no_link_for_a_dropped_student(portal):
    staff = portal.visitor("Ada")
    make, merge = open_form(staff, STUDENT), open_form(staff, HOME)
    set_dropped(portal, True)
    assert "without a link: 2" in words(staff.get(HOME))
    assert list(table(merge().text)) == ["s002", "s003"]
    assert make().status_code in (400, 404)
    assert "Make a link" not in words(staff.get(STUDENT))


def test_double_clicks_and_a_reload_in_a_browser(portal):
    with (
        portal.served("--jobs", "1") as (_, url),
        chromium() as browser,
        tab(browser, PHONE) as page,
    ):
        downloads = []
        page.on("download", lambda download: downloads.append(download))
        page.goto(portal.link("Ada", url))
        merge = page.get_by_role("button", name="Make and download their links")
        with page.expect_download():
            merge.dblclick(delay=30)
        with page.expect_download():
            merge.click()
        until(lambda: page.wait_for_timeout(50) or len(downloads) > 1)
        (text,) = {Path(each.path()).read_text() for each in downloads}
        assert [holder(portal, row["link"]) for row in table(text).values()] == list(table(text))

        page.goto(url.rstrip("/") + STUDENT)
        page.get_by_role("button", name="Replace the link").dblclick()
        field = page.get_by_label("Their new link")
        expect(field).to_be_in_viewport()
        link = field.input_value()
        page.reload()
        expect(field).to_have_value(link)
        assert fits(page) and holder(portal, link) == "s001"
        made = [e for e in history.entries(portal.book, "") if e.what.endswith("student s001")]
        assert len(made) == 2
