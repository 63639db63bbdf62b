import pytest

from dots_server.admin.roster.class_list import MAX_NAMES, read_names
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
    assert read_names(text.encode(), None, []) == CLASS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_accents_survive(encoding):
    assert read_names(LISTS["French"].encode(encoding), None, []) == CLASS


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("cp1250", "Łukasz Wałęsa\nMałgorzata Żak"), ("cp1251", "Иван Петров\nАнна Смирнова")],
)
def test_a_guessed_encoding_is_told_and_can_be_overruled(encoding, text):
    data, notes = text.encode(encoding), []
    assert read_names(data, None, notes) == text.split("\n") and encoding[2:] in notes[0]
    assert read_names(data, "cp1252", []) == data.decode("cp1252").split("\n")


def test_a_western_reading_with_signs_in_its_names_is_passed_over():
    data = "Dots club 2026,,\nNo.,Surname,Forename\n1,O'Brien,Seán\n2,Wałęsa,Łucja\n".encode("cp1250")
    assert read_names(data, None, []) == ["Seán O'Brien", "Łucja Wałęsa"]
    assert read_names("Name;Paid\nSøren Bjørn;£5\nNúria;£5".encode("cp1252"), None, []) == [
        "Søren Bjørn",
        "Núria",
    ]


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
    assert read_names("\n".join(names).encode(), None, notes := []) == names and not notes


def test_every_skipped_row_is_told():
    read_names(b"Year 7\nNo,Name\n1,Ada\n2,\n,\n", None, notes := [])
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
        read_names(data, None, [])
    assert reason in caught.value.message
