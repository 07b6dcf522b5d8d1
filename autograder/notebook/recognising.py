"""Tell whether a file is a filled-in handout of an assignment, and of which variant."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import tzinfo

from biograde.autograder.intake.model import Document, Expected, Recognition
from biograde.autograder.notebook.bindings import bindings
from biograde.autograder.notebook.conventions import (
    ASSIGNMENT_LABEL,
    VARIANT_CODE,
    VARIANT_LABEL,
    cell_id,
)
from biograde.autograder.student import Student


def expect(
    assignment: str,
    parts: Sequence[str],
    roster: Sequence[Student],
    variants: Mapping[str, str],
    zone: tzinfo,
    assignment_of: Callable[[str], str | None] = lambda _: None,
) -> Expected:
    """What intake needs to collect work on our handouts. `assignment_of` knows every variant."""
    recogniser = HandoutRecogniser(assignment, frozenset(parts), variants, assignment_of)
    return Expected(assignment, parts, roster, variants, zone, recogniser)


@dataclass(frozen=True)
class HandoutRecogniser:
    assignment: str
    parts: frozenset[str]
    variants: Mapping[str, str]
    assignment_of: Callable[[str], str | None]
    labels: Sequence[str] = (ASSIGNMENT_LABEL, VARIANT_LABEL)

    def recognise(self, document: Document) -> Recognition:
        named = document.labels.get(ASSIGNMENT_LABEL)
        variant = self.variant_in([document.labels.get(VARIANT_LABEL, "")])
        variant = variant or self.variant_in(cell.source for cell in document.cells)
        defined, answered = bindings(document.cells, self.parts)
        if variant in self.variants or named == self.assignment:
            belongs = bool(defined) or not document.damaged
        elif variant and (other := self.assignment_of(variant)):
            belongs, named = False, other
        elif named:  # Two assignments may share a few names.
            belongs = 2 * len(defined) > len(self.parts)
        else:
            ids = {cell.id for cell in document.cells}
            belongs = bool(defined) or any(cell_id(part, "answer") in ids for part in self.parts)
        return Recognition(belongs, named, variant, len(answered))

    def variant_in(self, texts: Iterable[str]) -> str | None:
        codes = [code for text in texts if "v-" in text for code in VARIANT_CODE.findall(text)]
        return max(codes, key=lambda code: code in self.variants, default=None)
