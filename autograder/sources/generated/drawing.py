"""Draw and verify the data and the hidden inputs for a class. Nothing is stored here."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
from numpy.random import Generator

from biograde.autograder.disk import write_atomically
from biograde.autograder.errors import InputError
from biograde.autograder.fingerprint import digest, fingerprint
from biograde.autograder.marking.marks import numbers_in
from biograde.autograder.parallel import in_batches
from biograde.autograder.problems.authoring import FunctionPart
from biograde.autograder.problems.bank import authors_errors
from biograde.autograder.problems.files import File
from biograde.autograder.problems.records import fields_of, pack
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.suite import Inputs
from biograde.autograder.problems.variants import Draw, draw, draw_suite, is_fixed, seeded
from biograde.autograder.sources.generated.checks.values import FEW_ENTRIES
from biograde.autograder.sources.generated.value_marks import printed
from biograde.autograder.sources.generated.verify import (
    Findings,
    examine,
    examine_suite,
    verify_section,
)

MAX_REDRAWS = 50
SOUND_TRIES = 5
Wanted = Mapping[str, Sequence[Section]]
"""The problems that each student lacks."""


@dataclass(frozen=True)
class DrawnData:
    packed: bytes
    key_numbers: dict[str, str]
    """For each part, the numbers in its answer, by which a classmate's copy is spotted."""
    files: list[str]
    """Their digests. They wait in the drawer's folder."""


def data_settings(section: Section) -> str:
    """A digest of the settings that a problem's data is drawn with."""
    if section.file:
        with authors_errors(section):
            return fingerprint(section.sizes, section.sampled, pack(fields_of(section.own_data)))
    return fingerprint(section.problem.sizes | dict(section.sizes))


def stated_settings(section: Section) -> str:
    """A digest of those that the instructor chose. No upgrade of biograde changes it."""
    content = section.file.read_bytes() if section.file else b""
    return fingerprint(sorted(section.sizes.items()), section.sampled, content)


def edition(section: Section) -> str:
    """A digest that changes with any edit of an own problem that its checks could notice."""
    texts = [(p.id, p.prompt, getattr(p, "starter", "")) for p in section.asked]
    return fingerprint(section.problem.own_code, section.problem.intro, texts)


def lacking_inputs(section: Section, known: Mapping[str, Inputs]) -> list[FunctionPart]:
    return [part for part in section.asked_of(FunctionPart) if part.id not in known]


class Drawer:
    """It keeps what it finds on the way, for `faults`."""

    def __init__(
        self, secret: bytes, original: bool, folder: Path, issued: Collection[str] = ()
    ) -> None:
        """A class's files may not fit in memory, so they go into `folder`, named by digest.

        Students hold the `issued` problems already.
        """
        self.secret, self.original, self.folder, self.issued = secret, original, folder, issued
        self._findings: dict[str, Findings] = defaultdict(Findings)
        self._fixed: dict[str, DrawnData] = {}

    def hidden_inputs(self, section: Section, known: Mapping[str, Inputs]) -> dict[str, Inputs]:
        """For the functions that are not among `known`."""
        inputs = {}
        for part in lacking_inputs(section, known):
            with authors_errors(section):
                suite = draw_suite(part, seeded(self.secret, "inputs", part.id))
                found = self._findings[section.name]
                examine_suite(suite, found, section.problem, quick=section.is_as_shipped)
            inputs[part.id] = suite.inputs
        return inputs

    def data(
        self, wanted: Wanted, held: Iterable[bytes], tick: Callable[[int], object]
    ) -> Iterator[tuple[str, dict[str, DrawnData]]]:
        """Each student's, by problem. Personal data is unlike any other, and any that is `held`."""
        taken = {digest(b"", packed) for packed in held}
        for batch, found in in_batches(lambda some: self._batch(some, wanted), list(wanted)):
            for problem, more in found.items():
                self._findings[problem].add(more)
            for student, problems in batch.items():
                pairs = zip(wanted[student], problems, strict=True)
                yield student, {s.name: self._unshared(student, s, d, taken) for s, d in pairs}
            tick(len(batch))

    def verify(self, section: Section) -> list[str]:
        """The faults that `verify` finds in the problem itself."""
        if section.is_as_shipped:
            return []
        try:
            return verify_section(section, original=self.original).faults
        except InputError as error:
            if section.name not in self.issued:
                raise
            return [str(error)]

    def faults(self, section: Section) -> list[str]:
        """Those that showed on the data and the hidden inputs that were drawn for this class."""
        return self._findings[section.name].proven()

    def _batch(
        self, students: Sequence[str], wanted: Wanted
    ) -> tuple[dict[str, list[DrawnData]], dict[str, Findings]]:
        found: dict[str, Findings] = defaultdict(Findings)
        return {id: [self._one(id, s, found[s.name]) for s in wanted[id]] for id in students}, found

    def _one(self, student: str, section: Section, found: Findings, redraws: int = 0) -> DrawnData:
        if section.name in self._fixed:
            return self._fixed[section.name]
        with authors_errors(section):
            drawn = self._sound(
                section, seeded(self.secret, "data", student, section.name, redraws), found
            )
        packed, files = msgspec.json.encode(drawn.packed), self._set_aside(drawn.key.files)
        if is_fixed(section, original=self.original):
            return self._fixed.setdefault(section.name, DrawnData(packed, {}, files))
        numbers = {k.part.id: numbers_in(printed(k.kind, k.answer)) for k in drawn.key.part_keys()}
        return DrawnData(packed, numbers, files)

    def _sound(self, section: Section, rng: Generator, found: Findings) -> Draw:
        """A fault is the author's to mend. Where it is too late for that, other data is tried."""
        is_settled = section.is_as_shipped or section.name in self.issued
        may_redraw = is_settled and not is_fixed(section, original=self.original)
        for _ in range(SOUND_TRIES if may_redraw else 1):
            drawn, own = draw(section, rng, original=self.original), Findings()
            examine(drawn, own, 0 if section.is_as_shipped else FEW_ENTRIES)
            if not own.failures:
                break
        found.add(own)
        return drawn

    def _set_aside(self, files: Sequence[File]) -> list[str]:
        for file in files:
            if not (path := self.folder / file.digest).exists():
                write_atomically(path, zlib.compress(file.content, zlib.Z_BEST_SPEED))
        return [file.digest for file in files]

    def _unshared(
        self, student: str, section: Section, drawn: DrawnData, taken: set[bytes]
    ) -> DrawnData:
        if is_fixed(section, original=self.original):
            return drawn
        for redraws in range(1, MAX_REDRAWS):
            if (identity := digest(b"", drawn.packed)) not in taken:
                taken.add(identity)
                return drawn
            drawn = self._one(student, section, self._findings[section.name], redraws)
        raise InputError(
            f"{section.file or section.problem.source}: {section.name} has too few different "
            "variants for this class. Use larger sizes, or more data to sample from."
        )
