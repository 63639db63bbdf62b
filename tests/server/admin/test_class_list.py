"""A list gives the right names, or a refusal with the way out."""

import csv
import io

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from dots_server.admin.roster.commands import read_list
from dots_server.admin.roster.sheet import MAX_NAMES, decoded
from dots_tui.errors import Refused
from tests.support.play import refused

CLASS = ["Ada Lovelace", "José Muñoz", "Hélène Lefèvre"]


def read(text, columns="", notes=None):
    data = text if isinstance(text, bytes) else text.encode()
    return read_list(io.BytesIO(data), [] if notes is None else notes, columns)


def of_class(above, row, below=""):
    """In `row`, {0} is a first name, {1} a last name and {2} a number."""
    rows = [row.format(*name.split(), number) for number, name in enumerate(CLASS, 1)]
    return "\n".join([*filter(None, [above]), *rows, below])


TYPED = {
    "plain": of_class("", "{0} {1}"),
    "untidy": "\r\n Ada  Lovelace \r\n\r\n\u200eJose\u0301\u00a0Muñoz,\r\nHélène Lefèvre\r\n\r\n",
    "titled": of_class("Class 7B\nChess Club\nSpring 2026\nTeacher: Ms Ray\n-----\n", "{0} {1}", "Total: 3"),
    "a teacher's": of_class("Mrs Smith's maths set", "{0} {1}", "3 pupils\nPage 1 of 1"),
    "in groups": "Group A\nAda Lovelace\nJosé Muñoz\n\nRoom 4\nGirls:\nHélène Lefèvre",
    "titled in words": of_class("Fifth Grade\n3rd Grade\nSpring Term\nStudent List", "{0} {1}", "N/A"),
    "titled abroad": of_class("LISTA DE ALUMNOS\nListe des élèves\n6ème B\n学生名单", "{0} {1}"),
    "dated": of_class("Year 7 Robins\nDate: 3 May", "{0} {1}", "Printed on 3 May by Kim Ray"),
    "at tables": "Table 1\nAda Lovelace\nJosé Muñoz\n\nTable 2\nHélène Lefèvre",
    "headed": of_class("Robins\nName", "{0} {1}"),
    "headed in Finnish": of_class("Nimi", "{0} {1}"),
    "with addresses": of_class("Names:", "{0} {1} <pupil{2}@example.org>"),
    "last, first": "Lovelace, Ada\nJosé Muñoz\nLefèvre, Hélène",
    "last, first and class": of_class("", "{1}, {0},7B"),
    "last, first in semicolons": of_class("Class 7B, spring, 2026", "{1}, {0};{2}"),
    "quoted last, first": of_class('ID,"Name (Last, First)"', '{2},"{1}, {0}"'),
    "unquoted last, first": of_class("Student,Class", "{1}, {0},7B"),
    "spaced": of_class("First name, Last name", "{0}, {1}"),
    "German": of_class("sep=;\nKlassenliste\nNr.;Name;Vorname", "{2};{1};{0}"),
    "French": of_class("Nom de l'élève\tPrénom", "{1}\t{0}"),
    "Spanish": of_class("Nombre;Apellidos", "{0};{1}"),
    "whole and first": of_class("Name,First name", "{0} {1},{0}"),
    "whole and last": of_class("Surname,Pupil", "{1},{0} {1}"),
    "whole and preferred": of_class("Name,Preferred name", "{0} {1},Bo"),
    "preferred and last": of_class("Preferred name,Surname", "{0},{1}"),
    "beside a parent's": of_class("First name,Last name,Child's name", "Anne,Byron,{0} {1}"),
    "numbers and names": of_class("", "{2}\t{0} {1}\tp{2}@example.org"),
    "Markdown": of_class("```md\n| Name | House |\n|---|---|", "| {0} {1} | Red |", "```"),
    "pages": "Students,,,\nMs Ray, room 4,,\n,,,\nStudent ID,Surname,Forename,Parent name\n"
    "1,Lovelace,Ada,Anne Byron\n,,,\n2,Muñoz,José,Eva Muñoz\nStudent ID,Surname,Forename,Parent name\n"
    "3,Lefèvre,Hélène,Luc Lefèvre",
}
EXPORTS = {
    "Blackboard": of_class(
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Last Access"\t"Availability"',
        '"{1}"\t"{0}"\t"u{2}"\t""\t"2026-09-01 10:00:00"\t"Yes"',
        "Ray_PreviewUser\tKim\tkray_previewuser\t\t\tYes\nGone\tLong\tu9\t\t\tNo",
    ),
    "Brightspace": of_class(
        "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator",
        "#{2},#u{2},{1},{0},u{2}@example.org,#",
        "#9,#demo,ZZStudent,ZZDemo,,#",
    ),
    "Canvas": of_class(
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (101),Current Score\n,,,,,Manual Posting,\n"
        "    Points Possible,,,,,10.00,(read only)",
        '"{1}, {0}",50{2},s{2},u{2},Maths,9.00,90',
        '"Student, Test",599,,0a1b,Maths,,',
    ),
    "Canvas in Spanish": of_class(
        "Student,ID\n    Puntos posibles,", '"{1}, {0}",50{2}', '"Estudiante, Prueba",599'
    ),
    "Canvas groups": of_class(
        "name,canvas_user_id,login_id,sections,group_name", '"{1}, {0}",{2},u{2},Maths,Red'
    ),
    "GitHub Classroom": "identifier,github_username,github_id,name\nAda Lovelace,,,\n"
    'José Muñoz,jm,12,J. M.\n"Lefèvre, Hélène",,,',
    "GitHub Classroom by number": of_class(
        "identifier,github_username,github_id,name", "s{2},u{2},{2},{0} {1}"
    ),
    "Google Classroom": of_class(
        'Last Name,First Name,Email Address,Quiz\nDate,,,"Sep 4, 2026"\nPoints,,,20',
        "{1},{0},u{2}@example.org,18",
        "Class average,,,18",
    ),
    "Google Forms": of_class(
        "Timestamp,Email Address,What is your name?",
        "2026/09/01,u{2}@example.org,{0} {1}",
        "2026/09/02,u1@example.org,Ada Lovelace",
    ),
    "Google Workspace": of_class(
        "First Name [Required],Last Name [Required],Org Unit Path [Required],Status [READ ONLY]",
        "{0},{1},/Lake View/Pupils,Active",
        "Kim,Ray,/Staff/Maths,Active\nLong,Gone,/Pupils,Suspended",
    ),
    "Microsoft 365": of_class(
        "Display name,User principal name,First name,Last name", "{1} {0},u{2}@x.org,{0},{1}"
    ),
    "Microsoft SDS": of_class(
        "SIS ID,School SIS ID,First Name,Middle Name,Last Name,Username,Status",
        "{2},1,{0},Jo,{1},u{2},Active",
    ),
    "Microsoft Teams": of_class(
        "1. Summary\nMeeting title\tChess\nAttended participants\t4\nStart time\t9/1/26, 9:00:00 AM\n\n"
        "2. Participants\nName\tFirst Join\tLast Leave\tEmail\tParticipant ID (UPN)\tRole\n"
        "Kim Ray\t9/1/26, 9:00\t9/1/26, 9:50\tk@x.org\tk@x.org\tOrganizer",
        "{0} {1}\t9/1/26, 9:00\t9/1/26, 9:50\tu{2}@x.org\tu{2}@x.org\tPresenter",
        "\n3. In-Meeting Activities\nName\tJoin Time\tEmail\tRole\nAda Lovelace\t9/1/26, 9:00\tu1@x.org\tPresenter",
    ),
    "Microsoft Teams' log": of_class(
        "Full Name\tUser Action\tTimestamp", "{0} {1} (Guest)\tJoined\t9:00", "Ada Lovelace\tLeft\t9:50"
    ),
    "Moodle": of_class(
        '"First name","Last name","ID number",Institution,"Email address",Roles,"Last downloaded from this course"',
        "{0},{1},,,u{2}@example.org,Student,1790000000",
        "Kim,Ray,,,k@example.org,Non-editing teacher,1790000000\nOverall average,,,,,,",
    ),
    "OneRoster": of_class(
        "sourcedId,status,enabledUser,role,username,givenName,familyName,middleName,identifier\n"
        "t1,active,true,teacher,kr,Kim,Ray,,\ng1,active,true,guardian,ab,Anne,Byron,,",
        "s{2},active,true,student,u{2},{0},{1},Jo,{2}",
        "s8,tobedeleted,true,student,u8,Long,Gone,,\ns9,active,false,student,u9,Shut,Out,,",
    ),
    "PowerSchool": of_class("Student_Number\tLastFirst\tGrade_Level", "{2}\t{1}, {0}\t7"),
    "PowerTeacher": of_class(
        "Teacher Name:,Kim Ray\nSection:,Maths 7\nStudent Num,Student Name,Score", '{2},"{1}, {0}",9'
    ),
    "Schoology": of_class(
        "Unique User ID,First Name,Last Name,Username,Assignment Title,Max Points",
        "1_{2},{0},{1},u{2},Quiz,10\n1_{2},{0},{1},u{2},Essay,20",
    ),
    "SIMS": of_class(
        "Class List Report\nLegal Surname,Legal Forename,Preferred Forename,Reg Group,Adno",
        "{1},{0},,7B,00{2}",
        "Males: 1  Females: 2  Total: 3",
    ),
    "a university's": of_class("Code,Student Last,Student First Middle", "{2},{1},{0}"),
}


@pytest.mark.parametrize("text", (TYPED | EXPORTS).values(), ids=TYPED | EXPORTS)
def test_the_names_are_found(text):
    assert read(text) == CLASS


@pytest.mark.parametrize(
    "mark",
    [
        *(
            "{2} ",
            "{2}.",
            "{2}) ",
            "({2}) ",
            "#{2} ",
            "0{2} - ",
            "{2}:\t",
            "{2}-",
            "{2}º ",
            "o ",
            "a. ",
            "B) ",
            "iv. ",
        ),
        *("● ", "– ", "· ", "•", "- ", "-", "* ", "→ ", "☐ ", "- [x] ", "\uf0b7\t", "① ", "> "),
        *("🔹", "⭐", "・", "+", "x ", "o\t", "a.\t", "{2}\ufe0f\u20e3 ", "{2}/ ", "Nr. {2} ", "N°{2} "),
    ],
)
def test_a_lists_marks_are_no_part_of_a_name(mark):
    assert read(of_class("", mark + "{0} {1}")) == CLASS


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Abel, Ann\nChild, Julia\nDavis, Di", ["Ann Abel", "Julia Child", "Di Davis"]),
        ("Last, James\nNimi, Ola", ["James Last", "Ola Nimi"]),
        ("King, Martin, Jr.\nvan der Berg, Jo Anne", ["Martin King Jr.", "Jo Anne van der Berg"]),
        ('Alumno\n"García López, María José"\n"Ruiz Gil, Eva"', ["María José García López", "Eva Ruiz Gil"]),
        ("Voornaam;Tussenvoegsel;Achternaam\nJan;van;Dijk\nEva;;Smit", ["Jan van Dijk", "Eva Smit"]),
        ("First,Last\nCher,\nSukarno,-\nMark,Page\nMax,Child", ["Cher", "Sukarno", "Mark Page", "Max Child"]),
        ("Name,Student ID\nSam Lee,1\nSam Lee,2\nMs Ray", ["Sam Lee", "Sam Lee", "Ms Ray"]),
        ("Name,Student ID\nSam Lee,N/A\nSam Lee,N/A", ["Sam Lee", "Sam Lee"]),
        ("木村, 淳", ["淳 木村"]),
        ("Name\nPupil 101\nPupil 102", ["Pupil 101", "Pupil 102"]),
        ("-Иван Петров\n-ada", ["Иван Петров", "ada"]),
        ("Apellidos y nombre\nRuiz Gil, Eva", ["Eva Ruiz Gil"]),
        (
            "Gil Paz, Ana Sol\nPaz Ros, Eva\nRos Gil, Juan\nRuiz Gil, Leo",
            ["Ana Sol Gil Paz", "Eva Paz Ros", "Juan Ros Gil", "Leo Ruiz Gil"],
        ),
        ("Name,Class ID\nSam Lee,1\nSam Lee,1", ["Sam Lee", "Sam Lee"]),
        ("First name,Class\nAda,Robins\nAlan,Wrens", ["Ada", "Alan"]),
    ],
)
def test_a_name_is_made_of_all_its_parts(text, names):
    assert read(text) == names


@pytest.mark.parametrize(
    "names",
    [
        ["=1+1", "<b>", "-x", "李雷"],
        ["Pupil 1", "Pupil 2", "Pupil 3"],
        ["Team 1", "Team 2"],
        ["Ada", "Anna List", "Martin King, Jr.", "Nimi", "Ada"],
        ["Ada"],
        ["TJ", "Ada", "Kid100 Lee100"],
        ["कशोर बलासुब्रमानियम"],
        ["Nick", "Christian S.", "Adi L.", "Bo"],
        ["Teacher", "Ada", "Bob"],
        ["Ada", "Emma B", "Emma K.", "Emma (L)"],
        ["李雷", "Ada Lovelace", "Sam Lee 2", "Klas Berg 2", "Max"],
        ["Tom Chess", "Summer Staff", "Math Jones", "Dots"],
        ["j. smith", "Kim min jun", "Eva in het Veld", "Ravi s/o Kumar", "Robert (Bob) Smith"],
        ["Emma 7B", "Emma 7C", "Summer 2"],
        ["A. Turing", "Maria da Silva dos Santos", "ada lovelace", "'Ana Fifita"],
    ],
)
def test_odd_names_are_names(names):
    assert read("\n".join(names), notes=(notes := [])) == names and not notes


FIRSTS = st.sampled_from(["Ada", "Klas", "Max", "Summer", "Christian", "Nimi", "Page", "Jo Anne", "Zoë"])
LASTS = st.sampled_from(
    ["Page", "Child", "Last", "List", "Player", "Grade", "Form", "Date", "Boys", "Left", "de la Cruz"]
)
LAYOUTS = st.sampled_from(
    [
        ("", "{0} {1}"),
        ("", "{1}, {0}"),
        ("Year 7", "{2}. {0} {1}"),
        ("Name", "{1}, {0}"),
        ("Surname,Forename", "{1},{0}"),
        ("Student;ID", "{1}, {0};{2}"),
    ]
)


@given(st.lists(st.tuples(FIRSTS, LASTS), min_size=1, max_size=5, unique_by=lambda pupil: pupil[0]), LAYOUTS)
def test_pupils_named_like_headings_and_titles_are_pupils(pupils, layout):
    assume(pupils[0][0] != "Nimi")  # A first line of headings alone is asked about.
    above, row = layout
    text = "\n".join([above, *(row.format(*pupil, number) for number, pupil in enumerate(pupils, 1))])
    assert read(text) == [" ".join(pupil) for pupil in pupils]


PIECES = [
    *',,;\t\n\n\n" ',
    ", ",
    "Name",
    "First",
    "Last",
    "Student",
    "Role",
    "ID",
    "Ada",
    "Jo Anne",
    "7B",
    "1",
    "-",
    "Jr.",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from(["", "1", "2,1", "Name"]))
def test_any_jumble_gives_names_or_a_refusal(text, columns):
    try:
        names = read(text, columns)
    except Refused as refusal:
        assert refusal.code == "bad-roster"
    else:
        assert names and all(name and name == " ".join(name.split()) for name in names)


def test_every_skipped_row_is_told():
    read("Year 7\nNo,Name\n1,Ada\n2,\n,\n", notes=(notes := []))
    assert notes == ["Skipped line 1: 'Year 7'.", "Skipped line 4: '2'."]


@pytest.mark.parametrize(
    ("text", "shown", "columns"),
    [
        (of_class("", "{1},{0}"), "1 'Lovelace', 2 'Ada'", "2,1"),
        (of_class("Class 7B", "{2},{0},{1},F,Blue"), "2 'Ada', 3 'Lovelace'", "2,3"),
        (of_class("", "{0} {1},Student"), "1 'Ada Lovelace', 2 'Student'", "1"),
        (of_class("Students", "{0},{1}"), "1 'Ada', 2 'Lovelace'", "1,2"),
        (of_class("Rhif;Enw", "{2};{0} {1}"), "1 'Rhif', 2 'Enw'", "2"),
        (of_class("Cyfenw,Enw", "{1},{0}"), "1 'Cyfenw', 2 'Enw'", "enw, Cyfenw"),
        (of_class("A,B", "{1},{0}"), "1 'A', 2 'B'", "2,1"),
        (of_class("Enw,Surname", "{0},{1}"), "1 'Enw', 2 'Surname'", "1,Surname"),
        (of_class("Name,Cyfenw", "{0},{1}"), "1 'Name', 2 'Cyfenw'", "1,2"),
        (of_class("First,Last,First,Last", "{0},{1},Anne,Byron"), "3 'First', 4 'Last'", "1,2"),
    ],
)
def test_unknown_columns_are_shown_and_then_chosen(text, shown, columns):
    with refused("bad-roster") as caught:
        read(text)
    assert shown in caught.value.message and "--columns" in caught.value.message
    assert read(text, columns) == CLASS


def test_chosen_columns_overrule_known_ones_but_not_who_is_a_pupil():
    assert read(EXPORTS["OneRoster"], "givenName") == ["Ada", "José", "Hélène"]
    assert read(EXPORTS["Canvas"], "1") == CLASS


@pytest.mark.parametrize("columns", ["0", "4", "Middle", "2,", "9" * 5000], ids=lambda text: text[:9])
def test_a_column_that_is_not_there_is_refused(columns):
    with refused("bad-roster") as caught:
        read(EXPORTS["a university's"], columns)
    assert "2 'Student Last'" in caught.value.message


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Oakwood School\nAlan Turing", ["Oakwood School", "Alan Turing"]),
        ("Cher\n\nAda Lovelace\nAlan Turing", ["Cher", "Ada Lovelace", "Alan Turing"]),
        ("Ada\nEmma 7B", ["Ada", "Emma 7B"]),
        ("Parent, Ad\nTuring, Alan", ["Ad Parent", "Alan Turing"]),
        ("Nimi\nAda\nAlan", ["Nimi", "Ada", "Alan"]),
        ("García López, María José", ["María José García López"]),
    ],
)
def test_a_doubt_is_refused_with_a_way_out_that_works(text, names):
    with refused("bad-roster") as caught:
        read(text)
    assert "ut Name above" in caught.value.message
    assert read(f"Name\n{text}", "Name") == names


@pytest.mark.parametrize(
    "text",
    [
        of_class("Hillside Primary", "{0} {1}"),
        of_class("AP Physics", "{0} {1}"),
        of_class("Section A", "{0} {1}"),
        of_class("Red Robins\n", "{0} {1}"),
        of_class("Red Robins\n=====", "{0} {1}"),
        of_class("RED ROBINS", "{0} {1}"),
        of_class("Red Robins", "{2}. {0} {1}"),
        of_class("Red Robins", "{1}, {0}"),
    ],
    ids=lambda text: text[:20],
)
def test_a_title_that_is_shaped_like_a_name_is_asked_about(text):
    with refused("bad-roster") as caught:
        read(text)
    assert caught.value.message.startswith("Line 1,") and "may not be a pupil" in caught.value.message


@pytest.mark.parametrize(
    "line",
    [
        *("Kofi Osei (Class 7B)", "Kofi Osei Group 1", "Group 1: Kofi", "Kofi Osei new to school"),
        *("Kofi Osei (Ms Ray's class)", "Kofi Osei 7B", "7B Kofi Osei", "Kofi Osei [absent]", "Kofi Osei ✓"),
        *(
            "Kofi Osei?",
            "Kofi Osei/Ida Novak",
            "Kofi und Ida",
            "and Kofi Osei",
            "● Kofi ● Ida",
            "1. Kofi 2. Ida",
        ),
        "Kofi Osei  Ida Novak",
    ],
)
def test_a_pupil_beside_other_words_is_neither_dropped_nor_called_by_them(line):
    with refused("bad-roster") as caught:
        read(f"Ada Lovelace\n{line}\nAlan Turing")
    assert caught.value.message.startswith("Line 2,")


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "Save it as .xlsx or CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an old .xls"),
        ("<html><table><tr><td>Ada", "HTML"),
        ('["Ada", "Alan"]', "JSON"),
        ("", "no pupils"),
        ("Name\n\n", "no pupils"),
        ('Ada\n"Bob\nCy\n', "Line 2"),
        ("Ada\n" * (MAX_NAMES + 1), "at most 1,000"),
        ("a" * 1_000_001, "at most 1,000,000"),
        ("a" * 300, "too long"),
        ("Ada Lovelace, Alan Turing, Grace Hopper", "one name on each line"),
        ("Ada Lovelace, Alan Turing", "one name on each line"),
        ("Names\nAda Lovelace, Alan Turing", "one name on each line"),
        ("Ada Lovelace; Alan Turing", "one name on each line"),
        ("Ada Lovelace and Alan Turing", "one name on each line"),
        ('"Ada Lovelace\nAlan Turing"', "one name on each line"),
        ("Ada\nAlan, Grace\nKofi", "Line 2"),
        ("Ada Lovelace\nAlan Turing, absent", "Line 2"),
        ("Name\nAda Lovelace, Red\nAlan Turing, Blue", "Line 2"),
        ("Ada Lovelace\nAlan Turing (absent)", "Line 2"),
        ("Ada Lovelace 2014-03-01\nAlan Turing 2014-06-23", "Line 1"),
        ("Ada Lovelace     Alan Turing", "one name on each line"),
        ("A. Ada Lovelace\nB. Alan Turing", "an initial"),
        ("Robins\nAda Lovelace\nAlan Turing", "Line 1"),
        ("Monday 3 March\nAda Lovelace\nAlan Turing", "Line 1"),
        ("Ada Lovelace Alan Turing Grace Hopper", "one name on each line"),
        ("Ada Lovelace 12\nAlan Turing 9", "Line 1"),
        ("Ada, Red\nAlan, Red\nGrace, Blue\nKofi, Blue", "Line 1"),
        (of_class("", "{0} {1}", "\nThanks"), "Line 5"),
        (of_class("Name,Score", "{0} {1},{2}", "Max,3\nMin,1"), "Line 5"),
        ("First name,Initial\nEmma,L\nEmma,K", "--columns"),
        ("First,Last\n2014-06-01,Novak\nKofi,Osei", "Line 2"),
        ("Surname,Forename\nNovak,Ida\n,Petr", "half a name"),
        ("Teachers:\nKim Ray\n\nClassmates\nIda Novak", "Line 2"),
        ("Ada\nName\nBob", "above the header"),
        ("Surname,Initial\nLovelace,A", "--columns"),
        ("identifier,github_id,name\ninovak,11,\nkosei,12,K. O.", "Line 2"),
        ("Ada, F\nAlan, M", "Line 1"),
        ("Here are the kids\nAda\nAlan", "Line 1"),
        ("ada@example.org\nalan@example.org", "not a name"),
        ("Name\nAda\n#REF!", "Line 3"),
        ("Ada\nWa??sa", "garbled"),
        ("Abel,Ann\nSurname,Forename\nTuring,Alan", "above the header"),
        ("Name,Class\nLovelace,Ada,7B", "--columns"),
        ("Name,Email\nAda Lovelace,a@example.org\n,b@example.org", "Line 3"),
        ("First,Last\nAda,Lovelace\n\nSurname,Forename\nTuring,Alan", "Another table"),
        ("Name,Role\nAda Lovelace,Student\nKim Ray,Librarian", "may not be a pupil"),
        (
            "Last Name,First Name,Email,Quiz\nPisteet yhteensä,,,20\nNovak,Ida,i@example.org,9",
            "may not be a pupil",
        ),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_what_cannot_be_read_is_refused_with_the_cause(data, reason):
    with refused("bad-roster") as caught:
        read(data)
    assert reason in caught.value.message


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "text", [text for text in EXPORTS.values() if "\t" not in text], ids=lambda text: text[:20]
)
def test_an_export_reads_the_same_once_a_spreadsheet_has_saved_it(text, separator):
    rows = [["Report for class 7B"], [], *csv.reader(io.StringIO(text))]
    width, saved = max(map(len, rows)) + 1, io.StringIO()
    csv.writer(saved, delimiter=separator).writerows(row + [""] * (width - len(row)) for row in rows)
    assert read(saved.getvalue().encode("utf-8-sig")) == CLASS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_is_no_guess(encoding):
    assert decoded(TYPED["French"].encode(encoding), None) == (TYPED["French"], None)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("windows-1250", "Łukasz Wałęsa\nMałgorzata Żak"),
        ("windows-1251", "Иван Петров\nАнна Смирнова"),
        ("windows-1252", "Jürgen Müller\nFrançois Dupré"),
    ],
)
def test_a_code_page_is_a_guess_unless_it_is_given(encoding, text):
    data = text.encode(encoding)
    assert decoded(data, None) == (text, encoding)
    assert decoded(data, "latin-1") == (data.decode("latin-1"), None)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Dots club 2026,,\nNo.,Surname,Forename\n1,O'Brien,Seán\n2,Wałęsa,Łucja\n"),
        ("cp1252", "Name;Paid\nSøren Bjørn;£5\nNúria;£5"),
        ("cp1252", "Ada\nJosé"),
        ("cp1252", "Zoë\r\n\x1a"),
        ("cp1254", "Ayşe\nGökhan Yılmaz"),
        ("cp850", "Jürgen\nRenée"),
        ("mac-roman", "Jürgen\nRenée"),
        ("gbk", "李雷\n王小明"),
    ],
)
def test_no_code_page_passes_for_certain(encoding, text):
    assert decoded(text.encode(encoding), None)[1]
