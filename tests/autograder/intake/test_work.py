import ast
import inspect
import json
import random
import zipfile
from datetime import UTC

import nbformat
import pytest
from support.lms import handout, zipped

from biograde.autograder.intake import unpack
from biograde.autograder.intake.code import script_cells
from biograde.autograder.intake.work import choose_work
from biograde.autograder.notebook.recognising import expect

CODE = "v-0123456789ab"
EXPECTED = expect("ps3", ["sites", "distance", "jc"], [], {CODE: "a"}, UTC)
UNTOUCHED = handout(CODE)
DONE = handout(CODE, {"sites": "sites = {1, 2}  # é", "distance": "distance = 0.25"})


def choose(files):
    return choose_work(files, EXPECTED)


def sources(work):
    return [cell.source for cell in work.cells]


@pytest.mark.parametrize(
    ("source", "answered"),
    [
        ("sites = ...  # yours", 0),
        ("# sites = 1\nprint(sites == 1, 'sites = 2')", 0),
        ("x, sites = f()", 1),
        ("sites: set[int] = {1}", 1),
        ("%time x = 1; sites = x", 1),
        ("from helper import sites", 1),
        ("def jc(a, b):\n    ...\n\nprint(jc)", 0),
        ("def jc(a, b):\n    '''Doc.'''\n    ...\n    return 1", 1),
        ("def jc(a, b):\n    return 1", 1),
    ],
)
def test_what_counts_as_an_answer(source, answered):
    work = choose({"ps3.ipynb": handout(CODE, {"sites": source})})
    assert (work.answered, work.unreadable) == (answered, None)


@pytest.mark.parametrize("name", ["ps3 (2).ipynb", "a.ipynb.json", "答案", "ps3.txt"])
def test_work_is_chosen_by_content(name):
    work = choose({"ps3.ipynb": UNTOUCHED, name: DONE, "ps2.ipynb": handout("", None, "ps2", "x")})
    assert (work.filename, work.variant, work.answered) == (name, CODE, 2)
    assert (work.cells[3].id, work.cells[3].source) == ("sites-answer", "sites = {1, 2}  # é")


@pytest.mark.parametrize(
    ("data", "damaged", "other_assignment"),
    [
        (DONE, False, False),
        (DONE[:-400], True, False),
        (DONE[:50], False, False),
        (handout("", None, "ps2", ["y"]), False, True),
        (b'{"cells": [{"cell_type": "markdown", "source": "v-ffffffffffff"}]}', False, True),
        (b'{"cells": [{"cell_type": "code", "source": "x = 1"}]}', False, False),
    ],
    ids=["whole", "cut off", "no cell", "other name", "other code", "unrelated"],
)
def test_damage_and_other_assignments_are_told_apart(data, damaged, other_assignment):
    work = choose({"ps3.ipynb": data})
    assert (work.damaged, work.other_assignment) == (damaged, other_assignment)


def test_a_choice_between_two_answered_notebooks_is_told():
    work = choose({"a.ipynb": handout(CODE, {"sites": "sites = 1"}), "b.ipynb": DONE})
    assert work.note == "b.ipynb was graded, and not a.ipynb."


def test_nested_zips_and_clutter():
    clutter = [".OTTER_LOG", "__MACOSX/._a", "self_checks/sites.py", ".ipynb_checkpoints/a.ipynb"]
    inner = {"w/ps3.ipynb": UNTOUCHED, "w/data/x.csv": b"1", "../../w/up": b"2", "w/up/x": b"3"}
    inner |= {f"w/{name}": DONE for name in clutter}
    work = choose({"all.zip": zipped({"in.zip": zipped(inner)}), "y.csv": b"4"})
    assert (work.filename, work.answered) == ("w/ps3.ipynb", 0)
    assert work.files == {"data/x.csv": b"1", "up": b"2", "y.csv": b"4"}


def test_unpacking_is_bounded(monkeypatch):
    monkeypatch.setattr(unpack, "MAX_ATTEMPT_BYTES", 10**5)
    work = choose({"a.zip": zipped({"big": bytes(10**6), "ps3.ipynb": DONE})})
    assert (work.answered, work.files) == (2, {})
    assert "the rest was left out" in work.note
    data = DONE
    for _ in range(4):
        data = zipped({"a.zip": data})
    assert "zips within zips" in choose({"a.zip": data}).unreadable


def test_unbounded_compression_methods_are_not_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("ps3.ipynb", DONE)
    assert "deflate" in choose({"a.zip": (tmp_path / "a.zip").read_bytes()}).unreadable


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "is empty"),
        (b"%PDF-1.7", "is a PDF"),
        (b"<!DOCTYPE html>sites = 1", "is an HTML page"),
        (DONE[:50], "cut off"),
        (DONE[:1000], "cut off"),
        (zipped({"a": DONE})[:99], "zip that is cut off"),
        (b'{"cells": [' + b"[" * 10**5, "damaged"),
        (handout("v-" + "f" * 12, {"x": "x = 1"}, "ps2", ["y"]), "it is ps2, not ps3"),
        (b'{"cells": [{"cell_type": "code", "source": "x = 1"}]}', "defines none"),
        (b"\0\1\2", "No notebook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_graded_is_named(data, cause):
    work = choose({"ps3.ipynb": data})
    assert (cause in work.unreadable, work.filename, work.cells) == (True, "ps3.ipynb", ())


@pytest.mark.parametrize(
    "data",
    [
        DONE.decode().encode("utf-8-sig"),
        DONE.decode().encode("utf-16"),
        DONE.replace(b'"execution_count": null', b'"execution_count": NaN'),
        DONE.replace(b'"metadata": {}', b'"metadata": 3').replace(b'"id": "title"', b'"id": 1'),
        DONE[: DONE.rindex(b'"metadata"')],
        nbformat.writes(nbformat.reads(DONE.decode(), 4), version=3).encode(),
    ],
    ids=["bom", "utf-16", "nan", "schema", "end", "v3"],
)
def test_odd_notebooks_give_the_same_code(data):
    work = choose({"ps3.ipynb": data})
    assert (sources(work)[1:], work.variant) == (sources(choose({"a": DONE}))[1:], CODE)


def test_whole_cells_are_recovered():
    whole = sources(choose({"ps3.ipynb": DONE}))
    cut = choose({"ps3.ipynb": DONE[: DONE.index(b"distance = 0.25")]})
    assert (sources(cut), "cut off" in cut.note) == (whole[:6], True)
    holed = choose({"ps3.ipynb": DONE.replace(b'"id": "sites-prompt"', b"<<<<<<< HEAD")})
    assert sources(holed) == whole[:2] + whole[3:]


def test_colab_keeps_cell_ids_in_metadata():
    cell = {"cell_type": "markdown", "source": "Mine", "metadata": {"id": "sites-answer"}}
    assert choose({"a": json.dumps({"cells": [cell]}).encode()}).cells[0].id == "sites-answer"


@pytest.mark.parametrize(
    "cells",
    [
        ["# %%\nx = 1\ny = 2", "# %% two\nsites = 1"],
        ["# In[ ]:\nx = 1\ny = 2", "# In[12]:\nsites = 1"],
        ["x = f(1,", "y = 'a", "!ls", 's = """\nAC\n"""', "sites = [\n1,\n]"],
        ["@a\n@b\ndef jc():\n    pass", "if x:\n    pass\nelse:\n    pass"],
    ],
)
def test_scripts_are_split(cells):
    assert sources(choose({"ps3.py": "\r\n".join(cells).encode()})) == cells


@pytest.mark.parametrize("module", [zipfile, json.decoder, random])
def test_splitting_agrees_with_pythons_parser(module):
    text = inspect.getsource(module)
    split = [ast.dump(s) for cell in script_cells(text) for s in ast.parse(cell.source).body]
    assert split == [ast.dump(statement) for statement in ast.parse(text).body]


def test_an_imported_script_is_not_the_work():
    notebook = handout(CODE, {"sites": "from helper import *"})
    work = choose({"ps3.ipynb": notebook, "helper.py": b"sites = 1"})
    assert (work.filename, work.files) == ("ps3.ipynb", {"helper.py": b"sites = 1"})


def test_seeded_damage_never_raises():
    rng = random.Random(0)
    small = DONE.replace(b"QUJD", b"")
    for _ in range(500):
        data = bytearray(rng.choice([small, zipped({"a.ipynb": small}), b"sites = (1,\n2)\n" * 3]))
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data))
            data[at : at + rng.randint(0, 3)] = rng.randbytes(rng.randint(0, 3))
        work = choose({"ps3.ipynb": bytes(data)})
        assert bool(work.cells) != bool(work.unreadable)
