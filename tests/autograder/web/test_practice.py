import msgspec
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
