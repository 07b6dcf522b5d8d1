"""Signing in and out, and how much a request may carry."""

import socket
from contextlib import closing
from http.client import HTTPConnection

from support.portal import words

from biograde.autograder.disk import MB
from biograde.autograder.web.site import MAX_UPLOAD


def cookie_of(portal, visitor):
    return visitor.client.get_cookie(portal.app.config["SESSION_COOKIE_NAME"])


def test_a_copied_cookie_ends_with_the_sign_out_and_another_device_does_not(portal):
    link, laptop, phone, copy = portal.link("s001"), *(portal.visitor() for _ in range(3))
    for device in (laptop, phone):
        device.post("/in", link=link)
    cookie = cookie_of(portal, laptop)
    copy.client.set_cookie(cookie.key, cookie.value)
    assert copy.get("/a/ps3/").status_code == 200
    laptop.post("/out")
    assert [each.get("/a/ps3/").status_code for each in (copy, phone)] == [403, 200]


def test_a_link_works_as_mail_programs_leave_it(portal):
    link = portal.link("s001", "https://bio.example.edu")
    escaped = link.replace("#", "%23")
    for pasted in (f"{link}.", f"<{link}>", f"{escaped}),", link.upper()):
        assert "Your assignments" in portal.visitor().post("/in", link=pasted).text
    assert portal.visitor().post("/in", link=link[:-1]).status_code == 403
    opened = portal.app.test_client().get(f"/in%23{link[-48:]}.")
    assert opened.location == f"/in#{link[-48:]}"


def test_the_limit_on_an_upload_is_that_of_the_file(portal):
    student, notebook = portal.visitor("s001"), portal.notebook("s001")
    refused = student.upload(bytes(MAX_UPLOAD + 1))
    assert refused.status_code == 413 and "limit of 20 MB" in words(refused)
    assert "Receipt" in student.upload(notebook.ljust(MAX_UPLOAD)).text


def test_a_large_request_is_refused_before_its_body_is_sent(portal):
    student, staff = (cookie_of(portal, portal.visitor(each)) for each in ("s001", "Ada"))
    cases = [
        (None, "/staff/a/ps3/collect", 200, 403),
        (None, "/a/ps3/attempts", 10, 403),
        (None, "/in", 2, 413),
        (student, "/staff/a/ps3/collect", 200, 403),
        (student, "/a/ps3/attempts", 21, 413),
        (staff, "/staff/a/ps3/collect", 2000, 413),
    ]
    with portal.served("--jobs", "1") as (_, url):
        for cookie, path, megabytes, status in cases:
            headers = {
                "Content-Length": str(megabytes * MB),
                "Content-Type": "multipart/form-data; boundary=b",
                "Cookie": f"{cookie.key}={cookie.value}" if cookie else "",
            }
            with closing(HTTPConnection(url.removeprefix("http://"), timeout=20)) as connection:
                connection.request("POST", path, headers=headers)
                assert connection.getresponse().status == status, path


def test_a_proxy_can_finish_sending_a_refused_body(portal):
    """nginx asks for the connection to be closed, and answers 502 if that cuts it short."""
    with portal.served() as (_, site):
        host, port = site.removeprefix("http://").split(":")
        with socket.create_connection((host, int(port)), timeout=60) as proxy:
            headers = f"Host: {host}\r\nConnection: close\r\nContent-Length: {30 * 2**20}"
            proxy.sendall(f"POST /in HTTP/1.1\r\n{headers}\r\n\r\n".encode())
            assert proxy.recv(12, socket.MSG_WAITALL) == b"HTTP/1.1 413"
            proxy.sendall(bytes(30 * 2**20))
