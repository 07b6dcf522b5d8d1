"""Sequences and alignments, in any format that Biopython reads or one a line, gzipped or not.

Each reader gives a dict from title to letters, in the file's order:

    read_sequences     over one alphabet, without gaps
    read_masked_dna    with N for each base in doubt
    read_alignment     of one length, with "-" for each gap
    read_records       as they were written

`read_record` gives the letters of just one.
"""

import io
import re
import string
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from biograde import InputError, read_text
from biograde.assignments.files.cells import quoted
from biograde.assignments.files.formats import TABLE, expect_format, format_of, parsing

DNA = "ACGT"
GAPS = "-.~"
ALIGNMENT_FORMATS = ("FASTA", "Clustal", "Stockholm", "MSF", "NEXUS", "a PHYLIP alignment")
SEQUENCE_FORMATS = (*ALIGNMENT_FORMATS, "FASTQ", "GenBank", "EMBL")
Records = list[tuple[str, str]]
_UNKNOWN_BASES = str.maketrans(dict.fromkeys("RYSWKMBDHVX?", "N"))
_ONE_GAP = str.maketrans(dict.fromkeys(GAPS, "-"))
_FOLD = re.compile(
    r"[.,|(){}\[\]]+\s+[(\[{]\s*-?\d.*|(?=.*\()[.()\[\]{}<>]+|frequency of mfe structure.*"
)
"""What RNAfold writes below a sequence: a structure, with or without its energy."""
_NO_GAPS = str.maketrans("", "", GAPS)


def read_records(path: Path) -> dict[str, str]:
    """Each record's title and its letters as they were written. A repeated title gets a number."""
    format = expect_format(path, [*SEQUENCE_FORMATS, TABLE], "sequences")
    parse = {"FASTA": _fasta, TABLE: _lines}.get(format)
    records: dict[str, str] = {}
    repeats = Counter[str]()
    for title, letters in parse(path) if parse else _other(path, format):
        name = title = title.strip() or "unnamed"
        while name in records:
            repeats[title] += 1
            name = f"{title} ({repeats[title] + 1})"
        # A protein may end in a star for its stop codon.
        records[name] = "".join(letters.split()).removesuffix("*")
    if not records:
        holder = "the file" if format == TABLE else f"this is {format}, but it"
        raise InputError(f"{path}: {holder} holds no sequences.")
    return _without_dittos(records)


def _without_dittos(records: dict[str, str]) -> dict[str, str]:
    """Dots are gaps, unless they stand wherever an alignment's row agrees with the first."""
    top, *rest = records.values()
    if "." in top or any(len(row) != len(top) for row in rest) or "." not in "".join(rest):
        return records
    if any(a == b and a not in "-?NnXx" for row in rest for a, b in zip(top, row, strict=True)):
        return records
    return {
        title: re.sub(r"\.+", lambda dots: top[dots.start() : dots.end()], row)
        for title, row in records.items()
    }


def read_sequences(path: Path, alphabet: str = DNA) -> dict[str, str]:
    """Every record, in upper case and without an alignment's gaps."""
    return {
        name: _ungapped(path, name, text, alphabet) for name, text in read_records(path).items()
    }


def read_record(path: Path, number: int, alphabet: str) -> str:
    """One record, counting from 1, whatever letters the others hold."""
    records = list(read_records(path).items())
    if len(records) > 1 and format_of(path) == TABLE:
        raise InputError(
            f"{path}: these lines could be one sequence or several. Put a '>name' line above each."
        )
    if not 1 <= number <= len(records):
        raise InputError(f"{path}: choose a record from 1 to {len(records)}.")
    return _ungapped(path, *records[number - 1], alphabet)


def read_masked_dna(path: Path) -> dict[str, str]:
    """As `read_sequences`, with N for each base that is masked or in doubt."""
    records = read_records(path)
    if not is_nucleic(records.values()):
        raise InputError(f"{path}: these sequences are not DNA or RNA. Are they proteins?")
    return {
        name: _ungapped(path, name, text.upper().translate(_UNKNOWN_BASES), DNA + "N")
        for name, text in records.items()
    }


def read_alignment(path: Path) -> dict[str, str]:
    """In upper case, with T for RNA's U. Ambiguity codes and "?" stay as they are."""
    records = read_records(path)
    nucleic = is_nucleic(records.values())
    aligned: dict[str, str] = {}
    for title, text in records.items():
        row = spelled(text, string.ascii_uppercase + GAPS + "?*", f"{path}, record {quoted(title)}")
        row = row.replace("U", "T") if nucleic else row
        first, top = next(iter(aligned.items()), (title, row))
        if len(row) != len(top):
            raise InputError(
                f"{path}: the sequences are not aligned: {quoted(title)} has {len(row):,} "
                f"positions, and {quoted(first)} has {len(top):,}."
            )
        aligned[title] = row
    return {title: row.translate(_ONE_GAP) for title, row in aligned.items()}


def is_nucleic(sequences: Iterable[str]) -> bool:
    """Every letter of DNA is an amino acid too, and so are most ambiguity codes."""
    text = "".join(sequences).upper()
    letters = sum(map(text.count, string.ascii_uppercase))
    return sum(map(text.count, "ACGTUNX")) >= 0.8 * letters


def spelled(text: str, alphabet: str, where: str) -> str:
    """`text` in upper case and without blanks, if it is then a sequence over `alphabet`.

    Where the alphabet is DNA's, U is read as T.
    """
    letters = "".join(text.split()).upper()
    if alphabet.rstrip("N") == DNA:
        letters = letters.replace("U", "T")
    if not letters:
        raise InputError(f"{where}: there is no sequence.")
    if stranger := re.search(f"[^{re.escape(alphabet)}]", letters):
        raise InputError(
            f"{where}, position {stranger.start() + 1}: {stranger[0]!r} is not one of the letters "
            f"{alphabet}."
        )
    return letters


def _ungapped(path: Path, name: str, text: str, alphabet: str) -> str:
    return spelled(text.translate(_NO_GAPS), alphabet, f"{path}, record {name[:60]!r}")


def _is_remark(line: str) -> bool:
    return line.startswith((";", "#")) or (line[:1] in ".,|([{f" and bool(_FOLD.fullmatch(line)))


def _fasta(path: Path) -> Iterator[tuple[str, str]]:
    from Bio.SeqIO.FastaIO import SimpleFastaParser

    lines = [line.strip() for line in read_text(path).split("\n")]
    first = next(n for n, line in enumerate(lines) if line.startswith(">"))
    for number, line in enumerate(lines[:first], 1):
        # The parser skips all that precedes the first record: right for a title, not for data.
        if line and set(line.upper()) <= set("ACGTUN"):
            raise InputError(f"{path}, line {number}: a sequence with no '>name' line above it.")
    text = "\n".join(line for line in lines if not _is_remark(line))
    yield from SimpleFastaParser(io.StringIO(text))


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    """A title or a heading may stand above DNA."""
    numbered = enumerate((line.strip() for line in read_text(path).split("\n")), 1)
    lines = [(n, line) for n, line in numbered if line and not _is_remark(line)]
    if len(lines) > 1 and is_nucleic(line for _, line in lines[1:]):
        lines = lines[not is_nucleic([lines[0][1]]) :]
    for number, line in lines:
        if not re.fullmatch(r"[A-Za-z*?.~-]+", line):
            raise InputError(
                f"{path}, line {number}: {quoted(line)} is not a sequence. Give FASTA, or one "
                "sequence a line."
            )
        yield f"line {number}", line


def _other(path: Path, format: str) -> Records:
    text = read_text(path).strip() + "\n"
    if format == "Clustal":  # Editors trim the lines of stars, whose spaces Biopython counts.
        text = re.sub(r"(?m)^[ *:.]+$", "", text)
    if format == "a PHYLIP alignment":
        return _phylip(path, text)
    return _parsed(path, text, format, format.lower())


def _parsed(path: Path, text: str, format: str, parser: str) -> Records:
    from Bio import SeqIO

    with parsing(path, format):
        return [(each.id, str(each.seq)) for each in SeqIO.parse(io.StringIO(text), parser)]


def _phylip(path: Path, text: str) -> Records:
    """The file does not say which dialect it is in. In a wrong one, names pass for letters."""
    count, length = map(int, text.split(None, 2)[:2])
    readings: dict[tuple[str, ...], Records] = {}
    for dialect in ("phylip-relaxed", "phylip", "phylip-sequential"):
        with suppress(InputError):
            records = _parsed(path, text, "PHYLIP", dialect)
            if [len(letters) for _, letters in records] == [length] * count:
                readings.setdefault(tuple(letters for _, letters in records), records)
    if not readings:
        raise InputError(
            f"{path}: this PHYLIP alignment does not hold the {count:,} sequences of {length:,} "
            "letters that its first line announces."
        )
    for letters in ("ACGTUN", "ACGTUNRYSWKMBDHVX", "A-Z"):
        fitting = [r for r in readings if re.fullmatch(f"(?i)[{letters}?*.~-]+", "".join(r))]
        if len(fitting) > 1:
            raise InputError(f"{path}: this PHYLIP could be interleaved or not. Save it as FASTA.")
        if fitting:
            return readings[fitting[0]]
    return next(iter(readings.values()))
