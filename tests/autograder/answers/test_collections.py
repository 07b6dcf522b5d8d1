"""Dicts, sets, records, text and graphs: a harmless rewrite loses nothing, and any damage does."""

import itertools
import random
from collections import Counter, defaultdict, namedtuple

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from Bio.Align import PairwiseAligner
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from hypothesis import given
from hypothesis import strategies as st
from support.answers import credit, differences, read, seeded, short_of_full

from biograde import Dict, Graph, Letters, Number, Positions, Record, Set, Text, Vector, YesNo
from biograde.autograder.answers.kind import Unreadable
from biograde.autograder.answers.plain import to_plain
from biograde.autograder.answers.printed import from_printed

seeds = given(st.integers(0, 10**6))
EVERY_3MER = ["".join(word) for word in itertools.product("ACGT", repeat=3)]
COUNTS = Dict(Number())
ALIGNMENT = Record({"score": Number(), "top": Letters("ACGT-"), "bottom": Letters("ACGT-")})


def words(seed, k=3):
    read = "".join(random.Random(seed).choices("ACGT", k=30)) + "ACGACGACG"
    return [read[i : i + k] for i in range(len(read) - k + 1)]


@seeded
@seeds
def test_dicts(seed):
    counts = Counter(words(seed))
    table = pd.DataFrame(counts.items(), columns=["kmer", "n"])
    right = [
        *(
            dict(sorted(counts.items())),
            counts.most_common(),
            counts.items(),
            defaultdict(int, counts),
        ),
        *(zip(counts, counts.values(), strict=True), pd.Series(words(seed)).value_counts()),
        *(table, table.sort_values("n"), table[["n", "kmer"]], table.set_index("kmer")),
        {Seq(kmer.lower()): np.float64(n) for kmer, n in counts.items()},
        {kmer: counts[kmer] for kmer in EVERY_3MER},
        *(from_printed(repr(counts)), COUNTS.show(counts)),
    ]
    assert short_of_full(COUNTS, right, counts) == []
    for kmer in counts:
        others = {key: n for key, n in counts.items() if key != kmer}
        for damaged in (others, others | {kmer: 99}, others | {"NNN": counts[kmer]}):
            assert credit(COUNTS, damaged, counts) < 1
    worthless = [
        *(dict.fromkeys(EVERY_3MER, 1), dict.fromkeys(counts, 1), list(counts.values()), {}),
        {f"x{kmer}": n for kmer, n in counts.items()},
        {kmer: 1 + n % 2 for n, kmer in enumerate(EVERY_3MER)},
    ]
    assert [credit(COUNTS, answer, counts) for answer in worthless] == [0] * len(worthless)


def test_keys_of_other_types_and_values_that_are_containers():
    assert credit(COUNTS, {(0, 1): 5, (np.int64(2), 3.0): 6}, {(2, 3): 6, (0, 1): 5}) == 1
    assert credit(COUNTS, {"(0, 1)": 5}, {(0, 1): 5}) == credit(COUNTS, [(7, 1)], {7: 1}) == 1
    assert credit(COUNTS, {"a": 2, "A": 1}, {"a": 1, "A": 2}) == 0
    assert credit(COUNTS, {"ac": 1, "AC": 1}, {"AC": 1, "GG": 2}) == 0
    fitch, sets = Dict(Set("ACGT")), {"n1": {"A", "C"}, "n2": {"G"}}
    assert short_of_full(fitch, [{"n2": "G", "n1": "CA"}, sets.items()], sets) == []
    assert credit(fitch, dict.fromkeys(sets, "ACGT"), sets) == 0
    assert credit(Dict(Vector(Number())), {"AC": [1, 5]}, {"AC": (1, 5)}) == 1
    listed = [{"A", "C"}, {"G", "T"}, {"C", "T"}]
    assert read(Vector(Set("ACGT"), size=3), listed) == listed
    with pytest.raises(Unreadable, match="two different entries for AC"):
        COUNTS.read([["AC", 1], ["AC", 2]])


def test_feedback_names_what_is_wrong_and_never_what_is_missing():
    right = dict(zip(EVERY_3MER, range(1, 65), strict=True))
    wrong = dict(list(right.items())[2:]) | dict.fromkeys(EVERY_3MER[10:30], 0) | {"NNN": 1}
    assert differences(COUNTS, wrong, right) == (
        "Keys missing: 2 of 64. Keys that do not belong: NNN. "
        "Keys with a wrong value: AGG, AGT, ATA, ATC, ATG and 15 more."
    )


@seeded
@seeds
@pytest.mark.parametrize("kind", [Set(), Set(of=Text()), Set(EVERY_3MER)])
def test_sets_of_text(kind, seed):
    found = sorted(set(words(seed)))
    right = [words(seed), np.array(found), map(str.lower, found), Counter(found).keys()]
    right += [" ".join(found), pd.Series(found), pd.Series({w: w in found for w in EVERY_3MER})]
    assert short_of_full(kind, right, found) == []
    stranger = next(word for word in EVERY_3MER if word not in found)
    assert 0.8 < credit(kind, found[1:], found) < 1
    assert 0.8 < credit(kind, [*found, stranger], found) < 1
    assert credit(kind, EVERY_3MER, found) == credit(kind, [], found) == 0


@pytest.mark.parametrize("count", [0, 1, 2, 15])
def test_discoveries(count):
    genes = [f"g{n}" for n in range(20)]
    kind, table = Set(genes), pd.DataFrame({"gene": genes, "p": np.arange(20) / 20})
    chosen = table[table.p < count / 20]
    right = [chosen, chosen[::-1], chosen.gene, chosen[["gene"]], chosen.set_index("gene")]
    assert short_of_full(kind, right, genes[:count]) == []
    assert credit(kind, genes, genes[:count]) == 0


def test_sets_of_numbers_pairs_and_sets():
    assert credit(Set(), "3, 1.0, -2", {1, 3, -2}) == 1
    assert credit(Set(), ["0101"], ["101"]) == credit(Positions(), range(30), range(5, 15)) == 0
    pairs = Set(of=Vector(Number(), size=2))
    assert credit(pairs, np.array([[2, 7], [1, 9]]), {(1, 9), (2, 7)}) == 1
    assert credit(pairs, [(1, 9)], {(1, 9), (2, 7)}) == 0.5
    assert pairs.show(read(pairs, [(10, 19), (2, 7)])) == "{(2, 7), (10, 19)}"
    clusters = Set(of=Set("ABCD"))
    assert credit(clusters, [["D", "C"], ["B", "A"]], ["AB", "CD"]) == 1
    assert credit(clusters, [["A", "C"], ["B", "D"]], ["AB", "CD"]) == 0
    with pytest.raises(TypeError, match="any_order"):
        Set(of=Number(places=2))


def test_text():
    right = ["abba$aa\n", "ABBA $AA", list("abba$aa"), Seq("abba$aa"), SeqRecord(Seq("abba$aa"))]
    for kind in (Text(), Letters("ab$"), Letters("AB$")):
        assert short_of_full(kind, right, "abba$aa") == []
        assert not any(credit(kind, wrong, "abba$aa") for wrong in ("abbaa$a", "", None, [1], 1.5))
    assert credit(Text(verbatim=True), "Ab", "ab") == credit(Letters("aA"), "Aa", "aa") == 0
    for brackets in ("((...))..", ".......", "(((...)))", "(...)(...)"):
        assert credit(Letters("()."), from_printed(brackets), brackets) == 1
    assert "character 501" in differences(Text(), "A" * 500 + "C" * 500, "A" * 1000)


def test_records():
    truth = 1, "AC-T", "ACGT"
    alignment = PairwiseAligner(mismatch_score=-1, gap_score=-2).align("ACT", "ACGT")[0]
    named = {"bottom": "acgt", "score": 1.0, "top": "AC-T"}
    right = [list(truth), named, named.items(), pd.Series(named), (1, truth[1:]), iter(truth)]
    right += [namedtuple("R", "s a b")(*truth), (alignment.score, alignment), ALIGNMENT.show(truth)]
    assert short_of_full(ALIGNMENT, right, truth) == []
    assert read(ALIGNMENT, named).top == "AC-T"
    assert credit(ALIGNMENT, (2, *truth[1:]), truth) == pytest.approx(2 / 3)
    assert differences(ALIGNMENT, (2, *truth[1:]), truth) == "Its score is wrong."
    assert "bottom" in ALIGNMENT.flaw(read(ALIGNMENT, (1, "AC-T", None)))
    assert not any(credit(ALIGNMENT, wrong, truth) for wrong in (1, truth[:2], (*truth, 1), "x"))
    test = Record({"p": Number(places=2), "significant": YesNo()})
    assert credit(test, (0.9, True), (0.01, True)) == 0
    assert test.with_precision(places=4).fields["p"] == Number(places=4)
    merges = [(0.5, True), (0.25, False)]
    assert credit(Vector(test, any_order=True), merges[::-1], merges) == 1


@seeded
@seeds
def test_de_bruijn_graphs(seed):
    kind, edges = Graph(repeats=True), [(word[:-1], word[1:]) for word in words(seed)]
    graph, counts, after = nx.MultiDiGraph(edges), Counter(edges), defaultdict(list)
    for start, end in edges:
        after[start].append(end)
    table = pd.DataFrame(edges, columns=["from", "to"])
    right = [
        *(edges[::-1], np.array(edges), after, after | {"NN": []}, after.items(), counts),
        *(
            graph,
            graph.edges,
            graph.edges(),
            graph.edges(data=True),
            graph.adj,
            counts.most_common(),
        ),
        *({node: Counter(ends) for node, ends in after.items()}, nx.to_pandas_adjacency(graph)),
        *(table, table.sort_values("to"), table[["to", "from"]], nx.to_pandas_edgelist(graph)),
        [(*edge, n) for edge, n in counts.items()],
        [(start.lower(), end.lower()) for start, end in edges],
        [f"{start} -> {end}" for start, end in edges],
        kind.show(read(kind, edges)),
    ]
    assert short_of_full(kind, right, edges) == []
    damaged = [set(edges), nx.DiGraph(edges), edges[1:], edges + edges[:1], graph.reverse()]
    assert all(credit(kind, answer, edges) < 1 for answer in [*damaged, nx.MultiGraph(edges)])
    assert credit(Graph(), edges, set(edges)) == 1
    assert credit(kind, itertools.product(graph, repeat=2), edges) == 0


@seeded
@seeds
def test_undirected_and_weighted_graphs(seed):
    rng, graph = random.Random(seed), nx.gnm_random_graph(7, 8 + seed % 10, seed)
    for edge in graph.edges:
        graph.edges[edge]["weight"] = rng.uniform(1, 9)
    plain, weighted = Graph(directed=False), Graph(directed=False, weights=Number(places=2))
    triples = list(graph.edges(data="weight"))
    both = [graph, graph.adj, graph.edges(data=True), nx.to_pandas_edgelist(graph)]
    both += [[(b, a, round(w, 2)) for a, b, w in triples], {(a, b): w for a, b, w in triples}]
    both += [nx.to_pandas_adjacency(graph).rename(index=str, columns=str)]
    both += [weighted.show(read(weighted, triples))]
    assert short_of_full(weighted, both, triples) == []
    bare = [nx.to_dict_of_lists(graph), list(graph.to_directed().edges), graph.edges]
    assert short_of_full(plain, both + bare, list(graph.edges)) == []
    assert credit(weighted, list(graph.edges), triples) == 0.5
    assert 0.9 < credit(weighted, [(*triples[0][:2], 0.5), *triples[1:]], triples) < 1
    assert credit(plain, nx.complete_graph(7), graph) == pytest.approx(0)


def test_parallel_undirected_edges_and_loops():
    kind, edges = Graph(directed=False, repeats=True), [("a", "b"), ("b", "a"), ("b", "b")]
    assert short_of_full(kind, [nx.MultiGraph(edges), {"a": ["b", "b"], "b": "b"}], edges) == []
    assert credit(kind, nx.Graph(edges), edges) == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    "value", [3, "a b", ["a", "b"], [[1, 2, 3, 4]], {"a": {"b": 10**12}}, [["a", "z"]], [None]]
)
def test_what_is_no_graph(value):
    with pytest.raises(Unreadable):
        Graph(repeats=True, nodes="ab").read(value)


def test_a_counter_is_a_multiset_where_order_does_not_matter():
    sums = Vector(Number(places=3), size=3, any_order=True)
    for members in ([1.5, 1.5, 2.0], [7, 9, 9], [1, 2, 3]):
        assert sums.read(to_plain(Counter(members))) == members
    assert sums.read({"2": 1, "0": 1, "1": 1}) == [1, 1, 1]
    assert sums.read({"5": 7, "3": 9, "4": 9}) == sums.read({"a": 7, "b": 9, "c": 9}) == [7, 9, 9]
    pairs = Set(of=Vector(Number(), size=2))
    assert pairs.read(to_plain(Counter([(1, 2), (1, 2), (3, 4)]))) == {(1, 2), (3, 4)}
