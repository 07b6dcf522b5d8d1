"""When answers are read, and what a function sees when it is called."""

import msgspec
import pytest
from support.sandboxes import job

from biograde.autograder.answers.plain import OPAQUE
from biograde.autograder.sandbox.protocol import Failure, Limits, Outcome, Read

QUICK = Limits(cell_seconds=0.2)


def trials(runner, *steps, hidden=((1,),), limits=None):
    functions = {"f": ([(0,)], list(hidden))}
    return runner.run(job(*steps, functions=functions, limits=limits)).trials.get("f", [])


def hidden_values(runner, *steps, **options):
    return [
        [result.failure.message if result.failure else result.value for result in trial.hidden]
        for trial in trials(runner, *steps, **options)
    ]


def test_a_variable_is_read_again_only_if_it_changes(confined):
    names = "same", "changed", "late", "blank", "none", "never"
    steps = "same = 1; changed = [1]; blank = ...; none = None", *map(Read, names)
    outcome = confined.run(job(*steps, "changed.append(2); late = 3"))
    assert outcome.values == {"same": [1], "changed": [[1], [1, 2]], "late": [3]}


@pytest.mark.parametrize(
    ("lazy", "used"),
    [
        ("(k * n for n in range(3))", "list(x)"),
        ("map(lambda n: k * n, range(3))", "list(x)"),
        ("{'a': [(k * n for n in range(3))]}", "list(x['a'][0])"),
    ],
)
def test_reading_a_generator_leaves_it_for_later_cells(confined, lazy, used):
    steps = f"k = 2\nx = {lazy}", Read("x"), f"later = {used}", Read("later")
    outcome = confined.run(job(*steps))
    assert (outcome.values["later"], outcome.failures) == ([[0, 2, 4]], [])


def test_a_generator_that_hangs_costs_only_its_own_answer(confined):
    steps = "x = (1 for n in iter(int, 1) if n)", Read("x"), "y = 2", Read("y")
    outcome = confined.run(job(*steps, limits=QUICK))
    assert OPAQUE in outcome.values["x"][0] and outcome.values["y"] == [2]


def test_an_empty_job_gives_an_empty_outcome(confined):
    assert confined.run(job()) == Outcome()


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("k = 1\ndef f(x): return x + k", "other = 2", [[2]]),
        ("k = 1\ndef f(x): return x + k", "k = 1", [[2]]),
        ("k = 1\ndef f(x): return x + k", "k = 5", [[2], [6]]),
        ("k = 1\ndef f(x): return x + k", "del k", [[2], ["NameError"]]),
        ("def f(x): return x", "def f(x): return -x", [[1], [-1]]),
        ("def f(x): return x", "f = 3", [[1], ["TypeError"]]),
        ("def f(x): return x.real", "real = 3", [[1]]),
        ("def f(x): return sum([x])", "sum = 3", [[1], ["TypeError"]]),
        ("def f(x): return g(x)", "def g(x): return 9", [["NameError"], [9]]),
        (
            "k = [1]\ng = lambda: [n for n in k]\nf = lambda x: g()",
            "k.append(2)",
            [[[1]], [[1, 2]]],
        ),
        ("import numpy\nk = numpy.ones(1)\nf = lambda x: k[0]", "k *= 2", [[1], [2]]),
        ("import numpy\nk = numpy.ones(1)\nf = lambda x: k[0]", "k * 2", [[1]]),
        ("import pandas\nk = pandas.Series([1])\nf = lambda x: k[0]", "k[0] = 2", [[1], [2]]),
        ("k = 1\nsteps = {0: lambda: k}\nf = lambda x: steps[0]()", "k = 2", [[1], [2]]),
        (
            "k = 1\nclass C:\n  def m(s): return k\nc = C()\nf = lambda x: c.m()",
            "k = 2",
            [[1], [2]],
        ),
        (
            "import functools\nk = 1\ng = functools.partial(lambda: k)\nf = lambda x: g()",
            "k = 2",
            [[1], [2]],
        ),
        ("def f(x): ...", "def f(x): return 4", [[4]]),
        ("", "def f(x): return 0", [[0]]),
    ],
)
def test_a_function_sees_the_state_where_its_question_ended(confined, before, after, expected):
    assert hidden_values(confined, before, Read("f"), after) == expected


@pytest.mark.parametrize(
    "body", ["...", "pass", "'Doc.'", "'Doc.'\n  ...", "return ...", "raise NotImplementedError"]
)
def test_an_empty_body_is_blank(confined, body):
    assert trials(confined, f"def f(x):\n  {body}", Read("f")) == []


def test_calls_share_no_arguments_and_disturb_no_cell(confined):
    shared = [1]
    cell = "calls = []\ndef f(x):\n  calls.append(1); x.append(0)\n  return len(x)"
    steps = cell, Read("f"), "seen = len(calls)", Read("seen"), Read("calls")
    outcome = confined.run(job(*steps, functions={"f": ([(shared,)], [(shared,), (shared,)])}))
    assert [result.value for result in outcome.trials["f"][0].hidden] == [2, 2]
    assert outcome.values == {"seen": [0], "calls": [[]]}


def test_hidden_inputs_reach_nothing_that_a_student_sees(confined):
    cell = """import os
seen = []
def f(x):
    seen.append(x)
    if x == 'hidden-1': raise type(x, (KeyError,), {})(x)
    if x == 'hidden-2': os._exit(7)
    if x == 'hidden-3': __import__(x.replace('-', '_'))
    return seen"""
    hidden = [("hidden-1",), ("hidden-2",), ("hidden-3",)]
    steps = cell, Read("f"), Read("seen"), "f = (lambda g: lambda x: g(x))(f)"
    outcome = confined.run(job(*steps, functions={"f": ([("shown",)], hidden)}))
    assert b"hidden-" not in msgspec.json.encode(outcome).replace(b"hidden_", b"hidden-")
    assert outcome.trials["f"][0].hidden[0].failure == Failure("error", "KeyError", 1, 5)


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [("while True: pass", "timeout"), ("sum(range(10**12))", "timeout"), ("os._exit(0)", "crash")],
)
def test_one_bad_input_costs_only_itself(confined, trouble, cause):
    cell = f"import os\ndef f(x):\n  if x == 2:\n    {trouble}\n  return x"
    (trial,) = trials(confined, cell, Read("f"), hidden=[(1,), (2,), (3,)], limits=QUICK)
    results = [r.failure.cause if r.failure else r.value for r in trial.examples + trial.hidden]
    assert results == [0, 1, cause, 3]


def test_a_function_that_always_hangs_is_given_up(confined):
    cell = "def f(x):\n  while True: pass\ndef g(x): return x"
    functions = {"f": ([], [(n,) for n in range(500)]), "g": ([], [(1,)])}
    limits = Limits(cell_seconds=0.2, total_seconds=5)
    outcome = confined.run(job(cell, Read("f"), Read("g"), functions=functions, limits=limits))
    assert [r.failure.message for r in outcome.trials["f"][0].hidden] == [
        "It ran out of time."
    ] * 500
    assert outcome.trials["g"][0].hidden[0].value == 1


def test_answers_stand_when_the_total_time_runs_out(confined):
    limits = Limits(cell_seconds=9, total_seconds=0.3)
    outcome = confined.run(job("x = 1", Read("x"), "while True: pass", "x = 2", limits=limits))
    assert outcome.values == {"x": [1]}
    assert [(f.cell, f.cause) for f in outcome.failures] == [(2, "timeout"), (3, "timeout")]


def test_an_interrupted_cell_keeps_what_it_had_done(confined):
    outcome = confined.run(job("x = 1\nwhile True: pass", Read("x"), limits=QUICK))
    assert outcome == Outcome({"x": [1]}, {}, [Failure("timeout", "It ran out of time.", 1, 2)])


def test_changed_built_ins_bind_the_student_alone(confined):
    cell = "import builtins\nbuiltins.len = builtins.isinstance = lambda *_: 7"
    outcome = confined.run(job(cell, "x = [len([]), 0.5]", Read("x")))
    assert outcome == Outcome({"x": [[7, 0.5]]})


@pytest.mark.parametrize(
    ("cell", "message", "line", "library"),
    [
        ("\n\nbad()", "ZeroDivisionError: division by zero", 3, None),
        ("\n%%time\n\nbad()", "ZeroDivisionError: division by zero", 4, None),
        ("%ls\nx = (", "SyntaxError: '(' was never closed", 2, None),
        ("import absent.part", "ModuleNotFoundError: No module named 'absent'", 1, "absent"),
        ("import numpy.absent", "ModuleNotFoundError: No module named 'numpy.absent'", 1, None),
        (
            "from json import x",
            "ImportError: cannot import name 'x' from 'json' (json/__init__.py)",
            1,
            None,
        ),
        (
            "import os\nraise KeyError(os.getcwd(), object())",
            "KeyError: ('.', <object object>)",
            2,
            None,
        ),
        ("'\ud800' + 1", 'TypeError: can only concatenate str (not "int") to str', 1, None),
    ],
)
def test_a_failure_names_cell_line_and_cause(confined, cell, message, line, library):
    outcome = confined.run(job("def bad(): 1 / 0", cell))
    assert outcome.failures == [Failure("error", message, 2, line, library)]


def test_large_values_arrive_whole_or_as_opaque(confined):
    cell = "x = list(range(150_000))\ndef f(n): return [1 / 3] * 190_000"
    outcome = confined.run(job(cell, Read("x"), Read("f"), functions={"f": ([], [(1,)] * 3)}))
    assert outcome.values["x"] == [list(range(150_000))]
    assert [len(result.value) for result in outcome.trials["f"][0].hidden] == [190_000, 190_000, 1]
    assert OPAQUE in outcome.trials["f"][0].hidden[2].value


def test_files_with_impossible_names_are_left_out(confined):
    files = {"a": bytes(2**21), "a/b": b"", "../c": b"", "d\0": b"", "e" * 300: b""}
    steps = "import os\nx = {name: os.path.getsize(name) for name in os.listdir()}", Read("x")
    assert confined.run(job(*steps, files=files)).values == {"x": [{"a": 2**21}]}
