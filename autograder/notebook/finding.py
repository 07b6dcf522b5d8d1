"""Find the handout's questions in a notebook whose cells were copied, moved, retyped or deleted."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from biograde.autograder.intake.model import Cell
from biograde.autograder.notebook.bindings import bindings
from biograde.autograder.notebook.conventions import CELL_ID, CHECK, MARKER


def _anchor(cell: Cell) -> str | None:
    """The question or heading that this cell of the handout belongs to."""
    if cell.kind == "text" and (found := MARKER.search(cell.source)):
        return found[1]
    if cell.kind == "code" and (found := CHECK.fullmatch(cell.source.strip())):
        return found[1]
    found = CELL_ID.fullmatch(cell.id)
    return found[1] if found else None


@dataclass(frozen=True)
class Layout:
    cells: Sequence[Cell]
    regions: Sequence[str | None]
    """For each cell, the question or heading under which it stands."""
    defining: dict[str, list[int]]
    """For each part, the places of the cells that answer it."""

    @classmethod
    def of(cls, cells: Sequence[Cell], parts: Collection[str]) -> "Layout":
        regions: list[str | None] = []
        defining: dict[str, list[int]] = {part: [] for part in parts}
        region = None
        for place, cell in enumerate(cells):
            regions.append(region := _anchor(cell) or region)
            if cell.kind == "code":
                for part in bindings([cell], parts)[1]:
                    defining[part].append(place)
        return cls(cells, regions, defining)

    def question(self, part: str) -> list[int]:
        """The places of the cells from the part's first answer to the end of its question."""
        own = [place for place, region in enumerate(self.regions) if region == part]
        answers = [place for place in self.defining[part] if self.regions[place] == part]
        if not answers:
            # With the question's cells gone, it ends where another part is answered.
            answers = self.defining[part][:1]
            if not answers or (own and own[-1] > answers[0]):
                return own
        start = end = answers[0]
        others = (
            ()
            if self.regions[start] == part
            else {p for id, ps in self.defining.items() if id != part for p in ps}
        )
        while (
            end + 1 < len(self.cells)
            and self.regions[end + 1] == self.regions[start]
            and end + 1 not in others
        ):
            end += 1
        return [*(place for place in own if place < start), *range(start, end + 1)]
