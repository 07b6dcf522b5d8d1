"""A student's solution, written apart from the reference, and the mistakes that can enter it."""

from typing import Any

from biograde import makes
from biograde.assignments.rna_seq.multiple_testing.data import original

given = original()
tested_genes, p_values = given.tested_genes, given.p_values
alpha, genome_size = given.alpha, given.genome_size

# %% expected_false_positives
expected_false_positives = alpha * (len(p_values) if makes("listed_genes_only") else genome_size)

# %% bonferroni_discoveries
by_p = sorted(zip(p_values, tested_genes, strict=True))
cutoff = alpha if makes("uncorrected") else alpha / len(by_p)
bonferroni_discoveries = [gene for p, gene in by_p if p <= cutoff]

# %% bh_discoveries
passes = [p <= rank * alpha / len(by_p) for rank, (p, _) in enumerate(by_p, 1)]
if makes("uncorrected"):
    bh_discoveries = [gene for p, gene in by_p if p <= alpha]
elif makes("stops_at_first_failure"):
    bh_discoveries = [gene for _, gene in by_p[: [*passes, False].index(False)]]
elif makes("each_on_its_own"):
    bh_discoveries = [gene for (_, gene), ok in zip(by_p, passes, strict=True) if ok]
else:
    last_rank = max((rank for rank, ok in enumerate(passes, 1) if ok), default=0)
    bh_discoveries = [gene for _, gene in by_p[:last_rank]]


# %% adjusted_p_values
def step_up(p: Any) -> list[float]:
    m = len(p)
    order = sorted(range(m), key=lambda i: p[i])
    if makes("ranks_from_zero"):
        q = [float("inf")] + [m * p[i] / rank for rank, i in enumerate(order) if rank]
    elif makes("bonferroni_adjusted"):
        q = [min(1, m * p[i]) for i in order]
    else:
        q = [m * p[i] / rank for rank, i in enumerate(order, 1)]
    if makes("running_maximum"):
        for j in range(1, m):
            q[j] = max(q[j], q[j - 1])
    elif not makes("no_running_minimum"):
        for j in reversed(range(m - 1)):
            q[j] = min(q[j], q[j + 1])
    if makes("left_sorted"):
        return q
    else:
        return [value for _, value in sorted(zip(order, q, strict=True))]


adjusted_p_values = step_up(p_values)

# %% uncorrected_fdr
uncorrected_fdr = max(q for p, q in zip(p_values, adjusted_p_values, strict=True) if p <= alpha)
if makes("largest_unadjusted"):
    uncorrected_fdr = max(p for p in p_values if p <= alpha)


# %% bh_adjust
def bh_adjust(p_values: Any) -> list[float]:
    return step_up(p_values)


# %% choice_of_rule
"""
The first team should use Benjamini-Hochberg: two or three false leads among fifty cost little. The
second should use Bonferroni, since a single error wastes years. A value of 0.04 says that about 4%
of the list down to this gene is expected to be false. The gene itself, as the weakest on that
list, is likelier than that to be false.
"""
