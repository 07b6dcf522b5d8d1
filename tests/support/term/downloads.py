"""The files in which staff receive hand-ins."""

import shutil
import zipfile
from dataclasses import dataclass
from datetime import UTC
from pathlib import Path

import yaml
from support import lms
from support.term.course import read_table
from support.term.work import START

_METADATA = "assignment_5512030_export/submission_metadata.yml"
_WITH_EVERY_ATTEMPT = ("blackboard", "brightspace")


@dataclass(frozen=True)
class Download:
    path: Path
    hand_ins: tuple
    options: tuple = ()
    """What `grade` is given after the path."""


def latest_of_each(hand_ins):
    return list({each.student: each for each in sorted(hand_ins, key=lambda h: h.at)}.values())


def take_download(path, hand_ins, content, due, every_attempt=False):
    """The zip that an LMS makes of its hand-ins so far. `content` gives a hand-in's bytes."""
    if not (every_attempt and hand_ins[0].channel in _WITH_EVERY_ATTEMPT):
        hand_ins = latest_of_each(hand_ins)
    metadata = b""
    with zipfile.ZipFile(path, "w") as archive:
        for each in hand_ins:
            entries = _entries(each, content(each), due)
            metadata += entries.pop(_METADATA, b"")
            entries.pop("index.html", None)
            # Only Moodle's entries bear the time of handing in.
            stamp = each.at if each.channel == "moodle" else START
            for name, data in entries.items():
                archive.writestr(zipfile.ZipInfo(name, stamp.timetuple()[:6]), data)
        if metadata:
            archive.writestr(_METADATA, metadata)
    return Download(path, tuple(hand_ins))


def _entries(hand_in, data, due):
    person, system = hand_in.person, hand_in.channel
    at = hand_in.at.astimezone(UTC) if system in ("gradescope", "nbgrader") else hand_in.at
    files = {person.number: {hand_in.work.filename: data}}
    # Canvas's and Gradescope's numbers rise with time, and Canvas's gain a digit on the first day.
    number = 1000 * int((hand_in.at - START).total_seconds() / 60) + person.serial
    if system == "canvas":
        late = "_LATE" * bool(due and hand_in.at > due)
        name = f"{person.last}{person.first}".lower().replace(" ", "")
        prefix = f"{name}{late}_{48_000 + person.serial}_{9_000_000 + number}_"
        return {prefix + hand_in.work.filename: data}
    if system == "gradescope":
        submission = f"submission_{310_000_000 + number}"
        submitter = {":name": person.name, ":sid": person.number, ":email": person.email}
        about = {submission: {":submitters": [submitter], ":created_at": at}}
        return {
            f"assignment_5512030_export/{submission}/{hand_in.work.filename}": data,
            _METADATA: yaml.safe_dump(about).encode(),
        }
    return lms.download_entries(system, [person], files, at=at)


def fill_folder(path, hand_ins, content):
    """One folder a student, in which each new file takes the place of the last."""
    shutil.rmtree(path, ignore_errors=True)
    latest = latest_of_each(hand_ins)
    lms.write_entries(path, {f"{h.student}/{h.work.filename}": content(h) for h in latest})
    return Download(path, tuple(latest))


def save_file(folder, hand_in, content):
    """An e-mailed file, or a stranger's, whose name does not say whose it is."""
    lms.write_entries(folder, {hand_in.work.filename: content(hand_in)})
    options = ("--student", hand_in.student) if hand_in.channel == "email" else ()
    return Download(folder / hand_in.work.filename, (hand_in,), options)


def write_worksheet(path, people, hand_ins, points):
    """Moodle's grading worksheet, with the time of each student's latest hand-in there."""
    times = {each.student: each.at for each in latest_of_each(hand_ins)}
    return lms.write_worksheet(path, people, times, points=points)


def scores_in_worksheet(path, people):
    ids = {f"Participant {person.participant()}": person.number for person in people}
    return {ids[row["Identifier"]]: float(row["Grade"]) for row in read_table(path) if row["Grade"]}
