"""One connection's part in tournaments."""

from collections.abc import Callable
from functools import partial

from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.listeners import Stop
from dots_tui.online.connection import Online
from dots_tui.storage import topics
from dots_tui.storage.feeds import Trouble
from dots_tui.storage.transaction import Transaction
from dots_tui.tournaments.plan import Plan
from dots_tui.tournaments.queries import read_listed, read_tournament
from dots_tui.tournaments.records import Status, Summary, Tournament
from dots_tui.tournaments.requests import Requests
from dots_tui.tournaments.timekeeper import Timekeeper

REFRESH_SECONDS = 0.5
GAMES_AT_ONCE = 50  # Few, so that players' lines do not queue behind them.


def _games(game_ids: list[int], tx: Transaction) -> list[GameRecord]:
    return Games(tx).several(game_ids)


class Tournaments:
    """Codes are as `parse_code` gives them. A game begins by an event of `Online`, like any other."""

    def __init__(self, online: Online, timekeeper: Timekeeper) -> None:
        self._online, self._timekeeper = online, timekeeper
        self._account, self._backend = online.account, online.process.backend
        self._followed: dict[object, Status] = {}
        self._stops: set[Stop] = set()

    @property
    def waiting(self) -> bool:
        """For a game to come, or for a tournament to start."""
        entered = self._account.profile.id in self._timekeeper.waiting_players
        return entered or any(status != "over" for status in self._followed.values())

    @property
    def following_live(self) -> bool:
        """Whether it shows a running tournament's standings, which never idle out."""
        return "running" in self._followed.values()

    def close(self) -> None:
        for stop in [*self._stops]:
            stop()

    async def listed(self) -> tuple[Summary, ...]:
        """Those that are running, then the open ones, then the last few that were played."""
        return await self._backend.database.read(read_listed)

    async def follow_list(
        self, listener: Callable[[tuple[Summary, ...]], object], on_trouble: Trouble = lambda _: None
    ) -> Stop:
        return await self._backend.feeds.follow(
            topics.TOURNAMENTS, read_listed, listener, on_trouble, gap=REFRESH_SECONDS
        )

    async def show(self, code: str) -> Tournament:
        return await self._backend.database.read(partial(read_tournament, code))

    async def follow(
        self, code: str, listener: Callable[[Tournament], object], on_trouble: Trouble = lambda _: None
    ) -> Stop:
        ticket = object()

        def heard(tournament: Tournament) -> None:
            self._followed[ticket] = tournament.summary.status
            listener(tournament)

        def stop() -> None:
            self._followed.pop(ticket, None)
            self._stops.discard(stop)
            stop_feed()

        feeds, read = self._backend.feeds, partial(read_tournament, code)
        stop_feed = await feeds.follow(topics.tournament(code), read, heard, on_trouble, gap=REFRESH_SECONDS)
        self._stops.add(stop)
        return stop

    async def finished_games(self, code: str) -> list[GameRecord]:
        ids = [game.id for game in (await self.show(code)).games if game.winner is not None]
        batches = (ids[start : start + GAMES_AT_ONCE] for start in range(0, len(ids), GAMES_AT_ONCE))
        return [
            record
            for batch in batches
            for record in await self._backend.database.read(partial(_games, batch))
        ]

    async def create(self, code: str, plan: Plan, in_minutes: float | None = None) -> Tournament:
        """With `in_minutes`, it starts by itself."""

        def create(requests: Requests) -> None:
            requests.create(plan, in_minutes)
            self._backend.quota.add_game(self._account.profile.id, self._account.address)

        return await self._ask(code, create)

    async def join(self, code: str, bot: bool = False) -> Tournament:
        """Also ends a pause."""
        return await self._ask(code, lambda requests: requests.join(bot))

    async def leave(self, code: str) -> Tournament:
        """A game in progress goes on, and counts."""
        return await self._ask(code, Requests.leave)

    async def start(self, code: str) -> Tournament:
        return await self._ask(code, Requests.start)

    async def stop(self, code: str) -> Tournament:
        """Games in progress become void."""
        return await self._ask(code, Requests.stop)

    async def remove(self, code: str, name: str) -> Tournament:
        """They forfeit a game in progress, and cannot join again."""
        return await self._ask(code, lambda requests: requests.remove(name))

    async def _ask(self, code: str, request: Callable[[Requests], None]) -> Tournament:
        await self._online.join()
        player_id = self._account.profile.id
        await self._online.process.write(lambda tx: request(Requests(tx, player_id, code)))
        return await self.show(code)
