"""Another try at the positions in which the player went wrong."""

from dataclasses import replace
from typing import ClassVar

from textual.binding import Binding, BindingType
from typing_extensions import override

from dots_tui.learn import mistakes, wording
from dots_tui.learn.mistakes import Mistake, SecondChance
from dots_tui.notation import line_name
from dots_tui.notation.words import day
from dots_tui.ui.board.view import Position
from dots_tui.ui.cards.question import Note
from dots_tui.ui.screens.learn.drill import CHAINS, SKIP, Brief, DrillPage
from dots_tui.ui.screens.learn.lessons import LessonScreen
from dots_tui.ui.surface import refusable


class MistakeScreen(DrillPage):
    TITLE = "My mistakes"
    BINDINGS: ClassVar[list[BindingType]] = [SKIP, Binding("w", "why", "Why")]
    BUTTONS = ("onward", "retry", "hint", "why", CHAINS.action, "skip")
    SHOWS_THE_ENDING = True

    drill: SecondChance

    async def load(self) -> None:
        self._waiting_list: list[Mistake] = mistakes.to_correct(await mistakes.mistakes_of(self.services))
        self._total = len(self._waiting_list)
        await self._take_next()

    async def _take_next(self) -> None:
        mistake = await mistakes.first_allowed(self.services, self._waiting_list)
        self._waiting_list.remove(mistake)
        self.begin(SecondChance(self.services, mistake))

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return (action != "why" or self.drill.solved) and super().check_action(action, parameters)

    def action_onward(self) -> None:
        if self._waiting_list:
            self.attempt(self._take_next)
        else:
            self.action_back()

    @refusable
    async def action_why(self) -> None:
        why, host = await self.drill.explanation(), self.host
        self.app.push_screen(Note(why.title, why.text, "Lesson", lambda: host.open(LessonScreen(why.lesson))))

    def position(self) -> Position:
        mistake, shown = self.drill.mistake, super().position()
        if self.drill.game is not self.drill.start:
            return shown
        return replace(shown, labels={mistake.slot: ("??" if mistake.threw_away else "?", "gold")})

    async def record(self) -> None:
        await self.drill.save()

    def hint_price(self) -> str:
        return "This mistake will then come back another time."

    def brief(self) -> Brief:
        mistake, why = self.drill.mistake, self.drill.mistake.why
        line = line_name(mistake.game.board, mistake.slot)
        cost = wording.boxes(mistake.boxes_lost) + f" and the {mistake.threw_away}" * bool(mistake.threw_away)
        wanted = "a line that saves it" if mistake.threw_away else "the best line"
        told = f"In the game {why.text[0].lower()}{why.text[1:]}"
        return Brief(
            f"Mistake {self._total - len(self._waiting_list)} of {self._total}",
            [(f"{wording.occasion(mistake.record)} · {day(mistake.record.finished_at or 0)}", "$muted")],
            f"Against {mistake.opponent} you drew {line}, which cost {cost}. Find {wanted}.",
            told if why.cause and self.fits(told) else f"Your mistake: {why.title.lower()}. See Why.",
        )
