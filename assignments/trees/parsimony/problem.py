"""Judge trees by the changes that they need, and then by the probability that they give."""

import math
from collections.abc import Callable

from biograde import Choice, Dict, Letters, Number, Problem, Record, Set, Vector, require
from biograde.assignments.trees.parsimony.data import (
    EDGES,
    EXAMPLE,
    TREES,
    Characters,
    as_sequences,
    draw,
    draw_case,
    original,
)
from biograde.assignments.trees.parsimony.reading import read, sample
from biograde.reference import parsimony, pruning
from biograde.reference.parsimony import Join, Nodes, Tree, fitch

problem = Problem(
    "parsimony",
    draw,
    title="Parsimony and likelihood",
    intro="""
    How are these species related, and what were their ancestors like? `aligned` holds the same
    stretch of sequence from each. Changes are rare, so *parsimony* prefers the history that needs
    the fewest. A *change* is a branch whose two ends differ in a column, and each costs 1.

    `tree_one` is one proposal. It maps each *ancestor*, or inner node, to its two children; a name
    that is not a key is a leaf. Children are listed before their parent, so the root is last. A
    node's *state* in a column is one of the letters in `states`. Columns count from 1, and you
    will begin with column `site`, which is {{ site }}: `aligned[name][site - 1]`.
    {% if data.has_doubt %}
    At a leaf, an IUPAC ambiguity code stands for the set of its states, and a gap or any other
    letter for the set of all states. Such a leaf agrees with any state in its set.
    {% endif %}
    {% if data.sketch %}

    Here is `tree_one`, with its root on the left and that column at its leaves:

    ```text
    {{ data.sketch }}
    ```
    {% endif %}
    """,
    original=original,
    read=read,
    sample=sample,
    credit="The methods are those of Fitch (1971) and Felsenstein (1981).",
)
SCORERS = ["Bio.Phylo.TreeConstruction.ParsimonyScorer.get_score"]
Descent = Callable[[Tree, Nodes], Nodes]


def at_each_ancestor(entry: Set | Choice) -> Vector:
    return Vector(entry, labels=lambda data: data.ancestors, partial=False)


@problem.part(at_each_ancestor(Set(lambda data: list(data.states))), points=1.5, title="Upwards")
def fitch_sets(data: Characters, *, join: Join = fitch) -> dict[str, set[str]]:
    """Fitch's method first gives each node a set of states, from the leaves up. A leaf's set holds
    its own state. If the sets of an ancestor's two children overlap, it gets their intersection.
    If not, it gets their union, and that costs one change. Find each ancestor's set in column
    {{ site }} on `tree_one`, as in `{"{{ data.ancestors[0] }}": {"A", "C"}, ...}`."""
    sets, _ = parsimony.upward(data.tree_one, data.column, join)
    return {node: set(letters) for node, letters in data.spelled(sets).items()}


@problem.part(
    at_each_ancestor(Choice(lambda data: list(data.states))),
    points=1.5,
    follows=fitch_sets,
    title="Downwards",
)
def ancestral_states(
    data: Characters, sets: dict[str, set[str]], *, descend: Descent = parsimony.downward
) -> dict[str, str]:
    """Now go down from the root, which takes any state in its set. Every other ancestor keeps its
    parent's state if that is in its own set, and otherwise takes any member. Give one state for
    each ancestor in that column. Any choice that needs the fewest changes is right."""
    return data.spelled(descend(data.tree_one, data.encoded(sets)))


@problem.part(Number(), points=2, title="The parsimony score", without=SCORERS)
def parsimony_score(data: Characters, *, join: Join = fitch) -> int:
    """Each column is treated on its own. A tree's *score* is the fewest changes that it needs,
    added up over all the columns. What is the score of `tree_one`?"""
    return data.score(data.tree_one, join)


@problem.part(
    Record({"score_two": Number(), "score_three": Number(), "best": Choice(TREES)}, partial=False),
    points=2,
    follows=parsimony_score,
    title="The best of three trees",
    without=SCORERS,
)
def best_tree(data: Characters, score: int, *, join: Join = fitch) -> tuple[int, int, str]:
    """`tree_two` and `tree_three` each differ from `tree_one` around one inner branch. Score both,
    and name the most parsimonious of all three. If trees tie, name any of them."""
    scores = [score, data.score(data.tree_two, join), data.score(data.tree_three, join)]
    return scores[1], scores[2], TREES[scores.index(min(scores))]


@problem.part(Number(places=3), points=3, title="The likelihood of a column")
def site_log_likelihood(data: Characters, *, rules: pruning.Rules = pruning.STANDARD) -> float:
    r"""{% set k = states | length %}Parsimony counts one history, and ignores that a long branch
    has more time to change. The *likelihood* adds up the probabilities of all histories.
    `branch_lengths[v]` is the length $t_v$ of the branch above node $v$ in `tree_one`. In the
    Jukes-Cantor model, a branch that begins in state $a$ ends in one particular other state $b$
    with probability
    $$P_t(a, b) = \frac{1 - e^{-{{ k }} t / {{ k - 1 }} } }{ {{ k }} },$$
    and in $a$ with what is left: $P_t(a, a) = 1 - {{ k - 1 }} P_t(a, b)$.

    Felsenstein's *pruning* finds $L_v(a)$, the probability of the leaves below $v$ if $v$ is in
    state $a$. At a leaf it is 1 for the leaf's own state and 0 for the others. At an ancestor with
    the children $x$ and $y$,
    $$L_v(a) = \left( \sum_b P_{t_x}(a, b) L_x(b) \right)
    \left( \sum_b P_{t_y}(a, b) L_y(b) \right).$$
    The root is equally likely to be in each state. What is the natural logarithm of the probability
    of column {{ site }} on `tree_one`?"""
    found = pruning.log_likelihood(data.tree_one, data.branch_lengths, data.possible, rules)
    require(found > -math.inf, "a site with no change along branches of length 0")
    return found


@problem.function(
    Dict(Letters("ACGT"), partial=False),
    points=4,
    title="Ancestors as a function",
    cases=draw_case,
    edges=EDGES,
    example=EXAMPLE,
)
def reconstruct(
    tree: Tree,
    sequences: dict[str, str],
    *,
    join: Join = fitch,
    descend: Descent = parsimony.downward,
) -> dict[str, str]:
    """Given a tree like `tree_one`, with up to 20 leaves, and a dict of their aligned DNA without
    gaps, return a dict with a whole sequence for each ancestor. Any sequences are right that need
    the fewest changes on that tree."""
    sets, _ = parsimony.upward(tree, parsimony.encode(sequences), join)
    return as_sequences(descend(tree, sets))


problem.written(
    "parsimony_argument",
    """Find a column that needs more changes on one of the three trees than on another, and say why.
    Can a column in which only one species differs favour any tree? Then suppose that two species
    that are not close relatives both sit on very long branches. How can that mislead parsimony,
    and why is likelihood misled less?""",
    points=2,
    title="When parsimony misleads",
    rubric={
        "Names a column that tells the trees apart, and the group that shares a state": 0.5,
        "Says that a state of one species alone costs one change on every tree": 0.5,
        "Explains that long branches reach the same state by chance, and so are grouped": 0.5,
        "Says that likelihood expects more changes on a long branch": 0.5,
    },
)
