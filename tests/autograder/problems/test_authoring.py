"""An instructor's own problem, through the commands."""

import json
import re
from pathlib import Path

import pytest
from support.classroom import Classroom, biograde

from biograde.autograder.notebook.writing import with_answers
from biograde.autograder.problems.bank import problem_files

GUIDE = Path(__file__).parents[3] / "docs" / "authoring.md"
SOLUTION = {
    "sites": "sites = [i + 1 for i in range(len(a)) if a[i] != b[i]]",
    "distance": "distance = len(sites) / len(a)",
    "jc_distance": "def jc_distance(a, b):\n"
    "    return -0.75 * np.log(1 - np.mean([x != y for x, y in zip(a, b)]) / 0.75)",
}


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path / "c", 0)
    room.run("new", "divergence")
    room.name, room.code = "divergence", room.root / "assignments" / "divergence.py"
    return room


def test_the_guides_example_is_the_scaffold_and_grades(room):
    example = re.search(r"```python\n(.*?)```", GUIDE.read_text(), re.DOTALL)[1]
    assert example == room.code.read_text()
    assert "divergence" in room.run("list")
    assert "passed on 50" in room.run("verify", "divergence", "--variants", 50)
    room.release(["a"])
    # The data that was issued outlives an edit of the generator.
    room.code.write_text(example.replace("0.35", "0.2"))
    room.hand_in("a", with_answers(room.handout("a"), SOLUTION))
    room.grade()
    assert room.verdicts("a") == {"distance": "a known mistake"}
    assert "can change more than once" in room.result("a", "feedback.html")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "    a = rng.choice",
            "    rng = type(rng)(type(rng.bit_generator)(1))\n    a = rng.choice",
            "share their data",
        ),
        ("return -0.75 *", "return 5 + 0 *", "constant"),
        (
            "return len(sites) / len(pair.a)",
            "return distance.solve(pair, sites)",
            "uncorrected to change",
        ),
        ("return {i for", "return {j for", "divergence.py, line 29: NameError"),
        ("class Pair(", "class Pair((", "SyntaxError"),
    ],
)
def test_verify_and_release_refuse_a_faulty_problem(room, old, new, message):
    room.code.write_text(room.code.read_text().replace(old, new))
    assert room.run("verify", "divergence", "--variants", 30, fails=True)
    refusal = room.release([f"s{n}" for n in range(30)], fails=True)
    assert message in refusal or (message == "share their data" and "too few different" in refusal)


def test_a_faulty_solution_is_a_fault_and_not_a_zero(room):
    room.release(["a"])
    room.hand_in("a", with_answers(room.handout("a"), SOLUTION))
    good = room.code.read_text()
    room.code.write_text(good.replace("return -0.75", "return 1 / 0 * 0.75"))
    assert "Grader fault: a" in room.grade()
    assert (room.grades()["a"]["total"], room.grades()["a"]["status"]) == ("", "grader fault")
    assert "score" not in json.loads(room.result("a", "results.json"))
    room.code.write_text(good)
    assert "ran 0" in room.run("regrade", "divergence")
    assert room.total("a") == 5


@pytest.mark.parametrize("name", problem_files(None))
def test_solve_gives_json_for_every_problem(tmp_path, name):
    answers = json.loads(biograde(tmp_path, "solve", name, "--json"))
    assert len(answers) >= 3 and "null" not in json.dumps(answers)


def test_solve_reads_a_file_and_names_a_bad_one(tmp_path):
    (tmp_path / "abo.csv").write_text("type,count\nA,16\nB,2\nAB,1\nO,11\n")
    answers = json.loads(biograde(tmp_path, "solve", "abo", "abo.csv", "--json"))
    assert answers["abo_frequencies"]["A"] == pytest.approx(0.341964343632261)
    (tmp_path / "d.csv").write_text(",A,B,C\nA,0,1,2\nB,1,0,3\nC,2,4,0\n")
    assert "d.csv" in biograde(tmp_path, "solve", "phylogeny", "d.csv", fails=True)
    (tmp_path / "d.csv").write_text(",A,B,C\nA,0,1,2\nB,1,0,3\nC,2,3,0\n")
    assert "needs at least four taxa" in biograde(tmp_path, "solve", "phylogeny", "d.csv")


def test_the_guides_misconception_is_named_in_both_its_parts(room):
    example, swapped = re.findall(r"```python\n(.*?)```", GUIDE.read_text(), re.DOTALL)
    part, _, mistake = swapped.partition("base_ten =")
    plain = re.search(r"@problem.part\(Number.*?\n\n\n", example, re.DOTALL)[0]
    room.code.write_text(f"{example.replace(plain, part)}\n\nbase_ten ={mistake}")
    room.release(["a"])
    answers = SOLUTION | {
        "distance": "distance = -0.75 * np.log10(1 - len(sites) / len(a) / 0.75)",
        "jc_distance": SOLUTION["jc_distance"].replace("np.log", "np.log10"),
    }
    room.hand_in("a", with_answers(room.handout("a"), answers))
    room.grade()
    assert room.verdicts("a") == dict.fromkeys(["distance", "jc_distance"], "a known mistake")
    assert room.misconceptions("a") == {"base_ten"}
