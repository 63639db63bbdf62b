"""When a turn can be taken back. The server applies this, and screens offer it."""

from dots_tui.errors import Refused
from dots_tui.play.games.state import SeatState
from dots_tui.play.records import GameRecord
from dots_tui.rules import Game


def allows_takeback(record: GameRecord) -> bool:
    return record.live is not None and not (record.live.rated or record.live.tournament)


def check_may_ask(state: SeatState) -> None:
    state.check_playing()
    if not allows_takeback(state.record):
        raise Refused("no-takeback", "There is no takeback in a rated game or a tournament.")
    if state.you not in state.game.movers:
        raise Refused("no-takeback", "You have drawn no line yet.")
    if state.takeback_to_answer:
        raise Refused("no-takeback", "Your opponent has asked first. Accept or decline that.")


def before_last_turn(game: Game, side: int) -> Game:
    """Without that side's last turn, with all its boxes, and without whatever the other has drawn since."""
    count = len(game.movers)
    while count and game.movers[count - 1] != side:
        count -= 1
    while count and game.movers[count - 1] == side:
        count -= 1
    return game.after(count)
