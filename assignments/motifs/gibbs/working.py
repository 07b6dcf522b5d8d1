"""The worked solution, and the figures of a profile, its weights and the sites."""

from collections.abc import Iterator

import numpy as np

from biograde import Figure, Step, Table, figures
from biograde.assignments.motifs.data import Rows, are_starts, as_array
from biograde.assignments.motifs.gibbs.data import Search
from biograde.assignments.motifs.gibbs.problem import (
    current_score,
    held_out_profile,
    motif_starts,
    sampled_start,
    sampling_weights,
)
from biograde.assignments.motifs.working import as_table, draw_logo
from biograde.reference import gibbs, motifs

held_out_profile.figure(draw_logo)


@held_out_profile.working
def profile_steps(search: Search) -> Iterator[Step]:
    sites = gibbs.others(search.sampler().sites(search.current_starts), search.row)
    total = len(sites) + 4 * search.site_pseudocount
    yield Step(
        f"These are the counts without sequence {search.held_out}. Add $a$ to each, and divide by "
        f"$N - 1 + 4a = {total:g}$.",
        as_table(motifs.tally(sites)),
    )


@sampling_weights.working
def weight_steps(search: Search, profile: Rows) -> Iterator[Step]:
    ratios = search.sampler().ratios(as_array(profile), search.row)
    starts = range(1, len(ratios) + 1)
    windows = (motifs.site_at(search.promoters[search.row], s, search.site_width) for s in starts)
    rows = list(zip(windows, ratios, ratios / ratios.sum(), strict=True))
    yield Step(
        f"The ratios add up to {ratios.sum():.5g}. Divide each by that.",
        Table(["window", "R", "weight"], starts, rows),
    )


@sampling_weights.figure
def draw_weights(search: Search, weights: list[float]) -> Figure | None:
    caption = "These weights along the held-out sequence."
    return figures.curve({"weight": weights}, caption, x_label="start", y_label="weight", first_x=1)


@sampled_start.working
def drawing_steps(search: Search, weights: list[float]) -> Iterator[Step]:
    start, totals = sampled_start.solve(search, weights), np.append(0, np.cumsum(weights))
    yield Step(
        f"The running total is {totals[start - 1]:.4f} before start {start} and "
        f"{totals[start]:.4f} with it, so that is where it passes $u$. The likeliest start is "
        f"{np.argmax(weights) + 1}, which is drawn {max(weights):.0%} of the time.",
        figure=figures.curve(
            {"total": totals.tolist(), "u": [search.random_number] * len(totals)},
            "The running total of the weights, and the random number.",
            x_label="start",
            y_label="total",
        ),
    )


@current_score.working
def score_steps(search: Search) -> Iterator[Step]:
    counts = motifs.tally(search.sampler().sites(search.current_starts))
    yield Step(
        r"These are the counts $n_j(c)$ of all $N$ sites, so $f_j(c) = (n_j(c) + a) / (N + 4a)$. "
        r"Gathered by cell, the score is $\sum_j \sum_c n_j(c) \log_2 (f_j(c) / b(c))$.",
        as_table(counts),
    )


@motif_starts.working
def search_steps(search: Search) -> Iterator[Step]:
    scores, (best, _) = [score for score, _ in search.rounds], search.best
    run, rounds = divmod(scores.index(best), search.run_length)
    yield Step(
        f"With our random numbers, run {run + 1} reaches {best:.2f} bits in round {rounds + 1}. "
        "The score can fall as well as rise, since each site is drawn at random.",
        figure=figures.curve(
            {"score": scores, "target": [search.target_score] * len(scores)},
            f"The score after each round. A new run begins every {search.run_length} rounds.",
            x_label="round",
            y_label="bits",
            first_x=1,
        ),
    )
    starts = motif_starts.solve(search)
    counts = motifs.aligned(search.promoters, starts, search.site_width)
    yield Step(
        "To finish, we try sliding all the sites together, and moving each to its likeliest "
        "window. You need not. The sites' consensus "
        f"is `{motifs.consensus(counts)}`.",
        figure=draw_logo(search, dict(zip(motifs.BASES, counts.tolist(), strict=True))),
    )


@motif_starts.figure
def draw_starts(search: Search, starts: list[int]) -> Figure | None:
    if not are_starts(search.promoters, starts, search.site_width, both=False):
        return None
    marked = [(row, start, search.site_width) for row, start in enumerate(starts)]
    score = search.sampler().score(starts)
    caption = f"These sites, with their starts. They score {score:.2f} bits."
    return figures.sites(search.promoters, marked, caption)
