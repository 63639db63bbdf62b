"""What a server offers for tournaments. `dots_server.online.tournaments` provides it."""

from collections.abc import Callable
from typing import Protocol

from dots_tui.play.feeds import Trouble
from dots_tui.play.listeners import Stop
from dots_tui.play.records import GameRecord
from dots_tui.play.tournaments.plan import Plan
from dots_tui.play.tournaments.records import Summary, Tournament


class Tournaments(Protocol):
    """Codes are as `parse_code` gives them. A game begins by appearing in the inbox, like any other."""

    async def listed(self) -> tuple[Summary, ...]:
        """Those that are running, then the open ones, then the last few that were played."""

    async def follow_list(
        self, listener: Callable[[tuple[Summary, ...]], object], on_trouble: Trouble = ...
    ) -> Stop: ...

    async def show(self, code: str) -> Tournament: ...

    async def follow(
        self, code: str, listener: Callable[[Tournament], object], on_trouble: Trouble = ...
    ) -> Stop:
        """While it runs, a connection that follows it is never idle."""

    async def finished_games(self, code: str) -> list[GameRecord]: ...
    async def create(self, code: str, plan: Plan) -> Tournament: ...

    async def join(self, code: str, bot: bool = False) -> Tournament:
        """Also ends a pause."""

    async def leave(self, code: str) -> Tournament:
        """A game in progress goes on, and counts."""

    async def start(self, code: str) -> Tournament: ...

    async def stop(self, code: str) -> Tournament:
        """Games in progress become void."""

    async def remove(self, code: str, name: str) -> Tournament:
        """They forfeit a game in progress, and cannot join again."""
