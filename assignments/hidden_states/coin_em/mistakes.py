"""Known mistakes in EM, other right answers, and which wrong ones are followed through."""

import math
from collections.abc import Iterator

import numpy as np

from biograde.assignments.hidden_states.coin_em.data import Estimate, Game, MStep, after_steps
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
    problem,
)
from biograde.reference import changepoint as em
from biograde.reference.changepoint import Biases, PerChange, Tallies


@coin_posterior.misconception(
    "These do not add up to 1: they are joint probabilities of $k$ and the tosses. By what does "
    "Bayes' rule divide?"
)
def not_normalised(game: Game) -> PerChange | None:
    joint = np.exp(em.log_joint(game.tallies, game.start))
    return joint if joint.min() > 1e-300 else None


@coin_posterior.misconception(
    "These are the probabilities of the tosses given $k$. You need that of $k$ given the tosses, "
    "and those add up to 1."
)
def likelihood_for_posterior(game: Game) -> PerChange | None:
    joint = not_normalised(game)
    return None if joint is None else joint * len(joint)


off_by_one = problem.misconception(
    "off_by_one",
    "Your first coin makes only $k - 1$ tosses. The changepoint $k$ is the last toss of the first "
    "coin, so each coin is tossed at least once.",
)


@off_by_one.on(coin_posterior)
def posterior_a_toss_early(game: Game) -> PerChange:
    return em.posterior(game.all_tallies[:-2], game.start)


@off_by_one.on(coin_third_step, always=False)
def steps_a_toss_early(game: Game) -> Biases:
    return after_steps(3, game.all_tallies[:-2], game.start)


@coin_log_likelihood.misconception(
    "You added up the probabilities of the tosses given each $k$. Weight each by how likely that "
    "$k$ was beforehand."
)
def prior_omitted(game: Game) -> float:
    return em.log_likelihood(game.tallies, game.start) + math.log(len(game.tallies))


@coin_log_likelihood.misconception(
    "You kept only the likeliest changepoint. The likelihood sums over every value of what is "
    "hidden.",
    shortcut=True,
)
def best_changepoint_only(game: Game) -> float:
    return float(em.log_joint(game.tallies, game.start).max())


@coin_biases.misconception(
    "This is the estimate after one step. It gives a new posterior, and that new biases: go on "
    "until nothing changes.",
    shortcut=True,
)
def stopped_after_one_step(game: Game) -> Biases:
    return game.path[1]


def rough_limit(tallies: Tallies, start: Biases, m_step: MStep = em.maximise) -> Biases:
    """A wrong limit needs only the digits by which it is recognised."""
    return em.iterates(tallies, start, m_step, tolerance=2e-6)[-1]


def mean_of_ratios(tallies: Tallies, weights: PerChange) -> Biases:
    heads = tallies[:, ::2]
    return Biases(*weights.dot(heads / (heads + tallies[:, 1::2])).tolist())


def hard_assignment(tallies: Tallies, weights: PerChange) -> Biases:
    return em.maximise(tallies[[weights.argmax()]], np.ones(1))


# With a sharp posterior `mean_of_ratios` and `ends_allowed` do the limit no harm.
problem.misconception(
    "mean_of_ratios",
    "You averaged each changepoint's own share of heads. Set the derivative of $Q$ to zero: it "
    "asks for a ratio of two expected counts, which is not the expected ratio.",
    m_step=mean_of_ratios,
    limit=lambda game: rough_limit(game.tallies, game.start, mean_of_ratios),
    sometimes=[coin_third_step, coin_biases],
)
problem.misconception(
    "hard_assignment",
    "You cut the tosses at the likeliest changepoint alone. EM uses every changepoint, each "
    "weighted by its posterior probability.",
    m_step=hard_assignment,
    limit=lambda game: rough_limit(game.tallies, game.start, hard_assignment),
    shortcut=True,
)
ends_allowed = problem.misconception(
    "ends_allowed",
    "You let $k$ be 0 or $n$ as well, so that one coin is never tossed. Both are tossed at least "
    "once.",
    limit=lambda game: rough_limit(game.all_tallies, game.start),
    sometimes=[coin_posterior, coin_biases],
)


@ends_allowed.on(coin_posterior)
def posterior_with_ends(game: Game) -> PerChange:
    return em.posterior(game.all_tallies, game.start)[1:-1]


@ends_allowed.on(coin_log_likelihood)
def likelihood_with_ends(game: Game) -> float:
    return em.log_likelihood(game.all_tallies, game.start)


@ends_allowed.on(coin_third_step, always=False)
def steps_with_ends(game: Game) -> Biases:
    return after_steps(3, game.all_tallies, game.start)


coins_exchanged = problem.misconception(
    "coins_exchanged",
    "You gave the early tosses to $b$ and the late ones to $a$. Coin $a$ comes first.",
)


@coins_exchanged.on(coin_posterior)
def posterior_exchanged(game: Game) -> PerChange:
    return em.posterior(game.tallies, Biases(*reversed(game.start)))


@coins_exchanged.on(coin_third_step, always=False)
def steps_exchanged(game: Game) -> Biases:
    biases = game.start
    for _ in range(3):
        biases = after_steps(1, game.tallies, Biases(*reversed(biases)))
    return biases


# On many tosses EM has all but settled by the third step, and these three do not show.
@coin_third_step.misconception(
    "These are the biases after the second M step. Take one step more.", shortcut=True, always=False
)
def one_step_short(game: Game, first: Estimate) -> Biases:
    return after_steps(1, game.tallies, Biases(**first))


@coin_third_step.misconception(
    "These are the biases after the fourth M step. The one that you have taken already counts as "
    "the first.",
    credit=0.5,
    always=False,
)
def one_step_over(game: Game, first: Estimate) -> Biases:
    return after_steps(3, game.tallies, Biases(**first))


@coin_third_step.misconception(
    "These are the biases that EM converges to. Stop after the third M step.",
    shortcut=True,
    always=False,
)
def limit_for_third_step(game: Game) -> Biases:
    return rough_limit(game.tallies, game.start)


@coin_q_gain.misconception(
    "You renewed the posterior before evaluating $Q$ at the new biases. Within one step the "
    "weights stay those of the E step; only the biases inside the logarithm change."
)
def weights_renewed(game: Game, chances: list[float], step: Estimate) -> float:
    new = Biases(**step)
    after = em.q_function(game.tallies, em.posterior(game.tallies, new), new)
    return after - em.q_function(game.tallies, np.array(chances), game.start)


@coin_q_gain.misconception(
    r"This is the gain in $\ln L$, the logarithm of a sum. $Q$ is a weighted sum of logarithms."
)
def likelihood_for_q(game: Game, chances: list[float], step: Estimate) -> float:
    return float(coin_log_gain.solve(game, step))


@coin_kl.misconception(
    "The divergence is not symmetric, and you have it the other way round. Which posterior "
    "supplies the weights in $Q$?"
)
def kl_reversed(game: Game, step: Estimate) -> float:
    return em.divergence(game.tallies, Biases(**step), game.start)


in_bits = problem.misconception(
    "in_bits", "These are logarithms to base 2. The question uses natural logarithms throughout."
)
in_bits.on(coin_log_likelihood)(lambda game: coin_log_likelihood.solve(game) / math.log(2))
in_bits.on(coin_kl)(lambda game, step: coin_kl.solve(game, step) / math.log(2))


@coin_log_gain.misconception(
    r"This is the gain in $Q$, which only bounds the gain in $\ln L$ from below. When are the two "
    "equal?"
)
def bound_taken_as_exact(game: Game, step: Estimate) -> float:
    return float(coin_log_gain.solve(game, step) - coin_kl.solve(game, step))


@coin_changepoint.misconception(
    "This looks like an index into your list of probabilities. Which $k$ is its entry 0 for?"
)
def counted_from_zero(game: Game, biases: Estimate) -> int:
    return game.likeliest_changepoints(biases)[0] - 1


coin_changepoint.also_right(Game.likeliest_changepoints)


@coin_first_step.also_right
def by_subtraction(game: Game, chances: list[float]) -> Iterator[Estimate]:
    """Rounded probabilities miss a sum of 1, and then the two formulas for b differ a little."""
    heads, tails = np.array(chances) @ game.tallies[:, :2]
    b = (game.tosses.count("H") - heads) / (len(game.tosses) - heads - tails)
    yield {"a": heads / (heads + tails), "b": b}


@coin_first_step.follows_if
def tracks_the_tosses(game: Game, chances: list[float]) -> bool:
    """A distribution that moves with each toss, even one toss early or late, is no invention."""
    if np.allclose(chances, coin_posterior.solve(game), rtol=0.01, atol=0.001):
        return True
    if min(chances) <= 0 or abs(sum(chances) - 1) > 0.3:
        return False
    moves, heads = np.diff(np.log(chances)), np.diff(game.all_tallies[:, 0])
    return any(abs(np.corrcoef(moves, heads[i : i + len(moves)])[0, 1]) > 0.8 for i in range(3))


@coin_kl.follows_if
@coin_log_gain.follows_if
def a_real_step(game: Game, step: Estimate) -> bool:
    """Near the right step or a known wrong one. Standing still would make every gain 0."""
    right, biases = em.posterior(game.tallies, game.start), Biases(**step)
    known = [m_step(game.tallies, right) for m_step in (mean_of_ratios, hard_assignment)]
    slips = posterior_a_toss_early(game), posterior_exchanged(game)
    known += [em.maximise(game.tallies, posterior) for posterior in slips]
    moved = math.dist(biases, game.start) > 0.25 * math.dist(game.path[1], game.start)
    near = math.dist(biases, game.path[1]) < 0.1 and all(0 < bias < 1 for bias in biases)
    return moved and (near or any(math.dist(biases, other) < 0.002 for other in known))


@coin_third_step.follows_if
def a_step_short_of_the_limit(game: Game, step: Estimate) -> bool:
    """From near the limit, two more steps would go nowhere."""
    limit = rough_limit(game.tallies, game.start)
    return a_real_step(game, step) and math.dist(step.values(), limit) > 0.01


@coin_q_gain.follows_if
def a_real_posterior_and_step(game: Game, chances: list[float], step: Estimate) -> bool:
    return tracks_the_tosses(game, chances) and a_real_step(game, step)


@coin_changepoint.follows_if
def on_the_way(game: Game, biases: Estimate) -> bool:
    return any(math.dist(biases.values(), iterate) < 0.1 for iterate in game.path[1:])
