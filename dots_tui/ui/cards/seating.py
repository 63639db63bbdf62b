"""Choosing who sits at one keyboard."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.widget import Widget
from textual.widgets import Button
from typing_extensions import override

from dots_tui.games.records import SEAT_LEVELS, seat_names
from dots_tui.notation.positions import COLOURS
from dots_tui.rules import MAX_SEATS
from dots_tui.solo.evening import Regulars
from dots_tui.solo.keyboard import checked, parse_seat
from dots_tui.ui.cards.question import Prompt
from dots_tui.ui.text import content, shortened
from dots_tui.ui.widgets.buttons import ButtonRow, FlatButton
from dots_tui.ui.widgets.form import Choice, Labelled
from dots_tui.ui.widgets.words import Words

_NAME_WIDTH, _LAST_TIME_WIDTH = 14, 32


class SeatsChoice(Widget, inherit_css=False):
    """A button for each seat, of as many as its `count` says. A seat that is given no name goes by its colour."""

    def __init__(self, seats: tuple[str, ...], regulars: Regulars) -> None:
        super().__init__()
        self._regulars, self._seats = regulars, [*seats, *COLOURS[len(seats) :]]
        counts = {count: str(count) for count in range(2, MAX_SEATS + 1)}
        self.count = Choice("Seats", counts, len(seats) or 2, "seats")
        self._buttons = [FlatButton("", classes=f"-seat-{seat}") for seat in range(1, MAX_SEATS + 1)]
        last_time = f"Last time: {', '.join(seat_names(regulars.last_time))}"
        self._last_time = FlatButton(shortened(last_time, _LAST_TIME_WIDTH))
        self.last_opened: Button | None = None
        self._note = Words(classes="note")
        self._update()

    @property
    def seats(self) -> tuple[str, ...]:
        """As a `Setup` has them, or a refusal."""
        return () if self._taken == COLOURS[:2] else checked(self._taken)

    @property
    def _taken(self) -> tuple[str, ...]:
        return tuple(self._seats[: self.count.value])

    @override
    def compose(self) -> ComposeResult:
        yield Labelled("Players", ButtonRow(*self._buttons, self._last_time))
        yield self._note

    def _update(self) -> None:
        count = self.count.value
        for seat, (button, name) in enumerate(
            zip(self._buttons, seat_names(tuple(self._seats)), strict=True)
        ):
            button.label, button.display = content(shortened(name, _NAME_WIDTH)), seat < count
            button.refresh(layout=True)
        self._last_time.display = bool(self._regulars.last_time) and self._taken == COLOURS[:2]
        self._note.show("Hint and review are for two." if count > 2 else "Pick a player to name them.")

    def show_error(self, message: str) -> None:
        self._note.show([(message, "$error")])
        self.scroll_visible(animate=False)

    def on_mount(self) -> None:
        self.watch(self.count, "value", self._update, init=False)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        event.stop()
        if event.button is self._last_time:
            seats = self._regulars.last_time
            self._seats[: len(seats)], self.count.value = seats, len(seats)
            self.screen.set_focus(self.screen.query_one(".agree"))
            self._update()
        else:
            self.last_opened = event.button
            seat = next(seat for seat, button in enumerate(self._buttons) if button is event.button)
            free = [name for name in self._regulars.names if name not in self._taken]
            self.app.push_screen(SeatingCard(seat, self._seats[seat], free, partial(self._seat, seat)))

    def _seat(self, seat: int, who: str) -> None:
        self._seats[seat] = who
        self._update()


class SeatingCard(Prompt):
    """One press seats a name on offer or a level. Any other name is typed."""

    def __init__(self, seat: int, now: str, names: Sequence[str], take: Callable[[str], object]) -> None:
        colour = COLOURS[seat]

        async def take_typed(typed: str) -> None:
            take(parse_seat(typed.strip() or colour))

        value = "" if now in (colour, *SEAT_LEVELS) else now
        super().__init__(f"Who plays {colour}?", "Type a name, or pick one.", "OK", take_typed, value)
        self._choose = take
        self._people = {FlatButton(name): name for name in names}
        self._levels = {FlatButton(level.capitalize()): level for level in SEAT_LEVELS}

    def compose_body(self) -> ComposeResult:
        yield from super().compose_body()
        if self._people:
            yield ButtonRow(*self._people, classes="apart")
        yield Labelled("Computer", ButtonRow(*self._levels))

    def on_button_pressed(self, event: Button.Pressed) -> None:
        for button, who in (self._people | self._levels).items():
            if button is event.button:
                event.prevent_default()
                self._choose(who)
                self.close()
