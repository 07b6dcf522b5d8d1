"""The automatic copies in a course's `backups/`: their names, and which of them are kept."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from biograde.autograder.disk import MB

FOLDER = "backups"
MAX_BYTES = 1024 * MB
"""For all copies together. The newest is kept whatever its size."""
DAYS, LATEST = 14, 3
"""The last copy of so many days of use is kept, and so many of the latest."""
_STAMP = "%Y-%m-%dT%H%M%SZ"
_NAME = re.compile(r"(\d{4}-\d\d-\d\dT\d{6}Z)(-before-upgrade)?\.zip")


class Copy(NamedTuple):
    at: datetime
    regular: bool
    """False for one made before a migration."""
    path: Path
    size: int


def path_for(root: Path, at: datetime, *, before_upgrade: bool = False) -> Path:
    return root / FOLDER / f"{at:{_STAMP}}{'-before-upgrade' * before_upgrade}.zip"


def made(root: Path) -> list[Copy]:
    """Oldest first. Other files in the folder are the user's, and are left alone."""
    found = []
    for path in (root / FOLDER).glob("*.zip"):
        if name := _NAME.fullmatch(path.name):
            try:
                at = datetime.fromisoformat(name[1]).astimezone(UTC)
                found.append(Copy(at, not name[2], path, path.stat().st_size))
            except (ValueError, FileNotFoundError):
                continue
    return sorted(found)


def surplus(copies: Sequence[Copy], most_bytes: int = MAX_BYTES) -> list[Copy]:
    """Those to delete, of copies that are given oldest first."""
    last_of_day = list({copy.at.date(): copy for copy in copies if copy.regular}.values())
    upgrades = [copy for copy in copies if not copy.regular]
    # Where room is short, a copy of another day is worth more than one more of today.
    wanted = [*copies[-1:], *upgrades[::-1], *last_of_day[::-1][:DAYS], *copies[::-1][:LATEST]]
    kept: list[Copy] = []
    for copy in dict.fromkeys(wanted):
        if not kept or copy.size + sum(each.size for each in kept) <= most_bytes:
            kept.append(copy)
    return [copy for copy in copies if copy not in kept]
