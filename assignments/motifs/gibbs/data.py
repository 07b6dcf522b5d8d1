"""Sequences with a faint motif, a sampler's state, and the inputs of the student's function."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from biograde import InputError, require
from biograde.assignments.motifs.data import (
    YEAST,
    are_starts,
    background_to_search,
    draw_background,
    random_dna,
    read_sequences,
    some_of,
    with_site,
)
from biograde.reference import motifs
from biograde.reference.gibbs import STANDARD, Rules, Sampler
from biograde.reference.motifs import BASES, UNIFORM, Floats

MAX_SEQUENCES = 500
SEARCH_STEPS = 15_000
"""What the search of a file may take, on sequences of up to 500 bases. Longer ones get fewer."""
FAIR_RUNS = 4
Round = tuple[float, list[int]]


@dataclass(frozen=True)
class Search:
    promoters: list[str]
    site_width: int
    promoter_background: dict[str, float]
    site_pseudocount: float
    current_starts: list[int]
    held_out: int
    random_number: float
    target_score: float

    @property
    def row(self) -> int:
        return self.held_out - 1

    @property
    def run_length(self) -> int:
        """In rounds. In long sequences a sampler wanders for longer before it finds a site."""
        return max(15, min(60, self._mean_length // 10))

    @property
    def _mean_length(self) -> int:
        return sum(map(len, self.promoters)) // len(self.promoters)

    @cached_property
    def _sampler(self) -> Sampler:
        return Sampler(
            self.promoters, self.site_width, self.promoter_background, self.site_pseudocount
        )

    def sampler(self, rules: Rules = STANDARD) -> Sampler:
        return self._sampler if rules is STANDARD else replace(self._sampler, rules=rules)

    def profile(self, rules: Rules = STANDARD) -> Floats:
        return self.sampler(rules).profile(self._sampler.sites(self.current_starts), self.row)

    def search(self, runs: int) -> list[Round]:
        """Each round until the target is reached, or the runs are used up."""
        model = self.site_width, tuple(self.promoter_background.items()), self.site_pseudocount
        rounds = []
        for seed in range(runs):
            for score, starts in _run(tuple(self.promoters), model, self.run_length, seed):
                rounds.append((score, starts))
                if score >= self.target_score:
                    return rounds
        return rounds

    @cached_property
    def rounds(self) -> list[Round]:
        steps = SEARCH_STEPS * 500 // max(500, self._mean_length)
        return self.search(max(1, steps // (self.run_length * len(self.promoters))))

    @property
    def best(self) -> Round:
        return max(self.rounds, key=itemgetter(0))


@lru_cache(maxsize=512)  # The search that sets or tests a target is repeated for the key.
def _run(sequences: tuple[str, ...], model: tuple[Any, ...], rounds: int, seed: int) -> list[Round]:
    width, background, pseudocount = model
    return list(Sampler(sequences, width, dict(background), pseudocount).run(rounds, seed))


def _random_starts(rng: Generator, sequences: list[str], width: int) -> list[int]:
    return [int(rng.choice(motifs.starts(sequence, width))) for sequence in sequences]


def _with_own_step(rng: Generator, search: Search) -> Search:
    """The number falls in the middle of a window's share, so that no rounding can move it out."""
    search = replace(
        search,
        current_starts=_random_starts(rng, search.promoters, search.site_width),
        held_out=int(rng.integers(len(search.promoters))) + 1,
    )
    weights = search.sampler().weights(search.profile(), search.row)
    middles = (weights.cumsum() - weights / 2).round(4).tolist()
    fair = [
        middle
        for place, middle in enumerate(middles)
        if 0.02 < weights[place] < weights.max() and place != int(middle * len(weights))
    ]
    require(fair, "a likely window besides the likeliest")
    return replace(search, random_number=float(rng.choice(fair)))


def _changed(rng: Generator, word: str, count: int) -> str:
    codes = motifs.encode(word)
    codes[rng.permutation(len(word))[:count]] += rng.integers(1, 4, count)
    return "".join(BASES[code % 4] for code in codes.tolist())


def _nearest_to_common_words(sequences: list[str], width: int) -> list[list[int]]:
    """The sites that mismatches alone suggest, for the words that fit all the sequences best."""
    windows = np.array([motifs.windows(sequence, width) for sequence in sequences])
    letters = np.eye(4, dtype=np.float32)[windows].reshape(-1, 4 * width)
    matches = (letters @ letters.T).reshape(len(letters), len(sequences), -1)
    totals = matches.max(axis=2).sum(axis=1)
    words = [*np.argsort(-totals, kind="stable")[:5], totals[: windows.shape[1]].argmax()]
    return [(matches[word].argmax(axis=1) + 1).tolist() for word in words]


def draw(rng: Generator, sequences: int = 10, length: int = 30, width: int = 10) -> Search:
    require(sequences >= 5 and width >= 6, "at least five sequences, and a width of at least 6")
    require(sequences <= 30 and length <= 100, "at most 30 sequences of 100 bases")
    background, word = draw_background(rng), random_dna(rng, width)
    sites = [_changed(rng, word, (width + 2 * (row % 2)) // 4) for row in range(sequences)]
    promoters = [with_site(rng, site, length, background, both=False) for site in sites]
    planted = [each.index(site) + 1 for each, site in zip(promoters, sites, strict=True)]
    pseudocount = int(rng.integers(6, 15)) / 20
    sampler = Sampler(promoters, width, background, pseudocount)
    target = math.floor(sampler.score(planted))
    matched = map(sampler.score, _nearest_to_common_words(promoters, width))
    require(max(matched) < target, "sites that counting mismatches does not find")
    search = Search(promoters, width, background, pseudocount, planted, 1, 0, target)
    search = _with_own_step(rng, search)
    score, found = search.search(FAIR_RUNS)[-1]
    require(score >= target, f"a motif that {FAIR_RUNS} runs of the sampler find")
    require(np.equal(found, planted).mean() > 0.7, "a planted motif that stands out from chance")
    return search


def original() -> Search:
    promoters = ["TTCACGTGAA", "CACGTGTTAT", "ATTACACGTT", "AACACGAGTA"]
    return Search(promoters, 6, UNIFORM, 1.0, [3, 1, 2, 3], 3, 0.5, 24)


def _with_target(search: Search, step: float) -> Search:
    """The best score that the sampler finds, rounded down to a whole number of `step`s."""
    best, _ = replace(search, target_score=math.inf).best
    return replace(search, target_score=round(math.floor(best / step - 1e-6) * step, 1))


def read(
    path: Path,
    width: int = 10,
    pseudocount: float = 1.0,
    background: Any = None,
    starts: Any = None,
    held_out: int = 1,
    random_number: float = 0.5,
) -> Search:
    promoters = read_sequences(path, width)
    count = len(promoters)
    require(2 <= count <= MAX_SEQUENCES, f"from 2 to {MAX_SEQUENCES} sequences")
    require(held_out <= count, f"held_out to be from 1 to {count}")
    require(
        type(pseudocount) in (int, float) and 0.001 <= pseudocount <= 100,
        "a pseudocount from 0.001 to 100",
    )
    require(
        type(random_number) in (int, float) and 0 <= random_number < 1,
        "a random_number from 0 to below 1",
    )
    if starts is None:
        starts = [int(motifs.starts(each, width)[0]) for each in promoters]
    listed = isinstance(starts, list) and len(starts) == count
    if not listed or not are_starts(promoters, starts, width, both=False):
        raise InputError(
            f"{path}: starts must be a list such as [1, 5, 2], with a start for each of the "
            f"{count} sequences. Count from 1, and leave room for {width} bases without an N."
        )
    chosen = background_to_search(background, promoters, symmetric=False)
    search = Search(promoters, width, chosen, pseudocount, starts, held_out, random_number, 0)
    return _with_target(search, 0.1)


def sample(rng: Generator, whole: Search, sequences: int = 10) -> Search:
    require(sequences >= 3, "at least three sequences")
    search = replace(whole, promoters=some_of(rng, whole.promoters, sequences))
    return _with_target(_with_own_step(rng, search), 1)


class Case(NamedTuple):
    sequences: list[str]
    starts: list[int]
    width: int
    background: dict[str, float]
    pseudocount: float
    numbers: list[float]


def draw_case(rng: Generator) -> Case:
    count, width = rng.integers([4, 4], [8, 8]).tolist()
    background = draw_background(rng)
    sequences = [random_dna(rng, n, background) for n in rng.integers(15, 30, count).tolist()]
    numbers = (rng.integers(1, 10**6, 3 * count + 1) / 10**6).tolist()
    pseudocount = int(rng.integers(2, 11)) / 10
    starts = _random_starts(rng, sequences, width)
    return Case(sequences, starts, width, background, pseudocount, numbers)


EXAMPLE = Case(["CGATA", "GACTGAT", "TTGAT"], [1, 2, 3], 3, YEAST, 0.5, [0.62, 0.15, 0.91, 0.33])
EDGES = {
    "a sequence as long as the motif": Case(
        ["TGACTCATTAG", "GACT", "ATTGAGTCAC", "CCTGACTAAT"],
        [5, 1, 2, 7],
        4,
        YEAST,
        0.5,
        [0.31, 0.77, 0.58, 0.12, 0.86, 0.05, 0.44, 0.69, 0.23],
    ),
    "numbers that draw the first window and the last": Case(
        ["ACGTTGCATG", "TTGCAACGTA", "GCATTTGCAC"],
        [3, 4, 2],
        3,
        YEAST,
        1.0,
        [0.0, 0.9999, 0.47, 0.9999, 0.28, 0.0, 0.73, 0.52],
    ),
}
