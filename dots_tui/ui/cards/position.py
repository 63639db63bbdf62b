"""The cards that bring a position to the analysis board, or take it somewhere else."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from typing_extensions import override

from dots_tui.accounts.codes import new_code
from dots_tui.destination import Destination
from dots_tui.engine import LEVELS
from dots_tui.errors import Refused
from dots_tui.notation import start_name
from dots_tui.notation.positions import MAX_LENGTH
from dots_tui.online.terms import Terms
from dots_tui.rules import Start
from dots_tui.services import Services
from dots_tui.ui.cards.code import CodeCard
from dots_tui.ui.cards.question import Form, Prompt
from dots_tui.ui.cards.terms import CLOCKS, DAYS
from dots_tui.ui.terminal.reader import MAX_PASTE
from dots_tui.ui.text import COLOURS
from dots_tui.ui.widgets.buttons import ActionButton, FlatButton
from dots_tui.ui.widgets.choice import Choice
from dots_tui.ui.widgets.field import Field


def whole(paste: events.Paste) -> str:
    """A game that was cut short could still be read, as a different game."""
    if len(paste.text) >= MAX_PASTE:
        raise Refused("file-too-large", f"A paste must be under {MAX_PASTE:,} characters.")
    return paste.text


class ShareCard(CodeCard):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("l", "copy_link", "Link")]

    def __init__(self, services: Services, start: Start) -> None:
        word, online = start_name(start), services.online
        command = f"ssh -t {online.ssh_address}" if online else "dots"
        how, site = "Paste it on any analysis board, or give it to:", services.web_url
        super().__init__("This position", word, how, site and f"{site}/board/{word}", f"{command} board")

    def buttons(self) -> list[FlatButton]:
        return [*super().buttons(), ActionButton(self, "copy_link", focusable=True)]

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self._link.text) if action == "copy_link" else super().check_action(action, parameters)

    def action_copy_link(self) -> None:
        self._link.copy()


class _TypedOnly(Field):
    def on_paste(self, event: events.Paste) -> None:
        """A paste may have many rows, so it goes on to the card."""
        event.prevent_default()


class ImportCard(Prompt):
    def __init__(self, take: Callable[[str], Awaitable[object]]) -> None:
        text = "Paste a game, a position or a link. Or type one, like 5x5/swedish or 3x3 b1 c2."
        super().__init__("Import", text, "Open", take)
        self._field = _TypedOnly()
        self._field.max_length = MAX_LENGTH

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self.attempt(partial(self._take_paste, event))

    async def _take_paste(self, paste: events.Paste) -> None:
        await self._take(whole(paste))
        self.close()


class LevelCard(Form):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("p", "agree")]

    def __init__(self, side: int, play: Callable[[str], Awaitable[object]]) -> None:
        super().__init__("Play from here", f"You are {COLOURS[side]}. Nothing is saved.", "Play")
        self._level, self._play = LEVELS[-1], play

    def compose_body(self) -> ComposeResult:
        yield from super().compose_body()
        yield Choice("Against", {level: level.capitalize() for level in LEVELS}, self._level, "level")

    def buttons(self) -> list[FlatButton]:
        return [FlatButton("Cancel"), FlatButton(self.verb, "p", classes="agree")]

    def on_choice_changed(self, event: Choice.Changed) -> None:
        self._level = event.value

    async def submit(self) -> object:
        return await self._play(self._level)


class FriendCard(Form):
    def __init__(self, start: Start, go: Callable[[Destination], Awaitable[object]]) -> None:
        text = "A room that starts from this position. The game is unrated."
        super().__init__("Play a friend", text, "Make the room")
        self._terms, self._go = Terms(start), go

    def compose_body(self) -> ComposeResult:
        yield from super().compose_body()
        yield Choice("Clock", CLOCKS, None, "clock")
        yield Choice("Or days", DAYS, None, "days")

    def on_choice_changed(self, event: Choice.Changed) -> None:
        self._terms = Terms(self._terms.start, event.value)
        for choice in self.query(Choice):
            choice.pick(event.value)

    async def submit(self) -> object:
        return await self._go(Destination("room", room=new_code(2), terms=str(self._terms)))
