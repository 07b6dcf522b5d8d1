"""Distance matrices, expression tables, blood types and tosses, as people save them."""

import itertools

import numpy as np
import openpyxl
import pytest

from biograde import InputError
from biograde.assignments.files.blood_types import read_blood_counts
from biograde.assignments.files.distances import read_distances
from biograde.assignments.files.expression import read_expression
from biograde.assignments.files.tosses import read_tosses

MATRIX = np.array([[0, 1, 1, 1.1], [1, 0, 0.7, 1], [1, 0.7, 0, 0.5], [1.1, 1, 0.5, 0]])
SHAPES = {
    "square": lambda i, j: True,
    "square without diagonal": lambda i, j: i != j,
    "lower": lambda i, j: j <= i,
    "lower without diagonal": lambda i, j: j < i,
    "upper": lambda i, j: j >= i,
    "upper without diagonal": lambda i, j: j > i,
}
GENES = "g1,1,2,3,4\ng2,5,6,7,8\n"
GCT = "#1.2\n2\t4\nName\tDescription\ta\tb\tc\td\ng1\tna\t1\t2\t3\t4\ng2\t\t5\t6\t7\t8\n"


@pytest.fixture
def save(tmp_path):
    def saved(content, name="data.csv"):
        path = tmp_path / name
        if name.endswith(".xlsx"):
            book = openpyxl.Workbook()
            for row in content:
                book.active.append(row)
            book.save(path)
        else:
            path.write_text(content)
        return path

    return saved


def assert_matrix(path, taxa="ABCD", matrix=MATRIX):
    names, distances = read_distances(path)
    assert (names, distances.tolist()) == (list(taxa), matrix.tolist()), path.read_bytes()


def layout(shape, taxa, gap=""):
    return [
        [name, *(float(MATRIX[i, j]) if SHAPES[shape](i, j) else gap for j in range(len(taxa)))]
        for i, name in enumerate(taxa)
    ]


def joined(rows, separator=","):
    return "\n".join(separator.join(map(str, row)) for row in rows)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("taxa", ["ABCD", "ABC", "1234", "0123"])
def test_every_shape_of_table(save, shape, taxa):
    matrix = MATRIX[: len(taxa), : len(taxa)]
    headers = [[["", *taxa]], [["taxon", *taxa]], [["My matrix"], [], ["", *taxa]], [taxa]]
    headers += [[], [["My matrix"]]] * taxa.isalpha()
    for header, gap in itertools.product(headers, ["", "-", 0]):
        assert_matrix(save(joined(header + layout(shape, taxa, gap))), taxa, matrix)
    if "square" not in shape:
        packed = [[cell for cell in row if cell != ""] for row in layout(shape, taxa)]
        assert_matrix(save(joined([["", *taxa], *packed], "\t"), "d.tsv"), taxa, matrix)
        assert_matrix(save(joined([[len(taxa)], *packed], "  "), "d.phy"), taxa, matrix)


@pytest.mark.parametrize(
    "text",
    [
        "TAXON,a,b,c,d\nA,0\nB,1,0\nC,1,0.7,0\nD,1.1,1,0.5,0",
        ",A,B,C\nB,1\nC,1,0.7\nD,1.1,1,0.5",
        ",A,B,C,D\nB,1\nC,1,0.7\nD,1.1,1,0.5",
        ",A,B,C\nA\nB,1\nC,1,0.7\nD,1.1,1,0.5",
        ",B,C,D\nA,1,1,1.1\nB,,0.7,1\nC,,,0.5",
        ",B,C,D\nA,1,1,1.1\nB,0.7,1\nC,0.5",
        ",A,B,C,D\nA,,1,1,1.1\nB,,,0.7,1\nC,,,,0.5",
        ",D,C,B,A\nA,1.1,1,1,0\nB,1,0.7,0,1\nC,0.5,0,0.7,1\nD,0,0.5,1,1.1",
        "A,B,C,D\n0,1,1,1.1\n1,0,0.7,1\n1,0.7,0,0.5\n1.1,1,0.5,0",
        ";;A;B;C;D;\n;A;0;;;\n;B;1;0\n;;\n;C;1;0,7;0\n;D;1,1;1;0,5;0\n",
        "   A  B  C  D\nA 0\nB 1 0\nC 1 0.7 0\nD 1.1 1 0.5 0",
    ],
)
def test_other_layouts(save, text):
    assert_matrix(save(text))


def test_workbook(save):
    assert_matrix(save([[None, *"ABCD"], *layout("lower", "ABCD", None)], "d.xlsx"))


def test_strict_phylip_with_wrapped_rows(save):
    taxa = ["Squir Monk", "Chimpanzee", "Strain 1", "Mouse"]
    lines = (f"{n:10}{a:.4f} {b:.4f}\n {c:.4f} {d:.4f}" for n, a, b, c, d in layout("square", taxa))
    assert_matrix(save("    4\n" + "\n".join(lines), "outfile"), taxa)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",A,B,C\nA,0,1,2\nB,1,0,3\nC,2,4,0", "row 4: .*'C' to 'B' is 4, but 3 the other way"),
        (",A,B,C\nA,0,1,2\nB,1,0,\nC,2,3,0", "row 3: .*'B' to 'C' is missing"),
        (",A,B,C\nA,0\nB,NA,0\nC,2,3,0", "row 3: .*'B' to 'A' is missing"),
        (",A,B,C\nA,0\nB,1,0\nC,2,0", "row 4: .*missing"),
        (",A,B,C\nA,0\nB,-1,0\nC,2,3,0", "row 3: .*negative"),
        (",A,B,C\nA,0\nB,1,0\nC,2,inf,0", "row 4: .*'inf', not a number"),
        ("0\n1,0\n2,3,0\n4,5,6,0", "name"),
        (",A,B,C\nA,1\nB,1,1\nC,2,3,1", "row 2: .*must be 0"),
        (",A,B,C\nA,0\nB,1,0\nB,2,3,0", "row 4: the taxon 'B' is already in row 3"),
        (",A,B,X\nA,0\nB,1,0\nC,2,3,0", "row 4: the taxon 'C' is not in the header"),
        (",X,Y,Z\nA,0\nB,1,0\nC,2,3,0", "row 2: the taxon 'A' is not in the header"),
        (",A,B,C,D\nA,0,1,2,3\nB,1,0,3,4\nC,2,3,0,5", "row 1: the taxon 'D' has no row"),
        (",A,B,C\nA,0,1,2\nB,1,0,3,9\nC,2,3,0", "row 3: 4 distances"),
        (',A,B,C\nA,0\nB,950,0\nC,"1,200",800,0', "row 4: .*decimals or thousands"),
        (",A,B\nA,0,1\nB,1,0", "2 taxa"),
        ("0,1,2\n1,0,3\n2,3,0", "name"),
        ("4\nA 0\nB 1 0\nC 2 3 0", "row 1: 4 taxa are announced, but 3 follow"),
        ("3\nA 0.0000000\nB -1.000000 0.0\nC 2.0000000 3.0 0.0", "row 3: .*negative"),
        ("\n\n", "empty"),
    ],
)
def test_bad_matrix(save, text, message):
    with pytest.raises(InputError, match=f"data.txt.*{message}"):
        read_distances(save(text, "data.txt"))


def assert_chip(path):
    genes, table, is_tumour, _ = read_expression(path)
    assert (genes, table.tolist()) == (["g1", "g2"], [[1, 2, 3, 4], [5, 6, 7, 8]])
    assert table.dtype.kind == "i" and is_tumour.tolist() == [False, True, False, True]


@pytest.mark.parametrize(
    "text",
    [
        "gene,normal,tumour,normal,tumour\n" + GENES,
        "Renal chip\n\n,NORMAL 1,Tumor_1,healthy2,CarcinomaB\n" + GENES,
        "id,P1_N,P1_T,N2,T2\n" + GENES,
        "id,non-tumour,cancer,adjacent normal,tumour.1\n" + GENES,
        "id,s1,s2,s3,s4\nclass,control,case,control,case\n" + GENES,
        "gene,N,T,N,T\n" + GENES + "Total,6,8,10,12",
        "N,T,N,T,description,gene\n1,2,3,4,x,g1\n5,6,7,8,y,g2",
        "normal1,tumour1,normal2,tumour2\n" + GENES,
        'gene,Description,N,T,N,T,notes\ng1,"a, b",1,2,3,4\ng2,,5,6,7,8,odd',
        ",gene,N,T,N,T\n0,g1,1,2,3,4\n1,g2,5,6,7,8",
        "gene;N;T;Entrez ID;N;T\ng1;1,0;2;77;3;4\ng2;5;6;78;7;8",
    ],
)
def test_expression_tables(save, text):
    assert_chip(save(text))


def test_expression_workbook_keeps_decimals(save):
    path = save([["gene", *"NNTT"], ["g", 1.5, -2, 3, 4e-3]], "chip.xlsx")
    assert read_expression(path)[1].tolist() == [[1.5, -2, 3, 0.004]]


@pytest.mark.parametrize(
    "classes",
    [
        "# normal tumor\n0 1 0 1",
        "#Normal Tumor\n1 2 1 2",
        "# tumor normal\nnormal tumor normal tumor",
    ],
)
def test_gct_with_cls(save, classes):
    save("4 2 1\n" + classes, "chip.cls")
    assert_chip(save(GCT, "chip.gct"))


def test_gct_with_notes_on_its_samples(save):
    save("4 2 1\n# normal tumor\n0 1 0 1", "chip.cls")
    text = GCT.replace("1.2\n2\t4", "1.3\n2\t4\t1\t1").replace("\ng1", "\nage\tna\t9\t9\t9\t9\ng1")
    assert_chip(save(text, "chip.gct"))


@pytest.mark.parametrize(
    ("gct", "classes", "message"),
    [
        (GCT, None, "chip.gct, row 3: .*chip.cls"),
        (GCT, "# normal tumor\n1 0 1 0", "chip.cls, row 3: .*programs differ"),
        (GCT, "# ALL AML MLL\n0 1 2 1", "chip.cls, row 3: 3 classes"),
        (GCT, "# normal tumor\n0 1 0", "chip.cls, row 3: 3 labels"),
        (GCT.replace("2\t4", "3\t4"), "# normal tumor\n0 1 0 1", "chip.gct, row 2: 3 genes"),
    ],
)
def test_bad_gct(save, gct, classes, message):
    if classes:
        save("4 2 1\n" + classes, "chip.cls")
    with pytest.raises(InputError, match=message):
        read_expression(save(gct, "chip.gct"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gene,N,T,N,adenoma\n" + GENES, "row 1: .*give 3: 'N', 'T', 'adenoma'"),
        ("gene,N,T,N,tumour-free\n" + GENES, "row 1: .*'tumour free'"),
        ("gene,GSM1,GSM2,GSM3,GSM4\n" + GENES, "row 1: .*give 1: 'GSM'"),
        ("gene,N,T,N,N\n" + GENES, "row 1: .*tumour has 1"),
        ("gene,N,T,N,T\n", "row 1: no genes"),
        ("gene,N,T,N,T\ng1,1,2,3\n", "row 2: .*'g1' in 'T' is missing"),
        ("gene,N,T,N,T\n\ng1,1,nan,3,4\n", "row 3: .*missing"),
        ("gene,N,T,N,T\ng1,1,1_0,3,4\n", "row 2: .*'1_0', not a number"),
        ("gene,N,T,N,T\ng1,1,1e200,3,4\n", "row 2: .*beyond"),
        ("gene,N,T,N,T\ng1,1,2,3,4,5\n", "row 2: 6 cells"),
        ("gene,N,T,N,T\n" + GENES + GENES, "row 4: the gene 'g1' is already in row 2"),
        ("gene,N,T,N,T\n" + GENES + ",1,2,3,4", "row 4: the gene has no name"),
        ("gene;N;T;N;T\ng1;1.234;987;3;4", "row 2: .*decimals or thousands"),
        ("gene,N,T,N,T\n\x1b[1mg,1,2,3,4", "row 2: .*control code"),
        ("gene\tN\tT\tN\tT\ng1\t1,234\t987\t3\t4", "row 2: .*decimals or thousands"),
    ],
)
def test_bad_expression(save, text, message):
    with pytest.raises(InputError, match=f"data.csv, {message}"):
        read_expression(save(text))


@pytest.mark.parametrize(
    "text",
    [
        "type,count\nA,1600\nB,2\nAB,0\nO,11",
        "0,11\nab,0\nType B,2.0\na,1600\nTotal,1613",
        'Survey\n\nCount,Blood type\n"1,600",A\n2,B\n0,AB\n11,O',
        "type,percent,count\nA,99.2,1600\nB,0.1,2\nAB,0,0\nO,0.7,11",
        "A+,1500\nA-,100\nB,2\nAB,0\nO,11",
        "A,B,AB,O\n1600,2,0,11",
    ],
)
def test_blood_types(save, text):
    counts = read_blood_counts(save(text))
    assert list(counts.items()) == [("A", 1600), ("B", 2), ("AB", 0), ("O", 11)]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("A,-1", "row 2: .*not negative"),
        ("A,0.4", "row 2: .*whole number"),
        ("A,1.000", "row 2: .*whole number"),
        ("A,", "row 2: .*missing"),
        ("A,1,600", "row 2: 3 cells"),
        ("X,3\nA,1", "row 2: 'X' is not a blood type"),
        ("A,1\na,2", "row 3: .*twice"),
        ("", "type A has no row"),
        ("A,0", "add up to between 1"),
    ],
)
def test_bad_blood_types(save, rows, message):
    with pytest.raises(InputError, match=f"data.csv.*{message}"):
        read_blood_counts(save(f"type,count\n{rows}\nB,0\nAB,0\nO,0"))


@pytest.mark.parametrize(
    "text",
    [
        "HHTH",
        "# Monday\nh h\r\nt, h\n",
        "Heads\nhead\nTAILS\nheads",
        "result\n1\n1\n0\n1",
        "toss,face\n1,H\n2,H\n3,T\n4,H",
        "['H', 'H', 'T', 'H']",
    ],
)
def test_tosses(save, text):
    assert read_tosses(save(text)) == "HHTH"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("HHXT\nHT", "row 1: 'X'"),
        ("HH\n\nT0", "row 3: '0'"),
        ("1\n2\n1", "row 2: '2'"),
        ("H", "found 1"),
        pytest.param("H" * 100_001, "found 100,001", id="long"),
    ],
)
def test_bad_tosses(save, text, message):
    with pytest.raises(InputError, match=f"data.csv.*{message}"):
        read_tosses(save(text))


@pytest.mark.parametrize("turned", [False, True])
def test_a_covariate_is_no_gene(save, turned):
    rows = [["id", "S1", "S2", "S3", "S4"], ["condition", "mock", "mock", "flu", "flu"]]
    names = ["age", "Age (years)", "BMI", "batch_id", "age-1", "BMI1", "AGER"]
    rows += [[name, "1", "2", "3", "5"] for name in names]
    text = "\n".join(map(",".join, zip(*rows, strict=True) if turned else rows))
    assert read_expression(save(text)).genes == ["age-1", "BMI1", "AGER"]
