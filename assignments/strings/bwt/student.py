"""A student's own solution, written apart from the reference."""

from biograde import makes
from biograde.assignments.strings.bwt.data import original

data = original()
text, pattern, scrambled = data.text, data.pattern, data.scrambled


# %% suffix_array
def order(letter: str) -> int:
    return ord(letter) if letter != "$" else 10**7 if makes("dollar_last") else -1


starts = sorted(range(len(text)), key=lambda i: [order(letter) for letter in text[i:]])
suffix_array = [start + 1 for start in starts] if makes("from_one") else starts
if makes("rows_for_starts"):
    suffix_array = [starts.index(i) for i in range(len(text))]

# %% bwt
rotations = [text[i:] + text[:i] for i in starts]
bwt = "".join(row[0] if makes("first_column") else row[-1] for row in rotations)


# %% lf_mapping
def lf(last: str, letter: str, row: int) -> int:
    above = last[: row + 1] if makes("rank_includes_row") else last[:row]
    return sum(order(other) < order(letter) for other in last) + above.count(letter)


lf_mapping = [lf(bwt, letter, row) for row, letter in enumerate(bwt)]
if makes("first_to_last"):
    lf_mapping = [lf_mapping.index(row) for row in range(len(bwt))]

# %% search_ranges
top, bottom, search_ranges = 0, len(bwt), []
for letter in pattern if makes("left_to_right") else reversed(pattern):
    top, bottom = lf(bwt, letter, top), lf(bwt, letter, bottom)
    search_ranges.append((top, bottom - 1 if makes("bottom_included") else bottom))

# %% inverted
table = [""] * len(scrambled)
for _ in scrambled:
    table = sorted(letter + row for letter, row in zip(scrambled, table, strict=True))
inverted = next(row for row in table if row.endswith("$"))
if makes("backwards"):
    inverted = inverted[::-1]

# %% count_matches
from itertools import accumulate


def count_matches(last: str, patterns: list[str]) -> list[int]:
    rank = {base: [0, *accumulate(letter == base for letter in last)] for base in "ACGT"}
    smaller = {base: 1 + sum(rank[b][-1] for b in "ACGT" if b < base) for base in "ACGT"}
    counts = []
    for word in patterns:
        top, bottom = 0, len(last)
        for base in word if makes("left_to_right") else reversed(word):
            top, bottom = smaller[base] + rank[base][top], smaller[base] + rank[base][bottom]
        counts.append(bottom - top)
    return counts


# %% why_lf_works
"""Rows that begin with A are sorted by what follows the A. Rows that end in A are sorted by how
they begin, which is again what follows that A. The copies of a repeat begin neighbouring rows, and
inside the repeat the same letter comes before each, so the last column has a run."""
