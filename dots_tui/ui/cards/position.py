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
from dots_tui.online.terms import Terms
from dots_tui.rules import Start
from dots_tui.services import Services
from dots_tui.ui.cards.code import CodeCard
from dots_tui.ui.cards.question import Form, Prompt
from dots_tui.ui.cards.setup import LEVEL_NAMES, StartChoice
from dots_tui.ui.cards.terms import ClockChoice
from dots_tui.ui.terminal.reader import MAX_PASTE
from dots_tui.ui.text import COLOURS
from dots_tui.ui.widgets.buttons import ActionButton, FlatButton
from dots_tui.ui.widgets.form import Choice, Field
from dots_tui.ui.widgets.words import Words

_MOST_TYPED = 8192


def whole(paste: events.Paste) -> str:
    """A game that was cut short could still be read, as a different game."""
    if len(paste.text) >= MAX_PASTE:
        raise Refused("file-too-large", f"A paste must be under {MAX_PASTE:,} characters.")
    return paste.text


class ShareCard(CodeCard):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("l", "copy_link", "Link")]

    def __init__(self, services: Services, start: Start) -> None:
        word, command = start_name(start), services.command("board", screen=True)
        how, site = "Paste it on any analysis board, or give it to:", services.web_url
        super().__init__("This position", word, how, site and f"{site}/board/{word}", command)

    def buttons(self) -> list[FlatButton]:
        return [*super().buttons(), ActionButton(self, "copy_link", focusable=True)]

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self._link.text) if action == "copy_link" else super().check_action(action, parameters)

    def action_copy_link(self) -> None:
        self._link.copy()


class _TypedOnly(Field):
    PASSES_PASTES = True


class ImportCard(Prompt):
    def __init__(self, take: Callable[[str], Awaitable[object]]) -> None:
        text = "Paste a game, a position or a link. Or type one, like 5x5/swedish or 3x3 b1 c2."
        super().__init__("Import", text, "Open", take)
        self._field = _TypedOnly()
        self._field.max_length = _MOST_TYPED  # A phone's keyboard may paste as if it typed.

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self.attempt(partial(self._take_paste, event))

    async def _take_paste(self, paste: events.Paste) -> None:
        await self._take(whole(paste))
        self.close()


class LevelCard(Form):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("p", "agree")]
    KEYS = ("", "p")

    def __init__(self, side: int, play: Callable[[str], Awaitable[object]]) -> None:
        super().__init__("Play from here", f"You are {COLOURS[side]}. Nothing is saved.", "Play")
        self._play = play

    def compose_body(self) -> ComposeResult:
        yield Words(self.text)
        yield Choice("Against", LEVEL_NAMES, LEVELS[-1], "level")

    async def submit(self) -> object:
        return await self._play(self.chosen("level"))


class FriendCard(Form):
    def __init__(self, start: Start, go: Callable[[Destination], Awaitable[object]]) -> None:
        text = "A room that starts from this position. The game is unrated."
        super().__init__("Play a friend", text, "Make the room")
        self._start, self._go = start, go

    def compose_body(self) -> ComposeResult:
        yield Words(self.text)
        yield ClockChoice(None, days="Or days", note="")

    async def submit(self) -> object:
        terms = Terms(self._start, self.query_one(ClockChoice).clock)
        return await self._go(Destination("room", room=new_code(2), terms=str(terms)))


class SizeCard(Form):
    def __init__(self, start: Start, take: Callable[[Start], object]) -> None:
        super().__init__("A new board", "", "Use it")
        self._choice, self._take = StartChoice(Start(start.board)), take

    def compose_body(self) -> ComposeResult:
        yield self._choice

    async def submit(self) -> None:
        self._take(self._choice.start)
