"""The players: as plates beside the board, as one row above it, or as a final score."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget
from typing_extensions import override

from dots_tui.ui.host import host_of
from dots_tui.ui.text import Span, Text, badge, centred, content, player_style, shortened, spread, width_of
from dots_tui.ui.widgets.clock import Clock, Face
from dots_tui.ui.widgets.figures import big
from dots_tui.ui.widgets.kept_lines import KeepsLines

_ROOM_FOR_NUMBER, _ROOM_BESIDE_BAR = 11, 15
"""Of a plate's width, with its margins."""


@dataclass(frozen=True)
class Player:
    side: int
    name: str
    letter: str
    boxes: int
    to_move: bool
    detail: str = ""
    away: bool = False
    rating: str = ""


Players = tuple[Player, ...]


class Plate(KeepsLines):
    """Three rows of words, with a big number on their right. It paints its own ground, so a turn restyles nothing."""

    def plate(self, rows: list[Text], number: int, style: str, ground: str = "$surface") -> Content:
        host, width = host_of(self), self.size.width
        edge = content([("▄" * width * host.abilities.shades, ground)])
        body = (
            Content(" ") + spread(row, [" ", (figure, style), "  "], width - 1)
            for row, figure in zip(rows, big(number, host.ascii_only), strict=True)
        )
        return Content("\n").join([edge, *(row.stylize_before(f"on {ground}") for row in body)])


class PlayerPlate(Plate):
    """It leaves a gap for its clock, and draws the share of the time that is left as a bar."""

    player: reactive[Player | None] = reactive(None)

    def __init__(self, clock: Clock | None = None) -> None:
        super().__init__(*filter(None, [clock]))
        self._clock = clock

    def on_mount(self) -> None:
        if self._clock:
            self.watch(self._clock, "face", self._clock_ticked, init=False)

    def _clock_ticked(self, before: Face, face: Face) -> None:
        if self._widths(before) != self._widths(face):
            self.refresh()

    def _widths(self, face: Face | None) -> tuple[int, int]:
        """Of the gap, and of the bar."""
        if face is None:
            return 0, 0
        return face.width + 1, math.ceil((self.outer_size.width - _ROOM_BESIDE_BAR) * min(1, face.share))

    def shown(self) -> tuple[Player | None, int, int]:
        return self.player, *self._widths(self._clock.face if self._clock else None)

    @override
    def render(self) -> Content:
        player, gap, bar = self.shown()
        if player is None:
            return Content()
        style = player_style(player.side)
        title = [badge(player.letter, player.side), (" ", ""), (player.name, "$bright bold")]
        rating, foot = (f" {player.rating}", "$muted"), [("    ", ""), ("━" * bar, style)]
        if player.rating and width_of([*title, rating]) <= self.size.width - _ROOM_FOR_NUMBER:
            title.append(rating)
        elif player.rating:  # Rather than cut a long name.
            foot = [("   ", ""), rating, (" " + "━" * (bar * 2 // 3 or bar), style)]
        middle: Text = [
            (" ›  " if player.to_move else "    ", f"{style} bold"),
            " " * gap,
            ("away", "$error") if player.away else (player.detail, "$muted"),
        ]
        ground = f"{style}-tint" if player.to_move else "$surface"
        return self.plate([title, middle, foot], player.boxes, style, ground)


class PlayersRow(KeepsLines):
    """Each player's score at their own end, and then their clock, if given two. Three or four have only scores."""

    players: reactive[Players | None] = reactive(None)
    middle: reactive[tuple[Span, ...]] = reactive(())
    """What stands between the two, if anything. Where the scores need the room, only its first span."""

    def __init__(self, clocks: Sequence[Clock] = (), classes: str | None = None) -> None:
        super().__init__(*clocks, classes=classes)
        self.clocks = clocks

    def on_mount(self) -> None:
        for clock in self.clocks:
            self.watch(clock, "face", self._clock_ticked, init=False)

    def _clock_ticked(self, before: Face, face: Face) -> None:
        if before.width != face.width:
            self.refresh()

    def watch_players(self, players: Players | None) -> None:
        for clock, player, inwards in zip(self.clocks, players or (), (1, -1), strict=False):
            clock.styles.offset = (inwards * width_of([_score(player)]), 0)

    def shown(self) -> Hashable:
        return self.players, self.middle, *(clock.face.width for clock in self.clocks)

    @override
    def render(self) -> Content:
        if self.players is None:
            return Content()
        if len(self.players) > 2:
            scores = [span for player in self.players for span in (("  ", ""), _score(player))][1:]
            return content([" " * ((self.size.width - width_of(scores)) // 2), *scores])
        room = self.size.width - 2 * max(width_of(self._end(player, 0)) for player in self.players)
        middle = self.middle if width_of(self.middle) <= room else self.middle[:1]
        half = (self.size.width - width_of(middle)) // 2
        left, right = (self._end(player, half) for player in self.players)
        return spread(left, "", half) + spread(middle, right[::-1], self.size.width - half)

    def _end(self, player: Player, width: int) -> list[Span]:
        end = [_score(player), (" " * self.clocks[player.side - 1].face.width if self.clocks else "", "")]
        name = shortened(player.name, width - width_of(end) - 2)
        end += [(" " * bool(name), ""), (name, "$bright bold" if player.to_move else "$muted")]
        rated = [*end, (" ", ""), (player.rating, "$dim")]
        return rated if player.rating and width_of(rated) < width else end


def _score(player: Player) -> Span:
    return badge(f"{player.letter} {player.boxes}", player.side)


class ShareBar(KeepsLines):
    """A bar that two fill from their own ends, so that whoever passes the middle has won. More fill it in a row."""

    boxes: reactive[tuple[int, ...]] = reactive((0, 0, 1))
    """Each player's, and the board's."""

    def shown(self) -> Hashable:
        return self.boxes

    @override
    def render(self) -> Content:
        *score, boxes = self.boxes
        ends = [round(self.size.width * taken / boxes) for taken in accumulate(score, initial=0)]
        bars = [
            ("━" * (end - start), player_style(side)) for side, (start, end) in enumerate(pairwise(ends), 1)
        ]
        rest = ("─" * (self.size.width - ends[-1]), "$faint")
        return content([*bars, rest] if bars[2:] else [bars[0], rest, bars[1]])


class FinalScore(Widget, inherit_css=False):
    players: reactive[Players | None] = reactive(None)

    @override
    def render(self) -> Content:
        if self.players is None:
            return Content()
        half, ascii_only = self.size.width // 2 - 1, host_of(self).ascii_only
        left, right = (
            [
                content([(centred(row, half), player_style(player.side))])
                for row in (*big(player.boxes, ascii_only), player.name)
            ]
            for player in self.players
        )
        gaps = (content([(gap, "$dim")]) for gap in ("  ", "──", "  ", "  "))
        return Content("\n").join(map(Content.assemble, left, gaps, right))
