"""ABO allele frequencies from blood types, by expectation maximisation (gene counting).

Ceppellini R, Siniscalco M, Smith CAB (1955) The estimation of gene frequencies in a
random-mating population. Ann Hum Genet 20:97-115.
"""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

Counts = Mapping[str, float]
"""People by blood type (A, B, AB, O) or by genotype (AA, AO, BB, BO, AB, OO)."""
Frequencies = dict[str, float]
"""Of the alleles A, B and O."""
EStep = Callable[[Counts, Frequencies], Counts]
MStep = Callable[[Counts], Frequencies]

EVEN: Frequencies = {"A": 1 / 3, "B": 1 / 3, "O": 1 / 3}


def genotype_probabilities(frequencies: Frequencies) -> dict[str, float]:
    """Hardy-Weinberg proportions."""
    p, q, r = frequencies["A"], frequencies["B"], frequencies["O"]
    return {
        "AA": p * p,
        "AO": 2 * p * r,
        "BB": q * q,
        "BO": 2 * q * r,
        "AB": 2 * p * q,
        "OO": r * r,
    }


def type_probabilities(genotypes: Counts) -> dict[str, float]:
    g = genotypes
    return {"A": g["AA"] + g["AO"], "B": g["BB"] + g["BO"], "AB": g["AB"], "O": g["OO"]}


def split(counts: Counts, share_aa: float, share_bb: float) -> Counts:
    """Genotype counts, when these shares of types A and B are homozygous."""
    aa, bb = counts["A"] * share_aa, counts["B"] * share_bb
    ao, bo = counts["A"] - aa, counts["B"] - bb
    return {"AA": aa, "AO": ao, "BB": bb, "BO": bo, "AB": counts["AB"], "OO": counts["O"]}


def expect(counts: Counts, frequencies: Frequencies) -> Counts:
    """The E step: P(AA | type A) = p² / (p² + 2pr), and likewise for B."""
    p, q, r = frequencies["A"], frequencies["B"], frequencies["O"]
    return split(counts, p and p / (p + 2 * r), q and q / (q + 2 * r))


def maximise(genotypes: Counts) -> Frequencies:
    """The M step: count alleles."""
    g = genotypes
    return normalised(
        {
            "A": 2 * g["AA"] + g["AO"] + g["AB"],
            "B": 2 * g["BB"] + g["BO"] + g["AB"],
            "O": 2 * g["OO"] + g["AO"] + g["BO"],
        }
    )


def normalised(amounts: Counts) -> Frequencies:
    total = sum(amounts.values())
    return {name: amount / total for name, amount in amounts.items()}


def step(
    counts: Counts, frequencies: Frequencies, expect: EStep = expect, maximise: MStep = maximise
) -> Frequencies:
    return maximise(expect(counts, frequencies))


class Stop(NamedTuple):
    """EM ends when no frequency moves by more than `tolerance`, or after this many steps."""

    tolerance: float = 1e-13
    steps: int = 200_000


CONVERGED = Stop()


def iterates(
    counts: Counts,
    start: Frequencies = EVEN,
    expect: EStep = expect,
    maximise: MStep = maximise,
    stop: Stop = CONVERGED,
) -> list[Frequencies]:
    """The start and every step after it."""
    path = [start]
    for _ in range(stop.steps):
        old = path[-1]
        path.append(new := step(counts, old, expect, maximise))
        if abs(new["A"] - old["A"]) + abs(new["B"] - old["B"]) <= stop.tolerance:
            break
    return path


def square_roots(counts: Counts) -> Frequencies:
    """Bernstein's closed estimate, which need not add up to 1."""
    shares = normalised(counts)
    return {
        "A": 1 - math.sqrt(shares["B"] + shares["O"]),
        "B": 1 - math.sqrt(shares["A"] + shares["O"]),
        "O": math.sqrt(shares["O"]),
    }


def adjusted_square_roots(counts: Counts) -> Frequencies:
    """Bernstein's correction. It is very near EM's limit if the sample fits the model well."""
    p, q, r = square_roots(counts).values()
    half = (1 - p - q - r) / 2
    return {"A": p * (1 + half), "B": q * (1 + half), "O": (r + half) * (1 + half)}


def log_coefficient(counts: Counts) -> float:
    """The log of the number of orders in which the sample could have been drawn."""
    return math.lgamma(sum(counts.values()) + 1) - sum(math.lgamma(n + 1) for n in counts.values())


def log_multinomial(counts: Counts, probabilities: Counts) -> float:
    terms = (n * math.log(probabilities[blood]) for blood, n in counts.items() if n)
    return log_coefficient(counts) + sum(terms)


def log_likelihood(counts: Counts, frequencies: Frequencies) -> float:
    return log_multinomial(counts, type_probabilities(genotype_probabilities(frequencies)))
