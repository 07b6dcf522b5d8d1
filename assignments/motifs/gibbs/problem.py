"""Find a motif by Gibbs sampling: one step with a given random number, then the whole sampler."""

from collections.abc import Callable

import numpy as np

from biograde import Number, Problem, Vector
from biograde.assignments.motifs.data import Rows, as_array, base_rows
from biograde.assignments.motifs.gibbs.data import (
    EDGES,
    EXAMPLE,
    Search,
    draw,
    draw_case,
    original,
    read,
    sample,
)
from biograde.reference.gibbs import STANDARD, Rules, Sampler
from biograde.reference.motifs import Floats

problem = Problem(
    "gibbs",
    draw,
    title="A motif by Gibbs sampling",
    intro=r"""
    Genes that are switched on together often share a binding site for one protein. Where is it?
    Each of the $N = {{ promoters | length }}$ `promoters` holds one site of `site_width`
    $w = {{ site_width }}$ bases, on the given strand, but the sites differ from one another. If you
    knew where they were, you could describe the motif; if you knew the motif, you could find them.

    A *Gibbs sampler* breaks that circle. It begins with a guess at every site. In each *step* it
    holds one sequence out, learns the motif from the sites in the others, and draws a new site for
    that sequence at random, favouring those that fit. Once a few true sites meet by chance, they
    pull in the rest.

    A *window* is $w$ bases in a row, and its *start* is the position of the first. Positions and
    sequences count from 1. Outside the sites, base $c$ has the probability $b(c)$ in
    `promoter_background`. The present guess is `current_starts`, with one start for each sequence.
    {% if "N" in promoters | join %}
    The letter N is a masked base. A window that holds one cannot be a site, and has the weight 0.
    {% endif %}
    """,
    original=original,
    read=read,
    sample=sample,
    credit="The method is that of Lawrence and colleagues (1993).",
)


@problem.part(
    base_rows(Number(places=3), lambda search: search.site_width), points=1, title="The profile"
)
def held_out_profile(search: Search, *, rules: Rules = STANDARD) -> Floats:
    r"""Hold out sequence {{ held_out }}, which is `promoters[held_out - 1]`. Let $n_j(c)$ be how
    many of the current sites in the *other* sequences have base $c$ at position $j$. So that no
    base is ruled out, add `site_pseudocount` $a = {{ "%g" | format(site_pseudocount) }}$ to every
    count, and then scale each position to add up to 1. Find this *profile*, $f_j(c)$."""
    return search.profile(rules)


@problem.part(
    Vector(Number(figures=3), size=lambda s: len(s.promoters[s.row]) - s.site_width + 1),
    points=2,
    follows=held_out_profile,
    title="The weight of each window",
)
def sampling_weights(search: Search, profile: Rows, *, rules: Rules = STANDARD) -> Floats:
    r"""A window $c_1 \dots c_w$ is likelier under the profile than under the background by the
    ratio $$R = \prod_j \frac{f_j(c_j)}{b(c_j)}.$$
    Find $R$ for every window of the held-out sequence, from the first start to the last, and divide
    by their sum. What are these *weights*?"""
    return search.sampler(rules).weights(as_array(profile), search.row)


@problem.part(Number(), points=1, follows=sampling_weights, title="One draw")
def sampled_start(
    search: Search, weights: list[float], *, rules: Rules = STANDARD, first: int = 1
) -> int:
    """To draw a start, take a random number $u$ from 0 to 1, add the weights up from the left, and
    stop at the first start where the total exceeds $u$. Which start does `random_number`
    $u = {{ random_number }}$ draw?"""
    return rules.chosen(np.array(weights), search.random_number) - 1 + first


@problem.part(Number(places=2), points=1, title="The score of a guess")
def current_score(
    search: Search, *, rules: Rules = STANDARD, unit: Callable[[float], float] = float
) -> float:
    r"""To compare guesses, make the profile of *all* $N$ sites, with the same pseudocount, and add
    up $\log_2 R$ over those $N$ sites. This *score*, in bits, is high when the sites are like one
    another and unlike the background. What is the score of `current_starts`, as they were given?"""
    return unit(search.sampler(rules).score(search.current_starts))


@problem.function(
    Vector(Number(), size=lambda case: len(case.numbers), partial=False),
    points=4,
    title="Steps as a function",
    cases=draw_case,
    edges=EDGES,
    example=EXAMPLE,
)
def gibbs_steps(
    sequences: list[str],
    starts: list[int],
    width: int,
    background: dict[str, float],
    pseudocount: float,
    numbers: list[float],
    *,
    rules: Rules = STANDARD,
    first: int = 1,
) -> list[int]:
    """From the guess `starts`, take one step for each of the random `numbers`. Hold out the first
    sequence, then the second, and so on, going back to the first after the last. Each new site
    replaces the old one at once, so the next step learns from it. Return the start that each step
    drew, counting from 1. The sequences may differ in length, and the pseudocount is above 0."""
    sampler = Sampler(sequences, width, background, pseudocount, rules)
    return [start - 1 + first for start in sampler.steps(starts, numbers)]


@problem.part(
    Vector(Number(), size=lambda search: len(search.promoters), partial=False),
    points=4,
    title="Find the motif",
)
def motif_starts(search: Search, *, first: int = 1) -> list[int]:
    """Now run the sampler on `promoters`, with random numbers of your own, and give one start for
    each sequence. Any starts are right whose score is at least `target_score`,
    {{ "%g" | format(target_score) }} bits.

    Begin with random starts, and look at the score after each *round* of $N$ steps. A run can get
    stuck, so begin afresh after {{ data.run_length }} rounds, and stop as soon as you reach the
    target. Seed your generator, as in `random.seed(1)`, so that the notebook does the same when it
    is graded. If your search takes more than a few seconds, comment its call out, and type in the
    starts that it found."""
    return [start - 1 + first for start in search.sampler().polished(search.best[1])]


problem.written(
    "sampling_argument",
    """Why does the sampler draw a window at random, instead of taking the likeliest? What would go
    wrong if the held-out sequence's own site were left in the profile? Some runs settle on sites
    that all lie a base or two to one side of the best ones: why is that so hard to escape?""",
    points=2,
    title="Why draw at random?",
    rubric={
        "Says that taking the likeliest stops at a local optimum, which a draw can leave": 0.5,
        "Explains that a site left in the profile favours itself, and so seldom moves": 0.5,
        "Explains that shifted sites still agree, so moving any one alone lowers the score": 1,
    },
)
