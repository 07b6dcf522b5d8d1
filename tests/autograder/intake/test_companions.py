"""A notebook finds its other files, whatever a browser or an LMS has made of their names."""

import pytest

from biograde.autograder.intake.companions import renamed

UUID = "3f2b8c1e-9d4a-4e6f-8a7b-0c1d2e3f4a5b"


@pytest.mark.parametrize(
    ("code", "handed_in", "asked_for"),
    [
        ("import helper", f"helper-{UUID}.py", "helper.py"),
        ("import os, helper as h", f"helper-2-{UUID}.py", "helper.py"),
        ("from helper import f", "helper (1).py", "helper.py"),
        ("from helper import f", "helper-Copy1.py", "helper.py"),
        ("from lib.helper import f", "helper.py", "lib/helper.py"),
        ("%run -i helper", "helper.py.txt", "helper.py"),
        ("open('data/My table.csv')", "my%20table(2).CSV", "data/My table.csv"),
        ("open('./reads.fa.gz')", "reads-1.fa.gz", "reads.fa.gz"),
        ("open('week-1.csv')", "week-1-1.csv", "week-1.csv"),
    ],
)
def test_a_renamed_file_is_found(code, handed_in, asked_for):
    assert renamed([code], {handed_in: b""}) == {asked_for: handed_in}


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("import helper", ["helper.py", "helper (1).py"]),
        ("import Bio", ["bio.py"]),
        ("import tqdm", ["notes/tqdm.py"]),
        ("import stats, scipy.stats", ["stats.py"]),
        ("open('run-1.csv'); open('run.csv', 'w')", ["run-1.csv"]),
        ("open('../a.csv'); open('/home/a.csv')", ["a.csv"]),
    ],
)
def test_no_file_takes_a_name_that_is_not_its_own(code, files):
    assert renamed([code], dict.fromkeys(files, b"")) == {}


def test_the_latest_copy_is_used_and_may_import_another():
    files = {"a (9).py": b"", "a (10).py": b"import b", "b-1.py": b""}
    assert renamed(["import a"], files) == {"a.py": "a (10).py", "b.py": "b-1.py"}
