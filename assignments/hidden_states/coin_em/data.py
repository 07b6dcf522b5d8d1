"""Tosses of two coins, biases to start from, and the inputs of the student's function."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from biograde import require
from biograde.assignments.files.tosses import read_tosses
from biograde.reference import changepoint as em
from biograde.reference.changepoint import Biases, PerChange, Tallies

Estimate = dict[str, float]
MStep = Callable[[Tallies, PerChange], Biases]


@dataclass(frozen=True)
class Game:
    tosses: str
    initial_biases: Estimate

    @cached_property
    def all_tallies(self) -> Tallies:
        return em.tally(self.tosses)

    @property
    def tallies(self) -> Tallies:
        return self.all_tallies[1:-1]

    @property
    def start(self) -> Biases:
        return Biases(**self.initial_biases)

    @cached_property
    def path(self) -> list[Biases]:
        path = em.iterates(self.tallies, self.start)
        require(len(path) <= em.MAX_STEPS, f"tosses on which EM settles in {em.MAX_STEPS:,} steps")
        return path

    def likeliest_changepoints(self, biases: Estimate) -> list[int]:
        joint = em.log_joint(self.tallies, Biases(**biases))
        # EM stops just short of its limit, so a tie there is not quite exact.
        return [int(row) + 1 for row in np.flatnonzero(joint >= joint.max() - 1e-6)]


def after_steps(
    count: int, tallies: Tallies, biases: Biases, m_step: MStep = em.maximise
) -> Biases:
    for _ in range(count):
        biases = m_step(tallies, em.posterior(tallies, biases))
    return biases


def converged(game: Game) -> Biases:
    return game.path[-1]


def personal(rng: Generator, tosses: str) -> Game:
    high, low = int(rng.integers(56, 69)) / 100, int(rng.integers(32, 45)) / 100
    half = len(tosses) // 2
    falls = tosses[:half].count("H") > tosses[-half:].count("H")
    game = Game(tosses, {"a": high, "b": low} if falls else {"a": low, "b": high})
    a, b = limit = game.path[-1]
    require(min(a, b, 1 - a, 1 - b) > 0.02, "a limit at which both coins show both faces")
    require(abs(a - b) > 0.2 and len(game.path) < 100, "two coins that EM soon tells apart")
    # A student who stops a little early must still round to the right digits.
    require(min(abs(bias * 1000 % 1 - 0.5) for bias in limit) > 0.02, "no rounding boundary")
    second, first = np.sort(em.posterior(game.tallies, limit))[-2:]
    require(first > 1.05 * second, "one likeliest changepoint")
    return game


def toss(rng: Generator, count: int, bias: float) -> str:
    """About the expected number of heads, so that no student's coin is harder to make out."""
    heads = min(max(int(count * bias + rng.random()), 1), count - 1)
    return "".join(rng.permutation(list("H" * heads + "T" * (count - heads))))


def draw(rng: Generator, tosses: int = 30) -> Game:
    require(tosses >= 12, "at least 12 tosses")
    a, b = rng.permutation([rng.uniform(0.68, 0.85), rng.uniform(0.15, 0.32)])
    change = int(tosses * rng.uniform(0.24, 0.8))
    return personal(rng, toss(rng, change, a) + toss(rng, tosses - change, b))


def original() -> Game:
    return Game("HHHTHTT", {"a": 2 / 3, "b": 1 / 3})


def read(path: Path, initial_a: float = 2 / 3, initial_b: float = 1 / 3) -> Game:
    inside = (isinstance(bias, float) and 0 < bias < 1 for bias in (initial_a, initial_b))
    require(all(inside), "initial_a and initial_b above 0 and below 1")
    return Game(read_tosses(path), {"a": initial_a, "b": initial_b})


def sample(rng: Generator, whole: Game, tosses: int = 30) -> Game:
    require(12 <= tosses < len(whole.tosses), f"more than {tosses} tosses, and at least 12")
    kept = np.sort(rng.choice(len(whole.tosses), tosses, replace=False))
    return personal(rng, "".join(whole.tosses[place] for place in kept))


class Case(NamedTuple):
    tosses: str
    a: float
    b: float


def shortcuts(game: Game) -> Iterator[Biases]:
    """The estimates that take too little EM, or none: each coin's share of heads at some cut."""
    yield from game.path[:3]
    for heads_a, tails_a, heads_b, tails_b in game.tallies.tolist():
        yield Biases(heads_a / (heads_a + tails_a), heads_b / (heads_b + tails_b))


def draw_case(rng: Generator) -> Case:
    game = draw(rng, int(rng.integers(14, 61)))
    miss = min(math.dist(estimate, game.path[-1]) for estimate in shortcuts(game))
    require(miss > 0.002, "tosses on which only EM finds the limit")
    return Case(game.tosses, *game.start)


EXAMPLE = Case("HHTHHHTTTHTT", 0.6, 0.4)
EDGES = {
    "so many tosses that their probability underflows": Case(
        "HHTHTHH" * 60 + "HT" * 100 + "THTTHTTH" * 100, 0.6, 0.4
    ),
    "a first coin that favours tails": Case("TTHTTTTHHHTHHH", 0.45, 0.6),
}
