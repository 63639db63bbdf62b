"""Settings, which are remembered per player."""

from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from typing_extensions import override

from dots_tui.accounts.profile import PACES
from dots_tui.ui.cards.question import Prompt
from dots_tui.ui.palettes import PALETTES
from dots_tui.ui.screens.page import Body, Page
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import Scroller, refusable
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.form import Choice, Labelled
from dots_tui.ui.widgets.words import Words

RENAME = Binding("n", "rename", "Change")
_SWITCH = {False: "Off", True: "On"}


class NameRow(Labelled):
    """For a page that has the binding `RENAME`."""

    def __init__(self, page: Page) -> None:
        self._page, self._shown = page, Words(id="name")
        super().__init__("Name", HorizontalGroup(self._shown, ActionButton(page, "rename", focusable=True)))

    def on_mount(self) -> None:
        self._page.observe(lambda: self._shown.show(self._page.profile.name), "profile")

    def ask(self) -> None:
        account, text = self._page.services.account, "Up to 20 characters, in any script."
        name = account.offered_name or account.profile.name
        self.app.push_screen(Prompt("Your name", text, "Rename", account.rename, name))


class SettingsScreen(Page):
    TITLE = "Settings"
    BINDINGS: ClassVar[list[BindingType]] = [RENAME]

    @override
    def compose(self) -> ComposeResult:
        settings = self.profile.settings
        yield TopBar(self)
        with Body(), Scroller():
            yield NameRow(self)
            yield Choice(
                "Theme", {name: one.title for name, one in PALETTES.items()}, self.app.theme, "theme"
            )
            yield Choice("ASCII", _SWITCH, settings.ascii, "ascii")
            yield Words("For terminals that garble the lines.", classes="note")
            yield Choice("Pace", {pace: pace.capitalize() for pace in PACES}, settings.pace, "pace")
            yield Words("Instant also turns animation off.", classes="note")
            if self.services.online:
                yield Choice("Bell", _SWITCH, settings.bell, "bell")
                yield Words("For challenges, your turn and low time.", classes="note")
                yield Choice("Talk", _SWITCH, settings.talk, "talk")
                yield Words("Whether you see what others say.", classes="note")
                yield Choice("Challenges", _SWITCH, settings.challenges, "challenges")
                yield Words("Whether others can challenge you.", classes="note")

    def on_mount(self) -> None:
        self.observe(self._show_stored, "profile")

    def _show_stored(self) -> None:
        for choice in self.query(Choice):
            choice.value = getattr(self.services.account.profile.settings, choice.id or "")

    @refusable
    async def on_choice_changed(self, event: Choice.Changed) -> None:
        account = self.services.account
        try:
            await account.set_settings(replace(account.profile.settings, **{event.id: event.value}))
        finally:
            self._show_stored()

    def action_rename(self) -> None:
        self.query_one(NameRow).ask()
