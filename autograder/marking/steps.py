"""The steps by which the sandbox runs a notebook: its data, its cells and its answers' readings."""

import pickle
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from biograde.autograder.marking.question import ProblemSet, ProblemVariant
from biograde.autograder.notebook.data_cells import DataCell, data_cells, imports_of
from biograde.autograder.notebook.finding import Layout
from biograde.autograder.notebook.student_code import PRELUDE, any_own, to_run
from biograde.autograder.sandbox.protocol import Bind, Departure, Issued, Read, Run


@dataclass(frozen=True)
class _Data:
    problem: ProblemVariant
    values: Mapping[str, Any]
    whole: Bind
    cells: Sequence[DataCell]

    @classmethod
    def of(cls, problem: ProblemVariant, layout: Layout) -> "_Data":
        values = problem.data()
        cells = data_cells(layout, problem.name, list(values), problem.data_source())
        return cls(problem, values, Bind(pickle.dumps(values)), cells)

    def only(self, names: Sequence[str]) -> dict[str, Any]:
        return {name: self.values[name] for name in names}


class Program:
    """A notebook's code, on the data that its student was issued."""

    def __init__(self, layout: Layout, problem_set: ProblemSet) -> None:
        self._layout = layout
        self._data = [_Data.of(problem, layout) for problem in problem_set.problems]
        untouched = {
            cell.place: imports_of(data.problem.data_source())
            for data in self._data
            for cell in data.cells
            if cell.untouched
        }
        issued = [question.answer_cell() for question in problem_set.questions()]
        placeholders = {cell.source: cell.helpers for cell in issued}
        for place, cell in enumerate(layout.cells):
            if cell.kind == "code" and (helpers := placeholders.get(cell.source.strip())):
                untouched[place] = helpers
        self.sources = [
            untouched[place] if place in untouched else to_run(cell, placeholders)
            for place, cell in enumerate(layout.cells)
        ]
        self.any_own = any_own([s for n, s in enumerate(self.sources) if n not in untouched])

    def steps(
        self, reads: Mapping[int, Sequence[Read]], drawing: Mapping[int, str]
    ) -> Iterator[Bind | Run | Read]:
        # The data is there from the start, wherever its cells have been moved to.
        yield Run(0, PRELUDE)
        yield from (data.whole for data in reversed(self._data))
        data_at = defaultdict(list)
        for data in self._data:
            for cell in data.cells:
                data_at[cell.place].append((data, cell))
        count, cells = 0, self._layout.cells
        for place, source in enumerate(self.sources or [""]):
            watched: dict[str, Any] = {}
            for data, cell in data_at.get(place, ()):
                yield data.whole if cell.untouched else Bind(pickle.dumps(data.only(cell.given)))
                watched |= data.only(cell.watched)
            count += bool(cells and cells[place].kind == "code" and cells[place].source.strip())
            if source:
                text = "\n".join(data.problem.data_source() for data, _ in data_at.get(place, ()))
                issued = Issued(pickle.dumps(watched), text) if watched else None
                yield Run(place + 1, source, issued, drawing.get(place, ""), count)
            yield from reads.get(place, ())

    def head_starts(self) -> Iterator[Departure]:
        """What the notebook is given before it has defined it."""
        for source in self.sources:
            if "numpy" in source or "%pylab" in source:
                break
            if "np." in source:
                yield Departure("given early", "np")
                break
        for data in self._data:
            answers = (self._layout.defining[q.info.id] for q in data.problem.questions)
            first = min((places[0] for places in answers if places), default=None)
            if first is None:
                continue
            early = [cell for cell in data.cells if cell.place <= first and not cell.missing]
            for name in data.values:
                if not any(name in cell.given or name in cell.watched for cell in early):
                    yield Departure("given early", name)
