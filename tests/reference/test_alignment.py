"""Linear and affine alignment, against brute force, Biopython and Rosalind's examples."""

import math
import re

import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from hypothesis import given, settings
from hypothesis import strategies as st

from biograde.reference.affine_alignment import Affine
from biograde.reference.alignment import Global, Local, match_scores, score_of

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
words = st.text("ACG", min_size=1, max_size=4)
costs = st.sampled_from([0, -0.1, -0.3, -1, -2, -5])


def every_alignment(x, y):
    if not x and not y:
        yield "", ""
    for i, j in ((1, 1), (1, 0), (0, 1)):
        if i <= len(x) and j <= len(y):
            for top, bottom in every_alignment(x[i:], y[j:]):
                yield (x[:i] or "-") + top, (y[:j] or "-") + bottom


def by_definition(rows, scores, opening, extension):
    gaps = [len(run) for row in rows for run in re.findall("-+", row)]
    letters = sum(scores[a][b] for a, b in zip(*rows, strict=True) if "-" not in a + b)
    return round(letters + sum(opening + (length - 1) * extension for length in gaps), 6)


def pieces(text):
    return {text[i:j] for j in range(len(text) + 1) for i in range(j + 1)}


@quick
@given(words, words, costs, costs)
def test_global_and_local_agree_with_brute_force(x, y, mismatch, gap):
    scores = match_scores("ACG", 1, mismatch)
    scored = {rows: by_definition(rows, scores, gap, gap) for rows in every_alignment(x, y)}
    best = {rows for rows, score in scored.items() if score == max(scored.values())}
    found = Global(x, y, scores, gap)
    assert found.score == scored[found.alignment] == max(scored.values())
    assert set(found.alignments()) == best and found.count(10**6) == len(best)
    local = Local(x, y, scores, gap)
    assert local.score == max(Global(a, b, scores, gap).score for a in pieces(x) for b in pieces(y))
    assert by_definition(local.alignment, scores, gap, gap) == local.score


@quick
@given(words, words, costs, costs, costs)
def test_affine_agrees_with_brute_force_even_if_extending_costs_more(x, y, mismatch, start, more):
    scores = match_scores("ACG", 1, mismatch)
    scored = {rows: by_definition(rows, scores, start, more) for rows in every_alignment(x, y)}
    found = Affine(x, y, scores, start, more)
    assert found.score == scored[found.alignment] == max(scored.values())
    assert found.score_from_two_rows() == found.score
    assert all(score_of(rows, scores, start, more) == score for rows, score in scored.items())


@pytest.mark.parametrize("length", [127, 128, 129, 256, 300])
def test_tables_of_several_blocks_agree_with_biopython(length):
    rng, matrix = np.random.default_rng(length), substitution_matrices.load("BLOSUM62")
    x, y = ("".join(rng.choice(list("ACDEFGHIKLMNPQRSTVWY"), n)) for n in (length, 200))

    def theirs(start, more, mode="global"):
        scoring = {"open_gap_score": start, "extend_gap_score": more}
        return PairwiseAligner(mode=mode, substitution_matrix=matrix, **scoring).align(x, y)

    whole, local = Global(x, y, matrix, -4), Local(x, y, matrix, -4)
    assert whole.score == score_of(whole.alignment, matrix, -4, -4) == theirs(-4, -4).score
    assert whole.count(10**18) == len(theirs(-4, -4))
    assert local.score == score_of(local.alignment, matrix, -4, -4) == theirs(-4, -4, "local").score
    affine = Affine(x, y, matrix, -10, -0.5)
    assert affine.score == score_of(affine.alignment, matrix, -10, -0.5) == theirs(-10, -0.5).score
    for rows in (whole.alignment, affine.alignment):
        assert [row.replace("-", "") for row in rows] == [x, y]


def test_rosalinds_examples():
    whole = Global("PLEASANTLY", "MEANLY", substitution_matrices.load("BLOSUM62"), -5)
    assert (whole.score, whole.count(10)) == (8, 2)
    assert Local("MEANLY", "PENALTY", substitution_matrices.load("PAM250"), -5).score == 15


def test_counting_stops_at_its_limit():
    scores = match_scores("A", 1, -1)
    assert Global("A" * 30, "A" * 12, scores, -1).count(10**15) == math.comb(30, 12)
    assert Global("A" * 600, "A" * 300, scores, -1).count(10**15) == math.inf
