"""A notebook's answers in a real ipykernel, which runs one notebook after another."""

import ast
import os
import pickle
import shutil
from contextlib import contextmanager
from pathlib import Path

import msgspec
from jupyter_client.manager import start_new_kernel

from biograde.autograder.sandbox.protocol import Failure, Outcome, Result, Trial

_PROBE = "__import__('probe')"


@contextmanager
def open_kernel(root):
    folder = root / "work"
    folder.mkdir(parents=True)
    env = os.environ | {"IPYTHONDIR": str(root / "profile"), "OPENBLAS_NUM_THREADS": "1"}
    env["PYTHONPATH"] = str(root)
    shutil.copy(Path(__file__).with_name("probe.py"), root)
    options = ["--HistoryManager.enabled=False", "--InteractiveShell.xmode=Minimal"]
    manager, client = start_new_kernel(cwd=folder, env=env, extra_arguments=options)
    try:
        yield Kernel(client, folder)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


class Kernel:
    def __init__(self, client, folder):
        self._client, self._folder = client, folder

    def _run(self, source, *expressions, **options):
        """Whether the cell showed no error, and the expressions' values after it."""
        asked = {str(n): expression for n, expression in enumerate(expressions)}
        outputs = []
        reply = self._client.execute_interactive(
            source,
            user_expressions=asked,
            allow_stdin=False,
            stop_on_error=False,
            output_hook=lambda message: outputs.append(message["msg_type"]),
            timeout=300,
            **options,
        )["content"]
        found = reply.get("user_expressions", {}).values()
        assert all(each["status"] == "ok" for each in found), found
        values = [ast.literal_eval(each["data"]["text/plain"]) for each in found]
        return reply["status"] == "ok" and "error" not in outputs, values

    def outcome(self, cells, files, parts, functions):
        """Each cell is its source, whether it counts in `In`, and the parts to read after it."""
        for path in self._folder.iterdir():
            if path.name != "self_checks":
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        for name, data in files.items():
            (self._folder / name).parent.mkdir(exist_ok=True)
            (self._folder / name).write_bytes(data)
        calls = {name: [each.examples, each.hidden] for name, each in functions.items()}
        (self._folder.parent / "calls").write_bytes(pickle.dumps(calls))
        assert self._run(f"{_PROBE}.restart({str(self._folder)!r})", silent=True)[0]

        outcome = Outcome({}, {}, [])
        for number, (source, counted, ending) in enumerate([*cells, ("", False, parts)], 1):
            probes, readings = [f"{_PROBE}.read({part!r})" for part in ending], []
            if source.strip():
                clean, readings = self._run(source, *probes, store_history=counted)
                if not clean:
                    outcome.failures.append(Failure("error", "", number))
            if probes and not readings:  # A kernel evaluates nothing after a cell that fails.
                _, readings = self._run("", *probes, silent=True)
            for part, reading in zip(ending, readings, strict=True):
                _keep(outcome, part, msgspec.json.decode(reading), part in functions)
        return outcome


def _keep(outcome, part, reading, is_function):
    if reading is None:
        return
    if is_function:
        error = Result(failure=Failure("error", ""))
        reading = Trial(*([Result(r[0]) if r else error for r in each] for each in reading))
    kept = (outcome.trials if is_function else outcome.values).setdefault(part, [])
    if reading not in kept:
        kept.append(reading)
