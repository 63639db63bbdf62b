"""Takes a player to their game in a tournament, from wherever they are."""

from functools import partial
from typing import Any

from textual.app import App

from dots_tui.errors import Refused
from dots_tui.play.overview import glimpse
from dots_tui.play.records import GameRecord
from dots_tui.play.tournaments.plan import COUNTDOWN_SECONDS
from dots_tui.ui.cards.countdown import CountdownCard
from dots_tui.ui.host import host_of
from dots_tui.ui.screens.online.live import LiveScreen
from dots_tui.ui.screens.online.lobby import LobbyScreen
from dots_tui.ui.screens.tournaments.tournament import TournamentScreen


async def summon(app: App[Any], code: str, game_id: int) -> None:
    host, go = host_of(app), partial(_to_the_board, app, code, game_id)
    try:
        record = await glimpse(host.services, game_id)
    except Refused:
        record = None
    me, now = host.services.account.profile.id, host.services.backend.store.clock()
    if record and me in record.player_ids and (seconds := _seconds_to_go(record, now)) >= 1:
        host.inputs.interrupt()
        host.push_screen(CountdownCard(record, record.player_ids.index(me) + 1, seconds, go))
    else:
        go()


def _seconds_to_go(record: GameRecord, now: float) -> float:
    if record.live and record.live.clocks:
        return min(COUNTDOWN_SECONDS, record.live.clocks.since - now)
    return 0 if record.game.lines else COUNTDOWN_SECONDS


def _to_the_board(app: App[Any], code: str, game_id: int) -> None:
    """The standings go under the board, so that leaving it leads to them."""
    host, stack = host_of(app), app.screen_stack
    page = next((page for page in stack if isinstance(page, TournamentScreen) and page.code == code), None)
    if page is None:
        host.open(TournamentScreen(code), above=LobbyScreen)
    elif page is not stack[-1]:
        host.close(stack[stack.index(page) + 1])
    host.open(LiveScreen(game_id), above=TournamentScreen)
