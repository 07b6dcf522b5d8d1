"""What passes between the supervisor and one worker.

Orders go in as length-prefixed MessagePack. Reports come back as lines of JSON, and student code
can forge any of them. Both sides name a task by its place in the plan.
"""

from typing import Literal, NamedTuple

from msgspec import Raw, Struct, msgpack

from biograde.autograder.sandbox.protocol import (
    Allowance,
    Bind,
    Departure,
    Failure,
    Limits,
    Read,
    Run,
)

MB = 2**20
VALUE_BYTES = 16 * MB
"""For all of a submission's answers, in equal shares by name."""
MESSAGE_LENGTH = 500
THREADS_PER_PROCESS = 8
NOTHING = Raw(b"null")


class Task(NamedTuple):
    kind: Literal["bind", "run", "read", "example", "hidden"]
    name: str = ""
    version: int = 0
    """0 where the question ends, 1 at the notebook's end."""
    item: int = 0
    """Which input of a function."""


def plan(steps: list[Bind | Run | Read], inputs: dict[str, tuple[int, int]]) -> list[Task]:
    """List the steps, the final readings, the example calls and the hidden calls, in this order."""
    bind, run = Task("bind"), Task("run")
    tasks = [
        Task("read", step.name) if isinstance(step, Read) else run if type(step) is Run else bind
        for step in steps
    ]
    tasks += [Task("read", name, 1) for name in dict.fromkeys(t.name for t in tasks if t.name)]
    for phase, kind in enumerate(_CALLS):
        for name, counts in inputs.items():
            tasks += [Task(kind, name, v, i) for v in (0, 1) for i in range(counts[phase])]
    return tasks


_CALLS: tuple[Literal["example", "hidden"], ...] = ("example", "hidden")


class Begin(Struct, tag=True):
    """The job, less its hidden inputs."""

    steps: list[Bind | Run | Read]
    inputs: dict[str, tuple[int, int]]
    """How many examples and hidden inputs each function has."""
    examples: dict[str, list[bytes]]
    files: dict[str, bytes]
    limits: Limits
    skip: set[int]
    allowances: dict[str, Allowance] = {}
    barred: set[str] = set()
    withheld: bool = False


class Stop(Struct, tag=True):
    """Interrupt this task, if it is still running. A signal follows."""

    task: int


class Proceed(Struct, tag=True):
    """The answer to `Paused`, and with the hidden inputs to `Done`."""

    hidden: dict[str, list[bytes]] = {}


def frame(order: Begin | Stop | Proceed) -> bytes:
    body = msgpack.encode(order)
    return len(body).to_bytes(8) + body


class Started(Struct, tag="s", array_like=True):
    task: int


class Finished(Struct, tag="f", array_like=True):
    """What the current task gave. For the reading of a function, whether it is to be tried."""

    value: Raw = NOTHING
    failure: Failure | None = None
    contaminated: bool = False
    """The task has used up something that later tasks need, so they must start afresh."""
    figures: list[bytes] = []
    departures: list[Departure] = []
    called: list[str] = []
    """Barred routines."""


class Paused(Struct, tag="p", array_like=True):
    """The task did enough to pass a cap. Measuring now keeps the blame off the next one."""


class Done(Struct, tag="d", array_like=True):
    """The end of the visible tasks, then of the hidden ones."""


Report = Started | Finished | Paused | Done
