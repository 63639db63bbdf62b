"""What a review and the analysis board share: values and chains on the board, and the coach's words beside it."""

from collections.abc import Iterable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup

from dots_tui.engine import Analysis, Value
from dots_tui.learn import wording
from dots_tui.learn.review import Verdict, final_margins
from dots_tui.learn.why import Why
from dots_tui.notation import line_name
from dots_tui.rules import Board, Game
from dots_tui.ui.board.overlay import Overlay, concerned, overlay
from dots_tui.ui.cards.menu import MenuCard
from dots_tui.ui.screens.board_page import BoardPage
from dots_tui.ui.screens.learn.lessons import LessonScreen
from dots_tui.ui.text import COLOURS, Span, Text, player_style, rows_of, width_of
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.words import Words

_NAME_WIDTH = 9


def line_text(board: Board, number: int, slot: int, mover: int, verdict: Verdict | None) -> list[Span]:
    name = line_name(board, slot) + (wording.mark(verdict) if verdict else "")
    return [(f"{number}. ", "$muted"), (name, f"{player_style(mover)} bold")]


class StudyPage(BoardPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v", "values", "All values"),
        Binding("c", "chains", "Chains"),
        Binding("d", "deeper", "Deeper"),
        Binding("e", "lesson", "Lesson"),
        Binding("o", "more", "More"),
    ]
    MENU: ClassVar[tuple[str, ...]] = ("values", "chains", "lesson")

    names: wording.Names
    all_values = chains = False

    # What a page overrides.

    @property
    def game(self) -> Game:
        """The position on the board."""
        raise NotImplementedError

    @property
    def analysis(self) -> Analysis | None:
        raise NotImplementedError

    @property
    def standing(self) -> Value | None:
        raise NotImplementedError

    @property
    def why(self) -> Why | None:
        """For the line that the page is judging, if it is a mistake."""
        raise NotImplementedError

    # Actions.

    def offers(self, action: str) -> bool | None:
        return self.why is not None if action == "lesson" else super().offers(action)

    def is_chosen(self, action: str) -> bool:
        return {"values": self.all_values, "chains": self.chains}.get(action, False)

    def action_values(self) -> None:
        self.all_values = not self.all_values
        self.update_view()

    def action_chains(self) -> None:
        self.chains = not self.chains
        self.update_view()

    def action_lesson(self) -> None:
        if self.why:
            self.host.open(LessonScreen(self.why.lesson))

    def action_more(self) -> None:
        self.app.push_screen(MenuCard(self, self.MENU))

    def top_buttons(self) -> list[ActionButton]:
        toggles = (ActionButton(self, action, classes="-bare if-beside") for action in ("values", "chains"))
        return [*toggles, ActionButton(self, "more", classes="-bare")]

    # The board.

    @property
    def short_names(self) -> wording.Names:
        """Cut short, two names can look the same."""
        return self.names if max(map(width_of, self.names)) <= _NAME_WIDTH else COLOURS[1:]

    @property
    def overlay(self) -> Overlay | None:
        if not self.chains or self.game.over:
            return None
        return overlay(self.game, self.short_names, _winner(self.standing))

    def marks(self) -> dict[int, Span]:
        return concerned(self.why, chains.marks if (chains := self.overlay) else {})

    def labels(self, worth_seeing: Iterable[int | None]) -> dict[int, Span]:
        """The mover's final margin after each of those lines, or after all. An estimate has none."""
        if self.analysis is None or not self.analysis.exact:
            return {}
        wanted = set(worth_seeing)
        return {
            slot: (wording.signed(margin), "good" if margin > 0 else "page" if margin == 0 else "muted")
            for slot, margin in final_margins(self.game, self.analysis.values).items()
            if self.all_values or slot in wanted
        }

    # Words.

    def size_classes(self) -> dict[str, bool]:
        return super().size_classes() | {"-study": True}

    def rows_above(self, beside: bool) -> int:
        return 1

    def outlook(self) -> list[Span]:
        if (standing := self.standing) is None:
            return []
        if self.game.over:
            return [("Game over", "$muted")]
        winner = _winner(standing)
        style = f"{player_style(winner)} bold" if winner else ""
        return [(wording.outlook(standing, self.short_names), style)]

    def idea_row(self) -> HorizontalGroup:
        self._idea = Words(id="idea")
        return HorizontalGroup(self._idea, ActionButton(self, "lesson", classes="-bare"), id="idea-row")

    def update_idea(self) -> None:
        self._idea.show([(self.why.title, "$accent bold")] if self.why else "")
        self.set_class(self.why is not None, "-explaining")

    @property
    def spare_rows(self) -> int:
        """Under the smallest board, apart from the top bar and one row of buttons."""
        return self.stage.spare_rows - 1

    def explanation(self, why: Why, rows: int) -> Span:
        """The better line is also on the board, so its sentence is the one to go where there is no room."""
        width = self.plan.panel.width - (0 if self.beside else 2)
        return why.text if rows_of(why.text, width) <= rows else why.fault, "$bright"

    def words_below(self, rows: int, otherwise: Text) -> Text:
        """For a narrow window: why the line was a mistake, if it was, and the chains."""
        chains = self.overlay
        text = [self.explanation(self.why, rows - bool(chains))] if self.why else otherwise
        return [*text, "\n", *chains.summary] if chains else text


def _winner(standing: Value | None) -> int | None:
    if standing is None or not standing.exact:
        return None
    return 1 if standing.value > 0 else 2 if standing.value else 0
