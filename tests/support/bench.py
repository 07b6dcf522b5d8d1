"""Run trusted solution code in this process and mark it, without a course or a sandbox."""

import contextlib
import copy
import functools
import io
import os

import numpy as np

from biograde.autograder.answers.plain import to_plain
from biograde.autograder.problems import records
from biograde.autograder.problems.authoring import FunctionPart, WrittenPart
from biograde.autograder.problems.bank import find_problem
from biograde.autograder.problems.files import File
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.variants import draw, draw_suite
from biograde.autograder.reports import solutions
from biograde.autograder.sandbox.protocol import Failure, Result, Trial
from biograde.autograder.sources.generated.allowance import charged
from biograde.autograder.sources.generated.function_marks import mark_function
from biograde.autograder.sources.generated.source import GeneratedProblem
from biograde.autograder.sources.generated.value_marks import mark_value


@functools.cache
def section(name):
    return Section.whole(find_problem(name))


@functools.cache
def variant(name, seed):
    return draw(section(name), np.random.default_rng(seed))


@functools.cache
def original(name):
    """The key to the source's own data."""
    return draw(section(name), np.random.default_rng(0), original=True).key


@functools.cache
def suite(name, part, seed=0):
    return draw_suite(section(name).parts[part], np.random.default_rng(seed))


def mistakes(key, part):
    return {mistake.name: value for mistake, value in key[part].mistakes.items()}


def mark_values(key, **answers):
    """The marks for these answers, given in the order of their parts."""
    marks = {}
    for part, value in answers.items():
        marks[part] = mark_value(key, part, [to_plain(value)], marks)
    return marks


_function_marks = {}
"""The class shares its hidden inputs, so the same cells need be called on them only once."""


def mark_cells(name, drawn, cells, suite_seed=0):
    variables = {"np": np}
    exec(records.source(drawn.packed), variables)
    marks, fields = {}, records.fields_of(drawn.key.data)
    variables |= {name: os.fspath(v) for name, v in fields.items() if isinstance(v, File)}
    with contextlib.redirect_stdout(io.StringIO()), np.errstate(all="ignore"):
        for part in section(name).asked:
            if isinstance(part, WrittenPart):
                continue
            with contextlib.suppress(ArithmeticError, ValueError, NameError):
                exec(cells[part.id], variables)
            value = variables.get(part.id)
            if isinstance(part, FunctionPart):
                inputs, already = suite(name, part.id, suite_seed), charged(section(name), marks)
                same = (inputs, *cells.items(), frozenset(already))
                if same not in _function_marks:
                    _function_marks[same] = mark_calls(inputs, value, already)
                marks[part.id] = _function_marks[same]
            else:
                marks[part.id] = mark_value(drawn.key, part.id, [to_plain(value)], marks)
    return marks


def mark_calls(inputs, function, already_charged=()):
    hidden = [_call(function, case) for case in inputs.hidden]
    trial = Trial([_call(function, inputs.example)], hidden)
    return mark_function(inputs, [trial], already_charged)


def _call(function, case):
    try:
        return Result(to_plain(function(*copy.deepcopy(case.arguments))))
    except Exception as error:
        return Result(failure=Failure("error", repr(error)))


def solutions_text(key):
    return solutions.solutions_text(GeneratedProblem(key))


def solutions_page(title, keys):
    return solutions.solutions_page(title, [GeneratedProblem(key) for key in keys])
