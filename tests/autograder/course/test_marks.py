"""Marking by command and by sheet, beside other markers."""

import re

import pytest
from support.classroom import biograde
from support.portal import WRITTEN, Portal

from biograde.autograder.course import rubric
from biograde.autograder.course.answer_to_mark import AnswerToMark
from biograde.autograder.course.mark import amend_mark, mark_question
from biograde.autograder.course.mark_sheet import read_mark_sheet, write_mark_sheet
from biograde.autograder.course.scores import Scores
from biograde.autograder.errors import InputError
from biograde.autograder.tables import read_rows, write_csv


@pytest.fixture(scope="module")
def original(tmp_path_factory, warm_runner):
    portal = Portal(tmp_path_factory.mktemp("marks") / "course", runner=warm_runner)
    portal.hand_in("s001", **{WRITTEN: "An argument."})
    mark_question(portal.assignment, "Ada", "s001", WRITTEN, 0, "Hers", items=[1, 2])
    portal.course.close()
    return portal


@pytest.fixture
def marked(original, tmp_path):
    """Ada has given s001 two items of half a point each."""
    with original.copied_to(tmp_path / "course") as copy:
        yield copy


@pytest.fixture
def sheet(marked, tmp_path):
    write_mark_sheet(marked.assignment, path := tmp_path / "sheet.csv")
    return path


def fill(sheet, *more_rows, to=None, **cells):
    headings, first, *rest = read_rows(sheet)
    first = [cells.get(heading, cell) for heading, cell in zip(headings, first, strict=True)]
    write_csv(to or sheet, [headings, first, *rest, *more_rows])
    return to or sheet


def read(portal, sheet, who="Ada", **options):
    return read_mark_sheet(portal.assignment, sheet, who, **options)[0]


def standing(portal):
    scored = portal.score("s001").questions[WRITTEN]
    return scored.points, [item.id for item in scored.rubric], scored.comment


def test_the_command_changes_a_colleagues_mark_only_when_told_to(marked):
    def mark(*arguments, **options):
        command = "mark", "ps3", "s001", WRITTEN, *arguments
        return biograde(marked.course.root, *command, env={"BIOGRADE_USER": "Ben"}, **options)

    for arguments in ([2], ["--clear"]):
        assert re.search("Ada gave 1 of 2.*'Hers'.*--replace", mark(*arguments, fails=True))
    seen = re.search(r"--seen (\d+)", mark())[1]
    assert "Before: Ada gave 1 of 2" in mark(1.5, "--seen", seen)
    assert standing(marked) == (1.5, [1, 2], "Hers")
    assert "meanwhile" in mark(0, "--seen", seen, fails=True)


def test_the_command_does_not_mark_an_answer_that_came_after_the_one_shown(marked):
    seen = Scores(marked.assignment).history.recorded[-1].entry
    marked.hand_in("s001", **{WRITTEN: "Another."})
    with pytest.raises(InputError, match="newer change"):
        amend_mark(marked.assignment, "Ada", "s001", WRITTEN, 2, None, seen=seen)


def test_a_sheet_changes_only_what_was_typed_in_it(marked, sheet):
    assert read(marked, sheet) == 0
    answer = AnswerToMark.of(Scores(marked.assignment), "s001", WRITTEN)
    edit = rubric.Edit(1, "Worth more", 1)
    rubric.change(marked.assignment, "Ben", answer.question, [edit], answer.basis)
    assert read(marked, fill(sheet, comment="Better put")) == 1
    assert standing(marked) == (1.5, [1, 2], "Better put")
    assert read(marked, fill(sheet, points="0.25")) == 1
    assert standing(marked) == (0.25, [1, 2], "Better put")


@pytest.mark.parametrize("who", ["Ada", "Ben"])
def test_an_old_sheet_does_not_undo_a_newer_mark(marked, sheet, who):
    read(marked, fill(sheet, points="0.5"))
    mark_question(marked.assignment, who, "s001", WRITTEN, 2, "Newer", replace=True)
    assert read(marked, sheet) == 0
    with pytest.raises(InputError, match=f"row 2.*{who} gave 2 of 2.*Newer"):
        read(marked, fill(sheet, points="0"))
    assert standing(marked) == (2, [], "Newer")
    assert read(marked, sheet, replace=True) == 1 and standing(marked)[0] == 0


def test_two_copies_of_a_sheet_do_not_overwrite_each_other(marked, sheet):
    (folder := sheet.parent / "from Ben").mkdir()
    copy = fill(sheet, points="0", to=folder / sheet.name)
    read(marked, fill(sheet, points="2"))
    with pytest.raises(InputError, match="changed this mark meanwhile"):
        read(marked, copy)
    with pytest.raises(InputError, match="Ada has changed this mark meanwhile"):
        read(marked, fill(sheet, points="0"), "Ben")


def test_a_sheet_is_refused_after_the_answer_or_the_parts_points_changed(marked, sheet):
    fill(sheet, points="2")
    settings = marked.toml.read_text()
    marked.toml.write_text(settings.replace(f"{WRITTEN} = 2", f"{WRITTEN} = 4"))
    marked.grade()
    with pytest.raises(InputError, match="now out of 4, and not 2"):
        read(marked, sheet)
    marked.hand_in("s001", **{WRITTEN: "Another."})
    with pytest.raises(InputError, match="another answer"):
        read(marked, sheet, replace=True)


def test_rows_of_totals_are_passed_over_and_mistyped_ids_are_not(marked, sheet):
    totals = [
        ["Total", "", "", 4, 2],
        ["", "", "", "", "=SUM(E2:E3)"],
        ["", "TOTAL", "", "", "2"],
        ["Average", WRITTEN, "", "", "#DIV/0!"],
        ["Summe", "", "", "", "2,0"],
    ]
    assert read(marked, fill(sheet, *totals, points="2")) == 1
    with pytest.raises(InputError, match="s0O1"):
        read(marked, fill(sheet, ["s0O1", WRITTEN, "", 2, 1]))
