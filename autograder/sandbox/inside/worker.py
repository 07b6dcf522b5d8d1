"""Carry out one job's tasks, in the process that also holds the student's code."""

import builtins
import errno
import os
import signal
from collections.abc import Callable
from functools import partial
from mmap import ACCESS_COPY, mmap
from os import _exit, getpid
from pathlib import Path
from pickle import dumps, loads
from select import select
from sys import getrecursionlimit, setrecursionlimit
from threading import Thread
from time import perf_counter, process_time, sleep
from typing import Any, NoReturn

from msgspec import Raw

from biograde.autograder.answers.plain import OPAQUE, read_variable, to_plain
from biograde.autograder.sandbox.inside import libraries, randomness
from biograde.autograder.sandbox.inside.allowances import within
from biograde.autograder.sandbox.inside.failures import Interrupted, describe
from biograde.autograder.sandbox.inside.interpreter import Interpreter
from biograde.autograder.sandbox.inside.link import Link, encode
from biograde.autograder.sandbox.inside.routines import Watch
from biograde.autograder.sandbox.inside.snapshots import Snapshot, is_blank
from biograde.autograder.sandbox.messages import (
    MB,
    VALUE_BYTES,
    Begin,
    Done,
    Finished,
    Paused,
    Started,
    Stop,
    Task,
    plan,
)
from biograde.autograder.sandbox.protocol import Bind, Read, Run

_NOTICEABLE_SECONDS = 0.005
_TOO_LARGE = encode({OPAQUE: "a value that is too large"})
_BUILTINS = vars(builtins)
_waitid = getattr(os, "waitid", None)


class Worker:
    def __init__(self, link: Link, interpreter: Interpreter, folder: str) -> None:
        """Do all that may fail through no fault of the student's before the first task starts."""
        begin = link.receive()
        assert isinstance(begin, Begin)
        self.limits, self._steps, self._skip = begin.limits, begin.steps, begin.skip
        self._link, self._interpreter, self._folder = link, interpreter, folder
        self._tasks = plan(begin.steps, begin.inputs)
        self._bound = {n: loads(s.values) for n, s in enumerate(begin.steps) if isinstance(s, Bind)}
        self._inputs = begin.examples
        names = {task.name for task in self._tasks} - {""}
        self._room = dict.fromkeys(names, VALUE_BYTES // max(1, len(names)))
        self._readings: dict[str, bytes] = {}
        self._trials: dict[tuple[str, int], Snapshot] = {}
        self._installed: Snapshot | None = None
        self._running: int | None = None
        self._stopped: int | None = None
        self._pid, self._processor_time = getpid(), 0.0
        self._ballast = mmap(-1, 4 * MB, access=ACCESS_COPY)  # makes room to report a MemoryError
        _unpack(begin.files)
        for name in ("HOME", "TMPDIR", "IPYTHONDIR"):
            os.environ[name] = folder
        cells = [step for step in begin.steps if isinstance(step, Run)]
        interpreter.open(cells, folder, begin.files, withheld=begin.withheld)
        self._watch = Watch(begin.barred, folder, withheld=begin.withheld)
        self._allowances = begin.allowances
        randomness.seed()
        self._builtins, self._their_builtins = _BUILTINS.copy(), {}  # type: ignore[var-annotated]

    def work(self) -> NoReturn:
        try:
            signal.signal(signal.SIGINT, self._on_interrupt)
            hidden = [n for n, task in enumerate(self._tasks) if task.kind == "hidden"]
            for number in range(len(self._tasks) - len(hidden)):
                self._carry_out(number)
            self._inputs = self._link.ask(Done()).hidden
            self._installed = None
            for number in hidden:
                self._carry_out(number)
            self._link.ask(Done())
        finally:
            _exit(1)

    def _on_interrupt(self, *_: object) -> None:
        if getpid() != self._pid:
            _exit(1)
        if self._running is None:
            return
        while select([self._link.orders], [], [], 0)[0]:
            if isinstance(order := self._link.receive(), Stop):
                self._stopped = order.task
        if self._stopped == self._running:  # else it was meant for a task that has just ended
            raise Interrupted

    def _carry_out(self, number: int) -> None:
        task = self._tasks[number]
        is_call = task.kind in ("example", "hidden")
        if number in self._skip or (is_call and (task.name, task.version) not in self._trials):
            return
        self._link.send(Started(number))
        began, report = perf_counter(), None
        try:
            try:
                self._running = number
                value = self._call(task) if is_call else self._step(number, task)
            finally:
                self._running = None
            if value is not None:
                report = Finished(Raw(self._within_room(task.name, value)))
        except BaseException as error:
            if isinstance(error, MemoryError) and not self._has_memory():
                self._ballast.close()
            cell = (
                step.cell
                if task.kind == "run" and type(step := self._steps[number]) is Run
                else None
            )
            failure = describe(error, cell, self._folder, hidden=task.kind == "hidden")
            contaminated = failure.cause in ("disk", "processes") or (
                failure.cause in ("memory", "timeout") and not self._has_memory()
            )
            report = Finished(failure=failure, contaminated=contaminated)
        if getpid() != self._pid:  # the student forked, and the copy has come back here
            _exit(0)
        if task.kind == "run" and any(left := self._interpreter.finish()):
            report = report or Finished()
            report.figures, report.departures = left
        if self._watch.called:
            report = report or Finished()
            report.called = list(self._watch.called)
            self._watch.called.clear()
        if report:
            self._link.send(report)
        if (
            (report and report.contaminated)
            or (perf_counter() - began > _NOTICEABLE_SECONDS and self._has_been_busy())
            or (task.kind == "run" and _has_children())
        ):
            self._link.ask(Paused())

    def _step(self, number: int, task: Task) -> bytes | None:
        namespace = self._interpreter.namespace
        if task.kind == "read":
            if task.name in self._inputs:
                return self._read_function(task)
            reading = encode(read_variable(namespace, task.name))
            if reading == b"null" or (task.version and reading == self._readings.get(task.name)):
                return None
            self._readings[task.name] = reading
            return reading
        if isinstance(step := self._steps[number], Run):
            self._as_student(self._interpreter.prepare(step))
        else:
            namespace.update(self._bound[number])
        return None

    def _read_function(self, task: Task) -> bytes | None:
        namespace = self._interpreter.namespace
        if is_blank(namespace.get(task.name)):
            return None
        earlier = self._trials.get((task.name, 0))
        if task.version and earlier and earlier.still_holds():
            return None
        self._trials[task.name, task.version] = Snapshot(task.name, namespace)
        return b"true"

    def _call(self, task: Task) -> bytes:
        if (snapshot := self._trials[task.name, task.version]) is not self._installed:
            snapshot.install()
            self._installed = snapshot

        def prepare() -> Callable[[], Any]:
            arguments = loads(self._inputs[task.name][task.item])
            return partial(self._as_student, snapshot.function, *arguments)

        allowance = self._allowances.get(task.name) if task.kind == "hidden" else None
        return encode(to_plain(within(allowance, task.item, prepare) if allowance else prepare()()))

    def _as_student(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call student code, whose changes to the built-ins must not reach ours."""
        _BUILTINS.update(self._their_builtins)
        try:
            return function(*arguments)
        finally:
            ours = self._builtins
            try:
                changed = ours != _BUILTINS
            except:  # noqa: E722 - even `Exception` may be gone
                changed = True
            if changed:
                theirs = _BUILTINS.copy()
                _BUILTINS.update(ours)
                self._their_builtins = {k: v for k, v in theirs.items() if ours.get(k, v) is not v}
            if getrecursionlimit() < 1000:
                setrecursionlimit(1000)

    def _within_room(self, name: str, value: bytes) -> bytes:
        if len(value) > self._room[name]:
            return _TOO_LARGE
        self._room[name] -= len(value)
        return value

    def _has_been_busy(self) -> bool:
        before, self._processor_time = self._processor_time, process_time()
        return self._processor_time - before > _NOTICEABLE_SECONDS

    def _has_memory(self) -> bool:
        try:
            mmap(-1, self.limits.memory_mb * MB // 2, access=ACCESS_COPY).close()
        except (OSError, MemoryError):
            return False
        return True


def _has_children() -> bool:
    try:
        if _waitid:
            _waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return _waitid is not None


def _unpack(files: dict[str, bytes]) -> None:
    for name, data in files.items():
        path = Path(name)
        if path.anchor or ".." in path.parts:
            continue
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        except (OSError, ValueError) as error:
            # A name that no file can have is the student's doing; a failing disk is not.
            if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EIO):
                raise


def rehearse() -> None:
    """Fill, in the server, the caches that every worker would otherwise fill for itself."""
    namespace: dict[str, Any] = {}
    exec("import numpy as np\ndata = [np.eye(2)]\ndef f(): return [d for d in data]", namespace)
    array = namespace["data"][0]
    sample = {"a": [array, array[0, 0], array.argmax(), (1, 0.5, "a", {1}, True)]}
    for _ in range(10):
        encode(Finished(Raw(encode(to_plain(loads(dumps(sample)))))))
        Snapshot("f", namespace).still_holds()
        plan([Run(1, ""), Read("f")], {"f": (1, 1)})


def _end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        sleep(1)
    _exit(1)


def work_unconfined(wanted: str) -> NoReturn:
    """Run a trusted job, with orders on standard input and reports on standard output."""
    link = Link(os.dup(0), os.dup(1))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    Thread(target=_end_with_parent, args=[os.getppid()], daemon=True).start()
    interpreter = Interpreter()
    libraries.load(wanted, interpreter)
    libraries.forget_package()
    Worker(link, interpreter, str(Path.cwd())).work()
