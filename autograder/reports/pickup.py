"""One static page from which each student gets their own notebook, by typing their id.

What a student types unlocks their own key. That unlocks the pieces that are theirs, and the class
key. The class key unlocks only pieces that are in every notebook, so it tells nobody anything new.
"""

import base64
import hmac
import secrets
import unicodedata
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC
from msgspec import json

from biograde.autograder.disk import MB
from biograde.autograder.errors import InputError
from biograde.autograder.lms.directory import LOGIN, NUMBER
from biograde.autograder.marking.question import AssignmentInfo
from biograde.autograder.notebook.writing import shareable_pieces
from biograde.autograder.parallel import cores
from biograde.autograder.rendering import render
from biograde.autograder.student import Student

ITERATIONS = 20_000
"""Of PBKDF2, so that trying every possible id is slow."""
KEY_BYTES = 32
NONCE_BYTES = 12
LOOKUP_BYTES = 16
MAX_BYTES = 200 * MB
"""Of all students' own pieces, compressed. A browser cannot open a much larger page."""
NEW_FILE = "\0"
"""Begins the piece that names the file which the next pieces make up."""
Files = Mapping[str, bytes]


def pickup_page(
    assignment: AssignmentInfo, students: Sequence[Student], handout_of: Callable[[Student], Files]
) -> str:
    """The order of the students must say nothing about who is who."""
    salt, places = secrets.token_hex(16), _places_by_spelling(students)
    class_key = secrets.token_bytes(KEY_BYTES)
    own_keys = [secrets.token_bytes(KEY_BYTES) for _ in students]

    def index_entry(spelling: str, place: int) -> tuple[str, str]:
        lookup, key = _lookup_and_key(spelling, salt)
        return lookup, _encrypt(key, own_keys[place] + json.encode(place))

    # Hashing frees the interpreter, so the notebooks are made meanwhile.
    with ThreadPoolExecutor(cores()) as pool:
        index = pool.map(index_entry, places, places.values())
        shared, notebooks = _split_off_shared(map(handout_of, students))
        store = {
            "newFile": NEW_FILE,
            "salt": salt,
            "iterations": ITERATIONS,
            "bytes": {"key": KEY_BYTES, "nonce": NONCE_BYTES, "lookup": LOOKUP_BYTES},
            "shared": _encrypt(class_key, _compress(shared)),
            "notebooks": [
                _encrypt(key, class_key + notebook)
                for key, notebook in zip(own_keys, notebooks, strict=True)
            ],
            "index": dict(sorted(index)),
        }
    return render("pickup.html", title=assignment.title, store=store)


def _normalised(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().lower()


def _spellings(student: Student) -> set[str]:
    known = [student.id, student.email, *(student.identifiers.get(k, "") for k in (NUMBER, LOGIN))]
    return set(map(_normalised, known)) - {""}


def _places_by_spelling(students: Sequence[Student]) -> dict[str, int]:
    """A spelling that two students share leads to neither, unless it is the id of one."""
    claims = Counter(text for student in students for text in _spellings(student))
    return {
        text: place
        for place, student in enumerate(students)
        for text in _spellings(student)
        if claims[text] == 1 or text == _normalised(student.id)
    }


def _lookup_and_key(spelling: str, salt: str) -> tuple[str, bytes]:
    """The page shows the look-up hash, so the key must not follow from it."""
    stretched = PBKDF2HMAC(SHA256(), KEY_BYTES, salt.encode(), ITERATIONS).derive(spelling.encode())
    lookup, key = (hmac.digest(stretched, purpose, "sha256") for purpose in (b"lookup", b"key"))
    return lookup[:LOOKUP_BYTES].hex(), key


def _pieces(files: Files) -> Iterator[str]:
    for name, content in files.items():
        yield NEW_FILE + name
        text = content.decode()
        yield from shareable_pieces(text) if name.endswith(".ipynb") else [text]


def _split_off_shared(handouts: Iterable[Files]) -> tuple[list[str], Iterable[bytes]]:
    """Return the pieces that every notebook has, and each notebook, compressed, with those
    pieces replaced by their numbers."""
    # A piece that all have is in the first, so the rest can be compressed as they come.
    first: dict[str, int] = {}
    everywhere: set[str] = set()
    drafts: list[bytes] = []
    room = MAX_BYTES
    for handout in handouts:
        pieces = list(_pieces(handout))
        if not drafts:
            first = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
            everywhere = set(first)
        everywhere.intersection_update(pieces)
        drafts.append(_compress([first.get(piece, piece) for piece in pieces], zlib.Z_BEST_SPEED))
        if (room := room - len(drafts[-1])) < 0:
            raise InputError(
                f"The class's data files come to over {MAX_BYTES // MB} MB, which is too much for "
                "one page. Give them out with `biograde serve`, or `biograde handouts --moodle`."
            )
    not_shared = {number: piece for piece, number in first.items() if piece not in everywhere}

    def finished(draft: bytes) -> bytes:
        numbered = json.decode(zlib.decompress(draft))
        return _compress([not_shared.get(piece, piece) for piece in numbered])

    return [piece if piece in everywhere else "" for piece in first], map(finished, drafts)


def _compress(pieces: Sequence[str | int], level: int = zlib.Z_DEFAULT_COMPRESSION) -> bytes:
    return zlib.compress(json.encode(pieces), level)


def _encrypt(key: bytes, content: bytes) -> str:
    nonce = secrets.token_bytes(NONCE_BYTES)
    return base64.b64encode(nonce + AESGCM(key).encrypt(nonce, content, None)).decode()
