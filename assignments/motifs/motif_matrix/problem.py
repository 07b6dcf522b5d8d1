"""Position matrices: from aligned sites to information, pseudocounts and a scan for new sites."""

from collections.abc import Callable

from biograde import Letters, Number, Problem, Vector
from biograde.assignments._credits import MOTIF_LECTURE
from biograde.assignments._libraries import MOTIF_MATRICES
from biograde.assignments.motifs.data import LN2, Rows, as_array, base_rows
from biograde.assignments.motifs.motif_matrix.data import (
    EDGES,
    EXAMPLE,
    Alignment,
    draw,
    draw_scan,
    original,
    read,
    sample,
)
from biograde.reference import motifs
from biograde.reference.motifs import Background, Floats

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
    original=original,
    read=read,
    sample=sample,
    credit=f"{MOTIF_LECTURE} The Pho4 sites are from the CONSENSUS output printed there.",
)
PROBABILITIES = base_rows(Number(places=3), lambda data: data.width)
Pseudocounts = Callable[[Background], Floats | float]


@problem.part(
    base_rows(Number(), lambda data: data.width), points=1, title="Count", without=MOTIF_MATRICES
)
def count_matrix(data: Alignment) -> Floats:
    """How many of the `sites` have each base at each position? Call these counts $n_j(c)$."""
    return data.counts


@problem.part(
    PROBABILITIES,
    points=1,
    follows=count_matrix,
    title="Estimate the probabilities",
    without=MOTIF_MATRICES,
)
def probability_matrix(data: Alignment, counts: Rows) -> Floats:
    """Which probabilities $f_j(c)$ make the `sites` most likely? Use no pseudocounts."""
    return motifs.probabilities(as_array(counts))


@problem.part(
    Letters(), points=1, follows=count_matrix, title="The consensus", without=MOTIF_MATRICES
)
def consensus(data: Alignment, counts: Rows) -> str:
    """Spell the commonest base at each position. Where bases tie, pick any one of them."""
    return motifs.consensus(as_array(counts))


@problem.part(
    Number(places=3),
    points=2,
    follows=probability_matrix,
    title="Information",
    without=MOTIF_MATRICES,
)
def information_bits(data: Alignment, matrix: Rows, *, unit: float = LN2) -> float:
    r"""The motif's information is its relative entropy to the `background`,
    $$I = \sum_j \sum_c f_j(c) \log \frac{f_j(c)}{b(c)}.$$
    Find it in bits, with no pseudocounts."""
    return motifs.information(as_array(matrix), data.background) / unit


@problem.part(
    Number(places=2),
    points=1,
    follows=information_bits,
    title="The likelihood ratio",
    without=MOTIF_MATRICES,
)
def log_likelihood_ratio(data: Alignment, information: float) -> float:
    r"""How much likelier are all the `sites` together under your matrix than under the
    `background`? Give the natural logarithm of the ratio,
    $\ln [P(\text{sites} \mid f) / P(\text{sites} \mid b)]$. It can be had from $I$."""
    return len(data.sites) * information * LN2


@problem.part(
    PROBABILITIES, points=2, follows=count_matrix, title="Pseudocounts", without=MOTIF_MATRICES
)
def pseudocount_matrix(
    data: Alignment, counts: Rows, *, pseudocounts: Pseudocounts = motifs.column
) -> Floats:
    """A base that no site happens to show is not impossible. Add one imaginary site to each
    column, shared among the bases as in the `background`, so that base $c$ gains $b(c)$ of a
    count. What are the probabilities now?"""
    return motifs.probabilities(as_array(counts), pseudocounts(data.background))


@problem.part(
    Number(), points=2, follows=pseudocount_matrix, title="Find a new site", without=MOTIF_MATRICES
)
def best_site(data: Alignment, matrix: Rows, *, against: Background | None = None) -> int:
    r"""With the pseudocount matrix as $f$, a window $c_1 \dots c_w$ scores
    $\sum_j \log_2 [f_j(c_j) / b(c_j)]$. At which position of `promoter` does the best window
    start? {% if scan_both_strands %}Score each window's reverse complement too. If one of those is
    best, give the position of the window's leftmost base in `promoter` with a minus
    sign.{% else %}Read the given strand only.{% endif %} If windows tie, give any of them."""
    return next(iter(data.scan(as_array(matrix), against)))


@problem.part(Number(places=3), points=1, title="Pho4", without=MOTIF_MATRICES)
def pho4_information(data: Alignment, *, against: Background | None = None) -> float:
    """`pho4_sites` holds {{ pho4_sites | length }} sites from yeast genes that Pho4 switches on
    when phosphate is scarce. What is their information against `yeast_background`, with no
    pseudocounts? This time give it in nats, by natural logarithms, as the CONSENSUS program does.
    """
    matrix = motifs.probabilities(data.pho4_counts)
    return motifs.information(matrix, against or data.yeast_background)


@problem.part(Number(places=3), points=1, title="Pho4 with pseudocounts", without=MOTIF_MATRICES)
def pho4_smoothed_information(
    data: Alignment, *, pseudocounts: Pseudocounts = motifs.column
) -> float:
    """What is it, again in nats, once one imaginary site is shared out by `yeast_background`?"""
    matrix = motifs.probabilities(data.pho4_counts, pseudocounts(data.yeast_background))
    return motifs.information(matrix, data.yeast_background)


@problem.function(
    Vector(Number(places=3)),
    points=3,
    title="The scan as a function",
    without=MOTIF_MATRICES,
    cases=draw_scan,
    edges=EDGES,
    example=EXAMPLE,
)
def window_scores(
    sites: list[str],
    sequence: str,
    background: dict[str, float],
    *,
    pseudocounts: Pseudocounts = motifs.column,
    against: Background | None = None,
    unit: float = LN2,
) -> Floats:
    """Build the pseudocount matrix of one or more `sites`, and return the score in bits of every
    window of `sequence`, from left to right and right to three decimals. Read the given strand
    only. The sequence is at least as long as a site, and no background probability is 0."""
    matrix = motifs.probabilities(motifs.count(sites), pseudocounts(background))
    windows = motifs.windows(sequence, len(sites[0]))
    return motifs.log_ratios(windows, matrix, against or background) / unit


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
