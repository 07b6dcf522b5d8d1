import base64
import json
import zipfile

import nbformat
import numpy as np
import pytest
from support.classroom import AUTOMATIC_POINTS, Classroom, biograde, cell, right_answers

from biograde import Problem
from biograde.autograder.gradebook.opening import open_gradebook
from biograde.autograder.notebook.writing import with_answers


def data_of(room, id):
    return [
        c["source"].partition("\n")[2]
        for c in room.handout(id)["cells"]
        if c["id"].endswith("-data")
    ]


@pytest.mark.slow
def test_independent_solutions_get_full_marks_on_200_variants(tmp_path):
    room = Classroom(tmp_path / "c", 200)
    for id in room.ids:
        room.hand_in(id, room.solved(id))
    room.grade()
    assert {float(row["total"]) for row in room.grades().values()} == {AUTOMATIC_POINTS}
    assert len({data for id in room.ids for data in data_of(room, id)}) == 600


def test_a_handout_is_valid_and_says_nothing_private(tmp_path):
    room = Classroom(tmp_path / "c", ["zelda"])
    notebook = room.handout("zelda")
    nbformat.validate(notebook)
    setup = cell(notebook, "setup")["source"]
    (tmp_path / "readers.zip").write_bytes(
        base64.b64decode(setup.split('b64decode("')[1].split('"')[0])
    )
    with zipfile.ZipFile(tmp_path / "readers.zip") as readers:
        everything = json.dumps(notebook) + "".join(
            readers.read(n).decode() for n in readers.namelist()
        )
    assert "biograde" not in everything.lower() and "zelda" not in everything


@pytest.mark.slow
def test_newcomers_are_added_and_no_data_changes_silently(tmp_path):
    room = Classroom(tmp_path / "c", ["a", "b"])
    held = data_of(room, "a")
    assert "1 new student" in room.release(["b", "c", "a"])
    assert data_of(room, "a") == held != data_of(room, "c")

    room.edit("taxa = 5", "taxa = 6")
    assert "--redraw" in room.release(["d"], fails=True)
    assert not (room.root / "handouts/ps3/d").exists()
    room.release(["d"], "--redraw")
    assert all(new != old for new, old in zip(data_of(room, "a"), held, strict=True))
    room.hand_in("a", room.solved("a"))
    room.grade()
    assert room.total("a") == AUTOMATIC_POINTS
    assert "work was handed in" in room.release(["a"], "--redraw", fails=True)


def test_a_new_term_has_the_same_settings_and_new_data(tmp_path):
    old = Classroom(tmp_path / "old", ["a"], "attempts = 3")
    biograde(tmp_path, "init", "new", "--from", "old")
    biograde(tmp_path / "new", "release", "ps3", "--roster", old.root / "roster.csv")
    held, old.root = data_of(old, "a"), tmp_path / "new"
    assert not set(held) & set(data_of(old, "a"))
    assert "attempts = 3" in (old.root / "assignments/ps3.toml").read_text()


def test_the_original_data_and_a_problem_added_later(tmp_path):
    room = Classroom(tmp_path / "c", ["a", "b"], release=["--original"])
    assert data_of(room, "a") == data_of(room, "b")
    assert '"A": 16' in data_of(room, "a")[2]
    room.toml.write_text(room.toml.read_text() + '[[problems]]\nname = "coin_em"\n')
    assert "added after the release" in room.run("status", fails=True)
    held = data_of(room, "a")
    assert "gained coin_em" in room.run("release", "ps3")
    assert data_of(room, "a")[:3] == held and len(data_of(room, "a")) == 4


@pytest.mark.parametrize("sample", ["true", "false"])
@pytest.mark.slow
def test_an_instructors_own_chip(tmp_path, sample):
    rng = np.random.default_rng(0)
    level = rng.lognormal(5, 1, (300, 1))
    readings = level * (
        1 + 0.3 * rng.normal(size=(300, 9)) + np.outer(rng.normal(0, 0.3, 300), np.arange(9) > 3)
    )
    readings[5] = 7
    room = Classroom(tmp_path / "c", 0)
    lines = ["gene;" + ";".join(["Normal"] * 4 + ["Tumor"] * 5)]
    lines += [f"g{n};" + ";".join(f"{x:.2f}" for x in row) for n, row in enumerate(readings)]
    (room.root / "assignments/chip.csv").write_text("\n".join(lines[:6] + lines[7:]))
    room.toml.write_text(f'[[problems]]\nname = "markers"\ndata = "chip.csv"\nsample = {sample}\n')
    room.release(["a", "b"])
    assert (data_of(room, "a") == data_of(room, "b")) == (sample == "false")
    (room.root / "assignments/chip.csv").unlink()
    room.hand_in("a", with_answers(room.handout("a"), right_answers(["markers"])))
    room.grade()
    assert room.total("a") == 13


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("title =", "titel =", "Did you mean 'title'?"),
        ('"markers"', '"marker"', "Did you mean 'markers'?"),
        ("genes = 20", "gene = 20", "Did you mean 'genes'?"),
        ("genes = 20", 'genes = "20"', "genes must be a value like 20"),
        ("genes = 20", "genes = 2", "at least six genes"),
        ("sizes = { people", "size = { people", "Did you mean 'sizes'?"),
        ("abo_em = 4", "abo_en = 4", "Did you mean 'abo_em'?"),
        ("abo_em = 4", "abo_em = -1", ">= 0"),
        ("people = 120 }", "people = 120 }\nprecision.abo_em.place = 2", "Did you mean 'places'?"),
        ("taxa = 5 }", "taxa = 5 }\nprecision.is_metric.places = 2", "is_metric has no precision"),
        ("people = 120 }", "people = 120 }\ndue = 2027-01-01", "belongs at the top"),
        ("people = 120 }", "people = 120 }\n[limits]\nmemory = 9", "Did you mean 'memory_mb'?"),
        ("people = 120 }", "people = ", "line"),
        ("taxa = 5 }", "taxa = 5 }\nprompts.upgna = 'Go.'", "LINE: in phylogeny: unknown part"),
        ("taxa = 5 }", "taxa = 5 }\nprompts.upgma = '{{ n }}'", "LINE: the prompt of upgma"),
        ("taxa = 5 }", 'taxa = 5 }\nintro = "$\\\\alpha \\beta$"', "LINE: a backslash in intro"),
        ("genes = 20", "genes = 0", "LINE: in markers: genes must be"),
        ("genes = 20", "genes = 1000000000", "genes = 1000000000 is too large"),
    ],
)
def test_a_bad_setting_is_named_and_changes_nothing(tmp_path, old, new, message):
    room = Classroom(tmp_path / "c", 0)
    room.edit(old, new)
    line = room.toml.read_text().partition(new)[0].count("\n") + new.count("\n") + 1
    assert message.replace("LINE", f"ps3.toml, line {line}") in room.release(["a"], fails=True)
    book = open_gradebook(room.root / "gradebook.sqlite")
    assert book.connection.execute("SELECT count(*) FROM enrolment").fetchone() == (0,)
    book.close()
    assert not (room.root / "handouts").exists()


def test_a_part_that_is_left_out_is_still_explained_where_it_is_needed(tmp_path):
    room = Classroom(tmp_path / "c", 0)
    room.toml.write_text('[[problems]]\nname = "markers"\nparts = ["sample_classes"]\n')
    room.release(["a"])
    question = cell(room.handout("a"), "sample_classes-prompt")["source"]
    assert question.index("$$S = ") < question.index("three genes") < question.index("vote")


@pytest.mark.slow
def test_a_clock_like_matrix_can_be_sampled(tmp_path):
    room = Classroom(tmp_path / "c", 0)
    rows = [",".join([f"t{i}", *(str(0.01 * i) for _ in range(i))]) for i in range(7)]
    (room.root / "assignments/d.csv").write_text("\n".join(rows))
    room.toml.write_text('[[problems]]\nname = "phylogeny"\ndata = "d.csv"\nsample = true\n')
    assert "30 new students" in room.release([f"s{n}" for n in range(30)])


def test_a_new_size_in_a_built_in_problem_keeps_no_newcomer_out(tmp_path, monkeypatch):
    room = Classroom(tmp_path / "c", ["a"])
    sizes = Problem.sizes.fget
    monkeypatch.setattr(Problem, "sizes", property(lambda self: sizes(self) | {"added": 1}))
    assert "1 new student" in room.release(["a", "b"])
    room.edit("taxa = 5", "taxa = 6")
    assert "--redraw" in room.release(["c"], fails=True)
