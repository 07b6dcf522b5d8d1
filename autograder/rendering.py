"""The jinja environment, and Markdown with mathematics as HTML and as terminal text."""

import re
from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

import jinja2
from markupsafe import Markup

from biograde.autograder.disk import PACKAGE
from biograde.autograder.figures.figure import Figure
from biograde.autograder.markup.html import to_html
from biograde.autograder.markup.mathematics import with_mathematics
from biograde.autograder.markup.names import without_name

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MATHEMATICS = re.compile(r"\$\$?(.+?)\$\$?", re.DOTALL)


@cache
def environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PACKAGE / "templates"),
        autoescape=jinja2.select_autoescape(["html", "svg"], default_for_string=False),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(shared=shared, recent=recent)
    templates.filters.update(markdown=markdown, figure=figure, points=points, terminal=terminal)
    templates.filters.update(students_markdown=to_html, without_name=without_name)
    return templates


def render(template: str, /, **context: Any) -> str:
    return environment().get_template(template).render(context)


def fill(text: str, fields: dict[str, Any]) -> str:
    """An author's text with the data filled in."""
    return _inline(text).render(fields)


@cache
def _inline(text: str) -> jinja2.Template:
    return environment().from_string(text)


@lru_cache(maxsize=4096, typed=True)
def shared(macro: Callable[..., Markup], *arguments: Hashable) -> Markup:
    """Call a macro once for all the pages on which it gives the same."""
    return macro(*arguments)


recent = lru_cache(maxsize=8)(shared.__wrapped__)
"""The same, for what only a student's page and the staff's copy of it have in common."""


def figure(drawn: Figure) -> Markup:
    return Markup(render(f"figures/{drawn.template}", caption=drawn.caption, **drawn.context))


@lru_cache(maxsize=1024)
def points(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


@lru_cache(maxsize=2048)
def markdown(text: str) -> Markup:
    """For what staff and authors write. Raw HTML and images stay text."""
    return Markup(_parser().render(text))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    return with_mathematics(parser)


@lru_cache(maxsize=2048)
def terminal(text: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    def convert(found: re.Match[str]) -> str:
        # The library drops braces, and with them the grouping of an exponent or a fraction.
        latex = re.sub(r"(?<!\\text)\{([^{}]*[-+ ][^{}]*)\}", r"{(\1)}", found[1])
        return str(LatexNodes2Text().latex_to_text(f"${latex}$")).strip()

    return re.sub(r"\*\*|`", "", _MATHEMATICS.sub(convert, text))
