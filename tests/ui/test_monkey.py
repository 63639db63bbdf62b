"""Random keys, taps, pastes and resizes, while a rival does as they please. `MONKEY_RUNS=200` runs more seeds."""

import os
import re
from contextlib import suppress
from random import Random
from types import SimpleNamespace

import pytest
from textual import events

from dots_server.session.freeing import FreesWidgets, free_what_has_finished
from dots_tui.accounts.profile import Settings
from dots_tui.errors import Refused
from dots_tui.notation import line_name
from dots_tui.online import matchmaker as pairing
from dots_tui.online.terms import Terms
from dots_tui.rules import Board, Start
from dots_tui.solo.setup import Setup
from dots_tui.ui.app import DotsApp
from dots_tui.ui.palettes import PALETTES
from tests.support.emulator import Emulator
from tests.support.games import random_game, stored
from tests.support.play import win_match
from tests.ui.driving import playing

RUNS = int(os.environ.get("MONKEY_RUNS", "4"))
CODES = {"truecolor": r"[34]8;2;\d+;\d+;\d+", "256": r"[34]8;5;\d+", "16": r"(3|4|9|10)[0-7]", "none": "7"}
KEYS = [
    *"abcdefghijklmnoprstuvwxyz:? 1",
    *["backspace", "delete", "home", "end", "pageup", "pagedown", "shift+tab", "ctrl+u", "ctrl+l", "f1"],
    *["enter", "escape", "tab", "up", "down", "left", "right"] * 3,
]
PASTES = ["", "b1", "Bo", "[/]", "\x1b[2J", "a\nb", "x" * 500, "\u202e"]
WIDE_PASTES = ["李雷" * 5, "e\u0301", "\u0301"]
WINDOWS = [(80, 24), (40, 20)] * 4 + [(32, 12), (40, 15), (64, 20), (10, 4), (1, 1), (130, 45)]
TOUR = ["s", "c", "o", "p", "e", ("m", "enter"), ("m", "enter", "r"), "f", "a", "t", "?"]


class ServedHere(DotsApp, FreesWidgets):
    """Nothing may need a screen that has closed."""


class Monkey:
    def __init__(self, user, chance, pastes):
        self.user, self.chance, self.pastes = user, chance, pastes

    async def act(self):
        deeds = {
            self.key: 4,
            self.button: 4,
            self.target: 3,
            self.line: 5,
            self.tap: 1,
            self.hover: 1,
            self.paste: 1,
        }
        (deed,) = self.chance.choices([*deeds, self.resize], [*deeds.values(), 1])
        await deed()

    async def key(self):
        await self.user.press(self.chance.choice(KEYS))

    def _shown(self, kind):
        return [widget for widget in self.user.app.screen.query(kind) if widget.region.y > 0]

    async def button(self):
        keys = {button.key for button in self._shown("FlatButton") if len(button.key) == 1}
        await self.user.press(self.chance.choice(sorted({*keys, "enter"} - {"q"})))

    async def target(self):
        if widgets := self._shown("FlatButton, Rows, Table, Graph, LineList"):
            x, y, _, height = self.chance.choice(widgets).region
            await self.user.tap_at(
                x, y + self.chance.randrange(min(4, height or 1)), self.chance.choice([1, 1, 2])
            )

    async def line(self):
        board = getattr(self.user.page, "board", None)
        if board and board.region and (game := board.position.game).empty_slots and not self.user.card:
            await self.user.tap_at(
                *self.user.square(line_name(game.board, self.chance.choice(game.empty_slots)))
            )

    async def hover(self):
        width, height = self.user.app.size
        await self.user.point_at(self.chance.randrange(width), self.chance.randrange(height))

    async def tap(self):
        width, height = self.user.app.size
        await self.user.tap_at(self.chance.randrange(width), self.chance.randint(1, height))

    async def paste(self):
        await self.user.send(events.Paste(self.chance.choice(self.pastes)))

    async def resize(self):
        await self.user.resize(*self.chance.choice(WINDOWS))


def shows_what_textual_has(user):
    compositor = user.app.screen._compositor
    unsent = set(compositor._dirty_regions)
    frame = compositor.render_update(full=True, screen_stack=user.app._background_screens)
    compositor._dirty_regions |= unsent  # Looking must not take them from the app.
    whole = Emulator(*user.app.size)
    whole.feed("\x1b[?7l" + user.app.adapt(frame.render_segments(user.app.console)).replace("\n", "\r\n"))
    return user.rows == [
        "".join(whole.buffer[y][x].data for x in range(whole.columns)) for y in range(whole.lines)
    ]


async def meddle(rival, name, chance):
    online, terms = rival.online, Terms(Start(Board(2, 2)))
    with suppress(Refused):
        if online.inbox.playing:
            seat = await online.seat(online.inbox.game_id)
            try:
                if chance.random() < 0.1:
                    await seat.resign()
                elif not seat.state.record.over:
                    await seat.play(chance.choice(seat.state.game.empty_slots), seat.state.revision)
            finally:
                seat.close()
        elif offers := online.inbox.challenges or (await online.lobby()).offers:
            await chance.choice([online.accept, online.decline, lambda _: online.withdraw()])(offers[0].id)
        elif chance.random() < 0.2:
            deeds = [online.rematch, lambda: online.seek(terms), lambda: online.challenge(name, terms)]
            await chance.choice(deeds)()


@pytest.mark.parametrize(("seed", "acts"), [(1, 4), *((seed, 25) for seed in range(RUNS))])
async def test_random_use_keeps_the_app_alive_and_the_terminal_true(
    connect, visit, engine, seed, acts, monkeypatch, local_stylesheet
):
    chance, depth, ascii_only = Random(seed), [*CODES][seed % 4], bool(seed % 2)
    monkeypatch.setattr(pairing, "secrets", SimpleNamespace(randbits=Random(seed).getrandbits))
    local = seed % 3 == 0
    services = await (connect(local=True) if local else visit("key" if seed % 3 == 1 else None))
    rival, account = await visit("rival"), services.account
    await rival.account.rename("Bo")
    await account.set_settings(Settings(chance.choice([*PALETTES]), ascii=ascii_only))
    streak, classic = await services.streak(), await services.classic()
    await win_match(streak, engine)
    await streak.save("Ada")
    small, seats = Start(Board(2, 2)), ("Ada", "[b]李雷", "easy", "Abe")[: chance.randint(2, 4)]
    await classic.new_game(
        chance.choice([Setup(small, "easy"), Setup(small, "friend"), Setup(small, "friend", seats=seats)])
    )
    streak.close()
    classic.close()
    await stored(services, random_game(Board(chance.randint(2, 3), chance.randint(2, 4)), seed))

    async with playing(services, depth=depth, kind=ServedHere) as user:
        monkey = Monkey(user, chance, PASTES + WIDE_PASTES * (not ascii_only))
        for keys in chance.sample(TOUR, len(TOUR)):
            if len(user.app.screen_stack) > 1:
                user.app.close(user.app.screen_stack[1])
            await user.resize(*chance.choice(WINDOWS[:2]))
            await user.press(*keys)
            for _ in range(acts):
                if user.card and user.card.heading == "Delete this profile?":
                    await user.press("escape")
                await monkey.act()
                if not local and chance.random() < 0.3:
                    await meddle(rival, account.profile.name, chance)
                assert user.app.return_code is None
                await user.until(lambda: shows_what_textual_has(user), "the terminal agree with the app")
                await free_what_has_finished()
                if ascii_only and account.profile.settings.ascii:
                    assert user.text.isascii()
        written = "".join(user.terminal.written)
    for codes in set(re.findall(r"\x1b\[([\d;]*)m", written)):
        assert re.fullmatch(rf"((0|1|4|7|{CODES[depth]})(;|$))+", codes)
