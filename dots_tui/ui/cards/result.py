"""The card that tells how a game ended. It takes the panel's place, and so keeps clear of the board."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Container
from typing_extensions import override

from dots_tui.ui.cards.card import Card
from dots_tui.ui.surface import ROOMY
from dots_tui.ui.text import Span, player_style, width_of
from dots_tui.ui.widgets.buttons import ActionButton, FlatButton
from dots_tui.ui.widgets.copyable import CopyRow
from dots_tui.ui.widgets.players import FinalScore, Players
from dots_tui.ui.widgets.stage import Stage
from dots_tui.ui.widgets.words import Words

_FLASHES, _FLASH_SECONDS = 6, 0.15


class ResultCard(Card):
    """Its buttons are actions of the game's page, whose keys work with the card closed too."""

    AUTO_FOCUS = ""  # Textual would give the focus to the first button even if it is hidden.
    PASSES = "TopBar > ActionButton"
    """The card hides every other button."""

    def __init__(
        self,
        stage: Stage,
        heading: str,
        mood: str,
        buttons: Sequence[FlatButton],
        link: str,
        keyed: Sequence[ActionButton],
    ) -> None:
        """`mood` is `won`, `lost`, `level`, or `side-1` to `side-4`. `link` is to the game's own page, if it has one.

        The `keyed` buttons do not show, but their keys work.
        """
        super().__init__(heading)
        self._score, self.words = FinalScore(), Words(classes="centred")
        self._stage, self.page_buttons, self._keyed = stage, buttons, keyed
        self._link = CopyRow(link)
        self._wide_link = CopyRow(link, id="wide-link")
        """Along the window's bottom, where the card is too narrow for it."""
        self._backing, self._flashes = Container(id="backing"), 0
        self.add_class(f"-{mood}")
        self.set_class(stage.page.services.account.local, "-local")
        self._place()

    @property
    def decided(self) -> bool:
        return True

    @override
    def compose(self) -> ComposeResult:
        with self._backing:
            yield from super().compose()
        yield self._wide_link

    def compose_body(self) -> ComposeResult:
        yield from (self._score, self.words, self._link)

    def on_mount(self) -> None:
        self.watch(self._stage, "plan", self._place)
        self.screen_layout_refresh_signal.subscribe(self, self._take_rows)
        self._stage.page.bindings_updated_signal.subscribe(self, self._keep_focus)
        self._keep_focus()
        self._flash()

    def _place(self) -> None:
        beside, panel, window = self._stage.beside, self._stage.plan.panel, self._stage.page.window.width
        self.set_class(beside, "-beside")
        self._backing.styles.width = panel.width + 2 if beside else None
        self._backing.styles.offset = (panel.x - 1 if beside else 0, 0)
        self._place_score()
        link, touch = self._link, self._stage.page.touch
        in_card = not touch and link.fits(panel.width - 2)
        self._wide_link.display = wide = beside and not in_card and not touch and link.fits(window)
        link.display = (
            bool(link.text) and not (wide or touch) and link.fits(panel.width - 2 if beside else window - 4)
        )
        link.set_class(in_card or beside, "centred")
        self._frame.styles.min_width = width_of(link.text) + 2 if in_card else None

    def show_score(self, players: Players) -> None:
        """Three or four are ranked in its words instead."""
        self._score.players = players if len(players) == 2 else None
        self.set_class(len(players) > 2, "-many")
        self._place_score()

    def _place_score(self) -> None:
        """In big figures where there is room, and otherwise after the heading."""
        page = self._stage.page
        big = page.window.height >= ROOMY if page.touch else self._stage.beside
        self._score.display = big and self._score.players is not None
        figures: list[str | Span] = []
        for player in () if big else self._score.players or ():
            figures += [("–", "$muted") if figures else "  ", (str(player.boxes), player_style(player.side))]
        self._frame.show_heading([self.heading, *figures])

    @override
    def _passed(self) -> list[ActionButton]:
        return [*super()._passed(), *self._keyed]

    def _take_rows(self, _: object) -> None:
        if not (self._stage.beside or self.closing):
            self._stage.covered_rows = self._frame.outer_size.height

    def _keep_focus(self, _: object = None) -> None:
        if not (self.focused and self.focused.display):
            self.set_focus(next((button for button in self.page_buttons if button.display), None))

    def show_link(self, link: str) -> None:
        if link != self._link.text:
            self._link.show(link)
            self._wide_link.show(link)
            self._place()

    def share(self, link: str) -> None:
        self.show_link(link)
        (self._wide_link if self._wide_link.display else self._link).copy()

    def celebrate(self) -> None:
        """For a new best."""
        self._flashes = _FLASHES

    def _flash(self) -> None:
        self._frame.set_class(self._flashes % 2 == 1, "-flash")
        if self._flashes:
            self._flashes -= 1
            self.set_timer(_FLASH_SECONDS, self._flash)

    def on_screen_suspend(self) -> None:
        self._wide_link.visible = False  # The next card might cover a part of it.

    def on_screen_resume(self) -> None:
        self._wide_link.visible = True
