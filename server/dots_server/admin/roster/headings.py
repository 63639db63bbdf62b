"""The words by which a class list's header and titles are known, in the languages that are understood."""

import re
import unicodedata
from typing import Literal

Heading = Literal["first", "last", "name", "pupil"]


def _words(text: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain.casefold())


def _vocabulary(text: str) -> frozenset[str]:
    return frozenset(_words(text))


_FIRST = _vocabulary(
    "first firstname fname given givenname forename forenames vorname vornamen rufname prénom prénoms voornaam "
    "roepnaam förnamn fornavn etunimi imię imiona křestní keresztnév prenume primeiro имя όνομα 名"
)
_LAST = _vocabulary(
    "last lastname lname family familyname surname nachname familienname zuname famille apellido apellidos "
    "cognome sobrenome apelido achternaam efternamn efternavn etternavn sukunimi nazwisko příjmení vezetéknév "
    "soyad soyadı фамилия прізвище επώνυμο 姓"
)
_NAME = _vocabulary(
    "name names fullname studentname namen nom noms nombre nombres nome nomes naam namn navn nimi jméno név "
    "nume ad adı isim nama фио ονοματεπώνυμο 氏名 名前 姓名 이름 성명 الاسم שם"
)
_PUPIL = _vocabulary(
    "student students pupil pupils learner learners child player players participant participants schüler "
    "schülerin schülerinnen élève élèves étudiant alumno alumna alumnos estudiante aluno alunos alunno studente "
    "leerling elev uczeń öğrenci ученик"
)
_FILLER = _vocabulary("full legal complet completo s of the and de del do l et y e i und in primer")
_OTHER = _vocabulary("no nr id number class klasse classe clase form group grade year email mail")
_TITLE = _vocabulary(
    "class classes list roster register year grade form group period room club school term total "
    "exported generated printed report page klasse klassenliste liste schule summe classe école clase lista "
    "curso grupo turma klas klasa класс"
)
_CLASS_YEAR_OR_OWNER = re.compile(r"\b(\d{1,2}[^\W\d]|20\d\d)\b|:|\w['’]s ")


def heading_of(cell: str) -> Heading | None:
    """None for any other column, such as "Parent's name" or "Student ID"."""
    words = set(_words(cell)) - _FILLER
    first, last = words & _FIRST, words & _LAST
    if words - _FIRST - _LAST - _NAME - _PUPIL - ({"1"} if last else set()):
        return None
    if bool(first) != bool(last):
        return "first" if first else "last"
    return "name" if first or words & _NAME else "pupil" if words else None


def header_score(cells: list[str]) -> int:
    """How many of a row's cells are known headings; 0 unless one of them is about names."""
    about_names = sum(heading_of(cell) is not None for cell in cells)
    return about_names and about_names + sum(not _OTHER.isdisjoint(_words(cell)) for cell in cells)


def is_title(text: str, at_top: bool) -> bool:
    """Further down it takes more, because Anna List may be a pupil."""
    worded = not _TITLE.isdisjoint(_words(text))
    if at_top:
        return worded or text.startswith("#") or bool(_CLASS_YEAR_OR_OWNER.search(text))
    return (worded and bool(re.search(r"[\d:]", text))) or text.casefold() == "total"
