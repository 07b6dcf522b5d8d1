"""What a student earns without doing what the parts ask.

`tests/assignments/low_effort/PROBLEM.toml` has one table for each strategy, with a cell for each
part that it tries. Constants and copies of the data are added here. A strategy whose name starts
with `library_` calls a routine that implements the very algorithm.

Each part counts with the strategy that does best on it, so the sum is no less than any one
notebook would earn.
"""

import json
import tomllib
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from support import bench
from support.classroom import Classroom

from biograde.autograder.answers.plain import to_plain
from biograde.autograder.course.assignment_file import sections_named
from biograde.autograder.notebook.writing import with_answers
from biograde.autograder.problems.authoring import FunctionPart, ValuePart

FOLDER = Path(__file__).parents[1] / "assignments" / "low_effort"
LIBRARY = "library_"


def strategies(problem):
    file = FOLDER / f"{problem}.toml"
    written = tomllib.loads(file.read_text("utf-8")) if file.exists() else {}
    section = bench.section(problem)
    assert {part for cells in written.values() for part in cells} <= section.parts.keys()
    values, functions = section.asked_of(ValuePart), section.asked_of(FunctionPart)
    constant = {part.id: f"{part.id} = {_commonest(problem, part.id)}" for part in values}
    for part in functions:
        result = to_plain(bench.suite(problem, part.id).example.answer)
        constant[part.id] = f"def {part.id}(*given):\n    return {result!r}"
    copies = {
        f"copy_of_{field}": {part.id: f"{part.id} = {field}" for part in values}
        | {p.id: f"def {p.id}(*given):\n    return given[{place} % len(given)]" for p in functions}
        for place, field in enumerate(bench.variant(problem, 0).packed)
    }
    return {"constant": constant, **copies, **written}


def _commonest(problem, part):
    """Among the answers of twenty classmates."""
    keys = (bench.variant(problem, seed).key[part] for seed in range(1000, 1020))
    return Counter(repr(to_plain(k.kind.rounded(k.answer))) for k in keys).most_common(1)[0][0]


def marked(problem, variants=20, *, libraries=True):
    """The mean points of each (strategy, part), marked in this process."""
    parts, points = bench.section(problem).parts, defaultdict(list)
    for name, cells in strategies(problem).items():
        if name.startswith(LIBRARY) and not libraries:
            continue
        whole = {part: f"{part} = None" for part in parts} | cells
        for seed in range(variants):
            marks = bench.mark_cells(problem, bench.variant(problem, seed), whole, seed % 4)
            for part in cells:
                points[name, part].append(marks[part].credit * parts[part].points)
    return {tried: fmean(earned) for tried, earned in points.items()}


def graded(root, name, variants=20):
    """The same for an assignment or a problem, released and graded by the installed command."""
    problems = [section.name for section in sections_named(name, None)]
    room = Classroom(root, students=0)
    room.name = "low_effort"
    listed = "".join(f'[[problems]]\nname = "{problem}"\n' for problem in problems)
    room.toml.with_stem(room.name).write_text(f'title = "Low effort"\n{listed}')
    lists = [list(strategies(problem).items()) for problem in problems]
    rounds = max(map(len, lists))
    plans = {
        f"s{n}": [each[n % rounds] for each in lists if n % rounds < len(each)]
        for n in range(rounds * variants)
    }
    room.release(plans)
    for id, plan in plans.items():
        answers = {part: code for _, cells in plan for part, code in cells.items()}
        room.hand_in(id, with_answers(room.handout(id), answers), f"{room.name}.ipynb")
    room.grade()
    points = defaultdict(list)
    for id, plan in plans.items():
        scores = {
            t["name"]: t["score"] for t in json.loads(room.result(id, "results.json"))["tests"]
        }
        for strategy, cells in plan:
            for part in cells:
                points[strategy, part].append(scores[part])
    return {tried: fmean(earned) for tried, earned in points.items()}


def best(points, *, libraries=False):
    """For each part, the most points that a strategy earns, and its name."""
    ranked = sorted((earned, name, part) for (name, part), earned in points.items() if earned)
    return {p: (e, name) for e, name, p in ranked if libraries or not name.startswith(LIBRARY)}


def share(name, points, *, libraries=False):
    """Of all the points of an assignment or a problem, the written parts' included."""
    total = sum(part.points for section in sections_named(name, None) for part in section.asked)
    return sum(earned for earned, _ in best(points, libraries=libraries).values()) / total


def marked_share(name):
    sections = sections_named(name, None)
    return share(name, {k: v for s in sections for k, v in marked(s.name, libraries=False).items()})
