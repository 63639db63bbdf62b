"""The server's stylesheet beside Textual's own, which the local app uses."""

from functools import partial

import pytest
from textual.css.stylesheet import Stylesheet

from dots_server.session.stylesheet import SharedStylesheet
from dots_tui.accounts.profile import Settings
from dots_tui.ui.app import DotsApp
from tests.support.pictures import svg
from tests.ui.driving import playing

TOUR = [
    *("tab", "c", "o", "right", "down", "escape", "n", "escape", "escape"),
    *("t", "down", "escape", "f", "escape", "?", "escape", "e", "escape"),
]


class Sharing(DotsApp):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.stylesheet = SharedStylesheet(self.get_css_variables())


async def pictures(services, kind):
    """With focus, hover, cards, another size and another theme."""
    await services.account.set_settings(Settings())
    async with playing(services, kind=kind) as user:

        async def after(deed):
            await deed
            await user.painted()
            return svg(user.terminal.screen)

        await user.until(lambda: user.page.overview)  # Home's first frame comes before it.
        seen = [await after(user.press(key)) for key in TOUR]
        seen += [await after(user.point_at(10, 12)), await after(user.resize(40, 20))]
        await services.account.set_settings(Settings("light"))
        await user.until(lambda: user.app.theme == "light")
        return [*seen, await after(user.press("c")), await after(user.press("o"))]


@pytest.mark.slow
async def test_screens_look_the_same_with_it_and_a_second_app_matches_next_to_nothing(services, monkeypatch):
    matched, apply = [], Stylesheet.apply

    def counted(self, node, **options):
        matched.append(node)
        apply(self, node, **options)

    await pictures(services, Sharing)  # It also makes the Classic game that Home tells of.
    monkeypatch.setattr(Stylesheet, "apply", counted)
    stock = await pictures(services, DotsApp)
    by_stock = len(matched)
    assert await pictures(services, Sharing) == stock
    assert len(set(stock)) > 10
    assert len(matched) - by_stock < by_stock / 20


async def test_a_list_that_loses_the_focus_loses_its_highlight_even_in_a_state_that_is_new(services):
    async with playing(services, kind=Sharing) as user:
        await user.press("e")
        highlight = partial(user.app.focused.get_component_styles, "option-list--option-highlighted")
        user.page.add_class("-never-matched-before")
        await user.painted()
        assert highlight().has_rule("background")
        user.page.set_focus(None)
        await user.painted()
        assert not highlight().has_rule("background")


async def test_a_theme_that_is_shared_already_reaches_widgets_with_no_colours_of_their_own(ada, bo):
    for player in ada, bo:
        async with playing(player) as user:
            await user.press("t")
            await user.tap(" Light ")
            await user.press("escape")
            top_bar = user.terminal.screen.buffer[0]
            assert len({top_bar[x].bg for x in range(80)}) == 1
