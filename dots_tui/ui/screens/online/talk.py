"""The table of a live game: its terms, and what is said there, in the panel and on a card to join in."""

from collections.abc import Hashable
from dataclasses import replace
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.reactive import reactive, var
from textual.widgets import Button, Input
from typing_extensions import override

from dots_tui.games.records import GameRecord
from dots_tui.games.state import SeatState
from dots_tui.online.seats import TableSeat
from dots_tui.online.talk import PHRASES, Company, Remark
from dots_tui.online.terms import Terms
from dots_tui.online.wording import describe_terms, series_text, stakes
from dots_tui.ui.cards.card import Card
from dots_tui.ui.cards.conduct import ConductCard, WhomCard
from dots_tui.ui.screens.game import GameScreen, Part
from dots_tui.ui.screens.game_parts import players_at
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import COLOURS, Span, content, player_style, shortened
from dots_tui.ui.widgets.buttons import ButtonRow, FlatButton
from dots_tui.ui.widgets.form import Field
from dots_tui.ui.widgets.kept_lines import KeepsLines
from dots_tui.ui.widgets.line_list import LinesSoFar
from dots_tui.ui.widgets.words import Words

Spoken = tuple[Span, Span]
_NAME_WIDTH, _ON_RESULT_CELLS = 12, 50


def terms(state: SeatState) -> list[Span]:
    """What the game is played for. The series goes by colour, since a name may be long."""
    if state.record.live is None:
        return []
    words = f"{describe_terms(Terms.of(state.record))} · {stakes(state.record, state.you)}"
    return [(words, ""), ("\n" * bool(state.series) + series_text(state, COLOURS[1:]), "$muted")]


def spoken(remark: Remark, record: GameRecord) -> Spoken:
    """A player's name has their colour, and a spectator's has brackets."""
    name, ids, words = shortened(remark.name, _NAME_WIDTH), record.player_ids, (remark.text, "$foreground")
    if remark.by_spectator or remark.player_id not in ids:
        return (f"({name}) ", "$muted"), words
    return (f"{name}: ", f"{player_style(ids.index(remark.player_id) + 1)} bold"), words


class TalkLog(KeepsLines):
    """The newest is at the bottom. If that alone is too long, its beginning shows."""

    remarks: reactive[tuple[Spoken, ...]] = reactive(())

    def shown(self) -> Hashable:
        return self.remarks

    @override
    def render(self) -> Content:
        (width, height), rows = self.size, list[Content]()
        for remark in reversed(self.remarks):
            wrapped = content(remark).wrap(max(2, width))
            if rows and len(rows) + len(wrapped) > height:
                break
            rows[:0] = wrapped
        if 0 < height < len(rows):
            rows[height - 1 :] = [(rows[height - 1].rstrip() + " …").truncate(width, ellipsis=True)]
        return Content("\n").join([Content()] * (height - len(rows)) + rows)


class Talk(Part, TalkLog):
    """Where there is no panel, a new remark is a notice."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("t", "talk", "Talk"), Binding("t", "table", "More")]

    company = var(Company(), init=False)
    parting_words: var[list[Span]] = var(list, init=False)
    """The latest remark since the game ended, for the result card."""

    def __init__(self, page: GameScreen) -> None:
        super().__init__(page, classes="-hidden")
        self._seat = page.seat if isinstance(page.seat, TableSeat) else None
        self._card: TalkCard | None = None
        self._heard_up_to = self._seat.last_remark_id if self._seat else 0
        self._said_in_play = 0
        """The id of the last remark before the game ended."""

    @property
    def _open_card(self) -> "TalkCard | None":
        return self._card if self._card in self.app.screen_stack else None

    def watch_state(self, before: SeatState, state: SeatState) -> None:
        if state.record.over and not before.record.over and (card := self._open_card) and not card.typing:
            card.close()
        if state.record.player_ids != before.record.player_ids:
            self.watch_company(self.company)

    def watch_company(self, company: Company) -> None:
        record, last_id = self.state.record, company.remarks[-1].id if company.remarks else 0
        self.remarks = tuple(spoken(remark, record) for remark in company.remarks)
        self.set_class(not self.remarks, "-hidden")
        if not record.over:
            self._said_in_play = last_id
        if last_id > self._said_in_play:
            name, (text, style) = self.remarks[-1]
            self.parting_words = [name, (shortened(text, _ON_RESULT_CELLS), style)]
        else:
            self.parting_words = []
        on_a_card = self._open_card or (record.over and not self.page.is_active)
        if last_id > self._heard_up_to and not (self.beside or on_a_card):
            self.page.say(self.remarks[-1])
        self._heard_up_to = max(self._heard_up_to, last_id)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        talk = "talk" in self.state.actions
        possible = talk if action == "talk" else self._seat is not None and not talk
        return possible and super().check_action(action, parameters)

    def action_talk(self) -> None:
        if card := self._open_card:
            card.close()
        elif self._seat:
            self._card = TalkCard(self, self._seat)
            self.app.push_screen(self._card)

    action_table = action_talk


class TalkCard(Card):
    """Under a narrow board, which has no panel, it also holds what the panel would."""

    AUTO_FOCUS = "Field, .first"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("u", "takeback", "Takeback"),
        Binding("m", "mute", "Mute"),
        Binding("m", "unmute", "Unmute"),
        Binding("b", "conduct", "Block or report"),
        Binding("t", "back"),
    ]
    BUTTONS = ("takeback", "mute", "unmute", "conduct")
    TAKES_TEXT, TYPING_FIRST = True, False

    def __init__(self, talk: Talk, seat: TableSeat) -> None:
        heading = "Talk" if seat.state.sides else "Spectators"
        super().__init__("At the table" if seat.chat == "off" else heading)
        self._talk, self._seat = talk, seat
        self._stage, self._takeback = talk.page.stage, talk.page.owner_of("takeback")
        self._facts, self._lines = Words(classes="centred muted"), LinesSoFar(talk.state.game)
        self._log, self._field = TalkLog(), Field(prose=True)
        self._field.placeholder = "Say something"
        numbered = seat.chat == "phrases"  # Otherwise digits are for the field.
        self._phrases = {
            FlatButton(phrase, str(key) * numbered, classes="-bare"): phrase
            for key, phrase in enumerate(PHRASES, 1)
        }
        next(iter(self._phrases)).set_class(numbered, "first")
        self._place()

    @property
    def typing(self) -> bool:
        return bool(self._field.value)

    @property
    def dims(self) -> bool:
        return super().dims and not self._stage.beside

    @property
    def has_field(self) -> bool:
        return self._seat.chat == "free"

    def compose_body(self) -> ComposeResult:
        yield from (self._facts, self._lines)
        if self._seat.chat != "off":
            yield from (self._log, ButtonRow(*self._phrases, id="phrases"))
        if self.has_field:
            yield self._field

    def on_mount(self) -> None:
        self.watch(self._stage, "plan", self._place)
        self.watch(self._talk, "state", self._show_table)
        self.watch(self._talk, "company", self._show_table, init=False)

    def _place(self) -> None:
        beside, panel, styles = self._stage.beside, self._stage.plan.panel, self._frame.styles
        self.set_class(beside, "-beside")
        styles.width = panel.width + 2 if beside else None
        styles.offset = (
            (panel.x - 1, min(0, panel.bottom + 1 - self._stage.page.window.height)) if beside else (0, 0)
        )
        self.refresh_bindings()

    def _show_table(self) -> None:
        state, watching = self._talk.state, self._talk.company.watching
        names = [
            f"{shortened(one.name, 15 - len(one.rating))} {one.rating}".strip() for one in players_at(state)
        ]
        first, second = (names[0], "$red bold"), (names[1], "$blue bold")
        self._facts.show(
            [first, " · ", second, "\n", *terms(state), f"\n{watching} watching" * bool(watching)]
        )
        self._lines.game, self._log.remarks = state.game, self._talk.remarks
        self.refresh_bindings()

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "takeback":
            return not self._stage.beside and self._takeback.check_action(action, parameters)
        if action in ("mute", "unmute"):
            hears = self._talk.page.services.account.profile.settings.talk
            return self._seat.chat != "off" and hears == (action == "mute")
        return action != "conduct" or bool(self._others)

    @property
    def _others(self) -> dict[int, str]:
        """The players, and whoever has been heard."""
        record, remarks = self._talk.state.record, self._talk.company.remarks
        met = [
            *zip(record.player_ids, record.names, strict=True),
            *((one.player_id, one.name) for one in remarks),
        ]
        return {one: name for one, name in met if one and one != self._seat.listener_id}

    def action_conduct(self) -> None:
        others = self._others
        self.close()
        self.app.push_screen(WhomCard(others) if len(others) > 1 else ConductCard(*others.popitem()))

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
        await self._takeback.run_action("takeback")

    @refusable
    async def action_mute(self) -> None:
        account = self.services.account
        settings = account.profile.settings
        await account.set_settings(replace(settings, talk=not settings.talk))
        self.refresh_bindings()

    action_unmute = action_mute
