"""Comments in braces. They are lifted out before a file is read, so that nothing in them can be taken for the game."""

import re
import sys

from dots_tui.errors import Refused
from dots_tui.notation.records import MAX_CHARACTERS, tidied

MAX_COMMENTS_LENGTH = MAX_CHARACTERS
"""Of all of a game's comments together."""

_FIRST_MARK, _MOST_MARKS = 0xF0000, MAX_CHARACTERS // 2
MARKS = f"{chr(_FIRST_MARK)}-{chr(_FIRST_MARK + _MOST_MARKS)}"
"""The range of private characters that stand in for comments."""
MARK = re.compile(f"[{MARKS}]")
REMARK = r"(?<![^\s,;])(?:#(?![0-9])|//).*|/\*[^*\n]*+\*/"
"""What is written for nobody but the file's reader, and is not kept."""

_JSON = re.compile(r'(?>\s++|(?:#|//).*+)*+\{\s*+"')
_HEADER_WITHOUT_GAME = (
    r"^[ \t]*+(?:(?:title|notes?|comment)[ \t]*+[:=]"
    r"|(?!moves|lines|[^{\n]*?(?:\b[a-z] ?[0-9]|[0-9] ?[x×]))[^\W\d][^:={\n]{0,40}[:=]).*"
)
_NAMES_ON_TOP = r"\A(?>(?:id|red|blue|player [0-9]):.*+\n)++"
_BRACES = re.compile(
    rf"{_NAMES_ON_TOP}|{_HEADER_WITHOUT_GAME}|{REMARK}|\{{(?P<comment>(?>[^{{}}]++|\{{[^{{}}]*+\}})*+)\}}",
    re.IGNORECASE | re.MULTILINE,
)
_ESCAPE = re.compile(r"&#([0-9]{1,7});")


def lifted(text: str) -> tuple[str, dict[str, str]]:
    """The text with a mark in each comment's place, its rows numbered as before; and what stood for each mark."""
    comments: dict[str, str] = {}
    if "{" not in text or _JSON.match(text):
        return text, comments

    def lift(found: re.Match[str]) -> str:
        if found["comment"] is None:
            return found[0]
        if len(comments) == _MOST_MARKS:
            raise Refused("file-too-large", f"A game file can hold at most {_MOST_MARKS:,} comments.")
        comments[mark := chr(_FIRST_MARK + len(comments))] = found["comment"]
        return f" {mark}" + "\n" * found["comment"].count("\n")

    return _BRACES.sub(lift, MARK.sub(lambda found: _escape(found[0]), tidied(text))), comments


def put_back(text: str, comments: dict[str, str]) -> str:
    for mark in MARK.findall(text) if comments else ():
        text = text.replace(f" {mark}", mark).replace(mark, f"{{{comments[mark]}}}")
    return text


def check_length(characters: int) -> None:
    if characters > MAX_COMMENTS_LENGTH:
        raise Refused(
            "file-too-large", f"A game's comments can hold at most {MAX_COMMENTS_LENGTH:,} characters in all."
        )


def braced(comment: str) -> str:
    """Braces, and characters that a terminal would obey or a reader drop, are written by number, as in HTML."""
    comment = _ESCAPE.sub(r"&#38;#\1;", comment)
    kept = (
        one if one == "\n" or (one.isprintable() and one not in "{}˝") else _escape(one) for one in comment
    )
    return f"{{{''.join(kept)}}}"


def unescaped(written: str) -> str:
    def character(found: re.Match[str]) -> str:
        number = int(found[1])
        return found[0] if number > sys.maxunicode or 0xD800 <= number <= 0xDFFF else chr(number)

    return _ESCAPE.sub(character, written.strip())


def _escape(character: str) -> str:
    return f"&#{ord(character)};"
