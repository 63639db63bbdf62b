"""The cards on which a player picks the size and clock of a game with a person."""

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.reactive import var
from textual.widget import Widget
from textual.widgets import Input
from typing_extensions import override

from dots_tui.accounts.account import Account
from dots_tui.games.clocks import TimeControl, parse_clock
from dots_tui.online.records import Opponent
from dots_tui.online.terms import Terms
from dots_tui.online.wording import quick_play_stakes
from dots_tui.ui.cards.question import Form
from dots_tui.ui.cards.setup import StartChoice
from dots_tui.ui.text import Span
from dots_tui.ui.widgets.form import Choice, Field
from dots_tui.ui.widgets.rows import Picked, Row, Rows
from dots_tui.ui.widgets.words import Words

CLOCKS = {parse_clock(name): name for name in ("none", "1+1", "3+2", "5+3", "10+5")}
_DAYS = {parse_clock(f"{days}d"): str(days) for days in (1, 2, 3, 5, 7, 14)}
USUAL_TERMS, _USUAL_DAYS = Terms(clock=parse_clock("5+3")), parse_clock("3d")
_WHEREABOUTS = {"here": "$success", "playing": "$muted", "away": "$dim"}


class ClockChoice(Widget, inherit_css=False):
    """A clock, or the days of a correspondence game: two rows with one choice between them."""

    clock: var[TimeControl | None] = var(None)

    def __init__(
        self,
        clock: TimeControl | None,
        days: str = "Days a turn",
        note: str = "Minutes, plus seconds a turn.",
    ) -> None:
        super().__init__()
        self._days, self._note = days, note
        self.set_reactive(ClockChoice.clock, clock)

    @override
    def compose(self) -> ComposeResult:
        yield Choice("Clock", CLOCKS, self.clock, "clock")
        yield Words(self._note, classes="note")
        yield Choice(self._days, _DAYS, self.clock, "days")

    def watch_clock(self) -> None:
        for choice in self.query(Choice):
            choice.value = self.clock

    def on_choice_changed(self, event: Choice.Changed) -> None:
        self.clock = event.value


def _terms_on(card: Form) -> Terms:
    return Terms(card.query_one(StartChoice).start, card.query_one(ClockChoice).clock)


def stakes_of(terms: Terms, account: Account) -> Span:
    rated, sentence = quick_play_stakes(terms, account.profile, account.in_browser)
    return sentence, "$success" if rated else "$muted"


class QuickPlayCard(Form):
    """For terms other than the usual ones."""

    def __init__(self, seek: Callable[[Terms], Awaitable[object]], terms: Terms = USUAL_TERMS) -> None:
        super().__init__("Quick play", "", "Find an opponent")
        self._seek, self._terms = seek, terms

    def compose_body(self) -> ComposeResult:
        yield StartChoice(self._terms.start, rims=False)
        yield ClockChoice(self._terms.clock)
        yield Words([stakes_of(self._terms, self.services.account)], id="stakes", classes="note apart")

    def on_choice_changed(self) -> None:
        self.query_one("#stakes", Words).show([stakes_of(_terms_on(self), self.services.account)])

    async def submit(self) -> object:
        return await self._seek(_terms_on(self))


class TermsCard(Form):
    """It also takes a row of text: a room's code, or a player's name."""

    TAKES_TEXT, TYPING_FIRST = True, False
    WITH_RIMS: ClassVar[bool] = True

    def __init__(
        self,
        heading: str,
        verb: str,
        question: str,
        value: str,
        send: Callable[[Terms, str], Awaitable[object]],
    ) -> None:
        super().__init__(heading, question, verb)
        self._field, self._send = Field(value), send

    def compose_body(self) -> ComposeResult:
        yield StartChoice(USUAL_TERMS.start, self.WITH_RIMS)
        yield ClockChoice(USUAL_TERMS.clock)
        yield Words(self.text, classes="apart")
        yield self._field

    async def on_key(self, event: events.Key) -> None:
        """Typing goes to the field, even after a tap on a choice."""
        if event.is_printable and event.character not in (None, " ") and not self._field.has_focus:
            event.prevent_default().stop()
            self.set_focus(self._field)
            self._field.post_message(events.Key(event.key, event.character))

    async def submit(self) -> object:
        return await self._send(_terms_on(self), self._field.value)


class OpponentCard(TermsCard):
    """Whom to challenge, from a list or by name."""

    WITH_RIMS = False

    opponents: var[Sequence[Opponent]] = var((), always_update=True)

    def __init__(self, name: str, send: Callable[[Terms, str], Awaitable[object]]) -> None:
        super().__init__("Challenge", "Send the challenge", "Pick a player, or type a name:", name, send)

    def compose_body(self) -> ComposeResult:
        yield from super().compose_body()
        yield Rows()

    def on_mount(self) -> None:
        self.watch(self, "opponents", self._list, init=False)
        self.attempt(self._read, "opponents")

    async def _read(self) -> None:
        self.opponents = await self.services.need_online().opponents()

    def _list(self) -> None:
        typed = self._field.value.strip().casefold()
        rows = [
            Row(one.name, [(one.whereabouts, _WHEREABOUTS[one.whereabouts])], one)
            for one in self.opponents
            if typed in one.name.casefold()
        ]
        self.query_one(Rows).show(rows or [Row([("" if typed else "Nobody else is here.", "$dim")])])

    def on_input_changed(self, _: Input.Changed) -> None:
        self._list()

    def on_picked(self, event: Picked) -> None:
        self._field.value = event.key.name
        if event.key.whereabouts != "here" and not _terms_on(self).correspondence:
            self.query_one(ClockChoice).clock = _USUAL_DAYS
        self.query_one(".agree").focus()
