"""Keep a runner busy with many jobs, and hand their outcomes over in bouts."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Generic, NamedTuple, TypeVar

from biograde.autograder.disk import MB
from biograde.autograder.sandbox.protocol import Job, Outcome, Runner, SandboxFault

T = TypeVar("T")
WAITING_JOBS = 80
"""For each slot. No slot is then idle while the caller works, and bouts keep caches warm."""
WAITING_BYTES = 50 * MB
MAX_WAIT_SECONDS = 0.5
"""No outcome is held back for longer, so a crash loses little."""


class Queued(NamedTuple, Generic[T]):
    owner: T
    job: Job
    size: int
    """Roughly, the bytes that it holds."""


def run_all(
    runner: Runner, jobs: Iterable[Queued[T]]
) -> Iterator[list[tuple[T, Outcome | SandboxFault]]]:
    running: dict[Future[Outcome | SandboxFault], Queued[T]] = {}

    def run(job: Job) -> Outcome | SandboxFault:
        try:
            return runner.run(job)
        except SandboxFault as fault:
            return fault

    def is_full() -> bool:
        if len(running) <= runner.slots:
            return False
        heavy = sum(queued.size for queued in running.values()) > WAITING_BYTES
        return heavy or len(running) >= WAITING_JOBS * runner.slots

    def finished() -> list[tuple[T, Outcome | SandboxFault]]:
        wait(list(running)[: max(1, len(running) // 3)], MAX_WAIT_SECONDS)
        done = [future for future in running if future.done()]
        return [(running.pop(future).owner, future.result()) for future in done]

    pool = ThreadPoolExecutor(runner.slots)
    try:
        for queued in jobs:
            running[pool.submit(run, queued.job)] = queued
            while is_full():
                yield finished()
        while running:
            yield finished()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
