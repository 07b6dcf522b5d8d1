"""Parts that ask for a plot or for code, through the installed command."""

import base64
import io
import re

import pytest
from PIL import Image
from support.classroom import Classroom, cell
from support.pictures import display_data, encoded, png

from biograde.autograder.notebook.writing import with_answers

PROBLEM = """
from typing import NamedTuple
from biograde import Number, Problem

class Reads(NamedTuple):
    lengths: list[int]

def draw(rng) -> Reads:
    return Reads(rng.integers(50, 5000, 9).tolist())

problem = Problem("reads", draw)

@problem.part(Number(), points=1)
def longest(data):
    "How long is the longest read?"
    return max(data.lengths)

problem.written("spread", "Plot the lengths.", points=2, rubric={"Has axes": 2}, form="plot")
problem.written("tidy", "Sort them.", points=2, rubric={"Is clear": 2}, form="code")
"""
PLOT = "import matplotlib.pyplot as plt\nplt.figure(facecolor=colour)\nplt.plot(lengths)"
GREEN, BLUE = (0, 255, 0), (0, 0, 255)


def hand_in(room, id, colour="lime", **cells):
    first = f"longest = max(lengths)\ncolour = {colour!r}"
    notebook = with_answers(room.handout(id), {"longest": first} | cells)
    # What was saved is not what the code draws.
    cell(notebook, "spread-answer")["outputs"] = [display_data({"image/png": encoded(png("red"))})]
    room.hand_in(id, notebook, "reads.ipynb")


def backgrounds(room, id):
    found = re.findall(r'src="data:image/png;base64,([^"]+)"', room.result(id, "feedback.html"))
    pictures = (Image.open(io.BytesIO(base64.b64decode(each))) for each in found)
    return [picture.convert("RGB").getpixel((0, 0)) for picture in pictures]


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("plots") / "course", students=0)
    (room.root / "assignments" / "reads.py").write_text(PROBLEM)
    (room.root / "assignments" / "reads.toml").write_text('[[problems]]\nname = "reads"\n')
    room.name = "reads"
    room.release(["drew", "failed", "blank"])
    hand_in(room, "drew", spread=PLOT, tidy="if a < b:\n    ordered = sorted(lengths)")
    hand_in(room, "failed", spread="plt.plot(lengths)")
    hand_in(room, "blank")
    room.grade()
    return room


def test_the_plot_shown_is_the_one_that_the_code_drew(room):
    assert backgrounds(room, "drew") == [GREEN]
    assert "if a &lt; b:\n    ordered" in room.result("drew", "feedback.html")


def test_code_that_draws_nothing_still_goes_to_staff_with_its_error(room):
    page = room.result("failed", "feedback.html")
    assert "drew no matplotlib figure" in page and "NameError" in page
    assert backgrounds(room, "failed") == [] and room.grades()["failed"]["spread"] == ""


def test_untouched_cells_are_blank(room):
    assert room.verdicts("blank") == {"spread": "blank", "tidy": "blank"}


@pytest.mark.slow
def test_a_mark_outlasts_a_new_run_and_lapses_with_the_plot(room, tmp_path):
    room = room.copied_to(tmp_path / "course")
    room.run("mark", "reads", "drew", "spread", 2)
    room.run("regrade", "reads", "--run")
    assert room.grades()["drew"]["spread"] == "2"
    hand_in(room, "drew", colour="blue", spread=PLOT)
    assert "Answer changed after marking" in room.grade()
    assert room.grades()["drew"]["spread"] == "" and backgrounds(room, "drew") == [BLUE]
