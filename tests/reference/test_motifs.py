"""Position matrices, the beam search, its p-value and motif EM, against published figures and
brute force."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest
from Bio import motifs as bio_motifs
from Bio.Seq import Seq
from pytest import approx

from biograde.assignments.motifs.motif_matrix.data import all_pho4_sites
from biograde.reference import consensus, motifs, significance
from biograde.reference.motif_em import Model, seed_matrix
from biograde.reference.motifs import UNIFORM

SKEWED = {"A": 0.34, "C": 0.17, "G": 0.21, "T": 0.28}


def at_rich(a):
    return {"A": a, "C": 0.5 - a, "G": 0.5 - a, "T": a}


def random_sequences(seed, count, longest):
    rng = np.random.default_rng(seed)
    return ["".join(rng.choice(list("ACGT"), rng.integers(3, longest + 1))) for _ in range(count)]


def sites_of(sequence, width, both):
    sites = {i + 1: sequence[i : i + width] for i in range(len(sequence) - width + 1)}
    return sites | {-i: str(Seq(site).reverse_complement()) for i, site in sites.items() if both}


def plain_bits(sites, b):
    counts = [Counter(column) for column in zip(*sites, strict=True)]
    n = len(sites)
    return sum(k / n * math.log2(k / n / b[c]) for column in counts for c, k in column.items())


def test_pho4_sites_give_the_printed_counts():
    counts = motifs.count(all_pho4_sites())
    assert counts.tolist() == [
        [6, 5, 20, 3, 0, 3, 0, 0, 0, 6],
        [4, 17, 0, 14, 0, 0, 1, 2, 8, 1],
        [11, 0, 0, 5, 22, 0, 21, 15, 14, 2],
        [1, 0, 2, 0, 0, 19, 0, 5, 0, 13],
    ]
    assert motifs.consensus(counts) == "GCACGTGGGT"


@pytest.mark.parametrize(
    ("a", "plain", "spread", "plus_one", "adjusted"),
    [
        (0.25, 7.89666, 6.90093, 5.15958, 7.18264),
        (0.31, 8.79409, 7.72060, 5.96458, 8.07584),
        (0.32, 9.01100, 7.92010, 6.16529, 8.29109),
        (0.33, 9.25085, 8.14109, 6.38854, 8.52892),
    ],
)
def test_pho4_information(a, plain, spread, plus_one, adjusted):
    b, counts = at_rich(a), motifs.count(all_pho4_sites())
    found = [
        motifs.information(motifs.probabilities(counts, x), b) for x in (0, motifs.column(b), 1)
    ]
    noise = 10 * significance.random_columns(22, b).tilted(0).mean / 22
    assert [*found, found[0] - noise] == approx([plain, spread, plus_one, adjusted], abs=6e-6)


def test_scores_on_both_strands_agree_with_biopython():
    sequence = "".join(random_sequences(0, 6, 20))
    pssm = bio_motifs.create(all_pho4_sites()).counts.normalize(SKEWED).log_odds(SKEWED)
    matrix = motifs.probabilities(motifs.count(all_pho4_sites()), motifs.column(SKEWED))
    ours = motifs.log_ratios(motifs.windows(sequence, 10, True), matrix, SKEWED) / math.log(2)
    theirs = [*pssm.calculate(sequence), *pssm.reverse_complement().calculate(sequence)]
    assert ours == approx(theirs, abs=1e-4)


def test_a_wider_beam_or_another_order_escapes_the_greedy_choice():
    sequences = ["TCAGAA", "CGGTCA", "CGCGGC"]
    first = next(consensus.beams(sequences, 3, 3, UNIFORM))
    assert (first.starts.tolist(), first.bits) == ([[1, 4], [2, 1], [3, 1]], approx([6, 5, 4]))
    for order, beam, starts, bits in [
        (1, 1, [1, 4, 2], 4.16341),
        (1, 2, [2, 1, 3], 5.08170),
        (-1, 1, [3, 1, 2], 5.08170),
    ]:
        *_, last = consensus.beams(sequences[::order], 3, beam, UNIFORM)
        assert (last.starts[0].tolist(), last.bits[0]) == (starts, approx(bits, abs=1e-5))


@pytest.mark.parametrize("both", [False, True])
@pytest.mark.parametrize("b", [UNIFORM, SKEWED])
def test_every_beam_is_what_sorting_all_extensions_gives(b, both):
    for seed, beam in itertools.product(range(8), (1, 4, 10_000)):
        sequences = random_sequences(seed, 4, 7)
        choices = [list(sites_of(s, 3, both and i).items()) for i, s in enumerate(sequences)]
        kept = [(choice,) for choice in choices[0]]
        for stage, new in zip(
            consensus.beams(sequences, 3, beam, b, both), choices[1:], strict=True
        ):
            ranked = sorted(
                (
                    -round(plain_bits([site for _, site in (*old, choice)], b), 9),
                    [(start < 0, abs(start)) for start, _ in (*old, choice)],
                    (*old, choice),
                )
                for old in kept
                for choice in new
            )
            kept = [alignment for *_, alignment in ranked[:beam]]
            assert stage.starts.tolist() == [[start for start, _ in row] for row in kept]
            assert stage.tied == (len(ranked) > beam and ranked[beam][0] == ranked[beam - 1][0])
        if beam == 10_000:
            assert consensus.log_alignments(sequences, 3, both) == approx(math.log(len(kept)))


def test_pho4_p_value_and_expected_frequency():
    columns = significance.random_columns(22, at_rich(0.310722))
    assert significance.tail(columns, 10, 22 * 8.80903).log_p == approx(-153.699, abs=1e-3)
    assert consensus.log_alignments(["A" * 600] * 22, 10) == approx(153.757 - 13.357, abs=1e-3)


def test_p_value_is_close_to_the_exact_tail_and_exact_at_its_ends():
    listed = list(itertools.product("ACGT", repeat=5))
    chances = Counter()
    for column in listed:
        chances[round(5 * math.log(2) * plain_bits(column, SKEWED), 10)] += math.prod(
            map(SKEWED.get, column)
        )
    s, p = np.array(list(chances.items())).T
    sums, weights = s[:, None, None] + s[:, None] + s, p[:, None, None] * p[:, None] * p
    columns = significance.random_columns(5, SKEWED)
    for score in (3, 5, 8, 12, 16, 19):
        exact = math.log(weights[sums >= score].sum())
        tail = significance.tail(columns, 3, score)
        assert tail.log_p == approx(exact, abs=0.2)
        assert tail.tilt.theta < 0 or tail.log_bound >= exact
    assert significance.tail(columns, 3, sums.max()).log_p == approx(15 * math.log(0.17))
    assert significance.tail(columns, 3, sums.min()).log_p == 0


def test_p_value_falls_steadily_over_the_whole_range():
    columns = significance.random_columns(40, SKEWED)
    scores = np.linspace(0, 50 * columns.scores.max(), 60)
    values = [significance.tail(columns, 50, score).log_p for score in scores]
    assert np.isfinite(values).all()
    assert values == sorted(values, reverse=True)


@pytest.mark.parametrize(("a", "ln_l"), [(0, -12.7795), (0.25, -13.8024), (1, -15.2054)])
def test_one_em_step_on_the_small_example(a, ln_l):
    model, start = Model(["ACGT", "TACG", "GACT"], 2, UNIFORM, a), seed_matrix("AC")
    assert model.expect(start) * 11 == approx([9, 1, 1, 1, 9, 1, 1, 9, 1])
    new = model.maximise(model.expect(start))
    assert new == approx((np.array([[27, 2], [3, 27], [2, 2], [1, 2]]) / 11 + a) / (3 + 4 * a))
    assert [model.log_likelihood(f) for f in (start, new)] == approx([-15.1705, ln_l], abs=6e-5)


@pytest.mark.parametrize(("b", "both"), [(SKEWED, False), (at_rich(0.31), True)])
def test_em_agrees_with_summing_over_every_alignment(b, both):
    for seed in range(6):
        sequences = random_sequences(seed, 3, 6)
        f = np.random.default_rng(seed).dirichlet(np.ones(4), 3).T
        total, counts = 0, np.zeros((4, 3))
        alignments = list(itertools.product(*(sites_of(s, 3, both).items() for s in sequences)))
        for alignment in alignments:
            chance, cells = 1 / len(alignments), np.zeros((4, 3))
            for sequence, (start, site) in zip(sequences, alignment, strict=True):
                chance *= math.prod(
                    map(b.get, sequence[: abs(start) - 1] + sequence[abs(start) + 2 :])
                )
                for j, base in enumerate(site):
                    chance *= f["ACGT".index(base), j]
                    cells["ACGT".index(base), j] += 1
            total, counts = total + chance, counts + chance * cells
        model = Model(sequences, 3, b, 0, both)
        assert model.log_likelihood(f) == approx(math.log(total))
        assert model.maximise(model.expect(f)) == approx(counts / total / 3)
        assert np.diff([model.log_likelihood(m) for m in model.iterates(f)]).min() > -1e-9
