"""A student's Markdown as Jupyter shows it. Nothing in it runs script or loads from elsewhere."""

import re
from functools import cache
from typing import TYPE_CHECKING

import nh3
from markupsafe import Markup

from biograde.autograder.markup.macros import expanded
from biograde.autograder.markup.mathematics import BAR, with_mathematics
from biograde.autograder.markup.pictures import SCHEME, Pictures, data_uri

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

CELL_BREAK = "\n\n\n\n"
"""Each cell is set by itself, so that what one leaves open cannot swallow the next."""
MAX_PICTURE_BYTES = 40 * 2**20
"""For one text, which could otherwise show one photograph a thousand times."""

_MATH_TAGS = """
    math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow
    ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover none
"""
_MATH_ATTRIBUTES = """
    accent accentunder columnalign depth display displaystyle fence form height linethickness lspace
    mathcolor mathsize mathvariant maxsize minsize movablelimits notation rspace scriptlevel
    stretchy width
"""
_ATTRIBUTES = {
    **{tag: set(_MATH_ATTRIBUTES.split()) for tag in _MATH_TAGS.split()},
    **{cell: {"colspan", "rowspan"} for cell in ("td", "th")},
    "a": {"href"},
    "img": {"src", "alt", "width"},
    "ol": {"start"},
}
_TAGS = nh3.ALLOWED_TAGS - {"area", "map", "nav"} | {"tfoot", *_ATTRIBUTES}
_BRACKETED_MATH = re.compile(r"\\\\\(([^\n]{1,500}?)\\\\\)|\\\\\[([^\n]{1,500}?)\\\\\]")
_INLINE_MATH = re.compile(r"(?<!\\)\$[^$\n]{1,500}\$(?!\d)")


def to_html(text: str, pictures: Pictures) -> Markup:
    room = MAX_PICTURE_BYTES

    def allowed(tag: str, attribute: str, value: str) -> str | None:
        nonlocal room
        if attribute != "src":
            return None if attribute == "href" and value.startswith(SCHEME) else value
        picture = pictures(value) if value.startswith(SCHEME) else None
        room -= len(picture or b"")
        return data_uri(picture) if picture and room >= 0 else None

    cleaner = nh3.Cleaner(
        tags=_TAGS,
        clean_content_tags={"script", "style", "svg"},
        attributes=_ATTRIBUTES,
        attribute_filter=allowed,
        url_schemes={"http", "https", SCHEME},
        url_relative="deny",
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )
    cells = map(_with_bars_hidden, expanded(text).split(CELL_BREAK))
    return Markup("".join(cleaner.clean(_parser().render(c).replace(BAR, "|")) for c in cells))


def _with_bars_hidden(cell: str) -> str:
    """Jupyter finds the mathematics first, so the bar in P(A|B) divides no table's cells."""
    in_dollars = _BRACKETED_MATH.sub(_in_dollars, cell)
    return _INLINE_MATH.sub(lambda found: found[0].replace("|", BAR), in_dollars)


def _in_dollars(found: re.Match[str]) -> str:
    if found.string.startswith("```"):
        return found[0]
    return f"${found[1]}$" if found[1] else f"$${found[2]}$$"


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return with_mathematics(MarkdownIt("commonmark").enable(["table", "strikethrough"]))
