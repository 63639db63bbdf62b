"""Game files: optional `Key: value` lines, then the size or a position, then the lines in order,
with any variations in round brackets and comments in braces.

Reading forgives how people type and save them, but never skips anything that could be a line.
"""

import re
from contextlib import suppress

from dots_tui.errors import Refused, quoted
from dots_tui.notation.branches import BranchReader, rows_with_branches
from dots_tui.notation.comments import MARK, MARKS, REMARK, lifted, put_back, unescaped
from dots_tui.notation.encodings import text_of
from dots_tui.notation.foreign import championship, ksquares, link, open_spiel
from dots_tui.notation.players import PLAYER_KEY, names_in
from dots_tui.notation.positions import RIMS, TURNS, parse_size, parse_start
from dots_tui.notation.records import MAX_ROWS, GameFile, Row, blaming, rows_of
from dots_tui.rules import Game

__all__ = ["MAX_BYTES", "MAX_ROWS", "GameFile", "parse", "read", "write"]

MAX_BYTES = 1_000_000
_GAME_KEYS = {"size", "board", "board size", "grid", "lines", "moves"}
_NOTE_KEYS = {
    "title",
    "date",
    "result",
    "score",
    "winner",
    "note",
    "notes",
    "comment",
    "best",
    "better",
    "hint",
}
_HEADER = re.compile(r"([^\W\d][^:=]{0,40})[:=](.*)")
_REMARK = re.compile(REMARK)
_ASIDE = re.compile(rf"[({{\[][^0-9(){{}}\[\]{MARKS}]*+[)}}\]]")
_FEW_WORDS = re.compile(r"[^0-9(){}\[\]\n]*+")
_BRACKETED = re.compile(r"[(\[][^()\[\]]*+[)\]]")
_ROUND_BRACKETED = re.compile(r"(?<![:;-])\([^()]*+\)")
"""Perhaps over several rows. A sad face opens nothing."""
_GAP = rf"""[\s,;:.|/\-‐–—>→•*+!?'"‘’“”`()\[\]{MARKS}]"""
_SIDES = r"[0-9]{1,3}\s*(?:[x×✕✖х*]|by)\s*[0-9]{1,3}(?![0-9])"
_SIZE = re.compile(
    rf"{_GAP}*+(?:(?P<sides>{_SIDES})(?:\s*boxes(?:{_GAP}*+{_SIDES}\s*dots)?)?|[0-9]{{1,2}}(?=[\s,;]|$))"
)
_POSITION = re.compile(
    rf"(?<![\w/])([0-9]{{1,3}}[x×][0-9]{{1,3}})/(?:{'|'.join(RIMS)}|(?>[a-z][0-9]{{1,2}})*+)"
    rf"(?:/[0-9]{{1,2}}(?:-[0-9]{{1,2}}){{1,3}})?(?:/(?:{'|'.join(TURNS)}))?(?![\w/])"
)
_LINE = r"[a-z][ \t]*[0-9]++"
_STARTS_WITH_LINE = re.compile(rf"{_GAP}*+(?:#?[0-9]++{_GAP}*+)?{_LINE}")
_LONE_LINE = re.compile(r"\b[a-z][0-9]{1,2}\b")
_SPACED_LINE = re.compile(r"\b[a-z][ \t]?[0-9]{1,2}\b")
_MISTYPED_LINE = re.compile(r"\b(?:[a-z]{1,2}[0-9]|[0-9]{1,2}[a-z]\b)")
_UP_TO_LAST_LINE = re.compile(r".*(?:[a-z]|\b[a-z][ \t])[0-9]++")
_RESULT = re.compile(
    r"\b(?:wins?|won|loses|lost|resign(?:s|ed)?|drawn?|tied?|result|score|winner)\b"
    r"|^\W*+(?:[0-9]++ ?[-–:] ?[0-9]++|1[/⁄]2[-–]1[/⁄]2|red [0-9]++\W++blue [0-9]++)\W*+$"
)
_BEFORE_SIZE = re.compile(r"[^0-9]*+")
_ONLY_GAPS = re.compile(rf"{_GAP}*+")
_TOKEN = re.compile(
    rf"(?P<label>#[0-9]++|\([0-9]{{1,3}}\)|[0-9]++[.):](?![0-9]))|(?P<gap>{_GAP})|(?P<size>{_SIDES})"
    rf"|(?P<line>{_LINE})|(?P<score>[0-9]++[-–][0-9]++(?={_GAP}*+$))"
    rf"|(?P<number>[0-9]{{1,3}}(?![0-9]))|(?P<word>[^\s,;]+)"
)
_ANNOTATION = re.compile(rf"[(){MARKS}]")


def write(file: GameFile) -> str:
    rows = [f"{key}: {' '.join(value.split())}" for key, value in file.headers.items()]
    rows += rows_with_branches(file.game, file.branches)
    return "\n".join(rows) + "\n"


def read(data: bytes) -> GameFile:
    if len(data) > MAX_BYTES:
        raise Refused("file-too-large", "A game file can be at most 1 MB.")
    return parse(text_of(data))


def parse(text: str) -> GameFile:
    """A game file, or another program's record of a game."""
    try:
        return _parse(*lifted(text))
    except Refused:
        if "{" in text:
            with suppress(
                Refused
            ):  # Two stray braces, as in titles, can look like a comment around the game.
                return _parse(text, {})
        raise


def _parse(text: str, comments: dict[str, str]) -> GameFile:
    if playthrough := open_spiel.read_playthrough(text):
        return playthrough
    typed = [*rows_of(text)]
    if foreign := championship.read(typed) or ksquares.read(typed) or open_spiel.read(typed):
        return foreign
    positions = {
        row.number: found[0] for row in typed if (found := _POSITION.search(_REMARK.sub(" ", row.plain)))
    }
    headers, rows = _split(typed)
    # Beside a game, a link is only a note.
    if not any(_opens_game(_from_size_in_title(row)) and not row.isdigit() for _, row in rows) and (
        linked := link.read(typed)
    ):
        return linked
    if _size_row(rows) == len(rows):
        rows = [(number, _from_size_in_title(row)) for number, row in rows]
    start = _size_row(rows)
    for number, row in rows[:start]:
        if _is_lines(row):
            raise Refused("bad-file", f"Line {number}: the size, such as 3x3, must come before the lines.")
    if start == len(rows):
        where = f"Line {rows[0][0]}: no size here or below." if rows else "The file holds no game."
        raise Refused("bad-file", f"{where} A game is its size and then its lines, like 3x3 b1 c2.")
    reader = _read_lines(rows[start:], positions, comments, len(names_in(headers)))
    headers = {put_back(key, comments): put_back(value, comments) for key, value in headers.items()}
    return GameFile(reader.game, headers, reader.branches)


def _split(typed_rows: list[Row]) -> tuple[dict[str, str], list[tuple[int, str]]]:
    """The headers, and the other rows that hold anything, by their numbers and in lower case."""
    headers: dict[str, str] = {}
    rows, sized, begun = [], False, False
    for number, typed, plain in typed_rows:
        row = _POSITION.sub(r"\1", _REMARK.sub(" ", plain), count=1)
        if (header := _HEADER.fullmatch(row)) and not (sized and _LONE_LINE.search(header[1])):
            key, row = header[1].strip(), header[2].strip()
            if not _labels_game(key, row, sized, begun):
                headers.setdefault(key, re.split("[:=：]", typed, maxsplit=1)[-1].strip())
                continue
        if row := _ASIDE.sub(" ", row).strip():
            rows.append((number, row))
            sized = sized or _opens_game(_from_size_in_title(row))
            begun = begun or (sized and bool(_SPACED_LINE.search(row) or _MISTYPED_LINE.search(row)))
    return headers, rows


def _labels_game(key: str, value: str, sized: bool, begun: bool) -> bool:
    """Whether the key only labels part of the game, as in "Size: 3x3", or "Red: b1" below the size."""
    if key in _GAME_KEYS or key in _NOTE_KEYS:
        return key in _GAME_KEYS
    if key.startswith("game") and _has_sides(value):
        return _opens_game(value)
    if sized:
        return bool(_SPACED_LINE.search(value) or (begun and _MISTYPED_LINE.search(value)))
    return not PLAYER_KEY.fullmatch(key) and len(_LONE_LINE.findall(value)) > 1 and _is_lines(value)


def _from_size_in_title(row: str) -> str:
    """The row from its size on, if it is like `Ada v Bo (3x3)`. Otherwise all of it."""
    title = _BEFORE_SIZE.match(row)
    assert title
    rest = row[title.end() :]
    counts_dots = title[0].rstrip(" ([").endswith("dots")
    return rest if _has_sides(rest) and _opens_game(rest) and not counts_dots else row


def _has_sides(row: str) -> bool:
    size = _SIZE.match(row)
    return bool(size and size["sides"])


def _opens_game(row: str) -> bool:
    """Whether the row is a size followed by nothing or by lines, unlike the title "3x3 with Ada"."""
    size = _SIZE.match(row)
    return bool(size and (_ONLY_GAPS.fullmatch(row, size.end()) or _STARTS_WITH_LINE.match(row, size.end())))


def _size_row(rows: list[tuple[int, str]]) -> int:
    for index, (_, row) in enumerate(rows):
        if _opens_game(row) and not (
            row.isdigit() and any(_has_sides(r) for _, r in rows[index + 1 : index + 2])
        ):
            return index
    # No good one: the first that begins with a size will show what is wrong with it.
    return next((index for index, (_, row) in enumerate(rows) if _has_sides(row)), len(rows))


def _is_lines(row: str) -> bool:
    kinds = {token.lastgroup for token in _TOKEN.finditer(row)}
    return "line" in kinds and "word" not in kinds


def _read_lines(
    rows: list[tuple[int, str]], positions: dict[int, str], comments: dict[str, str], seats: int
) -> BranchReader:
    """Round brackets hold variations, unless every line stands in some, or they make sense only as punctuation."""
    first, row = rows[0]
    size = _SIZE.match(row)
    assert size
    with blaming(f"Line {first}"):
        game = Game.of(parse_start(_size_text(size["sides"] or size[0]), seats=seats))
    rows = [(first, "".join(MARK.findall(size[0])) + row[size.end() :]), *rows[1:]]
    straight, annotated = _without_result(rows, keep=MARK), _without_result(rows, keep=_ANNOTATION)
    if not any(re.search(_LINE, _BRACKETED.sub(" ", text)) for _, text in annotated):
        return _play(game, straight, positions, comments, variations=False)
    _check_bracketed(straight, "[")
    enclosed = _ROUND_BRACKETED.findall("\n".join(text for _, text in annotated))
    if any(map(_SPACED_LINE.search, enclosed)):
        with suppress(Refused):
            return _play(game, annotated, positions, comments, variations=True)
    if all(map(_FEW_WORDS.fullmatch, comments.values())):
        with suppress(Refused):
            _check_bracketed(straight, "(")
            return _play(game, straight, positions, comments, variations=False)
    return _play(game, annotated, positions, comments, variations=True)


def _check_bracketed(rows: list[tuple[int, str]], openers: str) -> None:
    for number, text in rows:
        for aside in _BRACKETED.findall(text):
            if aside[0] in openers and _SPACED_LINE.search(aside):
                raise Refused(
                    "bad-file",
                    f"Line {number}: {quoted(aside)} may not have been played."
                    " Drop the brackets, or use round ones for a variation.",
                )


def _play(
    game: Game,
    rows: list[tuple[int, str]],
    positions: dict[int, str],
    comments: dict[str, str],
    variations: bool,
) -> BranchReader:
    """`positions` has, by row, those that `_split` cut down to their size."""
    reader, counted = BranchReader(game), 0
    opened: list[tuple[int, int]] = []
    for number, text in rows:
        with blaming(f"Line {number}"):
            if number in positions:
                start, game = parse_start(positions[number], seats=game.seats), reader.game
                if game.lines or game.preset not in (None, start) or start.board != game.board:
                    raise Refused("bad-file", "That is a second position. A file holds one game.")
                reader.game = Game.of(start)
            for token in _TOKEN.finditer(text):
                kind, word = token.lastgroup, token[0]
                if word in comments:
                    reader.comment(unescaped(comments[word]))
                elif word == "(" and variations:
                    reader.open()
                    opened.append((number, counted))
                    counted = max(0, counted - 1)
                elif word == ")" and variations:
                    reader.close()
                    counted = opened.pop()[1]
                elif kind == "size":
                    if reader.game.lines or parse_size(_size_text(word)) != game.board:
                        raise Refused("bad-file", f"{quoted(word)} is a second size. A file holds one game.")
                elif kind == "number" and _continues_count(int(word), counted, reader.game):
                    counted = int(word)
                elif word == "dots":
                    raise Refused("bad-size", "Sizes count boxes, not dots: 4x4 dots is 3x3.")
                elif word[0] == "{":
                    raise Refused("bad-file", "A { opens a comment that no } closes.")
                elif kind in ("line", "number", "word"):
                    reader.draw(word)
    if opened:
        raise Refused("bad-file", f"Line {opened[-1][0]}: A ( opens a variation that no ) closes.")
    return reader


def _without_result(rows: list[tuple[int, str]], keep: re.Pattern[str]) -> list[tuple[int, str]]:
    """Drops "Red wins 5-4" and the like from after the last line."""
    rows = [*rows]
    for index in reversed(range(len(rows))):
        number, row = rows[index]
        lines = _UP_TO_LAST_LINE.match(row)
        end = lines.end() if lines else 0
        if _RESULT.search(row[end:]):
            rows[index] = (number, row[:end] + "".join(keep.findall(row, end)))
        if lines:
            break
    return rows


def _continues_count(number: int, counted: int, game: Game) -> bool:
    """A bare number that is out of sequence is more likely a line that lost its letter."""
    return number == counted + 1 and bool(counted or not game.lines)


def _size_text(typed: str) -> str:
    return "x".join(re.findall("[0-9]+", typed))
