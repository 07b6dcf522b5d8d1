"""Which of two classes each sample is in, from its name, a row of labels or a CLS file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from biograde import InputError, read_text
from biograde.assignments.files.cells import Row, fault, quoted
from biograde.assignments.files.formats import plain_name

NORMAL_AND_TUMOUR = ("normal", "tumour")
CLASS_HEADING = re.compile(
    r"(?i)(sample )?(class(es)?|label|group|type|diagnosis|condition|status|phenotype|tissue"
    r"|disease( state)?|cancer|treatment|outcome|target):?"
)
_NORMAL = {"normal", "norm", "healthy", "control", "ctrl", "nontumour", "nontumor"}
_TUMOUR = {"tumour", "tumor", "cancer", "carcinoma", "adenocarcinoma", "malignant", "case"}
_NEARLY = {"not", "no", "free", "adjacent", "para", "peri", "pre"}
_BASELINE = re.compile(r"(?i)wt|wild.?type|untreated|mock|vehicle|benign|pre|before|negative")
_MAX_NAME = 60


class Classes(NamedTuple):
    names: tuple[str, str]
    """The negative class, then the positive."""
    is_positive: list[bool | None]
    """None for a sample that is left out."""


def is_tumour(name: str) -> bool | None:
    """None unless the name tells the class beyond doubt."""
    words = {word.lower().removesuffix("s") for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", name)}
    normal, tumour = bool(words & _NORMAL), bool(words & _TUMOUR)
    if "non" in words:
        return False if tumour else None
    if words & _NEARLY:
        return False if normal and "adjacent" in words else None
    if not normal and not tumour and "cell" not in words:
        normal, tumour = "n" in words, "t" in words
    return tumour if normal != tumour else None


def stem(name: str) -> str:
    """A sample's name without its numbers and punctuation."""
    return " ".join(re.findall(r"[^\W\d_]+", name))


def two_classes(labels: Sequence[str], order: Sequence[str] = ()) -> Classes | None:
    """The labels' classes, if they tell just two. `order` holds their names, negative first."""
    tumours = [is_tumour(label) for label in labels]
    if set(tumours) == {False, True}:
        return Classes(NORMAL_AND_TUMOUR, tumours)
    for names in _readings(labels):
        spellings = {name.casefold(): name for name in reversed(names)}
        if len(spellings) == 2 and all(spellings):
            negative, positive = sorted(spellings.values(), key=lambda name: _rank(name, order))
            is_positive = [name.casefold() == positive.casefold() for name in names]
            return Classes((_tidy(negative), _tidy(positive)), list(is_positive))
    return None


def _readings(labels: Sequence[str]) -> Iterator[list[str]]:
    """What may name the class: the whole label, all its words, or the first word that varies."""
    yield [label.strip() for label in labels]
    words = [stem(label).split() for label in labels]
    shared = set.intersection(*map(set, words)) if words else set()
    own = [[word for word in each if word not in shared] for each in words]
    yield list(map(" ".join, own))
    yield list(map(" ".join, words))
    yield ["".join(each[:1]) for each in own]
    yield [re.split(r"[\s_.-]", label.strip())[0] for label in labels]


def _rank(name: str, order: Sequence[str]) -> tuple[int, int, str]:
    meaning = False if _BASELINE.fullmatch(name) else is_tumour(name)
    place = order.index(name) if name in order else 0
    return {False: 0, None: 1, True: 2}[meaning], place, name.casefold()


def _tidy(name: str) -> str:
    """The name goes into prompts and into students' answers."""
    return " ".join(re.findall(r"[\w+./-]+", name))[:_MAX_NAME]


def agreed_classes(path: Path, header: Row, labellings: Iterable[Sequence[str]]) -> Classes:
    """The one way to divide the samples in two that the file's rows of labels give."""
    labellings = list(labellings)
    found = [classes for labels in labellings if (classes := two_classes(labels))]
    splits = {tuple(is_it == each.is_positive[0] for is_it in each.is_positive) for each in found}
    if len(splits) == 1:
        return min(found, key=lambda each: each.names != NORMAL_AND_TUMOUR)
    remedy = f"give each sample's class in {plain_name(path).stem}.cls beside this file."
    if found:
        choices = "; ".join(" or ".join(each.names) for each in found[:4])
        raise fault(path, header, f"the samples divide in several ways ({choices}). So {remedy}")
    seen = list(dict.fromkeys(stem(label) or label for label in labellings[0]))
    listed = ", ".join(map(quoted, seen[:4])) + ", …" * (len(seen) > 4)
    raise fault(
        path,
        header,
        f"the samples must fall into two classes, but their names give {len(seen)}: {listed}. "
        f"Name them as in 'ALL 1' and 'AML 2', add a row headed 'class', or {remedy}",
    )


def cls_beside(data: Path, samples: int) -> Classes | None:
    """From the CLS file of the same name, if there is one."""
    beside = (plain_name(data).with_suffix(suffix) for suffix in (".cls", ".CLS"))
    path = next((path for path in beside if path.is_file()), None)
    if path is None:
        return None
    lines = enumerate(read_text(path).split("\n"), 1)
    rows = [Row(at, words) for at, line in lines if (words := line.replace("#", " ").split())]
    if len(rows) < 3:
        raise InputError(f"{path}: expected the counts, '# normal tumour' and each sample's label.")
    names, labels = rows[1].cells, [label for row in rows[2:] for label in row.cells]
    if len(labels) != samples:
        raise fault(path, rows[2], f"{len(labels)} labels, but {data.name} has {samples} samples.")
    kept = [label for label in labels if label != "-"]
    used = list(dict.fromkeys(kept))
    if not set(used) <= set(names) and None in map(is_tumour, used):
        if len(used) != len(names):
            raise fault(path, rows[2], f"{len(used)} different labels for {len(names)} classes.")
        if all(map(str.isdecimal, used)) and used != sorted(used):
            # GenePattern gives the first name to label 0, and GSEA to the label that comes first.
            cause = f"the labels start with {used[0]}, and programs differ on which class that is."
            raise fault(path, rows[2], f"{cause} Write the classes' names in place of the numbers.")
        kept = [names[used.index(label)] for label in kept]
    classes = two_classes(kept, names)
    if classes is None or (len(used) > 2 and classes.names != NORMAL_AND_TUMOUR):
        cause = f"{len(used)} classes, but two are needed. Label the samples to leave out with '-'."
        raise fault(path, rows[2], cause)
    verdicts = iter(classes.is_positive)
    return Classes(classes.names, [None if label == "-" else next(verdicts) for label in labels])
