"""The board. Its slots are child widgets; it draws the dots, the boxes and the coordinates itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.message import Message
from textual.reactive import reactive, var
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget
from typing_extensions import override

from dots_tui.games.records import GameRecord
from dots_tui.notation import line_name
from dots_tui.rules import Game
from dots_tui.solo.keyboard import initials
from dots_tui.ui.board import animation, cursor
from dots_tui.ui.board.animation import Frame
from dots_tui.ui.board.backdrop import Box, backdrop_line, box_row
from dots_tui.ui.board.geometry import Geometry
from dots_tui.ui.board.inks import TONES, Inks, inks_of
from dots_tui.ui.board.slot import Look, Slot
from dots_tui.ui.host import host_of
from dots_tui.ui.text import PLAYER_TONES, Span
from dots_tui.ui.widgets.kept_lines import Steady

LETTERS: tuple[str, ...] = ("R", "B")


def letters_of(record: GameRecord) -> tuple[str, ...]:
    return ("A", "P") if record.kind == "streak" else initials(record.names) if record.seats else LETTERS


@dataclass(frozen=True)
class Position:
    """All that a board shows."""

    game: Game
    letters: tuple[str, ...] = LETTERS
    playable: bool = False
    """Whether it has a cursor, and takes keys and taps."""
    hint: int | None = None
    pointer: int | None = None
    """A slot to single out on a board that is not playable."""
    labels: Mapping[int, Span] = field(default_factory=dict)
    """For empty slots: up to three characters, and their tone."""
    marks: Mapping[int, Span] = field(default_factory=dict)
    """For unowned boxes: a few characters, and their tone."""
    editing: bool = False
    """Whether the cursor also goes to lines that are drawn."""


class _SlotLayout(Layout):
    name = "slots"

    @override
    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> ArrangeResult:
        assert isinstance(parent, BoardView)
        geometry = parent.geometry
        return [
            WidgetPlacement(
                geometry.square(*geometry.board.slot_square(slot.slot)), NULL_OFFSET, NULL_SPACING, slot
            )
            for slot in parent.slots
            if slot.is_attached
        ]


class BoardView(Steady, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"board--{tone}" for tone in TONES}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "along(-1)"),
        Binding("right,l", "along(1)"),
        Binding("up,k", "up_or_down(-1)"),
        Binding("down,j", "up_or_down(1)"),
        Binding("tab,b", "next_box(1)"),
        Binding("shift+tab", "next_box(-1)"),
        Binding("enter,space", "choose"),
    ]

    cursor = var(0, init=False)
    hovered: var[int | None] = var(None, init=False)
    geometry: reactive[Geometry] = reactive(None, layout=True, init=False)  # type: ignore[arg-type]

    @dataclass
    class Chosen(Message):
        """A slot was entered or tapped."""

        slot: int

    def __init__(self, position: Position, geometry: Geometry) -> None:
        super().__init__()
        self.position = position
        self.slots: list[Slot] = []
        self.following = False
        """Whether the cursor went to its slot by itself, along a chain."""
        self._frames: list[Frame] = []
        self._timer: Timer | None = None
        self._inks: Inks | None = None
        self._painted: tuple[list[Box], object, object, object] = ([], None, None, None)
        self._column = 0
        """The column that the cursor keeps to as it goes up and down."""
        self.set_reactive(BoardView.geometry, geometry)
        self._start_cursor()

    @override
    def compose(self) -> ComposeResult:
        board = self.position.game.board
        self.slots = [
            Slot(slot, line_name(board, slot), board.is_horizontal(slot), self._look(slot))
            for slot in range(board.slot_count)
        ]
        yield from self.slots

    # What a screen calls.

    def show(self, position: Position, geometry: Geometry, animate: bool = False) -> None:
        before, game = self.position, position.game
        self.position = position
        self.geometry = geometry
        if game.board != before.game.board:
            self._frames, self.slots = [], []
            self._update_boxes()
            self._start_cursor()
            self.refresh(recompose=True)
        elif position != before:
            one_more = bool(game.lines) and (game.preset, game.lines[:-1]) == (
                before.game.preset,
                before.game.lines,
            )
            if game != before.game:
                self._frames, self.following = animation.drawing(game) if one_more and animate else [], False
                if one_more:
                    self._follow_chain()
            if not one_more or replace(before, game=game) != position:
                self._update_slots(*range(len(self.slots)))
            self._play_frames()

    def celebrate(self, winner: int) -> None:
        self._frames += animation.victory(self.position.game, winner)
        self._play_frames()

    def point_at(self, slot: int) -> None:
        self.cursor, self._column = slot, self.position.game.board.slot_square(slot)[0]

    def choose(self, slot: int) -> None:
        if self.position.playable:
            self.point_at(slot)
            if host_of(self).abilities.touch:
                self.hovered = None  # The finger has gone.
            self.post_message(self.Chosen(slot))

    # Keys.

    @property
    def has_cursor(self) -> bool:
        return self.position.playable

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.position.playable

    @property
    def _terrain(self) -> Game:
        game = self.position.game
        return Game.of(game.board) if self.position.editing else game

    def action_along(self, step: int) -> None:
        self.point_at(cursor.along(self._terrain, self.cursor, step))

    def action_up_or_down(self, step: int) -> None:
        self.cursor = cursor.up_or_down(self._terrain, self.cursor, step, self._column)

    def action_next_box(self, step: int) -> None:
        slot = cursor.next_box(self.position.game, self.cursor, step)
        if slot is None:
            self.notify("No box is on offer.")
        else:
            self.point_at(slot)

    def action_choose(self) -> None:
        self.choose(self.cursor)

    def _start_cursor(self) -> None:
        game = self.position.game
        slot = cursor.first_slot(game.board)
        slot = cursor.along(game, slot, 1) if game.is_drawn(slot) else slot
        self.set_reactive(BoardView.cursor, slot)
        self.set_reactive(BoardView.hovered, None)
        self._column = game.board.slot_square(slot)[0]

    def _follow_chain(self) -> None:
        game = self.position.game
        if game.lines[-1] == self.cursor and game.boxes_just_closed:
            slot = cursor.next_box(game, self.cursor, 1)
            if slot is not None:
                self.point_at(slot)
                self.following = True

    # The mouse. Slots take what is aimed well, and the board takes near misses.

    @property
    def aimed_at(self) -> bool:
        """Whether a finger on it hovers, and draws only as it lifts."""
        return host_of(self).abilities.touch and self.position.playable and self.geometry.fine

    def on_slot_pressed(self, message: Slot.Pressed) -> None:
        message.stop()
        self.choose(message.slot)

    def on_slot_pointed(self, message: Slot.Pointed) -> None:
        message.stop()
        self.hovered = message.slot

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if (slot := self.geometry.slot_near(event.x, event.y)) is not None:
            self.choose(slot)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        event.stop()
        self.hovered = self.geometry.slot_near(event.x, event.y)

    def on_leave(self, event: events.Leave) -> None:
        event.stop()
        if not self.region.contains_point(self.app.mouse_position) or not self.screen.is_active:
            self.hovered = None

    def on_enter(self, event: events.Enter) -> None:
        event.stop()

    # Drawing.

    @override
    def watch_has_focus(self, _has_focus: bool) -> None:
        """It looks the same either way, and Textual would style every slot again."""

    def watch_cursor(self, before: int, after: int) -> None:
        self.following = False
        self._update_slots(before, after)

    def watch_hovered(self, before: int | None, after: int | None) -> None:
        self._update_slots(*(slot for slot in (before, after) if slot is not None))
        if self.aimed_at:  # The finger hides much of the line.
            if after is None or self._terrain.is_drawn(after):
                self.app.call_later(self.app.clear_notifications)
            else:
                self.notify(f"Lift to draw {line_name(self.geometry.board, after)}")

    def _update_slots(self, *slots: int) -> None:
        for slot in slots if self.slots else ():
            self.slots[slot].look = self._look(slot)

    def _update_all(self) -> None:
        self._update_slots(*range(len(self.slots)))
        self._update_boxes()

    def _update_boxes(self) -> None:
        boxes = [self._box(box) for box in range(self.geometry.board.box_count)]
        before, self._painted = self._painted, (boxes, self.position.labels, self.position.pointer, self.inks)
        if before == self._painted:
            return
        if before[1:] != self._painted[1:] or len(before[0]) != len(boxes):
            self.refresh()
        else:
            changed = (box for box, look in enumerate(boxes) if look != before[0][box])
            self.refresh(*(self.geometry.square(*self.geometry.board.box_square(box)) for box in changed))

    def _play_frames(self) -> None:
        self._update_slots(*self.position.game.lines[-2:])
        self._update_boxes()
        if self._timer:
            self._timer.stop()
        self._timer = self.set_interval(animation.FRAME_SECONDS, self._next_frame) if self._frames else None

    def _next_frame(self) -> None:
        del self._frames[:1]
        self._play_frames()

    @property
    def animating(self) -> bool:
        return bool(self._frames)

    @property
    def _frame(self) -> Frame:
        return self._frames[0] if self._frames else Frame()

    def _look(self, slot: int) -> Look:
        position, game = self.position, self.position.game
        cursor_at = None if host_of(self).keyless else self.cursor
        under_cursor = slot == (cursor_at if position.playable else position.pointer)
        if game.preset and game.preset.drawn >> slot & 1:
            return Look(self.inks, cursor=under_cursor, preset=True)
        if game.is_drawn(slot):
            mover = game.movers[game.lines.index(slot)]
            return Look(self.inks, mover, slot == game.lines[-1], slot == self._frame.flash, under_cursor)
        hover = position.playable and slot == self.hovered
        return Look(
            self.inks, 0, False, False, under_cursor, hover, slot == position.hint, position.labels.get(slot)
        )

    def _box(self, box: int) -> Box:
        position, frame = self.position, self._frame
        if owner := position.game.owners[box]:
            ground = PLAYER_TONES[owner] + "-box" * (box not in frame.dim)
            return Box(ground, position.letters[owner - 1], f"{ground} bold", frame.sparkles.get(box, " "))
        words, tone = position.marks.get(box, ("", "page"))
        return Box(tone, words, f"{tone} bold")

    def _backdrop(self) -> list[Strip]:
        board, position = self.geometry.board, self.position
        boxes = [
            tuple(self._box(row * board.cols + col) for col in range(board.cols)) for row in range(board.rows)
        ]
        labels: list[list[tuple[int, Span, bool]]] = [[] for _ in boxes]
        for slot, label in position.labels.items():
            if not board.is_horizontal(slot):
                x, y = board.slot_square(slot)
                labels[y // 2].append((x, label, slot == position.pointer))
        rows = (box_row(self.geometry, y) for y in range(self.geometry.size.height))
        return [
            backdrop_line(
                self.inks, self.geometry, y, *(((), ()) if row is None else (boxes[row], tuple(labels[row])))
            )
            for y, row in enumerate(rows)
        ]

    @property
    def inks(self) -> Inks:
        if self._inks is None:
            host = host_of(self)
            styles = tuple(self.get_component_rich_style(f"board--{tone}") for tone in TONES)
            self._inks = inks_of(
                styles, host.ascii_only, host.abilities.shades, host.abilities.depth != "none"
            )
        return self._inks

    @override
    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._inks = None
        self.call_next(self._update_all)

    @override
    def draw_lines(self, crop: Region) -> list[Strip]:
        return [line.crop(crop.x, crop.right) for line in self._backdrop()[crop.y : crop.bottom]]

    @property
    @override
    def layout(self) -> Layout:
        return _SLOT_LAYOUT

    @override
    def get_content_width(self, container: Size, viewport: Size) -> int:
        return self.geometry.size.width

    @override
    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self.geometry.size.height


_SLOT_LAYOUT = _SlotLayout()
