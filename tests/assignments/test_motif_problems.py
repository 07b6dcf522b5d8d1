"""The motif problems on their original data, on other sizes and on instructors' files."""

import json

import numpy as np
import pytest
from pytest import approx
from support import bench

from biograde import InputError, figures
from biograde.assignments.motifs.motif_matrix.data import PHO4, all_pho4_sites
from biograde.autograder import rendering
from biograde.autograder.marking.marks import Verdict
from biograde.autograder.problems import variants
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.simulation import script_for
from biograde.autograder.sources.generated.solving import solved_values

PROBLEMS = ["motif_matrix", "consensus_search", "motif_em", "word_segmentation"]


def drawn(name, seed=0, file=None, sampled=False, **sizes):
    section = Section.whole(bench.section(name).problem, sizes=sizes, file=file, sampled=sampled)
    return variants.draw(section, np.random.default_rng(seed))


def fasta(folder, sequences):
    (folder / "in.fa").write_text("".join(f">{i}\n{s}\n" for i, s in enumerate(sequences)))
    return folder / "in.fa"


def verdicts(key, **answers):
    return [mark.verdict for mark in bench.mark_values(key, **answers).values()]


def assert_full_marks(name, variant):
    marks = bench.mark_cells(name, variant, script_for(bench.section(name).problem).answers())
    assert {part: m for part, m in marks.items() if m.verdict != Verdict.CORRECT} == {}


@pytest.mark.parametrize(
    ("file", "right", "ratio", "wrong"),
    [
        (None, 5.18872, 14.3862, [3.59655, 1.56196, 6.81128, 20.7549, 1.07865, 7.27878]),
        (PHO4, 11.3925, 173.726, [7.89666, 3.42947, 8.60753, 250.634, 7.44370, 14.0337]),
    ],
)
def test_information_and_its_misconceptions(file, right, ratio, wrong):
    key = drawn("motif_matrix", file=file).key if file else bench.original("motif_matrix")
    assert key["information_bits"].answer == approx(right, rel=1e-5)
    assert key["log_likelihood_ratio"].answer == approx(ratio, rel=1e-5)
    assert list(bench.mistakes(key, "information_bits").values()) == approx(wrong, rel=1e-5)
    assert key["pho4_information"].answer == approx(8.79409)
    assert key["pho4_smoothed_information"].answer == approx(7.72060)


def test_other_known_wrong_values():
    assert bench.mistakes(drawn("motif_matrix", file=PHO4).key, "consensus") == {
        "rows_agct": "CGAGCTCCCT"
    }
    matrix, search, em, words = map(bench.original, PROBLEMS)
    rows = bench.mistakes(matrix, "probability_matrix")["rows_normalised"]
    assert rows["A"][:3] == approx([4 / 9, 1 / 9, 2 / 9])
    assert bench.mistakes(search, "best_starts")["greedy"] == [1, 4, 2]
    assert bench.mistakes(em, "updated_matrix")["hard_assignment"]["A"] == [1, 0]
    assert bench.mistakes(em, "motif_log_likelihood")["prior_omitted"] == approx(-11.8746, abs=1e-4)
    assert bench.mistakes(words, "partition_function") == {"best_only": approx(0.016)}
    assert list(bench.mistakes(words, "word_counts")["raw_matches"].values()) == [3, 2, 2, 2]
    by_length = bench.mistakes(words, "updated_dictionary")["divided_by_length"]
    assert list(by_length.values()) == approx([0.3289, 0.1289, 0.189258, 0.0818414], abs=1e-6)


def test_every_tie_is_right(tmp_path):
    key = bench.original("motif_matrix")
    for word in (f"AG{x}TG{y}" for x in "ACGT" for y in "ACGT"):
        assert (verdicts(key, consensus=word) == [Verdict.CORRECT]) == (word[2] in "AG")
    file = fasta(tmp_path, ["ACGACG", "TACGT", "ACGTACG"])
    search = drawn("consensus_search", file=file, width=3, beam=1).key
    assert set(verdicts(search, first_beam=[(4, 2)], best_starts=(4, 2, 5))) == {Verdict.CORRECT}
    em = drawn("motif_em", file=file, width=3).key
    assert verdicts(em, converged_starts=[4, 2, 5]) == [Verdict.CORRECT]
    (tmp_path / "words.csv").write_text("A,0.5\nAA,0.5\n")
    words = drawn("word_segmentation", file=fasta(tmp_path, ["AAA"]), words="words.csv").key
    for cut, right in [("A|AA", True), (["AA", "A"], True), (["AA"], False), (["AAA"], False)]:
        assert (verdicts(words, best_segmentation=cut) == [Verdict.CORRECT]) == right


def test_a_beam_may_not_repeat_a_pair_or_leave_the_sequences():
    key = bench.original("consensus_search")
    assert verdicts(key, first_beam={(2, 1), (1, 4)}) == [Verdict.CORRECT]
    for beam in ([[1, 4], [1, 4]], [[1, 4], [2, -1]], [[1, 4], [2.5, 1]], [[1, 4], [99, 1]]):
        assert verdicts(key, first_beam=beam) == [Verdict.PARTLY]


def test_a_table_of_zeros_or_a_text_left_in_letters_earns_nothing():
    marks = bench.mark_values(bench.original("word_segmentation"), best_segmentation=list("ATATA"))
    assert marks["best_segmentation"].credit == 0
    marks = bench.mark_values(bench.original("motif_matrix"), count_matrix=np.zeros((4, 6)))
    assert marks["count_matrix"].credit == 0


@pytest.mark.parametrize(
    ("name", "mistake", "part"),
    [
        ("motif_matrix", "rows_agct", "pseudocount_matrix"),
        ("motif_matrix", "nats_for_bits", "log_likelihood_ratio"),
        ("consensus_search", "greedy", "ln_p_value"),
        ("consensus_search", "greedy", "ln_expected_frequency"),
        ("consensus_search", "bound_only", "ln_expected_frequency"),
        ("motif_em", "hard_assignment", "updated_log_likelihood"),
        ("word_segmentation", "best_only", "updated_dictionary"),
    ],
)
def test_a_real_mistake_is_followed_through(name, mistake, part):
    cells = script_for(bench.section(name).problem).answers([mistake])
    for seed in range(4):
        assert bench.mark_cells(name, bench.variant(name, seed), cells)[part].credit == 1


@pytest.mark.parametrize("name", PROBLEMS)
def test_made_up_answers_are_not_followed(name):
    rng = np.random.default_rng(0)

    def made_up(value):
        if isinstance(value, dict):
            return {label: made_up(entry) for label, entry in value.items()}
        if isinstance(value, list):
            return list(map(made_up, value))
        return int(rng.integers(1, 9)) if isinstance(value, int) else rng.uniform(0.05, 0.5)

    for seed in range(5):
        key = bench.variant(name, seed).key
        for question in (q for q in key.part_keys() if q.part.follows):
            earlier = list(map(made_up, question.earlier))
            answers = dict(zip(question.part.follows, earlier, strict=True))
            answers[question.part.id] = question.given(earlier).answer
            assert Verdict.FOLLOWS not in verdicts(key, **answers)


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("motif_matrix", {"sites": 5, "width": 4, "background": "uniform", "both_strands": False}),
        ("consensus_search", {"sequences": 4, "width": 5, "beam": 3, "both_strands": True}),
        ("consensus_search", {"beam": 1, "background": {"a": 0.4, "c": 0.1, "g": 0.2, "t": 0.3}}),
        ("motif_em", {"width": 4, "pseudocount": 0, "both_strands": True}),
        ("word_segmentation", {"sequences": 1, "length": 70}),
    ],
)
def test_other_sizes_can_be_solved(name, sizes):
    for seed in range(4):
        assert_full_marks(name, drawn(name, seed, **sizes))


@pytest.mark.parametrize("name", PROBLEMS)
def test_samples_of_a_file_can_be_solved(name):
    samples = [drawn(name, seed, PHO4, True, background="data", beam=4) for seed in range(3)]
    assert len({json.dumps(sample.packed) for sample in samples}) == 3
    for sample in samples:
        assert_full_marks(name, sample)


@pytest.mark.parametrize("name", PROBLEMS)
@pytest.mark.parametrize(
    "sequences", [["AAAA", "AAAA"], ["AAAA", "CCCC", "GGGG", "TTTT"], ["A", "C"]]
)
def test_degenerate_files_give_finite_answers(tmp_path, name, sequences):
    width = len(sequences[0])
    key = drawn(name, file=fasta(tmp_path, sequences), width=width, pseudocount=0).key
    values = dict(solved_values(key))
    assert list(values) == [question.part.id for question in key.part_keys()]
    assert "null" not in json.dumps(values, allow_nan=False)
    assert "nan" not in bench.solutions_page("Key", [key])


def test_both_searches_recover_pho4_sites_from_promoters(tmp_path):
    rng = np.random.default_rng(1)
    flanks = ["".join(rng.choice(list("ACGT"), 90, p=[0.31, 0.19, 0.19, 0.31])) for _ in range(22)]
    sites = all_pho4_sites()
    file = fasta(tmp_path, [flanks[i][: 4 * i] + sites[i] + flanks[i][4 * i :] for i in range(22)])
    for name, part in [("consensus_search", "best_starts"), ("motif_em", "converged_starts")]:
        starts = drawn(name, file=file, width=10, background="data").key[part].answer
        shifts = (np.array(starts) - 4 * np.arange(22) - 1).tolist()
        assert max(shifts.count(shift) for shift in (-1, 0, 1)) >= 20


@pytest.mark.parametrize("name", PROBLEMS[1:])
def test_masked_dna_can_be_solved(tmp_path, name):
    rng = np.random.default_rng(2)
    letters = rng.choice(list("ACGUN"), (5, 40), p=[0.24] * 4 + [0.04])
    file = fasta(tmp_path, [*map("".join, letters), "N" * 40])
    assert_full_marks(name, drawn(name, file=file, width=4, beam=4, background="data"))


def test_a_file_long_enough_gives_its_own_background(tmp_path):
    for repeats, share in [(10, 0.25), (40, approx(0.375, abs=0.002))]:
        file = fasta(tmp_path, ["AAATTTCG" * repeats] * 2)
        assert drawn("motif_em", file=file).key.data.em_background["A"] == share
        assert drawn("consensus_search", file=file).key.data.search_background["A"] == share


def test_parts_that_the_data_cannot_support_are_explained(tmp_path):
    file = fasta(tmp_path, ["ACGT" * 1200] * 2)
    assert "needs shorter sequences" in bench.solutions_text(
        drawn("consensus_search", file=file).key
    )
    values = dict(solved_values(drawn("word_segmentation", file=file).key))
    assert "partition_function" not in values
    assert values["ln_partition"] < -700


@pytest.mark.parametrize(
    ("name", "sizes", "message"),
    [
        ("motif_em", {"width": 11}, "cannot hold a site of width 11"),
        ("motif_em", {"pseudocount": -1.0}, "a pseudocount of 0 to 100"),
        ("motif_matrix", {"background": [0.5, 0.5, 0.0, 0.0]}, "background must be"),
        ("motif_em", {"background": [0.4, 0.1, 0.2, 0.3], "both_strands": True}, "A equal to T"),
    ],
)
def test_bad_sizes_are_named(name, sizes, message):
    with pytest.raises(InputError, match=message):
        drawn(name, file=PHO4, **sizes)


def test_figures_draw_only_what_makes_sense():
    column = figures.logo({"A": [2], "C": [0], "G": [2], "T": [0]}, "Logo").context
    assert [(base, height / column["bit"]) for base, *_, height in column["letters"]] == [
        ("A", 0.5),
        ("G", 0.5),
    ]
    assert figures.logo({"A": [0], "C": [0], "G": [0], "T": [0]}, "Logo") is None
    assert figures.sites(["ACGT"], [(0, 3, 3)], "Sites") is None
    assert "&lt;b&gt;" in rendering.figure(figures.sites(["<b>A"], [(0, -2, 3)], "Sites"))
