"""One static page from which each student gets their own notebook, by typing their id."""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from biograde.autograder.lms.directory import LOGIN, NUMBER
from biograde.autograder.marking.question import AssignmentInfo
from biograde.autograder.notebook.writing import shareable_pieces
from biograde.autograder.rendering import render
from biograde.autograder.student import Student

ITERATIONS = 20_000
"""Of PBKDF2, so that trying every possible id is slow."""


def _spellings(student: Student) -> set[str]:
    known = [student.id, student.email, *(student.identifiers.get(k, "") for k in (NUMBER, LOGIN))]
    return {unicodedata.normalize("NFC", text).strip().lower() for text in known if text}


def pickup_page(
    assignment: AssignmentInfo, handouts: Iterable[tuple[Student, bytes]], salt: str
) -> str:
    """The order of the handouts must say nothing about who is who."""

    def scrambled(text: str) -> str:
        return hashlib.pbkdf2_hmac("sha256", text.encode(), salt.encode(), ITERATIONS, 16).hex()

    # Most of a notebook is the same for everyone, so each piece is kept once.
    lines: dict[str, int] = {}
    notebooks: dict[str, Any] = {}
    roster = []
    for student, handout in handouts:
        roster.append(student)
        pieces = shareable_pieces(handout.decode())
        notebooks[student.id] = [lines.setdefault(piece, len(lines)) for piece in pieces]

    claims = Counter(text for student in roster for text in _spellings(student))
    places = {id: place for place, id in enumerate(notebooks)}
    typed = {
        t: places[s.id]
        for s in roster
        for t in _spellings(s)
        if claims[t] == 1 or t == s.id.lower()
    }
    with ThreadPoolExecutor() as pool:
        index = dict(sorted(zip(pool.map(scrambled, typed), typed.values(), strict=True)))
    store: dict[str, Any] = {
        "salt": salt,
        "iterations": ITERATIONS,
        "index": index,
        "filename": f"{assignment.name}.ipynb",
    }
    store |= {"pieces": list(lines), "notebooks": list(notebooks.values())}
    return render("pickup.html", title=assignment.title, store=store)
