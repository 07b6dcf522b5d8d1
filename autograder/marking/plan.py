"""Turn a student's notebook into a job for the sandbox, on the data that they were issued."""

import pickle
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from biograde.autograder.intake.model import Work
from biograde.autograder.marking.answers import Answers
from biograde.autograder.marking.departures import departure_notes
from biograde.autograder.marking.files import beside_the_notebook
from biograde.autograder.marking.question import ProblemSet
from biograde.autograder.notebook.finding import Layout
from biograde.autograder.notebook.student_code import PRELUDE, StudentCode, student_code
from biograde.autograder.notebook.written import Written, written_answers
from biograde.autograder.sandbox.protocol import Bind, Job, Limits, Outcome, Read, Run


@dataclass(frozen=True)
class Plan:
    job: Job
    work: Work
    written: dict[str, Written]
    cells: dict[str, list[int]]
    size: int
    """Roughly, the bytes that it holds."""
    any_code: bool

    @property
    def untouched(self) -> bool:
        """It has no code of the student's, and no words under any question."""
        return not self.any_code and not any(w.text and w.in_place for w in self.written.values())

    def answers(self, outcome: Outcome) -> Answers:
        results = (
            r for ts in outcome.trials.values() for t in ts for r in (*t.examples, *t.hidden)
        )
        lines = {}
        for failure in (*outcome.failures, *(result.failure for result in results)):
            if (
                failure
                and failure.cell
                and failure.line
                and 0 < failure.cell <= len(self.work.cells)
            ):
                source = self.work.cells[failure.cell - 1].source.split("\n")
                line = "".join(source[failure.line - 1 : failure.line])
                lines[f"{failure.cell}:{failure.line}"] = line.strip()[:200]
        code = [cell.source.strip() if cell.kind == "code" else "" for cell in self.work.cells]
        sources = {
            part: zlib.crc32("".join(code[n - 1] for n in ns).encode(errors="replace"))
            for part, ns in self.cells.items()
        }
        note = " ".join(filter(None, [self.work.note, *departure_notes(outcome.departures)]))
        return Answers(outcome, self.written, self.cells, sources, lines, note)


def plan(work: Work, problem_set: ProblemSet, limits: Limits) -> Plan:
    requests = {question.info.id: question.request() for question in problem_set.questions()}
    layout = Layout.of(work.cells, requests)
    places = {id: layout.question(id) for id, request in requests.items() if request.steps}
    reads: dict[int, list[Read]] = defaultdict(list)
    for id, own in places.items():
        reads[own[-1] if own else max(0, len(work.cells) - 1)] += requests[id].steps

    drawing = {
        place: id
        for place, id in enumerate(layout.regions)
        if id in requests and requests[id].figures and work.cells[place].kind == "code"
    }
    for id in (id for id, request in requests.items() if request.figures):
        places[id] = [*places.get(id, ()), *(place for place in drawing if drawing[place] == id)]

    data = {problem.name: problem.data() for problem in problem_set.problems}
    binds = {problem: Bind(pickle.dumps(values)) for problem, values in data.items()}
    code = student_code(
        layout,
        {problem: list(values) for problem, values in data.items()},
        {question.answer_cell().source for question in problem_set.questions()},
    )
    calls = {name: inputs for r in requests.values() for name, inputs in r.functions.items()}
    prompts = {id: r.prose_under for id, r in requests.items() if r.prose_under is not None}
    files = beside_the_notebook(work, problem_set)
    held = [*code.sources, *files.values(), *(bind.values for bind in binds.values())]
    return Plan(
        Job(list(_steps(code, binds, reads, drawing)), calls, files, limits),
        work,
        written_answers(work, layout, prompts),
        {id: sorted({p + 1 for p in (*own, *layout.defining[id])}) for id, own in places.items()},
        sum(map(len, held)),
        code.any_own,
    )


def _steps(
    code: StudentCode,
    binds: Mapping[str, Bind],
    reads: Mapping[int, Sequence[Read]],
    drawing: Mapping[int, str],
) -> Iterator[Bind | Run | Read]:
    # The data is there from the start, wherever its cells have been moved to.
    yield Run(0, PRELUDE)
    yield from reversed(list(binds.values()))
    data_at = defaultdict(list)
    for data in code.data:
        data_at[data.place].append(data)
    for place, source in enumerate(code.sources or [""]):
        displaced: list[str] = []
        for data in data_at.get(place, ()):
            yield binds[data.problem]
            displaced += data.displaced
        if source:
            yield Run(place + 1, source, tuple(displaced), drawing.get(place, ""))
        yield from reads.get(place, ())
