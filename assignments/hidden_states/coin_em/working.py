"""The worked solution, and the figure of a posterior."""

from collections.abc import Iterator

import numpy as np

from biograde import Figure, Step, Table, figures
from biograde.assignments.hidden_states.coin_em.data import Estimate, Game, after_steps
from biograde.assignments.hidden_states.coin_em.problem import (
    coin_biases,
    coin_changepoint,
    coin_first_step,
    coin_kl,
    coin_log_gain,
    coin_log_likelihood,
    coin_posterior,
    coin_q_gain,
    coin_third_step,
)
from biograde.reference import changepoint as em
from biograde.reference.changepoint import Biases


@coin_posterior.working
def expectation_steps(game: Game) -> Iterator[Step]:
    joint = em.log_joint(game.tallies, game.start)
    rows = np.column_stack([game.tallies[:, 0], joint, coin_posterior.solve(game)])
    yield Step(
        "Say that the first $k$ tosses hold $h$ heads and $t$ tails, and the rest $u$ heads and "
        r"$v$ tails. Then $$P(x, k) = a^h (1 - a)^t\, b^u (1 - b)^v / (n - 1).$$ Divide each of "
        "these by the sum of all.",
        Table(["h", "ln P(x, k)", "posterior"], range(1, len(game.tosses)), rows),
    )


def over_changepoints(chances: list[float], caption: str) -> Figure | None:
    return figures.curve(
        {"posterior": chances}, caption, x_label="changepoint k", y_label="probability", first_x=1
    )


@coin_posterior.figure
def draw_posterior(game: Game, chances: list[float]) -> Figure | None:
    return over_changepoints(chances, "These probabilities, by the first coin's last toss.")


@coin_log_likelihood.working
def likelihood_steps(game: Game) -> Iterator[Step]:
    yield Step(r"$L = \sum_k P(x, k)$ is the very sum by which the E step divided.")


@coin_first_step.working
def maximisation_steps(game: Game, chances: list[float]) -> Iterator[Step]:
    expected = (np.array(chances) @ game.tallies).reshape(2, 2)
    yield Step(
        "$Q$ is the log-likelihood of two ordinary coins with the expected counts below. So each "
        r"bias is expected heads over expected tosses: $a = E[h] / E[k]$ and "
        r"$b = E[u] / (n - E[k])$.",
        Table(["heads", "tails"], ["coin a", "coin b"], expected),
    )


@coin_q_gain.working
def q_steps(game: Game, chances: list[float], step: Estimate) -> Iterator[Step]:
    weights = np.array(chances)
    before, after = (em.q_function(game.tallies, weights, t) for t in (game.start, Biases(**step)))
    yield Step(rf"$Q(\theta_0) = {before:.6g}$ and $Q(\theta_1) = {after:.6g}$.")


@coin_kl.working
def divergence_steps(game: Game, step: Estimate) -> Iterator[Step]:
    series = {
        name: em.posterior(game.tallies, biases).tolist()
        for name, biases in (("before the step (g)", game.start), ("after (r)", Biases(**step)))
    }
    caption = "The posterior before and after the first step."
    yield Step(
        r"Repeat the E step at $\theta_1$. The divergence is 0 only if nothing moved.",
        figure=figures.curve(
            series, caption, x_label="changepoint k", y_label="probability", first_x=1
        ),
    )


@coin_log_gain.working
def bound_steps(game: Game, step: Estimate) -> Iterator[Step]:
    gain, kl = coin_log_gain.solve(game, step), coin_kl.solve(game, step)
    yield Step(
        r"For every $k$, $\ln L = \ln P(x, k) - \ln P(k \mid x)$. Average this over $g_k$ at both "
        r"estimates and subtract: the gain in $\ln L$ is the gain in $Q$ plus the divergence, "
        f"${gain - kl:.5g} + {kl:.5g} = {gain:.5g}$. Neither term can be negative, so EM never "
        "lowers the likelihood."
    )


@coin_third_step.working
def further_steps(game: Game) -> Iterator[Step]:
    rows = [after_steps(count, game.tallies, game.start) for count in (1, 2, 3)]
    yield Step(
        "Each step starts with a new posterior, under the biases of the step before.",
        Table(["a", "b"], range(1, 4), rows, digits=6),
    )


@coin_biases.working
def iteration_steps(game: Game) -> Iterator[Step]:
    shown = game.path[:41]
    logs = [em.log_likelihood(game.tallies, biases) for biases in shown]
    rows = [[*biases, log] for biases, log in zip(shown, logs, strict=True)]
    yield Step(
        f"EM settles after {len(game.path) - 1} steps. Another start may reach another maximum.",
        Table(["a", "b", "ln L"], range(len(shown)), rows, digits=6),
        figures.curve(
            {"ln L": logs}, "The likelihood never falls.", x_label="step", y_label="ln L"
        ),
    )


@coin_changepoint.working
def changepoint_steps(game: Game, biases: Estimate) -> Iterator[Step]:
    chances = em.posterior(game.tallies, Biases(**biases)).tolist()
    yield Step(
        f"One more E step gives the final posterior, whose peak is {max(chances):.5g}.",
        figure=over_changepoints(chances, "The posterior under the final biases."),
    )
