"""The fork server. It hands descriptors to its workers and never reads what passes through them."""

import fcntl
import gc
import os
import select
import signal
import socket
import sys
import traceback
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from biograde.autograder.sandbox import scratch
from biograde.autograder.sandbox.inside import libraries, semaphores
from biograde.autograder.sandbox.inside.confinement import Confinement, adopt_orphans
from biograde.autograder.sandbox.inside.interpreter import Interpreter
from biograde.autograder.sandbox.inside.link import Link
from biograde.autograder.sandbox.inside.worker import Worker, rehearse

_HAS_ENDED = os.WEXITED | os.WNOHANG | os.WNOWAIT


@dataclass
class _Forked:
    ticket: int
    fuse: tuple[int, ...]
    """Closing this pipe kills the worker's group, even if it closes as the server is killed."""

    def kill(self) -> None:
        for end in self.fuse:
            os.close(end)
        self.fuse = ()


def serve(wanted: str, hidden: set[Path], landlock: int) -> NoReturn:
    root = Path.cwd()
    gc.disable()
    gc.set_threshold(10_000)
    interpreter = Interpreter()
    libraries.load(wanted, interpreter)
    semaphores.keep_private()
    server = _Server(root, Confinement(root, hidden, landlock), interpreter)
    libraries.forget_package()
    rehearse()
    # Filling the heap's gaps packs a worker's new objects into few pages, so fewer are copied.
    _filler = [bytes(size) for size in range(15, 620, 16) for _ in range(40_000 // (size + 33))]
    gc.freeze()
    server.serve()
    scratch.remove(root)
    os._exit(0)


class _Server:
    def __init__(self, root: Path, confinement: Confinement, interpreter: Interpreter) -> None:
        self._root, self._confinement, self._interpreter = str(root), confinement, interpreter
        self._control = socket.socket(fileno=os.dup(0))
        os.close(0)
        os.set_inheritable(os.open(os.devnull, os.O_RDONLY), True)  # the new standard input
        self._workers: dict[int, _Forked] = {}
        self._wakeup = os.pipe2(os.O_NONBLOCK)
        self._poll = select.poll()
        adopt_orphans()

    def serve(self) -> None:
        """Fork on request until the grader has gone."""
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(self._wakeup[1])
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        control, listener = self._control.fileno(), self._confinement.listener
        for fd in (control, self._wakeup[0], *([] if listener is None else [listener])):
            self._poll.register(fd, select.POLLIN)
        while True:
            ready = dict(self._poll.poll())
            if self._wakeup[0] in ready:
                os.read(self._wakeup[0], 4096)
            for pid, forked in list(self._workers.items()):
                if forked.ticket in ready or os.waitid(os.P_PID, pid, _HAS_ENDED):
                    self._end(pid)
            if listener in ready:
                self._confinement.vet_signal()
            if control in ready:
                name, ends, _, _ = socket.recv_fds(self._control, 64, 4)
                if not name:
                    break
                self._fork(f"{self._root}/{name.decode()}", *ends)
        for pid in list(self._workers):
            self._end(pid)

    def _fork(self, folder: str, ticket: int, *channels: int) -> None:
        forked = _Forked(ticket, os.pipe())
        if (pid := os.fork()) == 0:
            try:
                self._work(folder, forked, *channels)
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(1)
        for fd in channels:
            os.close(fd)
        self._workers[pid] = forked
        self._poll.register(ticket, select.POLLIN)
        with suppress(OSError):
            os.write(ticket, pid.to_bytes(8) + self._confinement.user(pid).to_bytes(8))

    def _end(self, pid: int) -> None:
        forked = self._workers.pop(pid)
        forked.kill()
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        with suppress(ChildProcessError):
            while True:
                os.waitpid(-pid, 0)
        with suppress(OSError):
            os.write(forked.ticket, status.to_bytes(8, signed=True))
        self._poll.unregister(forked.ticket)
        os.close(forked.ticket)

    def _work(self, folder: str, forked: _Forked, orders: int, reports: int, output: int) -> None:
        os.setsid()
        for end in forked.fuse:
            fcntl.fcntl(end, fcntl.F_SETOWN, -os.getpid())
            fcntl.fcntl(end, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        self._control.close()
        for other in (forked, *self._workers.values()):
            for fd in (other.ticket, *other.fuse):
                os.close(fd)
        for fd in self._wakeup:
            os.close(fd)
        self._confinement.enter(folder)
        link = Link(orders, reports, bell=orders)
        worker = Worker(link, self._interpreter, folder)
        self._confinement.limit(worker.limits)
        sys.stderr.flush()
        os.dup2(output, 1)
        os.dup2(output, 2)
        os.close(output)
        gc.enable()
        worker.work()
