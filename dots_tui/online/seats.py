"""Any seat at a game between people: it hears the talk, and can join in."""

from dataclasses import replace
from functools import partial
from typing import Self

from dots_server.online.venue import Venue, for_feed
from dots_tui.errors import Refused
from dots_tui.play import topics
from dots_tui.play.accounts.account import Account
from dots_tui.play.accounts.identity import existing
from dots_tui.play.games.state import SeatState
from dots_tui.play.listeners import Stop
from dots_tui.play.online.ports import TableSeat
from dots_tui.play.online.talk import Company, parse_remark
from dots_tui.play.ports import Transaction
from dots_tui.play.records import GameRecord
from dots_tui.storage import talk
from dots_tui.storage.series import Series
from dots_tui.storage.transaction import SqlTransaction

MOST_REMARKS, IN_SECONDS = 8, 30


def read_game(game_id: int, tx: Transaction) -> GameRecord | None:
    return tx.games.get(game_id)


def _read_company(game_id: int, tx: SqlTransaction) -> Company:
    return talk.Talk(tx).company(game_id)


def _say(game_id: int, player_id: int, text: str, tx: SqlTransaction) -> None:
    tx.lock("talk")  # So that remarks appear in the order of their ids, and the count holds across processes.
    if talk.Talk(tx).count_lately(existing(tx, player_id).id, IN_SECONDS) >= MOST_REMARKS:
        raise Refused("rate-limited", "That is too much talk. Wait half a minute.")
    talk.Talk(tx).add(game_id, player_id, text)


class TalkingSeat(TableSeat):
    def __init__(self, venue: Venue, account: Account, player_id: int | None) -> None:
        super().__init__(venue.backend, "", player_id)
        self.chat, self._venue, self._account = venue.chat, venue, account
        self._game_id, self._company = 0, Company()
        self._points_before: tuple[float, float] | None = None
        self._stop_talk: Stop = lambda: None

    async def open(self, record: GameRecord) -> Self:
        try:
            await self._sit_at(record)
        except BaseException:
            self.close()
            raise
        return self

    @property
    def company(self) -> Company:
        # Judged anew each time: this connection may have become a player's since it sat down to watch.
        return self._company.heard_by(self._account.profile, self.chat)

    @property
    def listener_id(self) -> int:
        return self._account.profile.id

    @property
    def last_remark_id(self) -> int:
        return self._company.remarks[-1].id if self._company.remarks else 0

    async def say(self, typed: str) -> None:
        text, game_id = parse_remark(typed, self.chat), self._game_id
        await self._venue.database.write(partial(_say, game_id, self.listener_id, text))
        await self._backend.feeds.caught_up(talk.topic(game_id))

    def close(self) -> None:
        super().close()
        self._stop_talk()

    async def _sit_at(self, record: GameRecord) -> None:
        rematch = record.live and record.live.rematch_of
        points = (
            await self._venue.database.read(lambda tx: Series(tx).points_before(record)) if rematch else None
        )
        for stop in filter(None, (self._stop_talk, self._stop)):
            stop()
        read = for_feed(partial(_read_company, record.id))
        self._stop_talk = await self._backend.feeds.follow(talk.topic(record.id), read, self._heard_company)
        self._game_id, self._topic, self._points_before = record.id, topics.live_game(record.id), points
        await self.follow(partial(read_game, record.id))

    def _heard_company(self, company: Company) -> None:
        self._company = company
        self.companies.tell(self.company)

    def _show(self, state: SeatState) -> None:
        super()._show(replace(state, points_before=self._points_before) if self._points_before else state)
