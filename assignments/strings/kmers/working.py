"""The worked solution, and figures of where a student's words lie."""

import heapq
from collections.abc import Iterator

from biograde import Figure, Step, Table, figures
from biograde.assignments.strings.kmers.data import Words
from biograde.assignments.strings.kmers.problem import (
    frequent_kmers,
    frequent_with_mismatches,
    kmer_counts,
    origin_boxes,
    skew_minimum,
    word_starts,
)
from biograde.reference import kmers
from biograde.reference.kmers import reverse_complement

MAX_LISTED, MAX_WORDS = 5000, 6
"""Windows are listed and drawn in sequences up to this length, and for so many words."""


@word_starts.working
def strand_steps(data: Words) -> Iterator[Step]:
    words = [data.word, reverse_complement(data.word)]
    found = [[", ".join(map(str, kmers.starts(data.snippet, word))) or "none"] for word in words]
    yield Step(
        f"The reverse complement of {words[0]} is {words[1]}. Try both at every start.",
        Table(["starts"], words, found),
    )


@word_starts.figure
def draw_starts(data: Words, starts: set[int]) -> Figure | None:
    marked = [(0, start, len(data.word)) for start in sorted(starts)]
    return figures.sites([data.snippet], marked, "The windows that start at these positions.")


@kmer_counts.working
def counting_steps(data: Words) -> Iterator[Step]:
    opening = ", ".join(kmers.kmers(data.region[: data.k + 2], data.k))
    yield Step(
        "Move the window along one base at a time, and add 1 to the count of the word in it"
        + (f": {opening}, and so on." if opening else ".")
    )


@frequent_kmers.working
def ranking_steps(data: Words, counts: dict[str, int]) -> Iterator[Step]:
    top = heapq.nlargest(6, counts, key=counts.__getitem__)
    yield Step(
        f"There are {sum(counts.values()):,} windows, with {len(counts):,} different words. "
        "These are the commonest.",
        Table(["count"], top, [[counts[word]] for word in top]),
    )


def _votes(data: Words, sequence: str, words: list[str]) -> Table:
    starts = sorted(at for word in words for at in kmers.starts(sequence, word, data.mismatches))
    return Table(["window"], starts, [[sequence[at - 1 : at - 1 + data.k]] for at in starts])


@frequent_with_mismatches.working
def voting_steps(data: Words) -> Iterator[Step]:
    neighbours = kmers.neighbourhood_size(data.k, data.mismatches)
    yield Step(f"Each window casts a vote for each of the {neighbours:,} words that it resembles.")
    if len(data.region) <= MAX_LISTED:
        best = min(frequent_with_mismatches.solve(data))
        yield Step(f"These vote for {best}, by their starts.", _votes(data, data.region, [best]))


def _resembling(data: Words, sequence: str, words: set[str], where: str) -> Figure | None:
    shown = sorted(word for word in words if len(word) == data.k)[:MAX_WORDS]
    if not shown or len(sequence) > MAX_LISTED:
        return None
    marked = [
        (row, start, data.k)
        for row, word in enumerate(shown)
        for start in kmers.starts(sequence, word, data.mismatches)
    ]
    rows = ", ".join(f"({row}) {word}" for row, word in enumerate(shown, 1))
    return figures.sites([sequence] * len(shown), marked, f"Windows {where} that resemble {rows}.")


@frequent_with_mismatches.figure
def draw_resembling(data: Words, words: set[str]) -> Figure | None:
    return _resembling(data, data.region, words, "of the region")


@skew_minimum.working
def skew_steps(data: Words) -> Iterator[Step]:
    skew = kmers.skew(data.genome)
    curve = figures.curve(
        {"skew": skew.tolist()}, "The skew along the genome.", x_label="bases read", y_label="G − C"
    )
    yield Step(
        f"Start at 0, add 1 for each G and take 1 off for each C. The lowest is {skew.min()}.",
        figure=curve,
    )


@origin_boxes.working
def box_steps(data: Words, origin: int) -> Iterator[Step]:
    near, best = data.after(origin), min(origin_boxes.solve(data, origin))
    words = [best, reverse_complement(best)]
    yield Step(
        f"Count the votes of `genome[{origin} : {origin + data.span}]` and of its reverse "
        f"complement together. These windows resemble {words[0]} or {words[1]}, by their starts "
        "in that stretch.",
        _votes(data, near[:MAX_LISTED], words),
    )


@origin_boxes.figure
def draw_boxes(data: Words, words: set[str]) -> Figure | None:
    """Over the whole genome, so that the picture does not depend on the right origin."""
    return _resembling(data, data.genome, words, "of the genome")
