"""Count the words of a DNA sequence, exactly or with mismatches, and follow its GC skew.

A k-mer is a window of k bases. Windows overlap, and one that holds an N does not count, so
several sequences can be joined by an N and counted as one.
"""

import math
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
BASES = "ACGT"
MAX_CODED = 31
"""At two bits a base, a longer k-mer does not fit in a 64-bit number."""
MAX_TABLED = 12
"""Up to this k, there is room for a table of all 4^k words."""
_UNKNOWN, _BATCH = 4, 2000
_DIGITS = bytes.maketrans(b"ACGTN", bytes([0, 1, 2, 3, _UNKNOWN]))
_COMPLEMENT = str.maketrans("ACGT", "TGCA")


def kmers(sequence: str, k: int) -> list[str]:
    """
    >>> kmers("ATATNGCA", 3)
    ['ATA', 'TAT', 'GCA']
    """
    return [run[i : i + k] for run in sequence.split("N") for i in range(len(run) - k + 1)]


def most_frequent(counts: Mapping[str, int]) -> set[str]:
    """Every word that ties for the highest count.

    >>> from collections import Counter
    >>> sorted(most_frequent(Counter(kmers("ACGTTGCATGTCGCATGATGCATGAGAGCT", 4))))
    ['CATG', 'GCAT']
    """
    highest = max(counts.values())
    return {word for word, count in counts.items() if count == highest}


def reverse_complement(sequence: str) -> str:
    """The other strand, which runs the opposite way."""
    return sequence.translate(_COMPLEMENT)[::-1]


def starts(sequence: str, word: str, mismatches: int = 0) -> list[int]:
    """Where a window differs from `word` in at most so many places, counting from 1."""
    windows = (sequence[i : i + len(word)] for i in range(len(sequence) - len(word) + 1))
    return [
        start
        for start, window in enumerate(windows, 1)
        if "N" not in window and sum(map(str.__ne__, window, word)) <= mismatches
    ]


def neighbourhood_size(k: int, mismatches: int) -> int:
    """How many words lie within so many mismatches of one k-mer, itself included."""
    return sum(math.comb(k, changed) * 3**changed for changed in range(min(k, mismatches) + 1))


def best_with_mismatches(sequence: str, k: int, mismatches: int) -> Integers:
    """The codes of the words that the most windows resemble. They need not occur themselves.

    Trying all 4^k words against every window is slow. Instead each window casts a vote for every
    word within `mismatches` of it.

    >>> sorted(decoded(best_with_mismatches("ACGTTGCATGTCGCATGATGCATGAGAGCT", 4, 1), 4))
    ['ATGC', 'ATGT', 'GATG']
    """
    windows, changes = coded(sequence, k), _changes(k, mismatches)
    if k > MAX_TABLED:
        words, votes = np.unique(windows[:, None] ^ changes, return_counts=True)
        return np.asarray(words[votes == votes.max()])
    different, counts = np.unique(windows, return_counts=True)
    votes = np.zeros(4**k, dtype=np.int64)
    for change in changes:
        votes[different ^ change] += counts
    return np.flatnonzero(votes == votes.max())


def coded(sequence: str, k: int) -> Integers:
    """Each window as a number in base 4, with A, C, G and T for its digits."""
    letters = np.frombuffer(sequence.encode().translate(_DIGITS), dtype=np.int8)
    codes, masked = letters.astype(np.int64), letters == _UNKNOWN
    width = 1
    # Joining each window to a later one doubles their width. The last join may overlap.
    while step := min(width, k - width):
        ending = codes[step:] & 4**step - 1
        codes = codes[:-step] << 2 * step
        codes |= ending
        masked, width = masked[:-step] | masked[step:], width + step
    return np.asarray(codes[~masked])


def decoded(codes: Integers, k: int) -> list[str]:
    letters = np.empty((len(codes), k), dtype=np.uint8)
    for place in range(k):
        letters[:, -1 - place] = np.frombuffer(BASES.encode(), np.uint8)[codes >> 2 * place & 3]
    text = letters.tobytes().decode()
    return [text[start : start + k] for start in range(0, len(text), k)]


def different_kmers(sequence: str, k: int, most: int) -> list[str] | None:
    """Each k-mer once, or None if there are more than `most`."""
    if k <= MAX_CODED:
        codes = np.sort(coded(sequence, k))
        codes = codes[np.diff(codes, prepend=-1) > 0]
        return decoded(codes, k) if len(codes) <= most else None
    found: dict[str, None] = {}
    for start in range(0, len(sequence), _BATCH):
        for word in kmers(sequence[start : start + _BATCH + k - 1], k):
            found[word] = None
        if len(found) > most:
            return None
    return list(found)


def _changes(k: int, mismatches: int) -> Integers:
    """An exclusive or with 1, 2 or 3 turns a digit into each of the other three."""
    changes = [(0, 0)]
    for place in range(k):
        changes += [
            (change | flip << 2 * place, changed + 1)
            for change, changed in changes
            if changed < mismatches
            for flip in (1, 2, 3)
        ]
    return np.array([change for change, _ in changes])


def skew(sequence: str) -> Integers:
    """Entry i is the number of Gs less the number of Cs among the first i bases.

    >>> skew("CCAGG").tolist()
    [0, -1, -2, -2, -1, 0]
    """
    letters = np.frombuffer(sequence.encode(), dtype=np.uint8)
    steps = (letters == ord("G")).astype(np.int64) - (letters == ord("C"))
    return np.concatenate([[0], steps.cumsum()])


def clumps(sequence: str, k: int, window: int, times: int) -> set[str]:
    """The k-mers with `times` copies, or more, wholly inside some stretch of `window` bases.

    One pass is enough: a clump ends at this copy if an earlier one began recently enough.
    """
    seen: dict[str, list[int]] = defaultdict(list)
    found = set()
    for start in range(len(sequence) - k + 1):
        word = sequence[start : start + k]
        copies = seen[word]
        copies.append(start)
        if len(copies) >= times and start + k - copies[-times] <= window:
            found.add(word)
    return found
