"""Answer types in an author's problem, from the handout to the feedback."""

import ast
import base64
import json
import math
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import nbformat
import pytest
from nbclient import NotebookClient
from support.classroom import BIN, Classroom, cell
from support.own_problems import Sitting

from biograde import AnswerType, Dict, Graph, Letters, Matrix, Number, Problem, Record, Set, Vector
from biograde.autograder.answers import selfcheck
from biograde.autograder.answers.carried import modules_for, source_of, trimmed
from biograde.autograder.answers.kind import Unreadable
from biograde.autograder.notebook.conventions import SETUP_ID
from biograde.autograder.notebook.writing import with_answers

GUIDE = Path(__file__).parents[3] / "docs" / "answer-types.md"
RIGHT = {
    "counts": "import networkx as nx, pandas as pd\n"
    "words = lambda k: (read[i:i + k] for i in range(41 - k))\n"
    "counts = pd.Series(words(3)).value_counts()",
    "repeated": "repeated = (word for word, n in counts.items() if n > 1)",
    "reverse_complement": "def reverse_complement(read):\n"
    "    return map(dict(zip('ACGT', 'TGCA')).get, reversed(read))",
    "pairs": "pairs = pd.Series(words(2)).value_counts().reset_index().sort_values('index')\n"
    "pairs = pairs.assign(has_g=pairs['index'].str.contains('G'), share=pairs['count'] / 39)",
    "dot_plot": "dot_plot = pd.DataFrame([[int(a == b) for b in read[-5:]] for a in read[:6]],\n"
    "    list(read[:6]), list(read[-5:]))\nassert len(list(repeated)) == sum(counts > 1)",
    "de_bruijn": "de_bruijn = nx.MultiDiGraph([(word[:2], word[1:]) for word in words(3)])",
    "longest_run": "import itertools\ndef longest_run(read):\n"
    "    return max((len(run), run) for run in (''.join(g) for _, g in itertools.groupby(read)))",
    "plasmid": "plasmid = ''.join(reverse_complement(read[7:20] + read[:7])).lower()",
}
WRONG = RIGHT | {
    "pairs": RIGHT["pairs"].replace("39", "40"),
    "de_bruijn": RIGHT["de_bruijn"].replace("Multi", ""),
    "plasmid": "plasmid = 3.5",
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("types") / "course", 0)
    room.run("new", "words")
    room.name = "words"
    examples = re.findall(r"```python\n(.*?)```", GUIDE.read_text(), re.DOTALL)
    (room.root / "assignments" / "words.py").write_text("\n\n".join(examples))
    room.release(["right", "wrong"])
    return room


def test_the_guides_examples_grade(room):
    room.hand_in("right", with_answers(room.handout("right"), RIGHT))
    room.hand_in("wrong", with_answers(room.handout("wrong"), WRONG))
    room.grade()
    assert room.total("right") == len(RIGHT)
    assert room.verdicts("wrong") == {
        "pairs": "partly correct",
        "de_bruijn": "partly correct",
        "plasmid": "unreadable",
    }
    feedback = room.result("wrong", "feedback.html")
    assert "share is wrong in" in feedback
    assert "Edges missing" in feedback


@pytest.mark.real_tools
def test_the_guides_examples_in_verify_a_kernel_and_otter(room, tmp_path):
    assert "passed on 50" in room.run("verify", "words", "--variants", 50)
    solved = with_answers(room.handout("right"), RIGHT)
    (tmp_path / "words.ipynb").write_text(json.dumps(solved))
    notebook = nbformat.reads(json.dumps(solved | {"cells": solved["cells"][:-1]}), 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    checks = [
        str(cell.outputs) for cell in notebook.cells if cell.source.startswith("grader.check")
    ]
    assert ["All test cases passed" in check for check in checks] == [True] * len(RIGHT)
    command = [BIN / "otter", "run", "-a", room.root / "staff/words/autograder.zip", "words.ipynb"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    tests = json.loads((tmp_path / "results.json").read_text())["tests"]
    assert sum(test.get("score", 0) for test in tests) == len(RIGHT)


def test_the_carried_copy_checks_answers_with_no_library(room, tmp_path):
    """OLD_PYTHON may name the oldest Python that students run."""
    setup = cell(room.handout("right"), SETUP_ID)["source"]
    (tmp_path / "forms.zip").write_bytes(
        base64.b64decode(re.search(r'b64decode\("(.*?)"', setup)[1])
    )
    checks = re.search(r'write_tests\("self_checks", (.*)\)', setup)[1]
    script = f"""
import sys
sys.path.insert(0, "forms.zip")
from answer_forms.selfcheck import KINDS, check
values = dict(counts=[("A", 1)], repeated=iter(["AC"]), dot_plot=[[0] * 5] * 6, plasmid="acg")
values.update(pairs=[("AC", 1, 0.1, True)], de_bruijn="A -> B")
for part in values:
    check(values, part, eval({checks}[part][0], dict(KINDS)), None)
check(dict(plasmid="AXG"), "plasmid", eval({checks}["plasmid"][0], dict(KINDS)), None)
"""
    command = [os.environ.get("OLD_PYTHON", sys.executable), "-S", "-c", script]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    assert said.endswith("AssertionError: 'X' is not one of the letters ACGT.\n")


class Seed(NamedTuple):
    seed: int


def draw(rng) -> Seed:
    return Seed(int(rng.integers(10**6)))


def sitting(kind, answer, accepts=None):
    problem = Problem("own", draw)

    @problem.part(kind, points=1)
    def x(data):
        """What is it?"""
        return answer

    x.checker = accepts
    return Sitting(problem)


@pytest.mark.parametrize(
    ("kind", "answer", "remedy"),
    [
        (Vector(Number()), {"AC": 2, "CG": 1}, r"Use Dict\(of\)"),
        (Vector(Number(), size=2), {3: 2, 17: 1}, r"Use Dict\(of\)"),
        (Dict(Vector(Number())), {"a": {"AC": 2}}, r"Use Dict\(of\)"),
        (Set(), {(1, 2), (3, 4)}, r"Set\(of="),
        (Graph(), [("a", "b")] * 2, "repeats=True"),
        (Matrix(Number(), 1, 2), [[0, -math.inf]], "infinite=True"),
        (Number(), "ACGT", "does not fit its type, Number"),
    ],
)
def test_a_solution_that_does_not_fit_its_type_is_refused_with_the_remedy(kind, answer, remedy):
    with pytest.raises(Exception, match=rf"the answer to x .*{remedy}"):
        sitting(kind, answer)


def test_an_empty_answer_is_blank_unless_it_is_right():
    assert sitting(Letters("()."), ".....").credits(x=".....") == [1]
    assert sitting(Set(), set()).credits(x={}) == [1]
    assert sitting(Letters("()."), "(...)").marks(x="...")["x"].verdict == "blank"


@pytest.mark.parametrize("second", [None, 99])
def test_half_of_a_judged_record_earns_nothing(second):
    judged = sitting(Record({"i": Number(), "j": Number()}), (1, 4), lambda _, pair: sum(pair) == 5)
    assert judged.credits(x=(2, 3)) + judged.credits(x=(1, second)) == [1, 0]


DASH = re.compile(r"\s*-\s*")
WHOLE = Number()


@dataclass(frozen=True)
class Span(AnswerType):
    longest: int = 100

    def describe(self):
        return f"a start and an end, up to {self.longest}"

    def read(self, value):
        start, end = map(WHOLE.read, DASH.split(value) if isinstance(value, str) else value)
        if end > self.longest:
            raise Unreadable("It ends too late.")
        return start, end

    def credit(self, given, expected):
        return 1 - math.dist(given, expected) / 10


class Telltale(Span):
    def flaw(self, value):
        return sitting(value)


def test_an_authors_type_is_carried_with_what_it_uses():
    kind = Dict(Span(longest=lambda data: 50))
    own = sitting(kind, {"a": (3, 9)})
    assert own.credits(x={"a": "3 - 9"}) + own.credits(x={"a": [3, 4]}) == [1, 0.5]
    assert own.marks(x={"a": [1, 2, 3]})["x"].verdict == "unreadable"
    assert "from 0 to 1" in own.marks(x={"a": [40, 50]})["x"].fault
    carried = eval(own.questions["x"].self_check()[0], dict(selfcheck.KINDS))
    selfcheck.check({"x": {"a": "1-50"}}, "x", carried, None)
    with pytest.raises(AssertionError, match="too late"):
        selfcheck.check({"x": {"a": "1-51"}}, "x", carried, None)
    with pytest.raises(TypeError, match=r"Telltale .* uses sitting"):
        source_of(Telltale())


def test_a_handout_carries_only_the_modules_in_use_and_python_3_9_parses_them():
    carried = {file.stem for file in modules_for([source_of(Number(places=3))])}
    assert "numeric" in carried
    assert not carried & {"arrays", "frames", "graphs", "own"}
    for file in modules_for(selfcheck.KINDS):
        ast.parse(source := trimmed(file).decode(), feature_version=(3, 9))
        assert "biograde" not in source
        assert not re.search(r"strict=|bit_count|pairwise|isinstance\([^()]*\|", source)
