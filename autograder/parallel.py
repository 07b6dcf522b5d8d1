"""Work through many items, on every core when there are enough of them."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")
BATCH = 25
_work: Callable[[Any], Any]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_batches(work: Callable[[Sequence[T]], R], items: Sequence[T]) -> Iterator[R]:
    """Workers are forked, so `work` may be a closure. It must not use the gradebook."""
    batches = [items[start : start + BATCH] for start in range(0, len(items), BATCH)]
    if len(batches) < 3 or cores() == 1 or sys.platform != "linux":
        yield from map(work, batches)
        return
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(min(cores(), len(batches)), context, _adopt, (work, os.getpid()))
    try:
        yield from pool.map(_do, batches)
    finally:
        pool.shutdown(cancel_futures=True)


def _adopt(work: Callable[[Any], Any], parent: int) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def leave_with_parent() -> None:
        # An orphan would hold the course's lock for ever.
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()


def _do(batch: Sequence[Any]) -> Any:
    return _work(batch)
