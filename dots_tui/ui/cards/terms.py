"""The cards on which a player picks the size and clock of a game with a person."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult

from dots_tui.games.clocks import TimeControl, parse_clock
from dots_tui.online.terms import Terms
from dots_tui.online.wording import quick_play_stakes
from dots_tui.ui.cards.question import Form
from dots_tui.ui.cards.setup import SizeChoice, StartChoice
from dots_tui.ui.widgets.choice import Choice
from dots_tui.ui.widgets.field import Field
from dots_tui.ui.widgets.words import Words

CLOCKS = {parse_clock(name): name for name in ("none", "1+1", "3+2", "5+3", "10+5")}
DAYS = {parse_clock(f"{days}d"): str(days) for days in (1, 2, 3, 5, 7, 14)}
USUAL_TERMS = Terms(clock=parse_clock("5+3"))


class TermsCard(Form):
    BY_DAYS: ClassVar[bool] = False
    """Whether it offers correspondence."""
    WITH_RIMS: ClassVar[bool] = False

    def __init__(self, heading: str, verb: str, text: str = "") -> None:
        super().__init__(heading, text, verb)
        self._size_choice = (
            StartChoice(USUAL_TERMS.start) if self.WITH_RIMS else SizeChoice(USUAL_TERMS.board)
        )
        self._clock = USUAL_TERMS.clock

    @property
    def terms(self) -> Terms:
        return Terms(self._size_choice.start, self._clock)

    def compose_body(self) -> ComposeResult:
        yield self._size_choice
        yield Choice("Clock", CLOCKS, self._clock, "clock")
        yield Words("Minutes, plus seconds a turn.", classes="note")
        if self.BY_DAYS:
            yield Choice("Days a turn", DAYS, self._clock, "days")

    def on_choice_changed(self, event: Choice.Changed) -> None:
        if event.id in ("clock", "days"):
            self._pick_clock(event.value)
        self.terms_changed()

    def _pick_clock(self, clock: TimeControl | None) -> None:
        self._clock = clock
        for choice in self.query("#clock, #days").results(Choice):
            choice.pick(clock)

    def terms_changed(self) -> None:
        pass


class NamedTermsCard(TermsCard):
    """It also takes a row of text: a room's code, or a player's name."""

    TAKES_TEXT = BY_DAYS = True

    def __init__(
        self,
        heading: str,
        verb: str,
        question: str,
        value: str,
        send: Callable[[Terms, str], Awaitable[object]],
    ) -> None:
        super().__init__(heading, verb, question)
        self._field, self._send = Field(value), send

    def compose_body(self) -> ComposeResult:
        yield from super().compose_body()
        yield Words(self.text, classes="apart")
        yield self._field

    async def on_key(self, event: events.Key) -> None:
        """Typing goes to the field, even after a tap on a choice."""
        if event.is_printable and event.character not in (None, " ") and not self._field.has_focus:
            event.prevent_default().stop()
            self.set_focus(self._field)
            self._field.post_message(events.Key(event.key, event.character))

    async def submit(self) -> object:
        return await self._send(self.terms, self._field.value)


class RoomCard(NamedTermsCard):
    WITH_RIMS = True


class QuickPlayCard(TermsCard):
    BY_DAYS = True

    def __init__(self, seek: Callable[[Terms], Awaitable[object]]) -> None:
        super().__init__("Quick play", "Find an opponent")
        self._seek, self._stakes = seek, Words(classes="note apart")

    def compose_body(self) -> ComposeResult:
        yield from super().compose_body()
        yield self._stakes
        self.terms_changed()

    def terms_changed(self) -> None:
        account = self.services.account
        rated, sentence = quick_play_stakes(self.terms, account.profile, account.in_browser)
        self._stakes.show([(sentence, "$success" if rated else "$muted")])

    async def submit(self) -> object:
        return await self._seek(self.terms)
