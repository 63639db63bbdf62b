"""The rows of a list that are not pupils: titles, totals, staff, leavers and test accounts."""

import re

from dots_server.admin.roster.cells import is_text, vocabulary, words
from dots_server.admin.roster.headings import ABOUT_NAMES, PUPIL, heading_of, may_be_name

_NOBODYS_NAME = vocabulary(
    "class classes roster attendance club school academy group team period homeroom semester students pupils "
    "teachers staff males females names total totals subtotal average averages median minimum "
    "maximum highest lowest points exported generated printed report confidential chess dots maths math science "
    "tournament klasse klassenliste schule gruppe summe gesamt durchschnitt datum punkte classe école moyenne "
    "clase curso grupo fecha puntos promedio turma pontos klasa класс итого"
)
_SOMEBODYS_NAME = vocabulary(
    "list liste lista page grade year form room set term date register section sheet klas boys girls count"
)
"""Ada Page and Klas Berg are pupils, so these make a title only before a number, or with the words above."""
_SMALL_WORDS = vocabulary(
    "a b c d of the and my our in for number no end max possible posibles possibles mögliche overall grand score "
    "grades student english spring summer autumn fall winter de la"
)
_NUMBERS = vocabulary("one two three four five six seven eight nine ten eleven twelve thirteen")
_EXPORTS_OWN = re.compile(
    r"(due )?date|boys|girls|count|mean|mode|std dev|standard deviation|out of|weight|manual posting|muted|read only"
    r"|(zz ?)?(test|demo|sample) (zz ?)?student|student (test|demo)|.*\bpreview ?user\b.*"
)
_STAFF = vocabulary(
    "teacher teachers editingteacher instructor instructors lecturer professor tutor ta assistant aide grader "
    "designer builder observer proctor coach staff faculty principal admin admins administrator manager owner "
    "organizer organiser parent parents guardian relative lehrer lehrerin trainer enseignant profesor docent"
)
_GONE = vocabulary("tobedeleted deleted inactive withdrawn dropped suspended archived disabled left leaver")
PARTICLES = vocabulary(
    "al bin bint binti da das de del della den der di do dos du e el ibn la las le los ten ter van von y"
)

_NOTE = re.compile(r"#[ #]|//|```|.*:$")
_POSSESSIVE_OR_FIELD = re.compile(r"\w['’]s |\w: ")
CLASS_OR_DATE = re.compile(r"\b(\d{1,2}[^\W\d]{1,2}|20\d\d|\d+[/.-]\d+|\d+ \w+)\b")


def is_label(text: str) -> bool:
    """Whether this is surely nobody's name."""
    said = words(text)
    if not is_text(text) or _NOTE.match(text) or _EXPORTS_OWN.fullmatch(" ".join(said)):
        return True
    if heading_of(text) in ABOUT_NAMES and not may_be_name(text):
        return True
    numbers = {word for word in said if re.fullmatch(r"y?\d+\w{0,2}", word) or word in _NUMBERS}
    plain = set(said) - numbers - _SMALL_WORDS
    if numbers and said[0] in _SOMEBODYS_NAME and said[1] in numbers:
        return True
    if plain & _NOBODYS_NAME:
        worded = numbers or _small_words(text) or _POSSESSIVE_OR_FIELD.search(text)
        return bool(worded or plain <= _NOBODYS_NAME | _SOMEBODYS_NAME)
    if ": " in text:
        return said[0] in _STAFF | _SOMEBODYS_NAME
    return not plain and bool(CLASS_OR_DATE.search(text))


def may_be_label(text: str) -> bool:
    """Whether this reads more like a title or a remark than a name."""
    return bool(
        _NOBODYS_NAME & set(words(text)) or _POSSESSIVE_OR_FIELD.search(text) or _small_words(text) > 1
    )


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


def _small_words(text: str) -> int:
    """How many are in lower case, in a text that is not."""
    return 0 if text.islower() else sum(word.islower() and word not in PARTICLES for word in text.split())
