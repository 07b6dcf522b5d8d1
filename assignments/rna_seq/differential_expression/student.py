"""A student's solution, written apart from the reference, and the mistakes that can enter it."""

from typing import Any

import numpy as np

from biograde import makes
from biograde.assignments.rna_seq.differential_expression.data import original

given = original()
counts_file, pilot_counts, fdr = given.counts_file, given.pilot_counts, given.fdr
control_samples, treated_samples = given.control_samples, given.treated_samples
genes_of_interest = given.genes_of_interest


# %% pilot_factors
def depths(x: Any) -> Any:
    if makes("total_counts"):
        return x.sum(axis=0) / x.sum(axis=0).mean()
    x = x[x.min(axis=1) > 0].astype(float)
    typical = x.mean(axis=1) if makes("arithmetic_mean") else x.prod(axis=1) ** (1 / x.shape[1])
    if makes("mean_of_ratios"):
        return np.mean(x.T / typical, axis=1)
    else:
        return np.median(x.T / typical, axis=1)


pilot_factors = depths(pilot_counts)

# %% size_factors
import pandas as pd

raw = pd.read_csv(counts_file, index_col=0)
size_factors = depths(raw.to_numpy() + 1 if makes("zeros_padded") else raw.to_numpy())

# %% log_fold_changes
if makes("not_normalised"):
    scaled = raw
elif makes("normalised_by_gene"):
    scaled = raw.div(raw.mean(axis=1), axis=0)
elif makes("multiplied_by_factors"):
    scaled = raw * size_factors
else:
    scaled = raw / size_factors
before, after = scaled[control_samples].to_numpy(), scaled[treated_samples].to_numpy()
if makes("mean_of_paired_ratios"):
    fold = ((after + 1) / (before + 1)).mean(axis=1)
elif makes("mean_of_logarithms"):
    fold = 2 ** (np.log2(after + 1).mean(axis=1) - np.log2(before + 1).mean(axis=1))
elif makes("control_over_treated"):
    fold = (before.mean(axis=1) + 1) / (after.mean(axis=1) + 1)
else:
    fold = (after.mean(axis=1) + 1) / (before.mean(axis=1) + 1)
if makes("natural_logarithm"):
    every_change = pd.Series(np.log(fold), raw.index)
elif makes("base_ten"):
    every_change = pd.Series(np.log10(fold), raw.index)
else:
    every_change = pd.Series(np.log2(fold), raw.index)
log_fold_changes = every_change[genes_of_interest]

# %% results
from scipy import stats

if not makes("counts_not_logged"):
    before, after = np.log2(before + 1), np.log2(after + 1)
if makes("pooled_variance"):
    gene_p = stats.ttest_ind(after, before, axis=1).pvalue
else:
    gene_p = stats.ttest_ind(after, before, axis=1, equal_var=False).pvalue
if makes("one_tail"):
    gene_p = gene_p / 2
if makes("no_correction"):
    gene_q = gene_p
elif makes("bonferroni_correction"):
    gene_q = np.minimum(gene_p * len(gene_p), 1)
else:
    gene_q = stats.false_discovery_control(gene_p)
tests = pd.DataFrame({"log2_fold_change": every_change, "p": gene_p, "p_adjusted": gene_q})
if makes("only_genes_of_interest"):
    tests = tests.loc[genes_of_interest]
    tests["p_adjusted"] = stats.false_discovery_control(tests["p"])
results = tests.loc[genes_of_interest]

# %% changed_genes
changed_genes = tests.index[tests["p_adjusted"] <= fdr]


# %% median_of_ratios
def median_of_ratios(counts: Any) -> Any:
    return depths(counts + 1 if makes("zeros_padded") else counts)


# %% volcano_plot
import matplotlib.pyplot as plt

for label, rows in tests.groupby(np.where(tests["p_adjusted"] <= fdr, "responds", "no evidence")):
    plt.scatter(rows["log2_fold_change"], -np.log10(rows["p"]), s=6, label=label)
plt.xlabel("log2 fold change")
plt.ylabel("-log10 p")
plt.legend()
