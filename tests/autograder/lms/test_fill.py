import openpyxl
import pytest
from support.lms import SYSTEMS, read_scores, simulated_class, write_gradebook, write_worksheet

from biograde.autograder.errors import InputError
from biograde.autograder.lms.fill import fill_gradebook
from biograde.autograder.lms.roster import read_roster
from biograde.autograder.student import Student
from biograde.autograder.tables import read_rows

PEOPLE = simulated_class(12)
ROSTER = [
    Student("a", "Ann Lee", "alee@x.edu"),
    Student("b", "Bo Ek", "bek@x.edu"),
    Student("c", "Cy Oh", "coh@x.edu"),
]
NAMES = ["ps3", "Problem Set 3"]


def export(source, out, roster, scores, column=None, maximum=10, **options):
    return fill_gradebook(
        source,
        out,
        names=NAMES,
        column=column,
        roster=roster,
        scores=scores,
        maximum=maximum,
        **options,
    )


@pytest.fixture
def fill(tmp_path):
    def run(text, column=None, **options):
        source, out = tmp_path / "in.csv", tmp_path / "out.csv"
        source.write_bytes(text.encode())
        scores = {"a": 7.25, "b": 5, "c": 0}
        filled = export(source, out, ROSTER, scores, column=column, **options)
        return out.read_bytes().decode(), filled

    return run


@pytest.mark.parametrize("roster_from", ["plain", None])
@pytest.mark.parametrize("system", ["plain", *SYSTEMS])
def test_every_system_is_filled_to_its_own_points(tmp_path, system, roster_from):
    roster = read_roster(write_gradebook(tmp_path / "r.csv", roster_from or system, PEOPLE))
    source = write_gradebook(tmp_path / "in.csv", system, PEOPLE, assignment=1)
    scores = {p.number: p.serial / 4 for p in PEOPLE[1:]}
    filled = export(source, tmp_path / "o.csv", roster, scores)
    scale = 1 if system in ("plain", "gradescope") else 2
    assert read_scores(tmp_path / "o.csv", PEOPLE) == {id: scale * s for id, s in scores.items()}
    assert (filled.filled, filled.points, filled.unmatched_rows) == (11, 10 * scale, [])


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    ("system", "kept"),
    [
        ("canvas", [0, 1, 2, 3, 4, 6]),
        ("moodle", [0, 1, 2, 3, 5, 7]),
        ("blackboard", [0, 1, 2, 3, 5]),
        ("brightspace", [0, 1, 2, 3, 4, 5]),
    ],
)
def test_only_what_the_import_needs_is_kept(tmp_path, system, kept, suffix):
    source, out = write_gradebook(tmp_path / f"in{suffix}", system, PEOPLE), tmp_path / f"o{suffix}"
    filled = export(source, out, read_roster(source), {})
    assert read_rows(out) == [[row[at] for at in kept] for row in read_rows(source)]
    assert filled.system == (system if system in ("canvas", "moodle") else "")


def test_the_kept_cells_keep_their_bytes(fill):
    out, filled = fill(
        "\ufeffStudent;ID;SIS Login ID;Section;Email;ps30 (1);Problem set 3 (2)\r\n"
        "    Points Possible;;;;;5,00;20,00\r\n"
        '"Lee, Ann";1;alee;"A\n""1""";;4,50;1,00\r\n'
        "Ek, Bo;2;bek;A;;;EX\r\n\r\n"
        "Zed, Di;3;dzed;A;;;3,00"
    )
    assert out == (
        "\ufeffStudent;ID;SIS Login ID;Section;Problem set 3 (2)\r\n"
        "    Points Possible;;;;20,00\r\n"
        '"Lee, Ann";1;alee;"A\n""1""";14,50\r\n'
        "Ek, Bo;2;bek;A;EX\r\n\r\n"
        "Zed, Di;3;dzed;A;3,00"
    )
    assert (filled.column, filled.filled, filled.excused) == ("Problem set 3 (2)", 1, ["b"])
    assert (filled.unmatched_rows, filled.without_row) == (["row 6 (Di Zed)"], ["c"])


def test_a_canvas_file_with_its_columns_moved_keeps_who_is_who(fill):
    out, _ = fill("Quiz (2),ps3 (1),Section,ID,Student\n5,20,,,Points Possible\n4,,A,1,Ann Lee")
    assert out == "ps3 (1),Section,ID,Student\n20,,,Points Possible\n14.50,A,1,Ann Lee"


def test_a_workbook_gets_numbers(tmp_path):
    source = write_gradebook(tmp_path / "in.xlsx", "canvas", PEOPLE[:1])
    roster, out = read_roster(source), tmp_path / "out.xlsx"
    scores = {"00918000": 1}
    export(source, out, roster, scores, maximum=3)
    row = [cell.value for cell in openpyxl.load_workbook(out).active[4]]
    assert row[2:] == ["00918000", "okafor_0", "BIO 301 A", 6.67]


def test_an_earlier_worksheets_numbers_and_shared_names_fill_nothing(fill):
    rows = "Participant 1,Ann Lee,{}\nParticipant 2,Bo Ek,{}\nParticipant 3,Bo Ek,{}\n"
    text = "Identifier,Full name,Grade,Maximum grade\n" + rows.format(*[",10"] * 3)
    head = "Identifier,Full name,Grade\n"
    assert fill(text)[0] == head + rows.format("7.25", "", "")
    assert fill(text, participants={"3": "b"})[0] == head + rows.format("7.25", "", "5.00")


def test_a_blind_worksheet_is_filled_by_the_numbers_of_its_download(tmp_path):
    source, out = (
        write_worksheet(tmp_path / "in.csv", PEOPLE[:3], {}, blind=True),
        tmp_path / "o.csv",
    )
    export(source, out, ROSTER, {"a": 1, "b": 2}, participants={"730000": "b", "730002": "a"})
    assert [row[1] for row in read_rows(out)] == ["Grade", "4.00", "", "2.00"]
    with pytest.raises(InputError, match="Collect its download"):
        export(source, out, ROSTER, {"a": 1})


def test_a_groups_id_is_not_taken_for_a_participant(tmp_path):
    teams, out = {PEOPLE[0].number: "Team A"}, tmp_path / "o.csv"
    source = write_worksheet(tmp_path / "in.csv", PEOPLE[:2], {}, teams=teams)
    roster, participants = read_roster(source), {"730001": PEOPLE[0].email}
    export(source, out, roster, {PEOPLE[0].email: 1}, participants=participants)
    assert [row[3] for row in read_rows(out)] == ["Grade", "2.00", ""]
    write_worksheet(source, PEOPLE[:2], {}, teams=teams, blind=True)
    with pytest.raises(InputError, match="Reveal the identities"):
        export(source, out, roster, {PEOPLE[0].email: 1}, participants=participants)


@pytest.mark.parametrize(("score", "figure"), [(118 / 3, "39.33"), (2.675, "2.67"), (40, "40.00")])
def test_the_figure_is_the_one_that_the_student_sees(tmp_path, score, figure):
    (tmp_path / "in.csv").write_text("id\na")
    export(tmp_path / "in.csv", tmp_path / "o.csv", ROSTER, {"a": score}, maximum=44)
    assert (tmp_path / "o.csv").read_text() == f"id,ps3\na,{figure}"


def test_the_gradebook_file_is_never_overwritten(tmp_path):
    source = write_gradebook(tmp_path / "in.csv", "canvas", PEOPLE)
    (tmp_path / "link.csv").symlink_to(source)
    for out in (source, tmp_path / "link.csv"):
        with pytest.raises(InputError, match="another name"):
            export(source, out, read_roster(source), {})


@pytest.mark.parametrize(
    ("text", "column", "out_of", "last"),
    [
        ("id,Lab\na,", "lab", 100, "a,72.50"),
        ("id\na", None, 100, "a,72.50"),
        ("Username,ps3 Points Grade,End-of-Line Indicator\na,,#", None, 10, "a,7.25,#"),
        ("Email,Total Score,Max Points\nalee@x.edu,,4.0", None, None, "alee@x.edu,2.90"),
        ("SID,x,x - Max Points,ps3,ps3 - Max Points\na,,1,,100", None, None, "a,72.50"),
        ("Username,ps3 [Total Pts: up to 20 Score] |6\na,", None, 20, "a,14.50"),
        ('Username,"ps3 [Total Pts: 1,000 Score] |6"\na,', None, 1000, "a,725.00"),
    ],
)
def test_other_columns(fill, text, column, out_of, last):
    assert fill(text, column, out_of=out_of)[0].splitlines()[-1] == last


@pytest.mark.parametrize(
    ("text", "out_of", "cause"),
    [
        ("id,ps30\na,", None, "no column is called 'ps3' or 'Problem Set 3'.*'ps30'"),
        ("id,ps3,PS 3\na,,", None, "several columns.*name the column"),
        ("id,ps3\nz,", 10, "none of its rows"),
        ("Student,ID,Section,ps3 (1)\nPoints Possible,,,0.00\nAnn Lee,1,A,", 5, "how many points"),
        ('Username,"ps3 [Total Pts: 1,000 Score] |6"\na,', None, "how many points"),
        ("Username,ps3 [Total Pts: 20 Percentage] |6\na,", None, "primary display"),
        ("Username,ps3 [Total Pts: 20 Score] |6\na,", 10, "out of 20, not 10"),
        ("Email address,Assignment: ps3 (Real)\nalee@x.edu,-", None, "Say what it is out of"),
        ("Identifier,Full name,Grade,Scale\nParticipant 1,Ann Lee,,Good", 10, "takes a scale"),
        ("id,ps3\na,", None, "Say what it is out of"),
        ("id,ps3\na,", 0, "above 0"),
        ("id,ps3\na,", float("nan"), "above 0"),
    ],
)
def test_what_could_give_a_wrong_grade_is_refused(fill, tmp_path, text, out_of, cause):
    with pytest.raises(InputError, match=cause):
        fill(text, out_of=out_of)
    assert not (tmp_path / "out.csv").exists()
