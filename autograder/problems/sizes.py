"""Check the sizes that an assignment sets, before any time is spent on them."""

import math
import time
import typing
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from biograde.autograder.errors import InputError
from biograde.autograder.problems.hooks import Solver, innermost
from biograde.autograder.problems.rejection import Rejected

MAX_SECONDS = 20
"""Of processor time, to draw one student's data and work out its key."""
_TELLING_SECONDS = 0.3
_USUAL = 3
"""A size within this many times its default is taken on trust."""
_TRIES = 300
_STEEPEST = 4
"""The highest power of the size that is believed, since one timing can be far out."""


def declared_ranges(functions: Iterable[Solver]) -> dict[str, range]:
    """As in `k: Annotated[int, range(0, 13)] = 4`."""
    ranges: dict[str, range] = {}
    for function in functions:
        with suppress(NameError):
            for name, hint in typing.get_type_hints(innermost(function), None, None, True).items():
                for note in getattr(hint, "__metadata__", ()):
                    if isinstance(note, range):
                        ranges[name] = note
    return ranges


def size_trouble(name: str, value: Any, default: Any, allowed: range | None) -> str:
    wanted = type(default)
    is_number = type(value) in (int, float) and math.isfinite(value)
    if (wanted in (int, bool, str) and type(value) is not wanted) or (
        wanted is float and not is_number
    ):
        like = "true or false" if wanted is bool else f"a value like {default!r}"
        return f"{name} must be {like}."
    if allowed and not (type(value) is int and value in allowed):
        return f"{name} must be from {allowed[0]:,} to {allowed[-1]:,}."
    if not allowed and wanted is int and value < 1 <= default:
        return f"{name} must be at least 1."
    return ""


def require_feasible(
    sizes: Mapping[str, Any], defaults: Mapping[str, Any], work: Callable[[dict[str, Any]], object]
) -> None:
    """Do the work at growing sizes, and refuse once its growth shows that it takes too long."""
    large = {
        name: value
        for name, value in sizes.items()
        if type(value) is type(defaults[name]) is int and value > _USUAL * defaults[name] > 0
    }
    if not large:
        return
    growth = max(value / defaults[name] for name, value in large.items())
    # Whole multiples of the default keep whatever it was chosen for, such as whole codons.
    before: tuple[int, float] | None = None
    times, hopeless = 1, 0
    while times < growth:
        tried = {name: min(value, times * defaults[name]) for name, value in large.items()}
        seconds, needed = _one_success(partial(work, {**sizes, **tried}))
        hopeless = hopeless + 1 if needed else 0
        cause = (
            f"At {_listed(tried)}, all {_TRIES} draws failed, for want of {needed}"
            if hopeless > 1
            else ""
        )
        if before and seconds > _TELLING_SECONDS:
            power = min(math.log(seconds / before[1], times / before[0]), _STEEPEST)
            if seconds * (growth / times) ** power > MAX_SECONDS:
                cause = (
                    f"Each student's data takes {seconds:.1f} s at {_listed(tried)}, and would "
                    f"take over {MAX_SECONDS} s"
                )
        if cause:
            raise InputError(f"{_listed(large)} is too large. {cause}. Choose smaller sizes.")
        times, before = math.ceil(times * 1.5), (times, seconds)


def _one_success(attempt: Callable[[], object]) -> tuple[float, str]:
    """The time of the longest attempt; and what was lacking, if very many were all rejected."""
    start, longest, needed = time.process_time(), 1e-6, ""
    for _ in range(_TRIES):
        began = time.process_time()
        try:
            attempt()
            needed = ""
        except Rejected as error:
            needed = str(error)
        except Exception:  # The real draw reports whatever else is wrong.
            needed = ""
        longest = max(longest, time.process_time() - began)
        if not needed or time.process_time() - start > 2:
            return longest, ""
    return longest, needed


def _listed(sizes: Mapping[str, int]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in sizes.items())
