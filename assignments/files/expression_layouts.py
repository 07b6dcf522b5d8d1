"""Where the genes, the samples and their labels stand in each kind of expression file."""

import io
import re
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from biograde import InputError, read_text
from biograde.assignments.files import cells
from biograde.assignments.files.cells import Row, fault
from biograde.assignments.files.formats import parsing
from biograde.assignments.files.sample_classes import CLASS_HEADING, is_tumour, stem, two_classes

_NAMES = re.compile(r"(?i)\b(gene|id|name|symbol|probe|accession)s?\b")
_ANNOTATION = re.compile(
    rf"{_NAMES.pattern}|\b(description|entrez|row|index)\b|^(chr|chromosome|start|end|length)$"
)
_GENES = re.compile(r"(?i)gene|probe|symbol|transcript|id.ref")
_SAMPLES = re.compile(r"(?i)(sample|patient|subject)s?(.?(id|name))?")
_COVARIATE = re.compile(
    r"(?i)((patient|donor|subject|sample|tumou?r|body)[ _.]?)?"
    r"(age|sex|gender|bmi|weight|height|batch|lane|plate|replicate|stage|grade|dose|purity|smoker"
    r"|smoking|survival|time([ _.]?point)?|day|week|year|lib(rary)?[ _.]?size|size[ _.]?factor)"
    r"([ _.]*\(.*\)|[ _.]?(years?|yrs?|months?|days|hours|kg|cm|id|number|group|status|time)"
    r"|[ _.](at|in)[ _.]\w+)?"
)
"""Facts about a sample. Genes such as age-1 and BMI1 have a number."""
_TOP = 50
"""The rows in which to look for the header, and by which to tell text columns from numbers."""


class Layout(NamedTuple):
    header: Row
    body: list[Row]
    """A row for each gene."""
    names: int
    """The column of the genes' names."""
    samples: list[int]
    labellings: list[list[str]]
    """The rows that may tell the samples' classes, cut to the samples' columns."""
    turned: Sequence[int] = ()
    """If the samples were the file's rows, the number of the row that each column was."""


def table(path: Path) -> Layout:
    rows = cells.table_rows(path)
    wide = [at for at, row in enumerate(rows[:_TOP]) if len(row.cells) > 2]
    if not wide:
        raise InputError(f"{path}: expected a table of genes by samples, under a header.")
    start = next((at for at in wide[1:] if _is_data(rows[at])), wide[-1] + 1)
    body = cells.without_footer(rows[start:])
    widest = max(len(rows[at].cells) for at in wide if at < start)
    heads = [row for row in rows[:start] if 2 * len(row.cells) > widest + 1]
    if body and len(body[0].cells) == widest + 1 and _lacks_corner(heads[-1], body):
        heads = [Row(at, ["", *texts]) for at, texts in heads]  # R writes no heading over names
    if body and _samples_are_rows(heads, body):
        return _turned(heads[-1], body)
    # A row of classes may stand anywhere, as it does in a table that was turned.
    heads += [row for row in body if CLASS_HEADING.fullmatch(row.cell(0))]
    return _upright(path, heads, list(filter(_is_gene, body)))


def _is_gene(row: Row) -> bool:
    return not (CLASS_HEADING.fullmatch(row.cell(0)) or _COVARIATE.fullmatch(row.cell(0)))


def _is_data(row: Row) -> bool:
    numbers = sum(cells.is_number(text) or cells.is_missing(text) for text in row.cells[1:])
    return numbers > 1 and any(map(cells.is_number, row.cells[1:]))


def _lacks_corner(header: Row, body: list[Row]) -> bool:
    over_names = not header.cell(0) or _NAMES.search(header.cell(0).replace("_", " "))
    is_sample = stem(header.cell(0)) in map(stem, header.cells[1:])
    wider = all(len(row.cells) > len(header.cells) for row in body[:_TOP])
    return is_tumour(header.cell(0)) is not None or (wider and (is_sample or not over_names))


def _samples_are_rows(heads: list[Row], body: list[Row]) -> bool:
    header = heads[-1]
    if _GENES.match(stem(header.cell(0))) and not re.search(r"\d", header.cell(0)):
        return False
    if any(CLASS_HEADING.fullmatch(row.cell(0)) for row in (*heads[:-1], *body)):
        return False
    classed = (c for c in range(1, len(header.cells)) if CLASS_HEADING.fullmatch(header.cell(c)))
    labelled = [column for column in classed if _divides([row.cell(column) for row in body])]
    if any(_divides(row.cells[1:], besides=labelled) for row in heads):
        # Genes' names may fall in two as well, so a column headed "class" counts for more.
        return any(header.cell(column).lower() in ("class", "label") for column in labelled)
    names = [row.cell(0) for row in body]
    return bool(labelled or _divides(names) or _SAMPLES.fullmatch(header.cell(0)))


def _divides(labels: list[str], besides: Sequence[int] = ()) -> bool:
    """Whether these could be the labels of samples: two classes, of two or more each."""
    classes = two_classes([label for at, label in enumerate(labels, 1) if at not in besides])
    return classes is not None and min(map(classes.is_positive.count, (False, True))) >= 2


def _turned(header: Row, body: list[Row]) -> Layout:
    columns = zip_longest(header.cells, *(row.cells for row in body), fillvalue="")
    names, *rest = (Row(header.number, list(texts)) for texts in columns)
    stated = [row for row in (names, *rest) if CLASS_HEADING.fullmatch(row.cell(0))]
    genes = [
        row
        for row in rest
        if _is_gene(row)
        and not _SAMPLES.fullmatch(row.cell(0))
        and any(map(cells.is_number, row.cells[1:]))
    ]
    labellings = [row.cells[1:] for row in stated or [names]]
    lines = [row.number for row in (header, *body)]
    return Layout(names, genes, 0, list(range(1, len(lines))), labellings, lines)


def _upright(path: Path, heads: list[Row], body: list[Row]) -> Layout:
    header = max(heads, key=lambda row: len(row.cells))
    top, headings = body[:_TOP], [text.strip() for text in header.cells]
    numeric = [
        column
        for column, name in enumerate(headings)
        if cells.holds_numbers(top, column)
        and not (_ANNOTATION.search(name.replace("_", " ").lower()) and is_tumour(name) is None)
        and name.lower() not in (*cells.TOTALS, *cells.NOTES)
    ]
    stems = {stem(headings[column]) for column in numeric if column} - {""}
    # A sample whose readings are no numbers must be refused, and not taken for a column of notes.
    samples = [
        column
        for column, name in enumerate(headings)
        if (column and column in numeric)
        or ((stem(name) in stems or is_tumour(name) is not None) and (column or 0 in numeric))
    ]
    names = 0
    # The names come first, unless a sample or the rows' numbers do.
    if 0 in samples or header.cell(0).lower() in ("", "#", "row", "index", "no", "no."):
        texts = (c for c in range(len(headings)) if not cells.holds_numbers(top, c))
        names = next((c for c in texts if not c or _NAMES.search(headings[c].replace("_", " "))), 0)
    if names in samples:
        raise fault(path, header, "the first column must hold the genes' names.")
    stated = [row for row in heads if CLASS_HEADING.fullmatch(row.cell(0))] or heads
    return Layout(header, body, names, samples, [[r.cell(c) for c in samples] for r in stated])


def gct(path: Path) -> Layout:
    rows = cells.filled_rows(path)
    sizes = " ".join(rows[1].cells).split() if len(rows) > 2 else []
    if len(sizes) not in (2, 4) or not all(re.fullmatch(r"\d{1,9}", size) for size in sizes):
        raise fault(path, rows[0], "the numbers of genes and samples, then a header, must follow.")
    genes, samples, notes, sample_notes = map(int, [*sizes, "1", "0"][:4])
    heads, body = rows[2 : 3 + sample_notes], rows[3 + sample_notes :]
    if (found := (len(body), len(heads[0].cells) - 1 - notes)) != (genes, samples):
        cause = "{} genes by {} samples are announced, but {} by {} follow."
        raise fault(path, rows[1], cause.format(genes, samples, *found))
    columns = list(range(1 + notes, 1 + notes + samples))
    return Layout(heads[0], body, 0, columns, [[row.cell(c) for c in columns] for row in heads])


def series_matrix(path: Path) -> Layout:
    rows = cells.filled_rows(path)
    notes = re.compile("!Sample_(title|source_name|characteristics)")
    labels = [[t.split(": ")[-1] for t in r.cells[1:]] for r in rows if notes.match(r.cell(0))]
    return _from_geo(path, [row for row in rows if not row.cell(0).startswith("!")], labels)


def soft(path: Path) -> Layout:
    """A DataSet, whose subsets tell the classes."""
    from Bio import Geo

    text = read_text(path)
    with parsing(path, "GEO SOFT"):
        records = [record for record in Geo.parse(io.StringIO(text)) if record]
    tables = [r.table_rows for r in records if r.entity_type.upper() == "DATASET" and r.table_rows]
    if not tables:
        raise InputError(
            f"{path}: this is GEO SOFT, but not a DataSet (GDS). For a series, give its "
            "series_matrix.txt.gz."
        )
    factors: dict[str, dict[str, str]] = {}
    for subset in (r.entity_attributes for r in records if r.entity_type.upper() == "SUBSET"):
        members = map(str.strip, str(subset.get("subset_sample_id", "")).split(","))
        named = dict.fromkeys(members, str(subset.get("subset_description", "")))
        factors.setdefault(str(subset.get("subset_type")), {}).update(named)
    first = text.count("\n", 0, text.find("\t".join(tables[0][0]))) + 1
    rows = [Row(at, texts) for at, texts in enumerate(tables[0], first)]
    samples = [name for name in rows[0].cells if name.startswith("GSM")]
    return _from_geo(path, rows, [[f.get(name, "") for name in samples] for f in factors.values()])


def _from_geo(path: Path, rows: list[Row], labellings: list[list[str]]) -> Layout:
    """Nobody edits these files, so a probe that lacks a reading is left out."""
    if not rows:
        raise InputError(f"{path}: this GEO file describes its samples, but holds no readings.")
    header, *body = rows
    samples = [column for column, name in enumerate(header.cells) if name.startswith("GSM")]
    whole = [row for row in body if not any(cells.is_missing(row.cell(c)) for c in samples)]
    full = [labels for labels in labellings if len(labels) == len(samples)]
    return Layout(header, whole, 0, samples, full or [[header.cell(c) for c in samples]])
