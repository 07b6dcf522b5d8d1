"""Known mistakes with matrices, other right answers, and which wrong ones are followed through."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from biograde.assignments.motifs.data import LN2, Rows, as_array, resembles
from biograde.assignments.motifs.mistakes import EVEN_BACKGROUND, FROM_ZERO, near, zero_based
from biograde.assignments.motifs.motif_matrix.data import Alignment
from biograde.assignments.motifs.motif_matrix.problem import (
    best_site,
    consensus,
    count_matrix,
    information_bits,
    log_likelihood_ratio,
    pho4_information,
    probability_matrix,
    problem,
    pseudocount_matrix,
    window_scores,
)
from biograde.reference import motifs
from biograde.reference.motifs import TIE, UNIFORM, Background, Floats

AGCT = [0, 2, 1, 3]


@count_matrix.misconception(
    "Your table has a row for each position. Give it a row for each base instead."
)
def transposed(data: Alignment) -> Floats:
    return data.counts.T


rows_agct = problem.misconception(
    "rows_agct",
    "Your C and G have changed places. Some programs print the rows as A, G, C, T; check that you "
    "fill and label the rows in the same order.",
)


@rows_agct.on(count_matrix, credit=0.5)
def counts_as_agct(data: Alignment) -> Floats:
    return data.counts[AGCT]


@rows_agct.on(consensus, always=False)
def consensus_as_agct(data: Alignment) -> str:
    return motifs.consensus(counts_as_agct(data))


@probability_matrix.misconception(
    "Your rows add up to 1. The distribution is over the four bases at one position, so which "
    "way should the entries add up to 1?"
)
def rows_normalised(data: Alignment, counts: Rows) -> Floats:
    array = as_array(counts)
    return np.asarray(array / np.maximum(array.sum(axis=1, keepdims=True), 1))


problem.misconception(
    "nats_for_bits",
    "You used natural logarithms, which give nats. Which base of logarithm gives bits?",
    unit=1,
)
problem.misconception(
    "log10",
    "You used logarithms to base 10. A bit is the answer to one question with two outcomes.",
    unit=math.log(10),
    parts=[information_bits],
)


def entropy(matrix: Rows) -> float:
    return -float(motifs.x_log_x(as_array(matrix)).sum())


@information_bits.misconception(
    "This is the entropy: the uncertainty that is left. Information is how far the columns are "
    "from the background, so a column with a single base should add the most, not nothing."
)
def entropy_for_information(data: Alignment, matrix: Rows) -> float:
    return entropy(matrix) / LN2


@information_bits.misconception(
    "You weighted the logarithms by counts, which gives the evidence in all the sites together. "
    "Information is for one site, and does not grow when every site is listed twice."
)
def times_n(data: Alignment, matrix: Rows) -> float:
    return len(data.sites) * float(information_bits.solve(data, matrix))


plus_one = problem.misconception(
    "plus_one",
    "You added a whole count to every cell, four to a column. How much does this question add to "
    "a column, if anything, and how does it share that among the bases?",
    pseudocounts=lambda background: 1,
)


@plus_one.on(information_bits)
def information_plus_one(data: Alignment, matrix: Rows) -> float:
    return motifs.information(motifs.probabilities(data.counts, 1), data.background) / LN2


@information_bits.misconception(
    "You took each column's entropy in nats away from 2, which is in bits. That shortcut needs "
    "one unit throughout, and holds only for a uniform background."
)
def two_minus_nats(data: Alignment, matrix: Rows) -> float:
    return 2 * data.width - entropy(matrix)


@log_likelihood_ratio.misconception("This ratio is in bits. The question asks for natural logs.")
def ratio_in_bits(data: Alignment, information: float) -> float:
    return len(data.sites) * information


@log_likelihood_ratio.misconception(
    "This is the average for one site. The sites are independent; what does that do to their "
    "likelihoods, and so to the logarithms?"
)
def one_site_only(data: Alignment, information: float) -> float:
    return information * LN2


@pseudocount_matrix.misconception(
    "Your columns add up to more than 1. With the imaginary site, how many sites are there?"
)
def old_denominator(data: Alignment, counts: Rows) -> Floats:
    return (as_array(counts) + motifs.column(data.background)) / len(data.sites)


@best_site.misconception(FROM_ZERO)
def from_zero(data: Alignment, matrix: Rows) -> int:
    return int(zero_based(best_site.solve(data, matrix)))


even_background = problem.misconception(
    "even_background", EVEN_BACKGROUND, against=UNIFORM, sometimes=[best_site]
)


@even_background.on(information_bits)
def information_against_uniform(data: Alignment, matrix: Rows) -> float | None:
    if data.background == UNIFORM:
        return None
    return motifs.information(as_array(matrix), UNIFORM) / LN2


@best_site.misconception(
    "This is the best window on the given strand. A protein binds double-stranded DNA, so its site "
    "may read the other way, in complementary bases.",
    always=False,
)
def one_strand(data: Alignment, matrix: Rows) -> int:
    return next(start for start in data.scan(as_array(matrix)) if start > 0)


@best_site.misconception(
    "This window has the most bases of the consensus. But a mismatch costs little at a position "
    "that varies, and much at one that is conserved: add up the scores.",
    shortcut=True,
)
def fewest_mismatches(data: Alignment) -> int:
    return motifs.closest(data.promoter, motifs.consensus(data.counts), data.scan_both_strands)


@pho4_information.misconception("This is in bits. For nats, use natural logarithms.")
def bits_for_nats(data: Alignment) -> float:
    return float(pho4_information.solve(data)) / LN2


@window_scores.misconception(
    "The last window is missing. How many windows of width $w$ fit into $w$ bases?"
)
def last_window_missed(sites: list[str], sequence: str, background: Background) -> Floats:
    return np.asarray(window_scores.solve(sites, sequence, background)[:-1])


@consensus.accepts
def is_a_consensus(data: Alignment, word: str) -> bool:
    tops = motifs.commonest(data.counts)
    return len(word) == len(tops) and all(map(str.__contains__, tops, word))


@consensus.also_right
def from_own_ties(data: Alignment, counts: Rows) -> Iterator[str]:
    choices = itertools.product(*motifs.commonest(as_array(counts)))
    return map("".join, itertools.islice(choices, 256))


@best_site.also_right
def as_good(data: Alignment, matrix: Rows) -> list[int]:
    scores = data.scan(as_array(matrix))
    top = max(scores.values())
    return [start for start, score in scores.items() if score >= top - TIE]


@probability_matrix.follows_if
@consensus.follows_if
@pseudocount_matrix.follows_if
def reflects_the_sites(data: Alignment, matrix: Rows) -> bool:
    one_site = np.count_nonzero(as_array(matrix)) <= data.width
    return not one_site and resembles(as_array(matrix), data.counts, data.counts[AGCT])


@best_site.follows_if
@information_bits.follows_if
def could_be_the_matrix(data: Alignment, matrix: Rows) -> bool:
    return as_array(matrix).max() <= 1 and reflects_the_sites(data, matrix)


@log_likelihood_ratio.follows_if
def could_be_information(data: Alignment, information: float) -> bool:
    matrix = dict(zip(motifs.BASES, motifs.probabilities(data.counts), strict=True))
    formulas = [information_bits.solve, *(m.solve for m in information_bits.wrong_solutions)]
    values = [formula(data, matrix) for formula in formulas]
    return near(information, values[:1]) or any(
        value and abs(value - information) < 0.01 for value in values
    )
