import pytest

from biograde import InputError
from biograde.assignments.files.p_values import read_p_values
from biograde.assignments.files.points import read_points
from biograde.assignments.rna_seq.differential_expression.data import read as read_counts


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "data.csv").write_text(text)
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        "gene,p\na,0.01\nb,0.5\n",
        "a 0.01\nb 5e-1\n",
        "My screen\n\nP-value;Gene\n0,01;a\n0,5;b\n",
        '"","baseMean","pvalue","padj"\n"a",9,0.01,0.02\n"c",0,NA,NA\n"b",7,0.5,0.5\n',
        "logFC\tP.Value\tadj.P.Val\na\t2\t0.01\t0.02\nb\t1\t0.5\t0.5\n",
        "gene,,p\na,,0.01\nb,,0.5\n",
        ",gene,p\n0,a,0.01\n1,b,0.5\n",
        "gene,p\nc,\na,0.01\nb,0.5\n",
    ],
)
def test_p_values_as_programs_and_people_save_them(saved, text):
    assert read_p_values(saved(text)) == {"a": 0.01, "b": 0.5}


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2\n-3,4.25\n",
        "x y\n1.5 2\n-3 4.25\n",
        "My genes\n\ngene;x;y\na;1,5;2\nb;-3;4,25\n",
        "gene,0,24\n7157,1.5,2\n4609,-3,4.25\n",
        ",x,y\n0,1.5,2\n1,-3,4.25\n",
        "x,y,cluster\n1.5,2,0\n-3,4.25,1\n",
        "a,1.5,2\nb,-3,4.25\n",
        "gene,x,y\n,1.5,2\nb,-3,4.25\n",
        "gene,x,y\n,,(log2)\na,1.5,2\nb,-3,4.25\n",
        "x\ty\n1\t1.5\t2\n2\t-3\t4.25\n",
    ],
)
def test_points_as_programs_and_people_save_them(saved, text):
    assert read_points(saved(text)).tolist() == [[1.5, 2], [-3, 4.25]]


def test_counts_keep_their_samples_names_and_lose_the_tallies(saved):
    text = "Geneid,Length,ko_1,wt_1,ko_2,wt_2\nNA,900,1,2,3,4\nb,70,5,6,7,0\n__no_feature,0,9,9,9,9"
    experiment = read_counts(saved(text))
    assert experiment.treated_samples == ["ko_1", "ko_2"]
    assert experiment.genes_of_interest == ["NA", "b"]
    assert experiment.counts_file.text == "gene,ko_1,wt_1,ko_2,wt_2\nNA,1,2,3,4\nb,5,6,7,0\n"


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_p_values, "gene,p\na,1.2\n", "row 2: the p-value of 'a' is '1.2'"),
        (read_p_values, "gene,p\na,<0.001\n", "not a number from 0 to 1"),
        (read_p_values, "gene,p\na,0.1\nb,0,5\nc,0.2\n", "row 3: 3 cells"),
        (read_p_values, "gene,padj\na,0.1\n", "unadjusted"),
        (read_p_values, "gene,p\na,0.1\na,0.2\n", "already in row 2"),
        (read_p_values, "gene,p,pvalue\na,0.1,0.2\n", "more than one column"),
        (read_p_values, "gene,p\n", "no gene has a p-value"),
        (read_points, "x,y\n1,2\n3,\n4,5\n", "row 3: coordinate 2 is missing"),
        (read_points, "x,y\n1,2\n3,four\n4,5\n", "'four', not a number"),
        (read_points, "2 2\n1.3 1.1\n0.6 2.8\n", "could be a point or a heading"),
        (read_points, "0,1\n1.3,1.1\n0.6,2.8\n", "could be a point or a heading"),
        (read_points, "strain,0,6,24\na,0.5,1.1,2\n", "could be a point or a heading"),
        (read_points, ">a\nACGT\n", "this is FASTA"),
        (read_counts, "gene,wt1,wt2,ko1,ko2\na,1,-2,3,4\n", "negative count"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(saved, read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(saved(text))


@pytest.mark.parametrize("heading", ["entrez", "ENTREZID", "entrezgene_id", "orf_id", "orf", "x"])
def test_numbers_that_name_genes_are_never_clustered(tmp_path, heading):
    rows = "".join(f"{7001 + n},0.{n}5,-1.5\n" for n in range(6))
    (file := tmp_path / "points.csv").write_text(f"{heading},t0,t1\n{rows}", encoding="utf-8")
    if heading == "orf":
        with pytest.raises(InputError, match="names or a coordinate"):
            read_points(file)
    else:
        assert read_points(file).shape == (6, 3 if heading == "x" else 2)
