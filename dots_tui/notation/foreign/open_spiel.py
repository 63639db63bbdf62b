"""OpenSpiel's records: a size and actions like `P1(h,0,0)`; or a saved state or a playthrough, which number them."""

import re

from dots_tui.errors import Refused, quoted
from dots_tui.notation.positions import parse_size
from dots_tui.notation.records import GameFile, Row, blaming, check_mover, draw_at, rows_of
from dots_tui.rules import Board, Game

_ACTION = re.compile(r"p([12]) ?\( ?([hv]) ?, ?([0-9]{1,3}) ?, ?([0-9]{1,3}) ?\)")
_SIZE = re.compile(r"[0-9]{1,3} ?[x×] ?[0-9]{1,3}")
_TOKEN = re.compile(rf"""{_ACTION.pattern}|[^\s,;"'\[\]]++""")
_ACTION_BEGINS = re.compile(r"\bp[12] ?\( ?[hv] ?,")
_GAME = re.compile(r"dots_and_boxes(?:\((.*)\))?")
_DEFAULT_SIDE = "2"
_PLAYTHROUGH = re.compile(r"GameType\.short_name =|# Apply action ")
_PLAYED = re.compile(r"[\s\ufeff]*+(?:game|action): (.*)")


def read_playthrough(text: str) -> GameFile | None:
    """Its dumps of each position would pass the limit on rows, so they are dropped before any row is read."""
    if "game: " not in text or not _PLAYTHROUGH.search(text):
        return None
    kept = (played[1] if (played := _PLAYED.match(row)) else "" for row in text.splitlines())
    rows = [*rows_of("\n".join(kept))]
    return GameFile(_numbered(rows[0], rows[1:])) if rows else None


def read(rows: list[Row]) -> GameFile | None:
    texts = [row.plain for row in rows]
    if "[game]" in texts and "[state]" in texts[texts.index("[game]") :]:
        named = texts.index("[game]") + 1
        return GameFile(_numbered(rows[named], rows[texts.index("[state]", named) + 1 :]))
    for row in rows:
        if "legal" in row.plain and _ACTION_BEGINS.search(row.plain):
            raise Refused(
                "bad-file",
                f"Line {row.number}: those are OpenSpiel's legal actions, and not lines that were drawn."
                " Give the whole playthrough, or the size and only the actions that were played.",
            )
    first = next((index for index, text in enumerate(texts) if _ACTION_BEGINS.search(text)), None)
    return None if first is None else GameFile(_actions(rows, first))


def _actions(rows: list[Row], first: int) -> Game:
    begins = _ACTION_BEGINS.search(rows[first].plain)
    assert begins
    heading = [*(row.plain for row in rows[:first]), rows[first].plain[: begins.start()]]
    with blaming(f"Line {rows[first].number}"):
        if not (sizes := _SIZE.findall("\n".join(heading))):
            raise Refused("bad-file", "The size, such as 2x2, must come before OpenSpiel's actions.")
        game = Game.of(parse_size(sizes[-1]))
    for row in rows[first:]:
        with blaming(f"Line {row.number}"):
            for token in _TOKEN.finditer(row.plain, begins.start() if row is rows[first] else 0):
                if not token[1]:
                    raise Refused("bad-file", f"{quoted(token[0])} is not an action like P1(h,0,0).")
                across, before = token[2] == "h", game
                game = draw_at(game, 2 * int(token[4]) + across, 2 * int(token[3]) + (not across), token[0])
                check_mover(before, int(token[1]), ("P1", "P2"), token[0])
    return game


def _numbered(name: Row, actions: list[Row]) -> Game:
    with blaming(f"Line {name.number}"):
        if not (named := _GAME.fullmatch(name.plain.replace(" ", ""))):
            raise Refused("bad-file", f"{quoted(name.typed)} is not OpenSpiel's dots_and_boxes.")
        options = dict(option.partition("=")[::2] for option in (named[1] or "").split(","))
        board = parse_size("x".join(options.get(side, _DEFAULT_SIDE) for side in ("num_rows", "num_cols")))
    game = Game.of(board)
    for row in actions:
        with blaming(f"Line {row.number}"):
            game = draw_at(game, *board.slot_square(_action_number(board, row)), row.typed)
    return game


def _action_number(board: Board, row: Row) -> int:
    if not (re.fullmatch("[0-9]{1,3}", row.plain) and int(row.plain) < board.slot_count):
        raise Refused("bad-file", f"{quoted(row.typed)} is not an action from 0 to {board.slot_count - 1}.")
    return int(row.plain)
