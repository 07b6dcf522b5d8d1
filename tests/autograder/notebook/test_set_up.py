"""The handout's set-up cell: on an old Python, and as grading recognises it."""

import json
import sys

import pytest
from support.kernel.edits import first_release_set_up
from support.portal import Portal

from biograde.autograder.course.handouts import handout_download
from biograde.autograder.intake.model import Cell
from biograde.autograder.notebook.student_code import SET_UP, to_run


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    portal = Portal(tmp_path_factory.mktemp("set-up") / "course")
    cells = json.loads(handout_download(portal.assignment, portal.roster[0].id)[1])["cells"]
    return next(cell["source"] for cell in cells if cell["id"] == "setup")


def test_an_old_python_is_told_what_it_lacks_and_can_go_on(source, monkeypatch, capsys):
    names = {}
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, 9, 6))
        exec(source + "\ngrader.check('upgma')\ngrader.export(pdf=False)", names)
    assert capsys.readouterr().out.count("need Python 3.10 or later") == 3
    assert "np" in names


def test_only_an_untouched_cell_is_spared_its_run(source):
    for issued in (source, first_release_set_up(source)):
        assert to_run(Cell("code", issued), ()) == SET_UP
        lines = issued.split("\n")
        for at, line in enumerate(lines):
            for addition in ("\nmine()", "; mine({})"):
                edited = "\n".join([*lines[:at], line + addition, *lines[at + 1 :]])
                assert to_run(Cell("code", edited), ()) == edited
