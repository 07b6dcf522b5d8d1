import zipfile

import pytest

from biograde.autograder.errors import InputError
from biograde.autograder.lms.archives import FeedbackFile, write_feedback_zip
from biograde.autograder.student import Student

ANN = Student("a", "Ann_B/C Lee", identifiers={"moodle_participant": "7", "login": "alee"})
BO = Student("b", "Bo Ek")


@pytest.mark.parametrize(
    ("lms", "key", "names"),
    [
        ("canvas", "leeann_LATE_48_99", ["leeann_LATE_48_99_f.html"]),
        ("moodle", "Ann Lee_8", ["Ann Lee_8_assignsubmission_file_/f.html"]),
        ("moodle", "", ["Ann B C Lee_7_assignsubmission_file_/f.html"]),
        (
            "brightspace",
            "1-2 - Ann - Feb 3, 2026 914 PM",
            ["1-2 - Ann - Feb 3, 2026 914 PM - f.html"],
        ),
        ("blackboard", "", ["alee_f.html", "b_f.html"]),
        ("gradescope", "", ["a/f.html", "b/f.html"]),
    ],
)
def test_names(tmp_path, lms, key, names):
    entries = [FeedbackFile(ANN, key, "f.html", b"Ann"), FeedbackFile(BO, "", "f.html", b"Bo")]
    left_out = write_feedback_zip(tmp_path / "f.zip", lms, entries)
    with zipfile.ZipFile(tmp_path / "f.zip") as archive:
        assert (archive.namelist(), archive.read(names[0])) == (names, b"Ann")
    assert left_out == [ANN, BO][len(names) :]


@pytest.mark.parametrize(
    ("lms", "key", "by_roster", "placed"),
    [
        ("moodle", "", False, False),
        ("moodle", "Team A_1", False, True),
        ("moodle", "Default group", True, False),
        ("blackboard", "", False, False),
    ],
)
def test_the_roster_does_not_stand_in_for_a_key(tmp_path, lms, key, by_roster, placed):
    entry = FeedbackFile(ANN, key, "f.html", b"", by_roster)
    assert write_feedback_zip(tmp_path / "f.zip", lms, [entry]) == ([] if placed else [ANN])


def test_an_unknown_system(tmp_path):
    with pytest.raises(InputError, match="Did you mean 'moodle'"):
        write_feedback_zip(tmp_path / "f.zip", "modle", [])
