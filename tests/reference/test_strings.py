"""Words, the transform and assembly, against brute force, Biopython, networkx and the books."""

import itertools
import random
from collections import Counter

import networkx as nx
import pytest
from Bio.Seq import Seq
from Bio.SeqUtils import GC_skew

from biograde.reference import burrows_wheeler as bw
from biograde.reference import kmers
from biograde.reference.de_bruijn import DeBruijnGraph, assemblies


def texts(count, shortest, longest, alphabets=("ACGT", "AC", "AAAAT")):
    rng = random.Random(count)
    for _ in range(count):
        yield "".join(rng.choices(rng.choice(alphabets), k=rng.randint(shortest, longest)))


def best(sequence, k, mismatches):
    return set(kmers.decoded(kmers.best_with_mismatches(sequence, k, mismatches), k))


def test_counts_strands_and_skew_agree_with_biopython():
    for text in texts(30, 5, 60, ["ACGT", "AC", "ACGTN"]):
        words = map("".join, itertools.product("ACGT", repeat=3))
        counts = Counter({word: Seq(text).count_overlap(word) for word in words})
        assert Counter(kmers.kmers(text, 3)) == counts
        assert kmers.reverse_complement(text) == Seq(text).reverse_complement()
        assert kmers.skew(text).tolist() == [0, *itertools.accumulate(GC_skew(text, 1))]


@pytest.mark.parametrize("tabled", [0, 12])
def test_votes_find_what_trying_every_word_finds(tabled, monkeypatch):
    monkeypatch.setattr(kmers, "MAX_TABLED", tabled)
    for n, text in enumerate(texts(30, 0, 25, ["ACGT", "AC", "ACGTN"])):
        k, mismatches, text = 1 + n % 4, n % 3, text + "GATC"
        words = map("".join, itertools.product("ACGT", repeat=k))
        votes = {word: len(kmers.starts(text, word, mismatches)) for word in words}
        assert best(text, k, mismatches) == kmers.most_frequent(votes)


def test_the_longest_word_fits_its_code():
    word = "T" * 30 + "G"
    assert best(f"A{word[1:]}N{word[:-1]}CN{word[:9]}C{word[10:]}", 31, 1) == {word}
    assert len(best(word, 31, 2)) == kmers.neighbourhood_size(31, 2)


@pytest.mark.parametrize("k", [1, 2, 7, 16, 31, 32, 45])
def test_different_kmers_are_the_set_of_all(k):
    for text in ["A", *texts(4, 10, 5000, ["ACGT", "ACGT" * 20 + "N"])]:
        wanted = sorted(set(kmers.kmers(text, k)))
        assert sorted(kmers.different_kmers(text, k, len(wanted))) == wanted
        assert kmers.different_kmers(text, k, len(wanted) - 1) is None


def test_clumps_are_those_of_counting_every_stretch():
    for n, text in enumerate(texts(60, 12, 50)):
        k, window, times = 1 + n % 3, 5 + n % 7, 1 + n % 4
        counts = [Counter(kmers.kmers(part, k)) for part in kmers.kmers(text, window)]
        wanted = {word for each in counts for word in each if each[word] >= times}
        assert kmers.clumps(text, k, window, times) == wanted


def test_the_transform_is_the_last_column_of_the_sorted_rotations():
    for letters in [*texts(80, 0, 150, ["ACGT", "A", "ab !\né𝛼"]), "ACG" * 200]:
        text = letters + "$"
        rows = sorted((text[i:] + text[:i]).replace("$", "\0") for i in range(len(text)))
        starts = bw.suffix_array(text)
        assert starts == [len(letters) - row.index("\0") for row in rows]
        last = bw.transform(text, starts)
        assert last == "".join(row[-1] for row in rows).replace("\0", "$")
        assert [rows[i] for i in bw.last_to_first(last)] == [row[-1] + row[:-1] for row in rows]
        assert bw.invert(last) == text
        for pattern in (letters[3:7] + "A", letters[-3:] or "C", "AZA", " a"):
            endings = [pattern[i:] for i in reversed(range(len(pattern)))]
            tops = [sum(row < ending for row in rows) for ending in endings]
            sizes = [sum(row.startswith(ending) for row in rows) for ending in endings]
            assert bw.Index(last).ranges(pattern) == [
                (top, top + size) for top, size in zip(tops, sizes, strict=True)
            ]


def test_assemblies_are_those_of_trying_every_order():
    for n, text in enumerate(texts(60, 4, 8)):
        reads = kmers.kmers(text, 3)
        reads = [*reads[1:], "CAC"] if n % 3 == 0 else reads
        wanted = {
            order[0][:-1] + "".join(read[-1] for read in order)
            for order in itertools.permutations(reads)
            if all(a[1:] == b[:-1] for a, b in itertools.pairwise(order))
        }
        assert sorted(assemblies(reads)) == sorted(wanted)
        assert DeBruijnGraph(reads).assembly() in (wanted or {None})


def test_paths_and_contigs_agree_with_networkx():
    for n, text in enumerate(texts(80, 8, 60)):
        reads = kmers.kmers(text, 4)
        del reads[2 : 2 + n % 3]
        ours, theirs = DeBruijnGraph(reads), nx.MultiDiGraph((r[:-1], r[1:]) for r in reads)
        assert (ours.assembly() is not None) == nx.has_eulerian_path(theirs)
        if ours.assembly():
            assert sorted(kmers.kmers(ours.assembly(), 4)) == sorted(reads)
        plain = {node for node in theirs if theirs.in_degree(node) == theirs.out_degree(node) == 1}
        assert Counter(r for c in ours.contigs() for r in kmers.kmers(c, 4)) == Counter(reads)
        for first, *inner, last in (kmers.kmers(contig, 3) for contig in ours.contigs()):
            assert plain >= set(inner) and (first == last or not plain & {first, last})
