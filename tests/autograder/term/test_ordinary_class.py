"""A class that resubmits, and is on time, needs no decision from staff."""

import random
from datetime import timedelta

import pytest
from support import lms
from support.term.course import TinyCourse, scratch_folder
from support.term.downloads import (
    latest_of_each,
    scores_in_worksheet,
    take_download,
    write_worksheet,
)
from support.term.model import Policy
from support.term.work import DAY, DOWNLOADED, POINTS, RIGHT, START, WITH_GRADEBOOK, HandIn, Work

CLASS = lms.simulated_class(300)
POLICY = Policy(due=START + 3 * DAY, late_percent_per_day=10)


@pytest.fixture(scope="module")
def released():
    with scratch_folder() as folder, TinyCourse(folder) as course:
        course.release(CLASS, POLICY)
        yield course


def three_days_of_hand_ins(system):
    """Each student hands in up to three times, and a later attempt may be the worse."""
    rng, hand_ins = random.Random(system), []
    for person in CLASS:
        for minute in rng.sample(range(3 * 24 * 60), rng.choice([1, 1, 2, 3])):
            right = frozenset(part for part in RIGHT if rng.random() < 0.7)
            work = Work(len(hand_ins), "whole", right)
            hand_ins.append(HandIn(person, system, START + timedelta(minutes=minute), work))
    return hand_ins


@pytest.mark.parametrize("order", [("early", "final"), ("final", "early")], ids="-".join)
@pytest.mark.parametrize("system", DOWNLOADED)
def test_nobody_is_held_and_the_latest_attempt_counts(released, system, order):
    course, hand_ins = released, three_days_of_hand_ins(system)
    course.reset()
    course.wait(days=5)
    taken = {"early": [h for h in hand_ins if h.at < START + 2 * DAY], "final": hand_ins}
    for name in order:
        path = course.inbox / f"{name}.zip"
        take_download(path, taken[name], course.content, POLICY.due, every_attempt=True)
        course.run("grade", "ps3", path)
        course.wait(hours=1)

    latest = latest_of_each(hand_ins)
    earned = {each.student: sum(POINTS[part] for part in each.work.right) for each in latest}
    if system in WITH_GRADEBOOK:
        gradebook, filled = course.inbox / "gradebook.csv", course.inbox / "filled.csv"
        if system == "moodle":
            write_worksheet(gradebook, CLASS, hand_ins, POLICY.maximum)
        else:
            lms.write_gradebook(gradebook, system, CLASS, points=POLICY.maximum)
        course.run("export", "ps3", "--into", gradebook, "-o", filled)
        read = scores_in_worksheet if system == "moodle" else lms.read_scores
        assert read(filled, CLASS) == earned
    rows = course.table("grades.csv")
    assert {row["status"] for row in rows} == {"graded"}
    assert {row["id"]: float(row["total"]) for row in rows} == earned
