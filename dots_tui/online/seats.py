"""The seats at a game between people: a player's, and a spectator's."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Self

from dots_tui.accounts.account import Account
from dots_tui.accounts.identity import existing
from dots_tui.errors import Refused, Unavailable
from dots_tui.games.records import GameRecord
from dots_tui.games.seat import StoredSeat, read_game
from dots_tui.games.state import Checks, SeatState
from dots_tui.listeners import Listeners, Stop, background
from dots_tui.online import actions
from dots_tui.online.process import Process
from dots_tui.online.queries.table import Series, Talk
from dots_tui.online.records import Inbox
from dots_tui.online.referee import Referee
from dots_tui.online.talk import Company, check_chat, parse_remark
from dots_tui.storage import topics
from dots_tui.storage.feeds import RETRY_SECONDS
from dots_tui.storage.shares import Rank, ranked
from dots_tui.storage.transaction import Transaction

MOST_REMARKS, IN_SECONDS = 8, 30


def _read_company(game_id: int, tx: Transaction) -> Company:
    return Talk(tx).company(game_id)


def _read_rematch_id(game_id: int, tx: Transaction) -> int | None:
    return Series(tx).rematch_id(game_id)


class TableSeat(StoredSeat):
    """Either kind. It hears the talk, and can join in."""

    def __init__(self, process: Process, account: Account, player_id: int | None) -> None:
        super().__init__(process.backend, "", player_id)
        self.chat, self._process, self._account = process.chat, process, account
        self.companies: Listeners[Company] = Listeners()
        self._game_id, self._company, self._inbox = 0, Company(), Inbox()
        self._points_before: tuple[float, float] | None = None
        self._stop_talk: Stop = lambda: None

    async def open(self, record: GameRecord) -> Self:
        try:
            await self._follow_game(record)
        except BaseException:
            self.close()
            raise
        return self

    def consider(self, inbox: Inbox) -> None:
        """Some actions depend on the player's other games, and the talk on whom they have blocked."""
        before, self._inbox = self._inbox, inbox
        if inbox.blocked != before.blocked:
            self.companies.tell(self.company)
        if self.state.allowing(self._checks()).actions != self.state.actions:
            self._show(self.state)

    @property
    def company(self) -> Company:
        """With only the remarks that this player may hear, and has not muted or blocked."""
        # Judged anew each time: this connection may have become a player's since it sat down to watch.
        return self._company.heard_by(self._account.profile, self.chat, self._inbox.blocked)

    @property
    def listener_id(self) -> int:
        """The player whose connection this is, playing or not."""
        return self._account.profile.id

    @property
    def last_remark_id(self) -> int:
        """Heard or not. Whatever has a higher one is new."""
        return self._company.remarks[-1].id if self._company.remarks else 0

    async def say(self, typed: str) -> None:
        text, game_id, player_id = parse_remark(typed, self.chat), self._game_id, self.listener_id

        def add(tx: Transaction) -> None:
            # So that remarks appear in the order of their ids, and the count holds across processes.
            tx.lock("talk")
            if Talk(tx).count_lately(existing(tx, player_id).id, IN_SECONDS) >= MOST_REMARKS:
                raise Refused("rate-limited", "That is too much talk. Wait half a minute.")
            Talk(tx).add(game_id, player_id, text)

        await self._backend.database.write(add)
        await self._backend.feeds.caught_up(topics.talk(game_id))

    def close(self) -> None:
        super().close()
        self.companies.clear()
        self._stop_talk()

    async def _follow_game(self, record: GameRecord) -> None:
        rematch, database = record.live and record.live.rematch_of, self._backend.database
        points = await database.read(lambda tx: Series(tx).points_before(record)) if rematch else None
        for stop in filter(None, (self._stop_talk, self._stop)):
            stop()
        read = partial(_read_company, record.id)
        self._stop_talk = await self._backend.feeds.follow(topics.talk(record.id), read, self._heard_company)
        self._game_id, self._topic, self._points_before = record.id, topics.live_game(record.id), points
        await self.follow(partial(read_game, record.id))

    def _heard_company(self, company: Company) -> None:
        self._company = company
        self.companies.tell(self.company)

    def _checks(self) -> Checks:
        return {"talk": lambda _: check_chat(self.chat)}

    def _show(self, state: SeatState) -> None:
        super()._show(replace(state, points_before=self._points_before) if self._points_before else state)


class LiveSeat(TableSeat):
    """A player's. The referee decides each request."""

    def __init__(self, process: Process, account: Account, player_id: int, bot: bool) -> None:
        super().__init__(process, account, player_id)
        self._me, self._bot = player_id, bot

    async def play(self, slot: int, revision: int) -> None:
        await self._ask(lambda referee: referee.play(self._me, slot, revision, self._bot))

    async def resign(self) -> None:
        await self._ask(lambda referee: referee.resign(self._me))

    async def claim(self) -> None:
        """Wins against an opponent who has stayed away until `state.claim_at`."""
        await self._ask(lambda referee: referee.claim(self._me))

    async def abort(self) -> None:
        """Resigns, but only if that makes the game void."""
        await self._ask(lambda referee: referee.abort(self._me))

    async def ask_takeback(self) -> None:
        """The request stands until it is answered, or a line is drawn."""
        with self._process.challenges.counting("takeback", self._me, self._game_id, things="requests"):
            await self._ask(lambda referee: referee.ask_takeback(self._me))

    async def answer_takeback(self, agreed: bool) -> None:
        await self._ask(lambda referee: referee.answer_takeback(self._me, agreed))

    def _checks(self) -> Checks:
        return {
            **super()._checks(),
            "resign": SeatState.check_playing,
            "abort": actions.check_abort,
            "claim": actions.check_claim,
            "takeback": actions.check_takeback,
            "answer_takeback": actions.check_answer_takeback,
            "rematch": lambda state: actions.check_rematch(state, self._inbox.game_id),
        }

    async def _ask(self, request: Callable[[Referee], None]) -> None:
        waiting = self._process.waiting_lines

        def work(tx: Transaction) -> bool:
            referee = Referee(tx, self._game_id, arrived_at)
            if not (too_late := referee.end_if_due(waiting.may_hold, self._me)):
                request(referee)
            return too_late

        try:
            with waiting.line_of(self._account, self._me) as arrived_at, ranked(Rank.LINE):
                too_late = await self._process.write(work)
        except Refused as refusal:
            if refusal.code in ("stale", "game-over", "line-taken"):  # Perhaps a notification was lost.
                self._backend.feeds.wake(self._topic)
            raise
        await self._announced()
        if self.state.record.over or self.state.record.correspondence:
            await self._backend.feeds.caught_up(topics.inbox(self._me))
        if too_late:
            raise Refused("game-over", "Time ran out before that arrived.")


class SpectatorSeat(TableSeat):
    """It is counted, and moves on with the players to their rematch."""

    def __init__(self, process: Process, account: Account, connection_id: str) -> None:
        super().__init__(process, account, None)
        self._id, self._connection_id = secrets.token_hex(8), connection_id
        self._over = asyncio.Event()
        self._following: asyncio.Task[None] | None = None

    async def open(self, record: GameRecord) -> Self:
        # Whoever asks for a game that has had its rematch wants to see that game.
        past = (
            await self._backend.database.read(partial(_read_rematch_id, record.id)) if record.over else None
        )
        await super().open(record)
        if not past:
            self._following = background(self._follow_rematches())
        return self

    def close(self) -> None:
        if self._following:
            self._following.cancel()
        if not self.closed:
            background(self.stop_being_counted())
        super().close()

    async def be_counted(self, game_id: int) -> None:
        with suppress(Unavailable):  # A game can be watched uncounted.
            await self._backend.database.write(
                lambda tx: Talk(tx).watch(self._id, game_id, self._connection_id)
            )

    async def _follow_game(self, record: GameRecord) -> None:
        await self.be_counted(record.id)
        await super()._follow_game(record)

    async def stop_being_counted(self) -> None:
        def work(tx: Transaction) -> None:
            Talk(tx).stop_watching(self._id)
            tx.notify(topics.talk(self._game_id))  # The row may have gone already, with its connection.

        with suppress(Refused):
            await self._backend.database.write(work)

    def _checks(self) -> Checks:
        if self._inbox.playing:
            return super()._checks()
        return {**super()._checks(), "ask_for_seat": lambda state: actions.empty_seat(state.record)}

    def _show(self, state: SeatState) -> None:
        (self._over.set if state.record.over else self._over.clear)()
        super()._show(state)

    async def _follow_rematches(self) -> None:
        while await self._over.wait():
            try:
                rematch_id = await self._await_rematch(self.state.record.id)
                if (record := await self._backend.database.read(partial(read_game, rematch_id))) is None:
                    return
                await self._follow_game(record)
            except Refused:
                await asyncio.sleep(RETRY_SECONDS)

    async def _await_rematch(self, game_id: int) -> int:
        """Only after the game, or each of its lines would cost another read."""
        found: asyncio.Queue[int | None] = asyncio.Queue()
        read = partial(_read_rematch_id, game_id)
        stop = await self._backend.feeds.follow(
            topics.live_game(game_id), read, found.put_nowait, view="rematch"
        )
        try:
            while (rematch_id := await found.get()) is None:
                pass
        finally:
            stop()
        return rematch_id
