"""Everything that one connection can do. The app and text mode are each handed one of these, and nothing else."""

from collections.abc import Awaitable, Callable

from dots_tui.errors import Refused
from dots_tui.play.accounts.account import Account
from dots_tui.play.accounts.profile import PACES
from dots_tui.play.archive import Archive
from dots_tui.play.backend import Backend
from dots_tui.play.fair_play import check_may_analyse
from dots_tui.play.games.classic import ClassicSeat, Setup
from dots_tui.play.games.practice import PracticeSeat
from dots_tui.play.games.state import SeatState
from dots_tui.play.games.streak import StreakSeat
from dots_tui.play.hall import Hall
from dots_tui.play.listeners import Listeners
from dots_tui.play.online.ports import Online
from dots_tui.rules import Game


class Services:
    def __init__(self, backend: Backend, account: Account, online: Online | None = None) -> None:
        self.backend, self.account, self.online = backend, account, online
        self.hall = Hall(backend)
        self.archive = Archive(backend.store)
        self.instant = False
        """Whether the computer ignores the pace setting, as in text mode."""
        self.bot = False
        """Whether lines arrive through `--json`."""
        self.web_url = ""
        """Where browsers reach this server, if they can."""
        self.motd = ""
        """The host's message of the day."""
        self.announcements: Listeners[str] = Listeners()
        """Hears what the host says to everyone."""

    async def start(self) -> None:
        """Signs in and joins the lobby. Call it again after the account has become another player."""
        await self.account.sign_in()
        if self.online:
            await self.online.join()

    async def close(self) -> None:
        self.account.close()
        self.announcements.clear()
        if self.online:
            await self.online.leave()

    def need_online(self) -> Online:
        if self.online is None:
            raise Refused(
                "server-only", "Live games need a server: host one with dots-server run, or ssh to one."
            )
        return self.online

    def pace(self) -> float:
        return 0.0 if self.instant else PACES.get(self.account.profile.settings.pace, PACES["normal"])

    async def streak(self) -> StreakSeat:
        player_id = await self.account.sign_in()
        return await StreakSeat(self.backend, player_id, self.pace, self.bot, self.account.address).open()

    async def classic(self, setup: Setup | None = None) -> ClassicSeat:
        """The Classic game where it was left, or a new one in its place if a set-up is given."""
        player_id = await self.account.sign_in()
        fresh = setup.new_game(player_id) if setup else None
        return await ClassicSeat(self.backend, player_id, self.pace, self.bot, self.account.address).open(
            fresh
        )

    async def check_may_analyse(self, game: Game) -> None:
        """Comes before any other use of the engine on a position of the player's choosing."""
        await self.backend.store.read(lambda tx: check_may_analyse(tx, self.account.profile.id, [game]))

    def practice(
        self, game: Game, choose: Callable[[SeatState], Awaitable[int]] | None = None, level: str = "expert"
    ) -> PracticeSeat:
        """A seat for whoever is to move, against that level unless `choose` picks the replies."""

        async def reply(state: SeatState) -> int:
            await self.check_may_analyse(state.game)
            if choose:
                return await choose(state)
            return await self.backend.engine.move(state.game, level, who=self.account.profile.id)

        return PracticeSeat(game, self.account.profile, reply, self.pace, level)
