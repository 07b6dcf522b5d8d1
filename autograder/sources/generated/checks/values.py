"""Check one variant: its data as it is stored, its wording, and the marking of its values."""

from typing import Any

import msgspec

from biograde.autograder.answers.plain import to_plain
from biograde.autograder.disk import MB
from biograde.autograder.errors import InputError
from biograde.autograder.fingerprint import digest
from biograde.autograder.marking.marks import Verdict
from biograde.autograder.problems.blame import place_of
from biograde.autograder.problems.key import Key, PartKey
from biograde.autograder.problems.records import fields_of, files_in, pack
from biograde.autograder.problems.shapes import leaves
from biograde.autograder.problems.variants import Draw
from biograde.autograder.sources.generated.checks import handouts
from biograde.autograder.sources.generated.checks.findings import Fault, Findings
from biograde.autograder.sources.generated.checks.precision import rounding_remedy
from biograde.autograder.sources.generated.checks.probing import Probe
from biograde.autograder.sources.generated.source import GeneratedProblem
from biograde.autograder.sources.generated.value_marks import mark_value

MAX_DATA_BYTES = 1 * MB
MAX_FILE_BYTES = 50 * MB
FEW_ENTRIES, MANY_ENTRIES = 2, 100
_LARGE = 2000
"""An answer with more entries is damaged only on the variants that are examined thoroughly."""


def examine(drawn: Draw, findings: Findings, entries: int = FEW_ENTRIES) -> None:
    """Change so many `entries` of each answer. With none, make only the quick checks."""
    key, packed = drawn.key, msgspec.json.encode(drawn.packed)
    _require_room(key, len(packed))
    findings.variants += 1
    findings.rejections.update(drawn.rejections)
    findings.data[digest(b"", packed)] += 1
    findings.places[""] = str(key.section.file or place_of(key.section.problem.draw))
    for part_key in key.part_keys():
        _examine_part(key, part_key, findings)
        is_large = sum(1 for _ in leaves(part_key.answer)) > _LARGE
        if entries > FEW_ENTRIES * is_large:
            _probe(key, part_key, findings, entries)
    if entries:
        _examine_wording(key, findings)
        _examine_stored(drawn, findings)


def _require_room(key: Key, size: int) -> None:
    section = key.section
    where = section.file or place_of(section.problem.draw)
    if size > MAX_DATA_BYTES:
        raise InputError(
            f"{where}: in {section.name}, more than {MAX_DATA_BYTES // MB} MB of data is too much "
            "for a notebook. Give it to students as a File, or set sample = true or smaller sizes."
        )
    if (size := sum(len(file.content) for file in key.files)) > MAX_FILE_BYTES:
        raise InputError(
            f"{where}: {section.name} gives each student {size / MB:.1f} MB of files, and the "
            f"limit is {MAX_FILE_BYTES // MB} MB. Set sample = true, or smaller sizes."
        )


def _examine_part(key: Key, part_key: PartKey, findings: Findings) -> None:
    part, kind = part_key.part, part_key.kind

    def fail(what: str, remedy: str) -> None:
        findings.fail(Fault(part.place, what, remedy))

    rounded = kind.rounded(part_key.answer)
    findings.answers[part.id, kind.show(rounded)] += 1
    findings.chance[part.id], findings.places[part.id] = kind.chance, part.place
    if kind.credit(part_key.answer, part_key.answer) < 1:
        remedy = f"Return {kind.describe()}, with no gaps."
        fail(f"the solution's own answer to {part.id} does not get full marks", remedy)
    elif mark_value(key, part.id, [to_plain(rounded)], {}).verdict != Verdict.CORRECT:
        remedy = "Ask for more digits, widen the tolerance, or ask for a smaller answer."
        remedy = rounding_remedy(kind, part_key.answer, remedy)
        fail(f"the answer to {part.id}, rounded as asked, does not get full marks", remedy)
    if mark_value(key, part.id, [None], {}).credit:
        fail(f"a blank answer to {part.id} earns marks", "Make its type refuse None.")
    for mistake, wrong in part_key.mistakes.items():
        # Where it gives the right answer the draw was rejected, if it could be.
        if part_key.credit(written := kind.rounded(wrong)) < 1:
            if kind.credit(written, wrong) == 1:
                findings.named[part.id, mistake.name] += 1
            else:
                remedy = "Have it return a whole answer, or None where it cannot be made."
                fail(f"{mistake.name} is not named at {part.id} once rounded", remedy)


def _probe(key: Key, part_key: PartKey, findings: Findings, entries: int) -> None:
    def credit(value: Any) -> float:
        return mark_value(key, part_key.part.id, [value], {}).credit

    source, generated = key.section.problem.source, not key.section.file
    probe = Probe(part_key, fields_of(key.data), credit, findings, source, generated)
    probe.run(entries)
    if key.section.problem.own_code:
        probe.try_other_ties()
        handouts.try_self_check(part_key)
        handouts.try_value_starter(part_key, findings)


def _examine_wording(key: Key, findings: Findings) -> None:
    """Whatever a handout or a solution page would raise is raised here, before any is written."""
    shown, section = GeneratedProblem(key), key.section
    texts = {(section.problem.place, "the intro"): shown.intro()}
    for part, question in zip(section.asked, shown.questions, strict=True):
        texts[part.reworded_at or part.place, f"the prompt of {part.id}"] = question.prompt()
        question.solution()
        if part.id in key.packed:
            what = f"the part {part.id} has the name of a field of the data"
            findings.fail(Fault(part.place, what, "Rename one of them."))
    for (place, what), text in texts.items():
        if set(text) & set("\a\b\f\v\r"):
            remedy = 'Make it a raw string, as in r"""$\\frac{1}{2}$""".'
            findings.fail(Fault(place, f"a backslash in {what} was read as an escape", remedy))


def _examine_stored(drawn: Draw, findings: Findings) -> None:
    """Grading makes the key afresh from the stored data, and must come to the same."""
    key, place = drawn.key, findings.places[""]
    fresh = Key(key.section, key.packed, key.contents)
    in_files = files_in(key.packed)
    drew, stored, used = (
        {n: pack({n: v}) for n, v in fields_of(each).items() if n in key.packed}
        for each in (drawn.record, fresh.data, key.data)
    )
    for name in stored:
        if name not in in_files and drew[name] != stored[name]:
            remedy = "Give it as plain numbers, text and containers."
            findings.fail(Fault(place, f"the field {name} changes when it is stored", remedy))
        elif used[name] != stored[name]:
            what = f"a solution or hook changes the data's {name}"
            findings.fail(Fault(place, what, "Have it work on a copy."))
    for part_key in key.part_keys():
        if part_key.credit(fresh[part_key.part.id].answer) < 1:
            fault = Fault(
                part_key.part.place,
                f"{part_key.part.id} has another answer each time that it is worked out",
                "Draw all random numbers into the data, and change no argument in place.",
            )
            findings.fail(fault)
