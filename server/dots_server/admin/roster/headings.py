"""What a column's heading says that it holds, in the languages and the school systems that are understood."""

import re
from functools import lru_cache
from typing import Literal

from dots_server.admin.roster.cells import is_wordy, vocabulary, words

Heading = Literal[
    "first", "preferred", "infix", "last", "name", "pupil", "identity", "role", "status", "other"
]
ABOUT_NAMES: tuple[Heading, ...] = ("first", "preferred", "last", "name", "pupil")

_FIRST = vocabulary(
    "first firstname fname given givenname forename forenames vorname vornamen rufname prénom prénoms "
    "voornaam roepnaam förnamn fornavn etunimi imię imiona křestní keresztnév prenume primeiro имя όνομα 名"
)
_LAST = vocabulary(
    "last lastname lname family familyname surname surnames nachname familienname zuname famille apellido "
    "apellidos cognome sobrenome apelido achternaam efternamn efternavn etternavn sukunimi nazwisko příjmení "
    "vezetéknév soyad soyadı фамилия прізвище επώνυμο 姓"
)
_NAME = vocabulary(
    "name names fullname studentname displayname lastfirst namen nom noms nombre nombres nome nomes naam namn "
    "navn nimi jméno név nume ad adı isim nama lengkap фио ονοματεπώνυμο 氏名 名前 姓名 学生姓名 이름 성명 "
    "الاسم اسم שם"
)
_PREFERRED = vocabulary("preferred chosen known nickname")
PUPIL = vocabulary(
    "student students pupil pupils learner learners child children player players participant participants "
    "member members attendee schüler schülerin schülerinnen élève élèves étudiant alumno alumna alumnos "
    "estudiante aluno alunos alunno studente leerling elev uczeń öğrenci ученик siswa الطالب"
)
_FILLER = vocabulary(
    "full legal display official original required middle initial your what is as s of the and "
    "de del do des l et y e i und in primer paterno complet completo"
)
_IDENTITY = vocabulary("id identifier email mail username upn adno number")
_WHOSE_IDENTITY = PUPIL | vocabulary("e sis user login unique sourced org defined admission address required")
_ROLE = vocabulary("role roles type position rolle rollen rol ruolo ruoli")
_STATUS = vocabulary("status availability enabled")
_WHOSE_ROLE = PUPIL | vocabulary("user course base account enrollment enrolment enroll")
_OTHER = _IDENTITY | vocabulary(
    "no nr code ssh link login password class klasse classe clase curso form reg group groups section "
    "team house room homeroom grade year level school course org age birth dob date time gender sex notes "
    "comments present paid score rank rating parent guardian teacher tutor phone address column col field"
)
_ALSO_NAMES = vocabulary(
    "first last given child player learner nimi nama nome nom nume név ad adı isim elev "
    "chosen date grade form house parent link field reg"
)


@lru_cache(maxsize=4096)
def heading_of(cell: str) -> Heading | None:
    """None for one that is not known. "Parent's name" and "Last access" are not about a pupil's name."""
    said = set(words(re.sub(r"\[.*?\]|/a\b", "", cell)))
    if said & _IDENTITY and said <= _IDENTITY | _WHOSE_IDENTITY:
        return "identity"
    if said & (_ROLE | _STATUS) and said <= _ROLE | _STATUS | _WHOSE_ROLE:
        return "role" if said & _ROLE else "status"
    if said & {"tussenvoegsel", "voorvoegsel"}:
        return "infix"
    first, last = said & _FIRST, said & _LAST
    unknown = said - _FILLER - _FIRST - _LAST - _NAME - _PREFERRED - PUPIL - ({"1"} if last else set())
    if unknown or ("middle" in said and not first):
        return "other" if said & _OTHER or "middle" in said else None
    if last:
        return "name" if first or said & {"and", "et", "y", "e", "und"} else "last"
    if said & _PREFERRED:
        return "preferred"
    return "first" if first else "name" if said & _NAME else "pupil" if said & PUPIL else None


def may_be_name(cell: str) -> bool:
    """Of a heading that people are also called, such as Child, Last or Nimi."""
    return set(words(cell)) - _FILLER <= _ALSO_NAMES


def header_score(cells: list[str]) -> int:
    """How many of a row's cells are known headings; 0 unless it is surely a header of names."""
    about_names = [cell for cell in cells if heading_of(cell) in ABOUT_NAMES]
    unknown = [index for index, cell in enumerate(cells) if is_wordy(cell) and not heading_of(cell)]
    known = sum(is_wordy(cell) and heading_of(cell) is not None for cell in cells)
    sure = [cell for cell in cells if is_wordy(cell) and heading_of(cell) and not may_be_name(cell)]
    is_first_and_last = {"first", "last"} <= {*map(heading_of, about_names)}
    if all(map(may_be_name, about_names)) and not is_first_and_last and (unknown or not sure):
        return 0  # Child, Julia
    if [*map(heading_of, about_names)] == ["pupil"] and unknown and unknown[0] < cells.index(about_names[0]):
        return 0  # Ada Lovelace,Student
    return known if about_names else 0
