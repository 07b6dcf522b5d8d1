"""Problems that a test declares in place, marked without a course or a sandbox."""

import copy

import numpy as np

from biograde.autograder.answers.plain import to_plain
from biograde.autograder.marking.answers import Answers
from biograde.autograder.problems.parts import FunctionPart
from biograde.autograder.problems.section import Section
from biograde.autograder.problems.variants import draw, draw_suite
from biograde.autograder.sandbox.protocol import Failure, Outcome, Result, Trial
from biograde.autograder.sources.generated.source import GeneratedProblem


class Sitting:
    """One student's variant of a problem."""

    def __init__(self, problem, seed=0):
        problem.check_misconceptions()
        self.section, rng = Section.whole(problem), np.random.default_rng(seed)
        self.key = draw(self.section, rng).key
        self.data = self.key.data
        self.suites = {p.id: draw_suite(p, rng) for p in self.section.asked_of(FunctionPart)}
        variant = GeneratedProblem(self.key, suites=self.suites)
        self.questions = {question.info.id: question for question in variant.questions}

    def marks(self, **answers):
        values = {id: [to_plain(v)] for id, v in answers.items() if id not in self.suites}
        trials = {id: [self._trial(id, v)] for id, v in answers.items() if id in self.suites}
        marks = {}
        for id, question in self.questions.items():
            marks[id] = question.mark(Answers(Outcome(values, trials)), marks)
        return marks

    def credits(self, **answers):
        marks = self.marks(**answers)
        assert not any(mark.fault for mark in marks.values()), marks
        return [marks[id].credit for id in answers]

    def _trial(self, id, function):
        def result(case):
            try:
                return Result(to_plain(function(*copy.deepcopy(case.arguments))))
            except Exception as error:
                return Result(failure=Failure("error", type(error).__name__))

        suite = self.suites[id]
        return Trial([result(suite.example)], [result(case) for case in suite.hidden])
