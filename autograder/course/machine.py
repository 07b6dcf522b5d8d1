"""A sandbox on this machine's cores, for one course."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from biograde.autograder.course.folder import Course
from biograde.autograder.parallel import cores
from biograde.autograder.sandbox.protocol import Runner
from biograde.autograder.sandbox.runner import open_runner


def runner_for(
    course: Course,
    downloads: Sequence[Path] = (),
    *,
    jobs: int | None = None,
    trusted: bool = False,
    scheduler: str | None = None,
) -> AbstractContextManager[Runner]:
    private = [path.resolve() for path in (course.root, *downloads)]
    return open_runner(jobs or cores(), private=private, trusted=trusted, scheduler=scheduler)
