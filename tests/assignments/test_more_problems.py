"""coin_em, hmm and additive_tree: known values, follow-through, ties and instructors' files."""

import json
import math

import numpy as np
import pytest
from support import bench

from biograde import InputError
from biograde.assignments.hidden_states.coin_em import problem as coin_em
from biograde.assignments.hidden_states.coin_em.data import toss
from biograde.assignments.hidden_states.hmm import problem as hmm
from biograde.assignments.hidden_states.hmm.data import Decoding
from biograde.assignments.trees.additive_tree import problem as additive_tree
from biograde.assignments.trees.data import additive_distances
from biograde.autograder.marking.marks import Verdict
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.variants import draw
from biograde.autograder.sources.generated import verify
from biograde.autograder.sources.generated.solving import solved_values
from biograde.reference import changepoint
from biograde.reference import neighbour_joining as nj


def with_mistakes(module):
    """The bank adds the mistakes and the working, which problem.py alone lacks."""
    return bench.section(module.problem.name).problem


@pytest.fixture
def own(tmp_path):
    def drawn(module, text, sampled=False, seed=0, **sizes):
        (file := tmp_path / "data.txt").write_text(text)
        section = Section.whole(with_mistakes(module), file=file, sampled=sampled, sizes=sizes)
        return draw(section, np.random.default_rng(seed))

    return drawn


def solved(key):
    """Every answer, after checking that all of them and the worked solution are finite."""
    answers = dict(solved_values(key))
    json.dumps(answers, allow_nan=False, default=sorted)
    assert " nan" not in bench.solutions_text(key)
    return answers


def verdicts(key, **answers):
    return [mark.verdict for mark in bench.mark_values(key, **answers).values()]


def matrix_text(distances):
    return "\n".join(f"T{i}," + ",".join(map(str, row)) for i, row in enumerate(distances))


def test_coin_example():
    key = bench.original("coin_em")
    expected = {
        "coin_posterior": np.array([1, 2, 4, 2, 4, 2]) / 15,
        "coin_log_likelihood": math.log(40 / 2187),
        "coin_first_step": {"a": 47 / 57, "b": 13 / 48},
        "coin_q_gain": 0.267264,
        "coin_kl": 0.0598608,
        "coin_log_gain": 0.327125,
        "coin_third_step": {"a": 0.872614, "b": 0.257389},
        "coin_biases": {"a": 0.888646, "b": 0.266563},
        "coin_changepoint": 3,
    }
    assert solved(key) == {part: pytest.approx(v, abs=1e-6) for part, v in expected.items()}
    ratios = bench.mistakes(key, "coin_first_step")["mean_of_ratios"]
    assert ratios == pytest.approx({"a": 0.868889, "b": 0.197778}, abs=1e-6)
    assert bench.mistakes(key, "coin_kl")["kl_reversed"] == pytest.approx(0.0559975, abs=1e-7)


@pytest.mark.parametrize(
    ("name", "earlier", "mistake", "later"),
    [
        ("coin_em", "coin_posterior", "off_by_one", "coin_first_step"),
        ("coin_em", "coin_posterior", "coins_exchanged", "coin_first_step"),
        ("coin_em", "coin_first_step", "mean_of_ratios", "coin_log_gain"),
        ("coin_em", "coin_first_step", "hard_assignment", "coin_kl"),
        ("hmm", "hmm_path", "no_traceback", "hmm_path_score"),
        ("hmm", "hmm_posterior", "forward_only", "hmm_new_emissions"),
        ("hmm", "hmm_posterior", "letter_counted_twice", "hmm_decoded"),
    ],
)
def test_a_mistake_costs_marks_once(name, earlier, mistake, later):
    for seed in range(20):
        key = bench.variant(name, seed).key
        wrong = bench.mistakes(key, earlier)[mistake]
        carried = key[later].given([wrong]).answer
        marks = bench.mark_values(key, **{earlier: wrong, later: carried})
        assert marks[earlier].credit < 1 == marks[later].credit, seed


@pytest.mark.parametrize(
    ("name", "earlier", "invented", "later"),
    [
        ("coin_em", "coin_posterior", [1] + [0] * 28, "coin_first_step"),
        ("coin_em", "coin_posterior", [1 / 29] * 29, "coin_first_step"),
        ("coin_em", "coin_posterior", [0.5] + [0.5 / 28] * 28, "coin_first_step"),
        ("coin_em", "coin_posterior", [k / 435 for k in range(1, 30)], "coin_first_step"),
        ("coin_em", "coin_first_step", {"a": 0.51, "b": 0.49}, "coin_kl"),
        ("hmm", "hmm_path", "H" * 30, "hmm_path_score"),
        ("hmm", "hmm_path", "HL" * 15, "hmm_path_score"),
        ("hmm", "hmm_posterior", [0.9, 0.1] * 15, "hmm_decoded"),
        ("hmm", "hmm_posterior", [1] + [0] * 29, "hmm_new_emissions"),
    ],
)
def test_an_invented_answer_earns_no_follow_through(name, earlier, invented, later):
    for seed in range(20):
        key = bench.variant(name, seed).key
        carried = key[later].given([invented]).answer
        assert Verdict.FOLLOWS not in verdicts(key, **{earlier: invented, later: carried}), seed


def test_standing_still_earns_no_gains():
    key = bench.variant("coin_em", 0).key
    zeros = dict.fromkeys(["coin_q_gain", "coin_kl", "coin_log_gain"], 0)
    marks = bench.mark_values(key, coin_first_step=key.data.initial_biases, **zeros)
    assert not any(mark.credit for mark in marks.values())


def test_edge_cases_keep_the_prompts_promises():
    coins = coin_em.coin_em.edges.values()
    for tosses, *start in coins:
        path = changepoint.iterates(changepoint.tally(tosses)[1:-1], changepoint.Biases(*start))
        assert len(path) <= 100 and len(tosses) <= 1500 and all(0.02 < p < 0.98 for p in path[-1])
    trellises = [Decoding(*case).trellis for case in hmm.hmm_viterbi.edges.values()]
    assert all(t.viterbi_margin > 1e-3 and len(t.letters) <= 700 for t in trellises)
    assert math.exp(trellises[-1].best[-1].max()) == 0
    for taxa, distances in additive_tree.join_neighbours.edges.values():
        assert ":-" not in nj.neighbour_joining(taxa, distances).newick
        assert sum(len(stage.nodes) == 3 for stage in nj.tie_breaks(taxa, distances)) == 1


@pytest.mark.parametrize(
    ("tosses", "limit"),
    [("HT", (1, 0)), ("HHHH", (1, 1)), ("TTTT", (0, 0)), ("H" * 1500 + "T" * 900, (1, 0))],
    ids=["two", "heads", "tails", "long"],
)
def test_coins_with_one_face(own, tosses, limit):
    biases = solved(own(coin_em, tosses).key)["coin_biases"]
    assert tuple(biases.values()) == pytest.approx(limit, abs=1e-6)


def test_any_tied_changepoint_is_right(own):
    key = own(coin_em, "HHHH").key
    assert [key["coin_changepoint"].credit(k) for k in range(5)] == [0, 1, 1, 1, 0]


def test_any_tied_path_is_right(own):
    even = [[0.5, 0.5], [0.5, 0.5]]
    emissions = [[0.25, 0.5, 0.25, 0], [0.25, 0, 0.25, 0.5]]
    key = own(hmm, ">x\nCAGT", transitions=even, emissions=emissions).key
    assert solved(key)["hmm_posterior"] == pytest.approx([1, 0.5, 0.5, 0])
    for part in ("hmm_path", "hmm_decoded"):
        paths = ["HHHL", "HLHL", "HLLL", "LLLL", "HHH"]
        assert [key[part].credit(path) for path in paths] == [1, 1, 1, 0, 0]


def test_hmm_reads_dna_and_protein(own):
    assert len(solved(own(hmm, ">p\nMKTLLVAAGLLIWDEKR*").key)["hmm_new_emissions"]["H"]) == 20
    assert own(hmm, ">a\nAC\n>b\nggta", record=2).key.data.hmm_sequence == "GGTA"
    assert len(own(hmm, ">a\nGATTACA", alphabet="protein").key.data.alphabet) == 20
    assert solved(own(hmm, ">a\nG").key)["hmm_log_likelihood"] == pytest.approx(math.log(0.25))


@pytest.mark.parametrize(
    ("module", "text", "sizes", "message"),
    [
        (hmm, ">a\nACGTNACGT", {}, "position 5: 'N'"),
        (hmm, ">a\nACGT", {"record": 2}, "a record from 1 to 1"),
        (hmm, ">a\nACGT", {"alphabet": "rna"}, '"dna" or "protein"'),
        (hmm, ">a\nACGT", {"transitions": [[0.5, 0.5], [1]]}, "2 lists of 2 numbers"),
        (hmm, ">a\nACGT", {"initial": [0.5, 0.6]}, "add up to 1"),
        (hmm, ">a\nACGT", {"emissions": 3}, "2 lists of 4 numbers"),
        (coin_em, "HHT", {"initial_a": 1.0}, "above 0 and below 1"),
    ],
)
def test_bad_settings_are_named(own, module, text, sizes, message):
    with pytest.raises(InputError, match=message):
        own(module, text, **sizes)


def test_tied_joins_on_a_matrix_that_fits_no_tree(own):
    ring = np.array([np.roll([0, 2, 3, 3, 2], shift) for shift in range(5)])
    key = own(additive_tree, matrix_text(ring)).key
    assert "limb_lengths" not in solved(key)
    order = [2, 3, 4, 0, 1]
    other = nj.neighbour_joining([f"T{i}" for i in order], ring[np.ix_(order, order)]).newick
    assert key["unrooted_tree"].kind.credit(other, key["unrooted_tree"].answer) < 1
    marked = verdicts(
        key, nj_pair=["T3", "T2"], nj_branches={"T2": 1, "T3": 1}, unrooted_tree=other
    )
    assert marked == [Verdict.CORRECT] * 3
    assert verdicts(key, nj_pair=["T0", "T2"]) != [Verdict.CORRECT]


@pytest.mark.parametrize("distances", [np.zeros((4, 4)), 1 - np.eye(3), 1 - np.eye(14)], ids=len)
def test_stars(own, distances):
    limbs = solved(own(additive_tree, matrix_text(distances)).key)["limb_lengths"]
    assert set(limbs.values()) == {distances.max() / 2}


def test_samples_of_an_instructors_file_verify(own):
    rng = np.random.default_rng(0)
    files = {
        coin_em: toss(rng, 150, 0.75) + toss(rng, 150, 0.25),
        hmm: ">x\n" + "".join(rng.choice(list("ACGT"), 400)),
        additive_tree: matrix_text(additive_distances(rng, 20)),
    }
    for module, text in files.items():
        findings = verify.Findings()
        for seed in range(10):
            verify.examine(own(module, text, sampled=True, seed=seed), findings)
        assert findings.faults(personal=True) == []


@pytest.mark.parametrize(
    ("module", "sizes"),
    [
        (coin_em, {"tosses": 12}),
        (coin_em, {"tosses": 200}),
        (hmm, {"length": 10}),
        (hmm, {"length": 80, "alphabet": "protein"}),
        (additive_tree, {"taxa": 5}),
        (additive_tree, {"taxa": 8}),
    ],
)
def test_other_sizes_verify(module, sizes):
    findings, section = verify.Findings(), Section.whole(with_mistakes(module), sizes=sizes)
    for seed in range(8):
        verify.examine(draw(section, np.random.default_rng(seed)), findings)
    assert findings.faults(personal=True) == []
