"""The Stormo-Hartzell search for the alignment of one site a sequence with the most information.

Stormo GD, Hartzell GW (1989) Identifying protein-binding sites from unaligned DNA fragments.
PNAS 86:1183-1187. The CONSENSUS program differs from this plain form: it seeds from every
sequence, limits the children of one alignment and drops repeated matrices.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from biograde.reference import motifs
from biograde.reference.motifs import TIE, Background, Floats, Integers


class Beam(NamedTuple):
    """The alignments kept after one sequence, best first."""

    starts: Integers
    bits: Floats
    tied: bool
    """Whether an alignment that was dropped is as good as one that was kept."""


def beams(
    sequences: Sequence[str],
    width: int,
    beam: int,
    background: Background,
    both_strands: bool = False,
) -> Iterator[Beam]:
    """The beam after the second sequence, the third, and so on.

    The first sequence is read on the given strand only, which fixes the motif's direction. Of tied
    alignments, the one whose starts come first in the order of `motifs.starts` is kept.
    """
    log_background = np.tile(np.log(motifs.column(background)).ravel(), width)
    starts = motifs.starts(sequences[0], width)[:, None]
    counts = _one_hot(motifs.windows(sequences[0], width))
    for n, sequence in enumerate(sequences[1:], 2):
        sites = _one_hot(motifs.windows(sequence, width, both_strands))
        # Information is a sum over cells, and a site adds 1 to one cell of each column. So one
        # matrix product scores every alignment with every site.
        cells, raised = (
            (motifs.x_log_x(f) - f * log_background) / math.log(2)
            for f in (counts / n, (counts + 1) / n)
        )
        bits = (raised - cells) @ sites.T
        bits += cells.sum(axis=1, keepdims=True)
        kept, tied = _best(bits.ravel(), beam)
        parent, site = np.divmod(kept, len(sites))
        counts = counts[parent] + sites[site]
        added = motifs.starts(sequence, width, both_strands)[site]
        starts = np.column_stack([starts[parent], added])
        scores = bits[parent, site]
        ranking = np.argsort(-scores.round(9), kind="stable")
        yield Beam(starts[ranking], scores[ranking], tied)


def _one_hot(encoded: Integers) -> Floats:
    """Each site's count matrix, flattened column by column."""
    return np.eye(4)[encoded].reshape(len(encoded), -1)


def _best(scores: Floats, beam: int) -> tuple[Integers, bool]:
    """The places of the best scores, ascending, and whether the cut divides equal ones."""
    if len(scores) <= beam:
        return np.arange(len(scores)), False
    cut = np.partition(scores, -beam)[-beam]
    places = np.flatnonzero(scores >= cut - TIE)
    level = np.flatnonzero(scores[places] <= cut + TIE)
    surplus = len(places) - beam
    return np.delete(places, level[len(level) - surplus :]), surplus > 0


def log_alignments(sequences: Sequence[str], width: int, both_strands: bool = False) -> float:
    """ln of the number of alignments. Added to ln p, it gives ln of the expected frequency."""
    strands = (len(sequences) - 1) * math.log(2) * both_strands
    return sum(math.log(len(motifs.starts(each, width))) for each in sequences) + strands
