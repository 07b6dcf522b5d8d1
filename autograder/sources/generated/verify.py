"""Test a problem on its variants, through the same marking that students get.

Variant n is drawn from the seed n, so the verdict is the same on every run.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from numpy.random import default_rng

from biograde.autograder.parallel import in_batches
from biograde.autograder.problems.authoring import FunctionPart
from biograde.autograder.problems.bank import authors_errors
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.variants import draw, draw_suite, is_fixed, require_feasible_sizes
from biograde.autograder.sources.generated.checks.findings import Findings
from biograde.autograder.sources.generated.checks.functions import examine_suite
from biograde.autograder.sources.generated.checks.values import FEW_ENTRIES, MANY_ENTRIES, examine

__all__ = ["Findings", "Verdict", "examine", "examine_suite", "never_seen", "verify_section"]
ROUND, MOST_ROUNDS = 20, 10
_THOROUGH = 2
"""On so many variants, every entry of an answer is changed in turn."""


@dataclass(frozen=True)
class Verdict:
    findings: Findings
    faults: list[str]
    personal: bool


def verify_section(
    section: Section,
    variants: int = 0,
    tick: Callable[[int], object] = lambda _: None,
    *,
    original: bool = False,
) -> Verdict:
    """Examine rounds of variants until no doubt is left, and then more, up to `variants`.

    Only those rounds decide what is a matter of counting, so `release` comes to the same verdict.
    """
    with authors_errors(section):
        # The check imports the libraries, so the built-in problems get it in a test.
        for each in section.asked if section.problem.own_code else ():
            each.restrictions.check(each.id, each.place)
    personal, findings = not is_fixed(section, original=original), Findings()
    if personal:
        require_feasible_sizes(section)
    examine_some = partial(_examine, section, original)
    tendencies = partial(findings.tendencies, personal=personal, generated=not section.file)
    for start in range(0, ROUND * MOST_ROUNDS, ROUND):
        # Where only the answers are still to be counted, the quick checks will do.
        lax = findings.tendencies(personal=False, generated=False, beyond_doubt=False)
        quick = start >= max(ROUND, variants) and not lax
        findings.add(found := examine_some(range(start, start + ROUND), quick=quick))
        tick(found.variants)
        if findings.failures or not tendencies(beyond_doubt=False):
            break
    counted = tendencies()
    if personal and not findings.failures and not counted:
        for found in in_batches(examine_some, range(findings.variants, variants)):
            findings.add(found)
            tick(found.variants)
    return Verdict(findings, findings.proven() + counted, personal)


def _examine(
    section: Section, original: bool, seeds: Sequence[int], *, quick: bool = False
) -> Findings:
    """Variants, and one set of hidden inputs for each function."""
    found, personal = Findings(), not is_fixed(section, original=original)
    with authors_errors(section):
        for seed in (seed for seed in seeds if personal or not seed):
            drawn = draw(section, default_rng(seed), original=original)
            entries = MANY_ENTRIES if seed < _THOROUGH else FEW_ENTRIES
            examine(drawn, found, 0 if quick else entries)
        for part in () if quick else section.asked_of(FunctionPart):
            examine_suite(draw_suite(part, default_rng(seeds[0])), found, section.problem)
    return found


def never_seen(section: Section, findings: Findings) -> list[str]:
    """The misconceptions that showed on none of the variants."""
    return [
        f"{part.id}: {mistake.name}"
        for part in section.asked
        for mistake in part.wrong_solutions
        if not findings.named[part.id, mistake.name]
    ]
