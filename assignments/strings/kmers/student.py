"""A student's own solution, written apart from the reference."""

from biograde import makes
from biograde.assignments.strings.kmers.data import original

data = original()
snippet, word, region, genome = data.snippet, data.word, data.region, data.genome
k, mismatches, span = data.k, data.mismatches, data.span


# %% word_starts
def other_strand(dna: str) -> str:
    partners = "".join({"A": "T", "C": "G", "G": "C", "T": "A", "N": "N"}[base] for base in dna)
    return partners if makes("not_reversed") else partners[::-1]


word_starts = []
for wanted in [word] if makes("one_strand") else [word, other_strand(word)]:
    at = snippet.find(wanted)
    while 0 <= at < (len(snippet) - len(word) if makes("last_window_lost") else len(snippet)):
        word_starts.append(at if makes("from_zero") else at + 1)
        at = snippet.find(wanted, at + len(word) if makes("overlaps_missed") else at + 1)


# %% kmer_counts
def windows(dna: str, k: int) -> list[str]:
    count = len(dna) - k if makes("last_window_lost") else len(dna) - k + 1
    return [dna[i : i + k] for i in range(count) if "N" not in dna[i : i + k]]


kmer_counts: dict[str, int] = {}
for kmer in windows(region, k):
    if makes("overlaps_missed"):
        kmer_counts[kmer] = region.count(kmer)
    else:
        kmer_counts[kmer] = kmer_counts.get(kmer, 0) + 1


# %% frequent_kmers
def winners(counts: dict[str, int]) -> list[str]:
    most = max(counts.values())
    return [kmer for kmer in counts if counts[kmer] == most]


frequent_kmers = winners(kmer_counts)[:1] if makes("ties_dropped") else winners(kmer_counts)

# %% frequent_with_mismatches
from collections import Counter


def neighbours(kmer: str, d: int) -> list[str]:
    if d == 0 or not kmer:
        return [kmer]
    return [base + rest for base in "ACGT" for rest in neighbours(kmer[1:], d - (base != kmer[0]))]


def votes(kmers: list[str], d: int) -> dict[str, int]:
    return Counter(near for kmer in kmers for near in neighbours(kmer, d))


tally = votes(windows(region, k), 0 if makes("exact_only") else mismatches)
if makes("only_words_that_occur"):
    tally = {kmer: tally[kmer] for kmer in kmer_counts}
frequent_with_mismatches = winners(tally)

# %% skew_minimum
skews = [0]
for base in genome:
    skews.append(skews[-1] + (base == "G") - (base == "C"))
if makes("skew_without_zero"):
    skews = skews[1:]
skew_minimum = skews.index(max(skews) if makes("skew_maximum") else min(skews))

# %% origin_boxes
seen = windows(genome[skew_minimum : skew_minimum + span], k)
if not makes("one_strand"):
    seen += [other_strand(kmer) for kmer in seen]
origin_boxes = winners(votes(seen, mismatches))


# %% find_clumps
def find_clumps(sequence: str, k: int, window: int, times: int) -> set[str]:
    if makes("window_ignored"):
        window = len(sequence)
    fitting = window if makes("copy_overhangs") else window - k + 1
    kmers, clumps = windows(sequence, k), set()
    inside: dict[str, int] = {}
    for i, kmer in enumerate(kmers):
        if i >= fitting:
            inside[kmers[i - fitting]] -= 1
        inside[kmer] = inside.get(kmer, 0) + 1
        if inside[kmer] >= times:
            clumps.add(kmer)
    return clumps
