import csv
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biograde.autograder import tables
from biograde.autograder.disk import replacing, write_atomically
from biograde.autograder.errors import InputError

ROWS = [["Marks, spring"], [], ["id", "name", "x"], ["007", "Núñez, José", "1,5"], ["8", "B", "2"]]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_dialects_read_alike_and_survive_a_copy(tmp_path, separator, encoding, end):
    def save(path, rows):
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=separator, lineterminator=end).writerows(rows)
        return path

    source = save(tmp_path / "in.csv", ROWS)
    assert tables.read_rows(source) == ROWS
    values = {4: Decimal("0.20")}
    tables.copy_columns(source, tmp_path / "out.csv", [1, 2], header=2, changed=2, values=values)
    wanted = save(tmp_path / "wanted.csv", [*ROWS[:2], ROWS[2][1:], ROWS[3][1:], ["B", "0,20"]])
    assert (tmp_path / "out.csv").read_bytes() == wanted.read_bytes()


def test_workbook_cells_are_read_as_shown(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet()
    sheet["A2"], sheet["B2"], sheet["C2"], sheet["A4"] = "007", 7, 1.5, 12.0
    sheet["B2"].number_format = "0000"
    book.save(tmp_path / "t.xlsx")
    blank = ["", "", ""]
    rows = [blank, ["007", "0007", "1.5"], blank, ["12", "", ""]]
    assert tables.read_rows(tmp_path / "t.xlsx") == rows


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'a,b\n1,"2\n3,4\n', "row 2: a quotation mark"),
        (b"PK\x03\x04junk", "not a readable .xlsx"),
        (b"\xd0\xcf\x11\xe0junk", "Save it as CSV"),
        (b"\n" * 1_000_001, "more than 1,000,000 rows"),
        (None, "No such file"),
    ],
    ids=["quote", "zip", "xls", "rows", "missing"],
)
def test_bad_tables_name_the_cause(tmp_path, data, cause):
    if data is not None:
        (tmp_path / "t.csv").write_bytes(data)
    with pytest.raises(InputError, match=f"t.csv.*{cause}"):
        tables.read_rows(tmp_path / "t.csv")


def test_text_has_plain_line_ends(tmp_path):
    (tmp_path / "t").write_bytes(">é\r\nAC\r".encode("utf-16"))
    assert tables.read_text(tmp_path / "t") == ">é\nAC\n"


def test_numbers():
    texts = ["1,5", " −2 ", "1e-3", ".5"]
    assert [tables.parse_number(text) for text in texts] == [1.5, -2, 0.001, 0.5]
    for text in ["", "nan", "inf", "1e999", "1_0", "1,234.5", "two"]:
        with pytest.raises(ValueError, match="not a number"):
            tables.parse_number(text)


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    tables.write_csv(tmp_path / "t.csv", [["=1+1", "@a", "-x", "-3", -2.5, 3.0, None, "'tis"]])
    assert (tmp_path / "t.csv").read_text() == "'=1+1,'@a,'-x,-3,-2.5,3,,'tis\n"


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.text("'=+-@\t\r\n \",;a1"), min_size=2, max_size=2))
def test_written_text_reads_back(tmp_path_factory, row):
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    tables.write_csv(path, [["a", "b"], row])
    cells = [tables.unguard(cell).lstrip(" ") for cell in tables.read_rows(path)[1]]
    assert cells == [text.lstrip(" ") for text in row]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    write_atomically(tmp_path / "new" / "f", b"old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "new" / "f") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [path.read_bytes() for path in (tmp_path / "new").iterdir()] == [b"old"]
