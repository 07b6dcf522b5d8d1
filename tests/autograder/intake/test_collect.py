from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from support.lms import (
    SUBMITTED,
    SYSTEMS,
    Dated,
    default_time,
    download_entries,
    handout,
    simulated_class,
    write_entries,
    write_gradebook,
    zipped,
)

from biograde.autograder.errors import InputError
from biograde.autograder.intake import collect as collect_module
from biograde.autograder.intake.collect import collect, read_folder
from biograde.autograder.intake.model import HandIn
from biograde.autograder.lms.roster import read_roster
from biograde.autograder.notebook.recognising import expect
from biograde.autograder.student import Student

ZONE = ZoneInfo("America/New_York")
PEOPLE = simulated_class(12)
CODES = {id: f"v-{i:012}" for i, id in enumerate(["ann", "bo", "mei1", "mei2"])}
ROSTER = [
    Student("ann", "Ann Lee", "ann@x.edu", {"canvas_id": "11", "moodle_participant": "1"}),
    Student("bo", "Bo Ek", "bo@x.edu", {"canvas_id": "12", "moodle_participant": "2"}),
    Student("mei1", "Mei Tanaka"),
    Student("mei2", "Mei Tanaka"),
]
EXPECTED = expect("ps3", ["sites"], ROSTER, {code: id for id, code in CODES.items()}, ZONE)


def work(owner, answer=1):
    return handout(CODES.get(owner, ""), {"sites": f"sites = {answer}"})


def attempts(path, entries, expected=EXPECTED):
    items = list(collect(write_entries(path, entries), expected))
    paths = [p for item in items for p in (item.paths if isinstance(item, HandIn) else [item.path])]
    assert sorted(paths) == sorted(entries)
    return [item for item in items if isinstance(item, HandIn)]


@pytest.mark.parametrize("form", ["download.zip", "unpacked"])
@pytest.mark.parametrize("plain", [True, False])
@pytest.mark.parametrize("system", [*SYSTEMS, "nbgrader", "folders"])
def test_every_layout(tmp_path, system, plain, form):
    listed = "plain" if plain else system if system in SYSTEMS else "canvas"
    roster = read_roster(write_gradebook(tmp_path / "roster.csv", listed, PEOPLE))
    variants = {f"v-{p.serial:012}": p.number for p in PEOPLE}
    files = {
        id: {"ps3 (2).ipynb": handout(code, {"sites": f"sites = '{id}'"}), "my_data.csv": b"1"}
        for code, id in list(variants.items())[1:]
    }
    files[PEOPLE[1].number] = {
        "ps3_2026_11_03T21_14_09_123456.zip": zipped(files[PEOPLE[1].number])
    }
    entries = download_entries(system, PEOPLE, files) | {"__MACOSX/._x": b""}
    found = attempts(tmp_path / form, entries, expect("ps3", ["sites"], roster, variants, ZONE))
    assert {attempt.student: attempt.files for attempt in found} == files
    zone = {"blackboard": ZONE, "brightspace": ZONE, "gradescope": UTC, "nbgrader": UTC}.get(system)
    if (system, form) == ("moodle", "download.zip"):
        zone = ZONE
    times = {p.number: zone and default_time(p).replace(tzinfo=zone) for p in PEOPLE}
    for attempt in found:
        assert attempt.work.cells[3].source == f"sites = '{attempt.student}'"
        assert attempt.work.files == {"my_data.csv": b"1"}
        assert attempt.submitted_at == times[attempt.student]
        assert attempt.time_unknown == ((system, form) == ("moodle", "unpacked"))
        assert not attempt.team
    assert len({attempt.account for attempt in found}) == (1 if system == "folders" else len(found))


MOODLE = "{}_assignsubmission_file/a.ipynb".format
BRIGHTSPACE = "{} - Feb 3, 2026 914 PM - a.ipynb".format


@pytest.mark.parametrize(
    "cases",
    [
        # An identifier, or a name that the LMS vouches for, beats a classmate's variant code.
        [("leeann_11_5_a.ipynb", "bo", "ann"), ("ekbo_LATE_12_6_a.ipynb", "bo", "bo")],
        [(BRIGHTSPACE("1-7 - Ann Lee"), "bo", "ann")],
        [("ann/a.ipynb", "bo", "ann"), ("x/a.ipynb", "mei1", "mei1"), ("y/a.ipynb", "ann", None)],
        # Someone who is not on the roster gets no student's place.
        [("zeddi_13_5_a.ipynb", "ann", None), ("leeann_14_6_a.ipynb", "", None)],
        [(BRIGHTSPACE("1-7 - Ann Lee"), "ann", "ann"), (BRIGHTSPACE("2-7 - Ann Lee"), "", None)],
        [("anon_k3Xp9_5_a.ipynb", "bo", "bo"), ("LATE_anon_Zq81b_6_a.ipynb", "", None)],
        # Namesakes.
        [(BRIGHTSPACE("1-7 - Mei Tanaka"), "mei2", "mei2")],
        [(BRIGHTSPACE(f"{n}-7 - Mei Tanaka"), "mei2", None) for n in (1, 2)],
        [
            (BRIGHTSPACE("1-7 - Mei Tanaka"), "bo", None),
            (BRIGHTSPACE("2-7 - Mei Tanaka"), "", None),
        ],
        # Moodle's numbers may be those of another assignment, or of a team.
        [(MOODLE("Ann Lee_2"), "", "ann"), (MOODLE("Lab Team_1"), "", None)],
        [(MOODLE("Participant_1"), "", "ann"), (MOODLE("Participant_2"), "mei1", None)],
        [
            ("Bo Ek_2_assignsubmission_file_/a", "", "bo"),
            ("A_1_assignsubmission_file_a", "", "ann"),
        ],
        # Loose files, and wrapping folders.
        [("ps3-ann.ipynb", "", "ann"), ("Bo Ek.ipynb", "", "bo"), ("ps3.ipynb", "mei1", "mei1")],
        [("x/ps3/ann/ps3.ipynb", "", "ann"), ("x/ps3/bo/ps3.ipynb", "", "bo")],
        [("Lab_1_bo_attempt_2026-02-03-21-14-09_a.ipynb", "", "bo"), ("ann.ipynb", "", "ann")],
    ],
)
def test_whose_it_is(tmp_path, cases):
    found = attempts(tmp_path / "d", {path: work(owner) for path, owner, _ in cases})
    assert {a.paths[0]: a.student for a in found} == {path: student for path, _, student in cases}
    assert all(attempt.note for attempt in found)


def test_canvas_details(tmp_path):
    entries = {"leeann_LATE_11_5_a-1.ipynb": work("ann"), "leeann_LATE_11_4_lib-2.py": b"x = 1"}
    ann, bo = attempts(tmp_path / "d.zip", entries | {"team3_12_6_a.ipynb": work("bo")})
    assert (ann.late, ann.lms, ann.lms_key) == (True, "canvas", "leeann_LATE_11_5")
    assert ann.work.files["lib.py"] == b"x = 1"
    assert (bo.student, bo.late, "group" in bo.note) == ("bo", False, True)


def test_a_canvas_account_outlasts_lateness_and_uploads_compare_as_numbers(tmp_path):
    helper = "leeann_11_999_lib-0b1c2d3e-aaaa-4bbb-8ccc-0123456789ab.py"
    entries = {helper: b"x = 1", "leeann_11_1000_a.ipynb": work("ann")}
    entries |= {"leeannie_LATE_11_1001_a.ipynb": work("ann")}
    entries |= {"anon_k3Xp9_7_a.ipynb": work("bo"), "LATE_anon_k3Xp9_8_a.ipynb": work("bo")}
    found = sorted(attempts(tmp_path / "d.zip", entries), key=lambda attempt: attempt.upload)
    assert [(a.student, a.account, a.upload, a.sure, a.team) for a in found] == [
        ("bo", "anon_k3Xp9", 7, False, False),
        ("bo", "anon_k3Xp9", 8, False, False),
        ("ann", "11", 1000, True, False),
        ("ann", "11", 1001, True, False),
    ]
    assert found[2].work.files["lib.py"] == b"x = 1"


@pytest.mark.parametrize(
    "cases",
    [
        [(MOODLE("Default group"), "ann", True), (MOODLE("Pandas_1"), "bo", True)],
        [(MOODLE("Pandas_2"), "ann", True), (MOODLE("Otters_1"), "bo", True)],
        [(MOODLE("Team A_2"), "ann", True)],
        [(MOODLE("Participant_8"), "ann", False), (MOODLE("Participant_9"), "bo", False)],
        [(MOODLE("Ann Lee_8"), "ann", False), (MOODLE("Robert Ek_9"), "bo", False)],
        [("pandas_11_5_a.ipynb", "ann", True), ("ekrobert_12_6_a.ipynb", "bo", False)],
        [(BRIGHTSPACE("1-7 - Group 2"), "ann", True)],
    ],
)
def test_teams(tmp_path, cases):
    found = attempts(tmp_path / "d", {path: work(owner) for path, owner, _ in cases})
    assert {(a.paths[0], a.student, a.team) for a in found} == set(cases)


def test_moodle_gives_each_students_latest_upload(tmp_path):
    hours = [SUBMITTED + timedelta(hours=hours) for hours in range(4)]
    entries = {
        MOODLE("Ann Lee_1"): Dated(work("ann"), hours[0]),
        "Ann Lee_1_assignsubmission_file/x.csv": Dated(b"1", hours[1]),
        "Ann Lee_1_assignsubmission_onlinetext/onlinetext.html": Dated(b"Hi", hours[3]),
        MOODLE("Bo Ek_2"): Dated(work("bo"), hours[2]),
    }
    ann, bo = attempts(tmp_path / "d.zip", entries)
    local = [time.replace(tzinfo=ZONE) for time in hours]
    assert (ann.submitted_at, bo.submitted_at, ann.taken_after) == (local[1], local[2], local[2])


@pytest.mark.parametrize(
    ("times", "known"),
    [
        ([SUBMITTED], True),
        ([SUBMITTED, SUBMITTED + timedelta(seconds=4)], True),
        ([SUBMITTED, SUBMITTED + timedelta(seconds=2)], False),
        ([datetime(1980, 1, 1)], False),
    ],
)
def test_the_times_of_zipping_again_are_not_moodles(tmp_path, times, known):
    entries = {MOODLE(f"Participant_{n}"): Dated(work(""), time) for n, time in enumerate(times)}
    found = attempts(tmp_path / "d.zip", entries)
    states = {(bool(a.submitted_at), bool(a.taken_after), not a.time_unknown) for a in found}
    assert states == {(known, known, known)}


@pytest.mark.parametrize(
    ("path", "student", "time"),
    [
        ("1-7 - Ann Lee - Feb 9, 2026 1205 AM/a.ipynb", "ann", "09 00:05"),
        ("1-7 - Ann Lee - 9 February 2026 2114/a.ipynb", "ann", "09 21:14"),
        ("1-7 - Ann Lee- Feb 9, 2026 914 AM - a - 1 2.ipynb", "ann", "09 09:14"),
        ("1-7 - Mei Tanaka 100000001- Feb 9, 2026 914 PM/a.ipynb", "100000001", "09 21:14"),
        ("1-7 - Mei Tanaka - 100000001 - Feb 9, 2026 914 PM/a.ipynb", "100000001", "09 21:14"),
        ("1-7 - N0123456 - Mei Tanaka- Feb 9, 2026 914 PM - a.ipynb", "N0123456", "09 21:14"),
        ("1-7 - Ann Lee - 9 févr. 2026 21h14/a.ipynb", "ann", None),
        ("ps3_ann_attempt_2026-13-45-21-14-09_a.ipynb", "ann", None),
        ("submitted/ann/ps3/a.ipynb", "ann", None),
        ("submission_1/a.ipynb", None, None),
    ],
)
def test_a_time_is_read_or_said_to_be_unknown(tmp_path, path, student, time):
    roster = [*ROSTER, Student("100000001", "Mei Tanaka"), Student("N0123456", "Mei Tanaka")]
    (found,) = attempts(tmp_path / "d", {path: work("")}, replace(EXPECTED, roster=roster))
    read = found.submitted_at and f"{found.submitted_at:%d %H:%M}"
    assert (found.student, read, found.time_unknown) == (student, time, time is None)


def test_every_file_of_a_student_is_theirs(tmp_path):
    entries = {
        "a.ipynb": work("ann", 1),
        "b_2026_02_03T21_14_09_123456.zip": zipped({"ps3.ipynb": work("ann", 2)}),
    }
    assert [(a.student, a.sure, a.work.exported) for a in attempts(tmp_path / "d", entries)] == [
        ("ann", False, ""),
        ("ann", False, "2026_02_03T21_14_09_123456"),
    ]


def test_a_folder_of_several_students_is_not_one_students(tmp_path):
    entries = {"lab/a.ipynb": work("ann"), "lab/b.ipynb": work("bo"), "mei1/a.ipynb": work("")}
    assert [a.student for a in attempts(tmp_path / "d", entries)] == [None, "mei1"]


def test_gradescope_groups_and_its_yaml(tmp_path):
    metadata = b"""---
submission_1:
  :submitters:
  - {":name": Ann Lee, ":sid": , ":email": ANN@x.edu}
  - {":name": Bo Ek, ":email": bo@x.edu}
  :created_at: &1 2026-02-04 05:14:09.123456000 Z
  :results: {tests: [{name: a, tags: [b]}]}
submission_2:
  :submitters:
  - :sid: 0017
  :created_at: *1
"""
    entries = {"submission_1/a.ipynb": work("bo"), "submission_2/a.ipynb": work("")}
    entries["submission_metadata.yml"] = metadata
    expected = replace(EXPECTED, roster=[*ROSTER, Student("0017", "Di")])
    group, single = attempts(tmp_path / "d", entries, expected)
    assert (group.student, "Ann Lee, Bo Ek" in group.note) == ("bo", True)
    assert (group.team, single.team, single.student, single.account) == (
        True,
        False,
        "0017",
        "0017",
    )
    assert single.submitted_at == datetime(2026, 2, 4, 5, 14, 9, 123456, UTC)
    with pytest.raises(InputError, match="not valid YAML"):
        attempts(tmp_path / "d", entries | {"submission_metadata.yml": b"a: ["})


@pytest.mark.parametrize(
    "time", ["03 21:14:09.5 America/Los_Angeles", "04 00:14:09.5 EST", "04 05:14:09.5"]
)
def test_nbgrader_gives_only_this_assignment(tmp_path, time):
    entries = {"ann/ps3/a.ipynb": work(""), "ann/ps2/a.ipynb": work(""), "bo/ps2/a.ipynb": work("")}
    entries["ann/ps3/timestamp.txt"] = f"2026-02-{time}\n".encode()
    (ann,) = attempts(tmp_path / "submitted", entries)
    assert ann.submitted_at == datetime(2026, 2, 4, 5, 14, 9, 500_000, UTC)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("ps3.ipynb", work("ann")),
        ("ann.py", b"sites = 1"),
        ("leeann_11_5_ps3.ipynb", work("")),
        ("ps3.zip", zipped({"ps3.ipynb": work("ann"), "lib.py": b"", "__zip_filename__": b""})),
        ("ps3.zip", zipped({"w/ps3.ipynb": work("ann"), "w/old.ipynb": handout(CODES["ann"])})),
    ],
    ids=["notebook", "script", "canvas", "otter", "zip"],
)
def test_one_file(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    (attempt,) = collect(tmp_path / name, EXPECTED)
    assert (attempt.student, attempt.paths, attempt.work.answered) == ("ann", [name], 1)


def test_one_students_folder(tmp_path):
    (attempt,) = attempts(tmp_path / "ann", {"a.ipynb": work(""), "x.csv": b"1"})
    assert (attempt.student, attempt.work.files) == ("ann", {"x.csv": b"1"})


def test_links_and_climbing_paths_are_ignored(tmp_path):
    write_entries(tmp_path / "elsewhere", {"a.ipynb": work("ann")})
    folder = write_entries(tmp_path / "d", {"bo/a.ipynb": work("bo")})
    (folder / "ann").symlink_to(tmp_path / "elsewhere")
    (folder / "bo/b.ipynb").symlink_to(tmp_path / "elsewhere/a.ipynb")
    *links, bo = collect(folder, EXPECTED)
    assert ([link.path for link in links], list(bo.files)) == (["ann", "bo/b.ipynb"], ["a.ipynb"])
    assert read_folder(folder / "bo", EXPECTED) == {"a.ipynb": work("bo")}
    entries = {"bo/a.ipynb": work("bo"), "bo/../ann/a.ipynb": work("ann")}
    assert [attempt.student for attempt in attempts(tmp_path / "d.zip", entries)] == ["bo"]


def test_one_students_bad_file_is_only_their_result(tmp_path, monkeypatch):
    monkeypatch.setattr(collect_module, "MAX_ATTEMPT_BYTES", 10**5)
    entries = {"ann/a.ipynb": work("ann"), "bo/a.ipynb": bytes(10**6), "mei1/a.ipynb": work("")}
    data = bytearray(zipped(entries))
    data[100] ^= 0xFF
    (tmp_path / "d.zip").write_bytes(data)
    ann, bo, mei = (attempt.work.unreadable for attempt in collect(tmp_path / "d.zip", EXPECTED))
    assert ("cannot be read" in ann, "more than 100 MB" in bo, mei) == (True, True, None)


def test_bad_downloads_are_refused_before_the_first_item(tmp_path, monkeypatch):
    monkeypatch.setattr(collect_module, "MAX_ENTRIES", 2)
    (tmp_path / "cut.zip").write_bytes(zipped({"ann/a": b""})[:-30])
    write_entries(tmp_path / "many", dict.fromkeys("abc", b""))
    write_entries(tmp_path / "many.zip", {str(n): b"" for n in range(50)})
    causes = {
        "cut.zip": "not a zip",
        "no": "No such",
        "many": "more than 2",
        "many.zip": "too many",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            next(collect(tmp_path / name, EXPECTED))
