"""Pairs of sequences and how they are scored: made up, or from a user's file and settings."""

import string
from functools import cache
from pathlib import Path
from typing import Any

from numpy.random import Generator

from biograde import InputError, require
from biograde.assignments.files.sequences import DNA, is_nucleic, read_sequences
from biograde.reference.alignment import GAP, Alignment, Scores, match_scores

PROTEIN = "ACDEFGHIKLMNPQRSTVWY"
ALIGNERS = (
    "Bio.Align.PairwiseAligner.align",
    "Bio.Align.PairwiseAligner.score",
    "Bio.pairwise2.align",
)
"""The library routines that would do a student's work."""
MAX_LETTERS = 20_000
MAX_SCORE = 1000
ScoreRows = dict[str, dict[str, float]]
Setting = float | None
"""A score that the user may set. None leaves it to the problem."""


def read_pair(path: Path, records: Any) -> tuple[str, str]:
    found = list(read_sequences(path, string.ascii_uppercase + "*").values())
    if len(found) < 2:
        raise InputError(f"{path}: this holds one sequence, and an alignment needs two.")
    if len(found) > 2 and records is None:
        raise InputError(
            f"{path}: this holds {len(found):,} sequences. Choose two, as with records=[1,2]."
        )
    chosen = (1, 2) if records is None else records
    require(
        isinstance(chosen, list | tuple)
        and len(chosen) == 2
        and all(type(number) is int and 1 <= number <= len(found) for number in chosen),
        f"records as two numbers from 1 to {len(found):,}, such as [1,2]",
    )
    x, y = (found[number - 1] for number in chosen)
    longest = max(len(x), len(y))
    require(
        longest <= MAX_LETTERS, f"sequences of at most {MAX_LETTERS:,} letters, not {longest:,}"
    )
    return (x.replace("U", "T"), y.replace("U", "T")) if is_nucleic([x, y]) else (x, y)


def score_set(name: str, given: Setting, default: float) -> float:
    score = default if given is None else given
    require(
        type(score) in (int, float) and abs(score) <= MAX_SCORE and round(score, 3) == score,
        f"{name} as a number from -{MAX_SCORE} to {MAX_SCORE}, with at most 3 decimals",
    )
    return score


def gap_set(name: str, given: Setting, default: float) -> float:
    score = score_set(name, given, default)
    require(score <= 0, f"{name} as a score that is added, so 0 or less, such as {-score}")
    return score


def scores_set(
    letters: str, matrix: str, match: Setting, mismatch: Setting, usual: tuple[int, int]
) -> ScoreRows:
    if not matrix:
        alike, unlike = (
            score_set("match", match, usual[0]),
            score_set("mismatch", mismatch, usual[1]),
        )
        require(unlike < alike, "mismatch as a score that is added, so less than match")
        return match_scores(letters, alike, unlike)
    require(match is None and mismatch is None, "either a matrix or match and mismatch, not both")
    table = named_matrix(matrix)
    strangers = ", ".join(sorted(set(letters) - table.keys()))
    require(not strangers, f"a matrix that scores all its letters, and {matrix} lacks {strangers}")
    return {a: {b: table[a][b] for b in letters} for a in letters}


def matrix_for(x: str, y: str, matrix: str, match: Setting, mismatch: Setting) -> str:
    """Proteins get a matrix, unless the user has said how to score them."""
    is_set = matrix or match is not None or mismatch is not None
    return matrix if is_set or is_nucleic([x, y]) else "BLOSUM62"


def scores_for_file(x: str, y: str, matrix: str, match: Setting, mismatch: Setting) -> ScoreRows:
    return scores_set("".join(sorted(set(x + y))), matrix, match, mismatch, usual=(1, -1))


@cache
def named_matrix(name: str) -> ScoreRows:
    from Bio.Align import substitution_matrices

    known = substitution_matrices.load()
    require(name.upper() in known, f"one of these as matrix: {', '.join(known)}")
    table = substitution_matrices.load(name.upper())
    return {
        a: {b: int(s) if (s := float(table[a, b])).is_integer() else s for b in table.alphabet}
        for a in table.alphabet
    }


def alphabet_of(matrix: str) -> str:
    return PROTEIN if matrix and named_matrix(matrix).keys() >= set(PROTEIN) else DNA


def in_words(scores: Scores) -> str:
    """A sentence for the handout, if the table holds just a match and a mismatch."""
    alike = {row[a] for a, row in scores.items()}
    unlike = {score for a, row in scores.items() for b, score in row.items() if a != b}
    if len(alike) != 1 or len(unlike) != 1:
        return ""
    return f"Here two equal letters score ${alike.pop()}$, and two others ${unlike.pop()}$."


def random_letters(rng: Generator, letters: str, length: int) -> str:
    return "".join(letters[n] for n in rng.integers(len(letters), size=length))


def mutated(rng: Generator, text: str, letters: str, changes: int, deletions: int = 0) -> str:
    """The ends stay, so that the two are related throughout."""
    places = (1 + rng.permutation(len(text) - 2)).tolist()
    result = list(text)
    for place in places[:changes]:
        result[place] = random_letters(rng, letters.replace(text[place], ""), 1)
    for place in places[changes : changes + deletions]:
        result[place] = ""
    return "".join(result)


def window(rng: Generator, rows: Alignment, columns: int) -> tuple[str, str]:
    """Pieces of two sequences that correspond to each other."""
    spare = len(rows[0]) - columns
    require(spare > 0, f"an alignment of more than {columns} columns")
    start = int(rng.integers(spare + 1))
    x, y = (row[start : start + columns].replace(GAP, "") for row in rows)
    require(min(len(x), len(y)) >= columns / 2, "stretches in which both sequences have letters")
    return x, y
