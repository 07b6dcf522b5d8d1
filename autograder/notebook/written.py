"""Find what a student wrote for the questions that staff mark."""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from biograde.autograder.fingerprint import fingerprint
from biograde.autograder.intake.model import Work
from biograde.autograder.markup.pictures import media_type
from biograde.autograder.notebook.conventions import ANY_EXPORT, CHECK, MARKER, purpose
from biograde.autograder.notebook.finding import Layout
from biograde.autograder.notebook.own_words import own_words
from biograde.autograder.notebook.showing import Gallery, clipped, fenced, joined

NAME_WORDS = 12
"""So few words above the first problem are a name and a date, and no answer."""
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".pages", ".heic", ".tif", ".tiff")
_PROSE_IN_CODE = re.compile(
    r"""(?:\s*+(?:#.*+|\"{3}[^"]*+\"{3}|'{3}[^']*+'{3}|"[^"\n]*+"))++\s*+"""
)
_COMMENT = re.compile(r"(?:^|(?<=\s))#.*", re.MULTILINE)
_SENTENCE = re.compile(r"[^\W\d]{2}\W{1,9}\w{1,30}\W{1,9}\w|[^\x00-\u2e7f]{4}")


class Written(Struct, frozen=True, omit_defaults=True):
    """Its texts are Markdown."""

    text: str
    in_place: bool = True
    """False if nothing stood under the question: the text is then all else that they wrote."""
    elsewhere: str = ""
    """What else they wrote, to which an answer that is in place may point."""
    outputs: str = ""
    """What the code under the question showed when the notebook was saved."""
    missing: tuple[str, ...] = ()
    """The pictures that it names, and that cannot be shown."""
    digest: str = ""

    @property
    def identity(self) -> str:
        """It changes with anything in the answer, apart from the spacing of its words."""
        return self.digest or fingerprint(self.text.split())


def written_answers(work: Work, layout: Layout, prompts: Mapping[str, str]) -> dict[str, Written]:
    if not prompts:
        return {}
    reader = _Reader(work, layout, prompts)
    return {part: reader.answer(part) for part in prompts}


def as_before(now: Mapping[str, Written], before: Mapping[str, Written]) -> dict[str, Written]:
    """A file that is read again holds the same answers, even if more of them is now found."""
    return {
        part: replace(found, digest=before[part].identity) if part in before else found
        for part, found in now.items()
    }


class _Reader:
    def __init__(self, work: Work, layout: Layout, prompts: Mapping[str, str]) -> None:
        self.cells, self.regions, self.prompts = layout.cells, layout.regions, prompts
        self.defining = layout.defining
        self.gallery = Gallery(work.files)
        self.answering = {place for places in layout.defining.values() for place in places}
        self.strays = dict(self._strays())

    def answer(self, part: str) -> Written:
        under = [n for n, region in enumerate(self.regions) if region == part]
        places = sorted({*under, *self.defining[part]})
        self.gallery.missing.clear()
        texts, doubtful, code = [], [], []
        for cell in (self.cells[place] for place in places):
            words = own_words(cell.source, self.prompts[part])
            doubtful.append(words.doubtful)
            if cell.kind == "text":
                texts.append(self.gallery.text(words.sure, cell.attachments))
            elif words.sure and not CHECK.fullmatch(words.sure):
                texts.append(fenced(words.sure))
                code.append(cell)
        text, missing = joined(texts), tuple(dict.fromkeys(self.gallery.missing))[:5]
        outputs = joined([o for cell in code for o in self.gallery.outputs(cell, figures=False)])
        strays = self.strays | dict(self._just_above(under[0]) if under else ())
        others = [strays[place] for place in sorted(strays) if place not in places]
        elsewhere = joined([*doubtful, *others, *self._files(text + outputs)])
        more = [each for each in (elsewhere, outputs, *(cell.source for cell in code)) if each]
        digest = fingerprint(text.split(), *more)
        if not text:
            # Blank only if the question is there, unanswered, and there is no other prose at all.
            return Written(clipped(elsewhere), bool(places) and not elsewhere, digest=digest)
        return Written(clipped(text), True, clipped(elsewhere), clipped(outputs), missing, digest)

    def _strays(self) -> Iterator[tuple[int, str]]:
        """The student's prose under no written question, and whatever they added at the end."""
        at_top = []
        for place, (cell, region) in enumerate(zip(self.cells, self.regions, strict=True)):
            if region in self.prompts:
                continue
            if cell.kind == "text":
                text = self.gallery.text(own_words(cell.source).sure, cell.attachments)
            elif region == "closing" or _is_prose(cell.source):
                text = self._whole(place)
            else:
                continue
            if text and region in (None, "opening") and self.regions[-1] != region:
                at_top.append((place, text))
            elif text:
                yield place, text
        heading = " ".join(text for _, text in at_top)
        if len(heading.split()) > NAME_WORDS or any(a in heading for a in self.gallery.pictures):
            yield from at_top

    def _just_above(self, first: int) -> Iterator[tuple[int, str]]:
        """An answer often lands in a code cell above its question, if only as comments."""
        for place in reversed(range(first)):
            cell = self.cells[place]
            if MARKER.search(cell.source) or self.regions[place] in self.prompts:
                return
            if cell.kind != "code" or purpose(cell) == "handout":
                continue
            comments = "\n".join(_COMMENT.findall(cell.source))
            if place == first - 1 and place not in self.answering and not CHECK.search(cell.source):
                yield place, self._whole(place)
            elif _SENTENCE.search(comments):
                yield place, fenced(comments)

    def _whole(self, place: int) -> str:
        cell = self.cells[place]
        if not (code := ANY_EXPORT.sub("", own_words(cell.source).sure).strip()):
            return ""
        outputs = () if ANY_EXPORT.search(cell.source) else self.gallery.outputs(cell)
        return joined([fenced(code), *outputs])

    def _files(self, answer: str) -> Iterator[str]:
        """Photographs and documents that were handed in, and other files that the answer names."""
        for path, content in self.gallery.files.items():
            is_picture = media_type(content) is not None
            if is_picture or path.lower().endswith(_DOCUMENTS) or path in answer:
                address = self.gallery.keep(content)
                if not any(address in text for text in (answer, *self.strays.values())):
                    name = re.sub(r"[^\w. -]", "_", path)
                    yield f"{'!' * is_picture}[The file {name}, in the original upload]({address})"


def _is_prose(code: str) -> bool:
    """Whether a code cell holds words, and nothing but comments and strings."""
    return bool(_PROSE_IN_CODE.fullmatch(code) and _SENTENCE.search(code))
