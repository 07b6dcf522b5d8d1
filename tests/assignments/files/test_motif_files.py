"""The readers of sequences, sites and word tables."""

import pytest

from biograde import InputError
from biograde.assignments.files.sequences import read_sequences
from biograde.assignments.files.sites import read_sites
from biograde.assignments.files.words import read_words


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "data.txt").write_bytes(text.encode(encoding))
        return tmp_path / "data.txt"

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "ACGT\nAAGT\n",
        "Pho4 sites\r\n\r\nacgt \r\n\r\nAAGT",
        "site\nACGT\n# doubtful\nA A G T\n",
        "name,site\nPHO5,ACGT\nPHO8,AAGT\n,\n",
        "site;name;score\nACGT;x;1,5\nAAGT;y;2\n",
        "A list of sites\nACGT\nAAGT\n",
        "1 ACGT\n2 AAGT\n",
        "GAT1\tACGT\nTAT2\tAAGT\n",
        "My sites\n>site\nAC\ngt\n\n; a remark\n >site\nAAGT\n",
    ],
)
def test_sites_as_people_save_them(saved, text, encoding):
    assert read_sites(saved(text, encoding)) == ["ACGT", "AAGT"]


@pytest.mark.parametrize(
    "text",
    [
        "A,0.5\nT,0.3\nAT,0.2\n",
        "My words\n\nWord;Probability\na;0,5\nt;0,3\n;\nat;0,2\n",
        "A 5\nT 3\nAT 2\n",
        "p\tword\n50%\tA\n30%\tT\n20%\tAT\n",
        ",word,probability\n0,A,0.5\n1,T,0.3\n2,AT,0.2\n",
    ],
)
def test_words_as_people_save_them(saved, text):
    assert read_words(saved(text)) == {"A": 0.5, "T": 0.3, "AT": 0.2}


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_sequences, ">a\nACGT\n>b\nAC\nNT\n", "record 'b', position 3: 'N' is not"),
        (read_sequences, ">a\n>b\nACGT\n", "record 'a': there is no sequence"),
        (read_sequences, "ACGT\n>b\nACGT\n", "line 1: a sequence with no '>name'"),
        (read_sequences, "", "holds no sequences"),
        (read_sites, "ACG\nACGT\nAAGT\n", "line 1: this site has 3 bases, but others have 4"),
        (read_sites, "AXGT\nACGT\n", "line 1, position 2: 'X' is not"),
        (read_sites, "ACGT\nsite\n", "line 2, position 1: 'S' is not"),
        (read_sites, "site\nmissing\nACGT\n", "line 2, position 1: 'M' is not"),
        (read_sites, "ACGT,AAGT\n", "line 1: more than one sequence"),
        (read_sites, "sites\n", "there are no sites"),
        (read_words, "A,0.5\nT,\n", "row 2: T needs a probability"),
        (read_words, "A,1.5\nT,-0.5\n", "row 2: T needs a probability"),
        (read_words, "AXT,0.5\nT,0.5\n", "row 1, position 2: 'X' is not"),
        (read_words, "A,0.5\na,0.5\n", "row 2: A is listed twice"),
        (read_words, "A,0.5\nT,0.2\n", "add up to 0.7"),
        (read_words, "word,p\n", "expected rows of a word"),
    ],
)
def test_bad_files_are_refused_with_the_place_and_cause(saved, read, text, message):
    with pytest.raises(InputError, match=f"data.txt.*{message}"):
        read(saved(text))
