"""Sequences, alignments and count matrices, in the formats of the programs that write them."""

import gzip
import io

import numpy as np
import pytest
from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

from biograde import InputError
from biograde.assignments.files.distances import read_distances
from biograde.assignments.files.sequences import (
    read_alignment,
    read_masked_dna,
    read_record,
    read_sequences,
)
from biograde.assignments.files.sites import read_sites
from biograde.reference import motifs

ALIGNED = ["fasta", "clustal", "nexus", "stockholm"]
ALIGNED += ["phylip", "phylip-relaxed", "phylip-sequential"]
COUNTS = [[3, 0, 1, 0, 2], [1, 0, 1, 4, 0], [0, 4, 1, 0, 0], [0, 0, 1, 0, 2]]


def written(rows, format):
    notes = {"molecule_type": "DNA"}
    records = [SeqRecord(Seq(row), name, name, "", annotations=notes) for name, row in rows.items()]
    for record in records:
        record.letter_annotations["phred_quality"] = [31] * len(record)
    SeqIO.write(records, text := io.StringIO(), format)
    return text.getvalue()


@pytest.mark.parametrize("format", ALIGNED)
def test_alignments_come_back_as_biopython_wrote_them(file, format):
    rng = np.random.default_rng(0)
    for length, name in [(9, "a.txt"), (60, "a.gz"), (131, "a.aln")]:
        rows = {taxon: "".join(rng.choice(list("ACGT-"), length)) for taxon in ("Cat", "Rat", "Ox")}
        path = file(written(rows, format).replace("\n", "\r\n"), name)
        assert read_alignment(path) == rows
        assert read_sequences(path) == {name: row.replace("-", "") for name, row in rows.items()}


@pytest.mark.parametrize("format", ["fastq", "genbank", "embl"])
def test_unaligned_formats(file, format):
    rows = {"one": "ACGTTGCA", "two": "GGA"}
    assert read_sequences(file(written(rows, format), "reads.gz")) == rows


@pytest.mark.parametrize("text", ["ACGT\nGGA", "My reads\n\n# Monday\nacgu\r\n\r\nGGA\n"])
def test_one_sequence_a_line(file, text):
    assert list(read_sequences(file(text)).values()) == ["ACGT", "GGA"]


def test_sequential_phylip_is_not_taken_for_interleaved(file):
    text = " 2 24\nCat       ACGTACG\nTTTTTTTTTTTTTTTTT\nDog       ACGTACC\nTTTTTTTTTTTTTTTTA\n"
    assert read_alignment(file(text)) == {
        "Cat": "ACGTACG" + "T" * 17,
        "Dog": "ACGTACC" + "T" * 16 + "A",
    }


def test_clustal_whose_line_of_stars_was_trimmed(file):
    text = "CLUSTAL W (1.81) multiple sequence alignment\n\n\nA    ACGT\nB    ACTA\n     **\n"
    assert read_alignment(file(text)) == {"A": "ACGT", "B": "ACTA"}


def test_dots_are_dittos_only_where_no_row_spells_out_a_match(file):
    assert read_alignment(file(">a\nACGT\n>b\n..T-\n"))["b"] == "ACT-"
    assert read_alignment(file(">a\nACGT\n>b\nA..T\n"))["b"] == "A--T"


def test_unknown_bases_and_rna(file):
    path = file(">masked\nACNRgt\n>rna\nacgu\n" + ">plain\nACGT\n")
    assert list(read_masked_dna(path).values()) == ["ACNNGT", "ACGT", "ACGT"]
    assert read_record(path, 2, "ACGT") == "ACGT"


def test_distances_of_an_alignment_leave_out_gaps_pair_by_pair(file):
    taxa, distances = read_distances(file(">a\nACGTA\n>b\nACGAN\n>c\n-CTTC\n"))
    assert taxa == ["a", "b", "c"]
    assert distances[np.triu_indices(3, 1)].tolist() == [0.25, 0.5, 0.666667]


def rows_of(counts, form):
    lines = zip("ACGT", counts, strict=True)
    return "".join(form.format(base, " ".join(map(str, row))) for base, row in lines)


def columns_of(counts, form):
    lines = enumerate(np.transpose(counts).tolist(), 1)
    return "".join(form.format(at, "      ".join(map(str, column))) for at, column in lines)


@pytest.mark.parametrize(
    "text",
    [
        ">MA0001.1 Test\n" + rows_of(COUNTS, "{}  [ {} ]\n"),
        ">MA0001.1 Test\n" + rows_of(COUNTS, "{1}\n"),
        rows_of(COUNTS, "{1}\n"),
        rows_of(COUNTS, "{} {}\n").replace(" ", ","),
        "Pos A C G T\n" + columns_of(COUNTS, "{} {}\n"),
        "ID  test\nP0      A      C      G      T\n" + columns_of(COUNTS, "0{}      {}\n") + "//\n",
        "MEME version 4\n\nALPHABET= ACGT\n\nBackground letter frequencies\n"
        "A 0.25 C 0.25 G 0.25 T 0.25\n\nMOTIF test\n"
        "letter-probability matrix: alength= 4 w= 5 nsites= 4 E= 1e-3\n"
        + columns_of(np.divide(COUNTS, 4), "{1}\n"),
    ],
)
def test_a_count_matrix_gives_sites_with_its_counts(file, text):
    assert motifs.count(read_sites(file(text))).tolist() == COUNTS


@pytest.mark.parametrize("text", [">1\naaCACGTGat\n>2\nCATGTGtt\n", "ggCACGTGat\nccCATGTGtt\n"])
def test_flanks_in_small_letters_are_no_part_of_a_site(file, text):
    assert read_sites(file(text)) == ["CACGTG", "CATGTG"]


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (read_sites, ("Pos A C G T\n" + columns_of(COUNTS, "{} {}\n")) * 2, "more than one"),
        (read_sites, (">M\n" + rows_of(COUNTS, "{} [{}]\n")) * 2, "JASPAR with 2 matrices"),
        (read_sites, ">M\n" + columns_of(COUNTS, "{1}\n"), "HOMER or Cluster-Buster"),
        (read_masked_dna, ">p\nMKLVPQEF\n", "proteins"),
        (read_alignment, ">a\nACG\n>b\nAC\n", "not aligned: 'b' has 2"),
        (read_alignment, "2 9\nCat  ACGT\nDog  ACGA\n", "2 sequences of 9 letters"),
        (read_sequences, "@r\nACGT\n+\nII\n", "cannot be read as FASTQ"),
        (read_sequences, "name,sequence\na,ACGT\n", "line .: .* is not a sequence"),
        (lambda path: read_record(path, 1, "ACGT"), "ACGT\nACGT\n", "one sequence or several"),
        (read_sequences, "##fileformat=VCFv4.2\n", "this is VCF"),
        (read_sequences, "@HD\tVN:1.6\n", "this is SAM"),
        (read_sequences, gzip.compress(b"BAM\1\0\0", mtime=0), "a BAM file"),
        (read_sequences, gzip.compress(b">a\nACGT\n", mtime=0)[:-9], "gzip file is cut off"),
        (read_distances, "((A:1,B:2):1,C:3);", "this is a Newick tree"),
        (read_distances, b"\x89HDF\r\n", "an HDF5 file"),
    ],
)
def test_refusals_name_the_format_or_the_cause(file, read, content, message):
    with pytest.raises(InputError, match=f"data.txt.*{message}"):
        read(file(content))
