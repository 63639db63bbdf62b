"""A live game between two people, or a Streak run, to play or to watch."""

import math
import time
from dataclasses import replace
from functools import partial

from textual.geometry import Region

from dots_tui.play.games.clocks import clock_face
from dots_tui.play.games.seat import Seat
from dots_tui.play.games.state import SeatState
from dots_tui.play.online.ports import LiveSeat
from dots_tui.play.online.records import Offer
from dots_tui.play.online.terms import Terms
from dots_tui.rules import other
from dots_tui.ui.online.terms import describe_terms
from dots_tui.ui.paint.canvas import Canvas
from dots_tui.ui.paint.text import Span, Text
from dots_tui.ui.screens.game import COLOURS, GameScreen
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.card import Question
from dots_tui.ui.widgets.column import Column
from dots_tui.ui.widgets.players import Clock, Player, paint_players_row

LOW_TIME_MS = 20_000
_ENDINGS = {"resign": "{} resigned.", "time": "{} ran out of time.", "abandoned": "{} did not come back."}


class LiveScreen(GameScreen, inherit_css=False):
    def __init__(self, game_id: int) -> None:
        super().__init__()
        self.game_id = game_id
        self._now = time.time()

    async def sit(self) -> Seat:
        return await self.services.need_online().seat(self.game_id)

    def changed(self, before: SeatState | None) -> None:
        super().changed(before)
        record = self.state.record
        if record.live is None:
            self.heading = f"Watching · Streak {record.streak}"
        else:
            self.heading = f"{'Game' if self.state.sides else 'Watching'} {record.id}"

    def update_board(self) -> None:
        super().update_board()
        self._now = time.time()
        turn, clocks, claim_at = self.state.record.turn, self.state.clocks_ms(self._now), self.state.claim_at
        # Wake just as a figure on the screen changes, and not at all if none will.
        left = [clocks[turn - 1] / 1000] if clocks and turn else []
        left += [claim_at - self._now] if claim_at else []
        self.wake_in(next((seconds % 1 + 0.01 for seconds in left if seconds > 0), None))

    async def back(self) -> None:
        if self.ready and self.state.sides and not self.state.record.over:
            text = "The game goes on, and so does your clock. Online brings you back."
            self.show(Question("Leave the board?", text, "Yes, leave", partial(self.dots.close_page, self)))
            return
        if self._offered_rematch():
            await self.services.need_online().withdraw()
        self.dots.close_page(self)

    # The game in progress.

    def player(self, side: int) -> Player:
        player, clocks = super().player(side), self.state.clocks_ms(self._now)
        if clocks and (control := self._terms().clock):
            ms = clocks[side - 1]
            player = replace(player, clock=Clock(clock_face(ms), ms / control.base_ms, ms < LOW_TIME_MS))
        return replace(player, detail=[("away", "bad")]) if side in self._away() else player

    def _terms(self) -> Terms:
        live = self.state.record.live
        return Terms(self.state.game.board, live.clocks.control if live and live.clocks else None)

    @property
    def _counts(self) -> bool:
        """A game that ends before both have drawn a line is void."""
        return len(set(self.state.game.movers)) == 2

    def _away(self) -> list[int]:
        live = self.state.record.live
        if live is None or self.state.record.over:
            return []
        return [side for side, since in enumerate(live.away_since, 1) if since and side != self.state.you]

    def _news(self) -> Text:
        if not (away := self._away()):
            return ""
        news: list[Span] = [
            (f"{' and '.join(self.names()[side - 1] for side in away)} disconnected.", "bad bold")
        ]
        if claim_at := self.state.claim_at:
            wait = math.ceil(claim_at - self._now)
            deed = "claim the win" if self._counts else "call it off"
            news.append((f"\nYou can {deed}" + (f"\nin {wait} s." if wait > 0 else "."), "text"))
        return news

    def playing_buttons(self) -> list[Button]:
        return self._ways_to_end() if self.panel else []

    def top_buttons(self) -> list[Button]:
        """A narrow window needs its rows for the board."""
        return [] if self.panel or not self.ready else [b for b in self._ways_to_end() if b.enabled]

    def _ways_to_end(self) -> list[Button]:
        if not isinstance(self.seat, LiveSeat) or self.state.record.over:
            return []
        buttons = [Button("Resign", "x", self._ask_resign)]
        if claim_at := self.state.claim_at:
            label = "Claim win" if self._counts else "Call off"
            buttons.append(Button(label, "c", self.seat.claim, enabled=claim_at <= self._now))
        return buttons

    def _ask_resign(self) -> None:
        text = (
            "Your opponent will win this game."
            if self._counts
            else "One of you has drawn no line, so the game will be void."
        )
        self.show(Question("Resign?", text, "Yes, resign", self.seat.resign))

    def rows_above(self) -> int:
        return 0 if self.panel else 1

    def paint_above(self, canvas: Canvas, region: Region) -> None:
        if region.height:
            # Names are cut short here, and two can look the same.
            players = (self.player(side) for side in (1, 2))
            named = (replace(p, name="You") if p.side == self.state.you else p for p in players)
            paint_players_row(canvas, region, *named)

    def paint_details(self, column: Column) -> None:
        if live := self.state.record.live:
            column.text(
                f"{describe_terms(self._terms())} · {'rated' if live.rated else 'casual'}", "dim", "center"
            )
        column.gap()
        column.text(self._news(), align="center")

    def status(self) -> Text:
        if self.state.record.over and self.state.you is None:
            return [self.turn_text()]  # It holds a name, which may be long.
        if self.panel or not (away := self._away()):
            return super().status()
        wait = math.ceil((self.state.claim_at or 0) - self._now)
        return [(f"{COLOURS[away[0]]} disconnected.", "bad bold"), f" Claim in {wait} s." * (wait > 0)]

    # The result.

    def rematch_offer(self) -> Offer | None:
        """The opponent's offer of another game, which the result card shows."""
        if not (self.ready and self.state.record.over and self.state.you):
            return None
        rival = self.state.record.player_ids[other(self.state.you) - 1]
        offers = self.services.need_online().inbox.challenges
        return next((offer for offer in offers if offer.kind == "rematch" and offer.player_id == rival), None)

    def _offered_rematch(self) -> bool:
        offer = self.services.need_online().inbox.offer
        return offer is not None and offer.kind == "rematch"

    def result_text(self) -> Text:
        record, you, rows = self.state.record, self.state.you, []
        if record.reason == "void":
            rows.append(("One side drew no line, so it does not count.", "muted"))
        elif record.winner and record.reason in _ENDINGS:
            loser = other(record.winner)
            rows.append(
                (_ENDINGS[record.reason].format("You" if loser == you else self.names()[loser - 1]), "text")
            )
        if you and record.live and record.live.rating_changes:
            change = record.live.rating_changes[you - 1]
            rows.append((f"Rating {change:+}", "good" if change >= 0 else "bad"))
        if offer := self.rematch_offer():
            rows.append((f"{offer.name} wants a rematch.", "gold bold"))
        elif you and self._offered_rematch():
            rows.append(("Rematch offered. Waiting...", "gold"))
        return [("\n" * bool(index) + text, ink) for index, (text, ink) in enumerate(rows)]

    def result_buttons(self) -> list[Button]:
        online, buttons = self.services.need_online(), []
        if offer := self.rematch_offer():
            buttons = [
                Button("Accept", "m", online.rematch),
                Button("Decline", "x", partial(online.decline, offer.id)),
            ]
        elif self.state.you and self._offered_rematch():
            buttons = [Button("Withdraw", "w", online.withdraw)]
        elif self.state.you:
            buttons = [Button("Rematch", "m", online.rematch)]
        return [*buttons, Button("Leave", "v", self.back), *self.study_buttons()]
