"""A file as rows of cells, however it was typed or saved."""

import csv
import io
import re
from contextlib import suppress

from dots_tui.errors import Refused, quoted
from dots_tui.notation.encodings import CODE_PAGES, UNICODE, encoding_of

MAX_BYTES = 1_000_000
SAVE_AS_CSV = "Save it as CSV, or paste the names into a text file."

_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")
_CODE_PAGES = (*CODE_PAGES, "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949")
"""More than for other files, because the host checks the guess."""


def bad_list(message: str) -> Refused:
    return Refused("bad-roster", message)


def decoded(data: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text, and its code page if that is only a guess."""
    if data.startswith(_DOCUMENTS):
        raise bad_list(f"That is a workbook or a document, such as .xlsx, and not text. {SAVE_AS_CSV}")
    if len(data) > MAX_BYTES:
        raise bad_list(f"A list can be at most {MAX_BYTES:,} bytes long.")
    chosen = encoding or encoding_of(data, _CODE_PAGES)
    try:
        text = data.decode(chosen)
    except LookupError:
        raise bad_list(f"There is no encoding called {quoted(chosen)}. Try windows-1252.") from None
    except UnicodeError:
        raise bad_list(f"That is not {chosen} text. {SAVE_AS_CSV}") from None
    if "\0" in text:
        raise bad_list(f"That is not a text file. {SAVE_AS_CSV}")
    return text.replace("\ufeff", ""), None if encoding or chosen in UNICODE or text.isascii() else chosen


def rows_of(text: str) -> tuple[dict[int, list[str]], str]:
    """The rows that are not empty, by line number, and what separates their cells."""
    text = re.sub(r'\A"?sep=."?', "", text)  # A hint to Excel.
    # csv.Sniffer needs rows of one width, which a title spoils.
    separator = max("\t;,|", key=lambda candidate: _rows_split_by(candidate, text))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    rows, line = {}, 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                rows[line] = cells
            line = reader.line_num + 1
    except csv.Error:
        raise bad_list(f"Line {line} has a stray quotation mark, or is far too long.") from None
    return rows, separator


def _rows_split_by(separator: str, text: str) -> int:
    with suppress(csv.Error):
        return sum(len(row) > 1 for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    return 0
