"""Choosing, by content, which of an attempt's files is to be graded."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from biograde.autograder.disk import MB
from biograde.autograder.intake.code import script_cells
from biograde.autograder.intake.companions import asked_for, folded, former_names, renamed
from biograde.autograder.intake.model import Document, Expected, Work
from biograde.autograder.intake.notebooks import (
    MAX_SOURCE,
    UnreadableFile,
    check_size,
    read_notebook,
)
from biograde.autograder.intake.unpack import OTTER_STAMP, File, unpack
from biograde.autograder.tables import decode

MAX_SCRIPT_BYTES = 2 * MB

_OTHER_FORMATS = {
    rb"%PDF": "a PDF",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|head|body|meta|p|div)\b": "an HTML page",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!|BZh\d|\xfd7zXZ": "an archive other than a zip",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
}
_JSON_OBJECT = re.compile(rb"[\s\x00\xef\xbb\xbf\xfe\xff]*\{")
_HAND_IN = "Hand in the notebook itself, the .ipynb file."


class _OtherAssignment(UnreadableFile):
    """The file bears the name or a variant code of another assignment."""


@dataclass(frozen=True)
class _Candidate:
    file: File
    document: Document
    variant: str | None
    answered: int
    exported: str

    def merit(self) -> tuple[int, bool, bool, str, int]:
        whole, notebook = not self.document.damaged, not self.document.script
        return self.answered, notebook, whole, self.exported, self.document.length()


def choose_work(files: Mapping[str, bytes], expected: Expected) -> Work:
    """The notebook or script that answers the most parts, or the reason why there is none."""
    unpacked, problems = unpack(files)
    candidates, refused = [], []
    room, other_assignment = MAX_SOURCE, False
    for file in sorted(unpacked, key=lambda file: not file.path.endswith(".ipynb")):
        if room < 0:
            problems.append(f"Only the first {MAX_SOURCE // MB} MB of code were searched for work.")
            break
        try:
            if document := _document(file, expected):
                room -= document.length()
                candidates.append(_candidate(file, document, expected))
        except UnreadableFile as reason:
            refused.append((file, f"{file.path} {reason}"))
            other_assignment |= isinstance(reason, _OtherAssignment)
    if not candidates:
        nothing = _nothing_to_grade(unpacked, refused, problems, expected)
        return replace(nothing, other_assignment=other_assignment)

    candidates = _without_modules(candidates)
    best = max(candidates, key=_Candidate.merit)
    if best.document.damaged:
        problems.append(f"{best.file.path} is cut off or damaged; only whole cells were read.")
    problems += [reason for file, reason in refused if file.path.endswith(".ipynb")][:3]
    rivals = [c for c in candidates if c.answered and c.document.cells != best.document.cells]
    if rivals:  # A file that the notebook runs is part of it.
        used = asked_for(cell.source for cell in best.document.cells)
        rivals = [c for c in rivals if c.variant or c.file.path not in used]
    if rivals:
        names = ", ".join(_full_name(rival.file) for rival in rivals[:5])
        problems.append(f"{_full_name(best.file)} was graded, and not {names}.")
    beside = _beside(best.file, unpacked)
    meant = renamed((cell.source for cell in best.document.cells if cell.kind == "code"), beside)
    return Work(
        best.file.path,
        best.document.cells,
        best.variant,
        beside | {name: beside[path] for name, path in meant.items()},
        note=" ".join(problems),
        answered=best.answered,
        exported=best.exported,
        damaged=best.document.damaged,
        renamed=meant,
        other_variants=frozenset(
            c.variant for c in candidates if c.variant and c.variant != best.variant
        ),
    )


def _candidate(file: File, document: Document, expected: Expected) -> _Candidate:
    check_size(len(document.cells))
    found = expected.handout.recognise(document)
    if not found.belongs:
        if document.script and not file.path.lower().endswith(".py"):
            raise UnreadableFile(f"is text that defines none of the answers. {_HAND_IN}")
        if found.assignment not in (None, expected.assignment):
            raise _OtherAssignment(
                f"is the wrong assignment: it is {found.assignment!s:.50}, "
                f"not {expected.assignment}."
            )
        cause = "is cut off or damaged" if document.damaged else "seems to be the wrong assignment"
        refusal = _OtherAssignment if found.variant and not document.damaged else UnreadableFile
        raise refusal(f"{cause}: it defines none of the answers of {expected.assignment}.")
    stamp = OTTER_STAMP.search("/".join(file.archives))
    return _Candidate(file, document, found.variant, found.answered, stamp[0] if stamp else "")


def _document(file: File, expected: Expected) -> Document | None:
    """None for a file that is no attempt at a notebook or script, such as data."""
    data, name = file.data, PurePosixPath(file.path.lower())
    if _JSON_OBJECT.match(data) and (".ipynb" in name.name or b'"cell_type"' in data):
        return read_notebook(data, expected.handout.labels)
    for start, what in _OTHER_FORMATS.items():
        if re.match(start, data):
            raise UnreadableFile(f"is {what}, which cannot be graded. {_HAND_IN}")
    if name.suffix not in (".py", ".ipynb", ".txt", ""):
        return None
    if not data.strip():
        raise UnreadableFile("is empty.")
    if len(data) > MAX_SCRIPT_BYTES:
        if name.suffix == ".py":
            raise UnreadableFile(
                f"is larger than {MAX_SCRIPT_BYTES // MB} MB, the limit for a script."
            )
        return None
    text = decode(data).text
    if "\0" in text or (name.suffix != ".py" and not any(part in text for part in expected.parts)):
        return None
    return Document(script_cells(text), script=True)


def _without_modules(candidates: list[_Candidate]) -> list[_Candidate]:
    """A script that a notebook imports is part of that notebook's work."""
    if not any(candidate.document.script for candidate in candidates):
        return candidates
    cells = (cell for c in candidates if not c.document.script for cell in c.document.cells)
    imported = set(map(folded, asked_for(cell.source for cell in cells)))
    return [
        c
        for c in candidates
        if not c.document.script or imported.isdisjoint(former_names(c.file.path))
    ]


def _beside(chosen: File, files: Sequence[File]) -> dict[str, bytes]:
    """The files in the notebook's folder, and those beside each zip that it lay in."""
    beside: dict[str, bytes] = {}
    folders: set[str] = set()
    chain = (*chosen.archives, chosen.path)
    for depth in reversed(range(len(chain))):
        folder = "".join(chain[depth].rpartition("/")[:2])
        for file in files:
            if file.archives != chain[:depth] or file.path == chain[depth]:
                continue
            if not file.path.startswith(folder):
                continue
            path = file.path.removeprefix(folder)
            parents = {path[: slash.start()] for slash in re.finditer("/", path)}
            if path not in folders and not any(name in beside for name in (path, *parents)):
                beside[path] = file.data
                folders |= parents
    return beside


def _nothing_to_grade(
    files: Sequence[File],
    refused: Sequence[tuple[File, str]],
    problems: Sequence[str],
    expected: Expected,
) -> Work:
    ranked = sorted(refused, key=lambda pair: not pair[0].path.endswith((".ipynb", ".py")))
    reasons = [*problems, *(reason for _, reason in ranked[:3])]
    if not reasons:
        names = ", ".join(file.path for file in files[:5]) or "nothing"
        reasons = [f"No notebook or Python script was found; there is {names}. {_HAND_IN}"]
    named = [file for file, _ in ranked] or files
    variant = expected.handout.variant_in(file.data[: 2 * MB].decode("latin-1") for file in named)
    return Work(named[0].path if named else "", variant=variant, unreadable=" ".join(reasons))


def _full_name(file: File) -> str:
    return "/".join((*file.archives, file.path))
