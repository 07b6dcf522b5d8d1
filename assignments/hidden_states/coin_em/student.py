"""A student's own solution, written apart from the reference."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from biograde import makes
from biograde.assignments.hidden_states.coin_em.data import original

Array = NDArray[Any]
Counts = tuple[Array, Array, Array, Array]

data = original()
tosses, initial_biases = data.tosses, data.initial_biases


# %% coin_posterior
def split_counts(x: str) -> Counts:
    n = len(x)
    so_far = np.concatenate([[0], np.cumsum(np.array(list(x)) == "H")])
    if makes("off_by_one"):
        k = np.arange(n - 1)
    elif makes("ends_allowed"):
        k = np.arange(n + 1)
    else:
        k = np.arange(1, n)
    return so_far[k], k, so_far[n] - so_far[k], n - k


def log_given_k(counts: Counts, a: float, b: float) -> Any:
    h1, n1, h2, n2 = counts
    if makes("coins_exchanged"):
        a, b = b, a
    return h1 * np.log(a) + (n1 - h1) * np.log(1 - a) + h2 * np.log(b) + (n2 - h2) * np.log(1 - b)


def change_weights(counts: Counts, a: float, b: float) -> Any:
    logs = log_given_k(counts, a, b)
    w = np.exp(logs - logs.max())
    return w / w.sum()


splits = split_counts(tosses)
a0, b0 = initial_biases["a"], initial_biases["b"]
g = change_weights(splits, a0, b0)
if makes("not_normalised"):
    coin_posterior = np.exp(log_given_k(splits, a0, b0)) / (len(tosses) - 1)
elif makes("likelihood_for_posterior"):
    coin_posterior = np.exp(log_given_k(splits, a0, b0))
else:
    coin_posterior = g


# %% coin_log_likelihood
def coin_loglik(a: float, b: float) -> Any:
    given_k = np.exp(log_given_k(splits, a, b))
    if makes("prior_omitted"):
        likelihood = np.sum(given_k)
    elif makes("best_changepoint_only"):
        likelihood = np.max(given_k) / len(g)
    else:
        likelihood = np.mean(given_k)
    return np.log2(likelihood) if makes("in_bits") else np.log(likelihood)


coin_log_likelihood = coin_loglik(a0, b0)


# %% coin_first_step
def new_biases(counts: Counts, w: Array) -> tuple[Any, Any]:
    h1, n1, h2, n2 = counts
    if makes("mean_of_ratios"):
        return w @ (h1 / n1), w @ (h2 / n2)
    elif makes("hard_assignment"):
        return (h1 / n1)[w.argmax()], (h2 / n2)[w.argmax()]
    else:
        return (w @ h1) / (w @ n1), (w @ h2) / (w @ n2)


a1, b1 = new_biases(splits, g)
coin_first_step = {"a": round(a1, 3), "b": round(b1, 3)}

# %% coin_q_gain
if makes("likelihood_for_q"):
    coin_q_gain = coin_loglik(a1, b1) - coin_loglik(a0, b0)
elif makes("weights_renewed"):
    coin_q_gain = change_weights(splits, a1, b1) @ log_given_k(splits, a1, b1)
    coin_q_gain -= g @ log_given_k(splits, a0, b0)
else:
    coin_q_gain = g @ log_given_k(splits, a1, b1) - g @ log_given_k(splits, a0, b0)

# %% coin_kl
r = change_weights(splits, a1, b1)
if makes("kl_reversed"):
    coin_kl = np.sum(r * (np.log2 if makes("in_bits") else np.log)(r / g))
else:
    coin_kl = np.sum(g * (np.log2 if makes("in_bits") else np.log)(g / r))

# %% coin_log_gain
coin_log_gain = (
    coin_q_gain if makes("bound_taken_as_exact") else coin_loglik(a1, b1) - coin_loglik(a0, b0)
)
print(coin_log_gain, coin_q_gain + coin_kl)


# %% coin_third_step
if makes("one_step_short"):
    more = 1
elif makes("one_step_over"):
    more = 3
elif makes("limit_for_third_step"):
    more = 100
else:
    more = 2
coin_third_step = a1, b1
for _ in range(more):
    coin_third_step = new_biases(splits, change_weights(splits, *coin_third_step))


# %% coin_biases
def fit_coins(x: str, a: float, b: float) -> dict[str, float]:
    counts = split_counts(x)
    for _ in range(1 if makes("stopped_after_one_step") else 100):
        old_a, old_b = a, b
        a, b = new_biases(counts, change_weights(counts, a, b))
        if abs(a - old_a) < 1e-8 and abs(b - old_b) < 1e-8:
            break
    return {"a": a, "b": b}


coin_biases = fit_coins(tosses, a0, b0)

# %% coin_changepoint
final = change_weights(splits, coin_biases["a"], coin_biases["b"])
coin_changepoint = np.argmax(final) if makes("counted_from_zero") else splits[1][np.argmax(final)]


# %% coin_em
def coin_em(tosses: str, a: float, b: float) -> dict[str, float]:
    return fit_coins(tosses, a, b)


# %% coin_bound_argument
"""The gain in ln L equals the gain in Q plus the divergence. The M step maximises Q, so Q cannot go
down, and a divergence is never negative, so neither can the likelihood. That only shows that EM
climbs: from another start it could stop at a different local maximum."""
