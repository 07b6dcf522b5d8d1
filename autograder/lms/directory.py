"""Finding people on the roster by what an LMS says of them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping

from biograde.autograder.student import Student

# The kinds of identifier. All but the first two are keys of `Student.identifiers`.
ID = "id"
EMAIL = "email"
NUMBER = "student_number"
LOGIN = "login"
CANVAS = "canvas_id"
PARTICIPANT = "moodle_participant"
"""Valid for one assignment only, so it never identifies anyone by itself."""
ANY = "any"
"""For a look-up by a value of unknown kind, such as a folder's name."""

_INTERCHANGEABLE = (ID, NUMBER, LOGIN, EMAIL)
"""What one system calls a student number, another calls a login."""
_PLAIN_LETTERS = str.maketrans("øłđħı", "oldhi")
"""Unicode does not take these apart into a letter and an accent."""


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def identifiers_of(student: Student) -> dict[str, str]:
    found = {**student.identifiers, ID: student.id, EMAIL: student.email}
    return {kind: value for kind, value in found.items() if value}


class Directory:
    """Each look-up gives the ids of all who fit, and leaves the choice to its caller."""

    def __init__(self, roster: Iterable[Student]) -> None:
        self.students = {student.id: student for student in roster}
        self._exact: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._loose: dict[str, set[str]] = defaultdict(set)
        self._names: dict[str, set[str]] = defaultdict(set)
        for student in self.students.values():
            for kind, value in identifiers_of(student).items():
                self._exact[kind, folded(value)].add(student.id)
                if kind != PARTICIPANT:
                    self._loose[_loosely(value)].add(student.id)
            words = name_words(student.name)[:12]
            for turn in range(len(words)):  # the family name may come first or last
                self._names["".join(words[turn:] + words[:turn])].add(student.id)

    def holding(self, kind: str, value: str) -> set[str]:
        return self._exact.get((kind, folded(value)), set())

    def named(self, name: str) -> set[str]:
        return self._names.get("".join(name_words(name)), set())

    def identified(self, identifiers: Mapping[str, str], name: str = "") -> set[str]:
        """Those to whom the identifiers belong: several if they are shared or disagree."""
        hits = [self._holders(kind, value) for kind, value in identifiers.items()]
        if sure := set().union(*(hit for hit in hits if len(hit) == 1)) or set().union(*hits):
            return sure
        # Lost leading zeros, or a login that begins an e-mail address, need the name to agree.
        alike = (
            self._loose.get(_loosely(value), set())
            for kind, value in identifiers.items()
            if kind != PARTICIPANT
        )
        return self.named(name) & set().union(*alike)

    def namesakes(self, identifiers: Mapping[str, str], name: str) -> set[str]:
        """Those of this name who could be the same person."""
        found = {id for id in self.named(name) if not self.differs(id, identifiers)}
        return found & self.holding(PARTICIPANT, identifiers.get(PARTICIPANT, "")) or found

    def differs(self, id: str, identifiers: Mapping[str, str]) -> bool:
        """Whether an identifier shows that this student is someone else."""
        own = identifiers_of(self.students[id])
        kinds = (own.keys() & identifiers.keys()) - {PARTICIPANT}
        return any(_loosely(own[kind]) != _loosely(identifiers[kind]) for kind in kinds)

    def _holders(self, kind: str, value: str) -> set[str]:
        if kind == PARTICIPANT:
            return set()
        if found := self.holding(ID if kind == ANY else kind, value):
            return found
        if kind not in (ANY, *_INTERCHANGEABLE):
            return set()
        others = set().union(*(self.holding(other, value) for other in _INTERCHANGEABLE))
        if kind == ANY:
            return others or self.holding(CANVAS, value)
        return {id for id in others if kind not in self.students[id].identifiers}


def _loosely(value: str) -> str:
    return folded(value).partition("@")[0].lstrip("0")


def name_words(name: str) -> list[str]:
    """The words of a name, without case, accents and punctuation."""
    letters = unicodedata.normalize("NFKD", name.casefold()).translate(_PLAIN_LETTERS)
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
