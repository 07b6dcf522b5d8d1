"""Find what a student wrote for the questions that staff mark."""

import re
from collections.abc import Iterable, Mapping

from msgspec import Struct

from biograde.autograder.intake.model import Cell, Work
from biograde.autograder.notebook.conventions import HEADING, MARKER, PLACEHOLDER
from biograde.autograder.notebook.finding import Layout

MAX_WRITTEN = 20_000
_CUT = "\n[Cut here: the rest is in the notebook.]"
_PICTURE = re.compile(r"data:image/[\w.+-]+;base64,[\w+/=]+")


class Written(Struct, frozen=True):
    text: str
    in_place: bool = True
    """False if nothing stood under the question: the text is then all else that they wrote."""


def written_answers(work: Work, layout: Layout, prompts: Mapping[str, str]) -> dict[str, Written]:
    return {part: _written(layout, part, prompts) for part in prompts}


def _written(layout: Layout, part: str, prompts: Mapping[str, str]) -> Written:
    placed = list(zip(layout.cells, layout.regions, strict=True))
    own = [
        c for n, (c, region) in enumerate(placed) if region == part or n in layout.defining[part]
    ]
    if text := _own_words(own, prompts[part]):
        return Written(text)
    strays = _own_words(c for c, region in placed if c.kind == "text" and region not in prompts)
    return Written(strays, in_place=bool(own) and not strays)


def _own_words(cells: Iterable[Cell], prompt: str | None = None) -> str:
    ours = {line.strip() for line in (prompt or "").splitlines()}
    texts = []
    for cell in cells:
        text = _PICTURE.sub("picture", cell.source)
        if prompt is None and "-answer -->" not in text:
            text = MARKER.split(text)[-1]
        lines = MARKER.sub("", text).replace(PLACEHOLDER, "").splitlines()
        kept = (
            n for n in lines if not (n.strip() and n.strip() in ours) and not HEADING.fullmatch(n)
        )
        texts.append("\n".join(kept).strip())
    whole = "\n\n".join(filter(None, texts))
    return whole if len(whole) <= MAX_WRITTEN else whole[:MAX_WRITTEN] + _CUT
