import base64
import re

import pytest
from rich.cells import cell_len
from textual import events

from dots_tui.accounts.profile import Settings
from dots_tui.destination import Destination
from dots_tui.online.terms import Terms
from dots_tui.rules import Board
from dots_tui.ui.board.slot import Slot
from dots_tui.ui.screens.game_parts import TurnStatus
from dots_tui.ui.widgets.table import Table
from tests.support.games import random_game, stored
from tests.support.play import win_match
from tests.ui.driving import playing

ODD_NAMES = ["[/]", "[b", "[@click=app.quit]x", "'; --", "José", "李雷"]


async def save_streak(services, engine, name, wins=1):
    seat = await services.streak()
    for _ in range(wins):
        await win_match(seat, engine)
    await seat.save(name)
    seat.close()


async def test_the_hall_updates_while_open_and_shows_names_as_typed_in_line(connect, engine):
    async with playing(await connect()) as user:
        await user.press("f")
        assert user.shows("Nobody is here yet")
        for name in ODD_NAMES:
            await save_streak(await connect(), engine, name)
        for name in ODD_NAMES:
            await user.sees(f" {name} ")
        assert len({cell_len(row.rstrip()) for row in user.rows if "━" in row}) == 1
        await user.tap("José")
        assert type(user.page).__name__ == "RunScreen"


@pytest.mark.slow
async def test_my_own_row_shows_below_a_full_page(connect, engine):
    for number in range(9):
        await save_streak(await connect(), engine, f"Rival {number + 2}")
    me = await connect()
    await save_streak(me, engine, "Ada")
    async with playing(me, size=(40, 14)) as user:
        await user.press("f")
        assert user.rows[-1].split()[:2] == ["10", "Ada"] and not user.shows("Rival 10")
        await user.tap_at(38, 12)  # The scroll bar.
        await user.sees("Rival 10")


@pytest.mark.slow
async def test_my_own_row_follows_a_resize_under_another_page(connect, engine):
    for number in range(9):
        await save_streak(await connect(), engine, f"Rival {number + 2}")
    await save_streak(me := await connect(), engine, "Ada")
    async with playing(me) as user:
        await user.press("f")
        assert not user.shows(" you")
        await user.press("?")
        await user.resize(40, 14)
        await user.press("escape")
        assert user.rows[-1].split() == ["10", "Ada", "1", "you"]


async def test_settings_apply_at_once_and_are_remembered(services, connect):
    async with playing(services) as user:
        await user.press("t")
        dark = user.terminal.screen.buffer[12][0].bg
        for choice in ("Light", "Slow", " On "):
            await user.tap(choice)
        await user.press("n", *"Ada", "enter")
        assert user.terminal.screen.buffer[12][0].bg != dark and user.text.isascii()
    profile = (await connect(local=True)).account.profile
    assert (profile.name, profile.settings) == ("Ada", Settings("light", True, "slow"))


@pytest.mark.parametrize("pasted", ["a\u202eb", "a\x1b[31mb", "x" * 500])
async def test_a_bad_pasted_name_is_refused_and_never_reaches_the_terminal(services, pasted):
    async with playing(services) as user:
        await user.press("t", "n")
        await user.send(events.Paste(pasted))
        await user.press("enter")
        assert user.shows("A name can") and services.account.profile.name == "Player"
        assert not any(code in "".join(user.terminal.written) for code in ("\u202e", "\x1b[31mb"))


async def test_local_profiles_have_their_own_games(services):
    async with playing(services) as user:
        await user.press("c", "enter", "escape", "a", "p", *"Bo", "enter", "escape", "c")
        assert user.shows("Bo") and user.page.state.game.lines == ()
        await user.press("escape", "a")
        await user.tap("Player")
        await user.press("escape", "c")
        assert user.page.state.game.lines


async def test_deleting_a_profile_asks_first(services):
    await services.account.switch("Bo")
    async with playing(services) as user:
        await user.press("a", "d", "enter")
        assert services.account.profile.name == "Bo"
        await user.press("d", "y")
        await user.until(lambda: not user.shows("Bo"))
        assert user.app.return_code is None


async def test_a_guest_sees_a_code_and_resumes_with_it(visit):
    first = await visit()
    async with playing(first, size=(40, 20)) as user:
        await user.press("a")
        assert user.shows(first.account.resume_code)
    async with playing(await visit()) as user:
        await user.press("a", "e", *"nonsense", "enter")
        assert user.shows("No guest has that code")
        await user.press("ctrl+u", *first.account.resume_code.upper(), "enter")
        assert user.shows(first.account.profile.name)


@pytest.mark.slow
async def test_a_key_is_linked_with_a_code_and_removed(visit):
    async with playing(await visit("laptop-key")) as laptop, playing(await visit("phone-key")) as phone:
        await laptop.press("a", "g")
        code = laptop.card.code
        assert laptop.shows(code)
        await phone.press("a", "e", *code, "enter")
        await phone.sees("laptop-key")
        await phone.tap("laptop-key")
        await phone.press("y")
        assert phone.shows("phone-key") and not phone.shows("laptop-key")


async def test_help_has_rules_keys_and_strategy_and_scrolls(services):
    async with playing(services, Destination("classic"), (40, 20)) as user:
        await user.press("?")
        assert user.shows("Take turns")
        await user.tap("Keys")
        assert user.shows("hjkl")
        await user.press("right", "end")
        assert user.shows("In Streak")
        await user.press("escape")
        assert user.shows("Your turn")


@pytest.mark.parametrize("destination", [Destination("room", room="x"), Destination("watch", game_id=1)])
async def test_without_a_server_online_says_how_to_host(services, destination):
    async with playing(services, destination) as user:
        await user.sees("dots-server run --host 0.0.0.0")


@pytest.mark.slow
async def test_home_shows_where_the_player_stands(visit, engine):
    me, rival = await visit("ada"), await visit("bo")
    await rival.account.rename("Bo")
    async with playing(me) as user:
        await user.sees("New here?")
        await user.sees("Here: Bo")
        await user.press("c", "enter")
        await save_streak(me, engine, "Ada", wins=2)
        await rival.online.seek(Terms())
        await user.press("escape")
        for news in (
            "Best 2 · 2 in a row",
            "Resume 5×5, at 0-0",
            "2 here · 1 waiting",
            "Waiting: Bo",
            "unsolved",
        ):
            await user.sees(news)
        assert not user.shows("New here?")
        await user.press("d")
        await user.draw(user.page.puzzle.wins.split()[0])
        await user.press("escape")
        await user.sees("Today's puzzle: solved")


async def test_the_rules_lead_to_the_lessons(services):
    async with playing(services) as user:
        await user.press("?")
        assert user.shows("Three sides.")
        await user.tap("Try it in the lessons")
        assert user.shows("Learn on the board.")


@pytest.mark.parametrize("keys", [("a", "y"), ("a", "g", "y"), ("o", "escape", "r", "enter", "y")])
async def test_codes_and_invitations_can_be_copied(visit, keys):
    async with playing(await visit()) as user:
        await user.press(*keys)
        (sent,) = re.findall("\x1b]52;c;(.*?)\x07", "".join(user.terminal.written))
        assert (
            len(copied := base64.b64decode(sent).decode()) > 8
            and user.shows(copied)
            and user.shows("Copied.")
        )


@pytest.mark.slow
async def test_a_large_window_has_a_podium_and_a_preview_that_follows_the_list(connect, engine):
    me = await connect()
    await save_streak(await connect(), engine, "Bo", wins=2)
    await save_streak(me, engine, "Ada")
    await stored(me, random_game(Board(2, 4)))
    async with playing(me, size=(160, 48)) as user:
        await user.press("f")
        await user.sees("Bo won")
        assert user.shows("1st") and user.text.count(" Ada ") == 2
        await user.press("down")
        await user.sees("Ada won")
        await user.press("escape", "m", "down")
        assert len(user.page.query(Slot)) == Board(2, 4).slot_count


@pytest.mark.parametrize("keys", [("c",), ("c", "enter")], ids=["on opening", "after a line is stored"])
async def test_an_exception_while_painting_is_reported(services, monkeypatch, keys):
    show = TurnStatus.watch_state
    monkeypatch.setattr(
        TurnStatus,
        "watch_state",
        lambda status: 1 / 0 if len(status.state.game.lines) >= len(keys) - 1 else show(status),
    )
    with pytest.raises(ZeroDivisionError):
        async with playing(services) as user:
            await user.press(*keys)


async def test_an_empty_table_takes_every_key(services):
    async with playing(services) as user:
        await user.press("m")
        table = user.page.query_one(Table)
        for kind in (table.RowHighlighted, table.RowSelected):
            table.post_message(kind(table, -1, None))  # As Textual can, when it has no rows.
        await user.press("end", "pagedown", "enter", "escape")
        assert user.shows("Classic")
