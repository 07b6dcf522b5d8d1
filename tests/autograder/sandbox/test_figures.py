"""The figures that are kept are those that a real kernel shows, pixel for pixel."""

import base64
import io

import msgspec
import pytest
from jupyter_client.manager import start_new_kernel
from PIL import Image

from biograde.autograder.sandbox.ledger import Ledger
from biograde.autograder.sandbox.messages import Finished, Started
from biograde.autograder.sandbox.protocol import FIGURE_BYTES, Departure, Job, Run

START = "import matplotlib.pyplot as plt\nplt.rc('figure', figsize=(2, 1))"
NOTEBOOKS = {
    "shown, then left open": ["plt.plot([1, 2]); plt.show()\nplt.bar(1, 2); plt.tight_layout()"],
    "displayed later": [
        "fig, ax = plt.subplots(); ax.plot([3, 1]); plt.close()",
        "fig;",
        "display(fig)\nax.set_title('t')\nfig",
        "import IPython.display as d\nax.set_title('u')\nd.display(fig)",
    ],
    "before an error": ["plt.figure()", "plt.plot([1, 5])\n1 / 0"],
    "in a magic": ["%%time\nplt.plot([2, 5])"],
}


def drawn(runner, *cells):
    steps = [Run(n, cell, figures_for="plot") for n, cell in enumerate(cells, 2)]
    return runner.run(Job([Run(1, f"{START}\nplt.plot([9, 0])"), *steps]))


def pixels(png):
    image = Image.open(io.BytesIO(png))
    return image.size, hash(image.tobytes())


def test_figures_are_those_of_a_kernel(confined, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    manager, client = start_new_kernel(cwd=tmp_path)
    try:
        for name, cells in NOTEBOOKS.items():
            messages = []
            for cell in (START, *cells):
                client.execute_interactive(
                    cell, output_hook=messages.append, stop_on_error=False, timeout=120
                )
            shown = [m["content"].get("data", {}).get("image/png") for m in messages]
            expected = [pixels(base64.b64decode(png)) for png in shown if png]
            assert list(map(pixels, drawn(confined, *cells).figures["plot"])) == expected, name
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_the_bytes_repeat_and_name_no_software(confined):
    first, second = (drawn(confined, "plt.plot([1, 2])").figures for _ in range(2))
    assert first == second
    assert b"atplotlib" not in first["plot"][0]


@pytest.mark.parametrize(
    ("cell", "kept", "kind"),
    [
        ("for n in range(8): plt.plot([0, n]); plt.show()", 6, "many figures"),
        (
            "import numpy as np\nplt.figure(figsize=(12, 12))\n"
            "plt.imshow(np.random.rand(1000, 1000, 3), interpolation='none')",
            0,
            "large figure",
        ),
        (r"plt.title('$\\nonsense$')", 0, "broken figure"),
    ],
)
def test_a_figure_that_is_left_out_is_reported(confined, cell, kept, kind):
    outcome = drawn(confined, cell)
    assert len(outcome.figures.get("plot", [])) == kept
    assert (outcome.departures, outcome.failures) == ([Departure(kind, cell=2)], [])


def test_an_animation_leaves_its_last_frame(confined):
    frames = "for n in range(7): clear_output(wait=True); plt.plot([0, n]); plt.show()"
    outcome = drawn(confined, f"from IPython.display import clear_output\n{frames}")
    assert outcome.figures == drawn(confined, "plt.plot([0, 6])").figures


def test_the_ledger_keeps_only_pictures_that_were_asked_for():
    png = b"\x89PNG\r\n\x1a\n"
    sent = Finished(figures=[b"<svg onload=x>", png + bytes(FIGURE_BYTES), *[png] * 9])
    ledger = Ledger(Job([Run(1, ""), Run(2, "", figures_for="plot")]))
    for report in (Started(0), sent, Started(1), sent):
        ledger.feed(msgspec.json.encode(report) + b"\n")
    assert ledger.outcome().figures == {"plot": [png] * 6}


@pytest.mark.parametrize("then", ["", "plt.close()", "plt.clf()", "plt.title('t'); plt.show()"])
def test_a_figure_that_is_saved_to_a_file_is_kept_once(confined, then):
    outcome = drawn(confined, f"plt.plot([1, 2]); plt.savefig('p.png')\n{then}")
    assert len(outcome.figures["plot"]) == 1
