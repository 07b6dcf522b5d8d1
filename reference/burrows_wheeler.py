"""The suffix array, the Burrows-Wheeler transform, and searching with the transform alone.

A text ends in one `$`, which sorts before every other character. Positions and rows count from 0.
Sort the text's rotations: the transform is their last column, and the first is the sorted letters.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
END = "$"


def suffix_array(text: str) -> list[int]:
    """The starts of the suffixes, in the suffixes' sorted order.

    This is `sorted(range(len(text)), key=lambda i: text[i:])`, without its quadratic memory. If
    `keys` orders the rotations by their first `reach` letters, then each key paired with the one
    `reach` places on orders them by twice as many.

    >>> suffix_array("abaaba$")
    [6, 5, 2, 3, 0, 4, 1]
    """
    keys, reach = _ranks(_codes(text)), 1
    while reach < len(text):
        keys = keys * (keys.max() + 1) + np.roll(keys, -reach)
        reach *= 2
        if keys.max() >= 2**31:  # Another pairing would overflow, and only their order matters.
            keys = _ranks(keys)
            if keys.max() == len(text) - 1:
                break
    starts: list[int] = np.argsort(keys).tolist()
    return starts


def transform(text: str, starts: Sequence[int]) -> str:
    """The letter before each suffix. Before the whole text comes its last letter.

    >>> transform("abaaba$", suffix_array("abaaba$"))
    'abba$aa'
    """
    return "".join([text[start - 1] for start in starts])


def last_to_first(last: str) -> list[int]:
    """For each row, the row that starts with the very letter in which this one ends.

    The copies of a letter stand in the same order in both columns, so a stable sort finds it.

    >>> last_to_first("abba$aa")
    [1, 5, 6, 2, 0, 3, 4]
    """
    rows: list[int] = np.argsort(np.argsort(_codes(last), kind="stable")).tolist()
    return rows


def invert(last: str) -> str:
    """Row 0 starts with `$`, so it ends in the text's last letter. Each step goes one further back.

    >>> invert("abba$aa")
    'abaaba$'
    """
    step, row, backwards = last_to_first(last), 0, [END]
    for _ in range(len(last) - 1):
        backwards.append(last[row])
        row = step[row]
    return "".join(reversed(backwards))


class Index:
    """Ferragina and Manzini's index, which needs the transform but not the text."""

    def __init__(self, last: str) -> None:
        self.size = len(last)
        self.rows: dict[str, list[int]] = defaultdict(list)
        for row, letter in enumerate(last):
            self.rows[letter].append(row)
        self._smaller: dict[str, int] = {}

    def smaller(self, letter: str) -> int:
        """How many of the text's letters sort before this one: the first row that it starts."""
        if letter not in self._smaller:
            before = (rows for other, rows in self.rows.items() if _code(other) < _code(letter))
            self._smaller[letter] = sum(map(len, before))
        return self._smaller[letter]

    def ranges(self, pattern: str) -> list[tuple[int, int]]:
        """Rows `top` to `bottom` - 1 start with the pattern's last letter, last two, and so on.

        >>> Index("abba$aa").ranges("aba")
        [(1, 5), (5, 7), (3, 5)]
        """
        top, bottom, found = 0, self.size, []
        for letter in reversed(pattern):
            # The letter's rank at a row is how often it ends an earlier row.
            first, rows = self.smaller(letter), self.rows[letter]
            top, bottom = first + bisect_left(rows, top), first + bisect_left(rows, bottom)
            found.append((top, bottom))
        return found

    def count(self, pattern: str) -> int:
        top, bottom = self.ranges(pattern)[-1]
        return bottom - top


def _code(letter: str) -> int:
    return -1 if letter == END else ord(letter)


def _codes(text: str) -> Integers:
    codes = np.frombuffer(text.encode("utf-32-le"), dtype="<u4").astype(np.int64)
    return np.where(codes == ord(END), _code(END), codes)


def _ranks(keys: Integers) -> Integers:
    return np.unique(keys, return_inverse=True)[1].astype(np.int64)
