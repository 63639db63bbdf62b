"""Stepping through the lines of a game: what a replay, a review and the analysis board share."""

from textual.binding import Binding
from textual.containers import HorizontalGroup

from dots_tui.games.records import GameRecord
from dots_tui.notation.branches import MAX_LINES
from dots_tui.rules import Game
from dots_tui.ui.host import host_of
from dots_tui.ui.screens.page import Page
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.players import Player, Players

LEAST_SECONDS_A_LINE = 0.2
_WIDTH_BUT_ARROWS = 29
_ON_BUTTONS = (
    Binding("up,k,home", f"step({-MAX_LINES})", "Start", key_display="↑"),
    Binding("left,h", "step(-1)", key_display="←"),
    Binding("right,l", "step(1)", key_display="→"),
    Binding("down,j,end", f"step({MAX_LINES})", "End", key_display="↓"),
)
STEPS = (*_ON_BUTTONS, Binding("pageup", "step(-10)"), Binding("pagedown", "step(10)"))
"""For a page whose `action_step` goes on by so many lines."""


def players_of(game: Game, names: tuple[str, ...], letters: tuple[str, ...]) -> Players:
    return tuple(
        Player(i + 1, names[i], letters[i], boxes, game.turn == i + 1 and not game.over)
        for i, boxes in enumerate(game.score)
    )


def title_of(kind: str, record: GameRecord) -> str:
    return f"{kind} · ID {record.id}" if record.id else kind


class StepButtons(HorizontalGroup):
    def __init__(self, page: Page, plays: bool = False) -> None:
        """With `plays`, a `Playback`'s Play or Pause stands in the middle."""
        buttons = [
            ActionButton(page, binding.action, classes=f"-centred does-{name}")
            for binding, name in zip(_ON_BUTTONS, ("start", "previous", "next", "end"), strict=True)
        ]
        if plays:
            buttons[2:2] = (
                ActionButton(page, one, classes=f"-centred does-{one}") for one in ("play", "pause")
            )
        super().__init__(*buttons, id="steps", classes="below")

    def on_resize(self) -> None:
        needs = _WIDTH_BUT_ARROWS + 2 * max(3, host_of(self).abilities.tap_size.width)
        self.set_class(len(self.children) > len(_ON_BUTTONS) and self.size.width < needs, "-slim")
