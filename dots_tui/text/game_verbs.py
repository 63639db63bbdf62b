"""Text mode's commands for Streak, Classic, sharing and the Hall of Fame."""

import asyncio
import re
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict

from dots_tui.errors import Refused
from dots_tui.games.records import GameRecord, parse_id
from dots_tui.learn.advice import advise
from dots_tui.notation import line_name, parse_start
from dots_tui.services import Services
from dots_tui.solo.classic import ClassicSeat
from dots_tui.solo.keyboard import parse_seats
from dots_tui.solo.setup import SMALLEST_SIDE, USUAL_START, Setup, parse_opponent
from dots_tui.solo.streak import StreakSeat
from dots_tui.solo.wording import streak_to_share, who_sees
from dots_tui.text.listings import hall_reply
from dots_tui.text.open_game import OpenGame
from dots_tui.text.reply import Reply, done, notice
from dots_tui.text.verbs import verb


def parse_setup(text: str) -> Setup:
    """`SIZE OPPONENT [second]` or `SIZE friends SEATS`. A size may hold spaces. It or the opponent may be left out."""
    size, *seats = re.split(r"(?i)(?<!\S)friends(?!\S)", text, maxsplit=1)
    if seats:
        start = parse_start(size, SMALLEST_SIDE) if size else USUAL_START
        return Setup(start, "friend", seats=parse_seats(seats[0]))
    words, usual = text.lower().split(), Setup()
    side = 2 if words[-1] == "second" and words.pop() else 1
    opponent = parse_opponent(words.pop()) if words and words[-1].isalpha() else usual.opponent
    return Setup(parse_start(" ".join(words), SMALLEST_SIDE) if words else usual.start, opponent, side)


class GameVerbs:
    def __init__(self, services: Services, open_game: OpenGame, say: Callable[[Reply], None]) -> None:
        self._services, self._open_game, self._say = services, open_game, say

    @verb("streak", "open your Streak run")
    async def streak(self) -> None:
        self._open_game.open(await self._services.streak())

    @verb("start", "begin the next Streak match")
    async def start(self) -> None:
        await self._streak_seat().start()

    @verb("save NAME", "enter the Hall of Fame, after a win")
    async def save(self, name: str) -> Reply:
        with closing(await self._services.streak()) as seat:  # Whichever game is open.
            saved = await seat.save(name)
        among = " among bots" if saved.bot else ""
        words = f"Saved a streak of {saved.streak} for {saved.name}. Your rank{among} is {saved.rank}."
        line = streak_to_share(saved.streak, self._services.way_to("streak"))
        return Reply("saved", f"{words}\nTo share: {line}", **asdict(saved))

    @verb("reset", "start Streak over from zero")
    async def reset(self) -> None:
        if not isinstance(self._open_game.held, StreakSeat):
            self._open_game.open(await self._services.streak(), quietly=True)
        await self._streak_seat().reset()

    @verb(
        "classic [SIZE OPPONENT [second]]",
        "open your Classic game, or begin one: classic 5x5 hard, or classic 5x5 friends Ada,Bo,easy",
    )
    async def classic(self, rest: str) -> None:
        setup = parse_setup(rest) if rest else None
        if not self._services.bot:
            self._services.backend.engine.warm_up()  # So that it has compiled before the first hint.
        if setup and isinstance(self._open_game.held, ClassicSeat):
            await self._open_game.held.new_game(setup)
        else:
            self._open_game.open(await self._services.classic(setup))

    @verb("again", "after a game with friends, begin the next, which the next seat opens")
    async def again(self) -> None:
        if not isinstance(self._open_game.held, ClassicSeat):
            raise Refused("no-game", "Classic is not open. Type classic first.")
        await self._open_game.held.again()

    @verb("hint", "name a good line, in Classic")
    async def hint(self) -> Reply:
        seat = self._open_game.seat
        telling = asyncio.get_running_loop().call_later(1, self._tell_if_starting)
        try:
            advice = await advise(self._services, seat)
        finally:
            telling.cancel()
        hint, trap = advice.hint, advice.trap
        line = line_name(seat.state.game.board, hint.slot)
        words = f"{line} {hint.reason}. {'This is certain.' if hint.certain else 'This is an estimate.'}"
        words += f" {advice.outlook}" + (f" {trap.warning}" if trap else "")
        why = trap and {"idea": trap.idea, "text": trap.warning}
        return Reply(
            "hint", words, line=line, certain=hint.certain, reason=hint.reason, win=advice.win, why=why
        )

    @verb("undo", "take back your last line, in Classic")
    async def undo(self) -> None:
        await self._open_game.seat.undo()

    @verb("board", "repeat the state of the game")
    async def board(self) -> Reply:
        return self._open_game.picture()

    @verb("hall [week]", "list the Hall of Fame")
    async def hall(self, period: str) -> Reply:
        if period.lower() not in ("", "week"):
            raise Refused("usage", "Type hall, or hall week.")
        return hall_reply(await self._services.hall.rows(self._services.account.profile.id, bool(period)))

    @verb("share [ID]", "let anyone see a finished game of yours, by default the open one")
    async def share(self, typed: str) -> Reply:
        record = await self._share(typed, True)
        link = self._services.link_to(record)
        words = f"{who_sees(record)} {link}".rstrip()
        return Reply("ok", words, message=words, id=record.id, url=link or None)

    @verb("unshare [ID]", "make it yours alone again")
    async def unshare(self, typed: str) -> Reply:
        return done(who_sees(await self._share(typed, False)))

    async def _share(self, typed: str, shared: bool) -> GameRecord:
        if self._services.account.local:
            raise Refused("server-only", "Games here stay on this machine. To pass one on, use dots export.")
        game_id = parse_id(typed) if typed else self._open_game.seat.state.record.id
        return await self._services.archive.share(game_id, shared)

    def _tell_if_starting(self) -> None:
        if self._services.backend.engine.starting:
            self._say(notice("engine-starting", "Preparing the engine. Only its first start is slow."))

    def _streak_seat(self) -> StreakSeat:
        if not isinstance(self._open_game.held, StreakSeat):
            raise Refused("no-game", "Streak is not open. Type streak first.")
        return self._open_game.held
