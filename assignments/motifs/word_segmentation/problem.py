"""The prompts and their solutions."""

import math

from biograde import Letters, Number, Problem, Vector, require
from biograde.assignments._credits import MOTIF_LECTURE
from biograde.assignments.motifs.word_segmentation.data import (
    EDGE_CASES,
    EXAMPLE,
    Amounts,
    Counting,
    Text,
    as_likely,
    draw,
    draw_case,
    expected_uses,
    original,
    read,
    sample,
)
from biograde.reference import segmentation
from biograde.reference.segmentation import Lattice

BY_WORD = Vector(Number(places=3), labels=lambda data: list(data.dictionary))

problem = Problem(
    "word_segmentation",
    draw,
    title="Words in regulatory DNA",
    intro=r"""
    Several motifs can share one stretch of DNA. Think of each of the `regions` as text without
    spaces: words were drawn independently from `dictionary`, word $w$ with probability $p_w$, and
    joined. The single letters are words too, and stand for the background. A segmentation cuts a
    whole region, on the given strand, into words; its weight is the product of their $p_w$. The
    cuts are hidden, and the regions are independent of each other.
    """,
    original=original,
    read=read,
    sample=sample,
    credit=f"{MOTIF_LECTURE} The model is that of Bussemaker, Li and Siggia (2000).",
)


@problem.part(Number(figures=4), points=2, title="The partition function")
def partition_function(text: Text) -> float:
    """What is $Z$, the sum of the weights of all segmentations of the first region? Do not list
    them. Let $F(i)$ be that sum for the first $i$ letters, and ask which word comes last."""
    require(text.lattices[0].log_z > -690, "a first sequence short enough for a float to hold Z")
    return math.exp(text.lattices[0].log_z)


# The tolerance allows for partition functions that were rounded to four figures.
@problem.part(Number(places=3, tolerance=0.0025), points=1, title="All the regions")
def ln_partition(text: Text) -> float:
    """What is the natural logarithm of the partition function of all the `regions` together?"""
    return sum(lattice.log_z for lattice in text.lattices)


@problem.part(BY_WORD, points=3, title="The E step")
def word_counts(text: Text, *, count: Counting = expected_uses) -> Amounts:
    """Give each segmentation of a region the probability of its weight over that region's $Z$. How
    many times do you expect each word to be used, in all the regions together? It helps to have
    $B(i)$, the sum of the weights for what follows the first $i$ letters."""
    return text.total(count)


@problem.part(BY_WORD, points=1, follows=word_counts, title="The M step")
def updated_dictionary(text: Text, counts: Amounts) -> Amounts:
    """Treat those expected counts as if they were observed. Which word probabilities make them
    most likely?"""
    return segmentation.normalised(counts)


@problem.part(Vector(Letters(), partial=False), points=2, title="The best segmentation")
def best_segmentation(text: Text) -> list[str]:
    """Under the given `dictionary`, not the updated one, which segmentation of the first region has
    the greatest weight? List its words from left to right. If several tie, give any of them."""
    return text.lattices[0].best


best_segmentation.accepts(as_likely)


@problem.function(
    BY_WORD,
    points=3,
    title="The E step as a function",
    cases=draw_case,
    edges=EDGE_CASES,
    example=EXAMPLE,
)
def expected_word_counts(
    region: str, dictionary: Amounts, *, count: Counting = expected_uses
) -> Amounts:
    """For one region of up to 100 letters, return a dict with the expected count of every word in
    the dictionary, right to three decimals, and 0 for a word that does not occur. Each letter of
    the region is a word, and no probability is 0."""
    return count(Lattice(region, dictionary))
