"""The JSON of the Chinese computer games championship: 5x5, with rows that count from the bottom."""

import json
import re

from dots_tui.errors import Refused, quoted
from dots_tui.notation.lines import squeezed
from dots_tui.notation.records import GameFile, Row, blaming, check_mover, draw_at
from dots_tui.rules import Board, Game

_BOARD = Board(5, 5)
_OBJECT = re.compile(r'\{\s*+"')
_PIECE = re.compile(r"([rb])\(([a-z])([0-9]{1,2}),([hv])\)")
_HEADERS = {"r": "red", "b": "blue", "date": "date", "event": "event"}


def read(rows: list[Row]) -> GameFile | None:
    if not _OBJECT.match(text := "\n".join(row.typed for row in rows)):
        return None
    try:
        fields = {key.lower(): value for key, value in json.loads(text, strict=False).items()}
    except json.JSONDecodeError as error:
        place = f"Line {rows[error.lineno - 1].number}, column {error.colno}"
        raise Refused("bad-file", f"{place}: that is not JSON. {error.msg}.") from None
    except (RecursionError, ValueError):
        raise Refused("bad-file", "That JSON is nested too deeply, or has too long a number.") from None
    game = Game.of(_BOARD)
    for count, piece in enumerate(_pieces(fields.get("game")), 1):
        with blaming(f"Piece {count}"):
            game = _draw(game, piece)
    return GameFile(
        game, {name: fields[key] for key, name in _HEADERS.items() if isinstance(fields.get(key), str)}
    )


def _pieces(game: object) -> list[object]:
    if isinstance(game, str):
        return [piece for piece in game.split(";") if piece.strip()]
    if isinstance(game, list):
        return [entry.get("piece") if isinstance(entry, dict) else entry for entry in game]
    raise Refused("bad-file", 'That JSON has no "game" with a list of pieces.')


def _draw(game: Game, piece: object) -> Game:
    if not isinstance(piece, str):
        raise Refused("bad-file", 'It should be like {"piece": "r(a2,h)"}.')
    if not (match := _PIECE.fullmatch(squeezed(piece).removesuffix(";"))):
        raise Refused("bad-file", f"{quoted(piece)} is not like r(a2,h).")
    colour, column, row, direction = match.groups()
    x, y = 2 * (ord(column) - ord("a")), 2 * (_BOARD.rows + 1 - int(row))
    drawn = draw_at(game, x + 1, y, piece) if direction == "h" else draw_at(game, x, y - 1, piece)
    check_mover(game, 1 if colour == "r" else 2, ("Red", "Blue"), piece)
    return drawn
