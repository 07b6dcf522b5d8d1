"""Find a motif by expectation maximisation, with one hidden site in each sequence."""

from collections.abc import Callable

import numpy as np

from biograde import Number, Problem, Vector, require
from biograde.assignments._credits import MOTIF_LECTURE
from biograde.assignments.motifs.data import Rows, as_array, base_rows
from biograde.assignments.motifs.motif_em.data import (
    EDGES,
    EXAMPLE,
    Fit,
    Posteriors,
    draw,
    draw_case,
    original,
    read,
    sample,
)
from biograde.reference.motif_em import HalfStep, Model
from biograde.reference.motifs import Floats

problem = Problem(
    "motif_em",
    draw,
    title="A motif by EM",
    intro=r"""
    Each of the $N$ `em_sequences` holds exactly one site, of width $w = {{ data.width }}$.
    In a site, base $c$ has probability $f_j(c)$ at position $j$; elsewhere it has the probability
    $b(c)$ given in `em_background`, which stays fixed. The sites' starts are hidden.
    {% if em_both_strands %}A site may be a window or its reverse complement, so sequence $i$, of
    length $L_i$, has $m_i = 2 (L_i - w + 1)$ possible starts. Write them as $1, 2, \dots$ and then,
    for the reverse complements of the same windows, $-1, -2, \dots$, in that order.
    {% else %}Sites lie on the given strand, so sequence $i$, of length $L_i$, has
    $m_i = L_i - w + 1$ possible starts, counting from 1.
    {% endif %}
    {% if "N" in em_sequences | join %}The letter N is a masked base. A window that holds one is no
    possible start: leave it out of $m_i$ and of your lists. Leave masked bases out of every
    probability too.
    {% endif %}
    All are equally likely beforehand. If start $k$ of sequence $i$ gives the site $c_1 \dots c_w$,
    its likelihood ratio is
    $$R_{ik} = \prod_j \frac{f_j(c_j)}{b(c_j)}.$$
    You will estimate $f$ by expectation maximisation (EM) from `initial_matrix`. Every matrix has
    the rows A, C, G and T, in that order, and a column for each position.
    """,
    original=original,
    read=read,
    sample=sample,
    credit=f"{MOTIF_LECTURE} The method is that of Lawrence and Reilly (1990).",
)
MAX_POSTERIORS = 150_000
Likelihood = Callable[[Model, Floats], float]


@problem.part(
    Vector(Vector(Number(figures=3)), size=lambda fit: len(fit.em_sequences)),
    points=2,
    title="The E step",
)
def start_posteriors(fit: Fit, *, e_step: HalfStep = Model.expect) -> list[Floats]:
    """Under `initial_matrix`, what is the probability $z_{ik}$ that sequence $i$ has its site at
    start $k$, given its bases? Give one list for each sequence, with the starts in order."""
    require(len(fit.model.windows) <= MAX_POSTERIORS, f"at most {MAX_POSTERIORS:,} starts in all")
    return fit.model.by_sequence(e_step(fit.model, fit.initial_matrix))


@problem.part(
    base_rows(Number(places=3), lambda fit: fit.width),
    points=2,
    follows=start_posteriors,
    title="The M step",
)
def updated_matrix(
    fit: Fit, posteriors: Posteriors, *, m_step: HalfStep = Model.maximise
) -> Floats:
    """Count the bases of every possible site, with its probability $z_{ik}$ as its weight. Add
    `pseudocount` $a = {{ "%g" | format(pseudocount) }}$ to every cell, and make each column add up
    to 1. What is the new matrix?"""
    return m_step(fit.model, np.concatenate(posteriors))


@problem.part(Number(places=2), points=1, title="The likelihood")
def motif_log_likelihood(fit: Fit, *, log_likelihood: Likelihood = Model.log_likelihood) -> float:
    r"""What is the natural logarithm of the probability of the sequences under `initial_matrix`?
    With $P_b(i)$ the probability of the whole of sequence $i$ under the background, it is
    $$\ln L = \sum_i \ln \left( \frac{P_b(i)}{m_i} \sum_k R_{ik} \right).$$"""
    return log_likelihood(fit.model, fit.initial_matrix)


@problem.part(
    Number(places=2), points=1, follows=updated_matrix, title="The likelihood after one step"
)
def updated_log_likelihood(
    fit: Fit, matrix: Rows, *, log_likelihood: Likelihood = Model.log_likelihood
) -> float:
    r"""What is $\ln L$ under the new matrix?"""
    return log_likelihood(fit.model, as_array(matrix))


@problem.part(
    Vector(Number(), size=lambda fit: len(fit.em_sequences), partial=False),
    points=3,
    title="Run EM to the end",
)
def converged_starts(
    fit: Fit, *, e_step: HalfStep = Model.expect, m_step: HalfStep = Model.maximise
) -> list[int]:
    """Repeat both steps, without rounding, until no entry of the matrix changes by more than
    $10^{-6}$, or for 1,000 steps at most. Which start is then the most probable in each sequence?
    If starts tie, give any of them."""
    if (e_step, m_step) == (Model.expect, Model.maximise):
        return fit.likeliest(fit.path[-1])
    *_, last = fit.model.iterates(fit.initial_matrix, e_step=e_step, m_step=m_step)
    return fit.likeliest(last, e_step)


@problem.function(
    base_rows(Number(places=3), lambda case: case.matrix.shape[1]),
    points=4,
    title="One step as a function",
    cases=draw_case,
    edges=EDGES,
    example=EXAMPLE,
)
def motif_em_step(
    sequences: list[str],
    matrix: Floats,
    background: dict[str, float],
    pseudocount: float,
    *,
    e_step: HalfStep = Model.expect,
    m_step: HalfStep = Model.maximise,
) -> Floats:
    """Do one E step and one M step on the given strand, and return the new matrix, right to three
    decimals. `matrix` is an array like `initial_matrix`, of any width. The sequences may differ in
    length. The pseudocount and entries of the matrix may be 0, but each sequence has a window
    whose ratio is above 0."""
    model = Model(sequences, matrix.shape[1], background, pseudocount)
    return m_step(model, e_step(model, matrix))
