"""Known mistakes, and what may be followed from."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from biograde import Number, Vector
from biograde.assignments.rna_seq.multiple_testing.data import Screen
from biograde.assignments.rna_seq.multiple_testing.problem import (
    Adjustment,
    ByGene,
    adjusted_p_values,
    bh_adjust,
    bh_discoveries,
    bonferroni_discoveries,
    expected_false_positives,
    problem,
    uncorrected_fdr,
)
from biograde.reference.multiple_testing import Floats, Mask, adjusted, at_most, lines


@dataclass(frozen=True)
class HoweverTiedOrCapped(Vector):
    """Equal p-values may take their ranks in any order, and a value over 1 may be cut to 1."""

    p: tuple[float, ...] = ()

    def for_data(self, data: Any) -> Self:
        return replace(self, p=tuple(data.p_values))

    def credit(self, given: Any, expected: Any) -> float:
        return super().credit(self._standard(given), self._standard(expected))

    def _standard(self, answer: Any) -> list[float]:
        values = answer.values() if isinstance(answer, dict) else answer
        capped = (-1 if q is None else min(q, 1) for q in values)
        return [q for _, q in sorted(zip(self.p, capped, strict=True))]


def wrong_adjustment(name: str, hint: str, adjust: Adjustment, **options: Any) -> None:
    mistake = problem.misconception(name, hint, **options)
    for part in (adjusted_p_values, bh_adjust):
        kind = HoweverTiedOrCapped(Number(figures=3))
        mistake.on(part, kind=kind)(partial(part.solve, adjust=adjust))


def places(p: Floats) -> np.typing.NDArray[np.intp]:
    """Ranks, from 0."""
    return np.argsort(np.argsort(p, kind="stable"))


def own_levels(p: Floats) -> Floats:
    return p * len(p) / (places(p) + 1)


def running_maximum(p: Floats) -> Floats:
    return np.maximum.accumulate(np.sort(p) / lines(len(p), 1))[places(p)]


def ranked_from_zero(p: Floats) -> Floats:
    levels = np.append(np.inf, np.sort(p)[1:] * len(p) / np.arange(1, len(p)))
    return np.minimum.accumulate(levels[::-1])[::-1][places(p)]


def under_own_line(screen: Screen) -> Mask:
    return at_most(own_levels(screen.p_values), screen.alpha)


@expected_false_positives.misconception(
    "That is the number for your short list of genes. This question is about the whole genome."
)
def listed_genes_only(screen: Screen) -> float:
    return len(screen.p_values) * screen.alpha


uncorrected = problem.misconception(
    "uncorrected",
    r"These are all the genes with $p \le \alpha$. That allows each test its own chance $\alpha$ "
    "of a false alarm, and those chances add up. Where does $m$ enter the rule?",
    shortcut=True,
)


@uncorrected.on(bonferroni_discoveries, bh_discoveries)
def at_most_alpha(screen: Screen) -> set[str]:
    return screen.named(at_most(screen.p_values, screen.alpha))


@bh_discoveries.misconception(
    "You stopped at the first p-value that is above its line. A later one may be under its own, "
    "and the rule asks for the largest such rank. Try searching from the other end.",
)
def stops_at_first_failure(screen: Screen) -> set[str]:
    p = screen.p_values
    return screen.named(p < p[~under_own_line(screen)].min(initial=2))


@bh_discoveries.misconception(
    "You kept only the genes that are under their own lines, so you report a gene while leaving "
    "out one with a smaller p-value. The comparison only finds $r$. Which ranks are then reported?",
    credit=0.5,
)
def each_on_its_own(screen: Screen) -> set[str]:
    return screen.named(under_own_line(screen))


wrong_adjustment(
    "no_running_minimum",
    r"You gave each gene its own $m\,p / \text{rank}$, so a smaller p-value can end up with a "
    "larger adjusted one. Go from the largest p-value down, and carry the least value so far.",
    adjust=own_levels,
)
wrong_adjustment(
    "running_maximum",
    "You put the values in order by raising the later ones. A gene gets in when any later rank "
    "passes, so a later value can only lower an earlier one.",
    adjust=running_maximum,
)
wrong_adjustment(
    "ranks_from_zero",
    "Your ranks start at 0, as Python's indices do. The smallest p-value has rank 1, so the "
    "largest has rank $m$ and is left as it is.",
    credit=0.5,
    adjust=ranked_from_zero,
)
problem.misconception(
    "left_sorted",
    "The values are right, but they are still sorted, so they belong to other genes. Remember "
    "where each p-value came from, and put its adjusted value back there.",
    credit=0.5,
    adjust=lambda p: np.sort(adjusted(p)),
)
wrong_adjustment(
    "bonferroni_adjusted",
    "You multiplied every p-value by $m$, which is Bonferroni's adjustment. Here the factor "
    "shrinks as the rank grows.",
    shortcut=True,
    adjust=lambda p: np.minimum(1, p * len(p)),
)


@uncorrected_fdr.misconception(
    "That is the largest unadjusted p-value on the colleague's list. The rule reports a gene once "
    "the level reaches its *adjusted* p-value.",
    always=False,
)
def largest_unadjusted(screen: Screen) -> float:
    return float(screen.p_values[at_most(screen.p_values, screen.alpha)].max())


@uncorrected_fdr.follows_if
def adjusted_by_rank(screen: Screen, own: ByGene) -> bool:
    """Made-up values would make any answer follow."""
    given, p = np.array(list(own.values())), screen.p_values
    slips = [each for each in adjusted_p_values.wrong_solutions if not each.shortcut]
    known = [adjusted(p), *(slip.solve(screen) for slip in slips)]
    return any(np.isclose(given, each, rtol=0.02, atol=0).mean() > 0.5 for each in known)
