"""Focus never looks like a choice."""

import pytest

from dots_tui.accounts.profile import Settings
from dots_tui.ui.palettes import PALETTES
from dots_tui.ui.widgets.buttons import FlatButton
from tests.ui.driving import playing


def look(user, button):
    """Its fill, whether it is bold, and the marks at its ends."""
    row, region = user.terminal.screen.buffer[button.region.y], button.region
    label = row[region.x + 1]
    return (label.bg, label.reverse), label.bold, row[region.x].data + row[region.right - 1].data


@pytest.mark.parametrize("depth", ["truecolor", "256", "16", "none"])
async def test_focus_gives_an_option_a_mark_of_its_own_and_nothing_of_a_chosen_ones_look(services, depth):
    async with playing(services, depth=depth) as user:
        await user.press("t")
        buttons = user.page.query("#pace FlatButton").results(FlatButton)
        chosen, other, *_ = sorted(buttons, key=lambda button: not button.chosen)
        for settings in (*map(Settings, PALETTES), Settings(ascii=True)):
            await services.account.set_settings(settings)
            looks = {}
            for focused in (chosen, other):
                user.page.set_focus(focused)
                await user.painted()
                looks[focused] = look(user, chosen), look(user, other)
            (chosen_in_focus, plain), (chosen_alone, in_focus) = looks[chosen], looks[other]
            fill, bold, marks = in_focus
            assert (fill, bold) == plain[:2], settings
            assert marks not in (plain[2], chosen_alone[2], chosen_in_focus[2]), settings
            assert chosen_in_focus[0] != fill, settings
            assert chosen_alone[0] != fill or (depth == "none" and chosen_alone[2].strip()), settings
