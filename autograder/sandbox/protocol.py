"""What the grader asks of the sandbox, and what comes back.

A job goes from the trusted side to the untrusted one, so it may hold pickles. An outcome goes
the other way, so it is plain data. Outcomes are stored in the gradebook.
"""

from typing import Any, Literal, Protocol

from msgspec import Struct

MAX_FIGURES = 6
"""For each question."""
FIGURE_BYTES = 2 * 2**20


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """Caps on one submission, shared by all of its processes."""

    cell_seconds: float = 10
    """Processor time for one cell, or for all calls of one function."""
    total_seconds: float = 120
    memory_mb: int = 1024
    processes: int = 32
    disk_mb: int = 100
    output_mb: int = 10
    """For each cell or call, so that one flood costs no other."""


class Bind(Struct, frozen=True, tag=True):
    """Define variables."""

    values: bytes
    """A pickled dict of name to value."""


class Issued(Struct, frozen=True):
    """The data that an edited cell defines. Changed values are put back from it."""

    values: bytes
    """A pickled dict of name to value."""
    source: str
    """How the handout defined them."""


class Run(Struct, frozen=True, tag=True):
    """Run a cell."""

    cell: int
    """The cell's place in the notebook, from 1."""
    source: str
    issued: Issued | None = None
    figures_for: str = ""
    """The question for which the cell's figures are kept."""
    count: int = 0
    """Its number in `In` and `Out` after "Run All". Without one, it follows the cell before."""


class Read(Struct, frozen=True, tag=True):
    """The question on this variable or function ends here."""

    name: str


class Allowance(Struct, frozen=True):
    """What each hidden call of a function may cost. An empty list sets no limit."""

    seconds: list[float] = []
    peak_bytes: list[int] = []
    yardstick: float = 0
    """What `yardstick()` gave on the machine that the seconds are meant for."""


class Calls(Struct, frozen=True):
    """Inputs to one function, each a pickled tuple of arguments. No two calls share an object."""

    examples: list[bytes]
    hidden: list[bytes]
    allowance: Allowance | None = None


class Job(Struct, frozen=True):
    steps: list[Bind | Run | Read]
    functions: dict[str, Calls] = {}
    """A name that is read and not listed here is a variable."""
    files: dict[str, bytes] = {}
    """Files handed in beside the notebook, by relative path."""
    limits: Limits = Limits()
    barred: dict[str, tuple[str, ...]] = {}
    """For a name that is read, the library routines that it may not rest on, by dotted name."""
    withheld: bool = False
    """The barred routines give nothing, and statements that need their results are skipped."""


Cause = Literal[
    "error", "timeout", "crash", "memory", "output", "disk", "processes", "slow", "bulky"
]
"""The last two are calls that passed their own `Allowance`."""


class Failure(Struct, frozen=True, omit_defaults=True):
    cause: Cause
    message: str
    """For the student, such as `ZeroDivisionError: division by zero`."""
    cell: int | None = None
    """The cell that was being run; for a call, the cell that holds `line`."""
    line: int | None = None
    """The line within that cell, from 1."""
    missing_library: str | None = None


DepartureKind = Literal[
    "changed data",
    "unread data",
    "given early",
    "other folder",
    "install",
    "input",
    "debugger",
    "network",
    "colab",
    "timeit",
    "many figures",
    "large figure",
    "broken figure",
]


class Departure(Struct, frozen=True, omit_defaults=True):
    """Something went otherwise than in Jupyter, and the student is to be told."""

    kind: DepartureKind
    name: str = ""
    cell: int | None = None


class Result(Struct, frozen=True, omit_defaults=True):
    """What one call returned, as `to_plain` gives it, or why it did not return."""

    value: Any = None
    failure: Failure | None = None


class Trial(Struct, frozen=True):
    """One definition of a function, called on every input: one result an input, in order.

    Hidden results are never shown to a student, and their failures hold no text of the student's.
    """

    examples: list[Result]
    hidden: list[Result]


class Unaided(Struct, frozen=True):
    """What one name came to without the barred routines that the notebook had called."""

    routines: list[str]
    values: list[Any]
    trials: list[Trial]


class Outcome(Struct, frozen=True):
    values: dict[str, list[Any]] = {}
    """Each variable where its question ends, then at the notebook's end if that differs.

    An undefined name, `...` and None give no entry.
    """
    trials: dict[str, list[Trial]] = {}
    """Likewise for functions. An undefined name or an empty body gives no entry."""
    failures: list[Failure] = []
    """The cells that failed or were not run, in order."""
    figures: dict[str, list[bytes]] = {}
    """For each question that asked for them, the figures that its cells drew, as PNG."""
    departures: list[Departure] = []
    called: list[str] = []
    """The barred routines that were called, for whatever purpose."""
    unaided: dict[str, Unaided] = {}


class SandboxFault(Exception):
    """The sandbox failed, not the submission. This goes to staff and is never a zero."""


class Runner(Protocol):
    @property
    def slots(self) -> int:
        """How many jobs can run at once."""

    def run(self, job: Job) -> Outcome:
        """Run one submission. Safe to call from many threads; raises only SandboxFault."""
