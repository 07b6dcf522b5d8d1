"""Write format_1.tar.xz: a term's course, and what its own biograde said of it.

Run it once, with the Python of a checkout of commit e30040d, from that checkout.
"""

import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

sys.path.insert(0, "tests")

from support.classroom import biograde
from support.portal import WRITTEN, Portal, hidden

from biograde.autograder.course import simulated
from biograde.autograder.course.summary import summarise
from biograde.autograder.sandbox.runner import open_runner

SETTINGS = "due = 2026-02-03\ncloses = 2999-01-01\nlate_percent_per_day = 0.01"
OWN_ANSWERS = {
    "sites": "sites = [i + 1 for i in range(len(a)) if a[i] != b[i]]",
    "distance": "distance = len(sites) / len(a)",
}


def a_term(portal, scratch):
    root, ada = portal.course.root, portal.visitor("Ada")

    def run(*arguments):
        return biograde(root, *arguments, env={"BIOGRADE_USER": "ta"})

    def collect(place, content):
        path = scratch / "inbox" / place
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        run("grade", "ps3", scratch / "inbox")

    def on_marking_page(student, **fields):
        page = ada.get(f"/staff/a/ps3/marking/of/{student}/answer?part={WRITTEN}")
        assert ada.post(page.request.path, **hidden(page) | fields).status_code == 200

    portal.hand_in("s001", "not_halved")
    portal.hand_in("s001", abo_em="def abo_em(counts):\n    return 1 / 0")
    portal.visitor("s001").upload(b"%PDF-1.4", "work.pdf")
    portal.hand_in("s002", "wpgma", is_metric="is_metric = undefined")
    for mistakes in ((), ("variances",), ()):
        collect("s003/ps3.ipynb", portal.notebook("s003", *mistakes))
    collect("s004/ps3.ipynb", portal.notebook("s005"))
    collect("s006/ps3.ipynb", portal.notebook("s005", "squared"))
    collect("s007/ps3.ipynb", portal.notebook("s007"))
    collect("s007/ps3.ipynb", portal.visitor("s007").get("/a/ps3/handout").data)
    for name in ("mystery", "stray", "unclaimed"):
        nameless = portal.notebook("s008", **{WRITTEN: name})
        collect(f"{name}.ipynb", nameless.replace(portal.released.paper("s008").code.encode(), b""))
    run("assign", "ps3", "mystery.ipynb", "s008", "--submitted", "2026-02-05 10:00")
    run("assign", "ps3", "stray.ipynb", "--nobody")
    run("reassign", "ps3", "s004", "s005")
    on_marking_page("s001", item=[1, 2, 4], comment="Nearly")
    on_marking_page("s002", item=[1], points="0.25")
    on_marking_page("s002", action="edit-1", **{"text-1": "Names the sums", "worth-1": "0.75"})
    on_marking_page("s002", action="add-new", **{"text-new": "Unclear", "worth-new": "-0.5"})
    (added,) = portal.book.execute("SELECT max(id) FROM rubric_item").fetchone()
    on_marking_page("s003", item=[1, 2, 3, 4, added])
    on_marking_page("s003", action=f"remove-{added}")
    run("mark", "ps3", "s003", "assay_rationale", 2)
    run("mark", "ps3", "s002", "upgma", 3, "--comment", "Partial credit")
    run("extend", "ps3", "s002", "2999-01-01")
    run("override", "ps3", "s009", 22, "--reason", "On paper")
    (flag,) = (f for f in summarise(portal.released).flags if f.kind.startswith("Another"))
    ada.post("/staff/a/ps3/flags/dismiss", flag=flag.key)

    run("new", "divergence")
    rows = ["id,name", *(f"{student.id},{student.name}" for student in portal.roster[:2])]
    (scratch / "two.csv").write_text("\n".join(rows))
    run("release", "divergence", "--roster", scratch / "two.csv")
    handout = json.loads((root / "handouts/divergence/s001/divergence.ipynb").read_bytes())
    (scratch / "s001.ipynb").write_text(json.dumps(simulated.answered(handout, OWN_ANSWERS)))
    run("grade", "divergence", scratch / "s001.ipynb")
    run("publish", "divergence")
    run("regrade", "ps3")
    return run


def main(out):
    with tempfile.TemporaryDirectory() as folder, open_runner(1) as runner:
        scratch = Path(folder)
        said = scratch / "sample" / "said"
        said.mkdir(parents=True)
        portal = Portal(said.with_name("course"), SETTINGS, simulated.simulated_roster(10), runner)
        run, root = a_term(portal, scratch), portal.course.root
        links = {person: portal.link(person) for person in ("s001", "Ada")}
        (said / "links.json").write_text(json.dumps(links))
        (said / "s010.ipynb").write_bytes(portal.notebook("s010", "no_factor_two"))
        run("mark", "ps3", "--sheet", said / "sheet.csv")
        (said / "status.txt").write_text(run("status"))
        (said / "log.txt").write_text(run("log", "ps3"))
        portal.course.close()
        shutil.move(root / "results", said / "results")
        shutil.copytree(root, scratch / "later")
        biograde(scratch / "later", "grade", "ps3", said / "s010.ipynb")
        shutil.copy(scratch / "later/results/ps3/grades.csv", said / "grades-with-s010.csv")
        for rebuilt in ("staff", "handouts"):
            shutil.rmtree(root / rebuilt)
        with tarfile.open(out, "w:xz") as archive:
            for each in (root, said):
                archive.add(each, each.name)


if __name__ == "__main__":
    main(Path(__file__).with_name("format_1.tar.xz"))
