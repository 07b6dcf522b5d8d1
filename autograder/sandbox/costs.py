"""Measure a call's cost, in the same way for the reference and for a student's function."""

import tracemalloc
from collections.abc import Callable
from time import thread_time
from typing import Any


def seconds_of(call: Callable[[], object]) -> float:
    """Processor time, which a busy machine changes little."""
    began = thread_time()
    call()
    return thread_time() - began


def with_peak(call: Callable[[], Any]) -> tuple[Any, int]:
    """The result, and the most bytes that the call held at once. numpy's arrays count."""
    tracemalloc.start()
    try:
        return call(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def yardstick() -> float:
    """How long a fixed piece of work takes here."""
    return min(seconds_of(lambda: sum(n * n % 7 for n in range(50_000))) for _ in range(3))
