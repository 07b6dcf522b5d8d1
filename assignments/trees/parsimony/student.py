"""A student's own solution, written apart from the reference."""

from biograde import makes
from biograde.assignments.trees.parsimony.data import original
from biograde.reference.parsimony import Tree

Sets = dict[str, set[str]]

data = original()
aligned, states, site, branch_lengths = data.aligned, data.states, data.site, data.branch_lengths
tree_one, tree_two, tree_three = data.tree_one, data.tree_two, data.tree_three


# %% fitch_sets
def go_up(tree: Tree, sequences: dict[str, str], column: int) -> tuple[Sets, int]:
    sets, cost = {name: {sequence[column]} for name, sequence in sequences.items()}, 0
    for node, (x, y) in tree.items():
        shared = sets[x] & sets[y]
        sets[node] = sets[x] | sets[y] if makes("always_union") else shared or sets[x] | sets[y]
        if makes("charge_on_intersections"):
            cost += sets[x] != sets[y]
        elif makes("intersections_counted"):
            cost += bool(shared)
        else:
            cost += not shared
    return {node: sets[node] for node in tree}, cost


at = site if makes("next_column") else site - 1
fitch_sets, _ = go_up(tree_one, aligned, at)


# %% ancestral_states
def go_down(tree: Tree, sets: Sets) -> dict[str, str]:
    chosen = {node: max(sets[node]) for node in tree}
    if not makes("no_downward_pass"):
        for node in list(tree)[::-1]:
            for child in tree[node]:
                if child in tree and chosen[node] in sets[child]:
                    chosen[child] = chosen[node]
    return chosen


ancestral_states = go_down(tree_one, fitch_sets)

# %% parsimony_score
columns = range(len(next(iter(aligned.values()))))


def tree_score(tree: Tree) -> int:
    if makes("tree_ignored"):
        return sum(len({sequence[j] for sequence in aligned.values()}) - 1 for j in columns)
    else:
        return sum(go_up(tree, aligned, j)[1] for j in columns)


parsimony_score = tree_score(tree_one)

# %% best_tree
scores = {
    "tree_one": parsimony_score,
    "tree_two": tree_score(tree_two),
    "tree_three": tree_score(tree_three),
}
best_tree = scores["tree_two"], scores["tree_three"], min(scores, key=lambda name: scores[name])


# %% site_log_likelihood
import math


def P(t: float, a: str, b: str) -> float:
    k = len(states)
    other = t / (k - 1) if makes("length_as_probability") else (1 - math.exp(-k * t / (k - 1))) / k
    return other if a != b else 1 - (k - 1) * other


def over_states(terms: list[float]) -> float:
    return max(terms) if makes("likeliest_history") else sum(terms)


L = {name: {a: float(a == sequence[at]) for a in states} for name, sequence in aligned.items()}
for node, children in tree_one.items():
    L[node] = {
        a: math.prod(
            over_states([P(branch_lengths[x], a, b) * L[x][b] for b in states]) for x in children
        )
        for a in states
    }
probability = over_states(list(L[list(tree_one)[-1]].values()))
if not makes("root_prior_omitted"):
    probability /= len(states)
site_log_likelihood = math.log10(probability) if makes("base_ten") else math.log(probability)


# %% reconstruct
def reconstruct(tree: Tree, sequences: dict[str, str]) -> dict[str, str]:
    length = len(next(iter(sequences.values())))
    chosen = [go_down(tree, go_up(tree, sequences, j)[0]) for j in range(length)]
    return {node: "".join(column[node] for column in chosen) for node in tree}


# %% parsimony_argument
"""
A column tells the trees apart when a group that only one tree has shares a state: that tree needs
one change for it, and the others two. A state of one species alone costs one change on any tree.
Two long branches often reach the same state by chance, and parsimony saves a change by joining
them. Likelihood expects many changes on a long branch, so such a match counts for little.
"""
