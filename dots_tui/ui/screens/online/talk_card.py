"""The card for talk. Under a narrow board, which has no panel, it also holds what the panel would."""

from dataclasses import replace
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Button, Input
from typing_extensions import override

from dots_tui.online.seats import TableSeat
from dots_tui.online.talk import PHRASES
from dots_tui.online.wording import rating_text
from dots_tui.ui.cards.card import Card
from dots_tui.ui.screens.game import GameScreen
from dots_tui.ui.screens.online import live_words
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Span, Text, player_style, shortened
from dots_tui.ui.widgets.buttons import ButtonRow, FlatButton
from dots_tui.ui.widgets.field import Field
from dots_tui.ui.widgets.line_list import LinesSoFar
from dots_tui.ui.widgets.talk_log import TalkLog, spoken
from dots_tui.ui.widgets.words import Words


class TalkCard(Card):
    AUTO_FOCUS = "Field, .first"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("u", "takeback", "Takeback"),
        Binding("m", "mute", "Mute"),
        Binding("m", "unmute", "Unmute"),
        Binding("t", "back"),
    ]
    BUTTONS = ("takeback", "mute", "unmute")
    TAKES_TEXT = True

    def __init__(self, page: GameScreen, seat: TableSeat) -> None:
        super().__init__(
            "At the table" if seat.chat == "off" else "Talk" if seat.state.sides else "Spectators"
        )
        self._page, self._seat = page, seat
        self._facts, self._lines = Words(classes="centred muted"), LinesSoFar(seat.state.game)
        self._log, self._field = TalkLog(), Field()
        self._field.placeholder = "Say something"
        numbered = seat.chat == "phrases"  # Otherwise digits are for the field.
        self._phrases = {
            FlatButton(phrase, str(key) * numbered, classes="-bare"): phrase
            for key, phrase in enumerate(PHRASES, 1)
        }
        next(iter(self._phrases)).set_class(numbered, "first")
        self.update_view()

    @property
    def typing(self) -> bool:
        return bool(self._field.value)

    @property
    def dims(self) -> bool:
        return super().dims and not self._page.beside

    @property
    def has_field(self) -> bool:
        return self._seat.chat == "free"

    def compose_body(self) -> ComposeResult:
        yield self._facts
        yield self._lines
        if self._seat.chat != "off":
            yield self._log
            yield ButtonRow(*self._phrases, id="phrases")
        if self._seat.chat == "free":
            yield self._field

    def update_view(self) -> None:
        page, state = self._page, self._seat.state
        self.set_class(page.beside, "-beside")
        styles, panel = self._frame.styles, page.plan.panel
        styles.width = panel.width + 2 if page.beside else None
        styles.offset = (panel.x - 1, panel.bottom + 1 - page.app.size.height) if page.beside else (0, 0)
        self._facts.show(self._facts_text())
        self._lines.game = state.game
        self._log.remarks = tuple(spoken(remark, state.record) for remark in self._seat.company.remarks)
        if self.is_mounted:
            self.refresh_bindings()

    def _facts_text(self) -> Text:
        state, watching = self._seat.state, self._seat.company.watching
        first, second = map(self._player, (1, 2))
        return [
            first,
            " · ",
            second,
            "\n",
            *live_words.terms(state),
            f"\n{watching} watching" * bool(watching),
        ]

    def _player(self, side: int) -> Span:
        name, rating = self._page.names()[side - 1], rating_text(self._seat.state.record, side)
        return f"{shortened(name, 15 - len(rating))} {rating}".strip(), f"{player_style(side)} bold"

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "takeback":
            return not self._page.beside and self._page.offers(action)
        if action in ("mute", "unmute"):
            hears = self._page.services.account.profile.settings.talk
            return self._seat.chat != "off" and hears == (action == "mute")
        return True

    async def on_key(self, event: events.Key) -> None:
        for button, phrase in self._phrases.items():
            if event.key == button.key:
                event.prevent_default()
                self._say(phrase)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        assert isinstance(event.button, FlatButton)
        self._say(self._phrases[event.button])

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.value.strip():
            self._say(event.value)
        else:
            self.close()

    @refusable
    async def _say(self, text: str) -> None:
        await self._seat.say(text)
        self.close()

    async def action_takeback(self) -> None:
        self.close()
        await self._page.run_action("takeback")

    @refusable
    async def action_mute(self) -> None:
        account = self.services.account
        settings = account.profile.settings
        await account.set_settings(replace(settings, talk=not settings.talk))
        self.update_view()

    action_unmute = action_mute
