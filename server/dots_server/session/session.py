"""One session, from the command that follows `ssh HOST` to the line that says why it ended."""

import asyncio
import shlex
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import structlog
from typing_extensions import override

from dots_server.live_play import LivePlay
from dots_server.session.admission import household_of
from dots_server.session.app_runner import AppRunner
from dots_server.session.caller import Caller, ssh_address, web_url
from dots_server.session.channel import CRASHED, Channel, Ending
from dots_server.session.charging import charged
from dots_server.session.console import DUMB_TERMS, Keyboard, Pipe
from dots_server.session.idle import watch_idle
from dots_server.session.pacing import has_spare_time
from dots_server.session.tenant import Tenant
from dots_server.settings import Settings
from dots_server.telemetry import SESSIONS, SESSIONS_ENDED
from dots_tui.accounts.account import Account
from dots_tui.askers import ASKER, Asker
from dots_tui.commands import Command, parse
from dots_tui.errors import Refused
from dots_tui.headless import run_headless
from dots_tui.online.wording import return_command
from dots_tui.text.reply import notice
from dots_tui.ui.app import DotsApp
from dots_tui.ui.cards.card import Card
from dots_tui.ui.input_queue import InputQueue
from dots_tui.ui.terminal.abilities import Abilities

NO_TERMINAL = "There is no terminal, so this is text mode. For the full screen, use ssh -t."
ANNOUNCEMENT_SECONDS = 8.0

log = structlog.get_logger(__name__)


class ServedApp(DotsApp, Tenant):
    _announced_at = float("-inf")

    def watch_attention(self) -> None:
        self.titles.tell(self.window_title)

    def announce(self, text: str) -> None:
        self._announced_at, line = time.monotonic(), f"From the host: {text}"
        self.notify(line, severity="warning")
        self.call_later(self._show_on_card, line)

    def _show_on_card(self, line: str) -> None:
        """The page under a card has room for only the first few words."""
        if isinstance(self.screen, Card):
            self.screen.show_error(line)

    @override
    def clear_notifications(self) -> None:
        """Someone who is playing presses the next key before they have read an announcement."""
        if time.monotonic() - self._announced_at > ANNOUNCEMENT_SECONDS:
            super().clear_notifications()

    @property
    def animated(self) -> bool:
        return super().animated and has_spare_time()


def parse_command(line: str, max_length: int) -> Command:
    if len(line) > max_length:
        raise Refused("usage", f"A command can be at most {max_length} characters long.")
    try:
        words = shlex.split(line)
    except ValueError:
        raise Refused("usage", "That command has a quotation mark or a backslash left open.") from None
    return parse(words, remote=True)


class Session:
    def __init__(
        self, settings: Settings, live_play: LivePlay, apps: AppRunner, channel: Channel, caller: Caller
    ) -> None:
        self._settings, self._apps, self._live_play, self._channel = settings, apps, live_play, channel
        self._account = Account(live_play.backend, local=False, key=caller.key)
        self._account.roster_only, self._account.private = caller.as_pupil, caller.private
        self._account.cookie = caller.cookie or self._account.cookie
        address = ssh_address(settings, caller)
        self._services = live_play.connect(self._account, str(caller.route.client), address)
        self._services.web_url = web_url(settings, caller)
        self._services.motd = settings.motd or ""
        self._log = log.bind(connection=caller.number, address=str(caller.route.client), key=caller.key)
        self._asker = Asker(household_of(caller.route.client), caller.number)
        self._door = "web" if caller.origin else "ssh"
        self._user_name = caller.user_name
        self._warn: Callable[[str], None] = channel.say
        self._app: ServedApp | None = None
        self._keys: InputQueue | None = None
        self._json_console: Pipe | None = None

    async def run(self) -> None:
        ASKER.set(self._asker)
        channel, began = self._channel, time.monotonic()
        self._account.endings.add(lambda line: channel.end(Ending("removed", line)))
        online, tournaments = self._services.need_online(), self._services.need_tournaments()

        def waiting() -> bool:
            return online.waiting or tournaments.waiting

        channel.only_waits = lambda: waiting() and not online.inbox.playing
        idle = watch_idle(
            channel,
            self._settings.idle_seconds,
            waiting,
            lambda line: self._warn(line),
            on_show=lambda: tournaments.following_live,
        )
        stop_announcing = self._live_play.announcements.add(self._services.announcements.tell)
        inputs = self._live_play.process.waiting_lines.inputs
        inputs[self._account] = self._input_waited
        tasks = [*map(asyncio.create_task, (self._work(), idle, self._follow_absences()))]
        try:
            ending = await asyncio.shield(channel.ending)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            self._say_goodbye(ending)
        finally:
            stop_announcing()
            del inputs[self._account]
            channel.only_waits = lambda: False  # The channel may outlive the app, and must not keep it.
            self._take_back_news()
            await self._services.close()
            channel.exit(channel.ending.result().status)
        SESSIONS_ENDED.labels(ending.reason).inc()
        self._log.info(
            "session ended",
            reason=ending.reason,
            player=self._account.profile.id or None,
            seconds=round(time.monotonic() - began, 1),
        )

    async def _follow_absences(self) -> None:
        channel = self._channel
        try:
            while await channel.gone.wait():
                self._take_back_news()
                async with self._services.need_online().away():
                    self._log.info("session kept")
                    await channel.here.wait()
                    self._account.address = channel.address
                    self._log = self._log.bind(address=channel.address)
                self._log.info("session taken up")
        except Exception:
            self._log.exception("session crashed")
            channel.end(CRASHED)

    def _take_back_news(self) -> None:
        if since := self._channel.dead_since:
            self._services.need_online().news.take_back(since)

    def _input_waited(self) -> float:
        return max(self._channel.input_waited, self._keys.waited if self._keys else 0.0)

    async def _work(self) -> None:
        command = None
        try:
            command = parse_command(self._channel.command, self._settings.max_line_length)
            in_app = command.name == "play" and self._channel.term not in (None, *DUMB_TERMS)
            mode = "app" if in_app else "text" if command.name in ("play", "text") else "command"
            self._log.info("session began", door=self._door, mode=mode, command=command.name)
            await self._account.arrive_as(self._user_name)
            with SESSIONS.labels(mode).track_inprogress():
                ending = await (self._in_app(command) if in_app else self._in_text(command))
        except Refused as refusal:
            ending = Ending("refused", f"dots: {refusal.message}", 1 if command else 2)
        except Exception:
            self._log.exception("session crashed")
            ending = CRASHED
        self._channel.end(ending)

    async def _in_app(self, command: Command) -> Ending:
        # Before the first frame, so that it has the player's theme, and a banned player never sees one.
        await self._account.sign_in()
        abilities = Abilities.of(self._channel.term or "", self._channel.environment)
        abilities = replace(abilities, touch=self._channel.touch)
        destination = self._channel.destination or command.destination

        def make_app() -> ServedApp:
            self._app = ServedApp(self._services, destination, abilities)
            self._keys = self._app.inputs
            self._warn = partial(self._app.notify, severity="warning")
            self._services.announcements.add(self._app.announce)
            return self._app

        line = await self._apps.run(self._channel, make_app)
        status = (self._app and self._app.return_code) or 0
        return Ending("refused" if status else "quit", str(line or "Thanks for playing."), status)

    async def _in_text(self, command: Command) -> Ending:
        channel, limit = self._channel, self._settings.max_line_length
        console = (
            Pipe(channel, paced=command.name not in ("review", "board", "study"))
            if channel.term is None
            else Keyboard(channel, limit)
        )
        self._warn = lambda line: console.write_error(f"{line}\n")
        if command.name == "text" and command.json:
            self._json_console = console
        if channel.term is None and channel.command and command.name == "play":
            channel.say(NO_TERMINAL)
        database = self._live_play.database
        await database.turn()
        status = await charged(run_headless(command, self._services, console, limit), database.shares)
        return Ending("refused" if status else "quit", status=status)

    def _say_goodbye(self, ending: Ending) -> None:
        if self._json_console and ending.reason == "shutdown":
            self._json_console.write(notice("stopping", ending.line).render(as_json=True))
        if ending.line:
            self._channel.say(ending.line)
        # Text mode gave the code in its greeting.
        if self._app and self._account.resume_code and ending.reason != "removed":
            address = self._services.need_online().ssh_address
            self._channel.say(
                f"To come back as {self._account.profile.name}, open Profile and enter this code:\n"
                f"  {self._account.resume_code}\n"
                f"Or connect with: {return_command(address, self._account.resume_code)}"
            )
