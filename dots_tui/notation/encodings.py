"""The one place where a file's bytes become text."""

import codecs
import re
from collections.abc import Sequence

UNICODE = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be",
)  # fmt: skip
CODE_PAGES = ("windows-1252", "windows-1250", "gb18030")
"""A few names are little to go on, so each one more makes some files in the others read wrongly."""
_ODDS = {"windows-1252": 3}
"""It is by far the commonest. Level with the others, it would lose Irène to Irčne."""

_LONG_ASCII = re.compile(rb"(?<=[ -~\r\n]{2})(?>[ -~\r\n]{2}(?=[ -~\r\n]{2})){1,1000}+")
"""A game's lines are no language, and would outweigh its players' names. Bytes go in pairs, for UTF-16's sake."""


def encoding_of(data: bytes, code_pages: Sequence[str] = CODE_PAGES) -> str:
    """One of UNICODE, or else a guess among `code_pages`."""
    import chardet  # Late, because it would slow the first frame.

    telling = _LONG_ASCII.sub(b"", data)
    guesses = chardet.detect_all(
        telling, ignore_threshold=True, max_bytes=len(data) + 1, include_encodings=(*UNICODE, *code_pages)
    )
    found = max(guesses, key=lambda one: one["confidence"] * _ODDS.get((one["encoding"] or "").lower(), 1))
    return (found["encoding"] or code_pages[0]).lower()


def text_of(data: bytes) -> str:
    """Without byte order marks, which files that were joined also have in the middle."""
    data = data.removeprefix(codecs.BOM_UTF8)
    return data.decode(encoding_of(data), "replace").replace("\ufeff", "")
