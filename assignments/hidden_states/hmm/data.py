"""Two-state models of DNA and of protein, and the sequences that students decode with them."""

import string
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from biograde import require
from biograde.assignments.files.sequences import DNA, is_nucleic, read_record
from biograde.reference.hmm import Array, Model, Trellis, reestimate

STATES = ("H", "L")
ALPHABETS = {"dna": DNA, "protein": "ACDEFGHIKLMNPQRSTVWY"}
MAX_LETTERS = 100_000
EARLY = 3
"""The position whose forward values are asked for."""
TOY = Model(
    np.array([0.6, 0.4]),
    np.array([[0.7, 0.3], [0.2, 0.8]]),
    np.array([[0.1, 0.4, 0.3, 0.2], [0.4, 0.1, 0.2, 0.3]]),
)
Rows = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Decoding:
    hmm_sequence: str
    hmm_initial: dict[str, float]
    hmm_transitions: Rows
    hmm_emissions: Rows

    @property
    def alphabet(self) -> str:
        return "".join(self.hmm_emissions["H"])

    @cached_property
    def trellis(self) -> Trellis:
        require(len(self.hmm_sequence) <= MAX_LETTERS, f"at most {MAX_LETTERS:,} letters")
        letters = np.array(list(map(self.alphabet.index, self.hmm_sequence)))
        trellis = Trellis(self.model, letters)
        require(trellis.best[-1].max() > -np.inf, "a sequence that the model can emit")
        return trellis

    @property
    def model(self) -> Model:
        tables = (self.hmm_transitions, self.hmm_emissions)
        arrays = (np.array([list(row.values()) for row in rows.values()]) for rows in tables)
        return Model(np.array(list(self.hmm_initial.values())), *arrays)

    def letter_counts(self, chances: Iterable[float]) -> Array:
        """Each state's expected emissions, given the chance of H at each position."""
        return self.trellis.emission_counts(np.array([[chance, 1 - chance] for chance in chances]))

    def new_transitions(self, counts: Array) -> Array:
        require(len(self.hmm_sequence) > 1, "at least two letters")
        return reestimate(counts, self.trellis.model.transitions)


def as_given(trellis: Trellis) -> Trellis:
    """The model to work with. Several misconceptions misread it."""
    return trellis


def viterbi(trellis: Trellis) -> list[int]:
    return trellis.viterbi


def spelled(path: Iterable[int]) -> str:
    return "".join(STATES[state] for state in path)


def numbered(path: str) -> list[int]:
    return [STATES.index(state) for state in path]


def early(table: Array) -> Array:
    require(len(table) >= EARLY, f"at least {EARLY} letters")
    values: Array = np.exp(table[EARLY - 1])
    return values


def labelled(sequence: str, model: Model, alphabet: str) -> Decoding:
    def rows(table: Array, columns: Any) -> Rows:
        lines = (dict(zip(columns, row, strict=True)) for row in table.tolist())
        return dict(zip(STATES, lines, strict=True))

    initial = dict(zip(STATES, model.initial.tolist(), strict=True))
    return Decoding(
        sequence, initial, rows(model.transitions, STATES), rows(model.emissions, alphabet)
    )


def letters_of(alphabet: str) -> str:
    require(str(alphabet).lower() in ALPHABETS, 'the alphabet "dna" or "protein"')
    return ALPHABETS[alphabet.lower()]


def usual_emissions(letters: str) -> Array:
    """State H is rich in G and C, or in hydrophobic residues. The values are made up."""
    if letters == DNA:
        return np.array([[0.15, 0.35, 0.35, 0.15], [0.35, 0.15, 0.15, 0.35]])
    hydrophobic = [letter in "ACFILMVW" for letter in letters]
    return np.where(hydrophobic, [[0.095], [0.035]], [[0.02], [0.06]])


def varied(rng: Generator, emissions: Array) -> Array:
    weights = emissions * rng.uniform(0.8, 1.2, emissions.shape)
    steps = np.round(1000 * weights.cumsum(axis=1) / weights.sum(axis=1, keepdims=True))
    chances: Array = np.diff(steps, prepend=0) / 1000  # three decimals that add up to exactly 1
    return chances


def with_own_chain(rng: Generator, emissions: Array) -> Model:
    """The two states differ in how long they last, so that a transposed matrix shows."""
    first = rng.choice([*range(25, 41), *range(60, 76)])
    leave_h, leave_l = rng.permutation([rng.integers(10, 17), rng.integers(21, 30)])
    transitions = np.array([[100 - leave_h, leave_h], [leave_l, 100 - leave_l]])
    return Model(np.array([first, 100 - first]) / 100, transitions / 100, emissions)


def simulate(rng: Generator, emissions: Array, letters: str, length: int) -> str:
    """Stretches of 5 to 11 letters from each state in turn."""
    stretches = np.arange(length) + rng.integers(2)
    states = np.repeat(stretches % 2, rng.integers(5, 12, length))[:length]
    chosen = (rng.random((length, 1)) > emissions.cumsum(axis=1)[states, :-1]).sum(axis=1)
    return "".join(letters[letter] for letter in chosen)


def clear_cut(data: Decoding) -> Decoding:
    trellis = data.trellis
    require(len(set(trellis.viterbi)) == 2, "a Viterbi path through both states")
    require(trellis.viterbi_margin > 0.001, "one likeliest path")
    require(np.abs(trellis.posterior - 0.5).min() > 0.001, "no posterior of one half")
    differs = trellis.posterior.argmax(axis=1).tolist() != trellis.viterbi
    require(differs, "two decodings that differ")
    return data


def draw(rng: Generator, length: int = 30, alphabet: str = "dna") -> Decoding:
    require(length >= 10, "at least 10 letters")
    letters = letters_of(alphabet)
    emissions = varied(rng, usual_emissions(letters))
    sequence = simulate(rng, emissions, letters, length)
    return clear_cut(labelled(sequence, with_own_chain(rng, emissions), letters))


def original() -> Decoding:
    return labelled("GCCGATATGCAT", TOY, "ACGT")


def read(
    path: Path,
    alphabet: str = "",
    record: int = 1,
    initial: Any = (0.5, 0.5),
    transitions: Any = ((0.9, 0.1), (0.1, 0.9)),
    emissions: Any = (),
) -> Decoding:
    require(type(record) is int, "a whole number as record")
    if not alphabet:
        is_dna = is_nucleic([read_record(path, record, string.ascii_uppercase)])
        alphabet = "dna" if is_dna else "protein"
    letters = letters_of(alphabet)
    model = Model(
        _chances("initial", initial, 2),
        _chances("transitions", transitions, 2, 2),
        _chances("emissions", emissions or usual_emissions(letters).tolist(), 2, len(letters)),
    )
    return labelled(read_record(path, record, letters), model, letters)


def _chances(name: str, value: Any, *shape: int) -> Array:
    cells = np.array(value, dtype=object)
    fits = cells.shape == shape and all(type(cell) in (int, float) for cell in cells.flat)
    require(fits, f"{name} as {' lists of '.join(map(str, shape))} numbers")
    table = cells.astype(float)
    proper = table.min() >= 0 and np.abs(table.sum(axis=-1) - 1).max() < 1e-6
    require(proper, f"{name} that are not negative, and add up to 1 in each list")
    return table


def sample(rng: Generator, whole: Decoding, length: int = 30) -> Decoding:
    spare = len(whole.hmm_sequence) - length
    require(length >= 10 and spare > 0, f"more than {length} letters, and at least 10")
    start = int(rng.integers(spare + 1))
    model = with_own_chain(rng, whole.model.emissions)
    window = whole.hmm_sequence[start : start + length]
    return clear_cut(labelled(window, model, whole.alphabet))


class Case(NamedTuple):
    sequence: str
    initial: dict[str, float]
    transitions: Rows
    emissions: Rows


def case(data: Decoding) -> Case:
    return Case(data.hmm_sequence, data.hmm_initial, data.hmm_transitions, data.hmm_emissions)


def toy_case(sequence: str, **changes: Array) -> Case:
    return case(labelled(sequence, TOY._replace(**changes), "ACGT"))


def draw_case(rng: Generator) -> Case:
    return case(draw(rng, int(rng.integers(15, 50)), "dna" if rng.random() < 0.6 else "protein"))


EXAMPLE = toy_case("AATACCGC")
EDGES = {
    "a single letter": toy_case("T", initial=np.array([0.7, 0.3])),
    "a transition of probability 0": toy_case(
        "CGCCATAACGCCGC", transitions=np.array([[0.9, 0.1], [0, 1]])
    ),
    "a sequence so long that its probability underflows": toy_case("CCGCTCGCAATACGATTAGCCTAA" * 29),
}
