"""The `biograde` command. Each command imports what it needs, so that the others start fast."""

import gc
import io
import os
import sys
from typing import Any

import click

from biograde.autograder.cli import attempts, bank, demo, grades, marks, safety, setup, web
from biograde.autograder.errors import InputError


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except InputError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(
                f"{error}. What was saved is whole; once that is put right, run the same command "
                "again."
            ) from None

    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="biograde")
def cli() -> None:
    """Autograded assignments for computational biology. Start with: biograde demo"""


for _module in (demo, setup, grades, marks, attempts, web, safety, bank):
    for _command in vars(_module).values():
        if isinstance(_command, click.Command):
            cli.add_command(_command)


def main() -> None:
    # Our arrays are small, and idle BLAS threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)
    # A notebook often waits for its supervising thread, which must not wait long for marking.
    sys.setswitchinterval(0.0002)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    cli()
