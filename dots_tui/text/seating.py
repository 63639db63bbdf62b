"""Which of a text session's games with people a command is meant for."""

from dots_tui.errors import Refused
from dots_tui.play.online.ports import LiveSeat
from dots_tui.play.services import Services
from dots_tui.text.open_game import OpenGame


class Seating:
    def __init__(self, services: Services, open_game: OpenGame) -> None:
        self._services, self._open_game = services, open_game

    async def open(self, game_id: int, quietly: bool = False) -> None:
        seat = await self._services.need_online().seat(game_id, self._services.bot)
        self._open_game.sit(seat, quietly=quietly)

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

    async def live_seat(self) -> LiveSeat:
        game_id, held = self.live_game_id(), self._open_game.held
        if not (isinstance(held, LiveSeat) and held.state.record.id == game_id):
            await self.open(game_id, quietly=True)
        assert isinstance(self._open_game.held, LiveSeat)
        return self._open_game.held

    async def own_seat(self) -> LiveSeat:
        """At the correspondence game that is open, or else at the live game, or else at the one that has ended."""
        held, playing = self._open_game.held, self._services.need_online().inbox.playing
        if isinstance(held, LiveSeat) and (held.state.record.correspondence or not playing):
            return held
        if held and held.state.record.live and not playing:
            held.state.check_playing()
        return await self.live_seat()
