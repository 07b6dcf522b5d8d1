"""A path of hidden states along a sequence."""

from collections.abc import Sequence

from biograde.autograder.figures.figure import Figure

MAX_LETTERS = 600
_PER_LINE = 20


def state_path(sequence: str, path: str, states: Sequence[str], caption: str) -> Figure | None:
    """One lane a state, named by one letter. None if it is too long or the path does not fit."""
    if not 0 < len(sequence) == len(path) <= MAX_LETTERS or not set(path) <= set(states):
        return None
    steps = [(letter, states.index(state)) for letter, state in zip(sequence, path, strict=True)]
    lines = [(at + 1, steps[at : at + _PER_LINE]) for at in range(0, len(steps), _PER_LINE)]
    return Figure("state_path.svg", caption, {"lines": lines, "states": list(states)})
