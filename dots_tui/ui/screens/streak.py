"""Streak: matches in a row against an AI that sharpens."""

from collections.abc import Hashable
from dataclasses import replace
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.reactive import reactive
from typing_extensions import override

from dots_tui.engine.levels import STAGES, stage_of
from dots_tui.notation.words import counted
from dots_tui.solo.streak import Saved, StreakSeat
from dots_tui.ui.board.view import Position
from dots_tui.ui.cards.question import Prompt, Question
from dots_tui.ui.screens.stored_game import StoredGameScreen
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Span, Text
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.players import Plate
from dots_tui.ui.widgets.words import Heading, Words


class StreakPlate(Plate):
    figures = reactive((0, 0))
    """The streak, and the best that was saved."""

    def shown(self) -> Hashable:
        return self.figures

    @override
    def render(self) -> Content:
        streak, best = self.figures
        return self.plate(
            [[(" Wins in a row", "$bright bold")], [(f" Best saved: {best}", "$muted")], ""],
            streak,
            "$accent",
        )


class StreakScreen(StoredGameScreen):
    heading = "Streak"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space,s", "start"),
        Binding("enter,space", "show_result", "Result", key_display="Enter"),
        Binding("z", "start_over", "New: from zero"),
        Binding("n", "next_match", "New: next match"),
        Binding("n", "next_run", "New: try again"),
        Binding("s", "save", "Save score"),
    ]
    RESULT_BUTTONS = ("next_match", "next_run", "save", "review", "replay")

    seat: StreakSeat

    def __init__(self) -> None:
        super().__init__()
        self._saved: tuple[int, Saved] | None = None
        """The match after which the score was last saved here."""
        self._plate, self._match, self._stages = StreakPlate(), Heading(), Words(id="stages")

    async def sit(self) -> StreakSeat:
        return await self.services.streak()

    def offers(self, action: str) -> bool | None:
        won = self.state.can_save
        only_if = {
            "start": not self.state.record.started,
            "save": won,
            "next_match": won,
            "next_run": not won,
        }
        return only_if.get(action, True) and super().offers(action)

    # Actions.

    @refusable
    async def action_start(self) -> None:
        await self.seat.start()

    action_next_match = action_next_run = action_start

    def on_click(self, event: events.Click) -> None:
        if self.check_action("start", ()) and self.board.region.contains_point(event.screen_offset):
            self.action_start()

    @refusable
    async def action_start_over(self) -> None:
        if streak := self.state.record.streak:
            unsaved = " It is a personal best, and not saved." if self.state.unsaved_best else ""
            loss = f"You will lose your streak of {streak}.{unsaved}"
            self.app.push_screen(Question("Start over from zero?", loss, "Yes, start over", self.seat.reset))
        else:
            await self.seat.reset()

    def action_save(self) -> None:
        record = self.state.record

        async def save(name: str) -> None:
            self._saved = (record.id, await self.seat.save(name))

        text = f"Your name for the Hall of Fame, with a streak of {record.streak}:"
        self.app.push_screen(Prompt("Save score", text, "Save", save, self.services.account.profile.name))

    # What shows.

    def names(self) -> tuple[str, str]:
        return "A = AI", "P = You"

    def position(self) -> Position:
        position = super().position()
        middle = position.game.board.box_count // 2
        return (
            position if self.state.record.started else replace(position, marks={middle: ("Start", "cursor")})
        )

    def top_buttons(self) -> list[ActionButton]:
        return [ActionButton(self, "start_over", classes="-bare")]

    def status(self) -> Text:
        return (
            super().status()
            if self.state.record.started
            else [("Enter starts. The AI draws first.", "$muted")]
        )

    def score_text(self) -> list[Span]:
        return []

    def rows_above(self, beside: bool) -> int:
        return 1

    def compose_panel(self) -> ComposeResult:
        yield from (self._plate, self._match, self._stages, self.details)

    def update_panel(self) -> None:
        record = self.state.record
        now = stage_of(record.match)
        ai, you = (replace(one, letter=one.name.replace(" ", ""), name="") for one in self.players())
        self.players_row.players = (ai, you)
        self.players_row.middle = ((f"Streak {record.streak}", "$accent bold"), (f" · {now.name}", "$muted"))
        self._plate.figures = (record.streak, record.run.personal_best if record.run else 0)
        self._match.show(f"Match {record.match}")
        rows: list[Span] = []
        for stage in STAGES:
            habit = f"Last {stage.perfect_lines} lines perfect" if stage.perfect_lines else "Gives boxes away"
            rows += [
                ("● ", "$red") if stage is now else ("· ", "$dim"),
                (f"{stage.name:14}", "$bright bold" if stage is now else "$muted"),
                (f"from match {stage.first_match}\n", "$dim"),
                (f"  {habit}" + "\n" * (stage is not STAGES[-1]), "$muted" if stage is now else "$dim"),
            ]
        self._stages.show(rows)
        self.details.show(self.details_text())

    def result_text(self) -> Text:
        record = self.state.record
        if not self.state.can_save:
            ended = f"Your streak of {record.match - 1} is over. " if record.match > 1 else ""
            return [(f"{ended}Every match can be won.", "$muted")]
        text: list[Span] = [(f"{counted(record.streak, 'win')} in a row.", "$accent bold")]
        if self._saved and self._saved[0] == record.id:
            text.append((f"\nSaved. You are #{self._saved[1].rank} in the Hall of Fame.", "$success"))
        elif self.state.unsaved_best:
            text.append(("\nPersonal best, not saved.", ""))
        return text
