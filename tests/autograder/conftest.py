import pytest
from support.portal import Portal
from support.school import School

from biograde.autograder.sandbox.runner import open_runner


@pytest.fixture(scope="session")
def warm_runner():
    with open_runner(1) as runner:
        yield runner


@pytest.fixture
def portal(tmp_path, warm_runner):
    made = Portal(tmp_path / "course", runner=warm_runner)
    yield made
    made.course.close()


@pytest.fixture
def school(tmp_path, warm_runner):
    made = School(tmp_path / "course", warm_runner)
    yield made
    made.course.close()
