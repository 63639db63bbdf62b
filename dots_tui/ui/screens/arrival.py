"""Opens what a command line or a link asks for."""

from typing import TYPE_CHECKING

from dots_tui.destination import Destination
from dots_tui.ui.screens.routes import page

if TYPE_CHECKING:
    from dots_tui.ui.app import DotsApp


async def go(host: "DotsApp", destination: Destination) -> None:
    online = host.services.online
    if destination.screen in ("room", "watch", "tournament") and online is None:
        host.open(page("hosting"))
    elif destination.screen == "room":
        from dots_tui.ui.screens.online.waiting import arrive_in_room

        await arrive_in_room(host, destination.room or "", destination.terms)
    elif destination.screen == "watch":
        host.open(page("watch", destination.game_id))
    elif destination.screen == "tournament":
        host.open(page("tournament", destination.tournament))
    elif destination.screen == "replay":
        host.open(page("replay", await host.services.archive.game(destination.game_id or 0)))
    elif destination.screen == "board":
        host.open(page("board", destination.game))
    elif destination.screen == "classic":
        host.open(page("classic", destination))
    elif destination.screen != "home":
        host.open(page(destination.screen))
