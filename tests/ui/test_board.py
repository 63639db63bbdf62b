"""The board: its geometry, its looks, the mouse, and its animations."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual.geometry import Region, Size
from textual.screen import ModalScreen
from textual.widgets import Label

from dots_tui.accounts.profile import Settings
from dots_tui.destination import Destination
from dots_tui.notation import line_name
from dots_tui.rules import Board
from dots_tui.ui.app import DotsApp
from dots_tui.ui.board import animation
from dots_tui.ui.board.geometry import Geometry, middle_of
from dots_tui.ui.board.slot import Look, Slot, slot_strips
from dots_tui.ui.cards.result import ResultCard
from tests.support.play import win_match
from tests.support.waiting import until
from tests.ui.driving import playing

FRIENDS = Destination("classic", Board(3, 3), "friend")
boards = st.builds(Board, st.integers(1, 9), st.integers(1, 9))


def lines(page):
    return [line_name(page.state.game.board, slot) for slot in page.state.game.lines]


@given(boards, st.integers(2, 8), st.integers(0, 6))
def test_a_tap_on_or_beside_a_slot_means_it_and_on_a_dot_or_a_middle_means_none(board, pitch, stretch):
    geometry = Geometry(board, 2 * pitch + stretch, pitch)
    for slot in range(board.slot_count):
        region = geometry.square(*board.slot_square(slot))
        assert {geometry.slot_near(x, y) for x in region.column_range for y in region.line_range} == {slot}
        x, y = middle_of(region)
        if pitch > 3:
            beside = [(x, y - 1), (x, y + 1)] if board.is_horizontal(slot) else [(x - 1, y), (x + 1, y)]
            assert [geometry.slot_near(*cell) for cell in beside] == [slot, slot]
    for square in ((0, 0), (1, 1), (2, 2)):
        assert geometry.slot_near(*middle_of(geometry.square(*square))) is None


@pytest.mark.parametrize("destination", [Destination("classic"), Destination("streak")])
async def test_on_a_phone_the_board_takes_the_width(services, destination):
    async with playing(services, destination, (40, 20)) as user:
        dots = next(row for row in user.rows if "●" in row)
        assert dots.rindex("●") - dots.index("●") >= 33


@pytest.mark.slow
async def test_pilot_clicks_and_hovers_on_slots_and_works_the_cards(services):
    app = DotsApp(services, Destination("classic", Board(2, 2), "friend"))
    async with app.run_test() as pilot:

        async def settled():
            await app.signed_in.wait()
            await until(lambda: app.inputs.idle and len(app.screen_stack) > 1)
            await pilot.pause()

        await settled()
        page = app.screen
        slots = {slot.name: slot for slot in page.query(Slot)}
        await pilot.hover(slots["c2"])
        await settled()
        assert [name for name, slot in slots.items() if slot.look.hover] == ["c2"]
        for count, slot in enumerate(slots.values(), 1):
            await pilot.click(slot)
            await until(lambda count=count: len(lines(page)) == count)
        await settled()
        assert lines(page) == list(slots)
        assert isinstance(app.screen, ResultCard) and isinstance(app.screen, ModalScreen)
        assert not app.screen.query_one("Frame").region.overlaps(page.stage.board.region)
        await pilot.press("n")
        await settled()
        assert app.screen is page and lines(page) == []


async def test_the_slots_are_what_draws_the_lines(services):
    async with playing(services, FRIENDS) as user:
        await user.draw("b1")
        assert user.cell("b1").data == "━"
        await user.page.stage.board.remove_children()
        await user.painted()
        assert user.cell("b1").data == " "


async def test_a_line_shows_when_a_corner_of_the_screen_is_repainted_in_the_same_frame(services):
    async with playing(services, FRIENDS) as user:
        page, slot = user.page, user.page.stage.board.slots[0]
        slot.look = slot.look._replace(mover=1)
        page._dirty_widgets.add(slot)
        page.refresh(Region(0, 0, 1, 1))
        page._on_timer_update()
        assert user.cell("b1").data == "━"


async def test_a_stock_modal_screen_works(services):
    class Stock(ModalScreen):
        BINDINGS = (("escape", "dismiss"),)

        def compose(self):
            yield Label("A stock modal")

    async with playing(services, FRIENDS) as user:
        user.app.push_screen(Stock())
        await user.sees("A stock modal")
        await user.press("enter", "escape", "enter")
        assert lines(user.page) == ["d3"] and not user.shows("stock")


async def test_hover_shows_the_slot_that_a_click_would_hit(services):
    async with playing(services, FRIENDS, depth="256") as user:
        plain, (x, y) = user.cell("b1"), user.square("b1")
        for point in ((x, y), (x, y + 1)):
            await user.point_at(*point)
            assert user.cell("b1").bg != plain.bg
            await user.point_at(70, 20)
            assert user.cell("b1") == plain
        await user.tap_at(x, y + 1)
        assert lines(user.page) == ["b1"]


async def test_the_line_just_drawn_has_its_own_colour(services):
    async with playing(services, FRIENDS) as user:
        await user.press("enter")
        x, y = user.square("d3")
        assert user.terminal.screen.buffer[y][x + 3][:2] == ("━", "ff7a78")


@pytest.mark.parametrize("ascii_only", [False, True])
@pytest.mark.parametrize("depth", ["truecolor", "256", "16", "none"])
async def test_every_look_of_a_slot_is_its_own(services, depth, ascii_only):
    await services.account.set_settings(Settings(ascii=ascii_only))
    async with playing(services, FRIENDS, depth=depth) as user:
        plain = Look(user.page.stage.board.inks)
        looks = [
            plain,
            plain._replace(hint=True),
            plain._replace(mover=1),
            plain._replace(mover=1, newest=True),
        ]
        looks += [look._replace(cursor=True) for look in looks[:3]] + [plain._replace(hover=True)]
        strips = (slot_strips(look, False, Size(1, 1))[0] for look in looks)
        assert len({user.app.adapt(strip.render(user.app.console)) for strip in strips}) == len(looks)


@pytest.mark.parametrize("pace", [0, 0.001])
async def test_lines_boxes_and_wins_are_animated_unless_the_pace_is_instant(services, engine, pace):
    services.pace = lambda: pace
    async with playing(services, Destination("streak")) as user:
        await win_match(user.page.seat, engine)
        await user.sees("Personal best")
        await user.until(lambda: not user.page.stage.board.animating)
        if pace:
            await user.until(lambda: "╔" in "".join(user.terminal.written), "the card flash for a new best")
        await user.until(lambda: not user.card._flashes and not user.shows("╔"))
        assert bool(re.search("[░▒╔]", "".join(user.terminal.written))) == bool(pace)
        assert not re.search("[░▒]", user.text)


async def test_an_animation_holds_up_no_key(services, monkeypatch):
    monkeypatch.setattr(animation, "FRAME_SECONDS", 600)
    services.pace = lambda: 1
    async with playing(services, FRIENDS) as user:
        await user.draw("b1", "a2", "b3", "c2")
        assert user.page.stage.board.animating and user.cell("b2").data == "B"
        await user.press("right", "enter")
        assert len(lines(user.page)) == 5
