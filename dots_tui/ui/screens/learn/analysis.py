"""The analysis board: draw for both sides, branch, and see what the engine thinks."""

import asyncio
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dots_tui.engine import Analysis, Value
from dots_tui.errors import Refused
from dots_tui.games.records import GameRecord
from dots_tui.learn import analyst, wording
from dots_tui.learn.explorer import Explorer, Finding
from dots_tui.learn.review import Review, Verdict, judge, standing
from dots_tui.learn.setting_up import read_game, start_of
from dots_tui.learn.variations import MAX_LINES, Node, Variations
from dots_tui.learn.why import Why, why
from dots_tui.notation import line_name
from dots_tui.rules import Game
from dots_tui.solo.setup import USUAL_START
from dots_tui.ui.board.view import LETTERS, Position, letters_of
from dots_tui.ui.cards.position import FriendCard, ImportCard, LevelCard, ShareCard, whole
from dots_tui.ui.screens.learn.practice import PracticeScreen
from dots_tui.ui.screens.learn.set_up import SetUpScreen
from dots_tui.ui.screens.learn.study import StudyPage, line_text
from dots_tui.ui.screens.learn.timeline import LEAST_SECONDS_A_LINE, players_of
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import COLOURS, Span, Text, player_style
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.line_tree import LineTree
from dots_tui.ui.widgets.words import Words

_ROWS_AROUND_WORDS = 13
_HOW: Text = [("Draw for both sides. Go back and draw another line to try a variation.", "$muted")]


class AnalysisScreen(StudyPage):
    heading = "Analysis"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("u,backspace,left_square_bracket,comma", "previous", "Previous"),
        Binding("n,right_square_bracket,full_stop", "next", "Next"),
        Binding("end", f"step({MAX_LINES})"),
        Binding("pageup", "step(-10)"),
        Binding("pagedown", "step(10)"),
        Binding("p", "play_out", "Play out"),
        Binding("p", "stop", "Stop"),
        Binding("a,home", "first", "To the start"),
        Binding("w", "switch", "Other line"),
        Binding("x", "delete", "Delete line"),
        Binding("s", "set_up", "Set up"),
        Binding("i", "import", "Import"),
        Binding("y", "share", "Share"),
        Binding("t", "computer", "Play the AI"),
        Binding("f", "friend", "Play a friend"),
    ]
    MENU = (
        *("values", "chains", "deeper", "lesson", "first", "switch", "delete"),
        *("import", "share", "computer", "friend"),
    )
    CRAMPED_ACTIONS = ("import",)

    def __init__(self, game: Game | None = None, shown: int | None = None) -> None:
        super().__init__()
        self.variations = Variations(game or Game.of(USUAL_START), shown)
        self.names, self._letters = COLOURS[1:], LETTERS
        self._review: Review | None = None
        self._first_to_play: int | None = None
        self._playing = self._thinking = False
        self._refusal = ""
        self._outlook, self._words = Words(id="outlook"), Words(id="words", classes="below")
        self._tree = LineTree(self._mark)

    @classmethod
    def of(
        cls, record: GameRecord, shown: int, review: Review | None = None, play_out: int | None = None
    ) -> "AnalysisScreen":
        """With the game as its main line. It begins by drawing `play_out` and the best lines after it."""
        page = cls(record.game, shown)
        page.names, page._letters = record.names, letters_of(record)
        page._review, page._first_to_play = review, play_out
        return page

    async def load(self) -> None:
        self.explorer = Explorer(self.services, partial(self.call_later, self.update_view))
        if review := self._review:
            for position, analysis in review.analyses.items():
                self.explorer.learn(review.positions[position], analysis, analyst.QUICK_MS)

    def on_mount(self) -> None:
        if self._first_to_play is None:
            self._moved()
        else:
            self.action_play_out(self._first_to_play)

    def covered(self) -> None:
        self.workers.cancel_group(self, "engine")

    def resumed(self) -> None:
        self._moved()

    # What is known.

    @property
    def game(self) -> Game:
        return self.variations.here.game

    def _found(self, node: Node | None) -> Finding | None:
        return self.explorer.known(node.game) if node and not self._refusal else None

    @property
    def analysis(self) -> Analysis | None:
        return found.analysis if (found := self._found(self.variations.here)) else None

    @property
    def standing(self) -> Value | None:
        return standing(self.game, self.analysis) if self.analysis or self.game.over else None

    def _verdict(self, node: Node) -> Verdict | None:
        before = node.parent
        if not node.verdict and before and (found := self._found(before)) and found.analysis.exact:
            node.verdict = judge(before.game, node.game.lines[-1], found.analysis.values)
        return None if self._refusal else node.verdict

    def _mark(self, node: Node) -> str:
        return wording.mark(verdict) if (verdict := self._verdict(node)) else ""

    @property
    def why(self) -> Why | None:
        node, before = self.variations.here, self.variations.here.parent
        if not node.why and before and (found := self._found(before)) and found.analysis.exact:
            who = self.short_names[before.game.turn - 1]
            node.why = why(before.game, node.game.lines[-1], found.analysis.values, who)
        return None if self._refusal else node.why

    # The engine. It has one task at a time, and none while another page covers this one.

    def _moved(self, deep_ms: int | None = None) -> None:
        self._playing, self._thinking, self._refusal = False, True, ""
        self.attempt(partial(self._explore, deep_ms), "engine")
        self.update_view()

    async def _explore(self, deep_ms: int | None) -> None:
        try:
            await self.explorer.explore(self.game, deep_ms)
        except Refused as refusal:
            self._refusal = refusal.message
        self._thinking = False
        self.update_view()

    def action_deeper(self) -> None:
        self._moved(analyst.DEEPER_MS)

    def action_play_out(self, first: int | None = None) -> None:
        self._playing, self._thinking = True, False
        self.attempt(partial(self._play_out, first), "engine")
        self.update_view()

    async def _play_out(self, first: int | None) -> None:
        try:
            while not self.game.over:
                slot = await self.explorer.best_line(self.game) if first is None else first
                await asyncio.sleep(max(LEAST_SECONDS_A_LINE, self.services.pace()))
                self.variations.play(slot)
                first = None
                self.update_view()
        except Refused as refusal:
            self.refuse(refusal)
        self._playing = False
        self.update_view()

    def action_stop(self) -> None:
        self._moved()

    # Moving through the lines.

    def offers(self, action: str) -> bool | None:
        here, going_on = self.variations.here, not self.game.over or None
        if action == "deeper":
            return self.analysis is not None and not self.analysis.exact
        only_if = {
            **dict.fromkeys(("previous", "first", "delete"), here.parent is not None or None),
            **dict.fromkeys(("next", "share", "computer"), going_on),
            "play_out": not self._playing and going_on,
            "stop": self._playing,
            "switch": self.variations.alternative is not None or None,
            "friend": self.services.online is not None and going_on,
        }
        return only_if[action] if action in only_if else super().offers(action)

    async def draw(self, slot: int) -> None:
        self.variations.play(slot)
        self._moved()

    def action_step(self, lines: int) -> None:
        self.variations.step(lines)
        self._moved()

    def action_first(self) -> None:
        self.action_step(-MAX_LINES)

    def action_previous(self) -> None:
        self.action_step(-1)

    @refusable
    async def action_next(self) -> None:
        """Past the last line that was tried, it draws a best one."""
        if self.variations.here.children:
            self.action_step(1)
        elif (found := self._found(self.variations.here)) and found.best is not None:
            await self.draw(found.best)
        else:
            self.notify(self._refusal or "Still thinking.")

    def action_switch(self) -> None:
        self._go(self.variations.alternative or self.variations.here)

    def action_delete(self) -> None:
        self.variations.delete()
        self._moved()

    def _go(self, node: Node) -> None:
        self.variations.here = node
        self._moved()

    def on_line_tree_tapped(self, event: LineTree.Tapped) -> None:
        self._go(event.node)

    def on_mouse_scroll_up(self) -> None:
        self.action_step(-1)

    def on_mouse_scroll_down(self) -> None:
        self.action_step(1)

    # Other positions, and other places for this one.

    def _begin(self, game: Game) -> None:
        self.variations, self.names, self._letters = Variations(game), COLOURS[1:], LETTERS
        self._moved()

    async def _import(self, text: str) -> None:
        self._begin(await asyncio.to_thread(read_game, text))

    @refusable
    async def on_paste(self, event: events.Paste) -> None:
        await self._import(whole(event))

    def action_import(self) -> None:
        self.app.push_screen(ImportCard(self._import))

    def action_set_up(self) -> None:
        self.host.open(SetUpScreen(start_of(self.game), self._begin))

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

    def position(self) -> Position:
        found = self._found(self.variations.here)
        best = found.best if found else None
        tried = (node.game.lines[-1] for node in self.variations.here.children)
        labels = self.labels([best, *tried])
        return Position(self.game, self._letters, not self.game.over, best, None, labels, self.marks())

    def status(self) -> Text:
        game, verdict = self.game, self._verdict(self.variations.here)
        if game.over:
            score = "{}-{}".format(*sorted(game.score, reverse=True))
            result = f"{self.short_names[game.winner - 1]} wins" if game.winner else "Drawn"
            return [(f"{result} {score}", "$bright bold")]
        turn = (f"{self.short_names[game.turn - 1]} to draw", f"{player_style(game.turn)} bold")
        if not game.lines:
            return [turn]
        line = line_text(game.board, len(game.lines), game.lines[-1], game.movers[-1], verdict)
        cost = f" cost {wording.boxes(verdict.boxes_lost)}" if verdict and verdict.loss else ""
        return [*line, (cost, "$error"), (" · ", "$dim"), turn]

    def compose_panel(self) -> ComposeResult:
        yield from (self._outlook, self.idea_row(), self._words, self._tree)

    def panel_buttons(self) -> list[ActionButton]:
        usual = {"previous": "Prev", "next": None, "play_out": "Play", "stop": None, "set_up": None}
        return [
            *(ActionButton(self, action, narrow=narrow) for action, narrow in usual.items()),
            *(ActionButton(self, action, classes="if-large") for action in ("import", "share")),
        ]

    def rows_below(self) -> int:
        return 8 if self.spare_rows >= 13 else 4 if self.spare_rows >= 4 else 3

    def update_panel(self) -> None:
        self.players_row.players = players_of(self.game, self.names, self._letters)
        self.update_idea()
        roomy, width = self.rows_below() == 8, self.plan.panel.width
        self._tree.set_class(roomy, "below")
        if self.beside or roomy:
            self._tree.show(self.variations)
        if not self.beside:
            self._words.show(self.words_below(self.rows_below() - 3 * roomy, self._evaluation(width - 2)))
            return
        chains, why = self.overlay, self.why
        self._outlook.show([*self._evaluation(width), *(["\n", *chains.short_legend] if chains else [])])
        rows = self.plan.panel.height - _ROWS_AROUND_WORDS - 2 * bool(chains)
        self._words.show(
            [self.explanation(why, rows)] if why else "" if self.variations.root.children else _HOW
        )

    def _evaluation(self, width: int) -> list[Span]:
        """Three rows: who is winning, that as a bar, and the best continuation."""
        if self._refusal:
            return [(self._refusal, "$error")]
        if (standing := self.standing) is None:
            return [("Thinking...\n", "$muted"), ("─" * width, "$faint"), ("\n ", "")]
        red = round(width * (standing.win or 0))
        busy = (" ..." * (self._thinking and not standing.exact), "$accent")
        bar = [("━" * red, "$red"), ("━" * (width - red), "$blue")]
        line = self._continuation(standing.exact, width)
        return [*self.outlook(), ("\n", ""), *bar, ("\n", ""), *line, busy]

    def _continuation(self, exact: bool, width: int) -> list[Span]:
        game, lines = self.game, self.explorer.continuation(self.game)
        row = [(("Best" if exact else "Expert would draw") if lines else " ", "$muted")]
        for slot, mover in zip(lines, game.play(*lines).movers[len(game.lines) :], strict=True):
            name = f" {line_name(game.board, slot)}"
            if sum(len(words) for words, _ in row) + len(name) > width:
                break
            row.append((name, player_style(mover)))
        return row
