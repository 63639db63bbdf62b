"""A player's seat at a live game."""

from collections.abc import Callable

from dots_server.online.node import Node
from dots_server.online.referee import Referee
from dots_tui.errors import Refused
from dots_tui.play import topics
from dots_tui.play.backend import Backend
from dots_tui.play.online.ports import LiveSeat
from dots_tui.storage.transaction import SqlTransaction


class RefereedSeat(LiveSeat):
    def __init__(self, backend: Backend, node: Node, game_id: int, player_id: int, bot: bool) -> None:
        super().__init__(backend, topics.live_game(game_id), player_id)
        self._node, self._game_id, self._me, self._bot = node, game_id, player_id, bot

    async def play(self, slot: int, revision: int) -> None:
        await self._ask(lambda referee: referee.play(self._me, slot, revision, self._bot))

    async def resign(self) -> None:
        await self._ask(lambda referee: referee.resign(self._me))

    async def claim(self) -> None:
        await self._ask(lambda referee: referee.claim(self._me))

    async def _ask(self, request: Callable[[Referee], None]) -> None:
        def work(tx: SqlTransaction) -> bool:
            referee = Referee(tx, self._game_id)
            if not (too_late := referee.end_if_due(self._me)):
                request(referee)
            return too_late

        try:
            too_late = await self._node.write(work)
        except Refused as refusal:
            if refusal.code in ("stale", "game-over", "line-taken"):  # Perhaps a notification was lost.
                self._backend.feeds.wake(self._topic)
            raise
        await self._announced()
        if self.state.record.over or self.state.record.correspondence:
            await self._backend.feeds.caught_up(topics.inbox(self._me))
        if too_late:
            raise Refused("game-over", "Time ran out before that arrived.")
