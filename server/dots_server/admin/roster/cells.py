"""The text of one cell: without what is not part of a name, and as words."""

import re
import unicodedata
from functools import lru_cache

from dots_tui.notation.spreadsheet import unguarded

MAX_NAME_LENGTH = 200
SUFFIX = re.compile(r",\s*(jr|sr|ii|iii|iv)\b\.?(?=,|$)", re.IGNORECASE)

_LIST_MARKS = (
    # 1.  (1)  #1  Nr. 1  1st  1
    r"(?:N[or]\. ?|N[º°] ?|[#(\[])?\d+(?:\.\d+)*(?:(?:st|nd|rd|th)(?! [Gg]rade)|[º°ª]|\ufe0f?\u20e3)?"
    r"(?:[.):\]/、．-] ?| )",
    r"\(?(?:[a-z]|[ivx]+)(?:\) |\. (?![a-z]))|\(?[A-Z]\) ?",  # a.  iv)  A)  but not the initial in A. Turing
    r"\[[ xX]?\] ?",  # A box to tick.
    r"[^\w\s#]+ |[-*+>~](?=[^\W\d]{2})|[ox] (?=[A-Z])",  # Any symbol that is set apart, and typed bullets.
    # Bullets, arrows and emoji. Word's own are in the private use area.
    r"[·»‐-―•‣⁃←-⇿∙①-➿⬀-⯿・\uf000-\uf0ff\U0001f300-\U0001faff]\ufe0f? ?",
)
LIST_MARK = re.compile(rf'^(?:{"|".join(_LIST_MARKS)}){{1,3}}(?=[^\W\d]|["“])')
_GAP_BESIDE_A_NAME = re.compile(r"([^\W\d] [^\W\d]{2,}) {2,}(?=[^\W\d]+ [^\W\d])")
"""Two whole names in columns of spaces are as much apart as two lines."""
_ADDRESS_OR_TAG = re.compile(
    r"(?: [-–])? [<(]?[^\s@]+@\S+$| \((Guest|Unverified|External|(?i:s?he|they)/[\w/]+)\)$"
)


@lru_cache(maxsize=4096)
def tidy(cell: str) -> str:
    """Spreadsheets hide direction marks and soft hyphens in cells. Persian and Indic names need the joiners."""
    cell = cell.strip()[: 2 * MAX_NAME_LENGTH]
    shown = "".join(c for c in cell if unicodedata.category(c) != "Cf" or c in "\u200c\u200d")
    lines = _GAP_BESIDE_A_NAME.sub("\\1\n", unicodedata.normalize("NFC", shown)).splitlines()
    text = LIST_MARK.sub("", " / ".join(" ".join(line.split()) for line in lines))
    return _ADDRESS_OR_TAG.sub("", unguarded(re.sub(r'^=?["“]([^"]*)["”]$', r"\1", text))).strip(" ,;")


def words(text: str) -> list[str]:
    """Without case or accents. "givenName" and "given_name" have two."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    plain = "".join(c for c in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain.casefold())


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(words(text))


def is_text(cell: str) -> bool:
    """Unlike a number, a rule, or a dash that stands for nothing."""
    return not re.fullmatch(r"[\d\s.,/:%()#*_=|~`–—─-]*", cell)


def is_wordy(cell: str) -> bool:
    """Unlike a number, a date, a class such as 7B, or an address."""
    return any(map(str.isalpha, cell)) and not re.search(r"[\d@]", cell)
