"""Commands about problems: list, solve, verify and write them."""

import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any, get_type_hints

import click

from biograde.autograder.cli.console import (
    FILE,
    Output,
    maybe_course,
    note,
    progress,
    say,
    some,
    the_course,
)
from biograde.autograder.errors import InputError


def _own_problems() -> Path | None:
    course = maybe_course()
    return course.problems if course else None


@click.command("list")
@click.argument("name", required=False)
def list_problems(name: str | None) -> None:
    """Show the assignments and problems, or the parts and sizes of one."""
    from biograde.autograder.course.outline import outline
    from biograde.autograder.rendering import render

    own = _own_problems()
    say(_in_detail(name, own) if name else render("outline.txt", outline=outline(own)))


def _in_detail(name: str, own: Path | None) -> str:
    from biograde.autograder.course.assignment_file import sections_to_list
    from biograde.autograder.rendering import render
    from biograde.autograder.sources.generated.source import describe

    return "\n\n".join(
        render(
            "bank.txt",
            problem=section.problem,
            questions=describe(section).values(),
            sizes=section.problem.sizes | dict(section.sizes),
            fields=get_type_hints(section.record),
        ).rstrip()
        for section in sections_to_list(name, own)
    )


def _size(setting: str, defaults: dict[str, Any]) -> tuple[str, Any]:
    name, _, value = setting.partition("=")
    if isinstance(defaults.get(name), bool):
        with suppress(click.BadParameter):
            return name, click.BOOL(value or "?")
    try:
        return name, tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return name, value


@click.command()
@click.argument("problem")
@click.argument("file", type=FILE, required=False)
@click.option("--json", "as_json", is_flag=True, help="Print each part's unrounded answer as JSON.")
@click.option(
    "--html", type=Output(), help="Write the worked solution, with figures, to this page."
)
@click.option("--part", "parts", multiple=True, help="Solve only this part. Can be repeated.")
@click.option("--set", "sizes", multiple=True, metavar="SIZE=VALUE", help="Such as width=10.")
@click.option("--seed", type=click.IntRange(0), help="Solve a fresh variant, drawn from this seed.")
def solve(
    problem: str,
    file: Path | None,
    as_json: bool,
    html: Path | None,
    parts: tuple[str, ...],
    sizes: tuple[str, ...],
    seed: int | None,
) -> None:
    """Work a problem through, on its original data or your own FILE."""
    from biograde.autograder.disk import write_atomically
    from biograde.autograder.problems.bank import authors_errors, find_problem
    from biograde.autograder.reports.solutions import solutions_page, solutions_text
    from biograde.autograder.sources.generated import solving
    from biograde.autograder.sources.generated.source import GeneratedProblem

    found = find_problem(problem, _own_problems())
    chosen = dict(_size(setting, found.sizes) for setting in sizes)
    section = solving.section_to_solve(found, parts, chosen, file, seed)
    with authors_errors(section):
        key = solving.key_to_solve(section, seed)
        if html:
            write_atomically(html, solutions_page(found.title, [GeneratedProblem(key)]).encode())
        if as_json:
            click.echo(solving.as_json(dict(solving.solved_values(key, left_out=note))))
        else:
            say(f"Wrote {html}." if html else solutions_text(GeneratedProblem(key)))


@click.command()
@click.argument("assignment", required=False)
@click.option("--variants", type=click.IntRange(1), default=200, show_default=True)
def verify(assignment: str | None, variants: int) -> None:
    """Test an assignment, a problem, or all of them, with right, wrong and damaged answers."""
    from biograde.autograder.course.assignment_file import sections_named
    from biograde.autograder.problems.fitting import fitted
    from biograde.autograder.rendering import render
    from biograde.autograder.sources.generated.verify import never_seen, verify_section

    failed = []
    for fit in map(fitted, sections_named(assignment, _own_problems())):
        section = fit.section
        for notice in fit.notices:
            say(f"Warning: {notice}")
        with progress(section.name, variants) as tick:
            verdict = verify_section(section, variants, tick)
        unseen = never_seen(section, verdict.findings)
        say(render("verify.txt", section=section, unseen=unseen, asked=variants, **vars(verdict)))
        failed += [section.name] * bool(verdict.faults)
    if failed:
        raise InputError(f"Failed: {some(failed)}.")


@click.command()
@click.argument("problem")
def new(problem: str) -> None:
    """Start a problem of your own, and an assignment that sets it."""
    from biograde.autograder.course.start import new_problem

    code, assignment = new_problem(the_course(), problem)
    say(f"Wrote {code} and {assignment}. Edit them, then: biograde verify {problem}")
