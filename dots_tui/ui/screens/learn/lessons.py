"""The list of lessons, and the board on which one is played."""

from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.reactive import var
from typing_extensions import override

from dots_tui.destination import Destination
from dots_tui.learn import progress
from dots_tui.learn.drill import Drill
from dots_tui.learn.lessons import BASICS, FIRST_OPPONENT, LESSONS, Lesson, basics_done, lesson_named
from dots_tui.ui.board.overlay import Overlay
from dots_tui.ui.board.view import Position
from dots_tui.ui.cards.question import Note
from dots_tui.ui.screens import routes
from dots_tui.ui.screens.learn.drill import CHAINS, Brief, DrillPage
from dots_tui.ui.screens.page import Body, Page
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.widgets.preview import Preview
from dots_tui.ui.widgets.rows import Highlighted, Picked, Row, Rows
from dots_tui.ui.widgets.words import Words

_SUMMARY_FROM_WIDTH, _SPACED_FROM_HEIGHT = 76, 32
_GAME, _PLAY = "game", f"Play {FIRST_OPPONENT.capitalize()}"


def _first_game() -> Page:
    return routes.page("classic", Destination("classic", opponent=FIRST_OPPONENT))


class LessonsScreen(Page):
    TITLE = "Lessons"
    AUTO_FOCUS = "Rows"

    done: var[set[str]] = var(set, always_update=True)

    async def load(self) -> None:
        self.done = await progress.completed(self.services)

    def resumed(self) -> None:
        self.attempt(self.load)

    @override
    def compose(self) -> ComposeResult:
        yield TopBar(self)
        yield Body(Words(id="lead"), Rows(), aside=Preview())

    def on_mount(self) -> None:
        self.observe(self._list, "done", "window")
        self.observe(self._point_at_next, "done")

    def _list(self) -> None:
        done = f"{sum(lesson.item in self.done for lesson in LESSONS)} of {len(LESSONS)} done"
        self.query_one("#lead", Words).show([("Learn on the board. ", "$bright bold"), done])
        rows, wide = [], self.window.width >= _SUMMARY_FROM_WIDTH
        for number, lesson in enumerate(LESSONS, 1):
            about = (
                [(f"{lesson.title:24} ", ""), (lesson.summary, "$muted")] if wide else [(lesson.title, "")]
            )
            mark = ("done" * (lesson.item in self.done), "$success")
            rows.append(Row([(f"{number:2} ", "$accent"), *about], [mark], lesson.key))
            rows += [] if self.window.height < _SPACED_FROM_HEIGHT or self.touch else [Row()]
        if basics_done(self.done):
            rows.append(
                Row([(" → ", "$accent"), (_PLAY, "$bright bold")], [("your first opponent", "$muted")], _GAME)
            )
        self.query_one(Rows).show(rows)

    def _point_at_next(self) -> None:
        rows = self.query_one(Rows)
        rows.show(rows.rows, at=next((one.key for one in LESSONS if one.item not in self.done), _GAME))

    def on_picked(self, event: Picked) -> None:
        self.host.open(_first_game() if event.key == _GAME else LessonScreen(event.key))

    def on_highlighted(self, event: Highlighted) -> None:
        preview = self.query_one(Preview)
        if event.key == _GAME:
            preview.clear()
        else:
            lesson = lesson_named(event.key)
            preview.show(lesson.title, Position(lesson.steps[0].game), [(lesson.summary, "$muted")])


class LessonScreen(DrillPage):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("a", "again", "Again"), Binding("w", "why", "Why")]
    BUTTONS = ("onward", "retry", "again", "hint", CHAINS.action, "why")
    SHOWS_THE_ENDING = True

    def __init__(self, key: str) -> None:
        super().__init__()
        self.lesson, self._step = lesson_named(key), 0
        self._done: set[str] = set()
        self._graduating = False
        """Whether the lesson that was just finished was the only one left of the basics, or their last."""

    async def load(self) -> None:
        self._done = await progress.completed(self.services)
        self._turn_to(self.lesson)

    def _turn_to(self, lesson: Lesson) -> None:
        self.lesson, self._step, self._graduating = lesson, 0, False
        self.action_again()
        self.title, self.chains = lesson.title, lesson.has_reached("chains")
        if lesson.why:
            self.call_later(self.action_why)

    def action_again(self) -> None:
        services, game = self.services, self.lesson.steps[self._step].game
        self.begin(Drill(services.backend.engine, game, services.account.profile.id, best_only=True))

    def action_why(self) -> None:
        self.app.push_screen(
            Note("Why the rule holds" if self.lesson in BASICS else self.lesson.title, self.lesson.why)
        )

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        only_if = {"again": self.drill.solved, "why": bool(self.lesson.why)}
        return only_if.get(action, True) and super().check_action(action, parameters)

    def knows(self, lesson_key: str) -> bool:
        return self.lesson.has_reached(lesson_key)

    def chain_overlay(self) -> Overlay:
        """A step that is about changing the count must not say that the count misleads."""
        shown, owners = replace(super().chain_overlay(), misleading=False), self.drill.game.owners
        # An opened loop is no longer one to the overlay, but it is what the step is about.
        loop = self.lesson.steps[self._step].opened_loop
        if not loop or all(owners[box] for box in loop.boxes):
            return shown
        marks = {box: (f"({len(loop.boxes)})", "gold") for box in loop.boxes if not owners[box]}
        return replace(shown, marks={**shown.marks, **marks})

    @property
    def _on_last_step(self) -> bool:
        return self._step == len(self.lesson.steps) - 1

    async def record(self) -> None:
        if self.drill.solved and self._on_last_step:
            await progress.complete(self.services, self.lesson.item)
            before, self._done = self._done, self._done | {self.lesson.item}
            self._graduating |= basics_done(self._done) and (
                not basics_done(before) or self.lesson is BASICS[-1]
            )

    def action_onward(self) -> None:
        if not self._on_last_step:
            self._step += 1
            self.action_again()
        elif self._graduating:
            self._graduating = False
            text = (
                f"Now use them. {FIRST_OPPONENT.capitalize()} takes every box that it is offered, "
                "so count the long chains, keep control, and double-cross it. Four lessons for 5x5 follow."
            )
            self.app.push_screen(Note("The basics are done!", text, _PLAY, self._play))
        elif self.lesson is not LESSONS[-1]:
            self._turn_to(LESSONS[LESSONS.index(self.lesson) + 1])
        else:
            self.action_back()

    def _play(self) -> None:
        host = self.host
        host.close(self)
        host.open(_first_game())

    def brief(self) -> Brief:
        number, steps = LESSONS.index(self.lesson) + 1, self.lesson.steps
        part = f" · step {self._step + 1}/{len(steps)}" if len(steps) > 1 else ""
        about, step = [(f"Lesson {number} of {len(LESSONS)}{part}", "$muted")], steps[self._step]
        return Brief(self.lesson.title, about, step.task, step.moral)
