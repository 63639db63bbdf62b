"""Making a position: by hand, from a game, or from what was pasted."""

import re
from urllib.parse import unquote

from dots_tui.errors import Refused
from dots_tui.notation import gamefile, parse_start
from dots_tui.notation.gamefile import GameFile
from dots_tui.rules import Game, Start

_POSITION_OR_LINK = re.compile(r"(?>\S*/board/)?([0-9]{1,3}[xX×][0-9]{1,3}(?:/\S*)?|[a-zA-Z]+)")


def start_of(game: Game) -> Start:
    """The position that a game has reached."""
    return Start(game.board, game.drawn, game.score, game.turn)


def toggled(start: Start, slot: int) -> Start:
    """A box that this closes goes to whoever is to move. One that it opens is taken from them, if they have any."""
    drawn = start.drawn ^ 1 << slot
    closed = sum(drawn & mask == mask for mask in start.board.box_masks)
    mine = max(0, start.score[start.turn - 1] + closed - sum(start.score))
    score = (mine, closed - mine) if start.turn == 1 else (closed - mine, mine)
    return Start(start.board, drawn, score, start.turn)


def box_moved(start: Start, to: int) -> Start:
    """With one of the other player's boxes given to player `to`."""
    step = 1 if to == 1 else -1
    return Start(start.board, start.drawn, (start.score[0] + step, start.score[1] - step), start.turn)


def playable(start: Start) -> Game:
    game = Game.of(start)
    if game.over:
        raise Refused("bad-position", "Every line is drawn, so there is nothing left to play.")
    return game


def read_typed(text: str) -> GameFile:
    """A position, a link to one, or a game in any format that a file may have."""
    if word := _POSITION_OR_LINK.fullmatch(unquote(text.strip())):
        return GameFile(Game.of(parse_start(word[1])))
    return gamefile.parse(text)
