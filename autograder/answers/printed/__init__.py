"""Read a value as Jupyter prints it. The text is parsed, never evaluated.

This is a folder so that handouts, which have no use for it, leave it out.
"""

from __future__ import annotations

import ast
import re
from typing import Any

from ..plain import MAX_DEPTH, MAX_TEXT, OPAQUE, to_plain
from .tables import CutShort, read_csv, read_table

_PROMPT = re.compile(r"\s*(?:Out ?)\[\d+\]:[ \t]?\n?|\s*\[\d+\]:[ \t]?\n?")
_PANDAS_ARRAY = re.compile(r"\s*<\w+Array>\s*(\[.*\])\s*Length: \d+, dtype: \S+\s*", re.DOTALL)
_NUMBER = r"[-+]?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?|[-+]?(?:inf|nan)\b"
_TOKEN = re.compile(
    rf"""(\s*)(?:(?P<number>{_NUMBER})|(?P<text>b?'(?:[^'\\\n]|\\.)*'|b?"(?:[^"\\\n]|\\.)*")"""
    r"|(?P<name>[A-Za-z_][\w.]*|<(?:class|function) [^\n]{0,200}?>(?=,))|(?P<mark>\.\.\.|\S))"
)
_PANDAS_DECIMALS = 6
_CLOSING = {"[": "]", "(": ")", "{": "}"}
_CONSTANTS = {"True": True, "False": False, "None": None, "True_": True, "False_": False}
_WRAPPER = re.compile(
    r"array|matrix|tensor|(?:float|u?int)\d+|longdouble|str_|bytes_|bool_?|list|deque|Counter"
    r"|(?:frozen)?set|o?dict_(?:keys|values|items)|OrderedDict|Index|Seq"
)


def from_printed(text: str) -> Any:
    """The plain value that `text` is the printing of. Any other text comes back unchanged."""
    if len(text) > MAX_TEXT:
        return to_plain(text)
    prompt = _PROMPT.match(text)
    output = text[prompt.end() :] if prompt else text
    if array := _PANDAS_ARRAY.fullmatch(output):
        output = array[1]
    for read in (read_csv, _read_python, read_table):
        try:
            return to_plain(read(output.replace("\r\n", "\n").replace("\xa0", " ")))
        except CutShort:
            return {OPAQUE: 'output that is cut short with "..."; print it in full'}
        except (ValueError, TypeError, LookupError, ArithmeticError, SyntaxError):
            continue
    return output


def decimals_kept(text: str) -> int:
    """pandas prints 0.00000612 as 0.000006. For text that it has not rounded, this is 0."""
    is_rounded = "\n" in text.strip() and re.search(rf"\d\.\d{{{_PANDAS_DECIMALS}}}(?!\S)", text)
    return _PANDAS_DECIMALS if is_rounded else 0


def _read_python(text: str) -> Any:
    tokens = [
        (token.lastgroup or "", token[token.lastgroup or 0], bool(token[1]))
        for token in _TOKEN.finditer(text.strip())
    ]
    # A bare number or word may be a string of digits or a name. The answer type decides.
    if len(tokens) == 1 and tokens[0][0] != "text" and not tokens[0][1].startswith("np."):
        raise ValueError(text)
    parser = _Parser(tokens[::-1])
    value = parser.value(0)
    if parser.tokens:
        raise ValueError(text)
    if parser.cut_short:
        raise CutShort
    return value


class _Parser:
    """Recursive descent over a stack of tokens: each one's sort, text, and any space before it."""

    def __init__(self, tokens: list[tuple[str, str, bool]]) -> None:
        self.tokens, self.cut_short = tokens, False

    def take(self, mark: str) -> bool:
        return bool(self.tokens and self.tokens[-1][1] == mark and self.tokens.pop())

    def value(self, depth: int) -> Any:
        sort, token, _ = self.tokens.pop()
        if depth > MAX_DEPTH:
            raise ValueError(token)
        if sort == "number":
            return int(token) if token.lstrip("+-").isdigit() else float(token)
        if sort == "text":
            return ast.literal_eval(token) if "\\" in token else token.lstrip("b")[1:-1]
        if sort == "name":
            name = token.rpartition(".")[2]
            return self.call(name, depth) if self.take("(") else _CONSTANTS[name]
        items, named = self.items(_CLOSING[token], depth)
        if named and (items or token != "{"):
            raise ValueError(token)
        if token == "{":
            return set(items) if items else named
        return tuple(items) if token == "(" else items

    def items(self, closing: str, depth: int) -> tuple[list[Any], dict[Any, Any]]:
        """What stands before `closing`, without names and with them."""
        items: list[Any] = []
        named: dict[Any, Any] = {}
        separators = set()
        while not self.take(closing):
            if (items or named) and closing != ")" and self.take("..."):
                self.cut_short = True
                self.take(",")  # pandas leaves this comma out.
                continue
            if closing == ")" and self.tokens[-2][1] == "=":
                name, _ = self.tokens.pop()[1], self.tokens.pop()
                named[name] = self.tokens.pop() if name == "dtype" else self.value(depth + 1)
            else:
                item = self.value(depth + 1)
                if not self.take(":"):
                    items.append(item)
                elif named.setdefault(item, entry := self.value(depth + 1)) not in (entry,):
                    raise ValueError(item)
            if self.take(","):
                separators.add(",")
            elif self.tokens[-1][1] != closing:
                separators.add(" ")
                # Only numpy separates by spaces, and "[0,5 0,3]" has decimal commas.
                if closing != "]" or not self.tokens[-1][2]:
                    raise ValueError(closing)
        if len(separators) > 1:
            raise ValueError(closing)
        return items, named

    def call(self, name: str, depth: int) -> Any:
        if name == "defaultdict":
            del self.tokens[-2:]  # These are the factory and its comma.
        items, named = self.items(")", depth)
        if name == "Fraction":
            return int(items[0]) / int(items[1])
        if name == "Decimal":
            return float(*items)
        if name == "range":
            return range(*items)
        if name == "Seq" and "..." in items[0]:
            self.cut_short = True
        if name == "defaultdict" or _WRAPPER.fullmatch(name):
            (inner,) = items or [{} if name in ("Counter", "OrderedDict") else []]
            return dict(inner) if name == "OrderedDict" else inner
        if items or not named:
            raise ValueError(name)
        return named  # This is a named tuple or a dataclass.
