import pytest
from support.lms import SYSTEMS, simulated_class, write_gradebook, write_worksheet

from biograde.autograder.errors import InputError
from biograde.autograder.lms.roster import lists_staff_too, merge, read_roster
from biograde.autograder.student import Student

PEOPLE = simulated_class(12)


@pytest.fixture
def roster(tmp_path):
    def read(text):
        (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
        return read_roster(tmp_path / "roster.csv")

    return read


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("system", ["plain", *SYSTEMS])
def test_every_export_gives_the_class_and_no_one_else(tmp_path, system, suffix):
    students = read_roster(write_gradebook(tmp_path / f"r{suffix}", system, PEOPLE))
    assert [(s.id, s.name) for s in students] == [(p.number, p.name) for p in PEOPLE]


def test_a_typed_roster(roster):
    (student,) = roster("Class list\n\n E-Mail ; NAME ; Id \n\n a@x.edu ; Ann  Lee ; 007 \n;;\n")
    assert (student.id, student.name, student.email) == ("007", "Ann Lee", "a@x.edu")


def test_identifiers_that_passed_through_a_spreadsheet(roster):
    students = roster('SID,Name\n"=""007""",A\n\'008,B\n9.0,C\n---\n')
    assert [student.id for student in students] == ["007", "008", "9"]


def test_moodle_participants(roster):
    (student,) = roster('"First name",Surname,"Email address",Groups\nAnn,Lee,a@x.edu,\n')
    assert (student.id, student.name) == ("a@x.edu", "Ann Lee")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,name\na,A\nA,B", "row 3: the id 'A' is also in row 2"),
        ("id,name\n../a,A", "row 2: the id '../a' cannot be a folder"),
        ("id,name\nCON,A", "cannot be a folder"),
        ("id,name\n,Ann", "row 2: Ann has no id"),
        ("id,name\n9.18E+11,Ann", "has rounded"),
        ("id,name\n", "no students"),
        ("a,Ann,a@x.edu\n", "no column identifies"),
        ("", "no column identifies"),
        ("Identifier,Grade\nParticipant 1,", "anonymous"),
    ],
)
def test_bad_rosters_name_the_cause(roster, text, cause):
    with pytest.raises(InputError, match=cause):
        roster(text)


def test_known_students_keep_their_ids_and_gain_identifiers(roster, tmp_path):
    known = roster("id,name,email\n" + "\n".join(f"s{p.serial},{p.name},{p.email}" for p in PEOPLE))
    for system in SYSTEMS:
        known = merge(known, read_roster(write_gradebook(tmp_path / "r.csv", system, PEOPLE)))
        assert [student.id for student in known] == [f"s{p.serial}" for p in PEOPLE]
    gained = {"canvas_id": "48000", "login": "okafor_0", "student_number": "00918000"}
    assert known[0].identifiers == gained


@pytest.mark.parametrize("emails", [("a@x.edu", "b@x.edu"), ("", "")])
def test_a_later_worksheet_is_not_confused_with_the_earlier(roster, emails):
    def worksheet(ann, bo, more=""):
        rows = f"Participant {ann},Ann,{emails[0]}\nParticipant {bo},Bo,{emails[1]}\n{more}"
        return roster("Identifier,Full name,Email address\n" + rows)

    known = worksheet(1, 2)
    *later, newcomer = merge(known, worksheet(3, 1, "Participant 2,Cy,"))
    assert [(s.id, s.name) for s in later] == [(s.id, s.name) for s in known]
    assert [s.identifiers["moodle_participant"] for s in later] == ["3", "1"]
    assert newcomer.id not in {student.id for student in known}


def test_people_who_only_resemble_each_other_stay_apart(roster):
    known = roster("id,name,email\n007,Ann,lab@x.edu\nb,Bo,bo@x.edu")
    new = roster("id,name,email\n7,Cy,lab@x.edu\n007,Ann,lab@x.edu\nc,Bo,bo2@x.edu")
    assert [student.id for student in merge(known, new)] == ["7", "007", "c"]


JOSE = Student("s1", "José Bjørn", "j@x.edu", {"login": "jb"}, dropped=True)


@pytest.mark.parametrize(
    ("row", "may_rename"),
    [
        (Student("s9", "Ann Lee", "J@x.edu"), False),
        (Student("s9", "Ann Bjørn", "j@x.edu"), False),
        (Student("s9", "Ann Lee", "", {"login": "jb"}), False),
        (Student("S1", "Ann Lee", "j@x.edu"), False),
        (Student("s1", "Ann Bjørn", "a@x.edu"), True),
        (Student("s1", "Ann Lee"), True),
    ],
)
def test_a_row_that_would_make_one_person_of_two_is_refused(row, may_rename):
    with pytest.raises(InputError, match=f"{row.name}.*José Bjørn.*two people"):
        merge([JOSE], [row])
    if may_rename:
        assert [(s.id, s.name) for s in merge([JOSE], [row], rename=True)] == [("s1", row.name)]
    else:
        with pytest.raises(InputError):
            merge([JOSE], [row], rename=True)


@pytest.mark.parametrize(
    "row",
    [
        Student("0042", "BJORN, Jose", "j@x.edu"),
        Student("0042", "José María Bjørn", "", {"login": "jb"}),
        Student("0042", "0042", "j@x.edu"),
        Student("S1", "José Bjørn"),
        Student("s1", "José Bjørn", "new@x.edu"),
        Student("s1", "Ann Lee", "j@x.edu"),
        Student("s1", "José Lee"),
    ],
)
def test_the_same_person_is_recognised_and_stays_dropped(row):
    assert [(student.id, student.dropped) for student in merge([JOSE], [row])] == [("s1", True)]


@pytest.mark.parametrize(
    ("headings", "staff_too"),
    [
        ("First name,Last name,Email address,Groups", True),
        ("First name,Surname,ID number,Email address,Department", True),
        ("First name,Last name,Email address,Groups,Roles", False),
        ("First name,Last name,Email address,Course total (Real)", False),
        ("Identifier,Full name,Email address,Group", False),
        ("id,name,email,groups", False),
    ],
)
def test_lists_that_hold_teachers_too(tmp_path, headings, staff_too):
    (tmp_path / "r.csv").write_text(headings)
    assert lists_staff_too(tmp_path / "r.csv") == staff_too


def test_a_worksheet_in_team_mode_gives_no_participant_numbers(tmp_path, roster):
    path = write_worksheet(tmp_path / "w.csv", PEOPLE, {}, teams={PEOPLE[0].number: "Team A"})
    assert not any(student.identifiers for student in read_roster(path))
    known = roster("Identifier,Full name\nParticipant 1,Ann")
    (ann,) = merge(known, roster("Identifier,Full name,Group\nParticipant 9,Ann,A"))
    assert (ann.id, ann.identifiers) == ("moodle-1", {})


def test_identifiers_that_point_to_two_students_are_refused(roster):
    known = roster("id,name,email,login\na,Ann,a@x.edu,ann\nb,Bo,b@x.edu,bo")
    with pytest.raises(InputError, match="any of the known students a, b"):
        merge(known, roster("SID,Name,Email,Username\n1,Ann,a@x.edu,bo"))
