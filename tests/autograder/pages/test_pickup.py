"""The pick-up page's source, and when it may be made. `test_in_a_browser.py` uses the page."""

import base64
import hashlib
import hmac
import json
import random
import re
import tracemalloc
import zlib
from contextlib import closing

import pytest
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from msgspec.structs import replace
from support.portal import Portal, days

from biograde.autograder.course import handouts
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import history, roster
from biograde.autograder.reports import pickup
from biograde.autograder.student import Student


@pytest.fixture
def portal(tmp_path):
    made = Portal(tmp_path / "course")
    with closing(made.course):
        yield made


def page_of(portal):
    handouts.write_pickup_page(portal.assignment, path := portal.course.root / "page.html")
    return path.read_text()


def store_of(page):
    return json.loads(re.search(r"const store = (.*);", page)[1])


def decrypt(key, text):
    raw = base64.b64decode(text)
    return AESGCM(key).decrypt(raw[:12], raw[12:], None)


def unlock(store, typed):
    """All that this text opens: the class key, the shared pieces, and the notebook."""
    stretched = hashlib.pbkdf2_hmac("sha256", typed.encode(), store["salt"].encode(), 20_000)
    lookup, key = (hmac.digest(stretched, use, "sha256") for use in (b"lookup", b"key"))
    if lookup[:16].hex() not in store["index"]:
        return None
    entry = decrypt(key, store["index"][lookup[:16].hex()])
    own = decrypt(entry[:32], store["notebooks"][int(entry[32:])])
    shared = json.loads(zlib.decompress(decrypt(own[:32], store["shared"])))
    pieces = json.loads(zlib.decompress(own[32:]))
    name, *notebook = (shared[p] if isinstance(p, int) else p for p in pieces)
    assert name == "\0ps3.ipynb"
    return own[:32], [piece for piece in shared if piece != name], "".join(notebook)


def test_the_source_shows_nothing_of_any_notebook(portal):
    page, assignment = page_of(portal), portal.assignment
    store = store_of(page)
    sealed = [store["shared"], *store["notebooks"], *store["index"].values()]
    visible = page + b"".join(map(base64.b64decode, sealed)).decode("latin-1")
    for student in portal.roster:
        cells = json.loads(handouts.handout_download(assignment, student.id)[1])["cells"]
        phrases = re.findall(r"[\w ,.]{24,}", "\n".join(cell["source"] for cell in cells))
        private = [assignment.codes[student.id], student.name, student.email, *phrases]
        assert len(private) > 50
        assert not [text for text in private if text.strip() and text in visible]
    for lookup, entry in store["index"].items():
        for key in (bytes.fromhex(lookup), lookup.encode()):
            with pytest.raises(InvalidTag):
                decrypt(key, entry)


def test_one_id_opens_its_own_notebook_and_nothing_that_is_anothers(portal):
    store = store_of(page_of(portal))
    files = {
        s.id: handouts.handout_download(portal.assignment, s.id)[1].decode() for s in portal.roster
    }
    for id, file in files.items():
        class_key, shared, notebook = unlock(store, id)
        assert notebook == file
        assert all(piece in file for piece in shared)
    for sealed in store["notebooks"]:
        with pytest.raises(InvalidTag):
            decrypt(class_key, sealed)


def test_a_piece_that_only_some_have_is_not_under_the_class_key(portal):
    texts = {"a": "rare", "b": "rare", "c": "other"}
    files = {id: f'"cell_type" common "cell_type" {text}' for id, text in texts.items()}
    students = [Student(id, id, "same@example.edu") for id in files]
    page = pickup.pickup_page(
        portal.assignment.info, students, lambda s: {"ps3.ipynb": files[s.id].encode()}
    )
    store = store_of(page)
    assert {id: unlock(store, id)[2] for id in files} == files
    assert "".join(unlock(store, "c")[1]) == '"cell_type" common '
    assert unlock(store, "same@example.edu") is None


@pytest.mark.parametrize("dropped", [1, 3])
def test_a_dropped_student_is_left_out(portal, dropped):
    entry = history.log(portal.book, "test", "", "", "dropped")
    roster.enrol(portal.book, entry, [replace(s, dropped=True) for s in portal.roster[:dropped]])
    store = store_of(page_of(portal))
    assert len(store["notebooks"]) == 3 - dropped and unlock(store, "s001") is None


def test_size_and_memory_follow_what_differs_between_notebooks(portal, monkeypatch):
    monkeypatch.setattr(pickup, "ITERATIONS", 1)
    rng, info = random.Random(0), portal.assignment.info
    common, students = rng.randbytes(25_000).hex(), [Student(f"s{n}", "") for n in range(400)]

    def handout(_):
        own = rng.randbytes(2000).hex()
        return {"ps3.ipynb": f'"cell_type" {own}'.encode(), "shared.csv": common.encode()}

    tracemalloc.start()
    try:
        page = pickup.pickup_page(info, students, handout)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(page) < 4000 * len(students) and peak < 8 * len(page)


@pytest.mark.parametrize("write", [handouts.write_pickup_page, handouts.write_moodle_handouts])
def test_nothing_is_written_before_the_assignment_opens(portal, tmp_path, write):
    portal.set("opens = 2199-02-05T09:00:00")
    with pytest.raises(InputError, match=r"until 2199-02-05 09:00.*change `opens` in ps3.toml"):
        write(portal.assignment, tmp_path / "out")
    assert not (tmp_path / "out").exists()
    portal.set(f"opens = {days(-1)}")
    write(portal.assignment, tmp_path / "out")
    assert (tmp_path / "out").exists()
