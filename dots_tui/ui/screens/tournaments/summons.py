"""Takes a player to their game in a tournament, from wherever they are."""

from typing import Any

from textual.app import App

from dots_tui.ui.host import host_of
from dots_tui.ui.screens.online.lobby import LobbyScreen
from dots_tui.ui.screens.tournaments.board import TournamentBoard
from dots_tui.ui.screens.tournaments.tournament import TournamentScreen


async def summon(app: App[Any], code: str, game_id: int) -> None:
    """The standings go under the board, so that leaving it leads to them."""
    host, stack = host_of(app), app.screen_stack
    page = next((page for page in stack if isinstance(page, TournamentScreen) and page.code == code), None)
    host.inputs.interrupt()
    if page is None:
        host.open(TournamentScreen(code), above=LobbyScreen)
    elif page is not stack[-1]:
        host.close(stack[stack.index(page) + 1])
    host.open(TournamentBoard(code, game_id, summoned=True), above=TournamentScreen)
