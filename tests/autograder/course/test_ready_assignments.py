"""How a course is offered the built-in assignments."""

import subprocess
import sys

from support.classroom import biograde

from biograde.autograder.course.assignment_file import assignment_paths
from biograde.autograder.course.outline import outline
from biograde.autograder.problems.bank import BUILT_IN, problem_files

READY = assignment_paths(BUILT_IN)


def names(entries):
    return [entry.name for entry in entries]


def test_every_problem_has_a_place_in_the_term_and_no_assignment_takes_its_name():
    assert problem_files(None).keys() <= set((BUILT_IN / "order.txt").read_text().splitlines())
    assert not problem_files(None).keys() & READY.keys()


def test_a_course_that_lacks_an_assignment_is_told_of_it_and_can_add_it(tmp_path):
    shown = biograde(tmp_path, "init", ".")
    assert all(name in shown for name in (*READY, *problem_files(None))) and "to add" not in shown
    file = tmp_path / "assignments" / "ps3.toml"
    file.unlink()
    assert "ps3" in biograde(tmp_path, "list").partition("biograde add NAME")[2]
    assert "upgma_tree" in biograde(tmp_path, "list", "ps3")
    assert "biograde add ps3" in biograde(tmp_path, "release", "ps3", fails=True)
    biograde(tmp_path, "add", "ps3")
    assert file.read_text() == READY["ps3"].read_text()

    file.write_text("# Ours")
    assert "--name" in biograde(tmp_path, "add", "ps3", fails=True)
    assert "lower-case" in biograde(tmp_path, "add", "ps3", "--name", "../x", fails=True)
    assert "'motifs'" in biograde(tmp_path, "add", "motif", fails=True)
    biograde(tmp_path, "add", "ps3", "--name", "week9")
    assert file.read_text() == "# Ours"
    assert file.with_stem("week9").read_text() == READY["ps3"].read_text()


def test_dates_come_before_the_suggested_order_and_a_bad_file_hides_nothing(tmp_path):
    for name, problem, due in [
        ("a", "abo", ""),
        ("b", "motif_em", ""),
        ("c", "hmm", "due = 2027-03-01"),
        ("d", "markers", "due = 2027-02-01"),
        ("broken", "hmm", "due ="),
    ]:
        (tmp_path / f"{name}.toml").write_text(f'{due}\n[[problems]]\nname = "{problem}"')
    (tmp_path / "renamed.toml").write_text(READY["ps3"].read_text())
    (tmp_path / "mine.py").write_text("problem = 1 / 0")
    term = outline(tmp_path)
    assert names(term.assignments) == ["d", "c", "b", "renamed", "a", "broken"]
    assert "broken.toml" in term.assignments[-1].title and "mine" in term.unset
    assert "motifs" in names(term.to_add) and "ps3" not in names(term.to_add)


def test_init_list_and_status_load_no_problem(tmp_path):
    program = """
import sys
from biograde.autograder.cli import cli
for command in (["init", "."], ["list"], ["status"]):
    cli(command, standalone_mode=False)
assert not [name for name in sys.modules if name.startswith("biograde.assignments.")]
"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
