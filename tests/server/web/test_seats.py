"""Three people and a computer around one phone."""

from random import Random

import pytest

from dots_tui.engine.levels import simple_line
from dots_tui.games.queries import Games
from dots_tui.notation import line_name
from tests.server.web.test_browser import middle_of
from tests.support.browser import PHONE, Tab
from tests.support.waiting import until


@pytest.fixture
def default_url(server, tmp_path):
    return f"sqlite:///{tmp_path / 'server.db'}"


@pytest.mark.slow
async def test_a_whole_game_by_taps(server, browser, database):
    phone, random = await Tab.open(browser, f"{server.url}/classic", PHONE), Random(1)
    for label in ("Options", "Friend"):
        await phone.tap_on(label)
    await phone.sees("Seats", "Players")
    await phone.tap(phone.screen.columns - 8, phone.place_of("Seats")[1] + 2)
    await phone.sees("Purple")
    for colour, name in (("Red", "Ann"), ("Blue", "Adam"), ("Green", "Zoë <b>")):
        await phone.tap_on(colour)
        await (await phone.field()).fill(name)
        await phone.tap_on("OK")
        await phone.sees("Columns")
    for label in ("Purple", "Hard"):
        await phone.tap_on(label)
    await phone.sees("Columns")
    await phone.tap_on("Play ")
    await phone.sees("Ann's turn")

    async def after(line_count):
        record = await database.read(lambda tx: Games(tx).current(1, "classic"))
        return len(record.game.lines) >= line_count and record.turn != 4 and record

    record = await after(0)
    while not record.over:
        game = record.game
        await phone.sees(record.names[game.turn - 1] + (" again" if game.boxes_just_closed else "'s turn"))
        await phone.tap(
            *middle_of(phone, game.board, line_name(game.board, simple_line(game, "easy", random)))
        )
        record = await until(lambda game=game: after(len(game.lines) + 1), lambda: phone.text)
    assert record.seats == ("Ann", "Adam", "Zoë <b>", "hard") and set(record.game.movers) == {1, 2, 3, 4}
    await phone.sees("1 win")
    await phone.tap_on("Again")
    await phone.sees("Adam's turn")
    assert not phone.errors
