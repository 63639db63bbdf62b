import pytest

from dots_server.admin.roster.class_list import MAX_NAMES, read_names
from dots_server.admin.roster.sheet import decoded
from tests.support.play import refused

CLASS = ["Ada Lovelace", "José Muñoz", "Hélène Lefèvre"]
LISTS = {
    "plain": "Ada Lovelace\nJosé Muñoz\nHélène Lefèvre",
    "untidy": "\r\n Ada  Lovelace \r\n\r\n\u200eJose\u0301\u00a0Muñoz\r\nHélène Lefèvre\r\n\r\n",
    "titled": "Class 7B\n\nAda Lovelace\nJosé Muñoz\nHélène Lefèvre\nTotal: 3",
    "a teacher's": "Mrs Smith's maths set\nAda Lovelace\nJosé Muñoz\nHélène Lefèvre",
    "numbered": "Names:\r1. Ada Lovelace\r2) José Muñoz <j@example.org>\r- Hélène Lefèvre",
    "typed last, first": "Lovelace, Ada\nJosé Muñoz\nLefèvre, Hélène",
    "quoted last, first": 'ID,"Name (Last, First)"\n1,"Lovelace, Ada"\n2,"Muñoz, José"\n3,"Lefèvre, Hélène"',
    "unquoted last, first": "Student,Class\nLovelace, Ada,7B\nMuñoz, José,7B\nLefèvre, Hélène,7B",
    "spaced": "First name, Last name\nAda, Lovelace\nJosé, Muñoz\nHélène, Lefèvre",
    "export": "Students,,,\nMs Ray, room 4,,\n,,,\nStudent ID,Surname,Forename,Parent name\n"
    "1,Lovelace,Ada,Anne Byron\n,,,\n2,Muñoz,José,Eva Muñoz\nStudent ID,Surname,Forename,Parent name\n"
    "3,Lefèvre,Hélène,Luc Lefèvre",
    "German": "sep=;\nKlassenliste\nNr.;Name;Vorname\n1;Lovelace;Ada\n2;Muñoz;José\n3;Lefèvre;Hélène",
    "French": "Nom de l'élève\tPrénom\nLovelace\tAda\nMuñoz\tJosé\nLefèvre\tHélène",
    "Spanish": "Nombre;Apellidos\nAda;Lovelace\nJosé;Muñoz\nHélène;Lefèvre",
    "whole and first": "Name,First name\nAda Lovelace,Ada\nJosé Muñoz,José\nHélène Lefèvre,Hélène",
    "no header": "The best pupils\n1,Ada,Lovelace,F,Blue,a@x.org\n2,José,Muñoz,M,Blue,\n3,Hélène,Lefèvre,F,Blue,",
    "one heading": "Students\nAda,Lovelace\nJosé,Muñoz\nHélène,Lefèvre",
    "unknown header": "Rhif;Enw\n1;Ada Lovelace\n2;José Muñoz\n3;Hélène Lefèvre",
}


@pytest.mark.parametrize("text", LISTS.values(), ids=LISTS)
def test_the_names_are_found(text):
    assert read_names(text, []) == CLASS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_is_no_guess(encoding):
    assert decoded(LISTS["French"].encode(encoding), None) == (LISTS["French"], None)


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


@pytest.mark.parametrize(
    "names",
    [
        ["=1+1", "<b>", "-x", "李雷"],
        ["Pupil 1", "Pupil 2", "Pupil 3"],
        ["Ada", "Anna List", "Martin King, Jr.", "Ada"],
        ["Ada"],
        ["Teacher", "Ada", "Bob"],
    ],
)
def test_odd_names_are_names(names):
    assert read_names("\n".join(names), notes := []) == names and not notes


def test_every_skipped_row_is_told():
    read_names("Year 7\nNo,Name\n1,Ada\n2,\n,\n", notes := [])
    assert notes == ["Skipped line 1: 'Year 7'.", "Skipped line 4: '2'."]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"PK\x03\x04\x14\x00", "Save it as CSV"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "Save it as CSV"),
        (b"", "no names"),
        (b"Name\n\n", "no names"),
        (b'Ada\n"Bob\nCy\n', "Line 2"),
        (b"Ada,King,Lovelace\nAlan,Mathison,Turing\n", "which columns"),
        (b"Ada\n" * (MAX_NAMES + 1), "at most 1,000"),
        (b"a" * 1_000_001, "at most 1,000,000"),
        (b"a" * 300, "too long"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_what_cannot_be_read_is_refused_with_the_cause(data, reason):
    with refused("bad-roster") as caught:
        read_names(decoded(data, None)[0], [])
    assert reason in caught.value.message
