"""A picture of the game that is highlighted in a list, for windows with room to spare."""

from textual.app import ComposeResult
from textual.containers import Center
from textual.geometry import Size
from textual.widget import Widget
from typing_extensions import override

from dots_tui.games.records import GameRecord
from dots_tui.learn import wording
from dots_tui.ui.board.geometry import Geometry
from dots_tui.ui.board.view import BoardView, Position, letters_of
from dots_tui.ui.text import Text, badge
from dots_tui.ui.widgets.seats import ranking
from dots_tui.ui.widgets.words import Heading, Words


class Preview(Widget, inherit_css=False):
    """It builds its board only once it shows."""

    def __init__(self) -> None:
        super().__init__()
        self._subject: tuple[str, Position, Text] | None = None
        self._board: BoardView | None = None
        self._title, self._caption = Heading(), Words(classes="centred")

    @override
    def compose(self) -> ComposeResult:
        yield self._title
        yield Center()
        yield self._caption

    @property
    def room(self) -> Size:
        """For the board."""
        return Size(56, 26)

    def show(self, title: str, position: Position, caption: Text = "") -> None:
        self._subject = title, position, caption
        self._update()

    def show_game(self, record: GameRecord | None) -> None:
        if record is None:
            self.clear()
            return
        letters = letters_of(record)
        red, blue = (badge(f"{letters[i]} {record.game.score[i]}", i + 1) for i in (0, 1))
        score = (
            ranking(record, self.room.width)
            if record.game.seats > 2
            else [red, (" {}   {} ".format(*record.names), ""), blue]
        )
        outcome = wording.result(record) if record.over else "In progress"
        caption: Text = [*score, (f"\n\n{outcome}", "$muted")]
        self.show(wording.occasion(record), Position(record.game, letters), caption)

    def clear(self) -> None:
        self._subject = None
        self._update()

    def on_resize(self) -> None:
        self._update()

    def _update(self) -> None:
        self.visible = self._subject is not None
        if not (self._subject and self.size):
            return
        title, position, caption = self._subject
        geometry = Geometry.fitting(position.game.board, self.room) or Geometry.smallest(position.game.board)
        self._title.show(title)
        self._caption.show(caption)
        if self._board:
            self._board.show(position, geometry)
        else:
            self._board = BoardView(position, geometry)
            self._board.can_focus = False
            self.query_one(Center).mount(self._board)
