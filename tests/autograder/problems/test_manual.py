"""The manual's own examples, run as problem files."""

import math
import re
from pathlib import Path

import pytest
from Bio.Align import PairwiseAligner
from support.classroom import Classroom, cell
from support.own_problems import Sitting

from biograde.autograder.notebook.writing import with_answers
from biograde.autograder.problems.bank import find_problem
from biograde.autograder.problems.data_tables import data_tables
from biograde.autograder.problems.section import Section
from biograde.autograder.sources.generated.verify import verify_section

DOCS = Path(__file__).parents[3] / "docs"
ALIGNER = PairwiseAligner(match_score=1, mismatch_score=-1, gap_score=-2)


def blocks(page, language="python"):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def problem_of(page, folder):
    code = "\n\n".join(blocks(page))
    name = re.search(r'Problem\("(\w+)"', code)[1]
    (folder / f"{name}.py").write_text(code)
    return find_problem(name, folder)


@pytest.mark.parametrize("page", ["authoring.md", "functions.md", "answer-types.md"])
def test_a_pages_examples_pass_verify(tmp_path, page):
    verdict = verify_section(Section.whole(problem_of(page, tmp_path)))
    assert (verdict.faults, verdict.findings.notes) == ([], {})


def test_a_named_mistake_earns_its_credit_and_then_half(tmp_path):
    problem = problem_of("authoring.md", tmp_path)
    sitting = Sitting(problem)
    p = len(sitting.key["sites"].answer) / len(sitting.data.a)
    in_base_ten = lambda a, b: problem.parts["jc_distance"].solve(a, b) / math.log(10)  # noqa: E731
    assert sitting.credits(poisson=-math.log10(1 - p)) == [0.25]
    assert sitting.credits(jc_distance=in_base_ten, poisson=-math.log10(1 - p)) == [0.25, 0.5]
    assert sitting.questions["saturation"].info.label == "plot"
    assert sitting.questions["changed"].solution().figure


def test_axes_are_labelled():
    variables = {}
    exec(f"from typing import NamedTuple\n{blocks('authoring.md')[1]}", variables)
    data = variables["Distances"](["ape", "bat"], [[0, 1], [1, 0]], [[1, 2, 3, 4], [5, 6, 7, 8]])
    assert data_tables(data)[-1].table.grid()[::2] == [["", *"ACGT"], ["bat", *"5678"]]


def test_every_optimal_alignment_is_right_and_a_classifier_is_scored(tmp_path):
    sitting = Sitting(problem_of("functions.md", tmp_path), seed=1)
    optimal = list(ALIGNER.align(*sitting.data))
    assert len(optimal) > 1
    assert all(sitting.credits(alignment=list(each)) == [1] for each in optimal)
    assert sitting.credits(align=lambda a, b: list(ALIGNER.align(a, b)[0])) == [1]
    assert sitting.credits(align=lambda a, b: (a, b.ljust(len(a), "-")))[0] < 0.3
    assert sitting.credits(classify=lambda known, sick, new: new[:, 0] > new[:, 1] + 2)[0] > 0.95
    assert sitting.credits(classify=lambda known, sick, new: [True] * len(new))[0] < 0.05


def test_without_its_judge_the_aligner_fails_verify(tmp_path):
    opening, function, *_ = blocks("functions.md")
    (tmp_path / "aligning.py").write_text(f"{opening}\n{function}")
    (fault,) = verify_section(Section.whole(find_problem("aligning", tmp_path))).faults
    assert "align loses marks if its ties are broken the other way" in fault


@pytest.mark.real_tools
def test_untouched_starter_code_is_blank_and_its_helper_still_runs(tmp_path):
    room = Classroom(tmp_path / "c", 0)
    room.name = problem_of("functions.md", room.root / "assignments").name
    setting = '[[problems]]\nname = "aligning"\nparts = ["seed", "ungapped"]'
    (room.root / "assignments/aligning.toml").write_text(setting)
    room.release(["a", "b"])
    assert cell(room.handout("a"), "ungapped-answer")["source"].startswith("def substitution")
    room.hand_in("a", with_answers(room.handout("a"), {"seed": "seed = 'A'"}))
    elsewhere = "def ungapped(a, b):\n    return sum(map(substitution, a, b))"
    room.hand_in("b", with_answers(room.handout("b"), {"seed": elsewhere}))
    room.grade()
    assert room.verdicts("a") == {"seed": "wrong", "ungapped": "blank"}
    assert room.verdicts("b") == {"seed": "blank"}


@pytest.mark.real_tools
def test_an_assignment_rewords_a_built_in_problem_for_itself_alone(tmp_path):
    room = Classroom(tmp_path / "c", 0)
    room.toml.write_text(blocks("instructors.md", "toml")[0].rpartition("[[problems]]")[0])
    room.edit('title = "Trees"', 'title = "Trees"\nintro = "We begin with {{ taxa[0] }}."')
    room.release(["a"])
    handout = room.handout("a")
    prompt = cell(handout, "upgma_heights-prompt")["source"]
    assert "Node heights" in prompt and "the 6 taxa" in prompt and r"\frac{d}{2}" in prompt
    assert re.search(r"Trees\s+We begin with \w", cell(handout, "phylogeny-intro")["source"])
    assert find_problem("phylogeny").title != "Trees"
