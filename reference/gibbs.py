"""The Gibbs site sampler: find a motif of which each sequence holds one site.

Each step holds one sequence out, makes a profile of the sites in the others, and draws a new site
for that sequence in proportion to how well each of its windows fits. Starts count from 1, and
sequences from 0. No site overlaps an N.

Lawrence CE et al. (1993) Detecting subtle sequence signals: a Gibbs sampling strategy for multiple
alignment. Science 262:208-214.
"""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from biograde.reference import motifs
from biograde.reference.motifs import Background, Floats, Integers


def others(sites: Integers, held_out: int) -> Integers:
    return np.concatenate([sites[:held_out], sites[held_out + 1 :]])


def sampled(weights: Floats, number: float) -> int:
    """The first start at which the running total of the weights exceeds `number`, from [0, 1).

    >>> sampled(np.array([0.25, 0, 0.5, 0.25]), 0.25)
    3
    """
    totals = weights.cumsum()
    # Rounding may leave the last total a little short of 1.
    return int(min(totals.searchsorted(number, "right"), totals.argmax())) + 1


def likeliest(weights: Floats, number: float) -> int:
    """The greedy choice, which has no use for the random number."""
    return int(weights.round(9).argmax()) + 1


@dataclass(frozen=True)
class Rules:
    """The sampler's choices, so that a mistake can be made by swapping one."""

    counted: Callable[[Integers, int], Integers] = others
    smoothed: Callable[[Floats, float], Floats] = motifs.probabilities
    odds: Callable[[Floats, Floats], Floats] = np.divide
    chosen: Callable[[Floats, float], int] = sampled


STANDARD = Rules()


@dataclass(frozen=True)
class Sampler:
    sequences: Sequence[str]
    width: int
    background: Background
    pseudocount: float
    rules: Rules = STANDARD

    @cached_property
    def _free(self) -> list[Integers]:
        return [motifs.starts(sequence, self.width) for sequence in self.sequences]

    @cached_property
    def _cells(self) -> list[Integers]:
        """For each base of each free window, its place in a flattened profile."""
        columns = np.arange(self.width)
        return [motifs.windows(each, self.width) * self.width + columns for each in self.sequences]

    @cached_property
    def _background(self) -> Floats:
        return motifs.column(self.background)

    def site(self, row: int, start: int) -> Integers:
        return motifs.encode(motifs.site_at(self.sequences[row], start, self.width))

    def sites(self, starts: Sequence[int]) -> Integers:
        return np.array([self.site(row, start) for row, start in enumerate(starts)])

    def profile(self, sites: Integers, held_out: int) -> Floats:
        counts = motifs.tally(self.rules.counted(sites, held_out))
        return self.rules.smoothed(counts, self.pseudocount)

    def ratios(self, profile: Floats, row: int) -> Floats:
        """How much likelier each window is under the profile than under the background."""
        ratios = np.zeros(len(self.sequences[row]) - self.width + 1)
        odds = self.rules.odds(profile, self._background)
        ratios[self._free[row] - 1] = odds.take(self._cells[row]).prod(axis=1)
        return ratios

    def weights(self, profile: Floats, row: int) -> Floats:
        """Raise ZeroDivisionError if no window is possible, as may be without pseudocounts."""
        ratios = self.ratios(profile, row)
        return ratios * (1 / float(ratios.sum()))

    def steps(self, starts: Sequence[int], numbers: Iterable[float]) -> Iterator[int]:
        """The start that each random number draws, as the sequences are held out in turn."""
        sites = self.sites(starts)
        for step, number in enumerate(numbers):
            row = step % len(sites)
            start = self.rules.chosen(self.weights(self.profile(sites, row), row), number)
            sites[row] = self.site(row, start)
            yield start

    def score(self, starts: Sequence[int]) -> float:
        """The sum of the sites' log likelihood ratios under their own profile, in bits."""
        counts = motifs.tally(self.sites(starts))
        profile = self.rules.smoothed(counts, self.pseudocount)
        odds = self.rules.odds(profile, self._background)
        return float(counts[counts > 0] @ np.log2(odds[counts > 0]))

    def run(self, rounds: int, seed: int) -> Iterator[tuple[float, list[int]]]:
        """From random starts, the score and the starts after each round of the sequences."""
        draw = random.Random(seed).random  # Its stream is the same in every version of Python.
        starts = [int(free[int(draw() * len(free))]) for free in self._free]
        for _ in range(rounds):
            starts = list(self.steps(starts, [draw() for _ in starts]))
            yield self.score(starts), starts

    def polished(self, starts: list[int]) -> list[int]:
        """Slide all the sites together, or move each to its likeliest window, while that gains.

        A run often settles a base or two to one side of the motif, where no single step helps.
        """
        greedy = replace(self, rules=replace(self.rules, chosen=likeliest))
        free = [set(each.tolist()) for each in self._free]
        while True:
            slid = (
                [at + by if at + by in room else at for at, room in zip(starts, free, strict=True)]
                for by in range(-(self.width // 2), self.width // 2 + 1)
            )
            best = max([*slid, list(greedy.steps(starts, [0] * len(starts)))], key=self.score)
            if self.score(best) <= self.score(starts) + motifs.TIE:
                return starts
            starts = best
