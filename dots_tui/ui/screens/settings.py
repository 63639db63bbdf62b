"""Settings, which are remembered per player."""

from dataclasses import replace
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup

from dots_tui.accounts.profile import PACES
from dots_tui.ui.cards.question import Prompt
from dots_tui.ui.palettes import PALETTES
from dots_tui.ui.screens.old_page import ColumnPage
from dots_tui.ui.surface import refusable
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.choice import Choice, Labelled
from dots_tui.ui.widgets.scroller import Scroller
from dots_tui.ui.widgets.words import Words

_SWITCH = {False: "Off", True: "On"}


class NamePage(ColumnPage):
    """A page on which the player can change their name."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("n", "rename", "Change")]

    def name_row(self) -> Labelled:
        name = Words(self.services.account.profile.name, id="name")
        return Labelled("Name", HorizontalGroup(name, ActionButton(self, "rename", focusable=True)))

    def update_body(self) -> None:
        for name in self.query("#name").results(Words):
            name.show(self.services.account.profile.name)

    def action_rename(self) -> None:
        account, text = self.services.account, "Up to 20 characters, in any script."
        self.app.push_screen(Prompt("Your name", text, "Rename", account.rename, account.profile.name))


class SettingsScreen(NamePage):
    heading = "Settings"

    def compose_column(self) -> ComposeResult:
        settings = self.services.account.profile.settings
        with Scroller():
            yield self.name_row()
            yield Choice(
                "Theme", {name: palette.title for name, palette in PALETTES.items()}, self.app.theme, "theme"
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

    def update_body(self) -> None:
        super().update_body()
        for choice in self.query(Choice):
            choice.pick(getattr(self.services.account.profile.settings, choice.id or ""))

    def on_choice_changed(self, event: Choice.Changed) -> None:
        self._change(**{event.id: event.value})

    @refusable
    async def _change(self, /, **changes: Any) -> None:
        account = self.services.account
        try:
            await account.set_settings(replace(account.profile.settings, **changes))
        finally:
            self.update_view()
