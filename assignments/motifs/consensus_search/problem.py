"""The Stormo-Hartzell search for a motif in unaligned sequences, and its significance."""

from collections.abc import Callable

from biograde import Matrix, Number, Problem, Vector
from biograde.assignments._credits import MOTIF_LECTURE
from biograde.assignments.motifs.consensus_search.data import (
    EDGES,
    EXAMPLE,
    Search,
    as_given,
    draw,
    draw_case,
    original,
    read,
    sample,
)
from biograde.reference.motifs import Integers

problem = Problem(
    "consensus_search",
    draw,
    title="Searching for a motif",
    intro=r"""
    Each of the $N$ `sequences` holds one site of an unknown motif of `width` $w = {{ width }}$. An
    alignment picks one window from each sequence, and is written as the list of their starts,
    counting from 1. {% if both_strands %}In every sequence but the first, a site may also be a
    window's reverse complement; write the position of the window's leftmost base with a minus
    sign.{% else %}Sites lie on the given strand.{% endif +%}
    {% if "N" in sequences | join %}The letter N is a masked base, and a window that holds one does
    not count as a window. {% endif %}An alignment's score is its information
    $$I = \sum_j \sum_c f_j(c) \log_2 \frac{f_j(c)}{b(c)},$$
    where $f_j(c)$ is the share of its sites with base $c$ at position $j$, with no pseudocounts,
    $b$ is `search_background`, and $0 \log 0 = 0$.

    Alignments are too many to try, so Stormo and Hartzell build them a sequence at a time. Begin
    with every window of the first sequence. For each further sequence, in order, extend every
    alignment that you hold by every window, and keep the best `beam` $K = {{ beam }}$ of them all.
    If scores agree to nine decimals, prefer the earlier start in the first sequence, then in the
    second, and so on{% if both_strands %}, in the order $1, 2, \dots, -1, -2, \dots${% endif %}.
    """,
    original=original,
    read=read,
    sample=sample,
    credit=f"{MOTIF_LECTURE} The method is that of Stormo and Hartzell (1989).",
)
Setup = Callable[[Search], Search]


@problem.part(
    Matrix(Number(), rows=lambda search: len(search.stages[0].starts), columns=2),
    points=2,
    title="The beam after two sequences",
)
def first_beam(search: Search) -> Integers:
    """Which alignments do you keep after the second sequence? Give one pair of starts a row, best
    first. Here you may break ties in any way."""
    return search.stages[0].starts


@problem.part(
    Vector(Number(), size=lambda search: len(search.sequences), partial=False),
    points=3,
    title="Finish the search",
)
def best_starts(search: Search, *, setup: Setup = as_given) -> Integers:
    """After the last sequence, which alignment in the beam is best? Give its start in each
    sequence. If several are equally good, give any of them."""
    return setup(search).best


@problem.part(Number(places=3), points=1, follows=best_starts, title="Its information")
def search_information(search: Search, starts: list[int]) -> float:
    """What is the information $I$ of that alignment, in bits?"""
    return search.bits(starts)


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


@problem.part(
    Number(places=2),
    points=1,
    follows=(best_starts, search_information, ln_p_value),
    title="The expected frequency",
)
def ln_expected_frequency(search: Search, starts: list[int], bits: float, ln_p: float) -> float:
    r"""That p-value is for one alignment, but you went looking for the best. Of all the alignments
    of random sequences with these lengths, how many do you expect to be at least as good? Call that
    number $E$, and give $\ln E$."""
    return ln_p + search.log_alignments


@problem.function(
    Vector(Number(), size=lambda case: len(case.sequences)),
    points=4,
    title="The search as a function",
    cases=draw_case,
    edges=EDGES,
    hidden=10,
    example=EXAMPLE,
)
def beam_search(
    sequences: list[str],
    width: int,
    beam: int,
    background: dict[str, float],
    *,
    setup: Setup = as_given,
) -> Integers:
    """Return the starts, counting from 1, of the best alignment that the search finds on the given
    strand. There are 3 to 6 sequences of up to 30 bases, which may differ in length but are never
    shorter than `width`. No background probability is 0, and no tie affects the result."""
    return setup(Search(sequences, width, beam, background)).best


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
