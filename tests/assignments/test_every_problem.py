"""What must hold for each problem in the bank."""

import pytest
from support import bench

from biograde.autograder.marking.marks import Verdict
from biograde.autograder.pages import solutions
from biograde.autograder.problems import verify
from biograde.autograder.problems.authoring import FunctionPart, ValuePart
from biograde.autograder.problems.bank import problem_files
from biograde.autograder.problems.simulation import script_for

pytestmark = pytest.mark.parametrize("name", problem_files(None))
VARIANTS = 40


def test_independent_solution_gets_full_marks(name):
    cells = script_for(bench.section(name).problem).answers()
    for seed in range(VARIANTS):
        marks = bench.mark_cells(name, bench.variant(name, seed), cells, seed % 4)
        assert {p: m for p, m in marks.items() if m.verdict != Verdict.CORRECT} == {}, seed


def test_each_misconception_made_in_real_code_is_named_where_it_shows(name):
    section = bench.section(name)
    script = script_for(section.problem)
    known = {m.name for m in section.problem.misconceptions}
    assert set(script.mistakes) == known
    for mistake in known:
        cells = script.answers([mistake])
        assert cells != script.answers(), mistake
        for seed in range(6):
            drawn = bench.variant(name, seed)
            marks = bench.mark_cells(name, drawn, cells)
            named = {found for mark in marks.values() for found in mark.misconceptions}
            shows = any(
                question.credit(question.kind.rounded(wrong)) < 1
                for question in drawn.key.questions()
                for made, wrong in question.mistakes.items()
                if made.name == mistake
            )
            assert mistake in named or not shows, (mistake, seed, marks)


def test_verification_passes(name):
    findings = verify.Findings()
    for seed in range(VARIANTS):
        verify.examine(bench.variant(name, seed), findings)
    for part in bench.section(name).asked:
        if isinstance(part, FunctionPart):
            verify.examine_suite(bench.suite(name, part.id), findings)
    assert findings.faults(personal=True) == []
    assert verify.never_seen(bench.section(name), findings) == []


def test_worked_solutions_give_every_answer(name):
    for key in (bench.original(name), bench.variant(name, 0).key):
        text, page = solutions.solutions_text(key), solutions.solutions_page("Key", [key])
        parts = [part for part in key.section.asked if isinstance(part, ValuePart)]
        assert text.count("Answer:") == page.count(">Answer<") == len(parts)
        assert "$" not in text + page
