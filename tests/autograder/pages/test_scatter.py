import re

import numpy as np
import pytest

from biograde import figures
from biograde.autograder.rendering import render


def svg(groups, **options):
    drawn = figures.scatter(groups, "Caption", x_label="x", y_label="y", **options)
    return drawn and render(f"figures/{drawn.template}", caption=drawn.caption, **drawn.context)


@pytest.mark.parametrize("points", [[], [(0, np.nan)], [(np.inf, 0)], [(1e200, 0)]])
def test_what_cannot_be_placed_is_not_drawn(points):
    assert svg({"a": points}) is None


@pytest.mark.parametrize("points", [[(0, 0)], [(5, -5), (5, -5)], [(1e-200, 1e90), (0, 3)]])
def test_every_dot_lies_in_the_frame(points):
    (dots,) = re.findall(r'fill-opacity="0.8" d="(.*?)"', svg({"a": points}, same_scale=True))
    spots = np.array(re.findall(r"M(\S+) (\d+)", dots), dtype=float)
    assert len(spots) and (spots >= 0).all() and (spots <= [300, 220]).all()


def test_many_points_make_a_small_drawing_and_names_stay_text():
    points = np.random.default_rng(0).normal(size=(50_000, 2))
    drawing = svg({"<b>": points, "none": []}, crosses={"far": (1e9, 0)})
    assert len(drawing) < 300_000 and "<b>" not in drawing and "far (off the plot)" in drawing
