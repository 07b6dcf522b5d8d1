"""A sample of the histories that benchmarks/histories.py runs by the thousand."""

from support.term.course import TinyCourse, scratch_folder
from support.term.downloads import fill_folder, take_download
from support.term.machine import CLASS, live
from support.term.model import Policy
from support.term.work import RIGHT, HandIn, Work


def test_every_history_agrees_with_what_really_happened():
    tally = live(50)
    assert tally["holds"] and tally["undos"], "the sample is too tame to show anything"


def test_a_file_put_back_in_its_folder_may_be_later_than_an_upload():
    person = CLASS[0]
    with scratch_folder() as folder, TinyCourse(folder) as course:
        course.release([person], Policy())
        first, second, upload = (Work(n, "whole", frozenset([p])) for n, p in enumerate(RIGHT))
        for channel, work in (
            ("folder", first),
            ("folder", second),
            ("nbgrader", upload),
            ("folder", first),
        ):
            course.wait(hours=1)
            sent = [HandIn(person, channel, course.now, work)]
            if channel == "folder":
                download = fill_folder(course.inbox / "folder", sent, course.content)
            else:
                download = take_download(course.inbox / "all.zip", sent, course.content, None)
            course.run("grade", "ps3", download.path)
        assert course.table("grades.csv")[0]["status"].startswith("held")
