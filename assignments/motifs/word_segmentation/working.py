"""The steps and figures of the worked solution."""

import math
from collections.abc import Iterator
from itertools import accumulate

from biograde import Figure, Step, Table, figures
from biograde.assignments.motifs.word_segmentation.data import Text, log_best
from biograde.assignments.motifs.word_segmentation.problem import (
    best_segmentation,
    ln_partition,
    partition_function,
    updated_dictionary,
    word_counts,
)
from biograde.reference import segmentation


@partition_function.working
def forward_steps(text: Text) -> Iterator[Step]:
    first = text.lattices[0]
    ending: list[list[str]] = [[] for _ in first.forward]
    for i, j, _ in first.occurrences:
        ending[j].append(first.sequence[i:j])
    rows = [[" ".join(w), math.exp(ln)] for w, ln in zip(ending, first.forward, strict=True)]
    yield Step(
        r"Start from $F(0) = 1$. Then $F(i) = \sum_w p_w F(i - |w|)$ over the words $w$ that "
        "end at letter $i$, and $Z$ is the last $F$.",
        Table(["words that end here", "F"], range(1, len(rows)), rows[1:]),
    )


@ln_partition.working
def region_steps(text: Text) -> Iterator[Step]:
    rows = [[lattice.log_z] for lattice in text.lattices]
    table = Table(["ln Z"], range(1, len(rows) + 1), rows, digits=7)
    yield Step("The regions' partition functions multiply, so their logarithms add.", table)


@word_counts.working
def counting_steps(text: Text) -> Iterator[Step]:
    columns = [lattice.expected_counts.values() for lattice in text.lattices]
    yield Step(
        r"A word $w$ that matches after letter $i$ is used with probability "
        r"$F(i) p_w B(i + |w|) / Z$. Add that up over its matches in each region. As a check, "
        f"the counts times the words' lengths add up to {sum(map(len, text.regions))} letters.",
        Table(range(1, len(columns) + 1), list(text.dictionary), list(zip(*columns, strict=True))),
    )


@updated_dictionary.working
def update_steps(text: Text) -> Iterator[Step]:
    path = segmentation.log_z_by_step(text.regions, text.dictionary, 6)
    caption = "The partition function of all the regions, if EM goes on."
    yield Step(
        f"Divide each count by their sum, {sum(text.counts.values()):.6g} words. That takes "
        rf"$\ln Z$ from {path[0]:.6g} to {path[1]:.6g}.",
        figure=figures.curve({"ln Z": path}, caption, x_label="step", y_label="ln Z"),
    )


@best_segmentation.working
def tracing_steps(text: Text) -> Iterator[Step]:
    first = text.lattices[0]
    yield Step(
        "Run the recursion for $F$ with a maximum in place of the sum, note the last word at each "
        f"letter, and trace back from the end. The best weight has the logarithm "
        f"{log_best(first):.6g}, and makes up {math.exp(log_best(first) - first.log_z):.3g} of $Z$."
    )


@best_segmentation.figure
def draw_words(text: Text, words: list[str]) -> Figure | None:
    if not all(words) or "".join(words) != text.regions[0]:
        return None
    starts = accumulate(map(len, words), initial=1)
    marked = [(0, at, len(word)) for at, word in zip(starts, words, strict=False) if len(word) > 1]
    return figures.sites(text.regions[:1], marked, "These words, where longer than a letter.")
