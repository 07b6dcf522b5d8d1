"""Commands about problems: list, solve, verify and write them."""

import tomllib
from pathlib import Path
from typing import Any

import click

from biograde.autograder.cli.console import (
    FILE,
    Output,
    maybe_course,
    progress,
    say,
    some,
    the_course,
)
from biograde.autograder.errors import InputError, unknown


def _own_problems() -> Path | None:
    course = maybe_course()
    return course.problems if course else None


@click.command("list")
@click.argument("problem", required=False)
def list_problems(problem: str | None) -> None:
    """Show the problems, or one PROBLEM's parts and sizes."""
    from biograde.autograder.pages.rendering import render
    from biograde.autograder.problems.bank import find_problem, problem_files

    own = _own_problems()
    problems = [find_problem(name, own) for name in ([problem] if problem else problem_files(own))]
    say(render("bank.txt", problems=problems, detailed=bool(problem)).rstrip())


def _size(setting: str) -> tuple[str, Any]:
    name, _, value = setting.partition("=")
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
    import msgspec

    from biograde.autograder.course.assignment import check_sizes
    from biograde.autograder.disk import write_atomically
    from biograde.autograder.pages import solutions
    from biograde.autograder.problems.authoring import ValuePart
    from biograde.autograder.problems.bank import authors_errors, find_problem
    from biograde.autograder.problems.section import Section

    found, settings = find_problem(problem, _own_problems()), dict(map(_size, sizes))
    check_sizes(found, settings, has_file=bool(file))
    for part in parts:
        if part not in (values := [p.id for p in found.parts.values() if isinstance(p, ValuePart)]):
            raise InputError(f"{problem}: {unknown('part with a value', part, values)}")
    if settings and not file and seed is None and found.original:
        raise InputError("--set needs a FILE or a --seed: the original data has its own sizes.")
    asked = tuple(part for id, part in found.parts.items() if id in parts or not parts)
    section = Section(
        found, found.parts, asked, settings, file, sampled=bool(file) and seed is not None
    )
    with authors_errors(section):
        key = solutions.key_to_solve(section, seed)
        if html:
            write_atomically(html, solutions.solutions_page(found.title, [key]).encode())
        if as_json:
            answers = {
                id: sorted(v) if isinstance(v, set) else v for id, v in solutions.solved_values(key)
            }
            click.echo(msgspec.json.format(msgspec.json.encode(answers)))
        else:
            say(f"Wrote {html}." if html else solutions.solutions_text(key))


@click.command()
@click.argument("assignment", required=False)
@click.option("--variants", type=click.IntRange(1), default=200, show_default=True)
def verify(assignment: str | None, variants: int) -> None:
    """Test an assignment, a problem, or all of them, on fresh variants."""
    from biograde.autograder.course.drawing import sections_named, verify_section
    from biograde.autograder.pages.rendering import render
    from biograde.autograder.problems.variants import is_fixed
    from biograde.autograder.problems.verify import never_seen

    failed = []
    for section in sections_named(assignment, _own_problems()):
        with progress(section.name, variants) as tick:
            findings = verify_section(section, variants, tick)
        personal = not is_fixed(section)
        faults = findings.faults(personal=personal, generated=not section.file)
        unseen = never_seen(section, findings)
        say(
            render(
                "verify.txt",
                section=section,
                findings=findings,
                faults=faults,
                unseen=unseen,
                personal=personal,
            )
        )
        failed += [section.name] * bool(faults)
    if failed:
        raise InputError(f"Failed: {some(failed)}.")


@click.command()
@click.argument("problem")
def new(problem: str) -> None:
    """Start a problem of your own, and an assignment that sets it."""
    import re

    from biograde.autograder.disk import PACKAGE
    from biograde.autograder.problems.bank import problem_files

    folder = the_course().problems
    code, assignment = folder / f"{problem}.py", folder / f"{problem}.toml"
    if not re.fullmatch("[a-z][a-z0-9_]{0,39}", problem):
        raise InputError(f"{problem!r}: use up to 40 lower-case letters, digits and underscores.")
    if problem in problem_files(folder) or assignment.exists():
        raise InputError(f"There is a problem or an assignment named {problem} already.")
    example = (PACKAGE / "templates" / "scaffold" / "problem.txt").read_text(encoding="utf-8")
    code.write_text(example.replace("NAME", problem), encoding="utf-8")
    assignment.write_text(f'[[problems]]\nname = "{problem}"\n', encoding="utf-8")
    say(f"Wrote {code} and {assignment}. Edit them, then: biograde verify {problem}")
