"""The site sampler, against Biopython's matrices and scipy's sampling."""

import numpy as np
import pytest
from Bio import motifs
from scipy.stats import rv_discrete

from biograde.assignments.motifs.gibbs.data import draw_case
from biograde.reference.gibbs import Sampler, sampled


@pytest.mark.parametrize("seed", range(4))
def test_each_step_and_the_score_agree_with_biopython(seed):
    sequences, starts, width, background, a, numbers = draw_case(np.random.default_rng(seed))
    sampler = Sampler(sequences, width, background, a)
    sites = [each[at - 1 :][:width] for each, at in zip(sequences, starts, strict=True)]

    def matrix(sites):
        return motifs.create(sites).counts.normalize(a).log_odds(background)

    expected = sum(map(matrix(sites).calculate, sites))
    assert sampler.score(starts) == pytest.approx(expected, abs=1e-4)
    for step, start in enumerate(sampler.steps(starts, numbers)):
        row = step % len(sites)
        ratios = 2 ** matrix(sites[:row] + sites[row + 1 :]).calculate(sequences[row]).astype(float)
        windows = rv_discrete(values=(range(1, len(ratios) + 1), ratios / ratios.sum()))
        assert start == windows.ppf(numbers[step])
        sites[row] = sequences[row][start - 1 :][:width]


def test_a_window_of_no_weight_is_never_drawn():
    weights = np.array([0, 0.5, 0.5 - 1e-12, 0])
    assert [sampled(weights, u) for u in (0, 0.5, 1 - 1e-16)] == [2, 3, 3]
    sampler = Sampler(["ANACGN", "ACGT"], 2, dict.fromkeys("ACGT", 0.25), 1)
    assert {starts[0] for _, starts in sampler.run(30, seed=0)} == {3, 4}


def test_polishing_slides_shifted_sites_back_and_mends_a_stray_one():
    sequences = ["TTGACGCATT", "AAGACGCCAA", "CTGACGCGTA", "GCGACGCTGC", "GACGCTTTAA"]
    sampler = Sampler(sequences, 5, dict.fromkeys("ACGT", 0.25), 0.5)
    assert sampler.polished([5, 5, 5, 5, 6]) == [3, 3, 3, 3, 1]
