"""Runners on this machine."""

import re
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from biograde.autograder.sandbox import canaries, scratch
from biograde.autograder.sandbox.forked import Server
from biograde.autograder.sandbox.protocol import Job, Outcome, Run, SandboxFault
from biograde.autograder.sandbox.spawned import SpawnedChild
from biograde.autograder.sandbox.supervisor import supervise

_MAGIC = re.compile(r"[\n=] *[%!][^\s=]")
_IMPORT = re.compile(r"(?:import|from) [^\n#]*")


def libraries_for(job: Job) -> str:
    """Choose the lightest server that has the job's slow imports, as a fork costs by memory."""
    cells = [step.source for step in job.steps if isinstance(step, Run)]
    modules = [data.decode("latin-1") for name, data in job.files.items() if name.endswith(".py")]
    sources = "\n".join(["", *cells, *modules])
    imports = " ".join(_IMPORT.findall(sources))
    if "scipy" in imports or "sympy" in imports:
        return "science"
    draws = any(isinstance(step, Run) and step.figures_for for step in job.steps)
    if draws or "pandas" in imports or "matplotlib" in imports:
        return "tables"
    if any(name in imports for name in ("IPython", "ipywidgets", "Bio")):
        return "shell"
    return "shell" if "get_ipython" in sources or _MAGIC.search(sources) else "arrays"


class ConfinedRunner:
    def __init__(self, slots: int, private: Sequence[Path], landlock: int) -> None:
        self.slots = slots
        self._private, self._landlock = private, landlock
        self._free = threading.Semaphore(slots)
        self._lock = threading.RLock()
        self._servers: dict[str, Server] = {}
        self._proven = self._closed = False
        with suppress(OSError):  # `run` tries again, and reports it
            self._server("arrays")

    def _server(self, libraries: str) -> Server:
        with self._lock:
            if self._closed:
                raise SandboxFault("the sandbox is closed")
            if libraries not in self._servers:
                self._servers[libraries] = Server(libraries, self._private, self._landlock)
            return self._servers[libraries]

    def run(self, job: Job) -> Outcome:
        try:
            server = self._server(libraries_for(job))
            with self._lock:
                if not self._proven:
                    canaries.prove(partial(_run_on, self._server("arrays")), self._private)
                    self._proven = True
        except OSError as error:
            raise SandboxFault(f"the sandbox cannot start: {error}") from error
        with self._free:
            return _run_on(server, job)

    def close(self) -> None:
        self._closed = True
        for server in list(self._servers.values()):
            server.close()


def _run_on(server: Server, job: Job) -> Outcome:
    try:
        return supervise(job, server.fork)
    except SandboxFault as fault:
        if words := server.last_words():
            raise SandboxFault(f"{fault} ({words})") from fault
        raise


class TrustedRunner:
    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._free = threading.Semaphore(slots)
        self._root = Path(tempfile.mkdtemp(prefix="sandbox-")).resolve()

    def run(self, job: Job) -> Outcome:
        with self._free:
            return supervise(job, lambda: SpawnedChild(self._root, libraries_for(job)))

    def close(self) -> None:
        scratch.remove(self._root)
