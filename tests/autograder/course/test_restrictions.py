"""The examples of docs/limits-on-functions.md, released and graded by the installed command."""

import json
import re
from pathlib import Path

import pytest
from msgspec.structs import replace
from support import bench
from support.classroom import Classroom
from support.portal import Portal

from biograde.autograder.course.assignment_file import sections_named
from biograde.autograder.gradebook import releases
from biograde.autograder.notebook.writing import with_answers
from biograde.autograder.sandbox.protocol import Failure, Result, Trial
from biograde.autograder.sources.generated.function_marks import mark_function

PAGE = (Path(__file__).parents[3] / "docs" / "limits-on-functions.md").read_text()
PROBLEM, CHECKED, TAKEN = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
LINEAR = """
def best_stretch(depths):
    total = lowest = best = 0
    for place in range(len(depths)):
        total += depths[place]
        lowest = min(lowest, total)
        best = max(best, total - lowest)
    return best
"""
QUADRATIC = """
from itertools import accumulate
def best_stretch(depths):
    return max(0, *(max(accumulate(depths[start:])) for start in range(len(depths))))
"""
BULKY = LINEAR.replace("    total =", "    table = np.empty((len(depths), 200))\n    total =", 1)
WORK = {
    "right": {"middle": CHECKED, "best_stretch": LINEAR},
    "slow": {"middle": TAKEN, "best_stretch": QUADRATIC},
    "bulky": {"best_stretch": BULKY},
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("restricted") / "course", students=0)
    room.name = "limited"
    (room.root / "assignments" / "coverage.py").write_text(PROBLEM)
    (room.root / "assignments" / "limited.toml").write_text('[[problems]]\nname = "coverage"')
    room.release(list(WORK))
    for id, cells in WORK.items():
        room.hand_in(id, with_answers(room.handout(id), cells), "limited.ipynb")
    room.grade()
    return room


def test_the_handout_states_every_limit(room):
    text = json.dumps(room.handout("right"))
    assert "20 times the processor time and 10 times the memory" in text
    assert "may not come from `median` of `numpy`, or `median` of `statistics`" in text
    assert "10 s of processor time" in text


def test_an_efficient_answer_that_was_checked_gets_full_marks(room):
    assert room.total("right") == 4


def test_each_other_is_told_which_limit_it_passed(room):
    assert room.verdicts("slow") == {"middle": "wrong", "best_stretch": "timed out"}
    assert (room.total("slow"), room.total("bulky")) == (0, 0)
    page = room.result("slow", "feedback.html")
    assert "Too slow on 3" in page and "comes from median of numpy" in page
    assert "Too much memory on 3" in room.result("bulky", "feedback.html")


def test_verify_refuses_a_routine_that_does_not_exist(room):
    misspelt = PROBLEM.replace("numpy.median", "numpy.medain").replace("coverage", "misspelt")
    (room.root / "assignments" / "misspelt.py").write_text(misspelt)
    assert "numpy.medain" in room.run("verify", "misspelt", fails=True)


def test_the_built_in_problems_bar_routines_that_exist():
    parts = [part for section in sections_named(None, None) for part in section.parts.values()]
    assert any(part.restrictions.without for part in parts)
    for part in parts:
        part.restrictions.check(part.id, part.place)


@pytest.mark.parametrize(("cause", "words"), [("timeout", "Too slow"), ("memory", "Too much")])
def test_a_stopped_call_is_not_taken_for_a_mistake(cause, words):
    suite = bench.suite("coin_em", "coin_em")
    results = [Result(answer) for answer in suite.answers]
    assert "underflow" in suite.inputs.edges[0]
    results[0] = Result(failure=Failure(cause, ""))
    mark = mark_function(suite, [Trial([Result(suite.example.answer)], results)])
    assert words in mark.detail and "underflow" not in mark.detail and not mark.misconceptions


def test_an_upgrade_bars_nothing_that_the_handouts_allowed(tmp_path):
    portal = Portal(tmp_path / "course")

    def upgma():
        given = portal.assignment.given_to(portal.roster[0].id)
        return next(question for question in given.questions() if question.info.id == "upgma")

    assert "scipy.cluster.hierarchy.linkage" in upgma().request().barred
    with portal.book.transaction():
        earlier = replace(releases.release_of(portal.book, "ps3"), restrictions={})
        releases.save_release(portal.book, "ps3", earlier)
    assert upgma().request().barred == () and "linkage" not in upgma().prompt()
