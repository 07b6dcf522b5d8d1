import math
from xml.etree import ElementTree

import pytest

from biograde import figures
from biograde.autograder.rendering import figure


def curve(*values, name="a"):
    return figures.curve({name: values, "b": values[:1]}, "caption", x_label="x", y_label="y")


@pytest.mark.parametrize(
    "values", [(0,), (5, 5), (-4.001, -3.67, -3.644), (1e-320, 0), (-1e99, 1e99), (1, 1 + 1e-15)]
)
def test_points_stay_inside_the_axes(values):
    drawn = curve(*values)
    points = drawn.context["lines"]["a"]
    assert len(points) == len(values)
    assert all(
        0 < x < drawn.context["width"] and 0 <= y <= drawn.context["height"] for x, y in points
    )


@pytest.mark.parametrize("values", [(), (1, math.nan), (math.inf,), (None, 1)])
def test_nothing_is_drawn_of_values_that_are_not_finite(values):
    assert curve(*values) is None


def test_long_curve_keeps_its_peak():
    points = curve(*[0] * 7777, 1, *[0] * 9000).context["lines"]["a"]
    assert len(points) < 700 and min(y for _, y in points) == 0


def test_names_stay_text():
    texts = ElementTree.fromstring(figure(curve(1, 2, name="<b>&"))).itertext()
    assert "<b>&" in texts


def test_path_has_one_dot_a_letter_and_must_fit():
    drawn = figures.state_path("ACG" * 9, "HHL" * 9, "HL", "caption")
    assert figure(drawn).count("<circle") == 27
    assert figures.state_path("ACG", "HL", "HL", "caption") is None
