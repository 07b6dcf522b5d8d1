"""Mark a seeded notebook twice, from a real kernel's values and from the sandbox's."""

import json
import random
from contextlib import suppress

from support.classroom import PS3
from support.kernel.edits import EDITS, Cell, Draft

from biograde.autograder.course.handouts import handout_download
from biograde.autograder.course.simulated import typical_answers
from biograde.autograder.intake.work import choose_work
from biograde.autograder.marking.plan import plan
from biograde.autograder.marking.submission import mark_submission
from biograde.autograder.notebook.writing import with_answers
from biograde.autograder.problems.bank import find_problem
from biograde.autograder.problems.simulation import script_for


class Comparison:
    def __init__(self, assignment, kernel, runner):
        self.assignment, self.kernel, self.runner = assignment, kernel, runner
        self.scripts = {name: script_for(find_problem(name)) for name in PS3}
        self.full_marks = self.lesser_marks = 0
        """How many answers of each sort have been compared."""

    def differences(self, seed, edits=None):
        """Nothing, if the marks and the failed cells agree and the student is told what is due."""
        rng = random.Random(seed)
        student = rng.choice(sorted(self.assignment.students))
        problem_set, handout = (
            self.assignment.given_to(student),
            json.loads(handout_download(self.assignment, student)[1]),
        )
        draft = self._draft(rng, problem_set, handout)
        edits = edits or rng.sample(EDITS, rng.randint(1, 5))
        for edit in edits:
            with suppress(LookupError):  # No cell is left for it.
                edit(draft)
        _fill_in_counts(draft.cells)

        notebook = json.dumps(handout | {"cells": list(map(_as_json, draft.cells))}).encode()
        work = choose_work({"ps3.ipynb": notebook, **draft.files}, self.assignment.expected)
        planned = plan(work, problem_set, self.assignment.settings.limits)
        parts = list(planned.cells)
        real = self.kernel.outcome(
            _for_kernel(draft.cells), draft.kernel_files, parts, planned.job.functions
        )
        ours, theirs = (
            mark_submission(problem_set, planned.answers(outcome))
            for outcome in (self.runner.run(planned.job), real)
        )
        self.full_marks += sum(mark.credit == 1 for mark in theirs.marks.values())
        self.lesser_marks += sum(theirs.marks[p].credit < 1 for p in [*real.values, *real.trials])

        found = [
            f"{part}: {a.verdict} ({a.credit}) here, {b.verdict} ({b.credit}) in a kernel"
            for part in parts
            for a, b in [(ours.marks[part], theirs.marks[part])]
            if (a.verdict, a.credit) != (b.verdict, b.credit)
        ]
        # A self-check runs only in the kernel, and can fail there.
        checks = {n for n, cell in enumerate(draft.cells, 1) if cell.id.endswith("-check")}
        failed = [{e.failure.cell for e in each.errors} - checks for each in (ours, theirs)]
        if failed[0] != failed[1]:
            found.append(f"cells {failed[1]} fail in a kernel, and here {ours.errors}")
        said = " ".join([*ours.departures, *(mark.form for mark in ours.marks.values())])
        found += [f"not told {words!r}: {said}" for words in draft.told if words not in said]
        if "The values of" in said and not any("The values of" in words for words in draft.told):
            found.append(f"wrongly told: {said}")
        return [f"seed {seed}, {[edit.__name__ for edit in edits]}: {each}" for each in found]

    def _draft(self, rng, problem_set, handout):
        """One or two problems, in either order, which keeps a notebook cheap in the kernel."""
        kept = rng.sample(problem_set.problems, rng.choice([1, 1, 2]))
        scripts = [self.scripts[problem.name] for problem in kept]
        answers = typical_answers(scripts, rng)
        checked = rng.random() < 0.2
        cells = [
            Cell("".join(each["source"]), each["cell_type"], each["id"])
            for each in with_answers(handout, answers)["cells"]
            if checked or not each["id"].endswith("-check")
        ]
        for cell in cells:
            if cell.kind == "code" and cell.id.endswith("-answer"):
                cell.part = cell.id.removesuffix("-answer")
        cells[-1].in_kernel = ""  # The export needs a browser.
        starts = [n for n, cell in enumerate(cells) if cell.id.endswith("-intro")]
        ends = [*starts[1:], None]
        sections = {cells[a].id[:-6]: cells[a:z] for a, z in zip(starts, ends, strict=True)}
        order = ["opening", *(problem.name for problem in kept), "closing"]
        data = {problem.name: problem.data() for problem in kept}
        return Draft(rng, [cell for name in order for cell in sections[name]], data)


def _fill_in_counts(cells):
    """`COUNT` stands for the number that the cell before gets in "Run All"."""
    code = (cell for cell in cells if cell.kind == "code" and cell.source.strip())
    for before, cell in enumerate(code):
        cell.source = cell.source.replace("COUNT", str(before))


def _as_json(cell):
    return {"cell_type": cell.kind, "source": cell.source, "id": cell.id, "metadata": {}}


def _for_kernel(cells):
    last = {cell.part: cell for cell in cells if cell.part}
    steps = []
    for cell in cells:
        runs = cell.kind == "code" and cell.source.strip()
        source = cell.in_kernel if cell.in_kernel is not None else cell.source if runs else ""
        steps.append((source, bool(runs), [cell.part] if last.get(cell.part) is cell else []))
    return steps
