"""What can happen to an assignment. The gradebook appends these as JSON, and changes none.

Times are seconds since 1970, UTC. A new field needs a default, so that stored facts stay readable.
"""

from msgspec import Struct


class Fact(Struct, frozen=True, tag=True, omit_defaults=True):
    pass


class Submission(Struct, frozen=True, omit_defaults=True):
    """Files that were handed in together."""

    id: int
    hash: str
    filename: str = ""
    variant: str | None = None
    """The code that the notebook carries."""
    unreadable: str | None = None


class Seen(Fact, frozen=True):
    """A submission was found in a download, a folder or an upload."""

    submission: Submission
    student: str | None
    at: float
    source: str
    """Where it lay within the download."""
    paths: tuple[str, ...] = ()
    channel: str = ""
    """An LMS's name, `portal`, or nothing for a plain file or folder."""
    lms_key: str = ""
    note: str = ""
    submitted_at: float | None = None
    late: bool = False
    """The LMS calls it late."""
    put_back: bool = False
    """It is in a place that has held other work since it was first there."""


class Assigned(Fact, frozen=True):
    """Staff said whose a submission is, or that it is nobody's."""

    submission: int
    student: str | None
    submitted_at: float | None = None


class Reassigned(Fact, frozen=True):
    """Staff accepted a student's work on the data of this variant."""

    student: str
    variant: str
    submission: int | None = None
    """The work that they looked at. Any other that carries the variant's code is accepted too."""


class StaffMark(Struct, frozen=True):
    share: float
    """Of the question's points, on top of the rubric items; so a change of points scales it."""
    items: tuple[int, ...]
    comment: str
    answer: str
    """A digest of the answer that was marked."""
    marker: str


class Marked(Fact, frozen=True):
    student: str
    question: str
    mark: StaffMark | None
    version: int = 0
    """By default, the number of its entry in the log."""


class Extended(Fact, frozen=True):
    student: str
    due: float | None


class Override(Struct, frozen=True):
    total: float
    reason: str


class Overridden(Fact, frozen=True):
    student: str
    override: Override | None


class RubricItemSet(Fact, frozen=True):
    item: int
    question: str
    text: str
    share: float


class RubricItemRemoved(Fact, frozen=True):
    item: int


class FlagDismissed(Fact, frozen=True):
    flag: str
    """A digest of the flag, so that it returns with a new submission."""


class FlagsRestored(Fact, frozen=True):
    pass


class Published(Fact, frozen=True):
    solutions: bool


class Undone(Fact, frozen=True):
    """The facts of this entry of the log no longer hold."""

    entry: int


AnyFact = (
    Seen
    | Assigned
    | Reassigned
    | Marked
    | Extended
    | Overridden
    | RubricItemSet
    | RubricItemRemoved
    | FlagDismissed
    | FlagsRestored
    | Published
    | Undone
)


class Recorded(Struct, frozen=True, array_like=True, gc=False):
    number: int
    entry: int
    """The entry of the log that it belongs to."""
    fact: AnyFact
