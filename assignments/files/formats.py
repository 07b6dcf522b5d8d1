"""Tell a file's format by its first lines, so that each is read as it should be, or refused."""

import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from biograde import InputError, read_text

TABLE = "a table"
"""Whatever has no signature."""
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_HEAD = 100_000
_NUMBERS = r"[ \t]*\[?[ \t]*\d[\d.eE+\- \t]*\]?[ \t]*(\n|\Z)\s*"
_SIGNATURES = {
    "NEXUS": r"(?i)#nexus",
    "MEGA": r"(?i)#mega\b",
    "Clustal": r"CLUSTAL\b|(MUSCLE|PROBCONS|MSAPROBS|Kalign) .*alignment",
    "Stockholm": r"# STOCKHOLM",
    "MSF": r"!![NA]A_MULTIPLE_ALIGNMENT|PileUp\s",
    "a PHYLIP alignment": r"\d+[ \t]+\d+[ A-Z]*\n\s*\S.*[A-Za-z?-]{3}.*(\n|\Z)",
    "FASTQ": r"@.*\n[A-Za-z. \n]+\n\+",
    "GenBank": r"LOCUS  ",
    "EMBL": r"ID   .*(BP|AA)\.\n",
    "PIR": r">(P1|F1|DL|DC|RL|RC|N3|N1|XX);",
    "JASPAR": rf">.*\n\s*([ACGT]?{_NUMBERS}){{4}}(>|\Z)",
    "a HOMER or Cluster-Buster motif": rf">.*\n(#.*\n)*\s*({_NUMBERS}){{5}}",
    "TRANSFAC": r"(?s)((VV|AC|ID|DE|NA|XX)\s.{0,5000}?\n)?P[O0]\s+A\s+C\s+G\s+T",
    "a MEME motif": r"MEME version",
    "MEME's or MAST's report": r"\*+\n(MEME|MAST) - ",
    "AlignACE's report": r"AlignACE ",
    "GEO SOFT": r"(?i)\^(DATABASE|DATASET|SERIES|PLATFORM|SAMPLE) *=",
    "a GEO series matrix": r"!(Series|Sample)_\w+\t",
    "GCT": r"#1\.[23]\b",
    "CLS": r"\d+[ \t]+\d+[ \t]+1\s*\n#",
    "GenePattern RES": r"Description\tAccession\t[^\t\n]+\t\t",
    "Matrix Market": r"%%MatrixMarket",
    "ARFF": r"(?i)(%.*\n+)*@relation",
    "VCF": r"##fileformat=VCF",
    "GFF": r"##gff-version",
    "SAM": r"@(HD|SQ)\t",
    "a Newick tree": r"(\[&[RU]\]\s*)?\([^;]*\)[^;\n]*;\s*(\(|\Z)",
    "XML or HTML": r"(?i)<(\?xml|!doctype|[a-z]+[ >])",
    "RTF": r"\{\\rtf",
    "JSON": r'(\[\s*)?\{\s*"',
}


def format_of(path: Path) -> str:
    if plain_name(path).suffix.lower() in _WORKBOOKS:
        return TABLE
    head = read_text(path)[:_HEAD].lstrip()
    known = (name for name, signature in _SIGNATURES.items() if re.match(signature, head))
    # A title or comments may stand above the first record of FASTA.
    is_fasta = re.search(r"^[ \t]*>.*\n\s*[A-Za-z*.?>;-]", head, re.MULTILINE)
    return next(known, "FASTA" if is_fasta else TABLE)


def expect_format(path: Path, readable: Collection[str], what: str) -> str:
    """The file's format, if `what` can be read from it."""
    found = format_of(path)
    if found not in readable:
        *others, last = ("plain text or CSV" if each == TABLE else each for each in readable)
        choices = f"{', '.join(others)}, or {last}" if others else last
        raise InputError(f"{path}: this is {found}. Give {what} as {choices}.")
    return found


def plain_name(path: Path) -> Path:
    """Without the ending that gzip adds."""
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


@contextmanager
def parsing(path: Path, format: str) -> Iterator[None]:
    """Biopython's parsers report a damaged file with whichever error they run into."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:150].rstrip(".") or "it is cut off or damaged"
        raise InputError(f"{path}: cannot be read as {format}: {cause}.") from error
