"""A coin exchanged at an unknown toss: EM, and the lower bound that makes it climb."""

from collections.abc import Callable

import numpy as np

from biograde import Number, Problem, Vector
from biograde.assignments._credits import MOTIF_LECTURE
from biograde.assignments._libraries import OPTIMISERS
from biograde.assignments.hidden_states.coin_em.data import (
    EDGES,
    EXAMPLE,
    Estimate,
    Game,
    MStep,
    after_steps,
    converged,
    draw,
    draw_case,
    original,
    read,
    sample,
)
from biograde.reference import changepoint as em
from biograde.reference.changepoint import Biases, PerChange

problem = Problem(
    "coin_em",
    draw,
    title="An exchanged coin, and why EM climbs",
    intro=r"""
    `tosses` records $n = {{ tosses | length }}$ independent tosses $x$, H for heads and T for
    tails. Tosses 1 to $k$ were made with a coin that shows heads with probability $a$, and tosses
    $k + 1$ to $n$ with one that does so with probability $b$. The *changepoint* $k$ is hidden:
    beforehand, each of $1, \ldots, n - 1$ is equally likely. You will estimate $\theta = (a, b)$ by
    expectation maximisation (EM), starting from $\theta_0$, which is `initial_biases`. Logarithms
    are natural. Carry unrounded values from part to part.
    """,
    original=original,
    read=read,
    sample=sample,
    credit=MOTIF_LECTURE,
)
BIASES = Vector(Number(places=3), labels=("a", "b"), aliases={"first": "a", "second": "b"})
# The tolerance allows for one of the three gains to be found from the other two, rounded.
GAIN = Number(places=3, tolerance=0.0011)
Limit = Callable[[Game], Biases]


@problem.part(
    Vector(Number(figures=3), size=lambda game: len(game.tosses) - 1), points=2, title="The E step"
)
def coin_posterior(game: Game) -> PerChange:
    r"""Where was the coin exchanged? List the posterior probabilities
    $g_k = P(k \mid x, \theta_0)$ for $k = 1, \ldots, n - 1$."""
    chances = em.posterior(game.tallies, game.start)
    return np.where(chances < 1e-300, 0, chances)  # a float that small has lost its digits


@problem.part(Number(places=3), points=1, title="The likelihood")
def coin_log_likelihood(game: Game) -> float:
    r"""The likelihood $L(\theta) = P(x \mid \theta)$ is the probability of just this sequence of
    tosses, wherever the changepoint lies. What is $\ln L(\theta_0)$?"""
    return em.log_likelihood(game.tallies, game.start)


@problem.part(BIASES, points=2, follows=coin_posterior, title="The M step")
def coin_first_step(game: Game, chances: list[float], *, m_step: MStep = em.maximise) -> Estimate:
    r"""Hold your $g_k$ fixed. Which $\theta_1 = (a, b)$ maximises
    $$Q(\theta) = \sum_k g_k \ln P(x, k \mid \theta)\,?$$ Find a formula for each bias: you will
    repeat this step without a numerical optimiser."""
    return m_step(game.tallies, np.array(chances))._asdict()


@problem.part(GAIN, points=1.5, follows=(coin_posterior, coin_first_step), title="The gain in Q")
def coin_q_gain(game: Game, chances: list[float], step: Estimate) -> float:
    r"""How much did the M step gain? Give $Q(\theta_1) - Q(\theta_0)$, with the same $g_k$ in both
    terms."""
    weights = np.array(chances)
    before, after = (em.q_function(game.tallies, weights, t) for t in (game.start, Biases(**step)))
    return after - before


@problem.part(GAIN, points=1.5, follows=coin_first_step, title="How far the posterior moved")
def coin_kl(game: Game, step: Estimate) -> float:
    r"""The new biases give a new posterior, $r_k = P(k \mid x, \theta_1)$. Find the
    Kullback-Leibler divergence $\sum_k g_k \ln (g_k / r_k)$."""
    return em.divergence(game.tallies, game.start, Biases(**step))


@problem.part(GAIN, points=1, follows=coin_first_step, title="The gain in likelihood")
def coin_log_gain(game: Game, step: Estimate) -> float:
    r"""Find $\ln L(\theta_1) - \ln L(\theta_0)$ from the likelihood itself. You can check it
    against your last two answers."""
    before, after = (em.log_likelihood(game.tallies, t) for t in (game.start, Biases(**step)))
    return after - before


@problem.part(
    BIASES.with_precision(places=4), points=2, follows=coin_first_step, title="Two more steps"
)
def coin_third_step(game: Game, first: Estimate, *, m_step: MStep = em.maximise) -> Estimate:
    r"""Go on from $\theta_1$, with an E step and an M step each time, and round nothing on the
    way. What is $\theta_3$, the estimate after the third M step in all?"""
    return after_steps(2, game.tallies, Biases(**first), m_step)._asdict()


@problem.part(BIASES, points=1, title="Run EM to the end", without=OPTIMISERS)
def coin_biases(game: Game, *, limit: Limit = converged) -> Estimate:
    r"""Repeat both steps from $\theta_0$, without rounding, until neither bias changes by more
    than $10^{-8}$. What are $a$ and $b$ then?"""
    return limit(game)._asdict()


@problem.part(Number(), points=0.5, follows=coin_biases, title="The likeliest changepoint")
def coin_changepoint(game: Game, biases: Estimate) -> int:
    """Under the final biases, which $k$ has the highest posterior probability? If several tie,
    give any of them."""
    return game.likeliest_changepoints(biases)[0]


@problem.function(
    BIASES,
    points=4,
    title="EM as a function",
    without=OPTIMISERS,
    cases=draw_case,
    edges=EDGES,
    example=EXAMPLE,
)
def coin_em(tosses: str, a: float, b: float, *, limit: Limit = converged) -> Estimate:
    """Given a string of up to 1,500 tosses and the initial biases, return those that EM converges
    to, as a dict with the keys `"a"` and `"b"`, right to three decimals. They lie strictly between
    0 and 1, and 100 steps are enough. The probability of many tosses is too small for a float, so
    work with logarithms."""
    return limit(Game(tosses, {"a": a, "b": b}))._asdict()


problem.written(
    "coin_bound_argument",
    r"""State how your gain in $Q$, your divergence and your gain in $\ln L$ are related. Use that
    to explain why no step of EM can lower the likelihood. Does it follow that EM finds the most
    likely biases?""",
    points=2,
    title="Why EM climbs",
    rubric={
        "States that the gain in ln L is the gain in Q plus the divergence": 0.5,
        "Says that the M step maximises Q, so Q cannot fall": 0.5,
        "Says that a divergence is never negative, so the gain in Q is a lower bound": 0.5,
        "Says that EM can stop at a local maximum, which depends on the start": 0.5,
    },
)
