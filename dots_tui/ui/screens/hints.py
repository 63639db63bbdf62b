"""The hint in a game of Classic: asking for one, and what it says."""

import asyncio
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.reactive import var
from typing_extensions import override

from dots_tui.errors import Refused
from dots_tui.learn.advice import Advice, advise
from dots_tui.notation import line_name
from dots_tui.ui.screens.game import Part
from dots_tui.ui.screens.game_parts import how_to_move
from dots_tui.ui.text import Span, Text, rows_of
from dots_tui.ui.widgets.words import Words

HINT_ROWS = 5
"""Under an upright board."""
_ROWS_AROUND, _ROWS_OF_LEGEND = 14, 3
_LOOKING = "Looking for a good line..."


class Hints(Part, Words):
    """In the panel; or, where there is no room for one, as a notice. Until one is asked for, it says how to draw."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("i", "hint", "Hint"),
        Binding("p", "play_out", "Play out"),
        Binding("e", "lesson", "Lesson"),
    ]

    advice: var[Advice | None] = var(None, init=False, bindings=True)
    progress: var[Text] = var("", init=False)
    """While it looks for one."""
    chains = var(False, init=False)
    """Whether the chains' legend shares the panel."""

    def on_mount(self) -> None:
        self.watch(self.page.stage, "plan", self._update)

    def watch_state(self) -> None:
        self.advice = None
        self._update()

    def watch_progress(self) -> None:
        self._update()
        if not (self.beside or self.page.stage.upright):
            self.page.say(self.progress or self._wording())

    def _update(self) -> None:
        self.set_class(self.page.stage.upright, "below")
        how = how_to_move(self.keyless) if self.state.record.turn and self.beside and not self.chains else ""
        self.show(self.progress or self._wording() or how)

    watch_chains = watch_beside = watch_keyless = _update

    def _wording(self) -> Text:
        if (advice := self.advice) is None:
            return ""
        hint, stage = advice.hint, self.page.stage
        certainty: Span = ("Certain.", "$success") if hint.certain else ("A best guess.", "$accent")
        text: list[Span] = [
            (f"Hint: {line_name(self.state.game.board, hint.slot)}", "$success bold"),
            (f" {hint.reason}. ", "$foreground"),
            certainty,
            (f" {advice.outlook}", "$bright"),
        ]
        if not stage.beside and self.page.has_class("-short"):  # A third row would cover the board.
            reason = (". ", "") if advice.winner is None else text[1]  # An estimate takes more words.
            return [text[0], reason, (advice.outlook, "$bright")]
        in_full = [*text, (f" {advice.trap.warning}" if advice.trap else "", "$muted")]
        room = stage.plan.panel.height - _ROWS_AROUND - _ROWS_OF_LEGEND * self.chains
        return text if stage.beside and rows_of(in_full, stage.plan.panel.width) > room else in_full

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        only_if = {
            "hint": "hint" in self.state.actions | self.state.later
            or self.state.game.seats > 2,  # To say why not.
            "play_out": self.advice is not None,
            "lesson": bool(self.advice and self.advice.trap),
        }
        return only_if[action] and super().check_action(action, parameters)

    def action_hint(self) -> None:
        if "hint" in self.state.later:
            self.notify("Wait for your turn.")
        elif not self.progress:
            self.advice, self.progress = None, _LOOKING
            self.page.attempt(self._look, "hint")

    async def _look(self) -> None:
        counting = self.page.attempt(self._count_start, "engine start")
        try:
            self.advice = await advise(self.page.services, self.page.seat)
        except Refused as refusal:
            if refusal.code != "stale":  # The player has moved on, and no longer wants it.
                raise
        finally:
            counting.cancel()
            self.progress = ""

    async def _count_start(self) -> None:
        """A start that outlasts a moment is most likely the compiler's."""
        seconds = 0
        await asyncio.sleep(1)
        while self.page.services.backend.engine.starting:
            seconds += 1
            self.progress = [
                (f"Preparing the engine... {seconds} s\n", "$accent"),
                "Slow only the first time.",
            ]
            await asyncio.sleep(1)
        self.progress = _LOOKING

    def action_play_out(self) -> None:
        """On an analysis board, so the game stays as it is."""
        from dots_tui.ui.screens.learn.analysis import AnalysisScreen

        if self.advice:
            shown = len(self.state.game.lines)
            self.page.host.open(AnalysisScreen.of(self.state.record, shown, play_out=self.advice.hint.slot))

    def action_lesson(self) -> None:
        from dots_tui.ui.screens.learn.lessons import LessonScreen

        if self.advice and self.advice.trap:
            self.page.host.open(LessonScreen(self.advice.trap.lesson))
