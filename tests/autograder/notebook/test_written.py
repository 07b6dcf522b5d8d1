"""What is taken as a student's answer to a question that staff mark, and when that changes."""

import copy
import json
import re

import pytest
from support.classroom import cell, code, insert, text
from support.pictures import attach, display_data, encoded, inline, photograph, png
from support.portal import Portal

from biograde.autograder.course.handouts import handout_download
from biograde.autograder.intake.work import choose_work
from biograde.autograder.marking.plan import plan
from biograde.autograder.markup.names import without_name
from biograde.autograder.markup.pictures import address_of
from biograde.autograder.notebook import conventions
from biograde.autograder.notebook.whole import whole_notebook
from biograde.autograder.notebook.written import Written, as_before
from biograde.autograder.student import Student

PART = "assay_rationale"
ANSWER, PROMPT = f"{PART}-answer", f"{PART}-prompt"
RED, BLUE = png("red"), png("blue")


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    return Portal(tmp_path_factory.mktemp("written") / "course")


@pytest.fixture(scope="module")
def read(portal):
    assignment, student = portal.assignment, portal.roster[0].id

    def read(notebook, **files):
        content = notebook if isinstance(notebook, bytes) else json.dumps(notebook).encode()
        work = choose_work({"ps3.ipynb": content, **files}, assignment.expected)
        return plan(work, assignment.given_to(student), assignment.settings.limits)

    return read


@pytest.fixture
def nb(portal):
    notebook = json.loads(portal.notebook(portal.roster[0].id))
    cell(notebook, ANSWER)["source"] = "They differ most."
    return notebook


def blanked(nb):
    cell(nb, ANSWER)["source"] = ""
    return nb


def pasted_in_jupyter(nb, picture):
    attach(cell(nb, ANSWER), picture)


def pasted_under_a_name_with_spaces(nb, picture):
    attach(cell(nb, ANSWER), picture, "my proof (2).png")


def pasted_in_colab(nb, picture):
    cell(nb, ANSWER)["source"] += inline(picture)


def pasted_into_the_prompt(nb, picture):
    attach(cell(nb, PROMPT), picture)


def linked_as(markup):
    def link(nb, picture):
        cell(nb, ANSWER)["source"] += f"\n\n{markup}"
        return {"my proof.png": picture}

    return pytest.param(link, id=markup)


def displayed_by_code(nb, picture):
    shown = code("Image('proof.png')") | {
        "outputs": [display_data({"image/png": encoded(picture)})]
    }
    insert(nb, ANSWER, shown)


@pytest.mark.parametrize(
    "add",
    [
        pasted_in_jupyter,
        pasted_under_a_name_with_spaces,
        pasted_in_colab,
        pasted_into_the_prompt,
        displayed_by_code,
        linked_as("![](my%20proof.png)"),
        linked_as('![a proof](<./my proof.png> "title")'),
        linked_as("![](C:\\Users\\ann\\My Proof.PNG)"),
        linked_as("<img width=300 src='my proof.png'>"),
        linked_as("![proof][1]\n\n[1]: my%20proof.png"),
    ],
)
def test_a_picture_is_part_of_the_answer(nb, read, add):
    identities = set()
    for picture in (RED, BLUE, RED):
        edited = copy.deepcopy(nb)
        planned = read(edited, **add(edited, picture) or {})
        written = planned.written[PART]
        assert address_of(picture) in written.text + written.outputs
        assert whole_notebook(planned.work).pictures[address_of(picture)] == picture
        assert not written.missing and not written.elsewhere
        identities.add(written.identity)
    assert len(identities) == 2


@pytest.mark.parametrize("place", ["proof.png", "https://example.org/a.png", "attachment:gone.png"])
def test_a_picture_that_was_not_handed_in_is_named(nb, read, place):
    cell(nb, ANSWER)["source"] = f"![]({place})"
    assert read(nb).written[PART].missing == (place,)


@pytest.mark.parametrize("kind", ["markdown", "code"])
def test_photographs_do_not_count_against_the_limit_on_cells(nb, read, kind):
    for seed in (1, 2):
        source = inline(photograph(4, seed))
        insert(nb, ANSWER, text(source) if kind == "markdown" else code(f"x = '{source}'"))
    assert not read(nb).work.unreadable
    insert(nb, ANSWER, text("word " * 2**20 + "more"))
    assert "not counting pictures" in read(nb).work.unreadable


@pytest.mark.parametrize(
    "write",
    [
        lambda nb, word: cell(nb, ANSWER).update(source="long " * 30_000 + word),
        lambda nb, word: nb["cells"].append(text(f"The answer is {word}.")),
        lambda nb, word: nb["cells"].append(code(f"print('{word}')")),
        lambda nb, word: insert(nb, "abo-data", code(f"# The genes are the {word} ones")),
        lambda nb, word: insert(nb, ANSWER, code(f"if x:\n    y\n{' ' * 4 * (word == 'best')}z")),
        lambda nb, word: nb["cells"].insert(0, text(f"My answers: {'a word, ' * 9} {word}")),
        lambda nb, word: {"answers.pdf": b"%PDF " + word.encode()},
        lambda nb, word: {"IMG_0001.png": RED if word == "best" else BLUE},
    ],
)
def test_any_change_in_or_behind_an_answer_makes_it_another(nb, read, write):
    def identity(word):
        edited = copy.deepcopy(nb)
        return read(edited, **write(edited, word) or {}).written[PART].identity

    assert identity("best") == identity("best") != identity("worst")


def test_spacing_a_name_and_other_code_leave_an_answer_the_same(nb, read):
    before = read(nb).written[PART].identity
    cell(nb, ANSWER)["source"] = "They  differ\nmost.\n"
    cell(nb, "abo_em-answer")["source"] += "\nchanged = True"
    nb["cells"].insert(0, text("Name: Ann Lee"))
    assert read(nb).written[PART].identity == before == Written("They differ most.").identity


@pytest.mark.parametrize(
    "source",
    [
        "# They differ the most",
        '"""They differ the most"""',
        "They differ the most",
        'grader.check("x")  # They differ the most',
    ],
)
def test_an_answer_in_a_code_cell_just_above_is_not_blank(nb, read, source):
    insert(blanked(nb), PROMPT, code(source))
    written = read(nb).written[PART]
    assert "They differ the most" in written.text and not written.in_place


def test_a_name_on_top_is_no_answer(nb, read):
    blanked(nb)["cells"].insert(0, text("# Ann Lee\nann@example.edu, 3 February"))
    written = read(nb).written[PART]
    assert written.in_place and not written.text


def test_a_name_is_kept_from_the_marker():
    student = Student("s10023", "Long, Ann", "al@example.edu")
    shown = without_name(
        "**Name:** Annie\nBy ann long (S10023, al@example.edu)\nLong arms", student
    )
    assert not re.search("ann|10023|example", shown, re.IGNORECASE) and "Long arms" in shown


def test_a_reworded_prompt_is_no_answer(portal, read):
    nb = json.loads(handout_download(portal.assignment, portal.roster[0].id)[1])
    old = "An earlier wording."
    cell(nb, PROMPT)["source"] = f"{old}\n\n{conventions.marker(PROMPT)}"
    assert read(nb).untouched
    cell(nb, PROMPT)["source"] += conventions.checksums(old)
    assert read(nb).written[PART].text == ""
    cell(nb, PROMPT)["source"] = cell(nb, PROMPT)["source"].replace("\n", "\nMine.\n", 1)
    assert read(nb).written[PART].text == "Mine."


def test_a_mark_outlasts_a_fuller_reading_of_the_same_file():
    before, now = Written("See ![](a.png)"), Written("See ![](picture:1)", digest="new")
    assert as_before({PART: now}, {PART: before})[PART].identity == before.identity


def conflicted(ours, theirs, base=""):
    lines = []
    for a, b in zip(*(json.dumps(nb, indent=1).splitlines() for nb in (ours, theirs)), strict=True):
        lines += (
            [a] if a == b else ["<<<<<<< HEAD", a, *base.splitlines(), "=======", b, ">>>>>>> main"]
        )
    return "\r\n".join(lines).encode()


@pytest.mark.parametrize("base", ["", '||||||| base\n"execution_count": 0,'])
def test_a_git_conflict_outside_the_sources_changes_nothing(nb, read, base):
    theirs = copy.deepcopy(nb)
    for each in theirs["cells"]:
        if each["cell_type"] == "code":
            each["execution_count"] = 7
    work = read(conflicted(nb, theirs, base)).work
    assert work.cells == read(nb).work.cells and not work.damaged and not work.note


def test_a_git_conflict_between_two_answers_is_named(nb, read):
    theirs = blanked(copy.deepcopy(nb))
    assert "Git merge conflict" in read(conflicted(nb, theirs)).work.unreadable
