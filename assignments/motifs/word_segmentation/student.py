"""A student's solution, written apart from the reference, and the mistakes that can enter it."""

from biograde import makes
from biograde.assignments.motifs.word_segmentation.data import original

Amounts = dict[str, float]
given = original()
regions, dictionary = given.regions, given.dictionary

# %% partition_function
import math


def forward(s: str, p: Amounts) -> list[float]:
    F: list[float] = [1]
    for i in range(1, len(s) + 1):
        if makes("best_only"):
            F.append(max(p[w] * F[i - len(w)] for w in p if s.endswith(w, 0, i)))
        else:
            F.append(sum(p[w] * F[i - len(w)] for w in p if s.endswith(w, 0, i)))
    return F


partition_function = forward(regions[0], dictionary)[-1]

# %% ln_partition
if makes("regions_added"):
    ln_partition = math.log(sum(forward(region, dictionary)[-1] for region in regions))
else:
    ln_partition = sum(math.log(forward(region, dictionary)[-1]) for region in regions)


# %% word_counts
def usage(s: str, p: Amounts) -> Amounts:
    F = forward(s, p)
    B = forward(s[::-1], {w[::-1]: p[w] for w in p})[::-1]
    return {
        w: sum(
            1 if makes("raw_matches") else F[i] * p[w] * B[i + len(w)] / F[-1]
            for i in range(len(s))
            if s.startswith(w, i)
        )
        for w in p
    }


used = [usage(region, dictionary) for region in regions]
word_counts = {w: sum(counts[w] for counts in used) for w in dictionary}

# %% updated_dictionary
if makes("divided_by_length"):
    updated_dictionary = {w: n / len("".join(regions)) for w, n in word_counts.items()}
else:
    updated_dictionary = {w: n / sum(word_counts.values()) for w, n in word_counts.items()}

# %% best_segmentation
s = regions[0]
best: list[tuple[float, list[str]]] = [(1, [])]
for i in range(1, len(s) + 1):
    last_words = [w for w in dictionary if s.endswith(w, 0, i)]
    best.append(
        max((best[i - len(w)][0] * dictionary[w], [*best[i - len(w)][1], w]) for w in last_words)
    )
if makes("longest_word_first"):
    best_segmentation = []
    while s:
        best_segmentation.append(max((w for w in dictionary if s.startswith(w)), key=len))
        s = s[len(best_segmentation[-1]) :]
else:
    best_segmentation = best[-1][1]
print("|".join(best_segmentation))


# %% expected_word_counts
def expected_word_counts(region: str, dictionary: Amounts) -> Amounts:
    return usage(region, dictionary)
