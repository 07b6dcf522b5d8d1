"""Run a notebook again without the barred routines that it called, to see what rests on them."""

from collections import defaultdict
from collections.abc import Callable

from msgspec.structs import replace

from biograde.autograder.sandbox.protocol import Job, Outcome, Read, Unaided


def also_unaided(job: Job, run: Callable[[Job], Outcome]) -> Outcome:
    outcome = run(job)
    if not outcome.called:
        return outcome
    doubted = defaultdict(list)
    for name, routines in job.barred.items():
        called = tuple(sorted(set(routines).intersection(outcome.called)))
        if called and (name in outcome.values or name in outcome.trials):
            doubted[called].append(name)
    unaided = {}
    for routines, names in doubted.items():
        again = run(
            replace(
                job,
                steps=[s for s in job.steps if not isinstance(s, Read) or s.name in names],
                functions={name: job.functions[name] for name in names if name in job.functions},
                barred=dict.fromkeys(names, routines),
                withheld=True,
            )
        )
        for name in names:
            values, trials = again.values.get(name, []), again.trials.get(name, [])
            unaided[name] = Unaided(list(routines), values, trials)
    return replace(outcome, unaided=unaided)
