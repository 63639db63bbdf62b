"""A player's seat at a live game."""

from collections.abc import Callable

from dots_server.online.referee import Referee
from dots_server.online.table_seat import TalkingSeat
from dots_server.online.venue import Venue
from dots_tui.errors import Refused
from dots_tui.play import topics
from dots_tui.play.accounts.account import Account
from dots_tui.play.online.ports import LiveSeat
from dots_tui.storage.transaction import SqlTransaction


class RefereedSeat(TalkingSeat, LiveSeat):
    def __init__(self, venue: Venue, account: Account, player_id: int, bot: bool) -> None:
        super().__init__(venue, account, player_id)
        self._me, self._bot = player_id, bot

    async def play(self, slot: int, revision: int) -> None:
        await self._ask(lambda referee: referee.play(self._me, slot, revision, self._bot))

    async def resign(self) -> None:
        await self._ask(lambda referee: referee.resign(self._me))

    async def claim(self) -> None:
        await self._ask(lambda referee: referee.claim(self._me))

    async def abort(self) -> None:
        await self._ask(lambda referee: referee.abort(self._me))

    async def ask_takeback(self) -> None:
        with self._venue.challenges.counting("takeback", self._me, self._game_id, things="requests"):
            await self._ask(lambda referee: referee.ask_takeback(self._me))

    async def answer_takeback(self, agreed: bool) -> None:
        await self._ask(lambda referee: referee.answer_takeback(self._me, agreed))

    async def _ask(self, request: Callable[[Referee], None]) -> None:
        def work(tx: SqlTransaction) -> bool:
            referee = Referee(tx, self._game_id)
            if not (too_late := referee.end_if_due(self._me)):
                request(referee)
            return too_late

        try:
            too_late = await self._venue.node.write(work)
        except Refused as refusal:
            if refusal.code in ("stale", "game-over", "line-taken"):  # Perhaps a notification was lost.
                self._backend.feeds.wake(self._topic)
            raise
        await self._announced()
        if self.state.record.over or self.state.record.correspondence:
            await self._backend.feeds.caught_up(topics.inbox(self._me))
        if too_late:
            raise Refused("game-over", "Time ran out before that arrived.")
