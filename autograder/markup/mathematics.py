"""LaTeX as MathML."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from markupsafe import escape

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MAX_FORMULA = 5_000
BAR = "\ue000"
"""A private character, which stands for a formula's | while Markdown is parsed."""
_ALIGNED = re.compile(r"(\\begin|\\end)\{(?:aligned|eqnarray|gather|gathered|split)\*?\}")
_WRAPPER = re.compile(r"\\(?:begin|end)\{equation\*?\}|\\nonumber|\\notag")
_FUNCTION = re.compile(r"\\(?:ln|log|exp|max|min)(?![a-z])(?:_\w|_\{\w+\})?")
_MACRO = re.compile(r"\\(?:def|let|(?:re)?new(?:command|environment))(?![a-z])")


def with_mathematics(parser: "MarkdownIt") -> "MarkdownIt":
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def dollars(latex: str, options: dict[str, Any]) -> str:
        return mathml(latex, options["display_mode"])

    parser.use(dollarmath_plugin, double_inline=True, allow_labels=False, renderer=dollars)
    return parser.use(amsmath_plugin, renderer=lambda latex: mathml(latex, True))


@lru_cache(maxsize=2048)
def mathml(latex: str, display: bool) -> str:
    """A formula that cannot be set is shown as it was typed."""
    from xml.etree.ElementTree import tostring

    from latex2mathml.converter import convert_to_element

    # A few macros that call each other can expand to any size.
    if len(latex) > MAX_FORMULA or _MACRO.search(latex):
        return str(escape(f"${latex}$"))
    latex = latex.replace(BAR, "|").replace(r"\not=", r"\ne ").replace(r"\not\in", r"\notin")
    # Browsers put no space around a function's name by themselves.
    known = _FUNCTION.sub(r"\\,\g<0>\\,", _ALIGNED.sub(r"\1{align*}", _WRAPPER.sub("", latex)))
    try:
        formula = convert_to_element(known, display="block" if display else "inline")
        for element in formula.iter():
            for attribute in ("href", "style", "class"):
                element.attrib.pop(attribute, None)
        # The library's own serialiser unescapes everything, so a "<" in a name would be markup.
        return re.sub("&amp;(#x[0-9A-Fa-f]+;)", r"&\1", tostring(formula, encoding="unicode"))
    except Exception:  # The library's errors have no common base.
        return str(escape(f"${latex}$"))
