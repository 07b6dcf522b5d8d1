"""How each system names the files of its download."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo

from biograde.autograder.disk import MB
from biograde.autograder.intake.bundle import Bundle, Sender
from biograde.autograder.intake.entries import READ_ERRORS, Entry
from biograde.autograder.intake.gradescope import read_metadata
from biograde.autograder.lms.directory import ANY, CANVAS, EMAIL, LOGIN, NUMBER, PARTICIPANT, folded
from biograde.autograder.lms.times import parse_time
from biograde.autograder.tables import decode

Group = Sequence[tuple[re.Match[str], Entry]]


@dataclass(frozen=True)
class Download:
    root: str
    """The folders that wrap the download, with a final slash."""
    entries: Sequence[Entry]
    zone: tzinfo

    def groups(self, pattern: re.Pattern[str]) -> dict[str, Group]:
        """The entries that fit, by the pattern's group `key`."""
        groups = defaultdict(list)
        for entry in self.entries:
            if found := pattern.fullmatch(entry.path, len(self.root)):
                groups[found["key"]].append((found, entry))
        return dict(groups)


_CANVAS = re.compile(
    r"(?P<key>(?:LATE_)?(?P<anonymous>anon_[A-Za-z0-9]{5})"
    # A date in a file's name, as in otter's zips, is not a pair of ids.
    r"|(?P<name>[^/ .]*?)(?:_LATE|_late)?_(?!\d{4}_\d\d_\d\d(?!\d))(?P<user>[1-9]\d*))"
    r"_(?:(?P<upload>[1-9]\d{0,17})_(?P<file>.+)|(?:text|link)\.html)"
)
_CANVAS_REPEAT = re.compile(r"^([^.]*?)-(?:\d+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.")
_MOODLE = re.compile(
    r"(?P<key>(?P<name>[^/]*?)(?:_(?P<number>\d+))?)"
    r"_assignsubmission_(?P<plugin>[a-z]+)(?:_?/|_)(?P<file>.+)"
)
_ZIP_TICK = timedelta(seconds=2)
_BLACKBOARD = re.compile(
    r"(?P<key>(?P<who>[^/]+?_[^/]+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5}))(?:\.txt|_(?P<file>.+))"
)
_IN_FIELD = r"(?:(?!- )[^/])"
_BRIGHTSPACE = re.compile(
    r"(?P<key>(?P<account>\d+-\d+ - (?P<who>[^/]+?)) ?- "
    # A date in any language has two runs of digits, and a student number has one.
    rf"(?P<time>(?={_IN_FIELD}*?\d(?:(?!\d){_IN_FIELD})+\d){_IN_FIELD}+?))(?:/| - )(?P<file>.+)"
)
_STUDENT_NUMBER = re.compile(r"\b[A-Za-z]{0,3}\d{5,}[A-Za-z]?\b")
_GRADESCOPE = re.compile(r"(?P<key>submission_\d+)/(?P<file>.+)")
GRADESCOPE_METADATA = "submission_metadata.yml"


def canvas(download: Download) -> Iterator[Bundle]:
    groups = download.groups(_CANVAS).items()
    for key, group in ((key, each) for key, files in groups for each in _canvas_attempts(files)):
        first = group[0][0]
        uploads = [(found["file"] or "text.html", entry) for found, entry in group]
        # Canvas numbers a repeated file name, but the notebook still asks for the plain one.
        plain = {_CANVAS_REPEAT.sub(r"\1.", name): entry for name, entry in uploads}
        given = {name for name, _ in uploads}
        uploads += [
            (name, entry)
            for name, entry in plain.items()
            if name not in given and not name.endswith((".ipynb", ".zip"))
        ]
        upload = max((int(found["upload"]) for found, _ in group if found["upload"]), default=None)
        # Feedback takes the name of the file that it answers, so it answers the notebook.
        work = (found["upload"] for found, _ in group if _is_canvas_work(found))
        yield Bundle(
            download.root + key,
            uploads,
            [Sender(first["name"], {CANVAS: first["user"]})] if first["user"] else [],
            account=first["user"] or first["anonymous"],
            late=bool(re.search(r"^LATE_anon|_(LATE|late)_\d+$", key)),
            lms="canvas",
            lms_key=f"{key}_{max(map(int, work), default=upload)}" if upload else "",
            upload=upload,
        )


def _is_canvas_work(found: re.Match[str]) -> bool:
    return (found["file"] or "").lower().endswith((".ipynb", ".zip"))


def _canvas_attempts(group: Group) -> Iterator[Group]:
    """Two downloads that were unzipped into one folder hold two uploads of the same notebook."""
    files: dict[str, tuple[re.Match[str], Entry]] = {}
    for found, entry in sorted(group, key=lambda each: int(each[0]["upload"] or 0)):
        name = (
            _CANVAS_REPEAT.sub(r"\1.", found["file"] or "")
            if _is_canvas_work(found)
            else entry.path
        )
        if name in files:
            yield list(files.values())
        files[name] = found, entry
    yield list(files.values())


def moodle(download: Download) -> Iterator[Bundle]:
    groups = download.groups(_MOODLE)
    times = _moodle_times(groups, download.zone)
    taken_after = max(times.values(), default=None)
    for key, group in groups.items():
        name, number = group[0][0].group("name", "number")
        yield Bundle(
            download.root + key,
            _uploads(group),
            [Sender(name, {PARTICIPANT: number} if number else {})],
            account=number or key,  # The name changes when blind marking ends.
            submitted_at=times.get(key),
            lms="moodle",
            lms_key=key,
            taken_after=taken_after,
        )


def _moodle_times(groups: Mapping[str, Group], zone: tzinfo) -> dict[str, datetime]:
    """Each sender's latest upload, unless the times are those of zipping the download again."""
    times = {}
    for key, group in groups.items():
        # Only uploads are stored files. Typed text becomes a file when the download is made.
        uploads = [entry for found, entry in group if found["plugin"] == "file"]
        if known := [entry.modified for entry in uploads if entry.modified]:
            times[key] = known
    every = [time for known in times.values() for time in known]
    if len(times) > 1 and max(every) - min(every) <= _ZIP_TICK:
        return {}
    return {key: max(known).replace(tzinfo=zone) for key, known in times.items()}


def blackboard(download: Download) -> Iterator[Bundle]:
    groups = download.groups(_BLACKBOARD)
    # Title and username may both hold underscores. Without a receipt, the title is what all share.
    everyone = [group[0][0]["who"] for group in groups.values()]
    title = os.path.commonprefix(everyone).rpartition("_")[0]  # noqa: RUF071
    for key, group in groups.items():
        first = group[0][0]
        records = [entry for found, entry in group if not found["file"]]
        receipt = _record(records)
        sender = Sender("", {LOGIN: first["who"].removeprefix(title + "_")})
        if named := re.match(r".{1,20}?: *(.{0,200}?)(?: \(([^()\n]+)\))? *\r?\n", receipt):
            login = named[2] if named[2] and first["who"].endswith(named[2]) else None
            sender = Sender(named[1], {LOGIN: login} if login else sender.identifiers)
        listed = re.findall(r"(?m)^\s?Original filename: (.*?)\r?\n\s*Filename: (.*?)\r?$", receipt)
        original = {stored: name for name, stored in listed}
        yield Bundle(
            download.root + key,
            [(original.get(f"{key}_{name}", name), entry) for name, entry in _uploads(group)],
            [sender],
            account=sender.identifiers[LOGIN],
            records=records,
            submitted_at=parse_time(
                "{}-{}-{} {}:{}:{}".format(*first["time"].split("-")), download.zone
            ),
            lms="blackboard",
            lms_key=key,
        )


def brightspace(download: Download) -> Iterator[Bundle]:
    for key, group in download.groups(_BRIGHTSPACE).items():
        first = group[0][0]
        number = _STUDENT_NUMBER.search(first["who"])
        name = _STUDENT_NUMBER.sub("", first["who"]).strip(" -")
        yield Bundle(
            download.root + key,
            _uploads(group),
            [Sender(name, {NUMBER: number[0]} if number else {})],
            account=first["account"],
            submitted_at=parse_time(first["time"], download.zone),
            lms="brightspace",
            lms_key=key,
        )


def gradescope(download: Download) -> Iterator[Bundle]:
    groups = download.groups(_GRADESCOPE)
    metadata = {}
    for entry in download.entries:
        if entry.path == download.root + GRADESCOPE_METADATA:
            metadata = read_metadata(entry)
    for key, group in groups.items():
        created, submitters = metadata.get(key, ("", []))
        senders = [_submitter(submitter) for submitter in submitters]
        # Each new submission has a new folder, so only its submitters are the same next time.
        people = (s.identifiers.get(EMAIL) or s.identifiers.get(NUMBER) or s.name for s in senders)
        yield Bundle(
            download.root + key,
            _uploads(group),
            senders,
            account=" ".join(sorted(map(folded, people))),
            submitted_at=parse_time(created, download.zone),
            lms="gradescope",
            lms_key=key,
        )


def nbgrader(download: Download, assignment: str) -> Iterator[Bundle]:
    pattern = re.compile(rf"(?P<key>[^/]+)/(?i:{re.escape(assignment)})/(?P<file>.+)")
    for key, group in download.groups(pattern).items():
        records = [entry for found, entry in group if found["file"] == "timestamp.txt"]
        yield Bundle(
            f"{download.root}{key}/{assignment}",
            [(name, entry) for name, entry in _uploads(group) if name != "timestamp.txt"],
            [Sender("", {ANY: key})],
            account=key,
            records=records,
            submitted_at=parse_time(_record(records), download.zone, unstated=UTC),
            lms="nbgrader",
        )


SYSTEMS: Mapping[re.Pattern[str], Callable[[Download], Iterator[Bundle]]] = {
    _MOODLE: moodle,
    _BRIGHTSPACE: brightspace,
    _BLACKBOARD: blackboard,
    _GRADESCOPE: gradescope,
    _CANVAS: canvas,
}
"""The most distinctive naming first, since a student's own file name can resemble the last."""


def _uploads(group: Group) -> list[tuple[str, Entry]]:
    return [(found["file"], entry) for found, entry in group if found["file"]]


def _submitter(fields: Mapping[str, str]) -> Sender:
    given = {NUMBER: fields.get("sid", ""), EMAIL: fields.get("email", "")}
    return Sender(fields.get("name", ""), {kind: text for kind, text in given.items() if text})


def _record(entries: Sequence[Entry]) -> str:
    try:
        return decode(entries[0].read()).text if entries and entries[0].size < MB else ""
    except READ_ERRORS:
        return ""
