"""A hidden Markov model: forward, Viterbi, posterior decoding and a step of Baum-Welch."""

from collections.abc import Callable, Iterable

from biograde import Letters, Matrix, Number, Problem, Vector
from biograde.assignments.hidden_states.hmm.data import (
    EDGES,
    EXAMPLE,
    STATES,
    Decoding,
    Rows,
    as_given,
    draw,
    draw_case,
    early,
    numbered,
    original,
    read,
    sample,
    spelled,
    viterbi,
)
from biograde.reference.hmm import Array, Trellis, reestimate

problem = Problem(
    "hmm",
    draw,
    title="A hidden Markov model",
    intro=r"""
    `hmm_sequence` is {{ "DNA" if data.alphabet == "ACGT" else "a protein" }}, $x_1 \ldots x_n$,
    with positions counted from 1. Each letter $x_i$ comes from a hidden state $\pi_i$: H where the
    content of {{ "G and C" if data.alphabet == "ACGT" else "hydrophobic residues" }} is high, or L
    where it is low. The first letter's state is $s$ with probability `hmm_initial[s]`. State $s$
    emits the letter $c$ with probability $e_s(c)$, which is `hmm_emissions[s][c]`, and is followed
    by state $t$ with probability $a_{st}$, which is `hmm_transitions[s][t]`. There is no end state.
    Logarithms are natural.
    """,
    original=original,
    read=read,
    sample=sample,
)
PATH = Letters("".join(STATES))
Setup = Callable[[Trellis], Trellis]
Decoder = Callable[[Trellis], Iterable[int]]


@problem.part(Vector(Number(figures=3), labels=STATES), points=1, title="Forward, by hand")
def hmm_forward(data: Decoding, *, setup: Setup = as_given) -> Array:
    r"""The forward value $f_i(s) = P(x_1 \ldots x_i, \pi_i = s)$ is the probability of emitting
    the first $i$ letters and being in state $s$ for the last of them. Find $f_3(s)$ for both
    states, without scaling or logarithms."""
    return early(setup(data.trellis).forward)


@problem.part(Number(places=3), points=2, title="The likelihood")
def hmm_log_likelihood(data: Decoding, *, setup: Setup = as_given) -> float:
    r"""What is $\ln P(x)$, the logarithm of the probability that the model's first $n$ letters are
    this sequence?"""
    return setup(data.trellis).log_likelihood


@problem.part(PATH, points=3, title="The Viterbi path")
def hmm_path(data: Decoding, *, decode: Decoder = viterbi) -> str:
    r"""Which path $\pi_1 \ldots \pi_n$ is the likeliest, as a whole, to have emitted the sequence?
    Write one state for each letter. If several tie, give any of them."""
    return spelled(decode(data.trellis))


@problem.part(Number(places=3), points=1, follows=hmm_path, title="The path's probability")
def hmm_path_score(data: Decoding, path: str, *, setup: Setup = as_given) -> float:
    r"""What is $\ln P(x, \pi)$, for the sequence and your path together?"""
    return setup(data.trellis).log_joint(numbered(path))


@problem.part(
    Vector(Number(places=3), size=lambda data: len(data.hmm_sequence)),
    points=3,
    title="Forward and backward",
)
def hmm_posterior(data: Decoding, *, setup: Setup = as_given) -> Array:
    r"""For each position $i$ in turn, find $P(\pi_i = H \mid x)$: the probability that its state
    is H, given the whole sequence."""
    return setup(data.trellis).posterior[:, 0]


@problem.part(PATH, points=1, follows=hmm_posterior, title="Posterior decoding")
def hmm_decoded(data: Decoding, chances: list[float]) -> str:
    """Write, for each position on its own, the state with the higher posterior probability. Where
    the two are equal, give either."""
    return spelled(int(chance < 0.5) for chance in chances)


@problem.part(Matrix(Number(places=3), STATES, STATES), points=2, title="Baum-Welch: transitions")
def hmm_new_transitions(data: Decoding, *, setup: Setup = as_given) -> Array:
    """Take one step of Baum-Welch on this sequence, with no pseudocounts. The new $a_{st}$ is the
    expected number of transitions from $s$ to $t$, given the sequence, as a share of all those
    from $s$. Give the new matrix, with a row for each $s$. A state with nothing to count
    keeps its old row, here and in the next part."""
    return data.new_transitions(setup(data.trellis).transition_counts)


@problem.part(
    Matrix(Number(places=3), STATES, lambda data: data.alphabet),
    points=2,
    follows=hmm_posterior,
    title="Baum-Welch: emissions",
)
def hmm_new_emissions(data: Decoding, chances: list[float]) -> Array:
    """In the same step, the new $e_s(c)$ is the expected number of times that $s$ emits $c$, as a
    share of all that $s$ emits. Give the new table, with a row for each state."""
    return reestimate(data.letter_counts(chances), data.trellis.model.emissions)


@problem.function(
    PATH,
    points=4,
    title="Viterbi as a function",
    hidden=10,
    cases=draw_case,
    edges=EDGES,
    example=EXAMPLE,
)
def hmm_viterbi(
    sequence: str,
    initial: dict[str, float],
    transitions: Rows,
    emissions: Rows,
    *,
    decode: Decoder = viterbi,
) -> str:
    """Given a sequence of 1 to 700 letters, DNA or protein, and a model with the states H and L in
    dicts like those above, return the likeliest path as a string. There will be no ties. A
    transition may have probability 0, and the probability of a long sequence is too small for a
    float."""
    return spelled(decode(Decoding(sequence, initial, transitions, emissions).trellis))


problem.written(
    "hmm_decoding_argument",
    """Compare your Viterbi path with your posterior decoding. What does each of them maximise, and
    why can they differ? Which would you trust for the state of one position, and which if some
    transitions were impossible?""",
    points=2,
    title="Two ways to decode",
    rubric={
        "Says that Viterbi maximises the probability of the whole path": 0.5,
        "Says that posterior decoding sums over all paths, position by position": 0.5,
        "Prefers the posterior for one position, as many weaker paths can outweigh the best": 0.5,
        "Notes that posterior decoding can use an impossible transition, and Viterbi cannot": 0.5,
    },
)
