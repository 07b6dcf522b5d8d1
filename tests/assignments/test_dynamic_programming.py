"""Alignment and RNA folding: other ties and containers, follow-through, figures and files."""

import json
from functools import partial
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from click.testing import CliRunner
from support import bench, low_effort
from support.classroom import Classroom, right_answers

from biograde.assignments.dynamic_programming.affine_alignment.data import gap_lengths
from biograde.autograder.answers.plain import to_plain
from biograde.autograder.answers.printed import from_printed
from biograde.autograder.cli import cli
from biograde.autograder.marking.marks import Verdict
from biograde.autograder.notebook.writing import with_answers
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.variants import draw
from biograde.autograder.sandbox.costs import with_peak
from biograde.autograder.sources.generated.restricted import allowance_for
from biograde.autograder.sources.generated.solving import as_json
from biograde.reference.alignment import Global
from biograde.reference.rna_folding import Folding

PROBLEMS = ["alignment", "affine_alignment", "rna_folding"]


def key(problem, seed=0):
    return bench.variant(problem, seed).key


def mark(key, **answers):
    return list(bench.mark_values(key, **answers).values())[-1]


def biopython(scores, opening, extension, mode="global"):
    pairs = {(a, b): score for a, row in scores.items() for b, score in row.items()}
    gaps = {"open_gap_score": opening, "extend_gap_score": extension}
    matrix = substitution_matrices.Array(data=pairs)
    return PairwiseAligner(mode=mode, substitution_matrix=matrix, **gaps)


def mirrored(rna, *rules):
    """A best structure under other tie-breaks."""
    return Folding(rna[::-1], *rules).structure[::-1].translate(str.maketrans("()", ")("))


@pytest.mark.parametrize("seed", range(8))
def test_biopythons_answers_are_right_whichever_alignment_is_taken(seed):
    linear, affine = key("alignment", seed), key("affine_alignment", seed)
    data, gap = linear.data, linear.data.gap_score
    found = biopython(data.pair_scores, gap, gap).align(data.seq_x, data.seq_y)
    local = biopython(data.pair_scores, gap, gap, "local").score(data.seq_x, data.seq_y)
    marks = bench.mark_values(
        linear,
        global_score=found.score,
        global_alignment=found[len(found) - 1],
        best_alignment_count=len(found),
        local_score=local,
    )
    assert [each.credit for each in marks.values()] == [1] * 4
    assert local > found.score and len(found) >= 6
    data = affine.data
    aligner = biopython(data.letter_scores, data.gap_open, data.gap_extend)
    for each in aligner.align(data.gene_x, data.gene_y):
        assert mark(affine, gene_alignment=each).credit == 1
    assert mark(affine, affine_score=each.score).credit == 1
    assert len(gap_lengths(list(each))) < len(gap_lengths(data.scattered))


def test_functions_with_other_tie_breaks_get_full_marks():
    def align(x, y, scores, gap):
        found = biopython(scores, gap, gap, "local").align(x, y)
        return found[len(found) - 1]

    assert bench.mark_calls(bench.suite("alignment", "align_locally"), align).credit == 1
    assert bench.mark_calls(bench.suite("rna_folding", "fold_rna"), mirrored).credit == 1


def test_a_slip_is_named_under_any_tie_break_and_costs_half_the_second_time():
    suite = bench.suite("rna_folding", "fold_rna")
    found = bench.mark_calls(suite, lambda rna, loop, wobble: mirrored(rna, loop + 1, wobble))
    assert found.misconceptions == ("loop_too_long",)
    marks = [
        mark(
            each,
            nussinov_table=Folding(each.data.short_rna, 4).table,
            best_structure=mirrored(each.data.rna, 4),
        )
        for each in (key("rna_folding", seed) for seed in range(6))
    ]
    wrong = [each for each in marks if each.credit < 1]
    assert wrong and all("loop_too_long" in m.misconceptions and m.credit == 0.5 for m in wrong)


@pytest.mark.parametrize(
    "written",
    [
        lambda a, b: (b, a),
        lambda a, b: [list(a), list(b)],
        lambda a, b: list(zip(a, b, strict=True)),
        lambda a, b: np.array([list(a), list(b)]),
        lambda a, b: f"{a}\n{'|' * len(a)}\n{b}\n".lower(),
        lambda a, b: f"{a} {b}".replace("-", "_"),
        lambda a, b: repr((a, b)),
        lambda a, b: {"x": a, "y": b},
        lambda a, b: (12, a, b),
        lambda a, b: (12, (a, b)),
    ],
)
def test_an_alignment_is_read_however_it_is_held(written):
    given = written(*key("alignment")["global_alignment"].answer)
    assert mark(key("alignment"), global_alignment=given).credit == 1


@pytest.mark.parametrize("problem", PROBLEMS)
def test_an_answer_can_be_typed_as_it_is_shown_or_printed(problem):
    for asked in key(problem).part_keys():
        for typed in (asked.kind.show(asked.answer), repr(asked.answer), repr(asked.returned)):
            assert asked.credit(asked.kind.read(from_printed(typed))) == 1, typed


def test_a_broken_alignment_or_structure_earns_nothing_and_is_told_why():
    top, bottom = key("alignment")["global_alignment"].answer
    for given, told in [
        ((top, bottom[1:]), "equally long"),
        ((top + "-", bottom + "-"), "both rows"),
        ((top, "A" * len(top)), "must spell the second"),
        ((top, None), "Expected"),
        (top, "Expected"),
        ([[], []], "must spell"),
    ]:
        found = mark(key("alignment"), global_alignment=given)
        assert found.credit == 0 and told in found.form, given
    best = key("rna_folding")["best_structure"].answer
    pairs = best.count("(")
    for given, told in [
        (best + ".", "marks, but"),
        (best.replace("(", ".", 1), "closes no pair"),
        (best.replace(")", ".", 1), "opens more"),
        (("()" * pairs).ljust(len(best), "."), ""),
    ]:
        found = mark(key("rna_folding"), best_structure=given)
        assert found.credit == 0 and told in found.form, given


def test_tables_are_read_however_they_are_held():
    linear, table = key("alignment"), np.array(key("alignment")["global_table"].answer)
    labels = ["-", *linear.data.short_x], ["-", *linear.data.short_y]
    for given in (table.astype(float), pd.DataFrame(table, *labels), dict(np.ndenumerate(table))):
        assert mark(linear, global_table=given).credit == 1
    assert mark(linear, global_table=table.T).credit == 0.5

    affine = key("affine_alignment")
    inner = [np.array(each, float) for each in affine["affine_tables"].answer.values()]
    for border in (-np.inf, -1e9, np.nan):
        whole = [np.pad(each, (1, 0), constant_values=border) for each in inner]
        keyed = {name: dict(np.ndenumerate(each)) for name, each in zip("MXY", whole, strict=True)}
        for given in (whole, np.array(whole), keyed):
            assert mark(affine, affine_tables=given).credit == 1

    rna, table = key("rna_folding"), np.array(key("rna_folding")["nussinov_table"].answer)
    upper = np.triu(np.ones_like(table), 1) > 0
    for given in (
        np.where(upper, table, np.nan),
        table + table.T,
        [row[i:] for i, row in enumerate(table.tolist())],
        {(i, j): cell for (i, j), cell in np.ndenumerate(table) if j - i > 3},
    ):
        assert mark(rna, nussinov_table=given).credit == 1


def test_only_cells_that_take_work_earn_a_share():
    table = np.array(key("alignment")["global_table"].answer)
    table[2, 2] += 1
    assert 0.8 < mark(key("alignment"), global_table=table).credit < 1
    table[1:, 1:] = 99
    assert mark(key("alignment"), global_table=table).credit == 0
    assert mark(key("rna_folding"), nussinov_table=np.eye(13, k=12)).credit == 0


def test_a_traceback_follows_from_a_wrong_table_that_was_worked_out():
    verdicts = set()
    for each in (key("alignment", seed) for seed in range(10)):
        table = bench.mistakes(each, "global_table")["zero_border"]
        for rows in each.data.short(table=table).alignments():
            verdicts.add(mark(each, global_table=table, short_alignment=rows).verdict)
        made_up = np.arange(42).reshape(7, 6)
        rows = each.data.short(table=made_up).alignment
        assert mark(each, global_table=made_up, short_alignment=rows).verdict != Verdict.FOLLOWS
    assert Verdict.FOLLOWS in verdicts and verdicts <= {Verdict.FOLLOWS, Verdict.CORRECT}


@pytest.mark.parametrize(
    ("problem", "part"),
    [
        ("alignment", "global_table"),
        ("affine_alignment", "affine_tables"),
        ("rna_folding", "nussinov_table"),
    ],
)
def test_a_tables_figure_marks_cells_that_do_not_follow_and_takes_any_numbers(problem, part):
    asked = key(problem)[part]

    def faulty(change):
        answer = asked.answer
        tables = list(answer.values()) if isinstance(answer, dict) else answer
        given = asked.standard(change(np.array(tables, float)))
        panels = asked.part.drawing(asked.data, given).context["panels"]
        assert all(len(cell[2]) <= 5 for panel in panels for cell in panel["cells"])
        return sum(cell[-1] for panel in panels for cell in panel["cells"])

    rng = np.random.default_rng(0)
    assert faulty(lambda table: table) == 0
    for scale in (1e-7, 3, 1e30):
        assert faulty(lambda table, scale=scale: rng.normal(size=table.shape) * scale + 7) > 0


@pytest.fixture
def solve(tmp_path):
    def run(problem, sequences, *settings):
        file = tmp_path / "own.fasta"
        file.write_text("".join(f">s{n}\n{text}\n" for n, text in enumerate(sequences)))
        options = [word for setting in settings for word in ("--set", setting)]
        result = CliRunner().invoke(cli, ["solve", problem, str(file), "--json", *options])
        return result.output if result.exit_code else json.loads(result.stdout)

    return run


def test_a_users_file_is_solved_with_their_settings(solve):
    found = solve("alignment", ["PLEASANTLY", "MEANLY"])
    assert (found["global_score"], found["best_alignment_count"]) == (8, 2)
    assert solve("alignment", ["meanly", "penalty"], "matrix=pam250", "gap=-5")["local_score"] == 15
    edits = ["match=0", "mismatch=-1", "gap=-1", "records=[3,1]"]
    assert solve("alignment", ["KITTEN", "A", "SITTING"], *edits)["global_score"] == -3
    assert solve("alignment", ["ACGU", "ACGT"])["global_score"] == 4
    assert solve("alignment", ["A", "C"])["local_score"] == 0
    gaps = ["gap_open=-10", "gap_extend=-0.1", "match=5"]
    assert solve("affine_alignment", ["ACGTTTTGCA", "ACGGCA"], *gaps)["affine_score"] == 19.7
    for settings, pairs in ([], 3), (["wobble=false"], 2), (["min_loop=4"], 2), (["min_loop=0"], 3):
        assert solve("rna_folding", ["gggaaatcc"], *settings)["max_pairs"] == pairs
    assert solve("rna_folding", ["GC"], "min_loop=0")["max_pairs"] == 1
    assert solve("rna_folding", ["NANNNNA"])["max_pairs"] == 0


@pytest.mark.parametrize(
    ("problem", "sequences", "settings", "told"),
    [
        ("alignment", ["ACGT"], [], "needs two"),
        ("alignment", ["ACGT"] * 3, [], "records=[1,2]"),
        ("alignment", ["A" * 20_001, "A"], [], "at most 20,000"),
        ("alignment", ["AC", "AG"], ["gap=2"], "0 or less, such as -2"),
        ("alignment", ["AC", "AG"], ["match=high"], "match as a number"),
        ("alignment", ["AC", "AG"], ["matrix=blosum"], "BLOSUM62"),
        ("alignment", ["AC", "AG"], ["matrix=BLOSUM62", "match=1"], "not both"),
        ("affine_alignment", ["MEOW", "MEW"], [], "lacks O"),
        ("rna_folding", ["A" * 3001], [], "at most 3,000"),
        ("rna_folding", ["MEANLY"], [], "'E' is not one of"),
    ],
)
def test_a_file_or_setting_that_will_not_do_is_refused(solve, problem, sequences, settings, told):
    assert told in solve(problem, sequences, *settings)


@pytest.mark.parametrize("problem", PROBLEMS)
def test_students_get_different_samples_of_a_users_file(tmp_path, problem):
    rng, file = np.random.default_rng(0), tmp_path / "own.fasta"
    gene = "".join(rng.choice(list("ACGT"), 300))
    file.write_text(f">a\n{gene}\n>b\n{gene.replace('ACG', 'T').replace('TTC', 'TGGAC')}\n")
    section = Section.whole(bench.section(problem).problem, file=file, sampled=True)
    samples = [next(iter(draw(section, rng).packed.values())) for _ in range(2)]
    assert samples[0] != samples[1] and all(each.replace("U", "T") in gene for each in samples)


def test_proteins_can_be_drawn():
    section = Section.whole(bench.section("alignment").problem, sizes={"matrix": "BLOSUM62"})
    drawn = draw(section, np.random.default_rng(0)).key
    data, matrix = drawn.data, substitution_matrices.load("BLOSUM62")
    assert (
        drawn["global_score"].answer == Global(data.seq_x, data.seq_y, matrix, data.gap_score).score
    )
    assert set(data.seq_x) - set("ACGT")


WHOLE_TABLES = """
def best_affine_score(x, y, scores, o, e):
    table = np.empty((len(x) + 1, len(y) + 1, 3))
    table[0] = row = first_row(y, o, e)
    for i, a in enumerate(x, 1):
        table[i] = row = next_row(row, scores[a], y, o, e)
    return table[-1, -1].max()
"""
PAIRWISE2 = """
long_table = needleman_wunsch(seq_x, seq_y)
from Bio import pairwise2
by_pair = {(a, b): score for a, row in pair_scores.items() for b, score in row.items()}
global_score = pairwise2.align.globalds(seq_x, seq_y, by_pair, gap_score, gap_score)[0].score
"""


@pytest.mark.real_tools
def test_a_library_earns_nothing_and_whole_tables_earn_half(tmp_path):
    room = Classroom(tmp_path / "course", ["right", "whole", "library"], name="pairwise")
    right = right_answers(PROBLEMS[:2])
    library = {
        part: code
        for problem in PROBLEMS[:2]
        for part, code in low_effort.strategies(problem)["library_biopython"].items()
    }
    # Biopython has deprecated pairwise2.
    barred = PAIRWISE2 if find_spec("Bio.pairwise2") else PAIRWISE2.split("from Bio")[0]
    whole = right | {"best_affine_score": WHOLE_TABLES, "global_score": barred}
    for id, cells in (("right", right), ("whole", whole), ("library", library)):
        room.hand_in(id, with_answers(room.handout(id), cells), "pairwise.ipynb")
    room.grade()
    assert [room.total(id) for id in room.ids] == [28, 28 - 2 - 1.5, 0]


@pytest.mark.real_tools
@pytest.mark.parametrize("name", ["pairwise", "folds_and_paths"])
@pytest.mark.slow
def test_low_effort_earns_little(name):
    assert low_effort.marked_share(name) < 0.05


def test_the_limit_on_memory_parts_two_rows_from_whole_tables():
    def two_rows_in_a_dict(x, y, *_):
        return {(table, i, j): j / 2 for table in "MXY" for i in (0, 1) for j in range(len(x) + 1)}

    suite = bench.suite("affine_alignment", "best_affine_score")
    for case, room in list(zip(suite.hidden, allowance_for(suite).peak_bytes, strict=True))[2:]:
        x, y, *_ = case.arguments
        single_precision_tables = 3 * 4 * len(x) * len(y)
        assert with_peak(partial(two_rows_in_a_dict, x, y))[1] < room < single_precision_tables


def test_json_spells_infinity_as_python_and_javascript_read_it():
    text = as_json({"row": to_plain([-np.inf, 1.5, np.inf])})
    assert json.loads(text) == {"row": ["-Infinity", 1.5, "Infinity"]}
