"""What `kmers`, `bwt` and `assembly` promise beyond what every problem does."""

import json
import random
import xml.etree.ElementTree as ET

import networkx as nx
import pytest
from click.testing import CliRunner
from support import bench, low_effort

from biograde import figures
from biograde.autograder.cli import cli
from biograde.autograder.marking.marks import Verdict
from biograde.autograder.rendering import render
from biograde.reference import kmers


@pytest.fixture
def solve(tmp_path):
    def run(problem, text, *settings):
        (file := tmp_path / "data.txt").write_text(text, encoding="utf-8")
        options = [word for setting in settings for word in ("--set", setting)]
        result = CliRunner().invoke(cli, ["solve", problem, str(file), "--json", *options])
        return json.loads(result.stdout) if result.exit_code == 0 else {}, result.stderr

    return run


def test_published_examples(solve):
    words, _ = solve("kmers", ">x\nACGTTGCATGTCGCA\ntgatgcatgagagct\n", "k=4")
    assert words["frequent_kmers"] == ["CATG", "GCAT"] and words["kmer_counts"]["GCAT"] == 3
    assert words["frequent_with_mismatches"] == ["ATGC", "ATGT", "GATG"]
    assert solve("bwt", "abaaba\n")[0]["bwt"] == "abba$aa"
    reads, _ = solve("assembly", "CTTA\nACCA\nTACC\nGGCT\nGCTT\nTTAC\n")
    assert reads["assembled"] == "GGCTTACCA" and reads["contigs"] == ["GGCTTACCA"]


def test_solve_answers_nothing_about_input_that_the_user_did_not_give(solve):
    assert "word_starts" not in solve("kmers", "ACGTTGCATG")[0]
    assert list(solve("bwt", "abaaba")[0]) == ["suffix_array", "bwt", "lf_mapping"]
    assert solve("bwt", "abaaba", "pattern=ba")[0]["search_ranges"] == [[1, 5], [5, 7]]


def test_no_word_spans_two_records_or_an_unknown_base(solve):
    words, _ = solve("kmers", ">a\nAACNGT\n>b\nAAR\n", "k=2", "mismatches=0")
    assert words["kmer_counts"] == {"AA": 2, "AC": 1, "GT": 1}
    assert words["frequent_with_mismatches"] == ["AA"]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        (">x\nGA\ngc\n", "CGG$A"),
        ("GAGC$", "CGG$A"),
        ("My text\nGAGC\n", "CGG$A"),
        ("a b a\n", "aba $ "),
    ],
)
def test_a_text_is_read_as_it_was_meant(solve, text, last):
    assert solve("bwt", text)[0]["bwt"] == last


@pytest.mark.parametrize(
    ("problem", "text", "settings", "cause"),
    [
        ("bwt", "ab$ba", [], "no $ before its end"),
        ("bwt", ">a\nAC\n>b\nGT\n", [], "2 records"),
        ("bwt", "\n", [], "no text"),
        ("kmers", ">a\nACG\n", [], "at least k = 6"),
        ("kmers", ">a\nACG\n", ["k=32"], "from 1 to 31"),
        ("assembly", "ACG\nCGT\n", ["k=4"], "longest read"),
        ("assembly", "ACG\nCGT\n", ["k=two"], "k must be"),
    ],
)
def test_a_refusal_names_its_cause(solve, problem, text, settings, cause):
    answers, message = solve(problem, text, *settings)
    assert not answers and cause in message


def test_long_reads_assemble_however_often_they_cover_a_base(solve):
    genome = "".join(random.Random(1).choices("ACGT", k=700))
    reads = [genome[at : at + 100] for at in [*range(0, 601, 40), 80, 80, 333]]
    fastq = "".join(f"@r\n{read}\n+\n{'I' * 100}\n" for read in sorted(reads))
    answers, note = solve("assembly", fastq)
    assert answers["assembled"] == genome and answers["contigs"] == [genome]
    assert "all_assemblies" not in answers and "all_assemblies" in note
    answers, note = solve("assembly", f"{genome[:300]}\n{genome[400:]}\n")
    assert answers["contigs"] == sorted([genome[:300], genome[400:]]) and "gaps" in note


def by_networkx(reads):
    edges = [(read[:-1], read[1:]) for read in random.Random(0).sample(reads, len(reads))]
    path = list(nx.eulerian_path(nx.MultiDiGraph(edges)))
    return path[0][0] + "".join(node[-1] for _, node in path)


def stuck_at_random(reads):
    unused, string = random.Random(0).sample(reads, len(reads)), by_networkx(reads)
    string = string[: len(reads[0]) - 1]
    while read := next((read for read in unused if string.endswith(read[:-1])), None):
        unused.remove(read)
        string += read[-1]
    return string


def test_any_walk_is_right_and_any_stuck_one_is_named():
    for seed in range(10):
        key = bench.variant("assembly", seed).key
        for string in key["all_assemblies"].answer:
            marks = bench.mark_values(key, assembled=string, all_assemblies=[string])
            assert marks["assembled"].credit == 1 and marks["all_assemblies"].credit == 0
            assert marks["all_assemblies"].misconceptions == ("one_assembly",)
            assert bench.mark_values(key, assembled=string[:-1])["assembled"].credit == 0
    suite = bench.suite("assembly", "assemble")
    assert bench.mark_calls(suite, by_networkx).credit == 1
    stuck = bench.mark_calls(suite, stuck_at_random, ["not_spliced"])
    assert stuck.misconceptions == ("not_spliced",) and stuck.credit <= 0.2
    assert bench.mark_calls(suite, lambda reads: reads[0], ["wrong_start"]).credit == 0


def test_a_ring_may_be_cut_anywhere_but_a_loop_from_a_junction_may_not():
    def credit(reads, contigs):
        key = bench.original("assembly")
        key = type(key)(key.section, {"reads": reads, "k": 3})
        return bench.mark_values(key, contigs=contigs)["contigs"].credit

    ring = ["ACG", "CGA", "GAC"]
    assert [credit(ring, [cut]) for cut in ("ACGAC", "CGACG", "GACGA", "ACG")] == [1, 1, 1, 0]
    assert [credit([*ring, "TAC"], [cut, "TAC"]) for cut in ("ACGAC", "CGACG")] == [1, 0]


def test_every_student_meets_the_point_of_each_problem():
    for seed in range(20):
        words = bench.variant("kmers", seed).key
        assert any(
            word not in words.data.region for word in words["frequent_with_mismatches"].answer
        )
        skew = kmers.skew(words.data.genome)
        assert (skew == skew.min()).sum() == 1 and len(words["frequent_kmers"].answer) > 1
        top, bottom = bench.variant("bwt", seed).key["search_ranges"].answer[-1]
        assert bottom - top >= 2
        assert len(bench.variant("assembly", seed).key["all_assemblies"].answer) == 2


def test_a_search_of_a_slightly_wrong_transform_follows_through():
    key = bench.variant("bwt", 0).key
    last = key["bwt"].answer
    for own, verdict in ((last[1:] + last[0], Verdict.FOLLOWS), (key.data.text, Verdict.WRONG)):
        rows = [sorted(own).index(c) + own[:row].count(c) for row, c in enumerate(own)]
        assert bench.mark_values(key, bwt=own, lf_mapping=rows)["lf_mapping"].verdict == verdict


@pytest.mark.parametrize("between", [", ", " ", ";\n"])
def test_ranges_may_be_typed_as_the_prompt_writes_them(between):
    typed = between.join(["(1, 5)", "(5,7)", "(3, 5)"])
    assert (
        bench.mark_values(bench.original("bwt"), search_ranges=typed)["search_ranges"].credit == 1
    )


def test_figures_take_any_wrong_answer():
    for figure in (
        figures.graph([("<a>", "<a>"), ("b", "&")], "c", walk=[("b", "&"), ("b", "&"), ("x", "b")]),
        figures.rotations("<A&$", [3, -1, 10**18, 3], "c"),
        figures.row_ranges("$<A", [("<", 2, 1), ("A", 0, 10**18), ("&", 1, 3)], "c"),
    ):
        svg = render(f"figures/{figure.template}", caption=figure.caption, **figure.context)
        assert "<" in "".join(ET.fromstring(svg).itertext())
    assert figures.graph([(str(n), "a") for n in range(100)], "c") is None
    assert figures.graph([], "c") is None


@pytest.mark.parametrize("name", ["kmers", "bwt", "assembly"])
@pytest.mark.slow
def test_low_effort_earns_under_a_twentieth(name):
    assert low_effort.share(name, low_effort.marked(name, variants=2)) < 0.05
