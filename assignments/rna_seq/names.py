"""Names for simulated genes."""

from numpy.random import Generator


def gene_names(rng: Generator, count: int) -> list[str]:
    numbers = rng.choice(max(90_000, count), count, replace=False) + 10_000
    return [f"G{number}" for number in sorted(numbers.tolist())]
