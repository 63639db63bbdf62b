"""However the screen came to be as it is, it looks as if it had been opened that way."""

import pytest
from textual import events
from textual.geometry import Size

from dots_tui.destination import Destination
from dots_tui.rules import Board
from tests.support.games import THROWN
from tests.support.play import win_match
from tests.ui.driving import playing

FRIENDS = Destination("classic", Board(3, 3), "friend")
STREAK = Destination("streak")
SIZES = [(40, 20), (20, 8), (44, 22), (80, 24), (100, 24), (32, 12), (80, 24)]


async def looks_freshly_opened(user, services, destination):
    async with playing(services, destination, tuple(user.app.size)) as fresh:
        await user.until(lambda: user.text == fresh.text, f"this:\n{fresh.text}\nin place of")


@pytest.mark.parametrize("under_help", [False, True])
async def test_resizing_with_a_result_card_open(services, engine, under_help):
    async with playing(services, STREAK) as user:
        await win_match(user.page.seat, engine)
        await user.sees("Save score")
        for size in SIZES:
            await user.press(*["?"] * under_help)
            await user.resize(*size)
            await user.press(*["escape"] * under_help)
            if size != (20, 8):  # No card opens in a window that is too small.
                await looks_freshly_opened(user, services, STREAK)


@pytest.mark.slow
@pytest.mark.parametrize("size", [(40, 20), (40, 24)])
async def test_the_board_and_the_score_make_way_for_the_result_card(services, size):
    async with playing(services, FRIENDS, size) as user:
        await user.draw(*THROWN.split()[1:])
        await user.sees("Review")
        await user.sees("Red {} · Blue {}".format(*user.page.state.game.score))
        await user.press("escape", "u")
        await looks_freshly_opened(user, services, FRIENDS)


async def test_both_scores_show_in_the_smallest_window(services):
    async with playing(services, STREAK, (32, 12)) as user:
        assert all(map(user.shows, ("AI 0", "Streak 0", "You 0")))


async def test_a_window_that_is_too_small_says_only_that(services):
    async with playing(services, Destination("puzzle"), (32, 12)) as user:
        assert [row.split()[0] for row in user.rows[1:] if row.strip()] == ["Too"]


async def test_a_notice_that_came_and_went_during_a_layout_hides_nothing(services):
    async with playing(services, FRIENDS, (40, 20)) as user:
        user.page.say("This is too long for the top row.")
        user.page._refresh_layout(Size(40, 21))
        user.page.say("")
        await user.resize(40, 21)
        await looks_freshly_opened(user, services, FRIENDS)


async def test_word_of_an_earlier_layout_does_not_undo_a_resize(services):
    async with playing(services) as user:
        await user.resize(60, 20)
        user.app.screen.post_message(events.Resize(Size(80, 24), Size(80, 24)))
        sizes = []
        user.app.screen.call_later(lambda: sizes.append(user.app.screen.outer_size))
        await user.until(lambda: sizes)
        assert sizes == [(60, 20)]
