"""Known mistakes, and what may be followed from."""

import math

import numpy as np

from biograde.assignments.motifs import data as shared
from biograde.assignments.motifs.word_segmentation.data import (
    Amounts,
    Text,
    log_best,
    longest_first,
)
from biograde.assignments.motifs.word_segmentation.problem import (
    best_segmentation,
    ln_partition,
    partition_function,
    problem,
    updated_dictionary,
)
from biograde.reference.segmentation import Lattice


def tallied(lattice: Lattice, words: list[str]) -> Amounts:
    return {word: float(words.count(word)) for word in lattice.dictionary}


def matches(lattice: Lattice) -> Amounts:
    return tallied(lattice, [lattice.sequence[i:j] for i, j, _ in lattice.occurrences])


def uses_in_best(lattice: Lattice) -> Amounts:
    return tallied(lattice, lattice.best)


problem.misconception(
    "raw_matches",
    "You counted every place where a word matches. Matches overlap, and a segmentation uses each "
    "letter once: weight each match by the probability that it is used.",
    count=matches,
    shortcut=True,
)
best_only = problem.misconception(
    "best_only",
    "You used only the likeliest segmentation. The cuts are unknown, so every segmentation "
    "contributes: add where you took the maximum.",
    count=uses_in_best,
)


@best_only.on(partition_function)
def best_weight(text: Text) -> float | None:
    return math.exp(log_best(text.lattices[0])) or None


@best_only.on(ln_partition)
def ln_best_weights(text: Text) -> float:
    return sum(map(log_best, text.lattices))


@ln_partition.misconception(
    "You added the regions' partition functions. How do the probabilities of independent events "
    "combine?",
    always=False,
)
def regions_added(text: Text) -> float:
    return float(np.logaddexp.reduce([lattice.log_z for lattice in text.lattices]))


@updated_dictionary.misconception(
    "You divided by the number of letters, so your probabilities do not add up to 1. Each draw "
    "gives a word, however long it is."
)
def divided_by_length(text: Text, counts: Amounts) -> Amounts:
    return {word: count / sum(map(len, text.regions)) for word, count in counts.items()}


@best_segmentation.misconception(
    "You took the longest word that fits at each place. A rare word can weigh less than its "
    "letters do, or spoil a better word that overlaps it. Compare whole segmentations.",
    always=False,
    shortcut=True,
)
def longest_word_first(text: Text) -> list[str]:
    return longest_first(text.lattices[0])


@updated_dictionary.follows_if
def could_be_counts(text: Text, counts: Amounts) -> bool:
    """Rescaled probabilities, and whole numbers that were simply counted, come of no E step."""
    given, right = (np.array(list(amounts.values())) for amounts in (counts, text.counts))
    copied = np.allclose(given / given.sum(), list(text.dictionary.values()), atol=1e-3)
    weighed = bool((given % 1).any()) or counts == text.total(uses_in_best)
    return weighed and not copied and given.sum() > 1.01 and shared.resembles(given, right)
