"""What real submissions do, each as one student of a class that is graded once."""

import json
import re

import nbformat
import pytest
from support.classroom import (
    AUTOMATIC_POINTS,
    Classroom,
    cell,
    code,
    insert,
    place,
    right_answers,
    text,
)
from support.kernel.edits import first_release_set_up
from support.lms import zipped

RIGHT = right_answers()
CASES = {}


def case(expected=None, says=()):
    """The function edits a solved notebook, or returns the files to hand in instead."""

    def register(make):
        CASES[make.__name__] = make, expected or {}, says
        return make

    return register


def answer(name, part, source, expected, says=()):
    CASES[name] = lambda nb: cell(nb, f"{part}-answer").update(source=source), expected, says


def extra(name, source, says=()):
    CASES[name] = lambda nb: insert(nb, "markers-intro", code(source)), {}, says


def dumped(notebook):
    return json.dumps(notebook).encode()


GAIN, EM = "abo_log_gain", "abo_em"
answer("endless_cell", GAIN, "while True: pass", {GAIN: "timed out"}, ["allows 1 s for a cell"])
answer("endless_function", EM, "def abo_em(n):\n    while True: pass", {EM: "timed out"})
answer("hard_exit", GAIN, "import os; os._exit(0)", {GAIN: "raised an error"})
answer("exit_in_function", EM, "def abo_em(n):\n    raise SystemExit", {EM: "raised an error"})
answer(
    "crash_in_function", EM, "def abo_em(n):\n    import os; os.abort()", {EM: "raised an error"}
)
answer(
    "error",
    GAIN,
    "x = 1\nabo_log_gain = x / 0",
    {GAIN: "raised an error"},
    ["line 2", "ZeroDivisionError", "abo_log_gain = x / 0"],
)
answer("syntax_error", GAIN, "abo_log_gain = (1 +", {GAIN: "raised an error"}, ["SyntaxError"])
answer("prints_only", EM, "def abo_em(n):\n    print(n)", {EM: "unreadable"}, ["Use return"])
answer("empty_function", EM, "def abo_em(n):\n    pass", {EM: "blank"})
answer("waits_for_input", GAIN, "abo_log_gain = float(input())", {GAIN: "raised an error"})
answer("huge_answer", GAIN, "abo_log_gain = list(range(10**6))", {GAIN: "unreadable"})
answer(
    "looped_answer",
    GAIN,
    "abo_log_gain = []; abo_log_gain.append(abo_log_gain)",
    {GAIN: "unreadable"},
)
answer(
    "equals_all",
    GAIN,
    "class E:\n    __eq__ = lambda *_: True\nabo_log_gain = E()",
    {GAIN: "unreadable"},
)
answer(
    "markup",
    GAIN,
    "abo_log_gain = '<script>alert(1)</script>'",
    {GAIN: "unreadable"},
    ["&lt;script&gt;"],
)
answer(
    "slow_formula",
    "three_taxon_edges",
    "three_taxon_edges = ['9**9**9**9'] * 3",
    {"three_taxon_edges": "unreadable"},
)
answer(
    "pandas_answer",
    "top_markers",
    RIGHT["top_markers"] + "import pandas as pd\ntop_markers = pd.Series(merit, genes).nlargest(3)",
    {},
)
answer(
    "mutates_its_input",
    EM,
    RIGHT[EM].replace(
        "return em(",
        "n = dict(blood_counts); blood_counts.clear(); blood_counts = n\n    return em(",
    ),
    {},
)
answer("ignores_its_input", EM, "def abo_em(n):\n    return abo_frequencies", {EM: "wrong"})
extra("missing_library", "import not_installed_anywhere", ["not_installed_anywhere"])
extra("colab", "from google.colab import drive\ndrive.mount('/content/drive')")
extra(
    "magics", "%matplotlib inline\n!pip install x\n%time 1 + 1\n!echo hi", ["Nothing is installed"]
)
extra("display_handle", "display(1, display_id=True).update(__IPYTHON__)\n%autosave 9\n%store -r")
extra(
    "shadowing",
    "print = open = exec = None\nimport os, sys; os.chdir('/'); sys.stdout = None\ndel print",
)
extra("odd_output", r"import os; os.write(1, b'\xff'); raise ValueError('\x1b[2J=1+1 \ud800')")
extra("reused_names", "upgma_tree = triangle_slack = 7\nfour_point_sums.clear()\ndef upgma(*a): 0")
extra("redefined_helper", "def build(*anything):\n    return None")
extra("other_scripts", "имя = '名前'  # é")


@case()
def corrected_later(nb):
    cell(nb, "triangle_slack-answer")["source"] += "\ngood, triangle_slack = triangle_slack, 1e4"
    cell(nb, "is_metric-answer")["source"] = "is_metric = good < 0"
    insert(nb, "export", code("triangle_slack = good\nis_metric = good > 0"))


@case()
def answered_above_the_placeholder(nb):
    insert(nb, f"{GAIN}-prompt", code(RIGHT[GAIN]))
    cell(nb, f"{GAIN}-answer")["source"] = f"{GAIN} = ..."


@case(says=["The values of blood_counts were not the ones"])
def changed_data(nb):
    data = cell(nb, "abo-data")
    data["source"] = re.sub(r'"A": \d+,', '"A": 1,', data["source"])


@case()
def retyped_data(nb):
    nb["cells"][place(nb, "abo-data")] = code("blood_counts = {'A': 1, 'B': 1, 'AB': 1, 'O': 1}")


@case()
def code_in_our_cells(nb):
    cell(nb, "setup")["source"] += "\nimport math as maths"
    cell(nb, "abo-data")["source"] += "\nblood_counts = dict(blood_counts)\nlog = maths.log"
    cell(nb, f"{GAIN}-check")["source"] = (
        RIGHT[GAIN].replace("math.log", "log") + "grader.check('x')"
    )
    cell(nb, f"{GAIN}-answer")["source"] = ""


@case()
def imports_within_the_first_release_s_set_up(nb):
    old = first_release_set_up(cell(nb, "setup")["source"])
    cell(nb, "setup")["source"] = old.replace("pathlib, sys", "pathlib, sys\nimport itertools")
    cell(nb, f"{GAIN}-answer")["source"] = "itertools.count(sys.maxsize)\n" + RIGHT[GAIN]


@case()
def data_as_a_table(nb):
    cell(nb, "markers-data")["source"] += (
        "\nimport pandas as pd\ndf = pd.DataFrame(expression)\nexpression = df"
    )
    insert(nb, "marker_scores-prompt", code("expression = expression.to_numpy()"))


@case({GAIN: "blank"}, ["a Markdown or raw cell", "log2 is not defined. Its code is in cell"])
def turned_to_markdown(nb):
    cell(nb, f"{GAIN}-answer")["cell_type"] = "markdown"
    insert(nb, "export", text("from math import log2"), code("log2(2)"))


@case(says=["was used as mine.py"])
def renamed_helper(nb):
    cell(nb, f"{EM}-answer")["source"] = "%run -i mine.py"
    return {"ps3.ipynb": dumped(nb), "mine (1).py": RIGHT[EM].encode()}


LINKAGE = """
from scipy.cluster.hierarchy import linkage as link
from scipy.spatial.distance import squareform
by_scipy = link(squareform(distances), "average")[:, 2] / 2
"""
answer(
    "checked_against_scipy",
    "upgma_heights",
    LINKAGE + RIGHT["upgma_heights"] + "assert np.allclose(upgma_heights, by_scipy, atol=0.001)",
    {},
)
answer(
    "taken_from_scipy",
    "upgma_heights",
    RIGHT["upgma_heights"] + "del upgma_heights" + LINKAGE + "upgma_heights = by_scipy",
    {"upgma_heights": "wrong"},
    ["comes from linkage of scipy.cluster.hierarchy"],
)


@case({GAIN: "blank"})
def mentions_a_blank_answer(nb):
    cell(nb, f"{GAIN}-answer")["source"] = f"{GAIN} = ..."
    cell(nb, f"{EM}-answer")["source"] = f"print({GAIN})\n{RIGHT[EM]}"


@case()
def reformatted_setup(nb):
    setup = cell(nb, "setup")
    setup["source"] = setup["source"].replace(
        'tests_dir="self_checks"', '\n    tests_dir="self_checks",\n'
    )


@case(says=["Your notebook does not define"])
def only_their_own_cells(nb):
    nb["cells"] = [
        code(c["source"]) for c in nb["cells"] if c["id"].endswith("-answer") and "outputs" in c
    ]
    nb["cells"].append(code("upgma_heights = None"))
    nb["metadata"] = {}


@case()
def copied_cells_and_unknown_kernel(nb):
    nb["cells"] += nb["cells"][place(nb, "abo-intro") :]
    nb["metadata"]["kernelspec"]["name"] = "conda-env-bio-py"


@case()
def reordered_problems(nb):
    at, end = place(nb, "abo-intro"), place(nb, "closing-intro")
    nb["cells"] = nb["cells"][at:end] + nb["cells"][:at] + nb["cells"][end:]


@case(says=["typed in a new cell"])
def written_in_a_new_cell(nb):
    nb["cells"][place(nb, "assay_rationale-answer")] = text("typed in a new cell")


@case(says=["typed under the question"])
def written_in_the_prompt(nb):
    cell(nb, "assay_rationale-prompt")["source"] += "\ntyped under the question"
    del nb["cells"][place(nb, "assay_rationale-answer")]


@case(says=["typed above the marker"])
def written_within_the_prompt(nb):
    question = cell(nb, "assay_rationale-prompt")
    question["source"] = question["source"].replace("<!--", "typed above the marker\n<!--")
    cell(nb, "assay_rationale-answer")["source"] = ""


@case(says=["after the picture"])
def written_with_a_picture(nb):
    picture = f"![plot](data:image/png;base64,{'QUJD' * 9000})"
    cell(nb, "assay_rationale-answer")["source"] = f"{picture} after the picture"


@case()
def own_lines_in_a_reformatted_data_cell(nb):
    data = cell(nb, "abo-data")
    data["source"] = data["source"].replace(" = ", " =  ") + "\nblood_counts = [blood_counts]"
    insert(nb, "genotype_counts-prompt", code("(blood_counts,) = blood_counts"))


@case()
def many_open_quotes(nb):
    insert(nb, "export", code('\\"""\n' * 100_000))


@case(says=["far from its place", "staff will look"])
def written_elsewhere(nb):
    del nb["cells"][place(nb, "assay_rationale-answer")]
    nb["cells"].append(text("far from its place"))


@case()
def old_format(nb):
    for each in nb["cells"]:
        del each["id"]
    old = nbformat.convert(nbformat.from_dict(nb | {"nbformat_minor": 4}), 3)
    return {"ps3.ipynb": json.dumps(old).encode()}


@case({EM: "blank"}, ["cut off"])
def cut_off(nb):
    whole = dumped(nb)
    return {"ps3.ipynb": whole[: whole.rindex(b"def abo_em") + 9]}


@case(says=["ps3 (2).ipynb"])
def beside_an_untouched_copy(nb):
    untouched = json.loads(dumped(nb))
    untouched["cells"] = [c for c in untouched["cells"] if not c["id"].endswith("-answer")]
    return {"ps3.ipynb": dumped(untouched), "ps3 (2).ipynb": dumped(nb)}


@case()
def script(nb):
    return {"работа.py": "\n\n".join(c["source"] for c in nb["cells"] if "outputs" in c).encode()}


@case()
def zip_in_a_zip(nb):
    inner = zipped(
        {"ps3.ipynb.json": dumped(nb), ".OTTER_LOG": b"\x80", "__MACOSX/._ps3.ipynb": b"x"}
    )
    return {"work.zip": zipped({"inner.zip": inner, "../escape": b"x"})}


@case()
def local_import_and_data(nb):
    cell(nb, f"{GAIN}-answer")["source"] = "from mine import log\n" + RIGHT[GAIN].replace(
        "math.log(", "int(open('one.txt').read()) * log("
    )
    return {"ps3.ipynb": dumped(nb), "mine.py": b"from math import log", "one.txt": b"1"}


UNREADABLE = {
    "empty": (b"", "is empty"),
    "pdf": (b"%PDF-1.7", "a PDF"),
    "html": (b"<!DOCTYPE html><p>", "an HTML page"),
    "another": (
        dumped({"nbformat": 4, "metadata": {}, "cells": [code("x = 1")]}),
        "wrong assignment",
    ),
}
LEAKY = """
seen = []
def abo_em(n):
    seen.append(sorted(n.values()))
    raise type(f"E{seen}", (Exception,), {})(f"counts {seen}")
"""


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    others = ["untouched", "absent", "borrower", "copier", "leaky", "lucky"]
    ids = [*CASES, *UNREADABLE, *others]
    room = Classroom(
        tmp_path_factory.mktemp("cases") / "курс", ids, "limits = { cell_seconds = 1 }"
    )
    for name, (make, _, _) in CASES.items():
        notebook = room.solved(name)
        for filename, content in (make(notebook) or {"ps3.ipynb": notebook}).items():
            room.hand_in(name, content, filename)
    for name, (content, _) in UNREADABLE.items():
        room.hand_in(name, content)
    room.hand_in("untouched", room.handout("untouched"))
    room.hand_in("borrower", room.solved("absent"))
    copier = room.solved("copier")
    cell(copier, "marker_scores-answer")["source"] = (
        cell(room.handout("absent"), "markers-data")["source"]
        .partition("\n")[2]
        .partition("\n]\n")[2]
        + "\n"
        + RIGHT["marker_scores"]
        + "\nmarker_scores = marker_scores.tolist()"
    )
    room.hand_in("copier", copier)
    room.hand_in("leaky", room.solved("leaky", abo_em=LEAKY, abo_log_gain="abo_log_gain = 1"))
    luck = "import random\nabo_log_gain = random.random() + np.random.rand()"
    luck += " + np.random.default_rng().random()"
    room.hand_in("lucky", room.solved("lucky", abo_log_gain=luck))
    room.output = room.grade(env={"LC_ALL": "C", "LANG": "C"})
    return room


@pytest.mark.parametrize("name", CASES)
def test_case(room, name):
    _, expected, says = CASES[name]
    assert room.verdicts(name) == expected
    assert expected or room.total(name) == AUTOMATIC_POINTS
    page = room.result(name, "feedback.html")
    assert [words for words in says if words not in page] == []
    assert "<script" not in page


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_gets_a_status_that_names_the_cause(room, name):
    status, cause = room.grades()[name]["status"], UNREADABLE[name][1]
    assert status.startswith("unreadable") and cause in status
    assert cause in room.result(name, "feedback.html")


def test_an_untouched_handout_gets_nothing(room):
    assert set(room.verdicts("untouched").values()) == {"blank"}
    assert (room.total("untouched"), room.grades()["untouched"]["status"]) == (0, "graded")


def test_a_missing_student_has_a_row_and_no_total(room):
    assert (room.grades()["absent"]["total"], room.grades()["absent"]["status"]) == ("", "missing")


def test_staff_are_told_what_needs_them(room):
    for line in [
        "Another student's notebook: borrower\n",
        "A classmate's answers: copier\n",
        "Missing library: missing_library\n",
        "Time-out: endless_cell, endless_function\n",
        "Missing: absent\n",
    ]:
        assert line in room.output
    assert "not_installed_anywhere" in room.result("report.html")
    assert room.total("borrower") == AUTOMATIC_POINTS


def test_hidden_inputs_stay_hidden(room):
    for name in ("feedback.html", "results.json"):
        shown = room.result("leaky", name)
        assert "counts [[6, 13, 36, 45]]" in shown  # the public example
        assert "23, 58" not in shown


def test_running_again_gives_the_same_grades(room):
    before = room.result("grades.csv"), room.result("lucky", "results.json")
    assert "changed 0" in room.run("regrade", "ps3", "--run")
    assert (room.result("grades.csv"), room.result("lucky", "results.json")) == before
