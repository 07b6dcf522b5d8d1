"""Turn a student's notebook into a job for the sandbox, on the data that they were issued."""

import zlib
from collections import defaultdict
from collections.abc import Sized
from dataclasses import dataclass

from biograde.autograder.intake.model import Work
from biograde.autograder.marking.answers import Answers
from biograde.autograder.marking.departures import departure_notes
from biograde.autograder.marking.files import beside_the_notebook
from biograde.autograder.marking.question import ProblemSet
from biograde.autograder.marking.steps import Program
from biograde.autograder.marking.text_cells import code_in_text
from biograde.autograder.notebook.finding import Layout
from biograde.autograder.notebook.written import Written, written_answers
from biograde.autograder.sandbox.protocol import Bind, Departure, Job, Limits, Outcome, Read


@dataclass(frozen=True)
class Plan:
    job: Job
    work: Work
    written: dict[str, Written]
    cells: dict[str, list[int]]
    size: int
    """Roughly, the bytes that it holds."""
    any_code: bool
    departures: list[Departure]
    """Those that are known before the run."""

    @property
    def untouched(self) -> bool:
        """It has no code of the student's, and no words under any question."""
        return not self.any_code and not any(w.text and w.in_place for w in self.written.values())

    def answers(self, outcome: Outcome) -> Answers:
        calls = (r for ts in outcome.trials.values() for t in ts for r in (*t.examples, *t.hidden))
        failures = [*outcome.failures, *(call.failure for call in calls if call.failure)]
        lines = {}
        for failure in failures:
            if failure.cell and failure.line and 0 < failure.cell <= len(self.work.cells):
                source = self.work.cells[failure.cell - 1].source.split("\n")
                line = "".join(source[failure.line - 1 : failure.line])
                lines[f"{failure.cell}:{failure.line}"] = line.strip()[:200]
        code = [cell.source.strip() if cell.kind == "code" else "" for cell in self.work.cells]
        sources = {
            part: zlib.crc32("".join(code[n - 1] for n in ns).encode(errors="replace"))
            for part, ns in self.cells.items()
        }
        unanswered = self.cells.keys() - outcome.values.keys() - outcome.trials.keys()
        in_text = code_in_text(self.work.cells, unanswered, failures)
        notes = departure_notes([*self.departures, *outcome.departures], failures, self.job.limits)
        notes += [f"Your file {own} was used as {name}." for name, own in self.work.renamed.items()]
        hints = {id: in_text.pop(id) for id in unanswered & in_text.keys()}
        notes += [f"{name} is not defined. {hint}" for name, hint in in_text.items()]
        note = self.work.note
        return Answers(outcome, self.written, self.cells, sources, lines, note, notes, hints)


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

    program = Program(layout, problem_set)
    steps = list(program.steps(reads, drawing))
    calls = {name: inputs for r in requests.values() for name, inputs in r.functions.items()}
    prompts = {id: r.prose_under for id, r in requests.items() if r.prose_under is not None}
    files = beside_the_notebook(work, problem_set)
    held: list[Sized] = [
        *program.sources,
        *files.values(),
        *{s.values for s in steps if type(s) is Bind},
    ]
    held += (part for cell in work.cells for part in (cell.attachments, cell.outputs))
    return Plan(
        Job(steps, calls, files, limits, {id: r.barred for id, r in requests.items() if r.barred}),
        work,
        written_answers(work, layout, prompts),
        {id: sorted({p + 1 for p in (*own, *layout.defining[id])}) for id, own in places.items()},
        sum(map(len, held)),
        program.any_own,
        list(program.head_starts()),
    )
