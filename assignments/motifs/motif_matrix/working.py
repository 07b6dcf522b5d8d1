"""The worked solution, and the figures of a matrix and of a site."""

import itertools
from collections.abc import Iterator

from biograde import Figure, Step, Table, figures
from biograde.assignments.motifs.data import LN2, Rows, as_array
from biograde.assignments.motifs.motif_matrix.data import Alignment, smoothed
from biograde.assignments.motifs.motif_matrix.problem import (
    best_site,
    consensus,
    count_matrix,
    information_bits,
    log_likelihood_ratio,
    pho4_information,
    pho4_smoothed_information,
    probability_matrix,
    pseudocount_matrix,
)
from biograde.assignments.motifs.working import as_table, draw_logo, sites_figure
from biograde.reference import motifs

probability_matrix.figure(draw_logo)
pseudocount_matrix.figure(draw_logo)


@count_matrix.working
def counting_steps(data: Alignment) -> Iterator[Step]:
    table = Table(range(1, data.width + 1), range(1, len(data.sites) + 1), data.sites)
    yield Step(f"Count down each column. Its four counts add up to {len(data.sites)}.", table)


@probability_matrix.working
def estimating_steps(data: Alignment) -> Iterator[Step]:
    yield Step(f"The likelihood is greatest at $f_j(c) = n_j(c) / N$, and $N = {len(data.sites)}$.")


@consensus.working
def consensus_steps(data: Alignment) -> Iterator[Step]:
    tops = (top if len(top) == 1 else f"[{top}]" for top in motifs.commonest(data.counts))
    yield Step(f"Take each column's largest count. With any ties in brackets: `{''.join(tops)}`.")


@information_bits.working
def information_steps(data: Alignment, matrix: Rows) -> Iterator[Step]:
    each = motifs.column_information(as_array(matrix), data.background) / LN2
    table = Table(range(1, data.width + 1), ["bits"], [each])
    yield Step(r"Sum over the bases in each column, with $\log_2$. Then add the columns.", table)


@log_likelihood_ratio.working
def ratio_steps(data: Alignment, information: float) -> Iterator[Step]:
    yield Step(
        r"The ratio is $\prod_j \prod_c (f_j(c) / b(c))^{n_j(c)}$, and $n_j(c) = N f_j(c)$. So its "
        rf"logarithm is $N$ times $I$ in nats: ${len(data.sites)} \times {information:.6g} \times "
        r"\ln 2$."
    )


@pseudocount_matrix.working
def pseudocount_steps(data: Alignment) -> Iterator[Step]:
    padded = as_table(data.counts + motifs.column(data.background))
    yield Step(f"Divide these $n_j(c) + b(c)$ by $N + 1 = {len(data.sites) + 1}$.", padded)


@best_site.working
def scanning_steps(data: Alignment, matrix: Rows) -> Iterator[Step]:
    best = dict(itertools.islice(data.scan(as_array(matrix)).items(), 5))
    rows = [[motifs.site_at(data.promoter, at, data.width), score] for at, score in best.items()]
    yield Step("The five best windows, by their start.", Table(["site", "bits"], list(best), rows))


@best_site.figure
def draw_site(data: Alignment, start: int) -> Figure | None:
    return sites_figure([data.promoter], [start], data.width)


@pho4_information.working
def pho4_steps(data: Alignment) -> Iterator[Step]:
    each = motifs.column_information(motifs.probabilities(data.pho4_counts), data.yeast_background)
    rows = dict(zip(motifs.BASES, data.pho4_counts.tolist(), strict=True))
    yield Step(
        "The counts, and each column's information. The core CACGTG is rich in C and G, which are "
        "rare in yeast, so it carries more than it would against a uniform background.",
        Table(range(1, len(each) + 1), [*rows, "nats"], [*rows.values(), each], digits=4),
        figures.logo(rows, "The Pho4 sites as a sequence logo, against a uniform background."),
    )


@pho4_smoothed_information.working
def smoothed_pho4_steps(data: Alignment) -> Iterator[Step]:
    table = as_table(smoothed(data.pho4_counts, data.yeast_background))
    yield Step("Every column moves towards the background, so the information falls.", table)
