"""What a tap lands on, and what the guard against double taps lets through."""

from dots_tui.destination import Destination
from dots_tui.rules import Board
from dots_tui.ui.input_queue import DOUBLE_SECONDS
from dots_tui.ui.widgets.buttons import FlatButton
from tests.solo.test_keyboard import among, finish
from tests.ui.driving import click, playing, typed

FRIENDS = Destination("classic", Board(3, 3), "friend")


def button(user, label):
    return next(one for one in user.app.screen.query(FlatButton) if str(one.label) == label)


def chosen(user):
    return [str(one.label) for one in user.app.screen.query(FlatButton) if one.chosen]


async def tap_when(user, place, seconds):
    """On a clock of its own, so that the machine's speed does not matter."""
    sent = typed(click(*place))
    for event in sent:
        event.time = 1000 + seconds
    await user.send(*sent)


async def test_tapping_on_does_not_prolong_the_guard(services):
    async with playing(services) as user:
        place = button(user, "Streak").region.offset + (10, 3)  # noqa: RUF005
        for share in (0, 0.5, 0.9):
            await tap_when(user, place, share * DOUBLE_SECONDS)
        assert user.page.stage.board.region.contains_point(place) and not user.page.state.record.started
        await tap_when(user, place, 1.3 * DOUBLE_SECONDS)
        await user.until(lambda: user.page.state.record.started)


async def test_a_double_tap_does_not_land_on_a_choice_that_it_moved_there(services):
    await finish(await services.classic(among("Al,Bo,Cy")))
    async with playing(services, FRIENDS) as user:
        await user.press("o")
        options, place = user.card, button(user, "Last time: Al, Bo, Cy").region.offset
        await tap_when(user, place, 0)
        assert "3" in chosen(user) and user.app.get_widget_at(*place)[0] is button(user, "Cy")
        await tap_when(user, place, DOUBLE_SECONDS / 2)
        assert user.card is options


async def test_quick_taps_on_neighbours_both_count(services):
    async with playing(services, FRIENDS) as user:
        await user.press("o")
        four, five = button(user, "4"), button(user, "5")
        await tap_when(user, (four.region.right - 1, four.region.y), 0)
        assert four.chosen
        await tap_when(user, five.region.offset, DOUBLE_SECONDS / 2)
        assert five.chosen


async def test_another_button_does_not_spoil_a_tap(services):
    async with playing(services, FRIENDS) as user:
        await user.press("o")
        x, y = button(user, "5").region.offset
        reports = ((0, "M"), (2, "M"), (2, "m"), (0, "m"))
        await user.burst(typed("".join(f"\x1b[<{code};{x + 1};{y + 1}{end}" for code, end in reports)))
        assert button(user, "5").chosen


async def test_a_tap_leaves_nothing_lit_where_the_mouse_was(services):
    async with playing(services, FRIENDS) as user:
        await user.point_at(*user.square("d3"))
        lit = user.cell("d3")
        await user.draw("b5")
        assert user.cell("d3") == user.cell("f3") != lit
