"""What a review and the analysis board share: values and chains on the board, and the coach's words beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.reactive import var
from textual.widgets import Button
from typing_extensions import override

from dots_tui.engine import Analysis, Value
from dots_tui.games.records import GameRecord
from dots_tui.learn import wording
from dots_tui.learn.estimates import Doubt, likeliest
from dots_tui.learn.review import Verdict, final_margins
from dots_tui.learn.why import Why
from dots_tui.notation import line_name
from dots_tui.rules import Board, Game
from dots_tui.ui.board.overlay import Overlay, concerned, overlay
from dots_tui.ui.board.view import Position
from dots_tui.ui.cards.card import Card
from dots_tui.ui.screens.learn.drill import CHAINS
from dots_tui.ui.screens.learn.lessons import LessonScreen
from dots_tui.ui.screens.learn.timeline import players_of
from dots_tui.ui.screens.page import Page
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import Surface
from dots_tui.ui.text import COLOURS, Span, Text, player_style, width_of
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.ending_boards import POINTED
from dots_tui.ui.widgets.players import PlayersRow
from dots_tui.ui.widgets.stage import Stage
from dots_tui.ui.widgets.words import Words

ALL_VALUES = Binding("v", "toggle('all_values')", "All values")
_NAME_WIDTH = 9


def line_text(
    board: Board, number: int, slot: int, mover: int, verdict: Verdict | Doubt | None
) -> list[Span]:
    name = line_name(board, slot) + (wording.mark(verdict) if verdict else "")
    return [(f"{number}. ", "$muted"), (name, f"{player_style(mover)} bold")]


def a_row_each(sentences: str) -> str:
    return sentences.replace(". ", ".\n")


def short_names(names: wording.Names) -> wording.Names:
    """Cut short, two names can look the same."""
    return names if max(map(width_of, names)) <= _NAME_WIDTH else COLOURS[1:]


def names_for(record: GameRecord, reader: int) -> wording.Names:
    """As an explanation has them: the reader is "you", unless they played both sides."""
    ids = record.player_ids
    names = zip(ids, short_names(record.names), strict=True)
    return tuple(
        wording.YOU if player == reader and ids.count(reader) == 1 else name for player, name in names
    )


@dataclass(frozen=True)
class Assessment:
    """The position on the board, and what is known about it."""

    game: Game
    names: wording.Names
    letters: tuple[str, ...]
    analysis: Analysis | None
    margin: Value | None
    why: Why | None
    """For the line that is being judged, if it is a mistake."""
    best: int | None
    """The line to mark."""
    worth_seeing: Sequence[int | None]
    """The lines whose values always show."""
    playable: bool = False
    pointer: int | None = None

    @property
    def winner(self) -> int | None:
        """With best play, where that is known. 0 is a draw."""
        if self.margin is None or not self.margin.exact:
            return None
        return 1 if self.margin.value > 0 else 2 if self.margin.value else 0

    @property
    def outlook(self) -> list[Span]:
        if self.margin is None:
            return []
        if self.game.over:
            return [("Game over", "$muted")]
        style = f"{player_style(self.winner)} bold" if self.winner else ""
        return [(wording.outlook(self.margin, short_names(self.names)), style)]

    def labels(self, all_values: bool) -> dict[int, Span]:
        """The mover's final margin after each line; or, for an estimate, their chance of winning."""
        if self.analysis is None:
            return {}
        if not self.analysis.exact:
            shown = {*likeliest(self.analysis), *self.worth_seeing}
            return {
                slot: (wording.percent(win), "good" if win > 0.5 else "muted")
                for slot, win in self.analysis.wins.items()
                if all_values or slot in shown
            }
        return {
            slot: (wording.signed(margin), "good" if margin > 0 else "page" if margin == 0 else "muted")
            for slot, margin in final_margins(self.game, self.analysis.values).items()
            if all_values or slot in self.worth_seeing
        }

    @property
    def legend(self) -> list[Text]:
        """For the marks on a review's board."""
        labels, why = self.labels(all_values=False), self.why
        if self.pointer is None or not labels:
            return []
        marks = [(labels[self.pointer][0], POINTED, "drawn")]
        if self.best is not None:
            marks += [(labels[self.best][0], "$success bold", "better")]
        if why:
            marks += [("!", "$accent bold", "at stake")] * bool(why.boxes)
            marks += [(str(len(why.price)), "$violet bold", "cost")] * bool(why.price)
        return [[(mark, style), (f" {meaning}", "$muted")] for mark, style, meaning in marks]


class IdeaRow(HorizontalGroup):
    """The name of a mistake's idea, and the way to its lesson."""

    def __init__(self, page: "AssessmentPage") -> None:
        self._page, self._title = page, Words(id="idea")
        super().__init__(self._title, ActionButton(page, "lesson", classes="-bare"), id="idea-row")

    def on_mount(self) -> None:
        self._page.observe(self._follow, "assessment")

    def _follow(self) -> None:
        why = self._page.assessment.why
        self._title.show([(why.title, "$accent bold")] if why else "")
        self._page.set_class(why is not None, "-explaining")


class AssessmentPage(Page):
    """It shows its `assessment` on its `stage`, whose panel has the `Words` #outlook and #words."""

    DEFAULT_CLASSES = "-assessment"
    BINDINGS: ClassVar[list[BindingType]] = [
        ALL_VALUES,
        CHAINS,
        Binding("d", "deeper", "Deeper"),
        Binding("e", "lesson", "Lesson"),
        Binding("o", "more", "More"),
    ]
    MENU: ClassVar[tuple[str, ...]] = (ALL_VALUES.action, CHAINS.action, "lesson")

    stage: Stage
    assessment: var[Assessment] = var(None, init=False, always_update=True, bindings=True)  # type: ignore[arg-type]
    all_values = var(False, bindings=True)
    chains = var(False, bindings=True)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return (action != "lesson" or self.assessment.why is not None) and super().check_action(
            action, parameters
        )

    def is_chosen(self, action: str) -> bool:
        return {ALL_VALUES.action: self.all_values, CHAINS.action: self.chains}.get(action, False)

    def action_lesson(self) -> None:
        if self.assessment.why:
            self.host.open(LessonScreen(self.assessment.why.lesson))

    def action_more(self) -> None:
        self.app.push_screen(MenuCard(self, self.MENU))

    # What shows.

    def top_bar(self, *others: str) -> TopBar:
        actions = (ALL_VALUES.action, CHAINS.action, *others)
        toggles = (ActionButton(self, action, classes="-bare if-beside") for action in actions)
        return TopBar(self, *toggles, ActionButton(self, "more", classes="-bare"))

    def on_mount(self) -> None:
        self.observe(self._show_board, "assessment", "all_values", "chains")

    @property
    def overlay(self) -> Overlay | None:
        assessment = self.assessment
        return (
            overlay(assessment.game, short_names(assessment.names), assessment.winner)
            if self.chains and not assessment.game.over
            else None
        )

    def position(self) -> Position:
        assessment, chains = self.assessment, self.overlay
        labels, marks = (
            assessment.labels(self.all_values),
            concerned(assessment.why, chains.marks if chains else {}),
        )
        return Position(
            assessment.game,
            assessment.letters,
            assessment.playable,
            assessment.best,
            assessment.pointer,
            labels,
            marks,
        )

    def _show_board(self) -> None:
        self.stage.position = self.position()
        self.query_one(PlayersRow).players = players_of(
            self.assessment.game, self.assessment.names, self.assessment.letters
        )


class _MenuItem(ActionButton):
    async def on_button_pressed(self, event: Button.Pressed) -> None:
        """The card closes first, as the action may open another."""
        event.prevent_default().stop()
        self.query_ancestor(MenuCard).close()
        self.owner.call_later(self.owner.run_action, self.binding.action)


class MenuCard(Card):
    """A card with the actions that a page has no room for. Their keys work without it, too."""

    def __init__(self, owner: Surface[Any], actions: Sequence[str]) -> None:
        super().__init__("More")
        self.page_buttons = [_MenuItem(owner, action, focusable=True) for action in actions]

    def compose_body(self) -> ComposeResult:
        yield from ()
