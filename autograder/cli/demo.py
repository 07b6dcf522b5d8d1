"""The demo: a whole course, from release to feedback."""

import itertools
import shlex
import shutil
import sys
from pathlib import Path

import click

from biograde.autograder.cli import grades, web
from biograde.autograder.cli.console import PATH, leave, progress, say


@click.command()
@click.argument("folder", type=PATH, required=False)
@grades.trusted_option
def demo(folder: Path | None, trusted: bool) -> None:
    """Grade a simulated class, in FOLDER or in biograde-demo."""
    from biograde.autograder.course import demo as simulation
    from biograde.autograder.course.handouts import handout_path
    from biograde.autograder.course.links import make_link
    from biograde.autograder.course.machine import runner_for
    from biograde.autograder.sandbox.runner import require_confinement
    from biograde.autograder.student import Role

    if not trusted:
        require_confinement()
    names = (Path(f"biograde-demo{f'-{n}' * (n > 1)}") for n in itertools.count(1))
    root = folder or next(name for name in names if not name.exists())
    course = simulation.start(root)
    click.get_current_context().call_on_close(lambda: leave(course))
    say(f"A simulated class of {simulation.STUDENTS}, in {root}\n")
    pages = []
    with runner_for(course, trusted=trusted) as runner:
        for assignment, summary in simulation.run_assignments(course, runner, progress):
            grades.show_summary(summary)
            name, results = assignment.name, assignment.folder("results")
            student = next(iter(summary.mistakes[0].students))
            pages += [
                (f"{name}: the class report", results / "report.html"),
                (f"{name}: a student's feedback", results / student / "feedback.html"),
                (f"{name}: their handout", handout_path(assignment, student)),
            ]
    say("\nOpen these:")
    for label, path in pages:
        say(f"  {label:<32}{path}")
    say(
        f"\nFor the web pages, run:\n  cd {shlex.quote(str(root))} && {_command()} serve\nand open:"
    )
    for role, person in ((Role.STAFF, "Instructor"), (Role.STUDENT, simulation.VISITOR)):
        say(f"  {f'as {role}':<12}{make_link(course, 'demo', role, person, web.LOCAL)}")
    notebook = simulation.visitors_work(course)
    say(f"That student has yet to hand in their work on {simulation.OPEN}: {notebook}")


def _command() -> str:
    """After `make demo`, biograde is in an environment that is not on the path."""
    return (
        "biograde" if shutil.which("biograde") else shlex.quote(str(Path(sys.argv[0]).absolute()))
    )
