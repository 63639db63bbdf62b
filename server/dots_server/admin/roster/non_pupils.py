"""The rows of a list that are not pupils: titles, totals, staff, leavers and test accounts."""

import re

from dots_server.admin.roster.cells import is_text, vocabulary, words
from dots_server.admin.roster.headings import ABOUT_NAMES, PUPIL, heading_of, may_be_name

_NOBODYS_NAME = vocabulary(
    "class classes roster attendance club school academy primary elementary kindergarten reception group team "
    "table period homeroom semester term register seating signup morning afternoon students pupils kids "
    "classmates teachers males females name names username signature absent tbc tbd etc total totals subtotal "
    "average averages median minimum maximum highest lowest points score exported generated printed report "
    "confidential maths mathematics algebra geometry science biology chemistry physics history geography "
    "tournament klasse klassenliste namensliste schülerliste teilnehmer jungen mädchen schule gruppe summe gesamt "
    "durchschnitt mittelwert datum punkte classe école élèves moyenne clase curso grupo alumnos fecha puntos "
    "promedio turma alunos pontos elenco alunni punti groep leerlingen elever klasa класс список итого"
)
_SOMEBODYS_NAME = vocabulary(
    "list liste lista page grade year form room set block date section sheet klas boys girls count staff "
    "chess dots math"
)
"""Ada Page and Klas Berg are pupils, so these make a title only beside a number, or with the words above."""
_SMALL_WORDS = vocabulary(
    "a b c d of the and my our in for number no end max mean possible posibles possibles possibili mögliche "
    "overall grand grades student english spring summer autumn fall winter de des la"
)
_NUMBERS = vocabulary(
    "one two three four five six seven eight nine ten eleven twelve thirteen "
    "second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
)
_TEST = r"(zz ?)?(test|demo|sample|(de |di )?(prueba|prova|teste))"
_STUDENT = r"(zz ?)?(studente?|estudi?ante|etudiant|alumno|aluno|teilnehmer)"
_WHOLE_LABEL = re.compile(
    r"(due )?date|boys|girls|staff|count|mean|mode|std dev|standard deviation|out of|weight|manual posting|muted"
    r"|read only|n a|first grade|((student|pupil|player) )?list[ae]?|sign up( sheet| list)?"
    r"|first last|last first|ho va ten|.*(名单|名單|名簿|年.+[班組])"
    rf"|{_TEST} ?{_STUDENT}|{_STUDENT} {_TEST}|.*\bpreview ?user\b.*"
)
_STAFF = vocabulary(
    "teacher teachers editingteacher instructor instructors lecturer professor tutor ta assistant aide grader "
    "designer builder observer proctor coach staff faculty principal admin admins administrator manager owner "
    "organizer organiser parent parents guardian relative lehrer lehrerin trainer enseignant profesor docent docente"
)
_GONE = vocabulary("tobedeleted deleted inactive withdrawn dropped suspended archived disabled left leaver")
PARTICLES = vocabulary(
    "al bin bint binti da das de del della den der di do dos du e el het ibn la las le los op ten ter van von y zu"
)

_NOTE = re.compile(r"#[ #]|//|```|.*:$|(Printed|Generated|Exported|Report)\b.*\d")
_POSSESSIVE_OR_FIELD = re.compile(r"\w['’]s |\w: ")
CLASS_OR_DATE = re.compile(r"\b(\d{1,2}[^\W\d]{1,3}|20\d\d|\d+[/.-]\d+|\d+ \w+)\b")


def is_label(text: str) -> bool:
    """Whether this is surely nobody's name, and holds no pupil's."""
    said = words(text)
    if not is_text(text) or _NOTE.match(text) or _WHOLE_LABEL.fullmatch(" ".join(said)):
        return True
    if heading_of(text) in ABOUT_NAMES and not may_be_name(text):
        return True
    numbers = {word for word in said if re.fullmatch(r"y?\d+\w{0,3}", word) or word in _NUMBERS}
    plain = set(said) - numbers - _SMALL_WORDS
    others = plain - _NOBODYS_NAME - _SOMEBODYS_NAME
    if ": " in text and said:
        return not others or said[0] in _STAFF or said[0] in ("date", "school", "subject")
    if plain & _NOBODYS_NAME or (plain - others and numbers):
        # Other words may be a pupil, as in "Ada Lovelace (Group 1)". Not in "Ms Ray's class" or "Year 7 Robins".
        is_owned = bool(re.match(r"(\S+ )?\S+['’]s ", text))
        return not others or is_owned or (len(others) == 1 and said[0] not in others and said[1] in numbers)
    return not plain and bool(CLASS_OR_DATE.search(text))


def may_be_label(text: str) -> bool:
    """Whether this reads more like a title or a remark than a name."""
    said = words(text)
    is_lettered = len(said) == 2 and said[0] in _SOMEBODYS_NAME and len(said[1]) == 1
    small = sum(word.islower() and word not in PARTICLES for word in text.split())
    is_sentence = small > 1 and not text.islower() and len(said) > 3
    return bool(_NOBODYS_NAME & set(said) or _POSSESSIVE_OR_FIELD.search(text) or is_lettered or is_sentence)


def is_staff_or_gone(heading: str, cell: str) -> bool:
    """Whether one cell of a row says so."""
    if heading_of(heading) == "role":  # Canvas enrols its test student as a "student view".
        return not _STAFF.isdisjoint(words(cell)) or words(cell)[:2] == ["student", "view"]
    if heading_of(heading) == "status":
        is_switch = "status" not in words(heading)
        return cell.casefold() in _GONE or (is_switch and cell.casefold() in ("no", "false"))
    if heading.casefold().startswith("org unit path"):
        return not _STAFF.isdisjoint(words(cell)) and PUPIL.isdisjoint(words(cell))
    return False
