"""Written answers and whole notebooks, as a marker's browser shows them."""

import io
import json
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from matplotlib.figure import Figure
from support.browser import PHONE, chromium, fits, tab
from support.classroom import cell, code, insert, text
from support.pictures import attach, display_data, encoded, inline, png
from support.portal import WRITTEN, Portal

from biograde.autograder.course.hand_in import hand_in
from biograde.autograder.course.results import write_results
from biograde.autograder.markup.html import CELL_BREAK, to_html
from biograde.autograder.markup.pictures import address_of, no_pictures

PROOF = (
    r"""**Claim.** $d_{AB} + d_{CD} < d_{AC} + d_{BD}$, where a < b and c > d, so \\(x^2\\)

$$\frac{a+b}{2} = \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}$$

\begin{align}
x &= 1 \\
y &= 2
\end{align}

| Pair | Sum |
|---|---|
| AB + CD | 12 |

![](beside.png) ![lost](lost.png) $\frac{$ and a wide one: $"""
    + "a+" * 99
    + "b$"
)


def hostile(elsewhere):
    """Each piece would leave a trace if it ran, or fetch from the test's own listener."""
    run = "document.title='ran'"
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="{run}">'
        f'<script>{run}</script><image href="{elsewhere}/svg"/><circle r="4"/></svg>'
    )
    html = (
        f'<script>{run}</script><img src=x onerror="{run}"><img src="{elsewhere}/img">'
        f'<link rel=stylesheet href="{elsewhere}/css"><style>main {{ display: none }}</style>'
        f'<iframe src="{elsewhere}/frame"></iframe>'
        f'<meta http-equiv=refresh content="0;{elsewhere}">'
        f'<a href="javascript:{run}">link</a><form><button name=action>x</button></form>{svg}'
        '</div></section><p style="position:fixed" id="live" class="message">forged</p>'
    )
    markdown = f"![]({elsewhere}/md) [x](javascript:{run}) $\\href{{javascript:{run}}}{{x}}$"
    return svg, html, markdown


@pytest.fixture(scope="module")
def listener():
    heard = []

    class Listener(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(self.path)
            self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), Listener) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", heard
        server.shutdown()


@pytest.fixture(scope="module")
def site(tmp_path_factory, warm_runner, listener):
    portal = Portal(
        tmp_path_factory.mktemp("showing") / "course", 'feedback = "full"', runner=warm_runner
    )
    honest, other = (each.id for each in portal.roster[:2])
    nb = json.loads(portal.notebook(honest, **{WRITTEN: PROOF + inline(png("blue"))}))
    attach(cell(nb, f"{WRITTEN}-answer"), png("red"))
    Figure().savefig(drawing := io.StringIO(), format="svg")
    outputs = [
        {"output_type": "stream", "name": "stdout", "text": ["\x1b[31mprinted <b>\x1b[0m\n"]},
        display_data({"text/html": ["<table>\n\n", "    <tr><td>framed</td></tr></table>"]}),
        display_data({"image/svg+xml": drawing.getvalue()}),
        {"output_type": "error", "ename": "KeyError", "evalue": "'Z'", "traceback": []},
    ]
    insert(nb, "abo-data", code("pass") | {"outputs": outputs})
    nb["cells"].insert(0, text(f"Name: {portal.roster[0].name}"))
    files = {"ps3.ipynb": json.dumps(nb).encode(), "beside.png": png("green")}
    hand_in(portal.assignment, honest, files, time.time())

    svg, html, markdown = hostile(listener[0])
    pasted = f"![](data:image/svg+xml;base64,{encoded(svg.encode())})"
    nb = json.loads(portal.notebook(other, **{WRITTEN: f"{markdown} {pasted}\n\n{html}"}))
    kinds = {"text/html": html, "image/svg+xml": svg, "text/markdown": markdown}
    outputs = [display_data({kind: value}) for kind, value in kinds.items()]
    insert(nb, f"{WRITTEN}-answer", code("pass") | {"outputs": outputs})
    hand_in(portal.assignment, other, {"ps3.ipynb": json.dumps(nb).encode()}, time.time())
    portal.grade()
    with portal.served() as (_, address), chromium() as browser:
        yield portal, address, browser


def open_answer(page, site, number):
    portal, address, _ = site
    page.goto(portal.link("Ada", address))
    page.wait_for_url("**/staff/")
    student = portal.roster[number].id
    page.goto(f"{address}/staff/a/ps3/marking/of/{student}/answer?part={WRITTEN}")


def loaded(page):
    return page.evaluate("[...document.images].filter((each) => each.naturalWidth).length")


def test_an_answer_is_shown_as_jupyter_shows_it(site):
    with tab(site[2]) as page:
        open_answer(page, site, 0)
        answer = page.locator(".typeset").first
        assert answer.locator("strong").inner_text() == "Claim."
        assert answer.locator("mfrac").count() == 1 and answer.locator("mtable").count() == 2
        assert answer.locator("math").count() == 5 and "a < b and c > d" in answer.inner_text()
        assert answer.locator("td").all_inner_texts() == ["AB + CD", "12"]
        assert loaded(page) == 3 and "cannot be shown (lost.png)" in page.inner_text("main")
        assert site[0].roster[0].name not in page.content()
        page.set_viewport_size(PHONE)
        assert fits(page)

        page.goto(site[1] + page.get_by_role("link", name="Whole notebook").get_attribute("href"))
        outputs = page.locator(".outputs")
        assert outputs.locator("pre").all_inner_texts() == ["printed <b>\n", "KeyError: 'Z'\n"]
        assert outputs.locator("td").inner_text() == "framed"
        assert loaded(page) == 5 and fits(page)


def test_a_students_own_page_holds_their_pictures(site):
    portal, _, browser = site
    write_results(portal.assignment)
    with tab(browser) as page:
        page.goto(
            (portal.assignment.folder("results") / portal.roster[0].id / "feedback.html").as_uri()
        )
        assert loaded(page) == 3


def test_nothing_of_a_students_runs_or_loads(site, listener):
    # Without the content security policy, only the sanitiser stands in the way.
    with tab(site[2], bypass_csp=True) as page:
        open_answer(page, site, 1)
        notebook = page.get_by_role("link", name="Whole notebook").get_attribute("href")
        for address in (page.url, site[1] + notebook):
            page.goto(address)
            assert page.title() != "ran" and page.is_visible("main") and loaded(page) == 2
            active = "script, style, iframe, form, button, svg, [href], [style], [id], [class]"
            assert page.locator(".typeset").locator(active).count() == 0
        page.goto(page.locator("img[src*=svg]").first.get_attribute("src"))
        assert page.locator("circle").count() == 1 and page.locator("script").count() == 0
    assert listener[1] == []


def test_what_one_cell_leaves_open_does_not_hide_the_next():
    assert "<p>seen</p>" in to_html(CELL_BREAK.join(["<!-- open", "```", "seen"]), no_pictures)


@pytest.mark.parametrize(
    "latex", ["{" * 2000 + "x" + "}" * 2000, r"\def\a{\a\a}\a", r"\left(", "x^^2", r"\text{<b>}"]
)
def test_any_formula_can_be_shown(latex):
    html = to_html(f"${latex}$ after", no_pictures)
    assert "after" in html and "<b>" not in html


def test_one_photograph_shown_again_and_again_makes_no_huge_page():
    picture = png() + bytes(2**22)
    html = to_html(f"![]({address_of(picture)})" * 1000, lambda _: picture)
    assert 2**22 < len(html) < 2**26


def test_a_bar_in_mathematics_divides_no_table():
    table = "| x | $P(A|B)$ |\n|---|---|\n| $|d|$ | 0.25 |\n| $5 | $6 |\n| `$a|b$` | 0.75 |"
    html = to_html(table, no_pictures)
    assert html.count("<th>") == 2 and html.count("<math") == 2
    assert all(f"<td>{cell}</td>" in html for cell in ("0.25", "$6", "<code>$a|b$</code>", "0.75"))


def test_macros_are_written_out_within_a_bound():
    own = r"$\newcommand{\R}{\mathbb{R}}\newcommand\half[1]{\frac{#1}{2}}$ and $\half{\R} \Rho$"
    assert to_html(own, no_pictures) == to_html(
        r"${}{}$ and ${\frac{{\mathbb{R}}}{2}} \Rho$", no_pictures
    )
    bomb = r"$\def\a{\a\a\a\a\a\a\a\a\a}$" * 100
    assert len(to_html(bomb, no_pictures)) < 2_000_000
