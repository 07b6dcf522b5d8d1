import io
import re

import msgspec
import numpy as np
import pandas as pd
from support import bench
from support.portal import words

from biograde.autograder.answers.printed import from_printed
from biograde.autograder.course.practice import practice_problem
from biograde.autograder.course.release import release
from biograde.autograder.problems import records
from biograde.autograder.problems.bank import problem_files
from biograde.autograder.problems.key import Key

URL = "/a/ps3/practice/abo/7"


def key_for(portal, problem="abo", seed=7):
    portal.set("practice = true")
    data = practice_problem(portal.assignment, problem, seed).data()
    return Key(bench.section(problem), records.pack(data))


def test_practice_is_off_by_default(portal):
    assert portal.visitor("s001").get(URL).status_code == 404


def test_a_typed_mistake_is_diagnosed_and_then_solved(portal):
    portal.set("practice = true")
    student, question = portal.visitor("s001"), key_for(portal)["genotype_counts"]
    before = list(portal.book.connection.iterdump())
    wrong = next(value for m, value in question.mistakes.items() if m.name == "even_split")
    checked = student.post(URL, **{"answer-genotype_counts": question.kind.show(wrong)})
    right = question.kind.show(question.answer)
    assert "a known mistake" in checked.text and right not in checked.text
    assert right in student.post(URL, solve="").text
    assert "✓ correct" in student.post(URL, **{"answer-genotype_counts": right}).text
    assert student.post(URL, **{"answer-genotype_counts": "1" * 5001}).status_code == 400
    assert words(student.get("/a/ps3/practice/abo/")) != words(student.get("/a/ps3/practice/abo/"))
    assert list(portal.book.connection.iterdump()) == before


def test_answers_are_read_as_jupyter_prints_them(portal):
    keys = {name: key_for(portal, name) for name in ("abo", "markers", "phylogeny")}
    student = portal.visitor("s001")
    scores = keys["markers"]["marker_scores"].answer
    values = np.array(list(scores.values()) if isinstance(scores, dict) else scores)
    with np.printoptions(linewidth=20):
        printed = [
            ("markers", "marker_scores", str(values).replace("\n", "\r\n")),
            ("markers", "marker_scores", repr(values)),
            ("abo", "abo_frequencies", repr(pd.Series(keys["abo"]["abo_frequencies"].answer))),
            ("abo", "abo_log_gain", repr(np.float64(keys["abo"]["abo_log_gain"].answer))),
        ]
    tree = keys["phylogeny"]["upgma_tree"]
    for name, part, text in [
        *printed,
        ("phylogeny", "upgma_tree", repr(tree.kind.show(tree.answer))),
    ]:
        page = student.post(f"/a/ps3/practice/{name}/7", **{f"answer-{part}": text})
        assert "✓ correct" in page.text, text


def test_a_checked_page_can_be_fetched_again_by_its_student_alone(portal):
    portal.set("practice = true")
    student = portal.visitor("s001")
    first = student.post(URL, **{"answer-abo_log_gain": "123.5"}, check="abo_log_gain")
    student.post(URL, **{"answer-abo_log_gain": "7"})
    assert first.request.method == "GET" and "123.5" in first.text
    assert words(student.get(first.request.url)) == words(first)
    other = portal.visitor("s002").get(first.request.url).text
    assert "123.5" not in other and "no longer kept" in other


def test_untried_parts_get_no_verdict_even_with_the_solutions(portal):
    portal.set("practice = true")
    page = portal.visitor("s001").post(URL, **{"answer-abo_log_gain": "123.5"}, solve="").text
    assert page.count('class="verdict') == 1 and page.count("Worked solution<") == 5


def test_data_that_someone_holds_is_never_offered(portal):
    offered = key_for(portal).packed
    held = msgspec.json.encode({"abo": offered})
    portal.book.connection.execute("UPDATE variant SET data = ? WHERE student = 's003'", (held,))
    assert key_for(portal).packed != offered


def test_an_instructors_file_is_never_offered(portal):
    table = ",Ant,Bee,Cod,Dog\nAnt,0,2,6,11\nBee,2,0,7,10\nCod,6,7,0,12\nDog,11,10,12,0\n"
    (portal.course.problems / "own.csv").write_text(table)
    (portal.course.problems / "own.toml").write_text(
        'practice = true\n[[problems]]\nname = "phylogeny"\ndata = "own.csv"\n'
    )
    release(portal.course, "own", portal.roster, "test")
    student = portal.visitor("s001")
    assert "Bee" in student.get("/a/own/sheet").text
    solved = student.post("/a/own/practice/phylogeny/1", solve="")
    assert "Worked solution" in solved.text and "Bee" not in solved.text


def test_every_built_in_answer_can_be_typed_as_it_is_shown_or_as_python():
    for name in problem_files(None):
        key = bench.variant(name, 1).key
        for question in key.part_keys():
            for text in (question.kind.show(question.answer), str(question.answer)):
                given = question.kind.read(from_printed(text))
                assert question.credit(given) == 1, (question.part.id, text)


def test_odd_text_is_an_unreadable_or_wrong_answer_and_never_an_error(portal):
    portal.set("practice = true")
    student = portal.visitor("s001")
    odd = ["[" * 5000, "[" + "-" * 4000 + "1]", "{[]: 1}", "[1e999, 2j, b'']", "9**9**9", "[\0]"]
    for section in portal.assignment.file.sections:
        for text in [*odd, "9" * 5000, "[0x" + "f" * 4900 + "]", "['\\ud800']", "(" * 5000]:
            typed = {f"answer-{part.id}": text for part in section.asked}
            reply = student.post(f"/a/ps3/practice/{section.name}/1", **typed)
            assert reply.status_code == 200 and "✓ correct" not in reply.text


WITH_A_FILE = """
from typing import NamedTuple
import pandas as pd
from biograde import Number, Problem

class Run(NamedTuple):
    counts: pd.DataFrame

def draw(rng) -> Run:
    return Run(pd.DataFrame(rng.integers(0, 999, (2000, 3)), columns=["a", "b", "c"]))

problem = Problem("run", draw, intro="Counts.")

@problem.part(Number(), points=2)
def depth(data):
    "Add up sample b."
    return data.counts["b"].sum()
"""


def test_data_that_comes_as_a_file_can_be_downloaded(portal):
    (portal.course.problems / "run.py").write_text(WITH_A_FILE)
    (portal.course.problems / "run.toml").write_text('practice = true\n[[problems]]\nname = "run"')
    release(portal.course, "run", portal.roster, "test")
    student, url = portal.visitor("s001"), "/a/run/practice/run/3"
    link = re.search(r'href="([^"]*/file[^"]*)"', student.get(url).text)[1]
    depth = pd.read_csv(io.BytesIO(student.get(link).data))["b"].sum()
    assert "✓ correct" in student.post(url, **{"answer-depth": repr(depth)}).text
