import re

import pytest
from support.classroom import biograde
from support.portal import WRITTEN, Portal, days, download_link, hidden, words

from biograde.autograder.gradebook import links
from biograde.autograder.web.site import MAX_UPLOAD

PUBLIC = {"static", "page_style", "access.sign_in_page", "access.sign_in", "access.sign_out"}
PUBLIC |= {"access.escaped_link"}
SECRET = "Only the owner wrote this sentence."


@pytest.fixture(scope="module")
def routes(tmp_path_factory, warm_runner):
    """Every route and method, with addresses that name s001 and their work."""
    settings = f"due = {days(1)}\npractice = true"
    portal = Portal(tmp_path_factory.mktemp("routes") / "course", settings, runner=warm_runner)
    portal.hand_in("s001", **{WRITTEN: SECRET})
    staff = portal.visitor("Ada")
    staff.post("/staff/a/ps3/publish")
    exported = download_link(staff.post("/staff/a/ps3/export", kind="otter", partial="on"))
    alias = staff.get(f"/staff/a/ps3/marking/{WRITTEN}/").request.path.rpartition("/")[2]
    values = {"assignment": "ps3", "id": "s001", "number": portal.received()[0].id}
    values |= {"problem": "abo", "seed": 1, "part_id": WRITTEN, "alias": alias}
    values |= {"folder": exported.split("/")[-2], "file": "final_grades.csv"}
    urls = portal.app.url_map.bind("localhost")
    found = [
        (rule.endpoint, method, urls.build(rule.endpoint, {a: values[a] for a in rule.arguments}))
        for rule in portal.app.url_map.iter_rules()
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"})
        if rule.endpoint not in PUBLIC
    ]
    assert len(found) > 30
    yield portal, found
    portal.course.close()


def walk(portal, found, visitor):
    before = list(portal.book.connection.iterdump())
    replies = [
        (endpoint, path, visitor.get(path) if method == "GET" else visitor.post(path))
        for endpoint, method, path in found
    ]
    assert list(portal.book.connection.iterdump()) == before
    return replies


def test_nobody_gets_anything_but_the_sign_in_page(routes):
    portal, found = routes
    visitor = portal.visitor()
    sign_in = words(visitor.get("/in"))
    for _, path, reply in walk(portal, found, visitor):
        assert (reply.status_code, words(reply)) == (403, sign_in), path


@pytest.mark.parametrize("student", ["s001", "s002"])
def test_a_student_gets_no_staff_page_no_key_and_nothing_of_another(routes, student):
    portal, found = routes
    given = portal.keys("s001")
    keys = [q for key in given for q in key.part_keys()]
    answers = [text for q in keys if len(text := q.kind.show(q.answer)) > 30 and "/2" not in text]
    theirs = [
        SECRET,
        portal.assignment.codes["s001"],
        portal.roster[0].name,
        portal.received()[0].hash[:12],
    ]
    theirs += [" ".join(key.source.split()) for key in given]
    assert len(answers) > 3
    for endpoint, path, reply in walk(portal, found, portal.visitor(student)):
        if path.startswith("/staff"):
            assert reply.status_code == 403, path
        elif student == "s002" and endpoint in ("student.attempt", "student.attempt_file"):
            assert reply.status_code == 404, path
        else:
            assert reply.status_code == 200, path
        forbidden = [*answers, "Worked solution", *(theirs if student == "s002" else [])]
        assert not [text for text in forbidden if text in reply.text + words(reply)], path


def test_those_addresses_are_real_and_each_has_the_headers(routes):
    portal, found = routes
    staff = portal.visitor("Ada")
    for endpoint, method, path in found:
        if method == "GET" and path.startswith("/staff"):
            reply = staff.get(f"{path}?part={WRITTEN}")
            assert reply.status_code == 200, endpoint
            assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
            assert reply.headers["Cache-Control"] == "no-store"


def test_every_post_needs_the_csrf_token(routes):
    portal, found = routes
    both = portal.visitor("Ada")
    both.post("/in", link=portal.link("s001"))
    for path in ["/in", "/out", *(path for _, method, path in found if method == "POST")]:
        reply = both.post(path, csrf_token="")
        assert reply.status_code == 400 and "out of date" in reply.text, path


def test_a_link_works_again_and_again_until_it_is_revoked(portal):
    link, scanner, student = portal.link("s001"), portal.visitor(), portal.visitor()
    for visitor in (scanner, student):
        assert "Your assignments" in visitor.post("/in", link=link).text
    assert link.partition("#")[2] not in "".join(portal.book.connection.iterdump())
    staff, path = portal.visitor("Ada"), "/staff/a/ps3/students/s001"
    staff.post(f"{path}/link", link_form=hidden(staff.get(path))["link_form"], clear="")
    assert student.get("/").status_code == 403
    assert student.post("/in", link=link).status_code == 403


def test_a_new_link_and_signing_out_each_end_the_session(portal):
    first = portal.visitor("Ada")
    second = portal.visitor("Ada")
    assert (first.get("/staff/").status_code, second.get("/staff/").status_code) == (403, 200)
    second.post("/out")
    assert second.get("/staff/").status_code == 403


def test_the_cookie_is_secure_over_tls(portal):
    reply = portal.app.test_client().get("/in", base_url="https://localhost")
    assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(reply.headers["Set-Cookie"].split("; "))


def test_rate_limits_hold_back_no_classmate_at_the_same_address(portal):
    mistyping, hasty = portal.visitor(), portal.visitor("s001")
    assert [mistyping.post("/in", link="é").status_code for _ in range(31)][-2:] == [403, 429]
    assert [hasty.upload(b"").status_code for _ in range(11)][-2:] == [200, 429]
    assert "Receipt" in portal.visitor("s002").upload(portal.notebook("s002")).text


def test_an_oversized_upload_is_refused_with_the_limit(portal):
    reply = portal.visitor("s001").upload(bytes(MAX_UPLOAD + 1))
    assert reply.status_code == 413 and "limit of 20 MB" in reply.text
    assert not portal.received()


def test_the_links_command(portal):
    root = portal.course.root
    biograde(root, "links", "-o", "links.csv", "--url", "https://bio.example.edu/")
    assert (root / "links.csv").stat().st_mode & 0o077 == 0
    tokens = re.findall(r"https://bio\.example\.edu/in#(\w+)", (root / "links.csv").read_text())
    assert [links.holder(portal.book, token)[1] for token in tokens] == ["s001", "s002", "s003"]
    assert "only copy" in biograde(root, "links", "s001", "-o", "links.csv", fails=True)
    assert "unknown student" in biograde(root, "links", "--revoke", "s001", "s9", fails=True)
    biograde(root, "links", "--revoke", "s002")
    assert [bool(links.holder(portal.book, token)) for token in tokens] == [True, False, True]
    biograde(root, "links", "--all", "-o", "again.csv")
    assert not any(links.holder(portal.book, token) for token in tokens)
    token = biograde(root, "links", "--staff", "Ada").strip().partition("#")[2]
    assert links.holder(portal.book, token) == ("staff", "Ada")
