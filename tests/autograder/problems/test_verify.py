"""`verify` finds wrong marking, whether the author's or the engine's, and passes sound problems."""

import math
import textwrap

import pytest

from biograde import InputError, Matrix, Vector
from biograde.autograder.problems import records
from biograde.autograder.problems.bank import find_problem
from biograde.autograder.problems.judging import Judge
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.suite import Case
from biograde.autograder.sources.generated.verify import verify_section

HEAD = """
import math, random
from collections import Counter
from typing import NamedTuple
import numpy as np, pandas as pd
from biograde import *

class Read(NamedTuple):
    read: str
    weights: list

def draw(rng) -> Read:
    return Read("".join(rng.choice(list("ACGT"), 12)), rng.normal(size=3).round(3).tolist())

problem = Problem("own", draw)

def kmers(read, k=2):
    return [read[i : i + k] for i in range(len(read) - k + 1)]
"""
TABLE = """
@problem.part(Matrix(Number(), rows=lambda d: list(d.read), columns=["x", "y"]), points=1)
def table(data):
    "Fill it in."
    return [[i * ord(base), ord(base) - i] for i, base in enumerate(data.read)]
"""
COUNTS = """
@problem.function(KIND, points=1)
def counts(read):
    "Count them."
    return Counter(kmers(read))
"""
LEVELS = """
@problem.part(Matrix(Number(places=3), rows=["g1", "g2", "g3"], columns=["up", "down"]), points=1)
def levels(data):
    "Tabulate them."
    return {f"g{n}": {"up": w, "down": -w} for n, w in enumerate(data.weights, 1)}
"""
CUT = """
@problem.DECLARE(Vector(Letters(), size=2), points=1)
def cut(ARGUMENT):
    "Cut it anywhere."
    return READ[:1], READ[1:]

@cut.accepts
def joins(data, answer):
    return JUDGE
"""
COMMONEST = """
@problem.function(Letters(), points=1)
def commonest(read):
    "PROMPT"
    return BODY
"""


def cut(judge='"".join(answer) == data.read', function=False):
    words = ("function", "read", "read") if function else ("part", "data", "data.read")
    code = CUT.replace("JUDGE", judge)
    for old, new in zip(("DECLARE", "ARGUMENT", "READ"), words, strict=True):
        code = code.replace(old, new)
    return code


def value(kind, body):
    return f'@problem.part({kind}, points=1)\ndef asked(data):\n    "Find it."\n    return {body}\n'


@pytest.fixture
def verdict(tmp_path):
    def verify(code, head=HEAD):
        (tmp_path / "own.py").write_text(head + textwrap.dedent(code))
        return verify_section(Section.whole(find_problem("own", tmp_path)))

    return verify


def assert_finds(verdict, *words):
    told = [fault for fault in verdict.faults if all(word in fault for word in words)]
    assert told, verdict.faults
    assert "own.py, line " in told[0]


def test_rows_that_are_dropped_for_their_repeated_labels_are_found(verdict, monkeypatch):
    assert verdict(TABLE).faults == []

    def by_label(self, value):
        rows = value.values() if isinstance(value, dict) else value
        labels = value if isinstance(value, dict) else self.rows
        return dict(zip(labels, map(Vector(self.of, size=2).read, rows), strict=False))

    monkeypatch.setattr(Matrix, "read", by_label)
    monkeypatch.setattr(Matrix, "credit", lambda _, given, expected: float(given == expected))
    monkeypatch.setattr(Matrix, "rounded", lambda _, value: value)
    monkeypatch.setattr(Matrix, "show", lambda _, value: str(value))
    monkeypatch.setattr(Matrix, "flaw", lambda *_: "")
    monkeypatch.setattr(Matrix, "differences", lambda *_: "")
    assert_finds(verdict(TABLE), "table gets full marks with one entry changed")


def test_a_functions_other_right_results_that_lose_marks_are_found(verdict, monkeypatch):
    code = cut(function=True) + "cut.also_right(lambda read: [(read[:5], read[5:])])"
    assert verdict(code).faults == []
    monkeypatch.setattr(Case, "credit", lambda case, given: float(given == case.answer))
    assert_finds(verdict(code), "cut loses marks as also_right gives it")


@pytest.mark.parametrize(
    "body",
    [
        "max(kmers(read), key=read.count)",
        "kmers(read)[np.argmax([read.count(each) for each in kmers(read)])]",
    ],
)
def test_a_solution_whose_ties_nobody_judges_is_found(verdict, body):
    code = COMMONEST.replace("BODY", body)
    assert_finds(verdict(code), "ties are broken the other way", "@commonest.accepts")
    stated = verdict(code.replace("PROMPT", "In a tie, take the first."))
    assert (stated.faults, len(stated.findings.notes)) == ([], 1)
    assert not verdict(code + 'commonest.allow("one way to break ties")').findings.notes


def test_a_dict_whose_keys_do_not_count_is_found(verdict, monkeypatch):
    assert verdict(COUNTS.replace("KIND", "Dict(Number())")).faults == []
    monkeypatch.setattr(Vector, "misfit", lambda *_: "")
    found = verdict(COUNTS.replace("KIND", "Vector(Number())"))
    assert_finds(found, "full marks with the keys renamed", "use Dict")
    assert_finds(found, "loses marks with its keys in another order", "use Dict")


def test_a_table_that_loses_marks_with_its_labels_in_a_column_is_found(verdict, monkeypatch):
    assert verdict(LEVELS).faults == []
    read = Matrix.read

    def by_position(self, value):
        if isinstance(value, list) and isinstance(value[0], dict):
            value = [[row["up"], row["down"]] for row in value]
        return read(self, value)

    monkeypatch.setattr(Matrix, "read", by_position)
    assert_finds(verdict(LEVELS), "loses marks as a DataFrame with its labels in a column")


def test_marks_for_half_of_a_judged_pair_are_found(verdict, monkeypatch):
    assert verdict(cut()).faults == []
    monkeypatch.setattr(Judge, "_counts_by_entry", lambda *_: True)
    assert_finds(verdict(cut()), "an incomplete answer to cut earns marks")


def test_data_that_storage_changes_is_found(verdict, monkeypatch):
    head = HEAD.replace(".tolist())", ".tolist() + [-math.inf])")
    code = value("Number(places=3)", "data.weights[0]")
    assert verdict(code, head).faults == []
    pack = records._pack
    monkeypatch.setattr(
        records, "_pack", lambda v: v if isinstance(v, float) and math.isinf(v) else pack(v)
    )
    assert_finds(verdict(code, head), "the field weights changes when it is stored")


@pytest.mark.parametrize("function", [False, True])
@pytest.mark.parametrize(
    ("judge", "words"),
    [
        ("data.read.startswith(answer[0])", ["one entry changed", "Make joins check all"]),
        ('len("".join(answer)) == 12', ["the answer for other data", "allow("]),
        ('"".join(answer) == data.read.lower()', ["refuses the solution's own", "return True"]),
        ('{data.read: True}["".join(answer)]', ["raises KeyError", "Give False"]),
    ],
)
def test_a_careless_judge_is_found(verdict, judge, words, function):
    if function and words[0] == "the answer for other data":
        with pytest.raises(InputError, match="inputs on which no constant earns over 50%"):
            verdict(cut(judge, function))
    else:
        assert_finds(verdict(cut(judge, function)), *words)


@pytest.mark.parametrize(
    ("kind", "body", "words"),
    [
        ("Letters()", "data.read", ["a copy of the input read"]),
        ("Number(places=3, tolerance=50)", "data.weights[0]", ["the answer for other data"]),
        ("Number(places=3)", "data.weights.pop()", ["changes the data's weights", "a copy"]),
        ("Number(places=3)", "random.random()", ["another answer each time", "random numbers"]),
        ("YesNo()", "data.weights[0] > -2", ["one constant guess", "varies more"]),
    ],
)
def test_an_unfair_part_is_found(verdict, kind, body, words):
    assert_finds(verdict(value(kind, body)), *words)


OWN_TYPE = """
class Groups(AnswerType):
    def describe(self):
        return "a list of labels"

    def read(self, value):
        return [value.index(label) for label in value[:LENGTH]]
"""


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("Set(of=Text())", "kmers(data.read)"),
        ("Graph(repeats=True)", "[(k[:2], k[1:]) for k in kmers(data.read, 3)]"),
        ("Graph()", "{k: [k[::-1], k[0]] for k in kmers(data.read)}"),
        ("Dict(Vector(Number()))", "{k: [data.read.find(k), 7] for k in kmers(data.read)}"),
        ("Record({'w': Number(places=2), 's': Text()})", "{'w': data.weights[0], 's': data.read}"),
        ("Vector(Number(places=3, infinite=True))", "np.array([-np.inf, *data.weights])"),
        ("Vector(Number(places=3), labels='ab')", "dict(zip('abc', data.weights))"),
        ("Vector(Text(), size=2)", "Read(data.read[3:], data.read[:3])"),
        (
            "DataFrame({'w': Number(places=3)}, key='gene')",
            "pd.DataFrame({'gene': [*'abc'], 'w': data.weights, 'more': 1})[::-1]",
        ),
    ],
)
def test_a_sound_problem_passes_with_any_answer_type(verdict, kind, body):
    found = verdict(value(kind, body))
    assert found.faults == []
    assert found.findings.tried.total() > 100


def test_an_authors_own_type_is_checked_and_may_allow_what_is_right(verdict):
    code = OWN_TYPE + value("Groups()", "list(data.read[::-1])")
    assert_finds(verdict(code.replace("LENGTH", "6")), "half left out")
    sound = code.replace("LENGTH", "")
    assert_finds(verdict(sound), 'asked.allow("one entry changed")')
    assert verdict(sound + 'asked.allow("one entry changed", "one entry missing")').faults == []


def test_data_that_a_few_variants_share_is_no_failure_and_the_verdict_repeats(verdict):
    head = HEAD.replace("12)), rng.normal(size=3).round(3).tolist()", "3)), []")
    code = value("Letters()", "data.read[::-1] + 'A'")
    first, second = verdict(code, head), verdict(code, head)
    assert len(first.findings.data) < first.findings.variants
    assert (first.faults, first.findings.data) == ([], second.findings.data)


@pytest.mark.parametrize(
    "body",
    [
        "Counter(kmers(data.read)).most_common(1)[0][0]",
        "pd.Series(kmers(data.read)).value_counts().idxmax()",
        "pd.Series(kmers(data.read)).value_counts().index[0]",
        "sorted(kmers(data.read), key=data.read.count)[-1]",
        "kmers(data.read)[np.argsort([*map(data.read.count, kmers(data.read))])[-1]]",
        "top(kmers(data.read), data.read.count)",
        "first(kmers(data.read), [*map(data.read.count, kmers(data.read))])",
    ],
)
def test_the_usual_ways_to_take_the_best_are_tried_with_other_ties(verdict, body):
    helpers = """
def top(words, count):
    words.sort(key=count)
    return words[-1]

def first(words, counts):
    return words[counts.index(max(counts))]
"""
    assert_finds(verdict(helpers + value("Text()", body)), "ties are broken the other way")


@pytest.mark.parametrize(
    "body",
    [
        "sorted(sorted(kmers(data.read)), key=data.read.count)[-3:]",
        "sorted(kmers(data.read), key=lambda word: (data.read.count(word), word))[-3:]",
        "sorted(kmers(data.read), key=lambda word: word[0])",
    ],
)
def test_a_sort_that_leaves_no_tie_or_relies_on_being_stable_passes(verdict, body):
    assert verdict(value("Vector(Text())", body)).faults == []


@pytest.mark.parametrize(
    ("kind", "body", "judge"),
    [
        ("Set(of=Text())", "set(kmers(data.read))", "right <= given"),
        ("Graph()", "{(k, k[::-1]) for k in kmers(data.read)}", "right <= {*map(tuple, given)}"),
        ("Dict(Number())", "Counter(kmers(data.read))", "right.items() <= given.items()"),
        ("Letters()", "data.read[::-1]", "given.startswith(right)"),
    ],
)
def test_a_judge_that_ignores_extra_entries_is_found(verdict, kind, body, judge):
    code = f"asked.accepts(lambda data, given: (lambda right: {judge})(asked.solve(data)))"
    found = verdict(value(kind, body) + code)
    assert_finds(found, "with one entry added")
    assert_finds(found, "with many entries added")


@pytest.mark.parametrize(
    ("starter", "solves"),
    [
        ("def total(weights):\n    return sum(weights)", True),
        ("def total(weights):\n    while weights:\n        ...\n    return 0", False),
        ("import math\n    def total(weights):\n        ...", False),
    ],
)
def test_a_functions_starter_code_may_not_solve_it(verdict, starter, solves):
    code = f"@problem.function(Number(places=3), points=1, starter={starter!r})\n"
    faults = verdict(code + 'def total(weights):\n    "Add."\n    return sum(weights)').faults
    assert ["is a whole solution" in fault for fault in faults] == [True] * solves


def test_a_values_starter_code_may_be_right_only_by_chance(verdict):
    def started(starter):
        return verdict(value(f"YesNo(), starter={starter!r}", "data.weights[0] > 0"))

    assert_finds(started("asked = weights[0] > 0"), "is a whole solution")
    assert started("asked = False").faults == []


def test_a_fraction_that_is_asked_for_as_a_whole_number_is_explained(verdict):
    assert_finds(verdict(value("Number()", "np.mean(data.weights)")), "means a whole number")


def test_a_judge_on_which_no_draw_is_fair_is_named(verdict):
    with pytest.raises(InputError, match=r"The judge joins \(.*own.py, line \d+\) may accept"):
        verdict(cut("True", function=True))
