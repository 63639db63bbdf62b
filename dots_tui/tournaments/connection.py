"""One connection's part in tournaments."""

from collections.abc import Awaitable, Callable
from functools import partial

from dots_server.online.tournaments import views
from dots_server.online.tournaments.registry import Registry
from dots_server.online.venue import Venue, for_feed
from dots_tui.play import topics
from dots_tui.play.accounts.account import Account
from dots_tui.play.feeds import Trouble
from dots_tui.play.listeners import Stop
from dots_tui.play.records import GameRecord
from dots_tui.play.tournaments.plan import Plan
from dots_tui.play.tournaments.records import Status, Summary, Tournament
from dots_tui.storage.transaction import SqlTransaction

REFRESH_SECONDS = 0.5
GAMES_AT_ONCE = 50  # Few, so that players' lines do not queue behind them.


def _games(game_ids: list[int], tx: SqlTransaction) -> list[GameRecord]:
    return tx.games.several(game_ids)


class Desk:
    """A `Tournaments`."""

    def __init__(self, venue: Venue, account: Account, join_lobby: Callable[[], Awaitable[None]]) -> None:
        self._venue, self._account, self._join_lobby = venue, account, join_lobby
        self._followed: dict[object, Status] = {}
        self._stops: set[Stop] = set()

    @property
    def waiting(self) -> bool:
        """For a game to come, or for a tournament to start."""
        entered = self._account.profile.id in self._venue.node.timekeeper.waiting_players
        return entered or any(status != "over" for status in self._followed.values())

    @property
    def following_live(self) -> bool:
        """Whether it shows a running tournament's standings, which never idle out."""
        return "running" in self._followed.values()

    def close(self) -> None:
        for stop in [*self._stops]:
            stop()

    async def listed(self) -> tuple[Summary, ...]:
        return await self._venue.database.read(views.listed)

    async def follow_list(
        self, listener: Callable[[tuple[Summary, ...]], object], on_trouble: Trouble = lambda _: None
    ) -> Stop:
        feeds, read = self._venue.backend.feeds, for_feed(views.listed)
        return await feeds.follow(topics.TOURNAMENTS, read, listener, on_trouble, gap=REFRESH_SECONDS)

    async def show(self, code: str) -> Tournament:
        return await self._venue.database.read(partial(views.tournament, code))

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

        feeds, read = self._venue.backend.feeds, for_feed(partial(views.tournament, code))
        stop_feed = await feeds.follow(topics.tournament(code), read, heard, on_trouble, gap=REFRESH_SECONDS)
        self._stops.add(stop)
        return stop

    async def finished_games(self, code: str) -> list[GameRecord]:
        ids = [game.id for game in (await self.show(code)).games if game.winner is not None]
        batches = (ids[start : start + GAMES_AT_ONCE] for start in range(0, len(ids), GAMES_AT_ONCE))
        return [
            record for batch in batches for record in await self._venue.database.read(partial(_games, batch))
        ]

    async def create(self, code: str, plan: Plan) -> Tournament:
        def create(registry: Registry) -> None:
            registry.create(plan)
            self._venue.backend.quota.add_game(self._account.profile.id, self._account.address)

        return await self._ask(code, create)

    async def join(self, code: str, bot: bool = False) -> Tournament:
        return await self._ask(code, lambda registry: registry.join(bot))

    async def leave(self, code: str) -> Tournament:
        return await self._ask(code, Registry.leave)

    async def start(self, code: str) -> Tournament:
        return await self._ask(code, Registry.start)

    async def stop(self, code: str) -> Tournament:
        return await self._ask(code, Registry.stop)

    async def remove(self, code: str, name: str) -> Tournament:
        return await self._ask(code, lambda registry: registry.remove(name))

    async def _ask(self, code: str, request: Callable[[Registry], None]) -> Tournament:
        await self._join_lobby()
        player_id = self._account.profile.id
        await self._venue.node.write(lambda tx: request(Registry(tx, player_id, code)))
        return await self.show(code)
