"""Read a worker's reports, trusting none of them, and build the outcome."""

import builtins
import re
from collections import Counter

import msgspec

from biograde.autograder.answers.plain import OPAQUE, to_plain
from biograde.autograder.sandbox.messages import (
    MB,
    MESSAGE_LENGTH,
    VALUE_BYTES,
    Done,
    Finished,
    Report,
    Started,
    plan,
)
from biograde.autograder.sandbox.protocol import (
    FIGURE_BYTES,
    MAX_FIGURES,
    Cause,
    Departure,
    Failure,
    Job,
    Outcome,
    Result,
    Run,
    Trial,
)

CAUSES: dict[Cause, str] = {
    "error": "Exception",
    "timeout": "It ran out of time.",
    "crash": "Python stopped or crashed.",
    "memory": "It used too much memory.",
    "output": "It printed too much.",
    "disk": "It wrote too much to disk.",
    "processes": "It started too many processes or threads.",
    "slow": "It is too slow for this part's limit.",
    "bulky": "It uses too much memory for this part's limit.",
}
_EXCEPTIONS = {
    name
    for name, value in vars(builtins).items()
    if isinstance(value, type) and issubclass(value, BaseException)
}
_CONTROL_CODES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_decode_reports = msgspec.json.Decoder(Report).decode
_BLANK = Result()
_PNG = b"\x89PNG\r\n\x1a\n"
_MAX_DEPARTURES = 100
_FIGURES_IN_BASE_64 = MAX_FIGURES * FIGURE_BYTES * 4 // 3
_LONGEST_REPORT = max(VALUE_BYTES, _FIGURES_IN_BASE_64) + MB


class Garbled(Exception):
    """No intact worker sends this."""


class Ledger:
    """The results of one job, over all of the workers that it takes.

    A task's first result stands. So once the hidden inputs are out, nothing can change what the
    student is shown.
    """

    def __init__(self, job: Job) -> None:
        self.job = job
        self.inputs = {
            name: (len(calls.examples), len(calls.hidden)) for name, calls in job.functions.items()
        }
        self.tasks = plan(job.steps, self.inputs)
        self.first_hidden = len(self.tasks) - 2 * sum(n for _, n in self.inputs.values())
        self.results: dict[int, Result] = {}
        self.settled = 0
        """Tasks before this one have their result. A later worker only replays them."""
        self.revealed = False
        """Whether a worker has been given the hidden inputs."""
        self._share = VALUE_BYTES // max(1, len({task.name for task in self.tasks} - {""}))
        self._stored: Counter[str] = Counter()
        self._figures: dict[str, list[bytes]] = {
            step.figures_for: [] for step in job.steps if isinstance(step, Run) and step.figures_for
        }
        self._departures: list[Departure] = []
        self.barred = {routine for routines in job.barred.values() for routine in routines}
        self._called: set[str] = set()
        self.restart()

    def restart(self) -> None:
        """Expect the reports of a new worker."""
        self.current = -1
        self.phase = 0
        """0 for the visible tasks, 1 for the hidden ones, 2 when all are done."""
        self.paused = False
        self.contaminated = False
        self._partial = bytearray()
        self._bytes_left = VALUE_BYTES + MB + 4096 * len(self.tasks)
        self._bytes_left += len(self._figures) * _FIGURES_IN_BASE_64
        self._reports_left = 3 * len(self.tasks) + 2

    def feed(self, data: bytes) -> None:
        """Take the next bytes from the worker."""
        self._bytes_left -= len(data)
        if self._bytes_left < 0 or len(self._partial) > _LONGEST_REPORT:
            raise Garbled
        self._partial += data
        if b"\n" not in data:
            return
        *lines, self._partial = self._partial.split(b"\n", self._reports_left + 1)
        for line in lines:
            self._reports_left -= 1
            if self._reports_left < 0 or self.phase == 2:
                raise Garbled
            try:
                self._take(_decode_reports(line))
            except (ValueError, RecursionError) as error:
                raise Garbled from error

    def _take(self, report: Report) -> None:
        start, end = (self.first_hidden, len(self.tasks)) if self.phase else (0, self.first_hidden)
        if isinstance(report, Started):
            if not max(start, self.current + 1) <= report.task < end:
                raise Garbled
            self.current = report.task
            self.settled = max(self.settled, report.task)
        elif isinstance(report, Finished):
            if self.current < start:
                raise Garbled
            self.contaminated = report.contaminated
            self._called |= self.barred.intersection(report.called)
            if self.current >= self.settled and self.current not in self.results:
                failure = report.failure and self._checked(report.failure)
                value = None if failure else self._value(report.value)
                self.results[self.current] = Result(value, failure)
                if self.tasks[self.current].kind == "run":
                    self._keep_from_cell(report)
        elif isinstance(report, Done):
            self.settled = max(self.settled, end)
            self.phase += 1
        else:
            self.paused = True

    def _keep_from_cell(self, report: Finished) -> None:
        step = self.job.steps[self.current]
        assert isinstance(step, Run)
        if (kept := self._figures.get(step.figures_for)) is not None:
            sound = (f for f in report.figures if f.startswith(_PNG) and len(f) <= FIGURE_BYTES)
            kept[:] = [*kept, *sound][:MAX_FIGURES]
        for departure in report.departures[: _MAX_DEPARTURES - len(self._departures)]:
            name = departure.name if _is_name(departure.name) else ""
            self._departures.append(Departure(departure.kind, name, step.cell))

    def _value(self, raw: msgspec.Raw) -> object:
        name = self.tasks[self.current].name
        if not name:
            return None
        if self._stored[name] + len(raw) > self._share:
            return {OPAQUE: "a value that is too large"}
        self._stored[name] += len(raw)
        return to_plain(msgspec.json.decode(raw))

    def _checked(self, failure: Failure) -> Failure:
        cell, line, library = self._cell(self.current), failure.line, failure.missing_library
        cell = failure.cell if cell is None else cell
        source = next(
            (s.source for s in self.job.steps if isinstance(s, Run) and s.cell == cell), None
        )
        if source is None:
            cell = line = None
        elif line is not None and not 1 <= line <= source.count("\n") + 1:
            line = None
        message = _CONTROL_CODES.sub("", failure.message[:MESSAGE_LENGTH])
        if self.tasks[self.current].kind == "hidden":
            known = failure.cause == "error" and message in _EXCEPTIONS
            message, library = message if known else "", None
        if library is not None and not _is_name(library):
            library = None
        return Failure(failure.cause, message or CAUSES[failure.cause], cell, line, library)

    def _cell(self, task: int) -> int | None:
        step = self.job.steps[task] if task < len(self.job.steps) else None
        return step.cell if isinstance(step, Run) else None

    def fail(self, task: int, cause: Cause) -> None:
        """Record what the supervisor saw, keeping the line if the worker has named one."""
        if self.revealed and task < self.first_hidden:
            return
        known = self.results.get(task, _BLANK).failure
        cell, line = (known.cell, known.line) if known else (self._cell(task), None)
        self.results[task] = Result(failure=Failure(cause, CAUSES[cause], cell, line))

    def abandon(self, cause: Cause) -> None:
        """Give up on the tasks that have not run."""
        for task in range(self.settled, len(self.tasks)):
            if task not in self.results and self.tasks[task].kind != "read":
                message = f"Not run, because of an earlier failure. {CAUSES[cause]}"
                self.results[task] = Result(failure=Failure(cause, message, self._cell(task)))

    def outcome(self) -> Outcome:
        readings: dict[str, dict[int, object]] = {}
        trials: dict[str, dict[int, Trial]] = {}
        failures = []
        lost = Result(failure=Failure("crash", CAUSES["crash"]))
        for number, (kind, name, version, _) in enumerate(self.tasks):
            result = self.results.get(number)
            if kind in ("example", "hidden"):
                if name in trials and (trial := trials[name].get(version)):
                    (trial.hidden if kind == "hidden" else trial.examples).append(result or lost)
            elif result is None:
                continue
            elif kind == "run" and result.failure:
                failures.append(result.failure)
            elif kind == "read" and name in self.inputs:
                if result.value:
                    trials.setdefault(name, {})[version] = Trial([], [])
            elif kind == "read" and result != _BLANK:
                value = {OPAQUE: "a value that cannot be read"} if result.failure else result.value
                readings.setdefault(name, {})[version] = value
        return Outcome(
            {name: list(found.values()) for name, found in readings.items()},
            {name: list(found.values()) for name, found in trials.items()},
            failures,
            {question: kept for question, kept in self._figures.items() if kept},
            self._departures,
            sorted(self._called),
        )


def _is_name(text: str) -> bool:
    return text.isidentifier() and len(text) <= 60
