"""The Stormo-Hartzell search for a motif in unaligned sequences, and its significance."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from biograde import Figure, Matrix, Number, Problem, Step, Table, Vector, figures, require
from biograde.assignments import _motifs as shared
from biograde.assignments._credits import MOTIF_LECTURE
from biograde.assignments._motifs import LN2
from biograde.reference import consensus, motifs, significance
from biograde.reference.consensus import Beam
from biograde.reference.motifs import TIE, UNIFORM, Floats, Integers

MAX_SEQUENCES, MAX_BEAM, MAX_CANDIDATES = 1000, 10_000, 20_000_000
MAX_FOR_P_VALUE = 150
SHOWN = 8


@dataclass(frozen=True)
class Search:
    sequences: list[str]
    width: int
    beam: int
    search_background: dict[str, float]
    both_strands: bool = False

    @property
    def unmet_limit(self) -> str:
        windows = max(map(len, self.sequences[1:]), default=0) * (1 + self.both_strands)
        if not 2 <= len(self.sequences) <= MAX_SEQUENCES or self.beam > MAX_BEAM:
            return f"2 to {MAX_SEQUENCES:,} sequences and a beam of at most {MAX_BEAM:,}"
        if max(self.beam, len(self.sequences[0])) * windows > MAX_CANDIDATES:
            return f"shorter sequences or a smaller beam: at most {MAX_CANDIDATES:,} tries a step"
        return ""

    @cached_property
    def stages(self) -> list[Beam]:
        """The whole first beam, and the top of each later one."""
        require(not self.unmet_limit, self.unmet_limit)
        beams = consensus.beams(
            self.sequences, self.width, self.beam, self.search_background, self.both_strands
        )
        first = next(beams)
        return [
            first,
            *(Beam(b.starts[:SHOWN].copy(), b.bits[:SHOWN].copy(), b.tied) for b in beams),
        ]

    @property
    def best(self) -> Integers:
        return np.asarray(self.stages[-1].starts[0])

    @property
    def tied(self) -> bool:
        """Whether the rule for ties decided which alignments were extended."""
        return any(stage.tied for stage in self.stages[:-1])

    @cached_property
    def columns(self) -> significance.Columns:
        require(len(self.sequences) <= MAX_FOR_P_VALUE, f"at most {MAX_FOR_P_VALUE} sequences")
        return significance.random_columns(len(self.sequences), self.search_background)

    def counts(self, starts: Sequence[int]) -> Floats:
        return motifs.aligned(self.sequences, starts, self.width)

    def bits(self, starts: Sequence[Any]) -> float:
        """The information of sites in the first few sequences; -inf if they are no sites."""
        sequences = self.sequences[: len(starts)]
        if not shared.are_starts(sequences, starts, self.width, self.both_strands):
            return -math.inf
        matrix = motifs.probabilities(self.counts(starts))
        return motifs.information(matrix, self.search_background) / LN2

    def tail(self, bits: float) -> significance.Tail:
        return significance.tail(self.columns, self.width, len(self.sequences) * bits * LN2)

    @property
    def theta(self) -> float | None:
        """The tilt of the best alignment, which decides what the p-value's prompt must add."""
        if self.unmet_limit or len(self.sequences) > MAX_FOR_P_VALUE:
            return 1
        tilt = self.tail(self.stages[-1].bits[0]).tilt
        return tilt.theta if tilt else None


def planted(
    rng: Generator, lengths: Sequence[int], width: int, beam: int, background: Any, both: bool
) -> Search:
    """A motif so weak that the best pair of windows is often not part of it."""
    chosen, word = shared.draw_background(rng, background, both), shared.random_dna(rng, width)
    sequences = [
        shared.with_site(rng, shared.mutated(rng, word, 0.3), length, chosen, both)
        for length in lengths
    ]
    search = Search(sequences, width, beam, chosen, both)
    require(not search.tied, "no tie at the edge of the beam")
    return search


def draw(
    rng: Generator,
    sequences: int = 5,
    length: int = 24,
    width: int = 6,
    beam: int = 5,
    background: Any = None,
    both_strands: bool = False,
) -> Search:
    search = planted(rng, [length] * sequences, width, beam, background, both_strands)
    if beam > 1 and sequences > 2:
        greedy = replace(search, beam=1).stages[-1].bits[0]
        require(search.stages[-1].bits[0] > greedy + 0.01, "a beam that beats the greedy search")
    return search


def read(
    path: Path, width: int = 6, beam: int = 100, background: Any = None, both_strands: bool = False
) -> Search:
    sequences = shared.read_sequences(path, width)
    require(len(sequences) >= 2, "at least two sequences")
    chosen = shared.given_background(background, sequences, both_strands)
    return Search(sequences, width, beam, chosen, both_strands)


def sample(rng: Generator, whole: Search, sequences: int = 5) -> Search:
    return replace(whole, sequences=shared.some_of(rng, whole.sequences, sequences))


problem = Problem(
    "consensus_search",
    draw,
    title="Searching for a motif",
    intro=r"""
    Each of the $N$ `sequences` holds one site of an unknown motif of `width` $w = {{ width }}$. An
    alignment picks one window from each sequence, and is written as the list of their starts,
    counting from 1. {% if both_strands %}In every sequence but the first, a site may also be a
    window's reverse complement; write the position of the window's leftmost base with a minus
    sign.{% else %}Sites lie on the given strand.{% endif %} An alignment's score is its information
    $$I = \sum_j \sum_c f_j(c) \log_2 \frac{f_j(c)}{b(c)},$$
    where $f_j(c)$ is the share of its sites with base $c$ at position $j$, with no pseudocounts,
    $b$ is `search_background`, and $0 \log 0 = 0$.

    Alignments are too many to try, so Stormo and Hartzell build them a sequence at a time. Begin
    with every window of the first sequence. For each further sequence, in order, extend every
    alignment that you hold by every window, and keep the best `beam` $K = {{ beam }}$ of them all.
    If scores agree to nine decimals, prefer the earlier start in the first sequence, then in the
    second, and so on{% if both_strands %}, in the order $1, 2, \dots, -1, -2, \dots${% endif %}.
    """,
    original=lambda: Search(["TCAGAA", "CGGTCA", "CGCGGC"], 3, 2, UNIFORM),
    read=read,
    sample=sample,
    credit=f"{MOTIF_LECTURE} The method is that of Stormo and Hartzell (1989).",
)


def beam_step(text: str, search: Search, stage: Beam) -> Step:
    starts = [" ".join(map(str, row)) for row in stage.starts[:SHOWN]]
    rows = [
        [motifs.consensus(search.counts(row)), bits]
        for row, bits in zip(stage.starts[:SHOWN].tolist(), stage.bits, strict=False)
    ]
    return Step(text, Table(["consensus", "bits"], starts, rows))


@problem.part(
    Matrix(Number(), rows=lambda search: len(search.stages[0].starts), columns=2),
    points=2,
    title="The beam after two sequences",
)
def first_beam(search: Search) -> Integers:
    """Which alignments do you keep after the second sequence? Give one pair of starts a row, best
    first. Here you may break ties in any way."""
    return search.stages[0].starts


@first_beam.accepts
def as_good_a_beam(search: Search, pairs: list[list[int]]) -> bool:
    """In any order."""
    scores = sorted(map(search.bits, pairs), reverse=True)
    different = len(set(map(tuple, pairs))) == len(pairs)
    return different and np.allclose(scores, search.stages[0].bits, rtol=0, atol=2 * TIE)


@first_beam.working
def pairing_steps(search: Search) -> Iterator[Step]:
    pairs = math.exp(
        consensus.log_alignments(search.sequences[:2], search.width, search.both_strands)
    )
    yield beam_step(f"The best of all {pairs:,.0f} pairs of starts.", search, search.stages[0])


@problem.part(
    Vector(Number(), size=lambda search: len(search.sequences)), points=3, title="Finish the search"
)
def best_starts(search: Search) -> Integers:
    """After the last sequence, which alignment in the beam is best? Give its start in each
    sequence. If several are equally good, give any of them."""
    return search.best


@best_starts.accepts
def as_good(search: Search, starts: list[int]) -> bool:
    """Where ties were broken, another way of breaking them may even end better."""
    gain = search.bits(starts) - search.stages[-1].bits[0]
    return bool(gain > -TIE and (gain < TIE or search.tied))


@best_starts.working
def extension_steps(search: Search) -> Iterator[Step]:
    stages = list(enumerate(search.stages, 2))
    for n, stage in stages[1:-1][:4] + stages[-1:]:
        yield beam_step(f"The top of the beam after sequence {n}.", search, stage)


@best_starts.figure
def draw_starts(search: Search, starts: list[int]) -> Figure | None:
    return shared.sites_figure(search.sequences, starts, search.width)


@problem.part(Number(places=3), points=1, follows=best_starts, title="Its information")
def search_information(search: Search, starts: list[int]) -> float:
    """What is the information $I$ of that alignment, in bits?"""
    return search.bits(starts)


@search_information.follows_if
def found_by_searching(search: Search, starts: list[int]) -> bool:
    """Made-up starts have little more information than random windows."""
    chance = search.width * search.columns.tilted(0).mean / len(starts) / LN2
    return bool(search.bits(starts) > (chance + search.stages[-1].bits[0]) / 2)


@search_information.misconception("This is in nats. Which base of logarithm gives bits?")
def nats_for_bits(search: Search, starts: list[int]) -> float:
    return search.bits(starts) * LN2


search_information.misconception(shared.EVEN_BACKGROUND, name="even_background", always=False)(
    lambda search, starts: replace(search, search_background=UNIFORM).bits(starts)
)


@search_information.working
def information_steps(search: Search, starts: list[int]) -> Iterator[Step]:
    counts = search.counts(starts)
    rows = dict(zip(motifs.BASES, counts.tolist(), strict=True))
    logo = figures.logo(rows, "The sites as a sequence logo, against a uniform background.")
    yield Step("The counts of the sites that were found.", shared.as_table(counts), logo)


@problem.part(
    Number(places=2), points=3, follows=(best_starts, search_information), title="The p-value"
)
def ln_p_value(search: Search, starts: list[int], bits: float) -> float:
    r"""How likely are $N$ random sites, drawn from the background, to have this much information
    or more? Work with the log-likelihood ratio $S = N I \ln 2$, and estimate the tail by tilting.

    1. List every column of counts $n = (n_A, n_C, n_G, n_T)$ that add up to $N$, with its
       multinomial probability $P(n)$ and its score $s(n) = \sum_c n_c \ln [n_c / (N b(c))]$.
    2. Let $M(\theta) = \sum_n P(n) e^{\theta s(n)}$. The weights $P(n) e^{\theta s(n)} / M(\theta)$
       add up to 1. Under them $s$ has a variance $v$, and a mean that rises with $\theta$.
    3. Find the $\theta$ at which that mean is $S / w$, by bisection for instance, and let
       $u = |\theta| \sqrt{w v}$.

    With $\Phi$ the standard normal distribution function, find
    $$\ln p = w \ln M(\theta) - \theta S + \frac{u^2}{2} + \ln \Phi(-u).$$
    {% if data.theta is none %}Your $S$ is as large or as small as it can be, so no $\theta$ fits:
    give the exact $\ln p$ instead, from the $P(n)$ of the $w$ independent columns.
    {% elif data.theta < 0 %}Your $\theta$ is negative, so the right-hand side estimates
    $\ln (1 - p)$ instead. Give $\ln p$.{% endif %}"""
    return search.tail(bits).log_p


@ln_p_value.follows_if
def could_be_information(search: Search, starts: list[int], bits: float) -> bool:
    possible = len(starts) * bits * LN2 <= search.width * search.columns.scores.max()
    worked = shared.near(bits, [search.bits(starts), nats_for_bits(search, starts)])
    return bool(possible) and worked and found_by_searching(search, starts)


@ln_p_value.misconception(
    r"This is $w \ln M(\theta) - \theta S$ alone, which is Chernoff's upper bound. The last two "
    "terms allow for how little of the tilted distribution lies just beyond $S$.",
    always=False,
)
def bound_only(search: Search, starts: list[int], bits: float) -> float:
    return search.tail(bits).log_bound


@ln_p_value.misconception(
    "Your $S$ is in bits, but the scores of the columns use natural logarithms. Convert first.",
    always=False,
)
def score_in_bits(search: Search, starts: list[int], bits: float) -> float | None:
    tail = search.tail(bits / LN2)
    return tail.log_p if tail.tilt else None


@ln_p_value.misconception(
    "This is $-S$, which concerns only the sites that were found. A p-value adds up the chances of "
    "all the other sets of sites that would have been at least as striking.",
    always=False,
)
def ratio_for_p(search: Search, starts: list[int], bits: float) -> float:
    return -len(search.sequences) * bits * LN2


@ln_p_value.working
def tilting_steps(search: Search, starts: list[int], bits: float) -> Iterator[Step]:
    tail, noise = search.tail(bits), search.width * search.columns.tilted(0).mean
    yield Step(
        f"Here $S = {len(starts) * bits * LN2:.6g}$. Over the {len(search.columns.scores):,} "
        f"possible columns, random sites have a mean $S$ of {noise:.5g}. Even noise looks "
        "informative."
    )
    if tail.tilt:
        table = Table(["value"], ["θ", "ln M", "mean", "v"], [[x] for x in tail.tilt], digits=6)
        yield Step(
            f"At this tilt the first two terms give {tail.log_bound:.6g}, an upper bound.", table
        )
    else:
        yield Step(
            "Add up $P(n)$ over the columns that score enough, and raise it to the power $w$."
        )


def alignments(search: Search) -> float:
    return consensus.log_alignments(search.sequences, search.width, search.both_strands)


@problem.part(
    Number(places=2),
    points=1,
    follows=(search_information, ln_p_value),
    title="The expected frequency",
)
def ln_expected_frequency(search: Search, bits: float, ln_p: float) -> float:
    r"""That p-value is for one alignment, but you went looking for the best. Of all the alignments
    of random sequences with these lengths, how many do you expect to be at least as good? Call that
    number $E$, and give $\ln E$."""
    return ln_p + alignments(search)


@ln_expected_frequency.follows_if
def could_be_ln_p(search: Search, bits: float, ln_p: float) -> bool:
    methods = [ln_p_value.solve, *(mistake.solve for mistake in ln_p_value.wrong_solutions)]
    worked = shared.near(ln_p, filter(None, (method(search, [], bits) for method in methods)))
    return worked and 0.6 < bits / search.stages[-1].bits[0] < 1.2


@ln_expected_frequency.misconception(
    "You counted a start at every base. Can a site start at a sequence's last base?"
)
def start_anywhere(search: Search, bits: float, ln_p: float) -> float:
    return ln_p + consensus.log_alignments(search.sequences, 1, search.both_strands)


@ln_expected_frequency.misconception(
    "You added up the numbers of windows. Any window of one sequence can go with any window of "
    "the next; how many combinations does that make?"
)
def windows_added(search: Search, bits: float, ln_p: float) -> float:
    return ln_p + math.log(sum(len(s) - search.width + 1 for s in search.sequences))


@ln_expected_frequency.working
def expectation_steps(search: Search) -> Iterator[Step]:
    strands = ", twice as many after the first sequence" * search.both_strands
    yield Step(
        f"A sequence of length $L$ offers $L - w + 1$ sites{strands}. Their product $A$ counts the "
        rf"alignments: $\ln A = {alignments(search):.6g}$. Then $E = pA$, and a motif is "
        "significant only if $E$ is well below 1."
    )


class Case(NamedTuple):
    sequences: list[str]
    width: int
    beam: int
    background: dict[str, float]


def draw_case(rng: Generator) -> Case:
    count, width, beam = rng.integers([3, 4, 2], [7, 8, 9]).tolist()
    search = planted(rng, rng.integers(14, 30, count).tolist(), width, beam, None, False)
    require(search.stages[-1].bits[0] - search.stages[-1].bits[1] > 1e-6, "one best alignment")
    return Case(search.sequences, width, beam, search.search_background)


SKEWED = {"A": 0.34, "C": 0.17, "G": 0.21, "T": 0.28}


@problem.function(
    Vector(Number(), size=lambda case: len(case.sequences)),
    points=4,
    title="The search as a function",
    cases=draw_case,
    edges={
        "a beam of 1": Case(["ATTGACGTA", "CTGACATTG", "GGATTGCGA"], 4, 1, SKEWED),
        "two sequences, with sites at their very ends": Case(["TTATGCGC", "GCGCATA"], 4, 3, SKEWED),
        "a beam with room for every alignment": Case(["TACGA", "CGT", "AATCGG"], 3, 50, SKEWED),
    },
    hidden=10,
    example=Case(["GATCCA", "TTGATC", "AGATGC"], 3, 3, SKEWED),
)
def beam_search(
    sequences: list[str], width: int, beam: int, background: dict[str, float]
) -> Integers:
    """Return the starts, counting from 1, of the best alignment that the search finds on the given
    strand. There are 2 to 6 sequences of up to 30 bases, which may differ in length but are never
    shorter than `width`. No background probability is 0, and no tie affects the result."""
    return Search(sequences, width, beam, background).best


def add_variant(name: str, hint: str, changed: Callable[[Search], Search]) -> None:
    """The mistake of solving a slightly different search."""
    best_starts.misconception(hint, name=name, always=False)(lambda search: changed(search).best)
    beam_search.misconception(hint, name=name)(lambda *case: changed(Search(*case)).best)
    if name != "greedy":
        first_beam.misconception(hint, name=name, always=False)(
            lambda search: changed(replace(search, sequences=search.sequences[:2])).stages[0].starts
        )


add_variant(
    "greedy",
    "You kept only the best alignment at each step. The best pair of windows may be a chance "
    "match that later sequences do not support, which is why the beam keeps runners-up.",
    lambda search: replace(search, beam=1),
)
add_variant(
    "first_sequence_pruned",
    "You cut the beam before the second sequence, so only the first few windows of the first "
    "were tried. One window alone is no evidence of a motif: keep them all.",
    lambda s: replace(s, sequences=[s.sequences[0][: s.beam + s.width - 1], *s.sequences[1:]]),
)
add_variant(
    "even_background", shared.EVEN_BACKGROUND, lambda s: replace(s, search_background=UNIFORM)
)
for part in (first_beam, best_starts):
    part.misconception(shared.FROM_ZERO, name="from_zero")(
        lambda search, *, solve=part.solve: shared.from_zero(solve(search))
    )
beam_search.misconception(shared.FROM_ZERO, name="from_zero")(
    lambda *case: shared.from_zero(beam_search.solve(*case))
)

problem.written(
    "pho4_significance",
    r"""For a motif of width 10 in 22 yeast promoters, all of one length and read on one strand, the
    CONSENSUS program reports $\ln p = -153.757$ and $\ln E = -13.357$. How long were the promoters?
    Which of the two numbers tells you whether to believe the motif, and why? Might a better
    alignment exist?""",
    points=2,
    title="Read a real result",
    rubric={
        "Finds 591 starts a promoter from (ln E − ln p) / 22, and so 600 bases": 0.75,
        "Judges by E, which allows for the choice among all alignments and is far below 1": 0.75,
        "Says that the beam can drop the best alignment, so the result need not be optimal": 0.5,
    },
)
