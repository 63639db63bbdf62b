"""The card that tells how a game ended. It keeps clear of the board."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.geometry import Region
from textual.message import Message
from typing_extensions import override

from dots_tui.ui.cards.card import Card
from dots_tui.ui.surface import Surface
from dots_tui.ui.text import Text, width_of
from dots_tui.ui.widgets.buttons import ActionButton, FlatButton
from dots_tui.ui.widgets.copyable import COPY, CopyRow
from dots_tui.ui.widgets.players import FinalScore, Players
from dots_tui.ui.widgets.words import Words

_FLASHES, _FLASH_SECONDS = 6, 0.15


@dataclass(frozen=True)
class Result:
    heading: str
    mood: str
    """A class of the card: `won`, `lost`, `level`, `side-1` or `side-2`."""
    players: Players
    text: Text
    beside: Region | None
    """The panel whose place it takes. Without one it stands under the board."""
    link: str = ""
    """To the game's own page."""


class ResultCard(Card):
    """Its buttons are actions of the game's screen, whose keys work with the card closed too."""

    AUTO_FOCUS = ".first-shown"
    BINDINGS: ClassVar[list[BindingType]] = [COPY]
    PASSES = "TopBar > ActionButton"
    """The card hides every other button."""

    @dataclass
    class Resized(Message):
        """Sent to the game's screen."""

        rows: int

    def __init__(self, game: Surface[Any], actions: Sequence[str], result: Result) -> None:
        super().__init__(result.heading)
        self._game, self._result = game, result
        self._score, self._words = FinalScore(), Words(classes="centred")
        self._link = CopyRow(result.link, "link", COPY.key)
        self._wide_link = CopyRow(result.link, id="wide-link")
        """Along the window's bottom, where the card is too narrow for it."""
        self._buttons = [
            ActionButton(game, action, focusable=True, classes=f"does-{action}") for action in actions
        ]
        # Textual would give the focus to the first button even if it is hidden.
        next(button for button in self._buttons if button.display).add_class("first-shown")
        self._backing, self._flashes = Container(id="backing"), 0
        self.add_class(f"-{result.mood}")
        self.show(result)

    @property
    def decided(self) -> bool:
        return True

    @override
    def compose(self) -> ComposeResult:
        with self._backing:
            yield from super().compose()
        yield self._wide_link

    def compose_body(self) -> ComposeResult:
        yield self._score
        yield self._words
        if self._result.link:
            yield self._link

    def buttons(self) -> list[FlatButton]:
        return [*self._buttons]

    def show(self, result: Result) -> None:
        self._score.players, backing, beside = result.players, self._backing, result.beside
        self._words.show(result.text)
        self.set_class(result.beside is not None, "-beside")
        backing.styles.width = beside.width + 2 if beside else None
        backing.styles.offset = (beside.x - 1 if beside else 0, 0)
        self._place_link(beside)
        if self.is_mounted and not (self.focused and self.focused.display):
            self.set_focus(next(button for button in self._buttons if button.display))

    def _place_link(self, beside: Region | None) -> None:
        link, window = self._link, self._game.app.size.width
        in_card = link.fits((beside.width if beside else window) - 2)
        self._wide_link.display = wide = bool(beside) and not in_card and link.fits(window)
        link.display = not wide
        link.set_class(in_card or bool(beside), "centred")
        self._frame.styles.min_width = width_of(link.text) + 2 if in_card else None

    def action_copy(self) -> None:
        if self._result.link:
            (self._wide_link if self._wide_link.display else self._link).copy()

    def celebrate(self) -> None:
        """For a new best."""
        self._flashes = _FLASHES

    def on_mount(self) -> None:
        self.screen_layout_refresh_signal.subscribe(self, self._tell_height)
        self._flash()

    def on_screen_suspend(self) -> None:
        self._wide_link.visible = False  # The next card might cover a part of it.

    def on_screen_resume(self) -> None:
        self._wide_link.visible = True

    def _flash(self) -> None:
        self._frame.set_class(self._flashes % 2 == 1, "-flash")
        if self._flashes:
            self._flashes -= 1
            self.set_timer(_FLASH_SECONDS, self._flash)

    def _tell_height(self, _: object) -> None:
        if not self.has_class("-beside"):
            self._game.post_message(self.Resized(self._frame.outer_size.height))

    async def on_key(self, event: events.Key) -> None:
        for button in self._buttons:
            if button.key == event.key and button.display:
                event.prevent_default().stop()
                button.press()
