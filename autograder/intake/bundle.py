"""An attempt as the layout of a download shows it, before its files are read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from biograde.autograder.intake.entries import Entry


@dataclass(frozen=True, slots=True)
class Sender:
    """What the download says of one person who handed in."""

    name: str = ""
    identifiers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Bundle:
    source: str
    uploads: Sequence[tuple[str, Entry]]
    """Under the student's own file names."""
    senders: Sequence[Sender] = ()
    account: str = ""
    """The same for one person's attempts, and different for another's. Empty if unknown."""
    records: Sequence[Entry] = ()
    """What the system wrote about the attempt, such as a receipt."""
    submitted_at: datetime | None = None
    late: bool = False
    lms: str = ""
    lms_key: str = ""
    team: bool = False
    upload: int | None = None
    taken_after: datetime | None = None

    @property
    def time_unknown(self) -> bool:
        """Every system but Canvas should have given a time."""
        return self.submitted_at is None and self.lms not in ("", "canvas")

    def paths(self) -> list[str]:
        entries = [*(entry for _, entry in self.uploads), *self.records]
        return [entry.path for entry in {id(entry): entry for entry in entries}.values()]
