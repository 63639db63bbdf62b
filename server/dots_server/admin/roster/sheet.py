"""A file as rows of cells, however it was typed or saved."""

import csv
import io
import re
from contextlib import suppress

import chardet

from dots_tui.errors import Refused, quoted

MAX_BYTES = 1_000_000
SAVE_AS_CSV = "Save it as CSV, or paste the names into a text file."

_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "cp949", "gb18030"),
    *(f"cp{page}" for page in range(1250, 1257)),
)
_WESTERN_ODDS = 2.5
"""A few names are little to go on, so the commonest code page gets the benefit of the doubt."""
_SIGN_IN_WORD = re.compile(r"[£¥¯³¹¼¾][a-z]|[a-z][¥¯³¹¼¾]")


def bad_list(message: str) -> Refused:
    return Refused("bad-roster", message)


def decoded(data: bytes, encoding: str | None, notes: list[str]) -> str:
    if data.startswith(_DOCUMENTS):
        raise bad_list(f"That is a workbook or a document, such as .xlsx, and not text. {SAVE_AS_CSV}")
    if len(data) > MAX_BYTES:
        raise bad_list(f"A list can be at most {MAX_BYTES:,} bytes long.")
    chosen = encoding or _likeliest_encoding(data)
    try:
        text = data.decode(chosen)
    except LookupError:
        raise bad_list(f"There is no encoding called {quoted(chosen)}. Try windows-1252.") from None
    except UnicodeError:
        raise bad_list(f"That is not {chosen} text. {SAVE_AS_CSV}") from None
    if "\0" in text:
        raise bad_list(f"That is not a text file. {SAVE_AS_CSV}")
    if not (encoding or text.isascii() or chosen.lower().startswith("utf")):
        notes.append(f"Read as {chosen}. If accents are wrong, name another with --encoding.")
    return text.replace("\ufeff", "")


def _likeliest_encoding(data: bytes) -> str:
    guesses = chardet.detect_all(
        data, ignore_threshold=True, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS
    )
    ranked = sorted(
        guesses, key=lambda one: -one["confidence"] * (_WESTERN_ODDS if "1252" in str(one["encoding"]) else 1)
    )
    encodings = [one["encoding"] or "utf-8" for one in ranked]
    return next((one for one in encodings if not _garbles(data, one)), encodings[0])


def _garbles(data: bytes, encoding: str) -> bool:
    """Read as Western, Wałęsa is Wa³êsa. No name has such a sign in it."""
    return "1252" in encoding and bool(_SIGN_IN_WORD.search(data.decode(encoding, "replace")))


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
