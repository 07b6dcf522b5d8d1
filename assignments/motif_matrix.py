"""Position matrices: from aligned sites to information, pseudocounts and a scan for new sites."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from biograde import Figure, Letters, Number, Problem, Step, Table, Vector, figures, require
from biograde.assignments import _motifs as shared
from biograde.assignments._credits import MOTIF_LECTURE
from biograde.assignments._motifs import LN2, Rows, as_array, as_table, unless_uniform
from biograde.assignments.files.sites import read_sites
from biograde.reference import motifs
from biograde.reference.motifs import TIE, UNIFORM, Background, Floats

FOUR_SITES = ["AAATGA", "AGGTCC", "AGGATG", "AGACGT"]
AGCT = [0, 2, 1, 3]


@dataclass(frozen=True)
class Alignment:
    sites: list[str]
    background: dict[str, float]
    promoter: str
    scan_both_strands: bool
    pho4_sites: list[str]
    yeast_background: dict[str, float]

    @property
    def width(self) -> int:
        return len(self.sites[0])

    @cached_property
    def counts(self) -> Floats:
        return motifs.count(self.sites)

    @cached_property
    def pho4_counts(self) -> Floats:
        return motifs.count(self.pho4_sites)

    def scan(self, matrix: Floats, background: Background | None = None) -> dict[int, float]:
        """Each start in the promoter and its score in bits, best first."""
        place = self.promoter, self.width, self.scan_both_strands
        bits = (
            motifs.log_ratios(motifs.windows(*place), matrix, background or self.background) / LN2
        )
        order = np.argsort(-bits.round(9), kind="stable")
        return dict(zip(motifs.starts(*place)[order].tolist(), bits[order].tolist(), strict=True))


def smoothed(counts: Floats, background: Background) -> Floats:
    return motifs.probabilities(counts, motifs.column(background))


@cache
def all_pho4_sites() -> list[str]:
    return read_sites(Path(__file__).parent / "data" / "pho4_sites.fasta")


def with_promoter(
    rng: Generator, sites: list[str], background: dict[str, float], both: bool, personal: bool
) -> Alignment:
    """Simulate a promoter that holds a good site and a poorer one."""
    word = motifs.consensus(motifs.count(sites))
    halves = [
        shared.with_site(rng, shared.mutated(rng, word, rate), len(word) + 14, background, both)
        for rate in rng.permutation([0.15, 0.35])
    ]
    pho4 = shared.some_of(rng, all_pho4_sites(), 18) if personal else all_pho4_sites()
    return Alignment(sites, background, "".join(halves), both, pho4, shared.YEAST)


def draw_sites(rng: Generator, count: int, width: int) -> list[str]:
    """From a motif whose middle is better conserved than its ends."""
    word, rates = shared.random_dna(rng, width), 0.1 + 0.6 * np.linspace(-1, 1, width) ** 2
    return [shared.mutated(rng, word, rates) for _ in range(count)]


def draw(
    rng: Generator,
    sites: int = 12,
    width: int = 8,
    background: Any = None,
    both_strands: bool = True,
) -> Alignment:
    drawn = draw_sites(rng, sites, width), shared.draw_background(rng, background)
    data = with_promoter(rng, *drawn, both_strands, personal=True)
    first, second, *_ = data.scan(smoothed(data.counts, data.background)).values()
    require(first - second > 0.2, "one clearly best site")
    return data


def fixed(sites: list[str], background: Any = None, both_strands: bool = True) -> Alignment:
    chosen = shared.given_background(background, sites, symmetric=False)
    return with_promoter(np.random.default_rng(0), sites, chosen, both_strands, personal=False)


def read(path: Path, background: Any = None, both_strands: bool = True) -> Alignment:
    return fixed(read_sites(path), background, both_strands)


def sample(rng: Generator, whole: Alignment, sites: int = 12) -> Alignment:
    chosen = shared.some_of(rng, whole.sites, sites)
    return with_promoter(rng, chosen, whole.background, whole.scan_both_strands, personal=True)


problem = Problem(
    "motif_matrix",
    draw,
    title="A matrix for a motif",
    intro=r"""
    A transcription factor binds each of the $N$ aligned `sites`. Model its motif by a matrix: at
    position $j$ of a site, base $c$ has probability $f_j(c)$, whatever the other positions hold.
    Outside a site, $c$ has the probability $b(c)$ given in `background`. Every matrix has the rows
    A, C, G and T, in that order, and a column for each position. Positions count from 1, and
    $0 \log 0 = 0$. Later you will scan a simulated `promoter`, and weigh real sites of the yeast
    factor Pho4.
    """,
    original=lambda: fixed(FOUR_SITES),
    read=read,
    sample=sample,
    credit=f"{MOTIF_LECTURE} The Pho4 sites are from the CONSENSUS output printed there.",
)
PROBABILITIES = shared.base_rows(Number(places=3), lambda data: data.width)
ROW_ORDER = (
    "Your C and G have changed places. Some programs print the rows as A, G, C, T; check that you "
    "fill and label the rows in the same order."
)


@problem.part(shared.base_rows(Number(), lambda data: data.width), points=1, title="Count")
def count_matrix(data: Alignment) -> Floats:
    """How many of the `sites` have each base at each position? Call these counts $n_j(c)$."""
    return data.counts


count_matrix.misconception(shared.TRANSPOSED, name="transposed")(lambda data: data.counts.T)
count_matrix.misconception(ROW_ORDER, name="rows_agct")(lambda data: data.counts[AGCT])


@count_matrix.working
def counting_steps(data: Alignment) -> Iterator[Step]:
    table = Table(range(1, data.width + 1), range(1, len(data.sites) + 1), data.sites)
    yield Step(f"Count down each column. Its four counts add up to {len(data.sites)}.", table)


@problem.part(PROBABILITIES, points=1, follows=count_matrix, title="Estimate the probabilities")
def probability_matrix(data: Alignment, counts: Rows) -> Floats:
    """Which probabilities $f_j(c)$ make the `sites` most likely? Use no pseudocounts."""
    return motifs.probabilities(as_array(counts))


@probability_matrix.misconception(
    "Your rows add up to 1. The distribution is over the four bases at one position, so which "
    "way should the entries add up to 1?"
)
def rows_normalised(data: Alignment, counts: Rows) -> Floats:
    array = as_array(counts)
    return np.asarray(array / np.maximum(array.sum(axis=1, keepdims=True), 1))


@probability_matrix.working
def estimating_steps(data: Alignment) -> Iterator[Step]:
    yield Step(f"The likelihood is greatest at $f_j(c) = n_j(c) / N$, and $N = {len(data.sites)}$.")


@probability_matrix.figure
def draw_logo(data: Alignment, matrix: Rows) -> Figure | None:
    return shared.logo(matrix, "This matrix as a sequence logo, against a uniform background.")


@problem.part(Letters(), points=1, follows=count_matrix, title="The consensus")
def consensus(data: Alignment, counts: Rows) -> str:
    """Spell the commonest base at each position. Where bases tie, pick any one of them."""
    return motifs.consensus(as_array(counts))


@consensus.accepts
def is_a_consensus(data: Alignment, word: str) -> bool:
    tops = motifs.commonest(data.counts)
    return len(word) == len(tops) and all(map(str.__contains__, tops, word))


@consensus.also_right
def from_own_ties(data: Alignment, counts: Rows) -> Iterator[str]:
    choices = itertools.product(*motifs.commonest(as_array(counts)))
    return map("".join, itertools.islice(choices, 256))


consensus.misconception(ROW_ORDER, name="rows_agct", always=False)(
    lambda data: motifs.consensus(data.counts[AGCT])
)


@consensus.working
def consensus_steps(data: Alignment) -> Iterator[Step]:
    tops = (top if len(top) == 1 else f"[{top}]" for top in motifs.commonest(data.counts))
    yield Step(f"Take each column's largest count. With any ties in brackets: `{''.join(tops)}`.")


@problem.part(Number(places=3), points=2, follows=probability_matrix, title="Information")
def information_bits(data: Alignment, matrix: Rows) -> float:
    r"""The motif's information is its relative entropy to the `background`,
    $$I = \sum_j \sum_c f_j(c) \log \frac{f_j(c)}{b(c)}.$$
    Find it in bits, with no pseudocounts."""
    return bits(as_array(matrix), data.background)


def bits(matrix: Floats, background: Background) -> float:
    return motifs.information(matrix, background) / LN2


def entropy(matrix: Floats) -> float:
    return -float(motifs.x_log_x(matrix).sum())


def add_formula(name: str, hint: str, wrong: Callable[[Alignment, Floats], float | None]) -> None:
    information_bits.misconception(hint, name=name)(lambda data, f: wrong(data, as_array(f)))


NATS = "You used natural logarithms, which give nats. Which base of logarithm gives bits?"
PLUS_ONE = (
    "You added a whole count to every cell, four to a column. How much does this question add to "
    "a column, if anything, and how does it share that among the bases?"
)
add_formula("nats_for_bits", NATS, lambda data, f: motifs.information(f, data.background))
add_formula(
    "log10",
    "You used logarithms to base 10. A bit is the answer to one question with two outcomes.",
    lambda data, f: motifs.information(f, data.background) / math.log(10),
)
add_formula(
    "entropy_for_information",
    "This is the entropy: the uncertainty that is left. Information is how far the columns are "
    "from the background, so a column with a single base should add the most, not nothing.",
    lambda data, f: entropy(f) / LN2,
)
add_formula(
    "times_n",
    "You weighted the logarithms by counts, which gives the evidence in all the sites together. "
    "Information is for one site, and does not grow when every site is listed twice.",
    lambda data, f: len(data.sites) * bits(f, data.background),
)
add_formula(
    "plus_one",
    PLUS_ONE,
    lambda data, f: bits(motifs.probabilities(data.counts, 1), data.background),
)
add_formula(
    "two_minus_nats",
    "You took each column's entropy in nats away from 2, which is in bits. That shortcut needs "
    "one unit throughout, and holds only for a uniform background.",
    lambda data, f: 2 * data.width - entropy(f),
)
add_formula(
    "even_background",
    shared.EVEN_BACKGROUND,
    lambda data, f: unless_uniform(data.background, lambda: bits(f, UNIFORM)),
)


@information_bits.follows_if
def could_be_the_matrix(data: Alignment, matrix: Rows) -> bool:
    return as_array(matrix).max() <= 1 and reflects_the_sites(data, matrix)


@information_bits.working
def information_steps(data: Alignment, matrix: Rows) -> Iterator[Step]:
    each = motifs.column_information(as_array(matrix), data.background) / LN2
    table = Table(range(1, data.width + 1), ["bits"], [each])
    yield Step(r"Sum over the bases in each column, with $\log_2$. Then add the columns.", table)


@problem.part(Number(places=2), points=1, follows=information_bits, title="The likelihood ratio")
def log_likelihood_ratio(data: Alignment, information: float) -> float:
    r"""How much likelier are all the `sites` together under your matrix than under the
    `background`? Give the natural logarithm of the ratio,
    $\ln [P(\text{sites} \mid f) / P(\text{sites} \mid b)]$. How is it related to $I$?"""
    return len(data.sites) * information * LN2


@log_likelihood_ratio.follows_if
def could_be_information(data: Alignment, information: float) -> bool:
    matrix = dict(zip(motifs.BASES, motifs.probabilities(data.counts), strict=True))
    formulas = [information_bits.solve, *(m.solve for m in information_bits.wrong_solutions)]
    values = [formula(data, matrix) for formula in formulas]
    return shared.near(information, values[:1]) or any(
        value and abs(value - information) < 0.01 for value in values
    )


@log_likelihood_ratio.misconception("This ratio is in bits. The question asks for natural logs.")
def ratio_in_bits(data: Alignment, information: float) -> float:
    return len(data.sites) * information


@log_likelihood_ratio.misconception(
    "This is the average for one site. The sites are independent; what does that do to their "
    "likelihoods, and so to the logarithms?"
)
def one_site_only(data: Alignment, information: float) -> float:
    return information * LN2


@log_likelihood_ratio.working
def ratio_steps(data: Alignment, information: float) -> Iterator[Step]:
    yield Step(
        r"The ratio is $\prod_j \prod_c (f_j(c) / b(c))^{n_j(c)}$, and $n_j(c) = N f_j(c)$. So its "
        rf"logarithm is $N$ times $I$ in nats: ${len(data.sites)} \times {information:.6g} \times "
        r"\ln 2$."
    )


@problem.part(PROBABILITIES, points=2, follows=count_matrix, title="Pseudocounts")
def pseudocount_matrix(data: Alignment, counts: Rows) -> Floats:
    """A base that no site happens to show is not impossible. Add one imaginary site to each
    column, shared among the bases as in the `background`, so that base $c$ gains $b(c)$ of a
    count. What are the probabilities now?"""
    return smoothed(as_array(counts), data.background)


def reflects_the_sites(data: Alignment, matrix: Rows) -> bool:
    one_site = np.count_nonzero(as_array(matrix)) <= data.width
    return not one_site and shared.resembles(as_array(matrix), data.counts, data.counts[AGCT])


for after_counting in (probability_matrix, consensus, pseudocount_matrix):
    after_counting.follows_if(reflects_the_sites)
pseudocount_matrix.misconception(PLUS_ONE, name="plus_one")(
    lambda data, counts: motifs.probabilities(as_array(counts), 1)
)
pseudocount_matrix.figure(draw_logo)


@pseudocount_matrix.misconception(
    "Your columns add up to more than 1. With the imaginary site, how many sites are there?"
)
def old_denominator(data: Alignment, counts: Rows) -> Floats:
    return (as_array(counts) + motifs.column(data.background)) / len(data.sites)


@pseudocount_matrix.working
def pseudocount_steps(data: Alignment) -> Iterator[Step]:
    padded = as_table(data.counts + motifs.column(data.background))
    yield Step(f"Divide these $n_j(c) + b(c)$ by $N + 1 = {len(data.sites) + 1}$.", padded)


@problem.part(Number(), points=2, follows=pseudocount_matrix, title="Find a new site")
def best_site(data: Alignment, matrix: Rows) -> int:
    r"""With the pseudocount matrix as $f$, a window $c_1 \dots c_w$ scores
    $\sum_j \log_2 [f_j(c_j) / b(c_j)]$. At which position of `promoter` does the best window
    start? {% if scan_both_strands %}Score each window's reverse complement too. If one of those is
    best, give the position of the window's leftmost base in `promoter` with a minus
    sign.{% else %}Read the given strand only.{% endif %} If windows tie, give any of them."""
    return next(iter(data.scan(as_array(matrix))))


@best_site.also_right
def as_good(data: Alignment, matrix: Rows) -> list[int]:
    scores = data.scan(as_array(matrix))
    top = max(scores.values())
    return [start for start, score in scores.items() if score >= top - TIE]


best_site.follows_if(could_be_the_matrix)
best_site.misconception(shared.FROM_ZERO, name="from_zero")(
    lambda data, matrix: shared.from_zero(best_site.solve(data, matrix))
)
best_site.misconception(shared.EVEN_BACKGROUND, name="even_background", always=False)(
    lambda data, matrix: next(iter(data.scan(as_array(matrix), UNIFORM)))
)


@best_site.misconception(
    "This is the best window on the given strand. A protein binds double-stranded DNA, so its site "
    "may read the other way, in complementary bases.",
    always=False,
)
def one_strand(data: Alignment, matrix: Rows) -> int:
    return next(start for start in data.scan(as_array(matrix)) if start > 0)


@best_site.working
def scanning_steps(data: Alignment, matrix: Rows) -> Iterator[Step]:
    best = dict(itertools.islice(data.scan(as_array(matrix)).items(), 5))
    rows = [[motifs.site_at(data.promoter, at, data.width), score] for at, score in best.items()]
    yield Step("The five best windows, by their start.", Table(["site", "bits"], list(best), rows))


@best_site.figure
def draw_site(data: Alignment, start: int) -> Figure | None:
    return shared.sites_figure([data.promoter], [start], data.width)


def pho4_nats(data: Alignment, pseudocounts: Floats | float) -> float:
    matrix = motifs.probabilities(data.pho4_counts, pseudocounts)
    return motifs.information(matrix, data.yeast_background)


@problem.part(Number(places=3), points=1, title="Pho4")
def pho4_information(data: Alignment) -> float:
    """`pho4_sites` holds {{ pho4_sites | length }} sites from yeast genes that Pho4 switches on
    when phosphate is scarce. What is their information against `yeast_background`, with no
    pseudocounts? This time give it in nats, by natural logarithms, as the CONSENSUS program does.
    """
    return pho4_nats(data, 0)


pho4_information.misconception(shared.EVEN_BACKGROUND, name="even_background")(
    lambda data: motifs.information(motifs.probabilities(data.pho4_counts), UNIFORM)
)


@pho4_information.misconception("This is in bits. For nats, use natural logarithms.")
def bits_for_nats(data: Alignment) -> float:
    return pho4_nats(data, 0) / LN2


@pho4_information.working
def pho4_steps(data: Alignment) -> Iterator[Step]:
    each = motifs.column_information(motifs.probabilities(data.pho4_counts), data.yeast_background)
    rows = dict(zip(motifs.BASES, data.pho4_counts.tolist(), strict=True))
    yield Step(
        "The counts, and each column's information. The core CACGTG is rich in C and G, which are "
        "rare in yeast, so it carries more than it would against a uniform background.",
        Table(range(1, len(each) + 1), [*rows, "nats"], [*rows.values(), each], digits=4),
        figures.logo(rows, "The Pho4 sites as a sequence logo, against a uniform background."),
    )


@problem.part(Number(places=3), points=1, title="Pho4 with pseudocounts")
def pho4_smoothed_information(data: Alignment) -> float:
    """What is it, again in nats, once one imaginary site is shared out by `yeast_background`?"""
    return pho4_nats(data, motifs.column(data.yeast_background))


pho4_smoothed_information.misconception(PLUS_ONE, name="plus_one")(lambda data: pho4_nats(data, 1))


@pho4_smoothed_information.working
def smoothed_pho4_steps(data: Alignment) -> Iterator[Step]:
    table = as_table(smoothed(data.pho4_counts, data.yeast_background))
    yield Step("Every column moves towards the background, so the information falls.", table)


class Scan(NamedTuple):
    sites: list[str]
    sequence: str
    background: dict[str, float]


def draw_scan(rng: Generator) -> Scan:
    count, width, length = rng.integers([3, 3, 12], [20, 11, 40]).tolist()
    sites = draw_sites(rng, count, width)
    return Scan(sites, shared.random_dna(rng, length), shared.draw_background(rng))


def scored(matrix: Floats, sequence: str, background: Background) -> Floats:
    return motifs.log_ratios(motifs.windows(sequence, matrix.shape[1]), matrix, background) / LN2


@problem.function(
    Vector(Number(places=3)),
    points=3,
    title="The scan as a function",
    cases=draw_scan,
    edges={
        "a single site": Scan(["GATA"], "TGATAAC", shared.YEAST),
        "a sequence as long as the sites": Scan(["TGACT", "TGAGT", "TTACT"], "TGCCT", shared.YEAST),
    },
    example=Scan(["ACG", "ACT", "TCG"], "TACGA", {"A": 0.3, "C": 0.2, "G": 0.2, "T": 0.3}),
)
def window_scores(sites: list[str], sequence: str, background: dict[str, float]) -> Floats:
    """Build the pseudocount matrix of one or more `sites`, and return the score in bits of every
    window of `sequence`, from left to right and right to three decimals. Read the given strand
    only. The sequence is at least as long as a site, and no background probability is 0."""
    return scored(smoothed(motifs.count(sites), background), sequence, background)


window_scores.misconception(NATS, name="nats_for_bits")(
    lambda *case: window_scores.solve(*case) * LN2
)
window_scores.misconception(PLUS_ONE, name="plus_one")(
    lambda sites, sequence, b: scored(motifs.probabilities(motifs.count(sites), 1), sequence, b)
)
window_scores.misconception(shared.EVEN_BACKGROUND, name="even_background")(
    lambda sites, sequence, b: scored(smoothed(motifs.count(sites), b), sequence, UNIFORM)
)
window_scores.misconception(
    "The last window is missing. How many windows of width $w$ fit into $w$ bases?",
    name="last_window_missed",
)(lambda *case: window_scores.solve(*case)[:-1])

problem.written(
    "motif_model_limits",
    """You scan a whole genome with a matrix like this one. Explain what would go wrong without
    pseudocounts, and give two reasons why many high-scoring windows are never bound in a cell.""",
    points=2,
    title="What the matrix misses",
    rubric={
        "Says that one base unseen in a few sites would rule a window out, however good": 1,
        "Says that a short motif has too little information to be rare in a genome": 0.5,
        "Names something the model omits, such as chromatin, cofactors or linked positions": 0.5,
    },
)
