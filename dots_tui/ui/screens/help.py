"""Help: the rules, the keys and the strategy."""

from collections.abc import Mapping
from functools import partial

from dots_tui.ui.paint.canvas import Action
from dots_tui.ui.screens.scroll_page import ScrollPage
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.column import Column

RULES = {
    "The game": "Take turns to draw a line between two neighbouring dots. Draw the fourth side of a box and it is "
    "yours, whoever drew the rest, and you must draw again. One line can close two boxes; that is still one extra "
    "line. You never have to close a box. When every line is drawn, the most boxes wins.",
    "Streak": "Win 3×3 matches in a row. The AI draws first, and gets better at matches 3 and 6. After a win, Save "
    "score puts your streak in the Hall of Fame and lets you carry on. One loss takes you back to zero. There is no "
    "Hint or Undo, and a match that you leave waits for you.",
    "Classic": "Any board from 2×2 to 9×9, against the computer or a friend at your keyboard. Red opens. Hint marks "
    "a good line and says why; Undo takes yours back. Every line is saved as it is drawn.",
    "Online": "On a server, play whoever is there, or meet a friend in a room. With a clock, running out of time "
    "loses. If your connection drops, connect again and you are back in your seat.",
}
KEYS = {
    "On the board": {
        "Arrows hjkl": "Move between slots",
        "Enter Space": "Draw the line",
        "Click, tap": "Draw the nearest line",
        ":": "Type a line: b1, Enter",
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
    "Sacrifices": "Parity is a guide and no more. Often the only way to win is to give a box away while safe lines "
    "remain. Hint and Review search the position, so trust them over any rule of thumb.",
    "In Streak": "The AI gives boxes away in the first two matches: take them all. Save a personal best before you "
    "play on.",
}
_PAGES: dict[str, Mapping[str, str | dict[str, str]]] = {"Rules": RULES, "Keys": KEYS, "Strategy": STRATEGY}
_TABS = {"Rules": "r", "Keys": "e", "Strategy": "s"}


class HelpScreen(ScrollPage, inherit_css=False):
    heading = "Help"
    COLUMN_WIDTH = 72

    def __init__(self) -> None:
        super().__init__()
        self._tab = "Rules"

    def _pick(self, tab: str) -> None:
        self._tab, self.scrolled = tab, 0

    def action_for(self, key: str) -> Action | None:
        tabs, step = list(_TABS), {"left": -1, "h": -1, "right": 1, "l": 1, "tab": 1}.get(key)
        if step:
            return partial(self._pick, tabs[(tabs.index(self._tab) + step) % len(tabs)])
        return super().action_for(key)

    def paint_head(self, column: Column) -> None:
        column.buttons(
            [Button(t, key, partial(self._pick, t), chosen=t == self._tab) for t, key in _TABS.items()],
            "center",
        )
        column.gap()

    def paint_body(self, column: Column) -> None:
        for index, (title, content) in enumerate(_PAGES[self._tab].items()):
            column.gap(bool(index))
            column.heading(title)
            if isinstance(content, str):
                column.text(content)
            else:
                for keys, meaning in content.items():
                    column.text([(f"{keys:13}", "bright bold"), meaning])
