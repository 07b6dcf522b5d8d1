"""Put a flag aside, or bring them all back."""

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import record
from biograde.autograder.reports.flags import Flag
from biograde.autograder.scoring.facts import FlagDismissed, FlagsRestored


def dismiss_flag(assignment: Assignment, who: str, flag: Flag) -> int:
    what = f"dismissed the flag: {flag.kind}"
    return record(assignment, who, flag.student, what, FlagDismissed(flag.key))


def restore_flags(assignment: Assignment, who: str) -> int:
    return record(assignment, who, "", "brought back the dismissed flags", FlagsRestored())
