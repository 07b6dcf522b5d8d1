"""The edits that people make to a handout. Where grading departs from a kernel on purpose, an edit
gives the kernel what grading should have made of it, and names what the student must be told."""

import ast
import re
import textwrap
from dataclasses import dataclass, field

import numpy as np

EDITS = []


def edit(function):
    EDITS.append(function)
    return function


@dataclass(eq=False)
class Cell:
    source: str
    kind: str = "code"
    id: str = ""
    part: str = ""
    """The question that it answers."""
    in_kernel: str | None = None
    """What the kernel runs, if that is not the source."""

    def wrap(self, before="", after=""):
        self.source = before + self.source + after
        if self.in_kernel is not None:
            self.in_kernel = before + self.in_kernel + after


@dataclass
class Draft:
    rng: object
    cells: list
    data: dict
    """For each problem that is kept, its issued values."""
    files: dict = field(default_factory=dict)
    kernel_files: dict = field(default_factory=dict)
    told: list = field(default_factory=list)
    taken: set = field(default_factory=set)
    """Cells whose text an edit relies on."""

    def named(self, id):
        return next((cell for cell in self.cells if cell.id == id), None)

    def take(self, cells):
        free = [cell for cell in cells if cell and cell not in self.taken]
        if not free:
            raise LookupError
        self.taken.add(chosen := self.rng.choice(free))
        return chosen

    def setup(self):
        return self.take([self.named("setup")])

    def answer(self):
        return self.take(
            c for c in self.cells if c.part and "\n" in c.source and "..." not in c.source
        )

    def value_answer(self):
        return self.take(
            c for c in self.cells if c.part and re.search(f"(?m)^{c.part} = [^.]", c.source)
        )

    def datum(self, wanted=lambda value: True):
        """A data cell, and the name and value of one of its variables."""
        fitting = {p: [n for n, v in each.items() if wanted(v)] for p, each in self.data.items()}
        cell = self.take(self.named(f"{p}-data") for p in fitting if fitting[p])
        name = self.rng.choice(fitting[problem := cell.id.removesuffix("-data")])
        return cell, name, self.data[problem][name]

    def add(self, beside, *cells, after=False):
        at = self.cells.index(beside) + after
        self.cells[at:at] = cells


def _is_table(value):
    return isinstance(value, np.ndarray) and value.ndim == 2


def _is_counts(value):
    return isinstance(value, dict) and all(isinstance(each, int) for each in value.values())


def _rewritten(source, name, change):
    """The source, with `change` applied to the text of the value that it gives the name."""
    (statement,) = (s for s in ast.parse(source).body if ast.unparse(s.targets[0]) == name)
    text = ast.get_source_segment(source, statement.value)
    return source.replace(f"{name} = {text}", f"{name} = {change(text)}")


def _other_number(text):
    return re.sub(r"(?<![\w.])\d+(?=[.,\]}])", lambda found: str(int(found[0]) + 7), text, count=1)


@edit
def uses_what_the_set_up_imports(draft):
    lines = ["sys.maxsize", "pathlib.Path('.')", "base64.b64encode(b'')", "otter.__version__"]
    draft.answer().wrap(draft.rng.choice(lines) + "\n")


@edit
def adds_to_the_set_up(draft):
    setup, answer = draft.setup(), draft.answer()
    lines = setup.source.split("\n")
    at = draft.rng.choice(
        [
            n
            for n, line in enumerate(lines)
            if re.match("import|    (sys|pathlib|from|write|grader = o)", line)
        ]
    )
    indent = lines[at][: -len(lines[at].lstrip())]
    lines[at] += draft.rng.choice(
        [f"\n{indent}import itertools as tools", "; import itertools as tools"]
    )
    setup.source = "\n".join(lines)
    answer.wrap("tools.count()\n")


@edit
def has_the_first_release_s_set_up(draft):
    setup = draft.setup()
    setup.source = first_release_set_up(setup.source)


def first_release_set_up(source):
    rest = textwrap.dedent(source.partition("\nelse:\n")[2])
    rest = rest.replace("\npathlib", "\nimport base64, pathlib, sys\npathlib", 1)
    return f"# @title Set-up: run this cell first\nimport numpy as np\n\n{rest}"


@edit
def resets_first(draft):
    draft.cells.insert(0, Cell("%reset -f"))


@edit
def keeps_the_data_in_another_container(draft):
    cell, name, _ = draft.datum(_is_table)
    form = draft.rng.choice(
        ["pd.DataFrame{}", "np.matrix{}", "list{}", "np.float32{}", "np.array{}.T"]
    )
    cell.source = _rewritten(cell.source, name, lambda t: form.format(t.removeprefix("np.array")))
    cell.wrap("import pandas as pd\n" * ("pd" in form))
    if "pd" in form and draft.rng.random() < 0.7:
        draft.add(cell, Cell(f"{name} = {name}.to_numpy()"), after=True)


@edit
def makes_something_of_the_data(draft):
    cell, name, _ = draft.datum(_is_table)
    made, back = draft.rng.choice(
        [("pd.DataFrame({})", ".values"), ("{}.T", ".T"), ("{} * 2", " / 2"), ("{} + 1", "")]
    )
    cell.wrap(
        after="\nimport pandas as pd" * ("pd" in made)
        + f"\nmine = {made.format(name)}\n{name} = mine"
    )
    draft.add(cell, Cell(f"{name} = {name}{back}"), after=True)


@edit
def retypes_the_same_values(draft):
    cell, name, value = draft.datum(_is_counts)
    forms = [
        f"dict(zip({list(value)}, {list(value.values())}))",
        f"__import__('collections').Counter({value})",
        str(dict(reversed(value.items()))),
    ]
    cell.source = _rewritten(cell.source, name, lambda _: draft.rng.choice(forms))


@edit
def changes_a_value(draft):
    cell, name, value = draft.datum(lambda value: _is_table(value) or _is_counts(value))
    after = f"\ncopied = {name}.copy()"
    if _is_table(value) and draft.rng.random() < 0.5:
        cell.source = _rewritten(cell.source, name, lambda t: f"pd.DataFrame({t})")
        after += ".to_numpy()"
    cell.in_kernel, cell.source = cell.source, _rewritten(cell.source, name, _other_number)
    cell.wrap("import pandas as pd\n" * ("numpy" in after), after)
    draft.add(cell, Cell(f"{name} = copied"), after=True)
    if draft.rng.random() < 0.3:
        cell.id, cell.source = "", re.sub("# Your data.*", "", cell.source)
    draft.told.append(f"The values of {name} were not")


@edit
def splits_the_data_cell(draft):
    cell, _, _ = draft.datum()
    first, *rest = (ast.get_source_segment(cell.source, s) for s in ast.parse(cell.source).body)
    cell.source = cell.source.partition("\n")[0] + "\n" + first
    draft.add(cell, *map(Cell, rest), after=True)


@edit
def puts_code_in_the_data_cell(draft):
    (cell, name, _), answer = draft.datum(), draft.answer()
    if draft.cells.index(answer) > draft.cells.index(cell):
        answer.wrap("mine_too()\n")
    before = draft.rng.choice(["", "%%time\n", "%precision 3\n", "import math\n"])
    cell.wrap(before, draft.rng.choice(["\n", "; "]) + f"mine_too = lambda: 1\nprint({name})")


@edit
def loses_the_data_cell(draft):
    cell, _, _ = draft.datum()
    cell.in_kernel = cell.source
    if draft.rng.random() < 0.5:
        cell.kind = "markdown"
    else:
        cell.id, cell.source = "", ""


@edit
def turns_an_answer_to_text(draft):
    cell = draft.answer()
    cell.kind = draft.rng.choice(["markdown", "raw"])
    draft.told.append("a Markdown or raw cell")


@edit
def splits_an_answer(draft):
    cell = draft.answer()
    first, *rest = map(ast.unparse, ast.parse(cell.source).body)
    cell.source = first
    draft.add(cell, *(Cell(source, part=cell.part) for source in rest), after=True)
    draft.taken.update(each for each in draft.cells if each.part == cell.part)


@edit
def moves_an_answer_to_the_end(draft):
    cell = draft.answer()
    draft.cells.remove(cell)
    draft.add(draft.named("export"), cell)


@edit
def repeats_an_answer(draft):
    cell = draft.answer()
    draft.add(cell, again := Cell(cell.source, id=cell.id, part=cell.part), after=True)
    draft.taken.add(again)


@edit
def fails_within_an_answer(draft):
    before, after = draft.rng.choice([("undefined\n", ""), ("", "\n1 / 0"), ("", "\nx = (")])
    draft.answer().wrap(before, after)


LINES = [
    "display('working', display_id=True).update('done')",
    "from IPython.display import HTML, update_display\n"
    "handle = display(HTML('a'), display_id='a')\nupdate_display('b', display_id='a')",
    "from IPython.display import Latex, Markdown, clear_output\n"
    "display(Markdown('a'), Latex('$a$'))\nclear_output(wait=True)",
    "display({'text/plain': 'a'}, raw=True)",
    "assert __IPYTHON__",
    "assert get_ipython().__class__.__name__ == 'ZMQInteractiveShell'",
    "from IPython import get_ipython\nassert 'IPKernelApp' in get_ipython().config",
    "get_ipython().run_line_magic('xmode', 'Minimal')",
    "kept = [1]\n%store kept\nkept.append(2)\n%store -r kept\nassert kept == [1]",
    "%store -r",
    "%clear",
    "%autosave 60",
    "%matplotlib inline",
    "%load_ext autoreload\n%autoreload 0",
    "%who",
    "%env SOME=1",
    "%time timed = 1\nassert timed",
    "%bookmark here",
    "said = !echo a\nassert said == ['a']",
    "import ipywidgets as w\nslider = w.IntSlider(3)\ndisplay(slider)\nassert slider.value == 3",
    "from ipywidgets import interact\nseen = []\ninteract(lambda k: seen.append(k), k=(0, 4))\n"
    "assert seen[-1] == 2",
    "import ipywidgets\nwith ipywidgets.Output():\n    print(1)",
    "from tqdm.auto import tqdm\nassert list(tqdm(range(2))) == [0, 1]",
    "from tqdm.notebook import trange\nassert list(trange(2)) == [0, 1]",
    "import asyncio\nawait asyncio.sleep(0)",
]


@edit
def talks_to_jupyter(draft):
    for line in draft.rng.sample(LINES, 3):
        draft.answer().wrap(line + "\n")


@edit
def uses_a_cell_magic(draft):
    draft.answer().wrap(
        draft.rng.choice(["%%time", "%%capture", "%%capture out", "%%prun -q"]) + "\n"
    )


@edit
def adds_a_cell_that_is_no_python(draft):
    sources = [
        "%%html\n<b>a</b>",
        "%%latex\n$a$",
        "%%javascript\n1",
        "ls",
        "len?",
        "clear",
        "to do",
    ]
    draft.add(draft.answer(), Cell(draft.rng.choice(sources)))


@edit
def takes_an_earlier_output(draft):
    cell = draft.value_answer()
    cell.wrap(after=f"\nshown = [{cell.part}]\ndel {cell.part}\nshown")
    recalled = draft.rng.choice(["_", "Out[COUNT]", "_COUNT"])
    draft.add(cell, Cell(f"{cell.part} = {recalled}[0]", part=cell.part), after=True)
    draft.taken.update(each for each in draft.cells if each.part == cell.part)


@edit
def answers_with_a_generator(draft):
    cell = draft.value_answer()
    part, lazy = (
        cell.part,
        draft.rng.choice(["(each for each in whole)", "map(lambda v: v, whole)"]),
    )
    cell.wrap(after=f"\nwhole = {part}\nif type(whole) is list:\n    {part} = {lazy}")
    cell.wrap(after=f"\nsize_of_{part} = len(whole) if type(whole) is list else 0")
    used = f"if size_of_{part}:\n    assert len(list({part})) == size_of_{part}"
    draft.add(draft.named("export"), Cell(used))


RENAMINGS = ["{}", "{}-1", "{}-3f2b8c1e-9d4a-4e6f-8a7b-0c1d2e3f4a5b", "{} (2)", "{}(1)", "{} copy"]


@edit
def keeps_an_answer_in_a_helper(draft):
    cell, name = draft.answer(), f"helper{len(draft.files)}"
    handed_in = draft.rng.choice(RENAMINGS).format(name) + ".py"
    if draft.rng.random() < 0.5:
        content, cell.source = cell.source, f"%run -i {name}.py"
    else:
        content = "def check():\n    return get_ipython() and __IPYTHON__"
        cell.wrap(
            draft.rng.choice([f"from {name} import check\ncheck()\n", f"import os, {name}\n"])
        )
    draft.files[handed_in] = draft.kernel_files[f"{name}.py"] = content.encode()
    if handed_in != f"{name}.py":
        draft.told.append(f"{handed_in} was used as {name}.py")


@edit
def reads_a_file_of_their_own(draft):
    name = f"Notes {len(draft.files)}"
    draft.answer().wrap(f"assert open('data/{name}.csv').read() == '1'\n")
    handed_in = draft.rng.choice(RENAMINGS).format(draft.rng.choice([name, name.lower()]))
    draft.files[f"{handed_in}.csv"] = draft.kernel_files[f"data/{name}.csv"] = b"1"


@edit
def does_what_grading_cannot(draft):
    line, in_kernel, told = draft.rng.choice(
        [
            ("!pip install -q numpy", "pass", "Nothing is installed"),
            ("%pip install numpy", "pass", "Nothing is installed"),
            ("input('Name?')", "input('Name?')", "Nobody can type"),
            ("breakpoint()", "pass", "The debugger was skipped"),
            ("%timeit 1 + 1", "pass", "%timeit ran its code once"),
            ("from google.colab import drive; drive.mount('drive')", "pass", "Colab's Drive"),
            ("import not_installed", "import not_installed", "not_installed is not installed"),
            ("open('left at home.csv')", "open('left at home.csv')", "only the files that you"),
        ]
    )
    cell = draft.answer()
    cell.source, cell.in_kernel = f"{line}\n{cell.source}", f"{in_kernel}\n{cell.source}"
    draft.told.append(told)
