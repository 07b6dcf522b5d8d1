"""The worked solution, and the figure of an alignment."""

import math
from collections.abc import Iterator

from biograde import Figure, Step, Table, figures
from biograde.assignments.motifs.consensus_search.data import SHOWN, Search
from biograde.assignments.motifs.consensus_search.problem import (
    best_starts,
    first_beam,
    ln_expected_frequency,
    ln_p_value,
    search_information,
)
from biograde.assignments.motifs.data import LN2
from biograde.assignments.motifs.working import as_table, sites_figure
from biograde.reference import consensus, motifs
from biograde.reference.consensus import Beam


def beam_step(text: str, search: Search, stage: Beam) -> Step:
    starts = [" ".join(map(str, row)) for row in stage.starts[:SHOWN]]
    rows = [
        [motifs.consensus(search.counts(row)), bits]
        for row, bits in zip(stage.starts[:SHOWN].tolist(), stage.bits, strict=False)
    ]
    return Step(text, Table(["consensus", "bits"], starts, rows))


@first_beam.working
def pairing_steps(search: Search) -> Iterator[Step]:
    pairs = math.exp(
        consensus.log_alignments(search.sequences[:2], search.width, search.both_strands)
    )
    yield beam_step(f"The best of all {pairs:,.0f} pairs of starts.", search, search.stages[0])


@best_starts.working
def extension_steps(search: Search) -> Iterator[Step]:
    stages = list(enumerate(search.stages, 2))
    for n, stage in stages[1:-1][:4] + stages[-1:]:
        yield beam_step(f"The top of the beam after sequence {n}.", search, stage)


@best_starts.figure
def draw_starts(search: Search, starts: list[int]) -> Figure | None:
    return sites_figure(search.sequences, starts, search.width)


@search_information.working
def information_steps(search: Search, starts: list[int]) -> Iterator[Step]:
    counts = search.counts(starts)
    rows = dict(zip(motifs.BASES, counts.tolist(), strict=True))
    logo = figures.logo(rows, "The sites as a sequence logo, against a uniform background.")
    yield Step("The counts of the sites that were found.", as_table(counts), logo)


@ln_p_value.working
def tilting_steps(search: Search, starts: list[int], bits: float) -> Iterator[Step]:
    tail, noise = search.tail(bits), search.width * search.columns.tilted(0).mean
    yield Step(
        f"Here $S = {len(starts) * bits * LN2:.6g}$. Over the {len(search.columns.scores):,} "
        f"possible columns, random sites have a mean $S$ of {noise:.5g}. Even noise looks "
        "informative."
    )
    if tail.tilt:
        table = Table(["value"], ["θ", "ln M", "mean", "v"], [[x] for x in tail.tilt], digits=6)
        yield Step(
            f"At this tilt the first two terms give {tail.log_bound:.6g}, an upper bound.", table
        )
    else:
        yield Step(
            "Add up $P(n)$ over the columns that score enough, and raise it to the power $w$."
        )


@ln_expected_frequency.working
def expectation_steps(search: Search) -> Iterator[Step]:
    strands = ", twice as many after the first sequence" * search.both_strands
    masked = ", less those with an N" * ("N" in "".join(search.sequences))
    yield Step(
        f"A sequence of length $L$ offers $L - w + 1$ sites{masked}{strands}. Their product $A$ "
        rf"counts the alignments: $\ln A = {search.log_alignments:.6g}$. Then $E = pA$, and a "
        "motif is significant only if $E$ is well below 1."
    )
