"""A button behind a card works, by tap and by key, or does not look as if it would."""

import pytest

from dots_tui.destination import Destination
from dots_tui.online.talk import PHRASES
from dots_tui.online.terms import Terms
from dots_tui.rules import Board
from dots_tui.ui.widgets.buttons import FlatButton
from tests.support.history import ended_classic
from tests.support.play import lose_match, win_match
from tests.ui.driving import playing

STREAK, FRIENDS = Destination("streak"), Destination("classic", Board(3, 3), "friend")
PHONE, USUAL, LARGE = (40, 20), (80, 24), (160, 48)


async def tap_top(user, label):
    await user.tap_at(user.rows[0].index(label), 0)


@pytest.mark.slow
async def test_the_top_new_asks_before_a_win_is_lost_and_keeps_a_saved_score(services, engine):
    async with playing(services, STREAK) as user:
        await win_match(user.page.seat, engine)
        await user.sees("Save score")
        for size in (PHONE, LARGE, USUAL):
            await user.resize(*size)
            for ask in (lambda: tap_top(user, "New"), lambda: user.press("z")):
                await ask()
                assert user.shows("lose your streak of 1") and user.shows("not saved")
                await user.press("enter")
                assert user.shows("Save score")
        await user.press("s", "enter", "z", "y")
        assert user.shows("Streak 0") and user.shows("Start") and user.card is None
    assert [row.streak for row in await services.hall.rows(None)] == [1]


@pytest.mark.slow
async def test_the_top_new_after_a_loss_asks_nothing(services, engine):
    async with playing(services, STREAK) as user:
        for _ in range(2):  # Past the careless AI, which can lose even to the worst play.
            await win_match(user.page.seat, engine)
        await lose_match(user.page.seat, engine)
        await user.sees("You lose")
        await tap_top(user, "New")
        assert user.shows("Enter starts") and user.card is None


@pytest.mark.parametrize("by_key", [False, True])
async def test_the_top_new_of_classic_starts_one_game(services, by_key):
    await ended_classic(services, "club+")
    async with playing(services, Destination("classic")) as user:
        ended = user.page.state.record
        await user.tap_at(*user.square("b1"))
        assert user.card and user.page.state.record == ended
        await (user.press("n") if by_key else tap_top(user, "New"))
        assert user.card is None and user.page.state.record.id == ended.id + 1


def looks(user):
    """The ink of each button of the page, where no card hides it."""
    covered = [child.region for child in user.card.children] if user.card else []
    buffer = user.terminal.screen.buffer
    return {
        str(button.label) or button.key: [
            (cell.data, cell.fg)
            for x in button.region.column_range
            if (cell := buffer[button.region.y][x]).data != " "
        ]
        for button in user.page.query(FlatButton)
        if button.region and not button.disabled and not any(map(button.region.overlaps, covered))
    }


def still_live(before, now):
    """Even a key in its bright colour makes a button look live."""
    return {label for label in now if set(before[label]) & set(now[label])}


@pytest.mark.parametrize(
    ("depth", "key", "live"),
    [
        ("256", ":", {"Back"}),
        ("256", "o", set()),
        ("16", "o", {"Back", "Help", "Quit"}),
        ("none", "o", {"Back", "Help", "Quit"}),
    ],
)
async def test_only_what_works_looks_live(services, depth, key, live):
    async with playing(services, FRIENDS, (100, 30), depth) as user:
        before = looks(user)
        await user.press(key)
        assert {"New game", "Undo"} <= looks(user).keys()
        assert still_live(before, looks(user)) == live
        await user.press("escape")
        assert looks(user) == before


async def test_talk_works_by_its_key_behind_a_question_and_fades_the_rest(ada, bo):
    await ada.online.room("attic", Terms())
    await bo.online.room("attic", Terms())
    async with playing(ada, depth="16") as user:
        await user.sees("Abort")
        before = looks(user)
        await user.press("x")
        assert user.shows("Abort?") and still_live(before, looks(user)) == {"Back", "Talk", "Help", "Quit"}
        asked = user.text
        await user.press("t")
        assert user.shows(PHRASES[0])
        await user.press("t")
        assert user.text == asked
