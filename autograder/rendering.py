"""The jinja environment, and Markdown with mathematics as HTML and as terminal text."""

import re
from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

import jinja2
from markupsafe import Markup

from biograde.autograder.disk import PACKAGE
from biograde.autograder.figures.figure import Figure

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
    templates.globals["shared"] = shared
    templates.filters.update(markdown=markdown, figure=figure, points=points, terminal=terminal)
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


def figure(drawn: Figure) -> Markup:
    return Markup(render(f"figures/{drawn.template}", caption=drawn.caption, **drawn.context))


@lru_cache(maxsize=1024)
def points(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


@lru_cache(maxsize=2048)
def markdown(text: str) -> Markup:
    """For authors' text. Raw HTML and images stay text."""
    return Markup(_parser().render(text))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    return parser.use(
        dollarmath_plugin,
        double_inline=True,
        renderer=lambda latex, options: _mathml(latex, options["display_mode"]),
    )


@lru_cache(maxsize=2048)
def _mathml(latex: str, display: bool) -> str:
    from xml.etree.ElementTree import tostring

    from latex2mathml.converter import convert_to_element

    # Browsers put no space around a function's name by themselves.
    latex = re.sub(r"\\(?:ln|log|exp|max|min)(?![a-z])(?:_\w|_\{\w+\})?", r"\\,\g<0>\\,", latex)
    # The library's own serialiser unescapes everything, so a "<" in a taxon's name would be markup.
    element = convert_to_element(latex, display="block" if display else "inline")
    return re.sub("&amp;(#x[0-9A-Fa-f]+;)", r"&\1", tostring(element, encoding="unicode"))


@lru_cache(maxsize=2048)
def terminal(text: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    def convert(found: re.Match[str]) -> str:
        # The library drops braces, and with them the grouping of an exponent or a fraction.
        latex = re.sub(r"(?<!\\text)\{([^{}]*[-+ ][^{}]*)\}", r"{(\1)}", found[1])
        return str(LatexNodes2Text().latex_to_text(f"${latex}$")).strip()

    return re.sub(r"\*\*|`", "", _MATHEMATICS.sub(convert, text))
