"""A student's solution, written apart from the reference, and the mistakes that can enter it."""

from collections.abc import Mapping
from typing import Any

from biograde import makes
from biograde.assignments.populations.data import original

Amounts = Mapping[str, float]
given = original()
blood_counts, initial_frequencies = given.blood_counts, given.initial_frequencies


# %% genotype_counts
def e_step(n: Amounts, f: Amounts) -> Amounts:
    p, q, r = f["A"], f["B"], f["O"]
    if makes("even_split"):
        aa = bb = 0.5
    elif makes("hard_assignment"):
        aa = bb = 0
    elif makes("no_factor_two"):
        aa, bb = p / (p + r), q / (q + r)
    else:
        aa, bb = p / (p + 2 * r), q / (q + 2 * r)
    if makes("not_normalised"):
        g = {
            "AA": p * p,
            "AO": 2 * p * r,
            "BB": q * q,
            "BO": 2 * q * r,
            "AB": 2 * p * q,
            "OO": r * r,
        }
    else:
        g = {"AA": aa, "AO": 1 - aa, "BB": bb, "BO": 1 - bb, "AB": 1, "OO": 1}
    people = {"AA": n["A"], "AO": n["A"], "BB": n["B"], "BO": n["B"], "AB": n["AB"], "OO": n["O"]}
    return {name: g[name] * people[name] for name in g}


genotype_counts = e_step(blood_counts, initial_frequencies)


# %% abo_first_step
def m_step(g: Amounts) -> Amounts:
    if makes("ab_dropped"):
        g = {name: g[name] for name in g if name != "AB"}
    if makes("homozygotes_once"):
        alleles = {x: sum((x in name) * g[name] for name in g) for x in "ABO"}
    else:
        alleles = {x: sum(name.count(x) * g[name] for name in g) for x in "ABO"}
    return {x: alleles[x] / sum(alleles.values()) for x in "ABO"}


abo_first_step = m_step(genotype_counts)

# %% abo_third_step
if makes("one_step_short"):
    more_steps = 1
elif makes("one_step_over"):
    more_steps = 3
else:
    more_steps = 100 if makes("limit_for_third_step") else 2
abo_third_step = abo_first_step
for _ in range(more_steps):
    abo_third_step = m_step(e_step(blood_counts, abo_third_step))


# %% abo_frequencies
def em(n: Amounts, f: Amounts) -> Amounts:
    if makes("square_root_estimate"):

        def root(*types: str) -> Any:
            return (sum(n[t] for t in types) / sum(n.values())) ** 0.5

        return {"A": 1 - root("B", "O"), "B": 1 - root("A", "O"), "O": root("O")}
    else:
        for _ in range(50):
            f = m_step(e_step(n, f))
        return f


if makes("stopped_after_one_step"):
    abo_frequencies = abo_first_step
elif makes("stopped_after_two_steps"):
    abo_frequencies = m_step(e_step(blood_counts, abo_first_step))
else:
    abo_frequencies = em(blood_counts, initial_frequencies)
print({allele: round(value, 3) for allele, value in abo_frequencies.items()})

# %% abo_likelihood
import math


def likelihood(f: Amounts) -> float:
    p, q, r = f["A"], f["B"], f["O"]
    if makes("observed_proportions"):
        chance = {t: n / sum(blood_counts.values()) for t, n in blood_counts.items()}
    elif makes("no_factor_two"):
        chance = {"A": p * p + p * r, "B": q * q + q * r, "AB": p * q, "O": r * r}
    elif makes("no_two_in_ab"):
        chance = {"A": p * p + 2 * p * r, "B": q * q + 2 * q * r, "AB": p * q, "O": r * r}
    else:
        chance = {"A": p * p + 2 * p * r, "B": q * q + 2 * q * r, "AB": 2 * p * q, "O": r * r}
    ways = math.factorial(sum(blood_counts.values()))
    for n in blood_counts.values():
        ways //= math.factorial(n)
    one_order = math.prod(chance[t] ** n for t, n in blood_counts.items())
    return one_order if makes("no_coefficient") else ways * one_order


abo_likelihood = likelihood(abo_frequencies)

# %% abo_log_gain
abo_log_gain = math.log(
    abo_likelihood / likelihood(initial_frequencies if makes("from_the_start") else abo_first_step)
)


# %% abo_em
def abo_em(blood_counts: Amounts) -> Amounts:
    if makes("adjusted_square_roots"):
        n, total = blood_counts, sum(blood_counts.values())
        p, q = (1 - ((n[other] + n["O"]) / total) ** 0.5 for other in "BA")
        r = (n["O"] / total) ** 0.5
        d = 1 - p - q - r
        return {"A": p * (1 + d / 2), "B": q * (1 + d / 2), "O": (r + d / 2) * (1 + d / 2)}
    else:
        return em(blood_counts, {"A": 0.3, "B": 0.3, "O": 0.4})
