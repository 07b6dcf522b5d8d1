"""Write out the LaTeX macros that a text defines. None can call itself, or grow past a bound."""

import re

MAX_MACROS = 30
MAX_GROWTH = 50_000
"""Characters, for one macro in one text."""
_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]{0,200}\}){0,200}\}){0,200}+)\}"
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|def)\{?(\\[A-Za-z]{1,30})\}?(?:\[([1-4])\])?" + _GROUP
)


def expanded(text: str) -> str:
    for _ in range(MAX_MACROS):
        if not (found := _DEFINITION.search(text)):
            break
        name, arguments, body = found.groups("0")
        after = _with_uses_written_out(text[found.end() :], name, int(arguments), body)
        text = f"{text[: found.start()]}{{}}{after}"
    return text


def _with_uses_written_out(text: str, name: str, arguments: int, body: str) -> str:
    room = MAX_GROWTH

    def written_out(use: re.Match[str]) -> str:
        nonlocal room
        if room < 0:
            return use[0]
        filled = (
            re.sub(f"#([1-{arguments}])", lambda n: use[int(n[1])], body) if arguments else body
        )
        room -= len(filled)
        return f"{{{filled}}}"

    return re.sub(re.escape(name) + "(?![A-Za-z])" + _GROUP * arguments, written_out, text)
