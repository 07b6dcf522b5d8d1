"""A student's own solution, written apart from the reference."""

from biograde import makes
from biograde.assignments.motifs.gibbs.data import original

Background = dict[str, float]
Profile = dict[str, list[float]]

data = original()
promoters, site_width, current_starts = data.promoters, data.site_width, data.current_starts
promoter_background, site_pseudocount = data.promoter_background, data.site_pseudocount
held_out, random_number, target_score = data.held_out, data.random_number, data.target_score


# %% held_out_profile
def sites_at(sequences: list[str], starts: list[int], w: int) -> list[str]:
    return [sequences[i][start - 1 : start - 1 + w] for i, start in enumerate(starts)]


def profile_of(sites: list[str], a: float) -> Profile:
    if makes("no_pseudocount"):
        a = 0
    total = len(sites) if makes("pseudocounts_not_in_total") else len(sites) + 4 * a
    columns = [[site[j] for site in sites] for j in range(len(sites[0]))]
    return {base: [(column.count(base) + a) / total for column in columns] for base in "ACGT"}


def profile_without(i: int, sites: list[str], a: float) -> Profile:
    return profile_of(sites if makes("held_out_left_in") else sites[:i] + sites[i + 1 :], a)


current_sites = sites_at(promoters, current_starts, site_width)
out = held_out % len(promoters) if makes("next_sequence") else held_out - 1
held_out_profile = profile_without(out, current_sites, site_pseudocount)


# %% sampling_weights
def ratio(window: str, f: Profile, b: Background) -> float:
    if "N" in window:
        return 0
    R = 1.0
    for j, base in enumerate(window):
        R *= f[base][j] / (0.25 if makes("even_background") else b[base])
    return R


def weights_of(sequence: str, f: Profile, b: Background) -> list[float]:
    w = len(f["A"])
    ratios = [ratio(sequence[k : k + w], f, b) for k in range(len(sequence) - w + 1)]
    scale = 1 / sum(ratios)
    return [R * scale for R in ratios]


sampling_weights = weights_of(promoters[out], held_out_profile, promoter_background)
if makes("not_normalised"):
    sampling_weights = [
        ratio(promoters[out][k : k + site_width], held_out_profile, promoter_background)
        for k in range(len(sampling_weights))
    ]


# %% sampled_start
from itertools import accumulate


def pick(weights: list[float], u: float) -> int:
    if makes("maximum_taken"):
        return 1 + max(range(len(weights)), key=lambda k: round(weights[k], 9))
    else:
        return min(len(weights), 1 + sum(total <= u for total in accumulate(weights)))


sampled_start = pick(sampling_weights, random_number)
if makes("from_zero"):
    sampled_start -= 1


# %% current_score
import math


def score(starts: list[int]) -> float:
    sites = sites_at(promoters, starts, site_width)
    f = profile_of(sites, site_pseudocount)
    return sum(math.log2(ratio(site, f, promoter_background)) for site in sites)


current_score = score(current_starts)
if makes("natural_log"):
    current_score *= math.log(2)


# %% gibbs_steps
def gibbs_steps(
    sequences: list[str],
    starts: list[int],
    width: int,
    background: Background,
    pseudocount: float,
    numbers: list[float],
) -> list[int]:
    sites, drawn = sites_at(sequences, starts, width), []
    for step, u in enumerate(numbers):
        i = step % len(sequences)
        f = profile_without(i, sites, pseudocount)
        start = pick(weights_of(sequences[i], f, background), u)
        if not makes("never_updated"):
            sites[i] = sequences[i][start - 1 : start - 1 + width]
        drawn.append(start - 1 if makes("from_zero") else start)
    return drawn


# %% motif_starts
import random


def any_start(sequence: str) -> int:
    starts = range(len(sequence) - site_width + 1)
    return 1 + random.choice([k for k in starts if "N" not in sequence[k : k + site_width]])


random.seed(1)
if makes("no_pseudocount", "never_updated", "held_out_left_in", "even_background", "maximum_taken"):
    patience = 30
elif makes("below_target"):
    patience = 1
else:
    patience = 15_000
for turn in range(patience):
    if turn % 15 == 0:
        motif_starts = [any_start(sequence) for sequence in promoters]
    numbers = [random.random() for _ in promoters]
    motif_starts = gibbs_steps(
        promoters, motif_starts, site_width, promoter_background, site_pseudocount, numbers
    )
    if makes("from_zero"):
        motif_starts = [start + 1 for start in motif_starts]
    if score(motif_starts) >= target_score:
        break
if makes("from_zero"):
    motif_starts = [start - 1 for start in motif_starts]

# %% sampling_argument
"""
Always taking the likeliest window stops at the first guess that no single change improves, while a
draw can go downhill and leave it. A site left in the profile makes its own window look likely, so
it would seldom move. Shifted sites still share most of the motif. Moving one alone puts it out of
line with the rest, so all of them would have to move at once.
"""
