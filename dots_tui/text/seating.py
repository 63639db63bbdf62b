"""Which of a text session's games with people a command is meant for."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from dots_tui.errors import Refused
from dots_tui.online.seats import LiveSeat
from dots_tui.services import Services
from dots_tui.text.open_game import OpenGame

Act = Callable[[LiveSeat], Awaitable[object]]


class Seating:
    def __init__(self, services: Services, open_game: OpenGame) -> None:
        self._services, self._open_game = services, open_game

    async def open(self, game_id: int) -> None:
        seat = await self._services.need_online().seat(game_id, self._services.bot)
        self._open_game.open(seat)

    def live_game_id(self) -> int:
        inbox = self._services.need_online().inbox
        if inbox.game_id is None or not inbox.playing:
            last = f" To see how your last one ended, type: watch {inbox.game_id}" if inbox.game_id else ""
            raise Refused("no-game", f"You have no live game.{last}")
        return inbox.game_id

    def correspondence_id(self) -> int | None:
        """Of the player's own correspondence game, if one is open."""
        held = self._open_game.held
        return (
            held.state.record.id if held and held.state.sides and held.state.record.correspondence else None
        )

    @asynccontextmanager
    async def at_live_game(self) -> AsyncIterator[LiveSeat]:
        """Leaves the open game open, so that no later line lands on a board that was never shown."""
        game_id, held = self.live_game_id(), self._open_game.held
        if isinstance(held, LiveSeat) and held.state.record.id == game_id:
            yield held
            return
        seat = await self._services.need_online().seat(game_id, self._services.bot)
        assert isinstance(seat, LiveSeat)
        try:
            yield seat
        finally:
            if seat is not self._open_game.held:
                seat.close()

    async def at_live_board(self, act: Act, quietly: bool = False) -> LiveSeat:
        """Opens the live game only if `act` succeeds there."""
        async with self.at_live_game() as seat:
            await act(seat)
            if seat is not self._open_game.held:
                self._open_game.open(seat, quietly=quietly)
            return seat

    async def at_own_board(self, act: Act, quietly: bool = False) -> LiveSeat:
        """At the correspondence game that is open, or else at the live game, or else at the one that has ended."""
        held, playing = self._open_game.held, self._services.need_online().inbox.playing
        if isinstance(held, LiveSeat) and (held.state.record.correspondence or not playing):
            await act(held)
            return held
        if held and held.state.record.live and not playing:
            held.state.check_playing()
        return await self.at_live_board(act, quietly)
