"""A live game between two people, or a Streak run, to play or to watch."""

import math
import time
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dots_tui.play.games.clocks import clock_face
from dots_tui.play.games.seat import Seat
from dots_tui.play.online.ports import LiveSeat
from dots_tui.play.online.records import Offer
from dots_tui.play.online.terms import Terms
from dots_tui.play.online.wording import describe_terms, marked_names, stakes
from dots_tui.rules import other
from dots_tui.ui.cards.question import Question
from dots_tui.ui.screens.board_plan import least_stacked
from dots_tui.ui.screens.game import LEAVE
from dots_tui.ui.screens.online.empty_seat import EmptySeat
from dots_tui.ui.screens.stored_game import StoredGameScreen
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import COLOURS, Span, Text, spans
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.players import ClockFace, Player
from dots_tui.ui.widgets.way_back import WAY_BACK, WayBack

LOW_TIME_MS = 20_000
_ENDINGS = {"resign": "{} resigned.", "time": "{} ran out of time.", "abandoned": "{} did not come back."}


class LiveScreen(StoredGameScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("x", "resign", "Resign"),
        Binding("c", "claim", "Claim win"),
        Binding("c", "call_off", "Call off"),
        Binding("m", "rematch", "Rematch"),
        Binding("m", "accept", "Accept"),
        Binding("x", "decline", "Decline"),
        Binding("w", "withdraw", "Withdraw"),
        Binding("s", "sit", "My seat"),
        Binding("y", "let_in", "Let in"),
        Binding("n", "keep_out", "No"),
        LEAVE,
    ]
    BUTTONS = ("resign", "claim", "call_off", "sit", "let_in", "keep_out")
    RESULT_BUTTONS = ("rematch", "accept", "decline", "withdraw", "leave", "review", "replay")

    def __init__(self, game_id: int, invited: bool = False) -> None:
        super().__init__()
        self.game_id = game_id
        self.empty_seat, self._way_back = EmptySeat(self, invited), WayBack(id="way-back", classes="below")
        self._now = time.time()
        self._question: Question | None = None
        self._stakes: dict[int, str] = {}
        """Of the rematches that were offered."""

    async def sit(self) -> Seat:
        online = self.services.need_online()
        if online.inbox.playing and online.inbox.game_id == self.game_id:
            self._way_back.text = spans(await online.way_back())
        return await online.seat(self.game_id)

    def on_mount(self) -> None:
        if self._way_back.command and not (self.beside or self._way_back_rows()):
            self.say(" ".join([WAY_BACK, self._way_back.command]))

    @property
    def redundant(self) -> bool:
        return any(
            isinstance(page, LiveScreen)
            and (page.game_id, page.state.sides) == (self.game_id, self.state.sides)
            for page in self.app.screen_stack
        )

    def update_view(self) -> None:
        self._now = time.time()
        super().update_view()

    def update_body(self) -> None:
        super().update_body()
        self.empty_seat.update()
        if (offer := self.rematch_offer()) and offer.id not in self._stakes:
            self._stakes[offer.id] = ""
            self.attempt(partial(self._ask_stakes, offer), "stakes")
        turn, clocks, claim_at = self.state.record.turn, self.state.clocks_ms(self._now), self.state.claim_at
        # Wake just as a figure on the screen changes, and not at all if none will.
        left = [clocks[turn - 1] / 1000] if clocks and turn else []
        left += [claim_at - self._now] if claim_at else []
        self.wake_in(next((seconds % 1 + 0.01 for seconds in left if seconds > 0), None))

    # Actions.

    def offers(self, action: str) -> bool | None:
        state = self.state
        if not super().offers(action):
            return False
        request = self.empty_seat.request is not None
        if request and not self.beside and action in ("resign", "claim", "call_off"):
            return False  # The top bar has room for the answers only.
        if action in ("claim", "call_off"):
            if not state.claim_at or state.record.counts != (action == "claim"):
                return False
            return state.claim_at <= self._now or None
        asked, asking = self.rematch_offer() is not None, self._offered_rematch()
        return {
            "resign": isinstance(self.seat, LiveSeat),
            "sit": self.empty_seat.may_be_mine,
            "let_in": request,
            "keep_out": request,
            "rematch": bool(state.you) and not (asked or asking),
            "accept": asked,
            "decline": asked,
            "withdraw": bool(state.you) and asking and not asked,
        }.get(action, True)

    @refusable
    async def action_back(self) -> None:
        async def leave() -> None:
            self.host.close(self)

        if self.state.sides and not self.state.record.over:
            text = "The game goes on, and so does your clock. Online brings you back."
            self._ask(Question("Leave the board?", text, "Yes, leave", leave))
            return
        if self._offered_rematch() or self.empty_seat.asking:
            await self.services.need_online().withdraw()
        await leave()

    def action_resign(self) -> None:
        void = "One of you has drawn no line, so the game will be void."
        text = "Your opponent will win this game." if self.state.record.counts else void
        self._ask(Question("Resign?", text, "Yes, resign", self.seat.resign))

    def _ask(self, question: Question) -> None:
        self._question = question
        self.app.push_screen(question)

    def changed(self) -> None:
        if self._question and self.state.record.over:  # It was about a game in progress.
            self._question.close()

    @refusable
    async def action_claim(self) -> None:
        assert isinstance(self.seat, LiveSeat)
        await self.seat.claim()

    @refusable
    async def action_rematch(self) -> None:
        await self.services.need_online().rematch()

    action_call_off, action_accept = action_claim, action_rematch

    @refusable
    async def action_decline(self) -> None:
        if offer := self.rematch_offer():
            await self.services.need_online().decline(offer.id)

    @refusable
    async def action_withdraw(self) -> None:
        await self.services.need_online().withdraw()

    def action_sit(self) -> None:
        self.empty_seat.question()

    @refusable
    async def action_let_in(self) -> None:
        if request := self.empty_seat.request:
            await self.services.need_online().accept(request.id)

    @refusable
    async def action_keep_out(self) -> None:
        if request := self.empty_seat.request:
            await self.services.need_online().decline(request.id)

    # The game in progress.

    def compose_panel(self) -> ComposeResult:
        yield from super().compose_panel()
        yield self._way_back

    def _way_back_rows(self) -> int:
        """Under the board, if that leaves room for the board."""
        rows = len(self._way_back.rows(self.app.size.width - 2)) if self._way_back.command else 0
        return rows * (least_stacked(self.state.game.board, 1, rows).height < self.app.size.height)

    def title_text(self) -> Text:
        record = self.state.record
        if record.live:
            heading = f"{'Game' if self.state.sides else 'Watching'} {record.id}"
        else:
            heading = "Watching · " + (
                f"Streak {record.streak}" if record.kind == "streak" else record.kind.capitalize()
            )
        return [(heading, "$bright bold")]

    def top_buttons(self) -> list[ActionButton]:
        """A narrow window needs its rows for the board."""
        return [ActionButton(self, action, classes="-bare unless-beside") for action in self.BUTTONS]

    def rows_of_panel(self) -> int:
        return super().rows_of_panel() if self.state.record.over else self._way_back_rows()

    def rows_above(self, beside: bool) -> int:
        return int(not beside)

    def player(self, side: int) -> Player:
        player, clocks = super().player(side), self.state.clocks_ms(self._now)
        if clocks and (control := self._terms().clock):
            ms = clocks[side - 1]
            player = replace(player, clock=ClockFace(clock_face(ms), ms / control.base_ms, ms < LOW_TIME_MS))
        return replace(player, away=side in self._away())

    def names(self) -> tuple[str, str]:
        return marked_names(self.state.record) if self.state.record.live else super().names()

    def update_panel(self) -> None:
        super().update_panel()
        room = not (self.state.record.over or (self.beside and self._away()))  # Their absence needs the rows.
        self.set_class(bool(self._way_back.command) and room, "-way-back")
        # Names are cut short here, and two can look the same.
        first, second = (
            replace(one, name="You") if one.side == self.state.you else one for one in self.players()
        )
        self.players_row.players = None if self.beside else (first, second)

    def _terms(self) -> Terms:
        return Terms.of(self.state.record)

    def _away(self) -> list[int]:
        live = self.state.record.live
        if live is None or self.state.record.over:
            return []
        return [side for side, since in enumerate(live.away_since, 1) if since and side != self.state.you]

    def details_text(self) -> Text:
        record = self.state.record
        terms = (
            f"{describe_terms(self._terms())} · {stakes(record, self.state.you)}\n\n" if record.live else ""
        )
        return [terms, *spans(self._news() or super().details_text())]

    def _news(self) -> Text:
        if about_seat := self.empty_seat.news():
            return [about_seat]
        if not (away := self._away()):
            return ""
        news: list[Span] = [
            (f"{' and '.join(self.names()[side - 1] for side in away)} disconnected.", "$error bold")
        ]
        if claim_at := self.state.claim_at:
            wait = math.ceil(claim_at - self._now)
            deed = "claim the win" if self.state.record.counts else "call it off"
            news.append((f"\nYou can {deed}" + (f"\nin {wait} s." if wait > 0 else "."), "$foreground"))
        return news

    def status(self) -> Text:
        if self.state.record.over and self.state.you is None:
            return [self.turn_text()]  # It holds a name, which may be long.
        if not self.beside and (about_seat := self.empty_seat.news()):
            return [about_seat]
        if self.beside or not (away := self._away()):
            return super().status()
        wait = math.ceil((self.state.claim_at or 0) - self._now)
        return [(f"{COLOURS[away[0]]} disconnected.", "$error bold"), f" Claim in {wait} s." * (wait > 0)]

    # The result.

    def rematch_offer(self) -> Offer | None:
        """The opponent's offer of another game, which the result card shows."""
        if not (self.state.record.over and self.state.you):
            return None
        rival = self.state.record.player_ids[other(self.state.you) - 1]
        offers = self.services.need_online().inbox.challenges
        return next((offer for offer in offers if offer.kind == "rematch" and offer.player_id == rival), None)

    async def _ask_stakes(self, offer: Offer) -> None:
        self._stakes[offer.id] = await self.services.need_online().stakes_of(offer)
        self.update_view()

    def _offered_rematch(self) -> bool:
        offer = self.services.need_online().inbox.offer
        return offer is not None and offer.kind == "rematch"

    def result_text(self) -> Text:
        record, you, rows = self.state.record, self.state.you, []
        if record.reason == "void":
            rows.append(("One side drew no line, so it does not count.", "$muted"))
        elif record.winner and record.reason in _ENDINGS:
            loser = other(record.winner)
            rows.append(
                (_ENDINGS[record.reason].format("You" if loser == you else self.names()[loser - 1]), "")
            )
        if you and record.live and record.live.rating_changes:
            change = record.live.rating_changes[you - 1]
            rows.append((f"Rating {change:+}", "$success" if change >= 0 else "$error"))
        if offer := self.rematch_offer():
            rows.append((f"{offer.name} wants a rematch.", "$accent bold"))
            rows += (
                [(f"It would be {self._stakes[offer.id]}.", "$muted")] if self._stakes.get(offer.id) else []
            )
        elif you and self._offered_rematch():
            rows.append(("Rematch offered. Waiting...", "$accent"))
        return [("\n" * bool(index) + text, style) for index, (text, style) in enumerate(rows)]
