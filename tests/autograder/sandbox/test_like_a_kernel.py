"""The same cells give the same answers here and in a real ipykernel."""

import ast
import json
import socket

import pytest
from jupyter_client.manager import start_new_kernel
from support.kernel.edits import LINES
from support.sandboxes import answer, job

from biograde.autograder.sandbox.protocol import Departure, Read
from biograde.autograder.sandbox.runner import open_runner

FILES = {"helper.py": b"def twice(x): return 2 * x", "data/table.csv": b"g,v\na,1\na,2\nb,4\n"}
NOTEBOOKS = {
    "last result": ["6 * 7", "'text'", "1;", "answer = [_, __]"],
    "results after a reset": ["1", "%reset -f", "7", "answer = [_, Out[max(Out)]]"],
    "results after a capture": ["%%capture out\n1", "7", "answer = _"],
    "autoreload": [
        "%load_ext autoreload\n%autoreload 2",
        "%%writefile h.py\ndef f(): return 1",
        "from h import f\nimport os; os.utime('h.py', (1, 1))",
        "%%writefile h.py\ndef f(): return 22",
        "answer = f()",
        "%autoreload 0",
    ],
    "tasks": [
        "import asyncio\nasync def f(): return 3",
        "loop = asyncio.get_event_loop()",
        "a, b = loop.create_task(f()), asyncio.create_task(f())",
        "answer = await a + await b",
    ],
    "own underscore": ["for _ in range(3): pass", "9", "answer = _"],
    "time": [
        "%%time\nx = 2\nx * 3",
        "%time y = x + 1",
        "t = %timeit -o -n1 -r1 x",
        "answer = [x, y]",
    ],
    "time with an option": ["%%time --no-raise-error\nx = 3", "answer = x"],
    "capture": [
        "%%capture out\nprint('hi')\nx = 1",
        "%%capture\ny = 2",
        "answer = [out.stdout, x, y]",
    ],
    "error in capture": ["%%capture out\nx = 1\n1 / 0\nx = 2", "answer = x"],
    "shell": ["n = 3\n!echo {n} $n > made.txt", "answer = !cat made.txt | tr ' ' '\\n'"],
    "shell in a function": [
        "def f(k):\n    !echo {k} > k.txt\nf(5)",
        "answer = open('k.txt').read()",
    ],
    "bash": ["%%bash\necho 4 > four.txt", "answer = open('four.txt').read()"],
    "python in a shell": ["import sys\nanswer = !{sys.executable} -c 'import numpy; print(2)'"],
    "bare commands": ["ls", "pwd", "cd data", "import os\nanswer = os.listdir()", "%cd .."],
    "write and run": [
        "%%writefile made.py\nv = 8",
        "%run made.py",
        "import made\nanswer = [v, made.v]",
    ],
    "settings": [
        "%load_ext autoreload\n%autoreload 2\n%env LEVEL=3\n%precision 3",
        "%config InlineBackend.figure_format = 'retina'",
        "len?",
        "import os\nanswer = os.environ['LEVEL']",
    ],
    "indented and pasted": ["  x = 1\n  y = 2", ">>> z = 3", "answer = [x, y, z]"],
    "errors": ["x = 1\n1 / 0\nx = 2", "x = 5\ndef (", "import sys\nsys.exit()", "answer = x"],
    "display": [
        "from IPython.display import Markdown, clear_output",
        "display(Markdown('*a*'), 3)\nclear_output()",
        "answer = [get_ipython() is not None, __name__]",
    ],
    "widget": [
        "from ipywidgets import interact\nseen = []\ndef f(k): seen.append(k)",
        "interact(f, k=(0, 4))\nanswer = seen[-1]",
    ],
    "stored": ["x = [1]\n%store x\nx.append(2)", "%store -r x\n%store\n%store -d x", "answer = x"],
    "own magic": [
        "from IPython.core.magic import register_line_magic\n"
        "@register_line_magic\ndef twice(line): return 2 * line",
        "answer = %twice ab",
    ],
    "talking to Jupyter": [*LINES, "answer = 1"],
    "pandas": [
        "import pandas as pd\ntable = pd.read_csv('data/table.csv')\ndisplay(table)\ntable",
        "answer = table.groupby('g').v.mean().to_dict()",
    ],
    "plots": [
        "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2])",
        "counts = plt.hist([1, 1, 2], bins=2)[0]\n"
        "plt.tight_layout()\nplt.savefig('a.png')\nplt.show()",
        "answer = [counts.tolist(), plt.get_fignums(), open('a.png', 'rb').read(4)[1:].decode()]",
    ],
    "science": [
        "from scipy import optimize, stats\nimport sympy",
        "answer = [float(stats.binom.pmf(1, 2, 0.5)), str(sympy.expand('(x + 1)**2'))]",
    ],
    "threads": [
        "from concurrent.futures import ThreadPoolExecutor\n"
        "with ThreadPoolExecutor(4) as pool: answer = list(pool.map(abs, [-1, -2]))"
    ],
    "processes": [
        "import multiprocessing as mp\nfrom concurrent.futures import ProcessPoolExecutor\n"
        "def square(x): return x * x\n"
        "def add(queue, total):\n    with total.get_lock(): total.value += 2\n    queue.put(1)",
        "queue, total = mp.Queue(), mp.Value('i', 1)\n"
        "p = mp.Process(target=add, args=(queue, total)); p.start(); got = queue.get(); p.join()",
        "with ProcessPoolExecutor(2) as pool:\n"
        "    answer = [*pool.map(square, [2, 3]), got, total.value]",
    ],
    "shared memory": [
        "from multiprocessing.shared_memory import SharedMemory\n"
        "block = SharedMemory(create=True, size=8); block.buf[0] = 7\n"
        "same = SharedMemory(block.name); answer = same.buf[0]; block.unlink()"
    ],
    "await": [
        "import asyncio\nasync def f(): return 4",
        "await asyncio.sleep(0)\nanswer = await f()",
    ],
    "local import": ["from helper import twice\nanswer = twice(4)"],
    "future import": [
        "from __future__ import annotations",
        "def f(x: Unknown): return 1\nanswer = f(0)",
    ],
    "introspection": [
        "import dataclasses, inspect, pickle",
        "@dataclasses.dataclass\nclass P: x: int\ndef f(): return 1\n",
        "answer = [pickle.loads(pickle.dumps(P(2))).x, inspect.getsource(f)]",
    ],
    "files": [
        "import shutil, sqlite3, tempfile\nshutil.copy2('helper.py', 'copy.py')\n"
        "shutil.copytree('data', tempfile.mkdtemp(dir='.') + '/d')\n"
        "db = sqlite3.connect('a.db'); db.execute('create table t(x)'); db.commit()",
        "answer = open('copy.py').read()",
    ],
    "other scripts": [
        "größe = 'Привет 世界'\nopen('ü.txt', 'w').write(größe)",
        "answer = open('ü.txt').read()",
    ],
}


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernel")
    (folder / "data").mkdir()
    for name, data in FILES.items():
        (folder / name).write_bytes(data)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IPYTHONDIR", str(folder / "profile"))
        manager, client = start_new_kernel(cwd=folder)
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def in_kernel(kernel, cells):
    def run(cell, **options):
        outputs = []
        reply = kernel.execute_interactive(
            cell, stop_on_error=False, timeout=120, output_hook=outputs.append, **options
        )["content"]
        shows_error = any(output["msg_type"] == "error" for output in outputs)
        return reply | {"failed": shows_error or reply["status"] != "ok"}

    run("%reset -f")
    failed = [number for number, cell in enumerate(cells, 1) if run(cell)["failed"]]
    shown = run("", user_expressions={"answer": "__import__('json').dumps(answer)"})
    return json.loads(
        ast.literal_eval(shown["user_expressions"]["answer"]["data"]["text/plain"])
    ), failed


def in_sandbox(runner, cells):
    outcome = runner.run(job(*cells, Read("answer"), files=FILES))
    assert "answer" in outcome.values, outcome.failures
    return outcome.values["answer"][0], [failure.cell for failure in outcome.failures]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_confined(kernel, confined, name):
    assert in_sandbox(confined, NOTEBOOKS[name]) == in_kernel(kernel, NOTEBOOKS[name])


def test_every_magic_of_a_kernel_is_there(kernel, confined):
    cell = "answer = {kind: list(m) for kind, m in get_ipython().magics_manager.magics.items()}"
    ours, theirs = in_sandbox(confined, [cell])[0], in_kernel(kernel, [cell])[0]
    assert "autosave" in theirs["line"]
    assert {name for kind in theirs for name in theirs[kind] if name not in ours[kind]} <= {"twice"}


def test_an_error_that_a_widget_shows_does_not_end_the_cell(confined):
    cell = "from ipywidgets import interact\ninteract(lambda k: 1 / 0, k=(0, 4))\nanswer = 1"
    outcome = confined.run(job(cell, Read("answer")))
    assert outcome.values == {"answer": [1]}
    assert outcome.failures[0].message.startswith("ZeroDivisionError")


def test_a_student_is_told_that_there_is_no_network(confined):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"socket.create_connection({server.getsockname()})"
        cell = f"import socket\ntry: {connect}\nexcept OSError: pass"
        assert confined.run(job(cell)).departures == [Departure("network", cell=1)]


def test_trusted(kernel):
    cells = [cell for name in ("shell", "await", "errors", "processes") for cell in NOTEBOOKS[name]]
    with open_runner(1, trusted=True) as runner:
        assert in_sandbox(runner, cells) == in_kernel(kernel, cells)


@pytest.mark.parametrize(
    "line",
    [
        "grader.check('q1'); grader.check_all(); grader.export(pdf=False)",
        "import otter; otter.Notebook('ps3.ipynb').to_pdf()",
        "from google.colab import drive, files; drive.mount('/content/drive'); files.download('a')",
        "import google.colab.drive",
        "!pip install -q otter-grader",
        "%pip install numpy",
        "import sys\n!{sys.executable} -m pip install numpy",
        "%conda install numpy",
        "%timeit sum(range(9))",
        "display(1); get_ipython().run_line_magic('matplotlib', 'inline')",
    ],
)
def test_what_only_talks_to_the_author_costs_nothing(confined, line):
    assert answer(confined, f"{line}\nanswer = 1") == 1


def test_unseeded_randomness_repeats(confined):
    cell = """import multiprocessing, random, numpy as np
def draw(queue): queue.put(random.random())
queue = multiprocessing.SimpleQueue()
for n in range(2):
    child = multiprocessing.Process(target=draw, args=[queue]); child.start(); child.join()
answer = [random.random(), random.Random().random(), np.random.rand(), queue.get(), queue.get()]
answer += [np.random.default_rng().random(), np.random.default_rng().random(), hash('a')]
random.seed(); np.random.seed()
answer += [random.random(), np.random.rand()]"""
    first = answer(confined, cell)
    assert len(set(first)) == len(first)
    assert first == answer(confined, cell) == answer(confined, "import scipy", cell)
