"""What an author may demand of how an answer is found, beyond its being right."""

import pkgutil
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import filterfalse, groupby

from biograde.autograder.problems.blame import AuthorError

SPARE_KB, LEAST_SPARE_KB = 1024, 64
_WATCHED_AS = {"Bio.pairwise2.align": "Bio.pairwise2.align.alignment_function.__call__"}
"""Its routines are made on demand, so what they all call is watched. The module is deprecated, and
it is no fault if it has gone."""
_KNOWN_AS = {watched: name for name, watched in _WATCHED_AS.items()}


@dataclass(frozen=True)
class Restrictions:
    without: tuple[str, ...] = ()
    """Library routines, by their dotted names."""
    time: float | None = None
    memory: float | None = None
    """Like the time, as a multiple of what the solution itself takes on the same input."""
    spare_kb: int = SPARE_KB
    """The memory that each call gets besides, so that a small input does not turn on noise."""

    @classmethod
    def of(
        cls,
        without: str | Iterable[str],
        time: float | None = None,
        memory: float | None = None,
        spare_kb: int = SPARE_KB,
    ) -> "Restrictions":
        for name, factor in (("time", time), ("memory", memory)):
            if factor is not None and not factor >= 2:
                raise AuthorError(
                    f"{name} is a multiple of the solution's own, and must be at least 2. Try 20."
                )
        if not isinstance(spare_kb, int) or spare_kb < LEAST_SPARE_KB:
            raise AuthorError(f"spare_kb must be a whole number, at least {LEAST_SPARE_KB}.")
        names = [without] if isinstance(without, str) else list(without)
        if not all(isinstance(name, str) for name in names):
            raise AuthorError('without takes full names in quotes, such as "numpy.argsort"')
        full = (_WATCHED_AS.get(n, n) if "." in n else f"builtins.{n}" for n in names)
        return cls(tuple(full), time, memory, spare_kb)

    def check(self, part: str, place: str) -> None:
        """Raise AuthorError for a routine that does not exist. This imports its library."""
        for name in filterfalse(_KNOWN_AS.__contains__, self.without):
            try:
                found = pkgutil.resolve_name(name)
            except (ImportError, AttributeError, ValueError):
                found = None
            if not callable(found):
                raise AuthorError(
                    f"the part {part} bars {name}, which is no function or class here. "
                    'Give its full name, such as "scipy.cluster.hierarchy.linkage".',
                    place,
                )

    def in_words(self) -> str:
        """For the prompt, as Markdown."""
        limits = [
            f"{factor:g} times the {what}"
            for what, factor in (("processor time", self.time), ("memory", self.memory))
            if factor
        ]
        sentences = []
        if limits:
            sentences.append(
                f"On each hidden input, your function may use {' and '.join(limits)} "
                "that our solution does."
            )
        if self.without:
            sentences.append(
                f"Your answer may not come from {named(self.without)}. "
                "You may call such a routine to check your own result."
            )
        return " ".join(sentences)


def named(routines: Iterable[str]) -> str:
    typed = (_KNOWN_AS.get(name, name) for name in routines)
    groups = groupby((name.rpartition(".") for name in typed), key=lambda parts: parts[0])
    return ", or ".join(
        ", ".join(f"`{name}`" for *_, name in names) + f" of `{owner}`" * (owner != "builtins")
        for owner, names in groups
    )
