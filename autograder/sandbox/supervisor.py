"""See one job through: enforce its limits, and start afresh after a task that kills its worker."""

import errno
import shutil
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import closing

from msgspec.structs import replace

from biograde.autograder.sandbox.child import START_SECONDS, Child, Lost
from biograde.autograder.sandbox.ledger import Garbled, Ledger
from biograde.autograder.sandbox.messages import MB, Begin, Proceed, Stop, frame
from biograde.autograder.sandbox.meter import TICK, Meter
from biograde.autograder.sandbox.protocol import Cause, Job, Outcome, Run, SandboxFault
from biograde.autograder.sandbox.unaided import also_unaided

MAX_WORKERS = 100
MAX_LOSSES = 8
STOPS_PER_TRIAL = 3
"""A function that has to be stopped this often is not called again."""
GRACE_SECONDS = 0.5
"""How long a task may take to give way to an interrupt."""
_OUTSIDE_SIGNALS = (-1, -2, -3, -9, -15)
_DISK = -2
_DISK_FULL = tuple(f"OSError: [Errno {code}]" for code in (errno.ENOSPC, errno.EDQUOT))


class _Doubt(Exception):
    """This looks like the machine's doing. If it happens three times, it is the submission's."""


def supervise(job: Job, start: Callable[[], Child]) -> Outcome:
    return also_unaided(job, lambda each: _see_through(each, start))


def _see_through(job: Job, start: Callable[[], Child]) -> Outcome:
    doubts: Counter[int] = Counter()
    supervisor = _Supervisor(job, doubts)
    losses = 0
    for _ in range(MAX_WORKERS):
        total_before = supervisor.total
        try:
            with closing(start()) as child:
                if supervisor.attempt(child):
                    break
        except _Doubt as doubt:
            if doubt.args == (_DISK,):  # results that stand may be wrong
                supervisor = _Supervisor(job, doubts)
            elif doubts.total() < 3:  # more refunds would let a submission buy time
                supervisor.total = total_before
        except (Lost, OSError) as error:
            supervisor.total = total_before
            if (losses := losses + 1) == MAX_LOSSES:
                raise SandboxFault(f"the sandbox cannot run submissions: {error}") from error
    else:
        supervisor.ledger.abandon("crash")
    return supervisor.ledger.outcome()


class _Supervisor:
    def __init__(self, job: Job, doubts: Counter[int]) -> None:
        self.job, self.limits = job, job.limits
        self.ledger = Ledger(job)
        self.skip: set[int] = set()
        self.stopped: dict[int, Cause] = {}
        self.doubts = doubts
        self.total = 0.0
        self.spent: defaultdict[object, float] = defaultdict(float)
        """Seconds by task, and by trial."""

    def attempt(self, child: Child) -> bool:
        """Run what is left of the job on this worker. Return whether the job is over."""
        _require_room(child, self.limits.disk_mb * MB)
        self.ledger.restart()
        self.spent.clear()
        child.send(self._begin())
        lost = self._watch(child)
        if lost is None or lost[1] != "disk":
            _require_room(child, MB)
        self._record_stops()
        if lost is None:
            self._doubt_full_disk()
            return True
        self._drop(*lost)
        if self.total < self.limits.total_seconds:
            return False
        self.ledger.abandon("timeout")
        return True

    def _begin(self) -> bytes:
        job, ledger = self.job, self.ledger
        answered = {n for n in ledger.results if ledger.tasks[n].kind in ("example", "hidden")}
        examples = {name: calls.examples for name, calls in job.functions.items()}
        skip = self.skip | answered
        begin = Begin(job.steps, ledger.inputs, examples, job.files, job.limits, skip)
        begin.allowances = {n: c.allowance for n, c in job.functions.items() if c.allowance}
        begin.barred, begin.withheld = ledger.barred, job.withheld
        try:
            return frame(begin)
        except UnicodeEncodeError:  # JSON and file names can hold halves of characters
            begin.files = {_whole(name): data for name, data in job.files.items()}
            begin.steps = [
                replace(s, source=_whole(s.source)) if isinstance(s, Run) else s for s in job.steps
            ]
            return frame(begin)

    def _watch(self, child: Child) -> tuple[int, Cause] | None:
        """Follow the worker to the job's end, or return the task that it cannot survive."""
        ledger, meter = self.ledger, Meter(child, self.limits)
        deadline = time.monotonic() + START_SECONDS
        given = sum(map(len, self.job.files.values()))
        task, printed_before, revealed, grace = -1, 0, False, GRACE_SECONDS
        parent = -1  # the latest task to have started processes that are still running
        while True:
            try:
                ledger.feed(child.receive(max(0, meter.sampled_at + TICK - time.monotonic())))
            except Garbled:
                return ledger.current, "crash"
            if ledger.phase == 2:
                return None
            if ledger.contaminated:
                result = ledger.results.get(ledger.current)
                cause = result.failure.cause if result and result.failure else "memory"
                return ledger.current, self.stopped.get(ledger.current, cause)
            if child.status is not None:
                return ledger.current, self._cause_of_death(child.status)
            if ledger.phase == 1 and not revealed:
                self._record_stops()
                revealed = ledger.revealed = True
                child.send(frame(Proceed({n: c.hidden for n, c in self.job.functions.items()})))
            if ledger.current != task:
                task, printed_before, grace = ledger.current, child.printed, GRACE_SECONDS
            if child.printed - printed_before > self.limits.output_mb * MB:
                printed_before = child.printed
                self._stop(child, task, "output")
            if not ledger.paused and time.monotonic() < meter.sampled_at + TICK:
                continue

            had = meter.process_count
            seconds = meter.sample(paused=ledger.paused)
            if task < 0:  # no student code has run
                if time.monotonic() > deadline:
                    raise SandboxFault("a worker did not start")
                continue
            if meter.process_count > had or meter.process_count <= 1 or parent < 0:
                parent = task
            if excess := meter.excess(given):
                return task if excess == "disk" else parent, excess
            _require_room(child, MB)
            self.total += seconds
            if self.total >= self.limits.total_seconds:
                return task, "timeout"
            overdue = self._charge(task, seconds)
            if ledger.paused:
                ledger.paused = False
                child.send(frame(Proceed()))
            elif overdue:
                if (grace := grace - min(seconds, 2 * TICK)) < 0 or self._has_failed_often(task):
                    return task, self.stopped.get(task, "timeout")
                self._stop(child, task, "timeout")

    def _charge(self, task: int, seconds: float) -> bool:
        """Add to a task's time, and return whether it is over its allowance."""
        kind, name, version, _ = self.ledger.tasks[task]
        allowance = self.limits.cell_seconds
        self.spent[task] += seconds
        if kind in ("example", "hidden"):
            self.spent[name, version] += seconds
            if own := self.job.functions[name].allowance:
                allowance += sum(own.seconds)
            # After one input has hung, the others still get a moment each.
            others = self.spent[name, version] - self.spent[task]
            allowance = max(allowance - others, allowance / 20, 2 * TICK)
        if task < self.ledger.settled and task in self.stopped:
            allowance /= 10  # a replay, of use only for what the cell did before it hung
        elif self.stopped:  # leave time for what follows, however many cells hang
            left = self.limits.total_seconds - self.total + self.spent[task]
            allowance = min(allowance, left / 3)
        return self.spent[task] > allowance

    def _stop(self, child: Child, task: int, cause: Cause) -> None:
        if task < 0:
            return
        if task >= self.ledger.settled:
            self.stopped.setdefault(task, cause)
        child.send(frame(Stop(task)))
        child.interrupt()

    def _record_stops(self) -> None:
        for task, cause in self.stopped.items():
            self.ledger.fail(task, cause)

    def _cause_of_death(self, status: int) -> Cause:
        task = self.ledger.current
        if task < 0:
            raise Lost(f"a worker ended with status {status} before it ran anything")
        if status in _OUTSIDE_SIGNALS and task not in self.stopped:
            self._doubt(task)
        return self.stopped.get(task, "crash")

    def _doubt(self, task: int) -> None:
        self.doubts[task] += 1
        if self.doubts[task] < 3:
            raise _Doubt(task)

    def _doubt_full_disk(self) -> None:
        for result in self.ledger.results.values():
            if result.failure and result.failure.message.startswith(_DISK_FULL):
                self._doubt(_DISK)

    def _trial(self, task: int) -> list[int]:
        """The calls of the same definition as this task, if it is a call."""
        tasks, calls = self.ledger.tasks, ("example", "hidden")
        if tasks[task].kind not in calls:
            return []
        return [n for n, t in enumerate(tasks) if t.kind in calls and t[1:3] == tasks[task][1:3]]

    def _has_failed_often(self, task: int) -> bool:
        stops = {task, *self.stopped, *self.skip}.intersection(self._trial(task))
        return len(stops) >= STOPS_PER_TRIAL

    def _drop(self, task: int, cause: Cause) -> None:
        if task < 0:
            raise Lost("a worker failed before it ran anything")
        self.skip.add(task)
        self.ledger.fail(task, cause)
        if self._has_failed_often(task):
            for later in self._trial(task):
                if later not in self.ledger.results:
                    self.skip.add(later)
                    self.ledger.fail(later, cause)


def _whole(text: str) -> str:
    return text.encode(errors="replace").decode()


def _require_room(child: Child, size: int) -> None:
    if shutil.disk_usage(child.folder.parent).free < size:
        folder = child.folder.parent.parent
        raise SandboxFault(f"the disk that holds {folder} is full: it needs {size // MB} MB free")
