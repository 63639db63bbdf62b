"""Streak: matches in a row against an AI that sharpens."""

from textual.geometry import Offset, Region

from dots_tui.notation.words import counted
from dots_tui.play.games.streak import Saved, StreakSeat
from dots_tui.ui.paint.canvas import Action, Canvas
from dots_tui.ui.paint.digits import number_width, paint_number
from dots_tui.ui.paint.text import Span, Text
from dots_tui.ui.screens.game import GameScreen
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.card import Prompt, Question
from dots_tui.ui.widgets.column import Column
from dots_tui.ui.widgets.tile import paint_slab, paint_tile

STAGES = {
    1: ("Careless", "Gives boxes away"),
    3: ("Sharp", "Last 12 lines perfect"),
    6: ("Ruthless", "Last 16 lines perfect"),
}
"""By the match at which each begins."""


def stage_of(match: int) -> int:
    return max(first for first in STAGES if first <= match)


class StreakScreen(GameScreen, inherit_css=False):
    heading = "Streak"
    seat: StreakSeat

    def __init__(self) -> None:
        super().__init__()
        self._saved: tuple[int, Saved] | None = None
        """The match after which the score was last saved here."""

    async def sit(self) -> StreakSeat:
        return await self.services.streak()

    def top_buttons(self) -> list[Button]:
        return [Button("New", "z", self._start_over)] if self.ready else []

    def action_for(self, key: str) -> Action | None:
        return (
            self.seat.start
            if not self.state.record.started and key in ("enter", " ", "s")
            else super().action_for(key)
        )

    def action_at(self, point: Offset) -> Action | None:
        if not self.state.record.started and self.board.place.contains_point(point):
            return self.seat.start
        return super().action_at(point)

    async def _start_over(self) -> None:
        if streak := self.state.record.streak:
            unsaved = " It is a personal best, and not saved." if self.state.unsaved_best else ""
            loss = f"You will lose your streak of {streak}.{unsaved}"
            self.show(Question("Start over from zero?", loss, "Yes, start over", self.seat.reset))
        else:
            await self.seat.reset()

    # Painting.

    def paint(self, canvas: Canvas, area: Region) -> None:
        super().paint(canvas, area)
        if not self.state.record.started and self.board.geometry:
            box = self.board.geometry.square(3, 3).translate(self.board.place.offset)
            paint_tile(
                canvas,
                box.grow((0, 3, 0, 3)) if box.width < 7 else box,
                "cursor",
                ("Start", "on_cursor bold"),
            )

    def names(self) -> tuple[str, str]:
        return "AI", "You"

    def status(self) -> Text:
        if not self.state.record.started:
            return [("Enter starts. The AI draws first.", "muted")]
        return [self.turn_text()]

    def rows_above(self) -> int:
        return 1

    def paint_above(self, canvas: Canvas, region: Region) -> None:
        record = self.state.record
        ai, you = record.game.score
        canvas.put(region.x, region.y, f" AI {ai} ", "on_fill bold", "red_fill")
        canvas.put(region.right - 7, region.y, f" You {you} ", "on_fill bold", "blue_fill")
        middle: Text = [
            (f"Streak {record.streak}", "gold bold"),
            (" · ", "dim"),
            STAGES[stage_of(record.match)][0],
        ]
        canvas.text(region.x, region.y, middle, "muted", region.width - 1, "center")

    def paint_panel(self, canvas: Canvas, region: Region) -> None:
        record, column = self.state.record, Column(canvas, region.x, region.y - 1, region.width)
        x, y, width, _ = column.take(5)
        paint_slab(canvas, Region(x, y, width, 4), "panel")
        paint_number(canvas, x + width - 2 - number_width(record.streak), y + 1, record.streak, "gold")
        canvas.put(x + 2, y + 1, "Wins in a row", "bright bold")
        canvas.put(x + 2, y + 2, f"Best saved: {record.run.personal_best if record.run else 0}", "muted")
        column.heading(f"Match {record.match}")
        for first, (name, habit) in STAGES.items():
            now = first == stage_of(record.match)
            column.gap(region.height > 15)
            y = column.take(2).y
            canvas.text(
                x,
                y,
                [("● " if now else "· ", "red" if now else "dim"), (name, "bright bold" if now else "muted")],
            )
            canvas.text(x, y, f"from match {first}", "dim", width, "right")
            canvas.put(x + 2, y + 1, habit, "muted" if now else "dim")

    # The result.

    def result_text(self) -> Text:
        record = self.state.record
        if not self.state.can_save:
            ended = f"Your streak of {record.match - 1} is over. " if record.match > 1 else ""
            return [(f"{ended}Every match can be won.", "muted")]
        text: list[Span] = [(f"{counted(record.streak, 'win')} in a row.", "gold bold")]
        if self._saved and self._saved[0] == record.id:
            text.append((f"\nSaved. You are #{self._saved[1].rank} in the Hall of Fame.", "good"))
        elif self.state.unsaved_best:
            text.append(("\nPersonal best, not saved.", "text"))
        return text

    def result_buttons(self) -> list[Button]:
        save = [Button("Save score", "s", self._ask_name)] if self.state.can_save else []
        return [Button("New", "n", self.seat.start), *save, *self.study_buttons()]

    def _ask_name(self) -> None:
        record = self.state.record

        async def save(name: str) -> None:
            self._saved = (record.id, await self.seat.save(name))

        text = f"Your name for the Hall of Fame, with a streak of {record.streak}:"
        self.show(Prompt("Save score", text, "Save", save, self.services.account.profile.name))
