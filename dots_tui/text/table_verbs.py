"""Text mode's commands for what passes between two players, apart from lines."""

from contextlib import nullcontext
from dataclasses import replace

from dots_tui.online.seats import LiveSeat, TableSeat
from dots_tui.rules import other
from dots_tui.services import Services
from dots_tui.text.open_game import OpenGame
from dots_tui.text.reply import Reply, done
from dots_tui.text.seating import Seating
from dots_tui.text.verbs import verb


class TableVerbs:
    def __init__(self, services: Services, open_game: OpenGame) -> None:
        self._services, self._open_game, self._seating = services, open_game, Seating(services, open_game)

    @verb("say TEXT", "talk at the table: say good game")
    async def say(self, typed: str) -> Reply:
        held = self._open_game.held
        async with nullcontext(held) if isinstance(held, TableSeat) else self._seating.at_live_game() as seat:
            await seat.say(typed)
        return done("Said." if seat.state.sides else "Said, to the other spectators.")

    @verb("mute", "hear no talk, in this game or any other")
    async def mute(self) -> Reply:
        await self._hear(False)
        return done("Muted, until you type unmute.")

    @verb("unmute", "hear talk again")
    async def unmute(self) -> Reply:
        await self._hear(True)
        return done("You hear talk again.")

    @verb("takeback", "in an unrated game, ask to take back your last turn")
    async def takeback(self) -> Reply:
        seat = await self._seating.at_own_board(lambda seat: seat.ask_takeback(), quietly=True)
        return Reply("waiting", f"Waiting for {_opponent(seat)} to accept the takeback.")

    @verb("abort", "call off a game in which one of you has drawn no line")
    async def abort(self) -> None:
        await self._seating.at_own_board(lambda seat: seat.abort())

    async def answer_takeback(self, name: str, agreed: bool) -> bool:
        """Returns whether that player, or anyone, had asked for one."""

        def asked(seat: LiveSeat) -> bool:
            return seat.state.takeback_to_answer and name.casefold() in ("", _opponent(seat).casefold())

        if isinstance(held := self._open_game.held, LiveSeat) and asked(held):
            await held.answer_takeback(agreed)
            return True
        if not self._services.need_online().inbox.playing:
            return False
        async with self._seating.at_live_game() as seat:
            if not asked(seat):
                return False
            if not agreed:
                await seat.answer_takeback(False)
                return True
        await self._seating.at_live_board(lambda seat: seat.answer_takeback(True))
        return True

    async def _hear(self, talk: bool) -> None:
        self._services.need_online()
        account = self._services.account
        await account.set_settings(replace(account.profile.settings, talk=talk))


def _opponent(seat: LiveSeat) -> str:
    return seat.state.record.names[other(seat.state.sides[0]) - 1]
