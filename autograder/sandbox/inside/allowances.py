"""Hold one call of a student's function to its own limits on time and memory."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from time import process_time
from tracemalloc import get_traced_memory
from typing import Any

from biograde.autograder.sandbox.costs import with_peak, yardstick
from biograde.autograder.sandbox.inside.failures import Exceeded
from biograde.autograder.sandbox.protocol import Allowance

_LOOK_EVERY = 0.02
_our_yardstick = cache(yardstick)


def within(allowance: Allowance, item: int, prepare: Callable[[], Callable[[], Any]]) -> Any:
    """Tracing memory slows a call, so with both limits it is made twice, on fresh arguments."""
    result = None
    if allowance.seconds:
        slower = max(1, _our_yardstick() / allowance.yardstick) if allowance.yardstick else 1
        call = prepare()
        deadline = process_time() + allowance.seconds[item] * slower
        with _stopped_if(lambda: process_time() > deadline, Exceeded("slow")):
            result = call()
    if allowance.peak_bytes:
        call, room = prepare(), allowance.peak_bytes[item]
        with _stopped_if(lambda: get_traced_memory()[1] > room, Exceeded("bulky")):
            result, peak = with_peak(call)
        if peak > room:
            raise Exceeded("bulky")
    return result


@contextmanager
def _stopped_if(is_over: Callable[[], bool], error: Exceeded) -> Iterator[None]:
    def look(*_: object) -> None:
        if is_over():
            raise error

    if has_timer := hasattr(signal, "setitimer"):
        signal.signal(signal.SIGPROF, look)
        signal.setitimer(signal.ITIMER_PROF, _LOOK_EVERY, _LOOK_EVERY)
    try:
        yield
    finally:
        if has_timer:
            signal.setitimer(signal.ITIMER_PROF, 0)
    look()
