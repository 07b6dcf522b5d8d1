"""Time every command on classes of several sizes, on one core: python commands.py 30 1000 10000"""

import sys
import tempfile
from pathlib import Path

from timing import biograde, hand_in, heading, new_course, release, row


def costs(root):
    yield "release", release(root, cores=1)
    hand_in(root)
    yield "grade", biograde(root, "grade", "ps3", "inbox")
    yield "grade again, nothing new", biograde(root, "grade", "ps3", "inbox")
    yield "regrade, nothing changed", biograde(root, "regrade", "ps3")
    settings = root / "assignments" / "ps3.toml"
    settings.write_text(settings.read_text() + "precision.abo_frequencies.places = 2\n")
    yield "regrade, new precision", biograde(root, "regrade", "ps3")
    settings.write_text(settings.read_text() + "points.abo_em = 5\n")
    yield "regrade, new points", biograde(root, "regrade", "ps3")
    (root / "book.csv").write_text(
        (root / "roster.csv").read_text().replace("email", "email,ps3", 1)
    )
    for command in (
        "status",
        "mark ps3 s001 assay_rationale 1",
        "mark ps3 --sheet sheet.csv",
        "export ps3 --into book.csv --out-of 60 -o filled.csv --partial",
        "export ps3 --otter -o final.csv --partial",
        "export ps3 --feedback --lms blackboard -o feedback.zip --partial",
        "handouts ps3 --page page.html",
        "keys ps3",
        "publish ps3",
        "--help",
        "list",
        "solve phylogeny",
        "solve markers",
        "solve abo",
    ):
        yield command, biograde(root, *command.split())


if __name__ == "__main__":
    sizes = [int(size) for size in sys.argv[1:]] or [30, 1000]
    table = {}
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            for name, cost in costs(new_course(Path(folder), size)):
                table.setdefault(name, []).append(f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB")
    heading("Command", *(f"{size:,} students" for size in sizes))
    for name, cells in table.items():
        row(name, *cells)
