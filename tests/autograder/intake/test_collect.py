from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from support.lms import (
    SUBMITTED,
    SYSTEMS,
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


def attempts(path, entries, expected=EXPECTED, assigned={}):  # noqa: B006
    items = list(collect(write_entries(path, entries), expected, assigned))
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
    for attempt in found:
        assert attempt.work.cells[3].source == f"sites = '{attempt.student}'"
        assert attempt.work.files == {"my_data.csv": b"1"}
        assert attempt.submitted_at == (zone and SUBMITTED.replace(tzinfo=zone))
        assert "group" not in attempt.note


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


def test_attempts_come_in_order_of_time(tmp_path):
    times = [
        "Feb 9, 2026 1205 AM",
        "Feb 9, 2026 914 AM",
        "9 February 2026 2114",
        "Feb 10, 2026 100 PM",
    ]
    entries = {f"1-7 - Ann Lee - {time}/a.ipynb": work("ann") for time in times}
    found = [f"{a.submitted_at:%d %H:%M}" for a in attempts(tmp_path / "d", entries)]
    assert found == ["09 00:05", "09 09:14", "09 21:14", "10 13:00"]


def test_without_times_otters_stamp_and_content_decide(tmp_path):
    entries = {
        "z.ipynb": handout(CODES["ann"]),
        "b_2026_02_03T21_14_09_123456.zip": zipped({"ps3.ipynb": work("ann", 1)}),
        "a_2026_02_04T08_00_00_000000.zip": zipped({"ps3.ipynb": work("ann", 2)}),
    }
    found = attempts(tmp_path / "d", entries)
    assert [(a.source, a.student) for a in found] == [(name, "ann") for name in entries]


def test_undecidable_rivals_wait_for_staff(tmp_path):
    entries = {"a.ipynb": work("ann", 1), "b.ipynb": work("ann", 2)}
    assert [a.student for a in attempts(tmp_path / "d", entries)] == [None, None]
    found = attempts(tmp_path / "d", entries, assigned={"a.ipynb": "ann"})
    assert {a.source: a.student for a in found} == {"a.ipynb": "ann", "b.ipynb": None}
    found = attempts(tmp_path / "d", entries, assigned=dict.fromkeys(entries, "ann"))
    assert [a.student for a in found] == ["ann", "ann"]
    with pytest.raises(InputError, match="unknown student 'an'"):
        attempts(tmp_path / "d", entries, assigned={"a.ipynb": "an"})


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
    assert (single.student, single.submitted_at) == ("0017", datetime(2026, 2, 4, 5, 14, 9, 0, UTC))
    with pytest.raises(InputError, match="not valid YAML"):
        attempts(tmp_path / "d", entries | {"submission_metadata.yml": b"a: ["})


def test_nbgrader_gives_only_this_assignment(tmp_path):
    entries = {"ann/ps3/a.ipynb": work(""), "ann/ps2/a.ipynb": work(""), "bo/ps2/a.ipynb": work("")}
    entries["ann/ps3/timestamp.txt"] = b"2026-02-03 21:14:09.5 America/Los_Angeles"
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
