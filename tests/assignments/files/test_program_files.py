"""Distances and expression as other programs write them."""

import pytest
from support import bench

from biograde import InputError
from biograde.assignments.files.distances import read_distances
from biograde.assignments.files.expression import read_expression
from biograde.autograder.problems import variants
from biograde.autograder.problems.section import Section

MATRIX = [[0, 1.5, 2.5], [1.5, 0, 3.5], [2.5, 3.5, 0]]
NEXUS = "#NEXUS\nbegin taxa; dimensions ntax=3; taxlabels A B C; end;\nBEGIN DISTANCES;\n{};\nEND;"
MEGA = "#mega\n!Title Bob's [data;\n!Format DataType=Distance {};\n[1] #A\n[2] #B\n[3] #C\n{}"
GENES = "g1,1,2,3,4\ng2,5,6,7,8\n"
GEO = "ID_REF\tGSM1\tGSM2\tGSM3\tGSM4\n" + GENES.replace(",", "\t") + "g3\t1\tnull\t2\t3\n"
SUBSET = "^SUBSET = {0}\n!subset_description = {0}\n!subset_sample_id = {1}\n!subset_type = state\n"


@pytest.mark.parametrize(
    "text",
    [
        NEXUS.format("matrix A 0 B 1.5 0 [a comment] C 2.5 3.5 0"),
        NEXUS.format("FORMAT TRIANGLE = UPPER NODIAGONAL;\nMATRIX\nA 1.5 2.5\nB 3.5\n'C'\n"),
        NEXUS.format("format triangle=both labels=no; matrix 0 1.5 2.5 1.5 0 3.5 2.5 3.5 0"),
        MEGA.format("DataFormat=LowerLeft", "[ 1 2 3 ]\n[1]\n[2] 1.5\n[3] 2.5 3.5\n"),
        MEGA.format("DataFormat=UpperRight", "1.5 2.5\n3.5\n"),
        MEGA.format("NTaxa=3", "1.5\n2.5 3.5\n"),
        "a,b,d,note\nA,B,1.5,old\nA,C,2.5\nB,C,3.5\nTotal,,7.5\n",
        "A B 1.5\nA C 2.5\nC B 3.5\n",
        "one,other,distance\nA,A,0\nA,B,1.5\nB,A,1.5\nA,C,2.5\nB,C,3.5\n",
        '"A" "B" "C"\n"A" 0 1.5 2.5\n"B" 1.5 0 3.5\n"C" 2.5 3.5 0\n',
        ",A,B,C,Remarks\nA,0,1.5,2.5,from 1998\nB,1.5,0,3.5\nC,2.5,3.5,0,7\n",
        ",Origin,A,B,C\nA,Peru,0\nB,Chad,1.5,0\nC,Laos,2.5,3.5,0\nTotal,,4,3.5,0\n",
    ],
)
@pytest.mark.parametrize("name", ["d.txt", "d.txt.gz"])
def test_distances(file, text, name):
    taxa, distances = read_distances(file(text, name))
    assert (taxa, distances.tolist()) == (["A", "B", "C"], MATRIX)


@pytest.mark.parametrize(
    "text",
    [
        "3\nWood mouse 1.5 2.5\nRat        3.5\nField vole\n",
        "3\nWood mouse 0 1.5 2.5\nRat        0 3.5\nField vole 0\n",
        "3\nWood mouse\nRat        1.5\nField vole 2.5 3.5\n",
    ],
)
def test_phylip_keeps_whole_names(file, text):
    taxa, distances = read_distances(file(text))
    assert (taxa, distances.tolist()) == (["Wood mouse", "Rat", "Field vole"], MATRIX)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A B NA\nA C 2\nB C 3\n", "row 1: the distance from 'A' to 'B' is missing"),
        ("A B 1\nA C 2\nC D 3\n", "no row gives the distance from 'A' to 'D'"),
        ("A B 1\nA C 2\nB C 3\nB A 4\n", "row 4: .* is 4, but must be 1, as in an earlier row"),
        (NEXUS.format("matrix A 0 B 1.5 0 C 2.5 0"), "should have 9 entries"),
        ("#mega\n!Title DNA;\n#A ACGT\n", "MEGA, but not its distances"),
    ],
)
def test_bad_distances(file, text, message):
    with pytest.raises(InputError, match=message):
        read_distances(file(text))


@pytest.mark.parametrize(
    ("text", "classes"),
    [
        ("gene,ALL_19769_B-cell,AML_12,ALL_16415_T-cell,AML_13\n" + GENES, ("ALL", "AML")),
        ("gene,WT1,KO1,WT2,KO2\n" + GENES, ("WT", "KO")),
        ("gene,untreated 1,drug 1,untreated 2,drug 2\n" + GENES, ("untreated", "drug")),
        ("id,s1,s2,s3,s4\nclass,0,1,0,1\n" + GENES, ("0", "1")),
        ('"ALL.1" "AML.1" "ALL.2" "AML.2"\n"g1" 1 2 3 4\n"g2" 5 6 7 8\n', ("ALL", "AML")),
        ("sample,g1,g2,class\na,1,5,ALL\nb,2,6,AML\nc,3,7,ALL\nd,4,8,AML\n", ("ALL", "AML")),
        (",g1,g2\nN1,1,5\nT1,2,6\nN2,3,7\nT2,4,8\n", ("normal", "tumour")),
        (
            "^DATABASE = Geo\n"
            + SUBSET.format("RCC", "GSM2,GSM4")
            + SUBSET.format("normal", "GSM1,GSM3")
            + f"^DATASET = GDS1\n!dataset_table_begin\n{GEO}!dataset_table_end\n",
            ("normal", "RCC"),
        ),
        (
            '!Series_title\t"A test"\n!Sample_characteristics_ch1'
            + '\t"type: ALL"\t"type: AML"' * 2
            + f"\n!series_matrix_table_begin\n{GEO}!series_matrix_table_end\n",
            ("ALL", "AML"),
        ),
    ],
)
@pytest.mark.parametrize("name", ["chip.txt", "chip.txt.gz"])
def test_expression_of_any_two_classes(file, text, classes, name):
    chip = read_expression(file(text, name))
    assert (chip.genes, chip.readings.tolist()) == (["g1", "g2"], [[1, 2, 3, 4], [5, 6, 7, 8]])
    assert (chip.classes, chip.is_positive.tolist()) == (classes, [False, True, False, True])


def test_a_cls_file_orders_the_classes_and_leaves_samples_out(file):
    file("5 2 1\n# AML ALL\nAML ALL - AML ALL", "chip.cls")
    chip = read_expression(file("gene,a,b,c,d,e\ng1,1,2,9,3,4\n", "chip.csv.gz"))
    assert (chip.classes, chip.readings.tolist()) == (("AML", "ALL"), [[1, 2, 3, 4]])
    assert chip.is_positive.tolist() == [False, True, False, True]


def test_markers_asks_and_marks_in_the_files_own_classes(file):
    path = file("gene,ALL1,AML1,ALL2,AML2\na,1,9,2,8\nb,7,1,9,2\nc,1,5,3,9\nd,1,2,2,1\n")
    key = variants.draw(Section.whole(bench.section("markers").problem, file=path), None).key
    assert key["marker_scores"].answer["a"] > 0
    assert "The positive class is AML" in " ".join(bench.solutions_text(key).split())
    right = key["sample_classes"].answer
    assert set(right) == {"ALL", "AML"}
    for answer in (right, [name.lower() for name in right], [name == "AML" for name in right]):
        assert bench.mark_values(key, sample_classes=answer)["sample_classes"].credit == 1
