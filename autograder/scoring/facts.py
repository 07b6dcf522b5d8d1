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
    damaged: bool = False
    content: str = ""
    """A digest of the files that, unlike `hash`, leaves out their names."""
    exported: str = ""
    """The time in the name of otter's zip."""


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
    sure: bool = True
    """False if nothing but its variant code says whose it is."""
    account: str = ""
    team: bool = False
    upload: int | None = None
    """Canvas's number for the file, which rises with time."""
    time_unknown: bool = False
    """Its system keeps times, but this one could not be read."""
    taken_after: float | None = None
    """The download was taken no earlier than this."""
    place: str = ""
    """A digest of where on disk it lay, for a file that has no better evidence of its order."""
    put_back: bool = False
    """Its place has held other work since it was last there."""


class Assigned(Fact, frozen=True):
    """Staff said whose a submission is, or that it is nobody's."""

    submission: int
    student: str | None
    submitted_at: float | None = None


class DaysLate(Fact, frozen=True):
    """Staff said how late a submission is, where its time is not known."""

    submission: int
    days: int
    deadline: float | None = None
    """The one that they counted from."""


class Listed(Fact, frozen=True):
    """Moodle's worksheet gave this time for the work of the submission's sender."""

    submission: int
    at: float


AboutAFile = Assigned | DaysLate | Listed


class Chosen(Fact, frozen=True):
    """Staff said which of a student's attempts so far counts."""

    student: str
    submission: int
    assumed: bool = False
    """It was the first release's guess, and no one's decision."""


class Reassigned(Fact, frozen=True):
    """Staff accepted a student's work on the data of this variant."""

    student: str
    holder: str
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
    answer: str = ""
    """Where a mark is taken away, the digest of the answer that it was for."""
    row: tuple[str, ...] = ()
    """If it was read from a mark sheet, digests of that sheet and of the row's cells."""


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


class Released(Fact, frozen=True):
    """Its entry is a release, a migration or an edit of the settings, and cannot be undone."""


class Terms(Fact, frozen=True):
    """The settings that totals were last seen under. Scoring itself uses the present ones."""

    zone: str
    due: float | None
    grace_minutes: float
    late_percent_per_day: float
    lateness_by_lms: bool
    best_counts: bool


class Regraded(Fact, frozen=True):
    """Marks were replaced though the settings were the same. The new ones carry this entry."""


class Published(Fact, frozen=True):
    solutions: bool


class Undone(Fact, frozen=True):
    """The facts of this entry of the log no longer hold."""

    entry: int


AnyFact = (
    Seen
    | AboutAFile
    | Chosen
    | Reassigned
    | Marked
    | Extended
    | Overridden
    | RubricItemSet
    | RubricItemRemoved
    | FlagDismissed
    | FlagsRestored
    | Released
    | Regraded
    | Terms
    | Published
    | Undone
)


class Recorded(Struct, frozen=True, array_like=True, gc=False):
    number: int
    entry: int
    """The entry of the log that it belongs to."""
    fact: AnyFact
