"""A file as rows of cells, however it was typed or saved."""

import csv
import io
import re
from contextlib import suppress
from dataclasses import dataclass

from dots_tui.errors import Refused, quoted
from dots_tui.notation.encodings import CODE_PAGES, UNICODE, encoding_of

MAX_BYTES = 1_000_000
MAX_NAMES = 1000
MAX_ROWS = 5 * MAX_NAMES
COLUMNS_READ = 256
SAVE_AS = "Save it as .xlsx or CSV, or paste the names into a text file."
TOO_MANY = f"A list can have at most {MAX_NAMES:,} names, in {MAX_ROWS:,} rows. Split it."

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls or .doc file, or one with a password",
    b"%PDF": "a PDF",
    b"{\\rtf": "an RTF document",
}
_MARKUP = re.compile(r'\s*(<(\?xml|!doctype|html|head|meta|table)|\[\s*[{"]|\{\s*")', re.IGNORECASE)
_CODE_PAGES = (*CODE_PAGES, "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949")
"""More than for other files, because the host checks the guess."""

UNCALCULATED = "=…"
"""Stands for a formula whose value was not saved."""

Rows = dict[int, list[str]]
"""Those that are not empty, by line number."""


@dataclass(frozen=True)
class Sheet:
    rows: Rows
    split_at_commas: bool = False
    """Then a typed "Lovelace, Ada" has become two cells."""


def bad_list(message: str) -> Refused:
    return Refused("bad-roster", message)


def decoded(data: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text, and its code page if that is only a guess."""
    for signature, other_format in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise bad_list(f"That is {other_format}. {SAVE_AS}")
    if len(data) > MAX_BYTES:
        raise bad_list(f"A list can be at most {MAX_BYTES:,} bytes long. Keep only the columns of names.")
    chosen = encoding or encoding_of(data, _CODE_PAGES)
    try:
        text = data.decode(chosen).replace("\ufeff", "")
    except LookupError:
        raise bad_list(f"There is no encoding called {quoted(chosen)}. Try windows-1252.") from None
    except UnicodeError:
        raise bad_list(f"That is not {chosen} text. {SAVE_AS}") from None
    if "\0" in text:
        raise bad_list(f"That is not a text file. {SAVE_AS}")
    if _MARKUP.match(text):
        raise bad_list(f"That is HTML, XML or JSON. {SAVE_AS}")
    return text, None if encoding or chosen in UNICODE or text.isascii() else chosen


def sheet_of(text: str) -> Sheet:
    text = re.sub(r'\A"?sep=."?|\x1a\s*\Z', "", text)  # A hint to Excel, and DOS's end of file.
    text = re.sub("[\v\f\x85\u2028\u2029]", "\n", text)  # A word processor's line ends.
    # csv.Sniffer needs rows of one width, which a title spoils.
    splits = {candidate: _rows_split_by(candidate, text) for candidate in "\t;|,"}
    separator = max(splits, key=splits.__getitem__) if any(splits.values()) else ","
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    rows, line = {}, 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                rows[line] = cells[:COLUMNS_READ]
            line = reader.line_num + 1
    except csv.Error:
        raise bad_list(f"Line {line} has a stray quotation mark, or is far too long. Mend it.") from None
    return Sheet(rows, separator == ",")


def _rows_split_by(separator: str, text: str) -> int:
    """A comma before a space is no evidence, since names are written with those."""
    with suppress(csv.Error):
        rows = csv.reader(io.StringIO(text.replace(", ", " "), newline=""), delimiter=separator)
        return sum(len(row) > 1 for row in rows)
    return 0
