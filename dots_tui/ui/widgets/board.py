"""The board. Slots are its child widgets; it paints the dots, the boxes and the coordinates itself."""

from collections.abc import Mapping

from textual.app import ComposeResult
from textual.geometry import Offset, Region

from dots_tui.notation import line_name
from dots_tui.rules import Board, Game
from dots_tui.ui.paint.canvas import Canvas
from dots_tui.ui.paint.text import Span
from dots_tui.ui.paint.theme import PLAYER_TONES
from dots_tui.ui.widgets.geometry import Geometry, middle_of
from dots_tui.ui.widgets.placed import Placed
from dots_tui.ui.widgets.slot import Look, Slot
from dots_tui.ui.widgets.tile import paint_tile


class BoardView(Placed, inherit_css=False):
    """Set its attributes; the page's next redraw shows them."""

    def __init__(self) -> None:
        super().__init__()
        self.game: Game | None = None
        self.letters = ("R", "B")
        self.read_only = False
        """Hides the cursor. The page then passes it no keys and no taps."""
        self.hint: int | None = None
        self.labels: Mapping[int, Span] = {}
        """For empty slots: up to three characters, and their tone."""
        self.marks: Mapping[int, Span] = {}
        """For unowned boxes: up to three characters, and their tone."""
        self.cursor = 0
        self.geometry: Geometry | None = None
        self._column = 1
        """The column that the cursor keeps to as it goes up and down."""
        self._board: Board | None = None
        self._slots: list[Slot] = []
        self._picture: Canvas | None = None
        self._marked: object = None
        self._boxes: list[object] = []
        self._shown: object = None

    def compose(self) -> ComposeResult:
        return iter(self._slots)

    def point_at(self, slot: int) -> None:
        assert self.game
        self._set_out(self.game.board)
        self.cursor, self._column = slot, self.game.board.slot_square(slot)[0]

    def step(self, across: int, down: int) -> None:
        """Along a row of slots, or to the next row: rows of horizontal and of vertical slots alternate."""
        assert self.game
        board = self.game.board
        x, y = board.slot_square(self.cursor)
        y = (y + down) % (2 * board.rows + 1)
        columns = range(1 - y % 2, 2 * board.cols + 1, 2)
        if across:
            x = self._column = columns[(columns.index(x) + across) % len(columns)]
        else:
            x = min(columns, key=lambda column: abs(column - self._column))
        slot = board.slot_at(x, y)
        assert slot is not None
        self.cursor = slot

    def slot_near(self, point: Offset) -> int | None:
        if self.geometry is None or not self.place.grow((0, 0, 1, 0)).contains_point(point):
            return None
        return self.geometry.slot_near(*(point - self.place.offset))

    def paint(self, canvas: Canvas, geometry: Geometry, x: int, y: int) -> None:
        assert self.game
        self._set_out(self.game.board)
        place = Region(x, y, *geometry.size)
        if (place, geometry) != (self.place, self.geometry):
            self.place = place
            self.refresh(layout=True, repaint=False)
        # Labels overhang their slots, so a picture that has any is never patched.
        marked = (
            geometry,
            canvas.theme,
            dict(self.labels),
            self.labels and (self.game, self.cursor, self.read_only, self.hint, dict(self.marks)),
        )
        if self._picture is None or marked != self._marked:
            self.geometry, self._marked = geometry, marked
            self._picture = self._blank_picture(Canvas(*geometry.size, canvas.theme), geometry)
        shown = (self.game, self.letters, dict(self.marks))
        if shown != self._shown:
            self._shown = shown
            self._paint_boxes(self._picture, geometry, self.game)
        self._paint_slots(self._picture, self.game)
        canvas.paste(self._picture, x, y)

    def _set_out(self, board: Board) -> None:
        if board != self._board:
            self._board = board
            self._slots = [Slot(line_name(board, s), board.is_horizontal(s)) for s in range(board.slot_count)]
            self.point_at(board.box_sides[board.rows // 2 * board.cols + board.cols // 2][0])
            if self.is_running:
                self.refresh(recompose=True)

    def _blank_picture(self, picture: Canvas, geometry: Geometry) -> Canvas:
        board = geometry.board
        self._boxes, self._shown = [(0, "", None)] * board.box_count, None
        for index, slot in enumerate(self._slots):
            slot.place, slot.look = geometry.square(*board.slot_square(index)), None
        for x in range(2 * board.cols + 1):
            picture.put(middle_of(geometry.square(x, 0))[0], 0, chr(ord("a") + x), "dim")
        for y in range(2 * board.rows + 1):
            picture.put(0, middle_of(geometry.square(0, y))[1], f"{y + 1:2}", "dim")
            for x in range(0, 2 * board.cols + 1, 2) if y % 2 == 0 else ():
                picture.put(*geometry.square(x, y).offset, "●")
        return picture

    def _paint_boxes(self, picture: Canvas, geometry: Geometry, game: Game) -> None:
        for box, owner in enumerate(game.owners):
            letter, mark = (self.letters[owner - 1], None) if owner else ("", self.marks.get(box))
            if self._boxes[box] == (owner, letter, mark):
                continue
            self._boxes[box] = (owner, letter, mark)
            region = geometry.square(*game.board.box_square(box))
            if owner:
                paint_tile(picture, region, f"{PLAYER_TONES[owner]}_fill", (letter, "on_fill bold"))
            elif mark:
                paint_tile(picture, region, f"{mark[1]}_tint", mark)
            else:
                picture.fill(region, "page")

    def _paint_slots(self, picture: Canvas, game: Game) -> None:
        movers = dict(zip(game.lines, game.movers, strict=True))
        newest = game.lines[-1] if game.lines else None
        cursor = None if self.read_only else self.cursor
        for index, slot in enumerate(self._slots):
            mover = movers.get(index, 0)
            label = None if mover else self.labels.get(index)
            look = (mover, index == newest, index == cursor, index == self.hint and not mover, label)
            if look != slot.look:
                slot.paint(picture, Look(*look))
