"""What intake is told about an assignment, and what it finds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import Literal, Protocol

from msgspec import Raw

from biograde.autograder.markup.pictures import DATA_URI
from biograde.autograder.student import Student


@dataclass(frozen=True)
class Cell:
    kind: Literal["code", "text"]
    source: str
    id: str = ""
    attachments: bytes = field(default=b"", repr=False)
    outputs: Raw = field(default_factory=Raw, repr=False, compare=False)
    """Like the attachments, as JSON that is read only where it is shown."""


def length_without_pictures(source: str) -> int:
    """The length of a cell's source, less the pictures that were pasted into it."""
    if "base64," not in source:
        return len(source)
    return len(source) - sum(found.end() - found.start() for found in DATA_URI.finditer(source))


@dataclass(frozen=True)
class Document:
    """A notebook or a script, as cells."""

    cells: Sequence[Cell]
    labels: Mapping[str, str] = field(default_factory=dict)
    """The entries of its metadata that a `Recogniser` asked for."""
    damaged: bool = False
    script: bool = False

    def length(self) -> int:
        return sum(length_without_pictures(cell.source) for cell in self.cells)


@dataclass(frozen=True)
class Recognition:
    belongs: bool
    """Whether the document is work on this assignment."""
    assignment: str | None
    """The assignment that the document itself names."""
    variant: str | None
    answered: int
    """How many questions it gives something other than the placeholder."""


class Recogniser(Protocol):
    """What intake asks about a handout, whose format it does not know."""

    @property
    def labels(self) -> Sequence[str]:
        """The entries of a notebook's metadata that it reads."""

    def recognise(self, document: Document) -> Recognition: ...

    def variant_in(self, texts: Iterable[str]) -> str | None: ...


@dataclass(frozen=True)
class Expected:
    """The assignment that is being collected."""

    assignment: str
    parts: Sequence[str]
    """Part ids, which are the variables and functions that a student defines."""
    roster: Sequence[Student]
    variants: Mapping[str, str]
    """Variant code to student id. No two students share a code."""
    zone: tzinfo
    """For times that an LMS writes without a zone."""
    handout: Recogniser


@dataclass(frozen=True)
class Work:
    """The notebook or script chosen from one attempt's files."""

    filename: str
    cells: Sequence[Cell] = ()
    variant: str | None = None
    files: Mapping[str, bytes] = field(default_factory=dict)
    """The other files, relative to the notebook's folder."""
    unreadable: str | None = None
    """Why nothing can be graded, for the student. Then there are no cells."""
    note: str = ""
    """For the student and staff: what was damaged, left out or passed over."""
    answered: int = 0
    """How many parts the code gives something other than the placeholder."""
    exported: str = ""
    """The time in the name of otter's zip. It sorts as text, and the student can forge it."""
    other_variants: frozenset[str] = frozenset()
    """The variant codes of the notebooks that were passed over, where they differ."""
    damaged: bool = False
    """The file is cut off or broken, and only its whole cells were read."""
    other_assignment: bool = False
    """It is unreadable because it is work on another assignment."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """Paths in `files` that the code asks for, each with the path that was handed in."""


@dataclass(frozen=True)
class HandIn:
    """All that one person handed in at one time."""

    source: str
    """Where it lies within the download: a file, a folder, or the files' common prefix."""
    files: Mapping[str, bytes]
    """As uploaded: under the student's own file names, with archives still packed."""
    work: Work
    student: str | None
    """The roster id; None when unmatched."""
    note: str = ""
    """For staff: how it was matched, or why it was not."""
    submitted_at: datetime | None = None
    """With a zone; None when the download does not say."""
    late: bool = False
    """The LMS calls it late."""
    lms: str = ""
    lms_key: str = ""
    """The LMS's own prefix for this attempt, which its feedback upload needs."""
    paths: Sequence[str] = ()
    """Every entry of the download that belongs to this attempt."""
    sure: bool = True
    """False if nothing but its variant code says whose it is."""
    account: str = ""
    """The same for one sender in every download of an LMS. Empty if unknown."""
    team: bool = False
    """The account is a group's."""
    upload: int | None = None
    """Canvas's number for the file, which rises with time."""
    time_unknown: bool = False
    """Its system keeps times, but this one is missing or cannot be read."""
    taken_after: datetime | None = None
    """The latest time in a Moodle download, which was thus taken no earlier."""


@dataclass(frozen=True)
class Ignored:
    """An entry of the download that is no one's work."""

    path: str
    reason: str
