"""The analysis board: draw for both sides, branch, comment, and see what the engine thinks."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.reactive import var
from typing_extensions import override

from dots_tui.errors import Refused
from dots_tui.games.records import GameRecord
from dots_tui.learn import analyst, wording
from dots_tui.learn.explorer import Explorer
from dots_tui.learn.review import Review, red_margin
from dots_tui.learn.setting_up import read_typed, start_of
from dots_tui.learn.studies.board import OpenStudy
from dots_tui.learn.variations import Branch
from dots_tui.notation.branches import MAX_LINES
from dots_tui.notation.gamefile import GameFile
from dots_tui.notation.players import names_in
from dots_tui.rules import Game
from dots_tui.solo.keyboard import record_of
from dots_tui.solo.setup import USUAL_START
from dots_tui.ui.board.view import LETTERS, BoardView, letters_of
from dots_tui.ui.cards.position import FriendCard, ImportCard, LevelCard, ShareCard, whole
from dots_tui.ui.screens import routes
from dots_tui.ui.screens.learn.assessment import ALL_VALUES, Assessment, IdeaRow, short_names
from dots_tui.ui.screens.learn.drill import CHAINS
from dots_tui.ui.screens.learn.evaluation import evaluation, remarks, status, wrapped
from dots_tui.ui.screens.learn.keeping import KeepingPage
from dots_tui.ui.screens.learn.practice import PracticeScreen
from dots_tui.ui.screens.learn.set_up import SetUpScreen
from dots_tui.ui.screens.learn.timeline import LEAST_SECONDS_A_LINE
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Text, spans
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.line_tree import LineTree
from dots_tui.ui.widgets.players import PlayersRow
from dots_tui.ui.widgets.stage import Stage
from dots_tui.ui.widgets.words import Words

_TO_START = f"step({-MAX_LINES})"
_ROWS_AROUND, _ROWS_AROUND_SIDEWAYS = 12, 6
"""What a panel beside the board needs besides its words."""
_HOW: Text = [("Draw for both sides. Go back and draw another line to try a variation.", "$muted")]


class AnalysisScreen(KeepingPage):
    TITLE = "Analysis"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("u,backspace,left_square_bracket,comma", "step(-1)", "Previous"),
        Binding("n,right_square_bracket,full_stop", "next", "Next"),
        Binding("end", f"step({MAX_LINES})"),
        Binding("pageup", "step(-10)"),
        Binding("pagedown", "step(10)"),
        Binding("p", "play_out", "Play out"),
        Binding("p", "stop", "Stop"),
        Binding("a,home", _TO_START, "To the start"),
        Binding("w", "switch", "Other line"),
        Binding("x", "delete", "Delete line"),
        Binding("z", "restore", "Undelete"),
        Binding("s", "set_up", "Set up"),
        Binding("i", "import", "Import"),
        Binding("y", "share", "Share"),
        Binding("t", "computer", "Play the AI"),
        Binding("f", "friend", "Play a friend"),
    ]
    MENU = (
        *(ALL_VALUES.action, CHAINS.action, "deeper", "lesson", _TO_START, "switch", "delete", "restore"),
        *("comment", "this_study", "set_up", "import", "share", "computer", "friend"),
    )
    CRAMPED_ACTIONS = ("import",)

    playing = var(False, bindings=True)
    thinking = var(False)

    def __init__(
        self, game: Game | GameFile | None = None, shown: int | None = None, study_id: int | None = None
    ) -> None:
        super().__init__()
        self._file = game if isinstance(game, GameFile) else GameFile(game or Game.of(USUAL_START))
        self._shown, self._letters = shown, LETTERS
        self._study_id = study_id
        self._review: Review | None = None
        self._first_to_play: int | None = None

    @classmethod
    def of(
        cls, record: GameRecord, shown: int, review: Review | None = None, play_out: int | None = None
    ) -> "AnalysisScreen":
        """With the game as its main line. It begins by drawing `play_out` and the best lines after it."""
        page = cls(GameFile(record.game, dict(zip(("red", "blue"), record.names, strict=True))), shown)
        page._letters, page._review, page._first_to_play = letters_of(record), review, play_out
        return page

    async def load(self) -> None:
        if self._study_id is None:
            self.work = OpenStudy(self.services, self._file, self._shown)
        else:
            self.work = await OpenStudy.load(self.services, self._study_id)
        self.explorer = Explorer(self.services, self._assess_here)
        if review := self._review:
            for position, analysis in review.analyses.items():
                self.explorer.learn(review.positions[position], analysis, analyst.QUICK_MS)

    @property
    def _names(self) -> wording.Names:
        return names_in(self.work.headers)

    def _assess_here(self) -> None:
        here, game, found = self.variations.here, self.game, self.explorer.known(self.game)
        analysis, best = (found.analysis, found.best) if found else (None, None)
        margin = red_margin(game, analysis) if analysis or game.over else None
        why, tried = (
            self.explorer.why(here, short_names(self._names)),
            [one.game.lines[-1] for one in here.children],
        )
        self.assessment = Assessment(
            game, self._names, self._letters, analysis, margin, why, best, [best, *tried], not game.over
        )

    # The engine. It has one task at a time, and none while another page covers this one.

    def covered(self) -> None:
        self.workers.cancel_group(self, "engine")

    def resumed(self) -> None:
        self._moved()
        self.attempt(partial(self._store, self.work.catch_up))

    def _moved(self, deep_ms: int | None = None) -> None:
        self._assess_here()
        self.playing, self.thinking = False, True
        self.attempt(partial(self._explore, deep_ms), "engine")

    async def _explore(self, deep_ms: int | None) -> None:
        with suppress(Refused):  # It stands in the evaluation's place.
            await self.explorer.explore(self.game, deep_ms)
            if deep_ms and (analysis := self.assessment.analysis):
                self.notify(wording.finding(self.game, analysis, short_names(self._names)))
        self.thinking = False

    def action_deeper(self) -> None:
        self._moved(analyst.DEEPER_MS)

    def action_play_out(self, first: int | None = None) -> None:
        self.playing, self.thinking = True, False
        self.attempt(partial(self._play_out, first), "engine")

    async def _play_out(self, first: int | None) -> None:
        asked = first is None  # A board that plays as it opens has not been worked on.
        try:
            while not self.game.over:
                slot = await self.explorer.best_line(self.game) if first is None else first
                await asyncio.sleep(max(LEAST_SECONDS_A_LINE, self.services.pace()))
                added, first = self.variations.play(slot), None
                self._assess_here()
                if added and (asked or self.work.record):
                    await self._store(self.work.save)
        except Refused as refusal:
            self.refuse(refusal)
        self.playing = False

    def action_stop(self) -> None:
        self._moved()

    # Moving through the lines.

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        going_on, analysis = not self.game.over or None, self.assessment.analysis
        drawn_on = self.variations.here.parent is not None or None
        only_if = {
            "delete": drawn_on,
            "restore": self.variations.can_restore,
            "step": drawn_on if parameters in ((-1,), (-MAX_LINES,)) else True,
            **dict.fromkeys(("next", "share", "computer"), going_on),
            "deeper": analysis is not None and not analysis.exact,
            "play_out": not self.playing and going_on,
            "stop": self.playing,
            "switch": self.variations.alternative is not None or None,
            "friend": self.services.online is not None and going_on,
        }
        return only_if.get(action, True) and super().check_action(action, parameters)

    @refusable
    async def _draw(self, slot: int) -> None:
        if self.variations.play(slot):
            await self._changed()
        else:
            self._moved()

    def on_board_view_chosen(self, event: BoardView.Chosen) -> None:
        self._draw(event.slot)

    def action_step(self, lines: int) -> None:
        self.variations.step(lines)
        self._moved()

    def on_mouse_scroll_up(self) -> None:
        self.action_step(-1)

    def on_mouse_scroll_down(self) -> None:
        self.action_step(1)

    def action_next(self) -> None:
        """Past the last line that was tried, it draws a best one."""
        if self.variations.here.children:
            self.action_step(1)
        elif self.assessment.best is not None:
            self._draw(self.assessment.best)
        else:
            self.notify(self.explorer.refusal or "Still thinking.")

    def action_switch(self) -> None:
        self._go(self.variations.alternative or self.variations.here)

    @refusable
    async def action_delete(self) -> None:
        if self.variations.here.children or self.variations.here.comment:
            self.notify(f"Deleted. {'Undelete is under More' if self.keyless else 'z brings it back'}.")
        self.variations.delete()
        await self._changed()

    @refusable
    async def action_restore(self) -> None:
        self.variations.restore()
        await self._changed()

    def _go(self, branch: Branch) -> None:
        self.variations.here = branch
        self._moved()

    def on_line_tree_tapped(self, event: LineTree.Tapped) -> None:
        self._go(event.branch)

    # Other positions, and other places for this one.

    def _begin(self, file: GameFile) -> None:
        """The position that is on the board already keeps its lines and variations."""

        def replace() -> None:
            self.work, self._letters = OpenStudy(self.services, file), LETTERS
            self._moved()
            self._show_title()
            if file.branches:
                self.attempt(partial(self._store, self.work.save))

        if file.game.lines or file.branches or start_of(file.game) != start_of(self.game):
            self.call_later(self._unless_unsaved, replace)  # Once whatever asked for it has closed.

    async def _import(self, text: str) -> None:
        file = await self.services.backend.database.aside(lambda: read_typed(text))
        if file.game.seats > 2:
            self.host.open(routes.page("replay", record_of(file)))
        else:
            self._begin(file)

    @refusable
    async def on_paste(self, event: events.Paste) -> None:
        await self._import(whole(event))

    def action_import(self) -> None:
        self.app.push_screen(ImportCard(self._import))

    def action_set_up(self) -> None:
        self.host.open(SetUpScreen(start_of(self.game), lambda game: self._begin(GameFile(game))))

    def action_share(self) -> None:
        self.app.push_screen(ShareCard(self.services, start_of(self.game)))

    def action_computer(self) -> None:
        self.app.push_screen(LevelCard(self.game.turn, partial(self._practise, self.game)))

    async def _practise(self, game: Game, level: str) -> None:
        await self.services.check_may_analyse(game)
        sit = partial(self.services.practice, game, level=level)
        self.host.open(PracticeScreen(f"Against {level.capitalize()}", sit))

    def action_friend(self) -> None:
        self.app.push_screen(FriendCard(start_of(self.game), self.host.go))

    # What shows.

    @override
    def compose(self) -> ComposeResult:
        self._assess_here()
        panel = Words(id="outlook"), IdeaRow(self), Words(id="words", classes="below"), LineTree(self._mark)
        usual = {"next": None, "play_out": "Play", "stop": None}
        buttons = [
            ActionButton(self, "step(-1)", narrow="Prev", classes="previous"),
            *(ActionButton(self, action, narrow=narrow) for action, narrow in usual.items()),
            ActionButton(self, "set_up", classes="unless-begun"),
            ActionButton(self, "comment", classes="if-begun"),
            ActionButton(self, "this_study", narrow="Study", classes="if-begun"),
            ActionButton(self, "studies", narrow="Studies", classes="if-blank"),
            *(ActionButton(self, action, classes="if-large") for action in ("import", "share")),
        ]
        self.stage = Stage(self, self.position(), *panel, buttons=buttons, above=PlayersRow(), wide=True)
        yield from (self.top_bar(), self.stage)

    def on_mount(self) -> None:
        self.stage.observe(self._show_lines, "assessment")
        self.stage.observe(self._show_words, "assessment", "chains", "thinking")
        if self._first_to_play is None:
            self._moved()
        else:
            self.action_play_out(self._first_to_play)

    def _mark(self, branch: Branch) -> str:
        return wording.mark(verdict) if (verdict := self.explorer.verdict(branch)) else ""

    @property
    def _tree_rows(self) -> int:
        """Under the board."""
        return 6 if self.has_class("-tall") else 3

    def _show_lines(self) -> None:
        tree, spare = self.query_one(LineTree), self.stage.spare_rows
        self.set_class(self.stage.beside or spare > 5, "-roomy")
        self.set_class(bool(self.variations.root.children or self.work.stored), "-begun")
        self.set_class(spare > 24 and self.narrow, "-tall")
        self.stage.rows_below = self._tree_rows + 5 if spare > 13 else 4 if spare > 4 else 3
        tree.set_class(spare > 13, "below")
        if self.stage.beside or tree.has_class("below"):
            tree.show(self.variations)
        self.stage.status.show(status(self.assessment, self.explorer.verdict(self.variations.here)))

    def _show_words(self) -> None:
        assessment, chains, panel = self.assessment, self.overlay, self.stage.plan.panel
        comment, words = self.variations.here.comment, self.query_one("#words", Words)
        width = panel.width - 2 * (not self.stage.beside)
        standing = evaluation(assessment, self.explorer, self.thinking, width)
        if self.stage.beside:
            standing += spans(["\n", *chains.short_legend]) if chains else ()
            self.query_one("#outlook", Words).show(standing)
            around = _ROWS_AROUND_SIDEWAYS if self.touch and self.has_class("-short") else _ROWS_AROUND
            said = remarks(
                assessment.why, comment, width, panel.height - around - len(wrapped(standing, width))
            )
            words.show(said or ("" if self.variations.root.children else _HOW))
            self.set_class(bool(comment) and len(said) == 1, "-only-comment")
            return
        rows = (
            self.stage.rows_below
            - self._tree_rows * self.query_one(LineTree).has_class("below")
            - bool(chains)
        )
        said = remarks(assessment.why, comment, width, rows)
        if comment and len(wrapped(said, width)) < rows and assessment.outlook:
            said = [*assessment.outlook, ("\n", ""), *said]
        words.show([*(said or standing), *(["\n", *chains.summary] if chains else ())])


def stored_study(study_id: int) -> AnalysisScreen:
    return AnalysisScreen(study_id=study_id)
