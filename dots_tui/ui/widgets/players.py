"""The two players: as plates beside the board, as one row above it, or as a final score."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget
from typing_extensions import override

from dots_tui.ui.host import host_of
from dots_tui.ui.text import (
    Span,
    Text,
    badge,
    centred,
    content,
    player_style,
    shortened,
    spread,
    width_of,
)
from dots_tui.ui.widgets.digits import big
from dots_tui.ui.widgets.kept_lines import KeepsLines

_NUMBER_WIDTH = 8
"""Of a plate's two big digits."""


@dataclass(frozen=True)
class ClockFace:
    time: str
    share: float
    """Of the time that the game began with."""
    low: bool

    def span(self, running: bool) -> Span:
        if running:
            return f" {self.time} ", f"$background on ${'error' if self.low else 'bright'} bold"
        return f" {self.time} ", f"${'error' if self.low else 'foreground'} on $panel bold"


@dataclass(frozen=True)
class Player:
    side: int
    name: str
    letter: str
    boxes: int
    to_move: bool
    detail: str = ""
    clock: ClockFace | None = None
    away: bool = False
    rating: str = ""


Players = tuple[Player, Player]


class Plate(KeepsLines):
    """Three rows of words, with a big number on their right."""

    def plate(self, rows: list[Text], number: int, style: str) -> Content:
        digits = big(number, host_of(self).ascii_only)
        return Content("\n").join(
            spread(row, [" ", (figure, style)], self.size.width)
            for row, figure in zip(rows, digits, strict=True)
        )


class PlayerPlate(Plate):
    player: reactive[Player | None] = reactive(None)

    def shown(self) -> Hashable:
        return self.player

    def watch_player(self, player: Player | None) -> None:
        if player:
            self.update_classes({f"-side-{player.side}": True, "-to-move": player.to_move}, animate=False)

    @override
    def render(self) -> Content:
        if (player := self.player) is None:
            return Content()
        style = player_style(player.side)
        clock, time_bar = [], ""
        if player.clock:
            clock = [player.clock.span(player.to_move), (" ", "")]
            time_bar = "━" * math.ceil((self.size.width - 12) * min(1, player.clock.share))
        title = [badge(player.letter, player.side), (" ", ""), (player.name, "$bright bold")]
        rating, foot = (f" {player.rating}", "$muted"), [("    ", ""), (time_bar, style)]
        if player.rating and width_of([*title, rating]) <= self.size.width - _NUMBER_WIDTH:
            title.append(rating)
        elif player.rating:  # Rather than cut a long name.
            shorter = time_bar[: len(time_bar) * 2 // 3 or 1]
            foot = [("   ", ""), rating, (f" {shorter}", style)]
        rows: list[Text] = [
            title,
            [
                (" ›  " if player.to_move else "    ", f"{style} bold"),
                *clock,
                ("away", "$error") if player.away else (player.detail, "$muted"),
            ],
            foot,
        ]
        return self.plate(rows, player.boxes, style)


class _Pair(KeepsLines):
    players: reactive[Players | None] = reactive(None)

    def shown(self) -> Hashable:
        return self.players

    @override
    def render(self) -> Content:
        return self.render_pair(*self.players) if self.players else Content()

    def render_pair(self, first: Player, second: Player) -> Content:
        raise NotImplementedError


class PlayersRow(_Pair):
    middle: reactive[tuple[Span, ...]] = reactive(())
    """What stands between the two, if anything. Where the scores need the room, only its first span."""

    def shown(self) -> Hashable:
        return self.players, self.middle

    def render_pair(self, first: Player, second: Player) -> Content:
        room = self.size.width - 2 * max(width_of(self._end(player, 0)) for player in (first, second))
        middle = self.middle if width_of(self.middle) <= room else self.middle[:1]
        half = (self.size.width - width_of(middle)) // 2
        left, right = (self._end(player, half) for player in (first, second))
        return spread(left, "", half) + spread(middle, right[::-1], self.size.width - half)

    def _end(self, player: Player, width: int) -> list[Span]:
        end = [badge(f"{player.letter} {player.boxes}", player.side)]
        end += [player.clock.span(player.to_move)] if player.clock else []
        name = shortened(player.name, width - width_of(end) - 2)
        end += [(" " * bool(name), ""), (name, "$bright bold" if player.to_move else "$muted")]
        rated = [*end, (" ", ""), (player.rating, "$dim")]
        return rated if player.rating and width_of(rated) < width else end


class ShareBar(Widget, inherit_css=False):
    """A bar that each player fills from their own end. Whoever passes the middle has won."""

    boxes = reactive((0, 0, 1))
    """Each player's, and the board's."""

    @override
    def render(self) -> Content:
        width = self.size.width
        red, blue = (round(width * taken / self.boxes[2]) for taken in self.boxes[:2])
        return content([("━" * red, "$red"), ("─" * (width - red - blue), "$faint"), ("━" * blue, "$blue")])


class FinalScore(_Pair):
    def render_pair(self, first: Player, second: Player) -> Content:
        half, ascii_only = self.size.width // 2 - 1, host_of(self).ascii_only
        left, right = (
            [
                content([(centred(row, half), player_style(player.side))])
                for row in (*big(player.boxes, ascii_only), player.name)
            ]
            for player in (first, second)
        )
        gaps = (content([(gap, "$dim")]) for gap in ("  ", "──", "  ", "  "))
        return Content("\n").join(map(Content.assemble, left, gaps, right))
