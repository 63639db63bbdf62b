"""Everything that one connection can do. The app and text mode are each handed one of these, and nothing else.

The features import SQLModel, which takes longer than the first frame may. So each is imported when it is first used.
"""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from dots_tui.accounts.profile import FIRST_LOCAL_NAME, PACES, Profile
from dots_tui.backend import Backend
from dots_tui.errors import Refused
from dots_tui.games.records import GameRecord
from dots_tui.games.state import SeatState
from dots_tui.listeners import Listeners
from dots_tui.rules import Game
from dots_tui.solo.setup import Setup

if TYPE_CHECKING:
    from dots_tui.accounts.account import Account
    from dots_tui.games.archive import Archive
    from dots_tui.online.connection import Online
    from dots_tui.solo.classic import ClassicSeat
    from dots_tui.solo.hall import Hall
    from dots_tui.solo.practice import PracticeSeat
    from dots_tui.solo.streak import StreakSeat
    from dots_tui.tournaments.connection import Tournaments


class Services:
    def __init__(
        self,
        backend: Backend,
        account: "Account | None" = None,
        online: "Online | None" = None,
        tournaments: "Tournaments | None" = None,
        preview: Profile | None = None,
    ) -> None:
        """Without an account it is this machine's player's, who is shown as `preview` until `start`."""
        self.backend, self._account, self.online, self.tournaments = backend, account, online, tournaments
        self._preview = preview or Profile(0, FIRST_LOCAL_NAME)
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

    @property
    def profile(self) -> Profile:
        """The account's, for whatever is shown in the first frame."""
        return self._account.profile if self._account else self._preview

    @property
    def account(self) -> "Account":
        if self._account is None:
            from dots_tui.accounts.account import Account

            self._account = Account(self.backend, local=True, preview=self._preview)
        return self._account

    @property
    def hall(self) -> "Hall":
        from dots_tui.solo.hall import Hall

        return Hall(self.backend)

    @property
    def archive(self) -> "Archive":
        from dots_tui.games.archive import Archive
        from dots_tui.games.visibility import Viewer

        return Archive(self.backend.database, Viewer(self.profile.id, self.account.local))

    def may_share(self, record: GameRecord) -> bool:
        return not (self.account.local or record.public) and self.profile.id in record.player_ids

    def may_unshare(self, record: GameRecord) -> bool:
        saved = record.run is not None and record.run.saved_streak > 0
        return record.shared and not saved and self.profile.id in record.player_ids

    def link_to(self, record: GameRecord) -> str:
        """Its page, if it has one that others can open."""
        return f"{self.web_url}/game/{record.id}" if self.web_url and record.public else ""

    async def atom_url(self, renew: bool = False) -> str:
        """Of the player's private feed of news. A new address ends the old one."""
        from dots_tui.online.atom import token_for

        self.need_online()
        if not self.web_url:
            raise Refused("no-web", "A feed needs the web port, and this server has none.")
        player_id = await self.account.sign_in()
        token = await self.backend.database.write(lambda tx: token_for(player_id, renew, tx))
        return f"{self.web_url}/feed/{token}"

    def command(self, words: str, screen: bool = False) -> str:
        """What to type in a shell. Over SSH, one that opens a `screen` has to ask for a terminal."""
        return f"ssh {'-t ' * screen}{self.online.ssh_address} {words}" if self.online else f"dots {words}"

    def way_to(self, command: str) -> str:
        """How a friend gets to the screen that this command opens, unless nobody else can."""
        if self.web_url:
            return f"{self.web_url}/{command}"
        return self.command(command, screen=True) if self.online else ""

    async def start(self) -> None:
        """Signs in and joins the lobby. Call it again after the account has become another player."""
        await self.account.sign_in()
        if self.online:
            await self.online.join()

    async def close(self) -> None:
        self.announcements.clear()
        if self._account:
            self._account.close()
        if self.tournaments:
            self.tournaments.close()
        if self.online:
            await self.online.leave()

    def need_online(self) -> "Online":
        if self.online is None:
            raise _needs_server()
        return self.online

    def need_tournaments(self) -> "Tournaments":
        if self.tournaments is None:
            raise _needs_server()
        return self.tournaments

    def pace(self) -> float:
        return 0.0 if self.instant else PACES.get(self.profile.settings.pace, PACES["normal"])

    async def streak(self) -> "StreakSeat":
        from dots_tui.solo.streak import StreakSeat

        player_id = await self.account.sign_in()
        return await StreakSeat(self.backend, player_id, self.pace, self.bot, self.account.address).open()

    async def classic(self, setup: Setup | None = None) -> "ClassicSeat":
        """The Classic game where it was left, or a new one in its place if a set-up is given."""
        from dots_tui.solo.classic import ClassicSeat

        player_id = await self.account.sign_in()
        seat = ClassicSeat(self.backend, player_id, self.pace, self.bot, self.account.address)
        return await seat.open(setup.new_game(player_id) if setup else None)

    async def check_may_analyse(self, game: Game) -> None:
        """Comes before any other use of the engine on a position of the player's choosing."""
        from dots_tui.games.fair_play import check_may_analyse

        await self.backend.database.read(lambda tx: check_may_analyse(tx, self.profile.id, [game]))

    def practice(
        self, game: Game, choose: Callable[[SeatState], Awaitable[int]] | None = None, level: str = "expert"
    ) -> "PracticeSeat":
        """A seat for whoever is to move, against that level unless `choose` picks the replies."""
        from dots_tui.solo.practice import PracticeSeat

        async def reply(state: SeatState) -> int:
            await self.check_may_analyse(state.game)
            if choose:
                return await choose(state)
            return await self.backend.engine.move(state.game, level, who=self.profile.id)

        return PracticeSeat(game, self.profile, reply, self.pace, level)


def _needs_server() -> Refused:
    return Refused("server-only", "Live games need a server: host one with dots-server run, or ssh to one.")
