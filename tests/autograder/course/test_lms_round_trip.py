"""From each system's roster to its filled gradebook, in three commands."""

import json
import os
import zipfile

import pytest
from support import lms
from support.classroom import Classroom

from biograde.autograder.notebook.writing import with_answers

SIZE = int(os.environ.get("BIOGRADE_CLASS_SIZE", 40))


@pytest.mark.parametrize("system", lms.SYSTEMS)
@pytest.mark.slow
def test_three_commands(tmp_path, system):
    people, room = lms.simulated_class(SIZE), Classroom(tmp_path / "c", 0)
    book = tmp_path / "book.csv"
    lms.write_gradebook(book, system, people, points=22)
    room.run("release", "ps3", "--roster", book)

    ids = {path.name for path in (room.root / "handouts/ps3").iterdir()}
    files, expected = {}, {}
    scale = 1 if system == "gradescope" else 0.5  # its roster states no points
    for n, person in enumerate(people[:-1]):
        (id,) = ids & {person.number, person.login, person.email}
        notebook = room.solved(id)
        if n % 3 == 0:
            notebook = with_answers(notebook, {"abo_em": "", "upgma": ""})
        files[person.number] = {"ps3.ipynb": json.dumps(notebook).encode()}
        expected[person.number] = (32 if n % 3 == 0 else 40) * scale
    download = lms.write_download(tmp_path / "download.zip", system, people[:-1], files)
    assert "1 missing" in room.run("grade", "ps3", download)
    room.run("export", "ps3", "--into", book, "-o", "filled.csv", "--partial")
    assert lms.read_scores(room.root / "filled.csv", people) == expected

    with zipfile.ZipFile(download) as archive:
        assert {row["file"] for row in room.table("files.csv")} == set(archive.namelist())
    room.run("export", "ps3", "--feedback", "-o", "feedback.zip", "--partial")
    with zipfile.ZipFile(room.root / "feedback.zip") as archive:
        assert len(archive.namelist()) == SIZE - 1
    if system == "moodle":
        room.run("handouts", "ps3", "--moodle", "handouts.zip")
        with zipfile.ZipFile(room.root / "handouts.zip") as archive:
            assert len({archive.read(name) for name in archive.namelist()}) == SIZE
