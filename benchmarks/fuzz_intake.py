"""Feed intake damaged files and downloads, then oversized ones, under a memory cap of 1 GB.

python benchmarks/fuzz_intake.py [SECONDS] [SEED]
"""

import random
import resource
import sys
import tempfile
import time
from collections import Counter
from datetime import UTC
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.lms import SYSTEMS, download_entries, handout, simulated_class, zipped

from biograde.autograder.disk import MB
from biograde.autograder.errors import InputError
from biograde.autograder.intake.collect import collect
from biograde.autograder.intake.model import HandIn
from biograde.autograder.intake.work import choose_work
from biograde.autograder.notebook.recognising import expect
from biograde.autograder.student import Student

PEOPLE = simulated_class(5)
VARIANTS = {f"v-{person.serial:012}": person.number for person in PEOPLE}
ROSTER = [Student(person.number, person.name, person.email) for person in PEOPLE]
EXPECTED = expect("ps3", ["sites", "distance", "jc"], ROSTER, VARIANTS, UTC)
NOTEBOOKS = [handout(code, {"sites": "sites = {1}"}).replace(b"QUJD", b"") for code in VARIANTS]
SCRIPT = b'import x\n@d\ndef jc(a,\nb):\n    """Doc."""\n    ...\nsites = [\n1]  # c\n'
PIECES = [*b"{ } [ ] \" ''' \\ , : / .. _ - 0 null NaN 1e999 \\ud800 *a &a \xff \0".split()]
PIECES += [b"\n", b" - ", b"\n# %%\n", b"9" * 5000, b'"cells":[', b'"source":']


def damaged(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data) + 1)
        copied = bytes(data[rng.randrange(len(data) + 1) :][:20])
        piece = rng.choice([b"", rng.randbytes(1), rng.choice(PIECES), copied])
        data[at : at + rng.choice([0, 1, 1, 4, len(piece), len(piece), 30, len(data)])] = piece
    return bytes(data)


def damaged_name(rng, name):
    name = damaged(rng, name.encode()).decode(errors="replace")
    return name.replace("\0", "").replace("\\", "").strip("./") or "a"


def some_files(rng, depth=0):
    files = {}
    for name in rng.sample(["ps3.ipynb", "a.py", "w/b.ipynb", "c.zip", "w"], rng.randint(1, 2)):
        if name == "c.zip" and depth < 4:
            data = zipped(some_files(rng, depth + 1))
        else:
            data = SCRIPT if name == "a.py" else rng.choice(NOTEBOOKS)
        name = damaged_name(rng, name) if rng.random() < 0.2 else name
        files[name] = damaged(rng, data) if rng.random() < 0.7 else data
    return files


def check_work(work):
    assert not (work.unreadable and work.cells)
    for text in (work.filename, work.note, work.unreadable or "", *(c.source for c in work.cells)):
        text.encode()
    for path in work.files:
        assert not {"", ".", ".."} & {*path.split("/")}, path
        assert not any(other.startswith(path + "/") for other in work.files), path


def try_download(rng, path):
    files = {person.number: some_files(rng) for person in PEOPLE}
    entries = download_entries(rng.choice([*SYSTEMS, "nbgrader", "folders"]), PEOPLE, files)
    for name in rng.sample(sorted(entries), 3):
        entries[name] = damaged(rng, entries[name])
        entries[damaged_name(rng, name) if rng.random() < 0.5 else name] = entries[name]
    whole = rng.random() < 0.8
    path.write_bytes(zipped(entries) if whole else damaged(rng, zipped(entries)))
    items = collect(path, EXPECTED)
    try:
        first = next(items, None)
    except InputError:
        return "downloads refused"
    paths = []
    for item in filter(None, (first, *items)):
        paths += item.paths if isinstance(item, HandIn) else [item.path]
        if isinstance(item, HandIn):
            check_work(item.work)
    assert not whole or paths == [path.name] or sorted(paths) == sorted(entries)
    return "downloads read"


def oversized():
    def cell(code):
        return handout(min(VARIANTS), {"sites": code})

    yield "zip of 150 MB of zeros", "a.zip", zipped({"a.ipynb": bytes(150 * MB)})
    yield "zip of 200,000 files", "a.zip", zipped({str(n): b"" for n in range(200_000)})
    yield "2,000 zips in a zip", "a.zip", zipped({f"{n}.zip": zipped({}) for n in range(2000)})
    yield "50 scripts of 2 MB", "a.zip", zipped({f"{n}.py": b"(" * 2 * MB for n in range(50)})
    yield "deep JSON", "a.ipynb", b'{"x":' + b"[" * 90 * MB
    yield "many lists", "a.ipynb", b'{"cells":[[' + b"[]," * 6 * MB + b"[]]]}"
    cells = b",".join([b'{"cell_type":"code","source":""}'] * 3 * 10**6)
    yield "many cells", "a.ipynb", b'{"cells":[' + cells + b"]}"
    del cells
    lines = b'{"cells":[{"cell_type":"code","source":[' + b'"ab",' * 19 * MB + b'""]}]}'
    yield "many lines", "a.ipynb", lines
    for unit in ["(", "'", '"""\\', "a=", "a ", "\n", " ", "def jc(", "def jc():\n", "#", "from "]:
        yield f"script of {unit!r}", "a.py", (unit * (2 * MB // len(unit))).encode()
        yield f"cell of {unit!r}", "a.ipynb", cell(unit * (2 * MB // len(unit)))


def main(seconds=60, seed=0):
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    rng, counts = random.Random(seed), Counter()
    with tempfile.TemporaryDirectory() as folder:
        while time.process_time() < seconds:
            counts[try_download(rng, Path(folder, "download.zip"))] += 1
            for _ in range(10):
                check_work(choose_work(some_files(rng), EXPECTED))
                counts["attempts"] += 1
    print(dict(counts))
    for label, name, data in oversized():
        start = time.process_time()
        work = choose_work({name: data}, EXPECTED)
        print(f"{time.process_time() - start:5.2f} s  {label}: {work.unreadable or 'read':.70}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
