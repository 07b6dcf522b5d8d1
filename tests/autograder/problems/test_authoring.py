"""An instructor's own problem, through the commands."""

import json
import re
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace
from support.classroom import Classroom, biograde, cell

from biograde import InputError
from biograde.autograder.course.folder import Course
from biograde.autograder.gradebook import releases
from biograde.autograder.notebook.writing import with_answers
from biograde.autograder.problems.bank import find_problem, problem_files
from biograde.autograder.problems.section import Section
from biograde.autograder.sources.generated.checks import handouts
from biograde.autograder.sources.generated.verify import verify_section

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
    assert "divergence: passed on" in room.run("verify", "divergence", "--variants", 50)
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
            "no constant earns over",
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
    assert message in refusal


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


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("Positions()", "Positions", 26, "the part sites is no answer type. Write Positions(...)"),
        ("points=1", 'points="1"', 26, "the part sites has points='1'. Give a number"),
        ("follows=sites", 'follows="sites"', 32, "without quotes: follows=first"),
        (", follows=sites", "", 32, "nothing fills its parameter sites"),
        ("hidden=20", "hidden=10**9", 43, "Give a whole number from 1 to 1,000"),
        ("hidden=20", "starter='def jc(a): ...'", 43, "Write: def jc_distance(a, b):"),
        (
            "(a: str, b: str)",
            "(a: str, c: str)",
            43,
            "takes c, but a case has only the fields",
        ),
        ("{{ b }}", "{{ c }}", 26, "the prompt of sites cannot be filled in: 'c' is undefined"),
        ("{{ b }}", "{{ b }", 26, "it can use data and its fields, a, b"),
        ("are two aligned", "are {{ two }}", 23, "the intro of divergence"),
        ('r"""What', '"""What', 32, "a backslash in the prompt of distance was read as an escape"),
        ("return {i for", "return {x for", 26, "the answer to sites does not fit its type"),
        ("len(sites) / len(pair.a)\n", "sites[0]\n", 40, "(in the part distance). Mend it"),
        ('Pair("".join(a), ', "Pair(range(3), ", 16, "the field a cannot be stored"),
        ("return Pair(", "return (", 16, "Give a NamedTuple or a dataclass"),
        ("0.1 < (a", "1.1 < (a", 16, "needs sequences that are neither alike nor saturated"),
        ("Positions()", "Positions(size=lambda d: d.n)", 26, "(in the part sites)"),
    ],
)
@pytest.mark.filterwarnings("ignore:invalid escape")
def test_an_authors_mistake_is_told_with_its_line_part_and_remedy(tmp_path, old, new, line, words):
    code = re.search(r"```python\n(.*?)```", GUIDE.read_text(), re.DOTALL)[1]
    assert old in code
    (tmp_path / "divergence.py").write_text(code.replace(old, new))
    try:
        said = "\n".join(verify_section(Section.whole(find_problem("divergence", tmp_path))).faults)
    except InputError as error:
        said = str(error)
    assert f"divergence.py, line {line}: " in said and words in said


@pytest.mark.real_tools
def test_an_edit_that_fails_is_refused_but_an_old_fault_keeps_no_newcomer_out(room):
    room.release(["a"])
    room.code.write_text(room.code.read_text() + "sites.accepts(lambda pair, answer: True)")
    assert "edited since its release" in room.release(["a", "b"], fails=True)
    with closing(Course(room.root)) as course, course.book.transaction():
        as_in_0_1_0 = replace(releases.release_of(course.book, room.name), editions={})
        releases.save_release(course.book, room.name, as_in_0_1_0)
    said = room.release(["a", "b"])
    assert "1 new student" in said and "Warning: divergence fails its checks" in said
    assert "1 new student" in room.release(["a", "b", "c"])
    assert "fails its checks" in room.release(["a", "b"], "--redraw", fails=True)


NEEDS_A_HELPER = """
from biograde import AnswerType

def tidy(text):
    return text.upper()

class Word(AnswerType):
    def describe(self):
        return "a word"

    def read(self, value):
        return tidy(value)

@problem.part(Word(), points=1)
def backwards(pair):
    "Reverse it."
    return pair.a[::-1]
"""


def test_nothing_is_stored_if_no_handout_can_be_built(room, monkeypatch):
    room.code.write_text(room.code.read_text() + NEEDS_A_HELPER)
    assert "uses tidy" in room.run("verify", "divergence", fails=True)
    monkeypatch.setattr(handouts, "try_self_check", lambda _: None)
    assert "uses tidy" in room.release(["a"], fails=True)
    with closing(Course(room.root)) as course:
        assert releases.names(course.book) == []


@pytest.mark.real_tools
def test_a_long_drawn_example_stays_out_of_the_prompt(room):
    room.code.write_text(room.code.read_text().replace("int = 30", "int = 600"))
    room.release(["a"])
    prompt = cell(room.handout("a"), "jc_distance-prompt")["source"]
    assert len(prompt) < 600 and "It should give a number" in prompt
