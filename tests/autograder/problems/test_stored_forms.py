"""However data is stored, the notebook's own cell gives what the grader works from."""

import json
import os
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pytest
from Bio import SeqIO

from biograde import File
from biograde.autograder.problems import records
from biograde.autograder.problems.long_fields import stored_form

rng = np.random.default_rng(0)
GENES = [f"gene {n}, é" for n in range(3000)]


def counts(rows, **options):
    return pd.DataFrame(rng.integers(0, 999, (rows, 4)), columns=list("abcd"), **options)


@pytest.mark.parametrize(
    ("value", "file"),
    [
        (rng.normal(size=(2000, 6)), "p_x.json"),
        (np.where(rng.random((300, 3, 3)) < 0.1, -np.inf, 1.5), "p_x.json"),
        (GENES, "p_x.json"),
        ({gene: [np.int64(1), 0.5] for gene in GENES}, "p_x.json"),
        ("ACGT" * 50_000, "p_x.json"),
        (counts(3000), "p_x.csv"),
        (counts(3000, index=pd.Index(GENES, name="gene")) / 7, "p_x.csv"),
        (counts(3000, index=["NA", *GENES[1:]]), None),
        (counts(3000).assign(zip="007"), None),
        (counts(3), None),
        (counts(3, index=pd.Index(GENES[:3], name="gene")).assign(kind=list("xyz")), None),
        ({(gene, 1): 2 for gene in GENES}, None),
        (rng.normal(size=(40, 6)), None),
        ("ACGT" * 2000, None),
    ],
    ids=lambda each: type(each).__name__,
)
def test_the_cell_and_the_grader_both_give_the_value_back(value, file, tmp_path, monkeypatch):
    packed, files = stored_form("p", {"x": value})
    assert [each.name for each in files] == [file] * bool(file)
    monkeypatch.chdir(tmp_path)
    for each in files:
        Path(each.name).write_bytes(each.content)
    packed = json.loads(msgspec.json.encode(packed))
    exec(records.source(packed), variables := {"np": np})
    contents = {each.digest: each.content for each in files}.get
    for found in (variables["x"], records.unpack(packed, contents)["x"]):
        assert type(found) is type(value)
        if isinstance(value, pd.DataFrame):
            pd.testing.assert_frame_equal(found, value, rtol=1e-12)
        else:
            np.testing.assert_equal(found, value)


def test_biopython_reads_the_sequence_files():
    sequences = {"one two": "ACGT" * 70, "empty": "", "three": "GATTACA"}
    read = SeqIO.parse(File.fasta("a.fasta", sequences), "fasta")
    assert {each.description: str(each.seq) for each in read} == sequences
    reads = {"r1": ("ACG", [0, 31, 93]), "r2": ("T", np.array([40]))}
    read = SeqIO.parse(File.fastq("a.fastq", reads), "fastq")
    found = {each.id: (str(each.seq), each.letter_annotations["phred_quality"]) for each in read}
    assert found == {"r1": ("ACG", [0, 31, 93]), "r2": ("T", [40])}


@pytest.mark.parametrize("name", ["", "../a.csv", "a/b.csv", 'a".csv', ".a", "np.PY", "a.csv.gz"])
def test_a_name_that_would_not_work_everywhere_is_refused(name):
    with pytest.raises(ValueError, match="cannot be a data file's name"):
        File(name, "")


def test_the_copy_on_disk_goes_with_the_object():
    path = Path(os.fspath(file := File("a.csv", "x")))
    assert path.read_text() == "x"
    del file
    assert not path.parent.exists()
