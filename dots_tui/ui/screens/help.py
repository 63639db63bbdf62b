"""Help: the rules, the keys, the strategy and privacy."""

from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from typing_extensions import override

from dots_tui.accounts.privacy import PRIVACY
from dots_tui.ui.screens.learn.lessons import LessonsScreen
from dots_tui.ui.screens.page import Body, TabbedPage
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import Scroller
from dots_tui.ui.text import Text
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow
from dots_tui.ui.widgets.words import Heading, Words

RULES = {
    "The game": "Take turns to draw a line between two neighbouring dots. Draw the fourth side of a box and it is "
    "yours, whoever drew the rest, and you must draw again. One line can close two boxes; that is still one extra "
    "line. You never have to close a box. When every line is drawn, the most boxes wins.",
    "Streak": "Win 3×3 matches in a row. The AI draws first, and gets better at matches 3 and 6. After a win, Save "
    "score puts your streak in the Hall of Fame and lets you carry on. One loss takes you back to zero. There is no "
    "Hint or Undo, and a match that you leave waits for you.",
    "Classic": "Any board from 2×2 to 9×9, against the computer or up to three friends. Red opens. Hint marks "
    "a good line and says why; Undo takes yours back. Every line is saved as it is drawn.",
    "Levels": "Easy, Medium and Hard know no chain theory. Club and Veteran count chains and double-cross, but "
    "slip now and then. Expert uses the whole engine.",
    "Online": "On a server, play whoever is there, or meet a friend in a room. With a clock, running out of time "
    "loses. If your connection drops, connect again and you are back in your seat.",
}
KEYS = {
    "On the board": {
        "Arrows hjkl": "Move to an empty slot",
        "Tab b": "Go to a box on offer",
        "Enter Space": "Draw the line",
        "Click, tap": "Draw the nearest line",
        ":": "Type a line: b1, Enter",
    },
    "With another person": {
        "t": "Talk, block or report",
        "u": "Ask for a takeback",
        "x": "Resign, or abort",
        "n": "Next game that waits",
    },
    "In a review": {
        "← →": "A line back, or on",
        "m": "The next mistake",
        "p": "Play the game through",
        "w": "Why: the two endings",
        "b": "Play the better line out",
        "e": "Open its lesson",
        "d": "Think deeper",
        "a": "Study it on the board",
    },
    "On the analysis board": {
        "u n": "A line back, or on",
        "w x z": "Other line; delete; undo",
        "m g r": "Comment, study, my studies",
        "p": "Play the best lines out",
        "s i y": "Set up, import, share",
        "o": "All the other actions",
    },
    "Everywhere": {
        "Arrows Tab": "Move between buttons",
        "Enter": "Press the lit button",
        "A letter": "Press its button",
        "Esc": "Back, or close a card",
        "?": "This help",
        "q Ctrl+C": "Quit; games are kept",
    },
}
STRATEGY = {
    "Count the safe lines": "A safe line gives no box its third side. Whoever runs out of them first has to give "
    "boxes away, so count how many are left before you draw.",
    "Chains and loops": "Boxes with two sides drawn join up into chains, and a chain that meets itself is a loop. "
    "Open one, and your opponent can take all of it. A long chain has three boxes or more.",
    "The double-cross": "Offered a long chain, take all but the last two boxes, then draw the far end. Your opponent "
    "gets those two, and must open the next chain for you. That is control, and it usually wins. In a loop, give "
    "back four.",
    "Short chains": "When you must give something, give the shortest chain. Open a chain of two in the middle, so "
    "that it cannot be handed back to you.",
    "Parity": "The number of long chains tends to decide who gets control. On 3×3 the second player wants one or "
    "three; two, or a loop alone, suit the opener. On 5×5 the first player wants an even number. To change the "
    "count, join short chains into a long one, or cut a growing one into ones and twos.",
    "The price of control": "Keeping it costs two boxes a chain and four a loop. So chains of three and quads, which "
    "are loops of four, make it dear. Chains that meet are a tangle.",
    "Sacrifices": "Parity is a guide and no more. Often the only way to win is to give a box away while safe lines "
    "remain. Hint and Review search the position, so trust them over any rule of thumb.",
    "In Streak": "The AI gives boxes away in the first two matches: take them all. Save a personal best before you "
    "play on.",
}
TABS: dict[str, Mapping[str, str | dict[str, str]]] = {
    "rules": RULES,
    "keys": KEYS,
    "strategy": STRATEGY,
    "privacy": PRIVACY,
}


def _diagram(ascii_only: bool) -> Text:
    """A box with three sides, and the same box taken."""
    line, gap = ("-" if ascii_only else "━") * 7, " " * 9
    fill = "$on-fill on $blue-fill bold"
    return [
        *("●", (line, "$red"), f"●{gap}●", (line, "$red"), "●\n"),
        *(("┃", "$blue"), f"        {gap}", ("┃", "$blue"), (" " * 7, fill), ("┃\n", "$blue")),
        *(
            ("┃", "$blue"),
            "       ·",
            ("    →    ", "$accent bold"),
            ("┃", "$blue"),
            ("   B   ", fill),
            ("┃\n", "$blue"),
        ),
        *(("┃", "$blue"), f"        {gap}", ("┃", "$blue"), (" " * 7, fill), ("┃\n", "$blue")),
        *("●", (line, "$red"), f"●{gap}●", (line, "$red"), "●\n"),
        ("Three sides.      Blue's box.", "$muted"),
    ]


class HelpScreen(TabbedPage):
    TITLE = "Help"
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "tab('rules')", "Rules"),
        Binding("e", "tab('keys')", "Keys"),
        Binding("s", "tab('strategy')", "Strategy"),
        Binding("p", "tab('privacy')", "Privacy"),
        Binding("t", "lessons", "Try it in the lessons"),
    ]

    def __init__(self, tab: str = "rules") -> None:
        super().__init__(list(TABS), tab)

    @property
    def redundant(self) -> bool:
        return any(isinstance(screen, HelpScreen) and screen.in_sight for screen in self.app.screen_stack)

    @override
    def compose(self) -> ComposeResult:
        yield TopBar(self)
        with Body(self.tab_row()):
            for tab, sections in TABS.items():
                with Scroller(id=tab):
                    for title, text in sections.items():
                        yield Heading(title)
                        yield Words(text if isinstance(text, str) else _key_rows(text))
                        if title == "The game":
                            yield Words(_diagram(self.host.ascii_only), id="diagram")
            yield ButtonRow(ActionButton(self, "lessons"), id="foot")

    def on_mount(self) -> None:
        self.observe(self._show_tab, "tab")

    def _show_tab(self) -> None:
        for scroller in self.query(Scroller):
            scroller.display = scroller.id == self.tab

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        hidden = (action, self.tab) == ("lessons", "privacy") or (self.keyless and parameters == ("keys",))
        return not hidden and super().check_action(action, parameters)

    def action_move_focus(self, across: int, down: int) -> None:
        self.get_widget_by_id(self.tab).scroll_relative(y=down, animate=False)

    def action_scroll_pages(self, pages: int) -> None:
        self.call_after_refresh(
            super().action_scroll_pages, pages
        )  # A tab that has just opened has no size yet.

    def action_lessons(self) -> None:
        self.host.open(LessonsScreen())


def _key_rows(meanings: dict[str, str]) -> Text:
    rows = [
        part
        for keys, meaning in meanings.items()
        for part in (("\n", ""), (f"{keys:13}", "$bright bold"), (meaning, ""))
    ]
    return rows[1:]
