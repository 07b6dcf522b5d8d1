"""What must hold for each problem in the bank."""

import re
import runpy

import pytest
from support import bench

from biograde.autograder.marking.marks import Verdict
from biograde.autograder.problems.authoring import FunctionPart, ValuePart
from biograde.autograder.problems.bank import problem_files
from biograde.autograder.problems.listing import published_code
from biograde.autograder.problems.simulation import script_for
from biograde.autograder.sources.generated import verify

pytestmark = pytest.mark.parametrize("name", problem_files(None))
VARIANTS = 40
OPEN_ENDED = {
    "abo_em": {"not_normalised"},
    "join_neighbours": {"even_branches", "branches_exchanged", "plain_average"},
    "coin_em": {"hard_assignment"},
    "beam_search": {"first_sequence_pruned", "even_background"},
    "hmm_viterbi": {"no_traceback"},
    "expected_word_counts": {"best_only"},
}
"""These wrong methods meet ties, never settle, or can be coded in ways that differ. A function
that makes such a mistake loses its marks, but need not match ours on every hidden input."""


@pytest.mark.slow
def test_independent_solution_gets_full_marks(name):
    cells = script_for(bench.section(name).problem).answers()
    for seed in range(VARIANTS):
        marks = bench.mark_cells(name, bench.variant(name, seed), cells, seed % 4)
        assert {p: m for p, m in marks.items() if m.verdict != Verdict.CORRECT} == {}, seed


@pytest.mark.slow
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
                for question in drawn.key.part_keys()
                for made, wrong in question.mistakes.items()
                if made.name == mistake
            )
            assert mistake in named or not shows, (mistake, seed, marks)


@pytest.mark.slow
def test_each_misconception_of_a_function_costs_marks_and_is_named_there(name):
    section = bench.section(name)
    script = script_for(section.problem)
    for part in section.asked_of(FunctionPart):
        for wrong in part.wrong_solutions:
            for seed in range(2):
                cells = script.answers([wrong.name])
                mark = bench.mark_cells(name, bench.variant(name, seed), cells, seed)[part.id]
                named = {*mark.misconceptions, *OPEN_ENDED.get(part.id, ())}
                assert mark.credit < 1 and wrong.name in named, (wrong.name, mark)


def test_the_simulated_student_is_a_program_and_leaves_no_trace_in_a_notebook(name):
    problem = bench.section(name).problem
    variables = runpy.run_path(problem.source.with_name("student.py"))
    assert {part.id for part in problem.automatic} <= variables.keys()
    script = script_for(problem)
    assert not any("makes(" in cell for cell in script.answers(script.mistakes).values())


def test_each_published_function_stands_alone_and_gets_full_marks(name):
    section = bench.section(name)
    for part in section.asked_of(FunctionPart):
        code, variables = published_code(section.problem, part), {}
        assert "biograde" not in code and "makes(" not in code
        exec(code, variables)
        assert bench.mark_calls(bench.suite(name, part.id), variables[part.id]).credit == 1


def test_a_misconception_is_one_object(name):
    names = [each.name for each in bench.section(name).problem.misconceptions]
    assert len(names) == len(set(names))


@pytest.mark.slow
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
        text, page = bench.solutions_text(key), bench.solutions_page("Key", [key])
        parts = [part for part in key.section.asked if isinstance(part, ValuePart)]
        assert text.count("Answer:") == page.count(">Answer<") == len(parts)
        assert "$" not in text + page or "$" in key.source  # It may be a letter of the data.


def test_no_tag_in_the_wording_swallows_the_space_after_a_sentence(name):
    problem = bench.section(name).problem
    for text in (problem.intro, *(part.prompt for part in problem.parts.values())):
        assert not re.search(r"\S\{% end\w+ %\}\n", text)
