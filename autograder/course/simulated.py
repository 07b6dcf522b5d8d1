"""A simulated class, for the demo, the tests and the benchmarks."""

import random
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.handouts import handout_path
from biograde.autograder.disk import write_atomically
from biograde.autograder.notebook.writing import encode, with_answers
from biograde.autograder.problems.simulation import Script, script_for
from biograde.autograder.student import Student

_GIVEN = (
    "Adaeze Bo Carmen Dmitri Elif Farid Grace Hiro Inès Jonas Kavya Lena Mei Noor Omar Priya Rui"
)
_FAMILY = "Okafor Lindqvist Núñez Ivanov Yılmaz Haddad Mensah Tanaka Weber Rao Chen Silva Kowalski"


def simulated_roster(size: int) -> list[Student]:
    given, family = _GIVEN.split(), _FAMILY.split()
    return [
        Student(
            f"s{n:03}", f"{given[n % len(given)]} {family[n % len(family)]}", f"s{n:03}@example.edu"
        )
        for n in range(1, size + 1)
    ]


def typical_answers(scripts: Iterable[Script], rng: random.Random) -> dict[str, str]:
    """Mostly right. Weaker students make more mistakes, and a few mistakes are common."""
    weakness = rng.random()
    answers: dict[str, str] = {}
    for script in scripts:
        names = sorted(script.mistakes, key=lambda name: random.Random(name).random())
        weights = [1 / (1 + rank) for rank in range(len(names))]
        answers |= script.answers(
            rng.choices(names, weights, k=sum(rng.random() < 0.6 * weakness for _ in "ab"))
        )
    if rng.random() < 0.4 * weakness:
        del answers[rng.choice(list(answers))]
    if rng.random() < 0.25 * weakness:
        part = rng.choice(
            [part for part, code in answers.items() if f"\n{part} = " in code] or list(answers)
        )
        answers[part] = f"print({part}_so_far)\n{answers[part]}"
    return answers


def handout_of(assignment: Assignment, student: str) -> dict[str, Any]:
    return msgspec.json.decode(handout_path(assignment, student).read_bytes(), type=dict[str, Any])


def hand_in_class(assignment: Assignment, folder: Path, *, seed: int = 0) -> None:
    """Write each student's notebook to `folder/<id>/`."""
    scripts = [script_for(section.problem) for section in assignment.file.sections]
    for id in assignment.students:
        answers = typical_answers(scripts, random.Random(f"{seed} {id}"))
        notebook = with_answers(handout_of(assignment, id), answers)
        write_atomically(folder / id / f"{assignment.name}.ipynb", encode(notebook))
