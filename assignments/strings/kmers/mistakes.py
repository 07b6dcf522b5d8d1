"""Known mistakes in counting words, and which wrong counts are followed through."""

import re
from collections import Counter
from dataclasses import replace

from biograde.assignments.strings.data import SLIP
from biograde.assignments.strings.kmers.data import Words, counted
from biograde.assignments.strings.kmers.problem import (
    find_clumps,
    frequent_kmers,
    frequent_with_mismatches,
    kmer_counts,
    origin_boxes,
    problem,
    skew_minimum,
    word_starts,
)
from biograde.reference import kmers
from biograde.reference.kmers import reverse_complement

overlaps_missed = problem.misconception(
    "overlaps_missed",
    "Copies that overlap are missing. `str.count` and `re.findall` jump past each match, so they "
    "find ATA once in ATATA. Move along one base at a time.",
)


@overlaps_missed.on(word_starts)
def starts_apart(data: Words) -> set[int]:
    words = (data.word, reverse_complement(data.word))
    return {match.start() + 1 for word in words for match in re.finditer(word, data.snippet)}


@overlaps_missed.on(kmer_counts, shortcut=True)
def counts_apart(data: Words) -> dict[str, int]:
    counts = kmer_counts.solve(data)
    return {word: data.region.count(word) if n > 1 else n for word, n in counts.items()}


last_window_lost = problem.misconception(
    "last_window_lost",
    "The last window is missing. A sequence of $n$ bases has $n - k + 1$ windows, and "
    "`range(n - k)` stops one short.",
)
last_window_lost.on(word_starts)(
    lambda data: word_starts.solve(replace(data, snippet=data.snippet[:-1]))
)
last_window_lost.on(kmer_counts, credit=SLIP)(lambda data: counted(data.region[:-1], data.k))
last_window_lost.on(find_clumps, credit=SLIP)(
    lambda sequence, *sizes: kmers.clumps(sequence[:-1], *sizes)
)

problem.misconception(
    "not_reversed",
    "You took the complement but did not reverse it. The other strand runs the opposite way, so "
    "the partner of the last base is read first.",
    other_strand=lambda sequence: reverse_complement(sequence)[::-1],
    credit=SLIP,
)

one_strand = problem.misconception(
    "one_strand",
    "You searched the written strand only. A box on the other strand shows here as its reverse "
    "complement, and binds the protein just as well.",
    shortcut=True,
)
one_strand.on(word_starts)(lambda data: kmers.starts(data.snippet, data.word))
one_strand.on(origin_boxes)(lambda data, origin: data.most_resembled(data.after(origin)))


@word_starts.misconception(
    "Each position is one too low. Python counts from 0, but here the first base is 1.",
    credit=SLIP,
)
def from_zero(data: Words) -> set[int]:
    return {start - 1 for start in word_starts.solve(data)}


@frequent_kmers.misconception(
    "This word has the highest count, but it is not the only one. `max` returns just the first: "
    "find the highest count, and then every word that has it.",
    credit=SLIP,
)
def ties_dropped(data: Words, counts: dict[str, int]) -> set[str]:
    return {max(counts, key=counts.__getitem__)}


@frequent_with_mismatches.misconception(
    "You tried only the words that occur in the sequence. If every copy of a box has a mutation, "
    "the box itself occurs nowhere. Try each window's neighbours too.",
    shortcut=True,
)
def only_words_that_occur(data: Words) -> set[str]:
    windows = Counter(kmers.kmers(data.region, data.k))
    votes = {
        word: sum(windows[near] for near in _neighbours(word, data.mismatches)) for word in windows
    }
    return kmers.most_frequent(votes)


def _neighbours(word: str, mismatches: int) -> set[str]:
    near = {word}
    for _ in range(mismatches):
        near = {w[:i] + base + w[i + 1 :] for w in near for i in range(len(w)) for base in "ACGT"}
    return near


@frequent_with_mismatches.misconception(
    "These are the most frequent exact words. Let each window count for every word that it "
    "resembles, and not just for itself.",
    shortcut=True,
)
def exact_only(data: Words) -> set[str]:
    return kmers.most_frequent(kmer_counts.solve(data))


@skew_minimum.misconception(
    "This is where G minus C is highest. Did you subtract the other way round? The skew falls on "
    "the way to the origin, and rises after it."
)
def skew_maximum(data: Words) -> int:
    return int(kmers.skew(data.genome).argmax())


@skew_minimum.misconception(
    "This is one too low. The skew at $i$ covers the first $i$ bases, so a list of skews should "
    "begin with a 0, before any base is read.",
    credit=SLIP,
)
def skew_without_zero(data: Words) -> int:
    return int(skew_minimum.solve(data)) - 1


@find_clumps.misconception(
    "You let the last copy hang over the end of the stretch. From the start of the first copy to "
    "the *end* of the last there may be at most `window` bases.",
    credit=SLIP,
)
def copy_overhangs(sequence: str, k: int, window: int, times: int) -> set[str]:
    return kmers.clumps(sequence, k, window + k - 1, times)


@find_clumps.misconception(
    "You counted copies over the whole sequence. A clump needs them close together.",
    shortcut=True,
)
def window_ignored(sequence: str, k: int, window: int, times: int) -> set[str]:
    return kmers.clumps(sequence, k, len(sequence), times)


@skew_minimum.accepts
def as_low(data: Words, place: int) -> bool:
    skew = kmers.skew(data.genome)
    return bool(0 <= place < len(skew) and skew[place] == skew.min())


@frequent_kmers.follows_if
def mostly_counted(data: Words, counts: dict[str, int]) -> bool:
    """Nearly all counts are 1, so the winners must also be words that do repeat."""
    true = counted(data.region, data.k)
    right = sum(true[word.upper()] == count for word, count in counts.items() if count)
    winners = kmers.most_frequent(counts)
    return right >= 0.8 * len(true) and all(true[word.upper()] > 1 for word in winners)


@origin_boxes.follows_if
def leaves_room(data: Words, origin: int) -> bool:
    """A few bases at the genome's end would make the search trivial."""
    return len(data.after(origin)) > 2 * data.k
