"""Settings, which are remembered per player."""

from dataclasses import replace
from typing import Any

from dots_tui.play.accounts.profile import PACES
from dots_tui.ui.paint.text import shortened
from dots_tui.ui.paint.theme import THEMES
from dots_tui.ui.screens.page import Page
from dots_tui.ui.screens.scroll_page import ScrollPage
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.card import Prompt
from dots_tui.ui.widgets.column import Column

_SWITCH = {False: "Off", True: "On"}


def paint_name(page: Page, column: Column) -> None:
    account = page.services.account
    prompt = Prompt(
        "Your name", "Up to 20 characters, in any script.", "Rename", account.rename, account.profile.name
    )
    beside = column.labelled("Name")
    x = column.canvas.put(
        beside.x, beside.y, shortened(account.profile.name, beside.width - 12), "bright bold"
    )
    Button("Change", "n", lambda: page.show(prompt)).paint(column.canvas, x + 2, beside.y)
    column.y = beside.y + 1


class SettingsScreen(ScrollPage, inherit_css=False):
    heading = "Settings"
    COLUMN_WIDTH = 52
    CENTRED = True

    async def _change(self, **changes: Any) -> None:
        account = self.services.account
        await account.set_settings(replace(account.profile.settings, **changes))

    def paint_body(self, column: Column) -> None:
        settings = self.services.account.profile.settings
        paint_name(self, column)
        column.gap()
        column.choice(
            "Theme", {t: t.capitalize() for t in THEMES}, settings.theme, lambda t: self._change(theme=t)
        )
        column.gap()
        column.choice("ASCII", _SWITCH, settings.ascii, lambda on: self._change(ascii=on))
        column.note("For terminals that garble the lines.")
        column.gap()
        column.choice(
            "Pace", {p: p.capitalize() for p in PACES}, settings.pace, lambda p: self._change(pace=p)
        )
        column.note("How fast the computer's lines appear.")
        if self.services.online:
            column.gap()
            column.choice("Challenges", _SWITCH, settings.challenges, lambda on: self._change(challenges=on))
            column.note("Whether others can challenge you.")
