"""A student's solution, written apart from the reference, and the mistakes that can enter it."""

from typing import Any

import numpy as np

from biograde import makes
from biograde.assignments.expression.data import original

Array = np.typing.NDArray[Any]
given = original()
genes, expression = given.genes, given.expression
is_tumour, new_samples = given.is_tumour, given.new_samples


# %% marker_scores
def score(x: Array, tumour: Array) -> Any:
    t, n = x[:, tumour], x[:, ~tumour]
    ddof = 0 if makes("population_deviation") else 1
    if makes("variances"):
        st, sn = t.var(axis=1, ddof=ddof), n.var(axis=1, ddof=ddof)
    else:
        st, sn = t.std(axis=1, ddof=ddof), n.std(axis=1, ddof=ddof)
    noise = np.sqrt(st**2 + sn**2) if makes("root_of_summed_variances") else st + sn
    if makes("sign_reversed"):
        return (n.mean(axis=1) - t.mean(axis=1)) / noise
    else:
        return (t.mean(axis=1) - n.mean(axis=1)) / noise


marker_scores = score(expression, is_tumour)
marker_scores.round(2)

# %% top_markers
tumour_mean = expression[:, is_tumour].mean(axis=1)
normal_mean = expression[:, ~is_tumour].mean(axis=1)
if makes("no_absolute_value"):
    merit = marker_scores
elif makes("mean_difference"):
    merit = np.abs(tumour_mean - normal_mean)
elif makes("fold_change"):
    merit = np.abs(np.log(tumour_mean.clip(0.01) / normal_mean.clip(0.01)))
elif makes("overall_variance"):
    merit = expression.var(axis=1)
elif makes("highest_in_tumour"):
    merit = tumour_mean
else:
    merit = np.abs(marker_scores)
best = np.argsort(merit)[-3:]
top_markers = [genes[g] for g in best]

# %% sample_classes
middle = (tumour_mean + normal_mean) / 2
weights = np.abs(marker_scores) if makes("unsigned_weights") else marker_scores
sample_classes = []
for sample in new_samples.T:
    if makes("simple_majority"):
        total = sum(np.sign(weights[g] * (sample[g] - middle[g])) for g in best)
    else:
        total = sum(weights[g] * (sample[g] - middle[g]) for g in best)
    sample_classes.append("tumour" if total > 0 else "normal")


# %% signal_to_noise
def signal_to_noise(expression: Array, is_tumour: Array) -> Any:
    return score(expression, is_tumour)


# %% classify
def classify(expression: Array, is_tumour: Array, new_samples: Array) -> Any:
    def distance(members: Array) -> Any:
        centre = expression[:, members].mean(axis=1)
        return (((new_samples.T - centre) / expression.std(axis=1)) ** 2).sum(axis=1)

    if makes("classes_exchanged"):
        return distance(is_tumour) > distance(~is_tumour)
    else:
        return distance(is_tumour) < distance(~is_tumour)


# %% classifier_rationale
"""
A sample goes to the class whose mean is nearer, with each gene in units of its own spread, so that
loud genes do not drown the rest. Two means a gene are few enough to learn from so few samples. I
would leave out each sample in turn, learn everything again without it, and count the errors.
"""

# %% assay_rationale
"""
I would take my top three, since their readings hardly overlap between the classes. One of them
goes down in tumours, which guards against a badly scaled chip. With so few samples, I would first
try them on patients who were not used to choose them.
"""
