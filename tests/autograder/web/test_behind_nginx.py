"""The real server behind real nginx with TLS, set up by the very text of docs/web.md."""

import json
import re
import socket
import ssl
import subprocess
from contextlib import closing, contextmanager, suppress
from http.client import HTTPSConnection
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.browser import chromium, free_port, program, tab
from support.classroom import cell, right_answers
from support.pictures import attach, photograph
from support.portal import WRITTEN, days, until

from biograde.autograder.disk import MB
from biograde.autograder.notebook.writing import with_answers

pytestmark = pytest.mark.real_tools
DOCS = Path(__file__).parents[3] / "docs" / "web.md"
AROUND = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log access.log;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
    {}
}}"""


@contextmanager
def nginx(folder, upstream):
    """Only the addresses and the certificate's folder differ from the documented ones."""
    (block,) = re.findall("```nginx\n(.*?)```", DOCS.read_text(), re.DOTALL)
    port, name = free_port(), folder / "bio.example.edu"
    ours = {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl": str(folder),
        "http://127.0.0.1:8000": upstream,
    }
    for documented, own in ours.items():
        assert documented in block
        block = block.replace(documented, own)
    (folder / "nginx.conf").write_text(AROUND.format(block))
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    files = "-keyout", f"{name}.key", "-out", f"{name}.crt"
    subprocess.run([program("openssl"), *request.split(), *files], check=True, capture_output=True)

    def listening():
        assert server.poll() is None
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return True

    command = [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as server:
        try:
            until(listening)
            yield f"https://127.0.0.1:{port}"
        finally:
            server.terminate()


@pytest.fixture
def url(portal, tmp_path):
    portal.set(f"due = {days(1)}")
    with portal.served("--jobs", "1") as (_, upstream), nginx(tmp_path, upstream) as address:
        yield address


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def shows(page, text):
    expect(page.get_by_text(text).first).to_be_visible(timeout=60_000)


def hand_in(page, content):
    file = {"name": "ps3.ipynb", "mimeType": "application/octet-stream", "buffer": content}
    page.locator("[type=file]").first.set_input_files(file)
    page.get_by_role("button", name="Hand in", exact=True).click()


def test_the_whole_path(portal, url, tmp_path):
    with (
        chromium() as browser,
        tab(browser, ignore_https_errors=True) as student,
        tab(browser, ignore_https_errors=True) as staff,
    ):
        staff_link = portal.link("Ada", url)
        assert "strict-transport-security" in staff.goto(staff_link).headers
        shows(staff, "Problem set 3")
        staff.goto(f"{url}/staff/a/ps3/students/s001")
        staff.locator("form[action$='/link'] button").first.click()
        staff.wait_for_url("**/link")
        link = re.search(f"{url}/in#[0-9a-f]+", staff.content())[0]

        student.goto(link.replace("#", "%23") + ".")  # As a mail program may leave it.
        follow(student, "Problem set 3")
        (cookie,) = student.context.cookies()
        assert cookie["secure"] and cookie["httpOnly"]
        with student.expect_download() as download:
            follow(student, "Download ps3.ipynb")
        handout = json.loads(Path(download.value.path()).read_bytes())
        notebook = with_answers(handout, right_answers() | {WRITTEN: "See my proof."})
        attach(cell(notebook, f"{WRITTEN}-answer"), photograph(3))
        # The page's own check would stop this file before it reached the proxy.
        student.locator("[data-most]").evaluate("(field) => field.dataset.most = Infinity")
        hand_in(student, bytes(25 * MB))
        shows(student, "larger than the limit of 20 MB")
        student.goto(f"{url}/a/ps3/")
        hand_in(student, json.dumps(notebook).encode())
        shows(student, "Receipt")
        until(lambda: portal.score("s001").questions)

        follow(staff, "Marking")
        follow(staff, "Mark the next answer")
        shows(staff, "See my proof.")
        staff.wait_for_load_state()
        assert staff.locator(".typeset img").first.evaluate("(image) => image.naturalWidth")
        staff.keyboard.type("12cWell photographed")
        staff.keyboard.press("Control+Enter")
        shows(staff, "no answer is left to mark")

        portal.set(f"due = {days(-1)}")
        student.reload()
        shows(student, "Well photographed")
        assert portal.score("s001").questions[WRITTEN].points == 1
    assert staff_link[-48:] not in (tmp_path / "access.log").read_text()


def test_a_strangers_large_request_is_refused_and_not_stored(url, tmp_path):
    trust = ssl.create_default_context(cafile=tmp_path / "bio.example.edu.crt")
    host = url.removeprefix("https://")
    with closing(HTTPSConnection(host, context=trust, timeout=20)) as connection:
        headers = {"Content-Length": str(200 * MB)}
        connection.request("POST", "/staff/a/ps3/collect", bytes(1000), headers)
        assert connection.getresponse().status == 403
