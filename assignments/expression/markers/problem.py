"""The prompts and their solutions."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from biograde import Choice, Number, Problem, Set, Vector
from biograde.assignments._credits import PROBLEM_SET_3
from biograde.assignments.expression.data import (
    EDGE_CASES,
    EXAMPLE,
    PANEL,
    Chip,
    draw,
    draw_readings,
    original,
    read,
    sample,
)
from biograde.assignments.expression.markers import held_out
from biograde.assignments.files.sample_classes import NORMAL_AND_TUMOUR
from biograde.reference import markers
from biograde.reference.markers import Groups, PerGene

Scores = dict[str, float]
Scoring = Callable[[Groups], PerGene]


def spellings(classes: tuple[str, str]) -> dict[str, str]:
    """Other ways to write the negative class and the positive one."""
    negative = ["normal", "healthy", "n", "false", "0", "0.0", "-1", "-1.0"]
    positive = ["tumour", "tumor", "carcinoma", "cancer", "t", "true", "1", "1.0"]
    return dict.fromkeys(negative, classes[0]) | dict.fromkeys(positive, classes[1])


problem = Problem(
    "markers",
    draw,
    title="Marker genes",
    intro="""
    A gene chip measured the mRNA of each of `genes` (the rows of `expression`) in tissue samples
    (the columns). {% if data.renamed %}There are two classes, and **{{ class_names[1] }} is the
    positive one**: `is_tumour` is true for its samples, and false for those of
    {{ class_names[0] }}. Wherever a question says "tumour", read {{ class_names[1] }}, and for
    "normal" read {{ class_names[0] }}.{% else %}`is_tumour` says which samples are tumours, the
    positive class; the rest are normal.{% endif %} Readings can
    be negative, since a background is subtracted. `new_samples` holds the same genes for further,
    simulated samples whose class you are not told. They are biopsies, which mix the two tissues.
    """,
    original=original,
    read=read,
    sample=sample,
    credit=f"{PROBLEM_SET_3} The problem and the renal carcinoma data are due to Pablo Tamayo.",
)


@problem.part(
    Vector(Number(places=3), labels=lambda chip: chip.genes), points=3, title="Score every gene"
)
def marker_scores(chip: Chip, *, score: Scoring = markers.signal_to_noise) -> PerGene:
    r"""A good marker differs between the classes by much more than it varies within them. Find
    each gene's signal-to-noise score
    $$S = \frac{\bar{x}_\text{tumour} - \bar{x}_\text{normal}}{s_\text{tumour} + s_\text{normal}},$$
    where $\bar{x}$ is the mean of a class and $s$ its sample standard deviation, which divides by
    $n - 1$.{% if not (data.groups.normal_sd + data.groups.tumour_sd).all() %} Where the denominator
    is 0, use the smallest positive denominator of any gene.{% endif %}"""
    return score(chip.groups)


def as_array(scores: Scores) -> PerGene:
    return np.array(list(scores.values()))


@problem.part(
    Set(lambda chip: chip.genes, size=PANEL, partial=False),
    points=2,
    follows=marker_scores,
    title="The top three",
)
def top_markers(chip: Chip, scores: Scores) -> set[str]:
    """Which three genes are the best markers by this score? A gene that is low in tumours is as
    useful as one that is high."""
    return chip.best(np.abs(as_array(scores)))


def elected(chip: Chip, cast: markers.Table) -> list[str]:
    return chip.named(cast.sum(axis=0) > 0)


@problem.part(
    Vector(
        Choice(lambda chip: chip.class_names, lambda chip: spellings(chip.class_names)),  # type: ignore[arg-type]
        size=lambda chip: chip.new_samples.shape[1],
        partial=False,
    ),
    points=2,
    follows=(marker_scores, top_markers),
    title="Classify by weighted voting",
)
def sample_classes(chip: Chip, scores: Scores, panel: set[str]) -> list[str]:
    r"""Let your three markers vote on each column of `new_samples`. A gene with reading $x$ casts
    the vote $S\,(x - m)$, where $m$ is midway between its two class means. A sample's class is
    {{ data.class_names[1] }} if its votes add up to more than 0, and otherwise
    {{ data.class_names[0] }}. Classify the samples, in order."""
    return elected(chip, chip.votes(as_array(scores), panel))


@problem.function(
    Vector(Number(places=3), size=lambda case: len(case.expression)),
    points=3,
    title="The score as a function",
    cases=draw_readings,
    edges=EDGE_CASES,
    example=EXAMPLE,
)
def signal_to_noise(
    expression: markers.Table,
    is_tumour: NDArray[np.bool_],
    *,
    score: Scoring = markers.signal_to_noise,
) -> PerGene:
    """Given an array of up to 30 genes by any number of samples, and a boolean array that marks the
    tumours, return every gene's score, in order and right to three decimals: the tumours' mean less
    the normal mean, over the sum of the two sample standard deviations. The classes may be mixed
    and of unequal size. Each has at least two samples, and no denominator is 0."""
    return score(markers.summarise(expression, is_tumour))


@problem.function(
    Vector(
        Choice(NORMAL_AND_TUMOUR, spellings(NORMAL_AND_TUMOUR)),
        size=lambda case: case.new_samples.shape[1],
    ),
    points=3,
    title="A classifier of your own",
    hidden=6,
    cases=held_out.draw_cohort,
    example=held_out.EXAMPLE,
)
def classify(
    expression: markers.Table, is_tumour: NDArray[np.bool_], new_samples: markers.Table
) -> list[str]:
    """How would you classify new samples? Design a classifier of any kind. It learns from
    `expression` and `is_tumour`, and returns for each column of `new_samples` True for a tumour and
    False otherwise. The words "tumour" and "normal" will also do{% if data.renamed %}, but not the
    names of your own classes{% endif %}.

    It is scored on simulated chips of 30 genes, each with 60 labelled samples in any order and 60
    new ones of pure tissue. A few genes are markers, up or down, and they differ from chip to chip.
    A chip earns its full share if at least 85% of its new samples are right, and nothing at 75% or
    less."""
    cast = markers.panel_votes(markers.summarise(expression, is_tumour), new_samples, PANEL)
    return [NORMAL_AND_TUMOUR[total > 0] for total in cast.sum(axis=0).tolist()]


classify.scores(held_out.share_earned)

problem.written(
    "classifier_rationale",
    """Justify your classifier. How does it decide, and why does that suit a few samples of many
    genes? How would you estimate its error from the labelled samples alone?""",
    points=2,
    title="Justify your design",
    rubric={
        "Describes the rule that the code follows, and what it learns from the labels": 0.5,
        "Argues from the data, such as noisy genes, unequal scales or overfitting": 0.75,
        "Tests on samples that were left out of all training, the choice of genes included": 0.75,
    },
)
problem.written(
    "assay_rationale",
    """A clinic can afford to test three genes. Which would you choose, and why? You need not keep
    to the score. Say what you would check before trusting the test on patients.""",
    points=2,
    title="Design an assay",
    rubric={
        "Names three genes and argues from how well they separate the classes": 1,
        "Weighs a practical matter, such as signal strength, redundancy or direction": 0.5,
        "Asks for new samples, since genes picked from many can separate a few by chance": 0.5,
    },
)
