"""Text mode: one command a line, each finished before the next is read."""

import asyncio
import re
from contextlib import suppress

from dots_tui.accounts.privacy import PRIVACY
from dots_tui.errors import Refused, quoted
from dots_tui.listeners import Stop
from dots_tui.notation import parse_line
from dots_tui.notation.lines import squeezed
from dots_tui.online.events import Arrived, Event
from dots_tui.services import Services
from dots_tui.storage.feeds import RETRY_SECONDS
from dots_tui.storage.shares import Rank, ranked
from dots_tui.text.account_verbs import AccountVerbs
from dots_tui.text.civility_verbs import CivilityVerbs
from dots_tui.text.console import Console, read_lines
from dots_tui.text.game_verbs import GameVerbs
from dots_tui.text.news_verbs import NewsVerbs
from dots_tui.text.online_verbs import OnlineVerbs
from dots_tui.text.open_game import OpenGame
from dots_tui.text.reply import Reply, done, error, notice
from dots_tui.text.tournament_verbs import TournamentVerbs
from dots_tui.text.verbs import parse_switch, verb, verbs_of

MAX_LINE = 1000

_WORD = re.compile(r"[^\W\d]{2}")


class TextSession:
    def __init__(self, services: Services, console: Console, as_json: bool, max_line: int = MAX_LINE) -> None:
        services.instant, services.bot = True, as_json
        self._services, self._console, self._json, self._max_line = services, console, as_json, max_line
        self._open_game = OpenGame(self._say, self._troubled)
        self._account_verbs = AccountVerbs(services, self._open_game)
        self._online_verbs = OnlineVerbs(services, self._open_game, self._say)
        self._arrivals = self._online_verbs.arrivals
        self._local_verbs = verbs_of(GameVerbs(services, self._open_game, self._say))
        self._local_verbs |= verbs_of(self._account_verbs)
        self._local_verbs |= verbs_of(self)
        self._verbs = self._local_verbs | verbs_of(self._online_verbs)
        self._verbs |= verbs_of(self._online_verbs.table)
        self._verbs |= verbs_of(NewsVerbs(services))
        self._verbs |= verbs_of(CivilityVerbs(services))
        self._verbs |= verbs_of(TournamentVerbs(services, self._say))
        self._busy = asyncio.Lock()
        self._quitting = False
        self._notices = not as_json  # A script that has not asked for them may count on one reply a command.

    async def run(self, first_command: str = "") -> None:
        """Returns at `quit` or the end of input. Raises `Refused` only if the player cannot sign in."""
        await self._services.start()
        self._say(self._account_verbs.hello(arriving=True))
        stop_announcing = self._services.announcements.add(self._announce)
        stop_events = self._follow_events()
        try:
            if first_command:
                await self._finish(first_command)
            await self._mention_news()
            async for line in read_lines(self._console, self._max_line):
                await self._finish(line)
                if self._quitting:
                    break
        finally:
            stop_announcing()
            stop_events()
            self._open_game.leave()
            # Each of these holds the session, and a server seldom collects cycles.
            del self._verbs, self._local_verbs, self._account_verbs, self._online_verbs
            del self._open_game, self._arrivals
            self._verbs = self._local_verbs = {}  # They are in a cycle with it, which a server would keep.

    @verb("help", "list the commands")
    async def help(self) -> Reply:
        verbs = (self._verbs if self._services.online else self._local_verbs).values()
        commands = {"b1": "draw that line: columns are letters, rows are numbers, and dot a1 is top left"}
        commands |= {one.usage: one.help for one in verbs}
        return Reply(
            "help", "\n".join(f"{usage}: {help}" for usage, help in commands.items()), commands=commands
        )

    @verb("privacy", "say what is stored, who can see it and for how long")
    async def privacy(self) -> Reply:
        return done("\n".join(f"{heading}: {' '.join(words.split())}" for heading, words in PRIVACY.items()))

    @verb("notices on|off", "hear of challenges, disconnections and trouble")
    async def notices(self, choice: str) -> Reply:
        self._notices = parse_switch(choice)
        return done(f"Notices are {choice.lower()}.")

    @verb("quit", "leave; your games are kept")
    async def quit(self) -> None:
        self._quitting = True

    async def _obey(self, line: str | None) -> Reply | None:
        if line is None:
            raise Refused("too-long", f"A command can be at most {self._max_line} characters long.")
        first, *rest = line.split(maxsplit=1)
        if known := self._verbs.get(squeezed(first)):
            return await known.obey("".join(rest).strip())
        if _WORD.match(first):
            raise Refused("unknown-command", f"{quoted(first)} is not a command. Type help for the list.")
        seat = self._open_game.seat
        await seat.play(
            parse_line(seat.state.game.board, line.strip().removeprefix(":")), seat.state.revision
        )
        return None

    async def _finish(self, line: str | None) -> None:
        """Anything but a line that gets drawn waits for its address's share, even if it needs no database."""
        turn = self._services.backend.database.turn
        if line is not None and not line.strip():
            await turn()
        elif line is None or _WORD.match(squeezed(line.split()[0])):
            await turn()
            await self._carry_out(line)
        else:
            with ranked(Rank.LINE):
                drawn = await self._carry_out(line)
            if not drawn:
                await turn()

    async def _carry_out(self, line: str | None) -> bool:
        """False if it was refused."""
        obeyed = True
        async with self._busy:
            if self._open_game.held:
                await self._open_game.held.refresh()
            before = self._open_game.told
            try:
                if reply := await self._obey(line):
                    self._say(reply)
                await self._arrivals.catch_up()
            except Refused as refusal:
                obeyed = False
                self._say(error(refusal.code, refusal.message))
            try:
                if self._open_game.held:
                    await self._open_game.held.settled()
            except Refused as trouble:
                # Only the command that called for the reply waits for it.
                if self._open_game.told is not before:
                    self._say(error(trouble.code, f"The computer's reply is held up. {trouble.message}"))
        return obeyed

    def _follow_events(self) -> Stop:
        """Between commands, tells of games that begin and challenges that arrive."""
        online, arrived = self._services.online, asyncio.Event()
        if online is None:
            return lambda: None

        def heard(event: Event) -> None:
            self._arrivals.hear(event)
            arrived.set()

        async def tell() -> None:
            while await arrived.wait():
                arrived.clear()
                try:
                    async with self._busy:
                        await self._arrivals.catch_up()
                except Refused:
                    asyncio.get_running_loop().call_later(RETRY_SECONDS, arrived.set)

        def stop() -> None:
            stop_hearing()
            telling.cancel()

        heard(Arrived(online.inbox))
        stop_hearing, telling = online.events.add(heard), asyncio.create_task(tell())
        return stop

    async def _mention_news(self) -> None:
        with suppress(Refused):
            if self._notices and (online := self._services.online) and await online.news.waits():
                self._say(done("There is news of your games. Type: news"))

    def _announce(self, text: str) -> None:
        self._say(notice("announcement", f"From the host: {text}", text=text))

    def _troubled(self, trouble: Refused | None) -> None:
        # During a command, the trouble is that command's error.
        if not self._busy.locked():
            self._say(
                notice("trouble", trouble.message) if trouble else notice("recovered", "All is well again.")
            )

    def _say(self, reply: Reply) -> None:
        if self._notices or not reply.optional:
            self._console.write(reply.render(self._json))
