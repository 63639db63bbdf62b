"""A mistake's two endings as small boards, with their chains marked, who has control, and the sum."""

from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import Center, Container, VerticalGroup
from textual.geometry import Size
from textual.widget import Widget
from typing_extensions import override

from dots_tui.learn.control import QUAD
from dots_tui.learn.endings import Ending, Endings
from dots_tui.learn.wording import Names
from dots_tui.notation import line_name
from dots_tui.rules import Board
from dots_tui.ui.board.geometry import TOP, Geometry
from dots_tui.ui.board.view import BoardView, Position
from dots_tui.ui.text import Span, Text, packed, player_style, rows_of
from dots_tui.ui.widgets.words import Words

_PITCHES = ((12, 6), (8, 4), (6, 3), (4, 2), (3, 2))
_ROWS_AROUND, _LEAST_COLUMN, _GAP = 3, 19, 2
POINTED = "$on-cursor on $cursor bold"
"""As the slot that a board points at."""


def marks_of(ending: Ending, width: int = 3) -> dict[int, Span]:
    """Each has at most `width` cells."""
    marks = dict.fromkeys(ending.tangled, ("+", "teal"))
    for chain in ending.chains:
        marks |= dict.fromkeys(chain.boxes, (str(len(chain.boxes)), "violet"))
    for loop in ending.loops:
        mark = f"({len(loop.boxes)})"
        marks |= dict.fromkeys(loop.boxes, (mark if len(mark) <= width else "()", "gold"))
    return marks


def legend_of(*endings: Ending, width: int = 3) -> list[Text]:
    """One sample of each kind of mark that shows."""
    samples = {tone: mark for ending in endings for mark, tone in marks_of(ending, width).values()}
    loops = {len(loop.boxes) for ending in endings for loop in ending.loops}
    kinds = (
        ("violet", "$violet", "chain"),
        ("gold", "$accent", "loop or quad" if QUAD in loops else "loop"),
        ("teal", "$teal", "tangle"),
    )
    return [
        [(samples[tone], f"{style} bold"), (f" {kind}", "$muted")]
        for tone, style, kind in kinds
        if tone in samples
    ]


def _dots(geometry: Geometry) -> Size:
    """Without the coordinates, which there is no room for."""
    return geometry.size - (sum(geometry.margins), TOP)


class _EndingBoard(VerticalGroup):
    """It builds its board only once it shows."""

    def __init__(self) -> None:
        self._heading, self._frame, self._caption = Words(), Container(classes="frame"), Words()
        self._board: BoardView | None = None
        super().__init__(self._heading, Center(self._frame), self._caption)

    def show(self, ending: Ending, names: Names, letters: tuple[str, ...], geometry: Geometry) -> None:
        game, slot = ending.game, ending.play[0]
        # The line in question stands out, and not the last one drawn.
        at = len(ending.positions[0].lines)
        lines, movers = ((*each[:at], *each[at + 1 :], each[at]) for each in (game.lines, game.movers))
        marks = marks_of(ending, min(3, geometry.across - 1))
        position = Position(replace(game, lines=lines, movers=movers), letters, pointer=slot, marks=marks)
        if self._board is None:
            self._board = BoardView(position, geometry)
            self._board.can_focus = False
            self._frame.mount(self._board)
        self._board.show(position, geometry)
        self._board.styles.offset = -geometry.margins[0], -TOP
        self._board.styles.width, self._board.styles.height = geometry.size
        self._frame.styles.width, self._frame.styles.height = _dots(geometry)
        self._heading.show([("After ", "$bright bold"), (f" {line_name(game.board, slot)} ", POINTED)])
        side = ending.control
        control: Text = (
            ["Control: ", (names[side - 1], f"{player_style(side)} bold")] if side else ["Game over"]
        )
        red, blue = (
            (
                f"{letters[one - 1]} {ending.won(one)}+{ending.share(one)}={ending.score[one - 1]}",
                player_style(one),
            )
            for one in (1, 2)
        )
        self._caption.show([*control, "\n", red, " ", blue])


class EndingBoards(Widget, inherit_css=False):
    """Side by side, or one above the other where even the smallest would not fit."""

    def __init__(self) -> None:
        super().__init__()
        self._boards, self._legend = (_EndingBoard(), _EndingBoard()), Words(classes="legend")

    @override
    def compose(self) -> ComposeResult:
        yield from (Container(*self._boards, classes="pair"), self._legend)

    def show(self, endings: Endings, names: Names, letters: tuple[str, ...], room: Size) -> int:
        """Returns how many rows it takes, which is more than `room` has if the smallest boards do not fit."""
        sums: Text = [("boxes won+to come=final", "$muted")]
        legend_rows = rows_of(packed([*legend_of(*endings), sums], room.width), room.width)
        geometry, abreast = _fitting(endings.drawn.game.board, room - (0, _ROWS_AROUND + legend_rows))
        self.set_class(not abreast, "-stacked")
        for view, ending in zip(self._boards, endings, strict=True):
            view.show(ending, names, letters, geometry)
        legend = legend_of(*endings, width=min(3, geometry.across - 1))
        self._legend.show(packed([*legend, sums], room.width))
        return (_dots(geometry).height + _ROWS_AROUND) * (2 - abreast) + legend_rows


def _fitting(board: Board, room: Size) -> tuple[Geometry, bool]:
    """And whether two fit side by side."""
    geometries = (Geometry(board, *pitch) for pitch in _PITCHES)
    abreast = [one for one in geometries if 2 * max(_dots(one).width + _GAP, _LEAST_COLUMN) <= room.width]
    low = (one for one in abreast if _dots(one).height <= room.height or one.down == _PITCHES[-1][1])
    return next(low, Geometry.smallest(board)), bool(abreast)
