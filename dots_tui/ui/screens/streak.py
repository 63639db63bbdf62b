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
from dots_tui.games.state import SeatState
from dots_tui.notation.words import counted
from dots_tui.solo.streak import StreakSeat
from dots_tui.solo.wording import run_ended, streak_title, streak_to_share
from dots_tui.ui.board.view import Position
from dots_tui.ui.cards.question import Prompt, Question
from dots_tui.ui.screens.game import GameScreen, Part
from dots_tui.ui.screens.game_parts import Instructions, Result, TurnStatus, players_at
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Span, Text
from dots_tui.ui.widgets.players import Plate, PlayersRow
from dots_tui.ui.widgets.stage import Stage
from dots_tui.ui.widgets.words import Heading, Words


class StreakRow(Part, PlayersRow):
    def watch_state(self, state: SeatState) -> None:
        ai, you = (replace(one, letter=one.name.rpartition(" ")[2], name="") for one in players_at(state))
        self.players, stage = (ai, you), stage_of(state.record.match)
        self.middle = ((streak_title(state.record), "$accent bold"), (f" · {stage.name}", "$muted"))


class StreakPlate(Part, Plate):
    figures = reactive((0, 0, False))
    """The streak, the best that was saved, and whether the streak has ended."""

    def watch_state(self, state: SeatState) -> None:
        record, lost = state.record, state.record.lost_streak
        self.figures = (lost or record.streak, record.run.personal_best if record.run else 0, bool(lost))

    def shown(self) -> Hashable:
        return self.figures

    @override
    def render(self) -> Content:
        streak, best, ended = self.figures
        title = " Streak ended" if ended else " Wins in a row"
        rows: list[Text] = [[(title, "$bright bold")], [(f" Best saved: {best}", "$muted")], ""]
        return self.plate(rows, streak, "$accent")


class MatchHeading(Part, Heading):
    def watch_state(self, state: SeatState) -> None:
        self.show(f"Match {state.record.match}")


class Ladder(Part, Words):
    """The AI's stages, with the one that it has reached."""

    def watch_state(self, state: SeatState) -> None:
        reached, rows = stage_of(state.record.match), list[Span]()
        for stage in STAGES:
            habit = f"Last {stage.perfect_lines} lines perfect" if stage.perfect_lines else "Gives boxes away"
            rows += [
                ("● ", "$red") if stage is reached else ("· ", "$dim"),
                (f"{stage.name:14}", "$bright bold" if stage is reached else "$muted"),
                (f"from match {stage.first_match}\n", "$dim"),
                (f"  {habit}" + "\n" * (stage is not STAGES[-1]), "$muted" if stage is reached else "$dim"),
            ]
        self.show(rows)


class StreakScreen(GameScreen):
    TITLE = "Streak"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space,s", "start", "Start", key_display="Enter"),
        Binding("z", "start_over", "New: from zero"),
        Binding("n", "next_match", "New: next match"),
        Binding("n", "next_run", "New: try again"),
        Binding("s", "save", "Save score"),
    ]

    seat: StreakSeat

    def __init__(self) -> None:
        super().__init__()
        self._ranks: dict[int, int] = {}
        """In the Hall of Fame, by the match after which the score was saved here."""

    async def load(self) -> None:
        self.take_seat(await self.services.streak())

    @override
    def compose(self) -> ComposeResult:
        self._result = Result(self, "next_match next_run save review share", "replay")
        self._status = TurnStatus(self, score=False)
        self.stage = Stage(
            self,
            self.position(),
            *(
                StreakPlate(self, classes="below" * self.touch),
                MatchHeading(self),
                Ladder(self),
                Instructions(self, id="details"),
            ),
            buttons=self.buttons("show_result" + " start" * self.touch),
            above=StreakRow(self),
            status=self._status,
            rows_below=4 * self.touch,
        )
        yield from (TopBar(self, *self.buttons("start_over", classes="-bare")), self.stage, self._result)

    def on_mount(self) -> None:
        self.observe(self._show_words, "state", "keyless")

    def _show_words(self) -> None:
        started, how = self.state.record.started, "Tap to start." if self.keyless else "Enter starts."
        self._status.instead = "" if started else [(f"{how} The AI draws first.", "$muted")]
        self._result.text = self._result_text()
        saved = run.saved_streak if (run := self.state.record.run) else 0
        self._result.line = streak_to_share(saved, self.services.way_to("streak")) if saved else ""

    def _result_text(self) -> Text:
        record = self.state.record
        if "save" not in self.state.actions:
            return [(run_ended(record), ""), (" Every match can be won.", "$muted")]
        text: list[Span] = [(f"{counted(record.streak, 'win')} in a row.", "$accent bold")]
        if rank := self._ranks.get(record.id):
            text.append((f"\nSaved. You are #{rank} in the Hall of Fame.", "$success"))
        elif self.state.unsaved_best:
            text.append(("\nPersonal best, not saved.", ""))
        return text

    def position(self) -> Position:
        start = {self.state.game.board.box_count // 2: ("Start", "cursor")}
        return replace(super().position(), marks={} if self.state.record.started else start)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        may_start, won = "start" in self.state.actions, "save" in self.state.actions
        only_if = {
            "start": may_start and not self.decided,
            "next_match": may_start and won,
            "next_run": may_start and self.decided and not won,
            "save": won,
        }
        return only_if.get(action, True) and super().check_action(action, parameters)

    def action_start(self) -> None:
        self.attempt(self.seat.start)

    action_next_match = action_next_run = action_start

    async def on_click(self, event: events.Click) -> None:
        if self.stage.board.region.contains_point(event.screen_offset):
            await self.run_action("start")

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
            self._ranks[record.id] = (await self.seat.save(name)).rank
            self._show_words()

        text = f"Your name for the Hall of Fame, with a streak of {record.streak}:"
        name = self.services.account.offered_name or self.profile.name
        self.app.push_screen(Prompt("Save score", text, "Save", save, name))
