"""The end of a live game: what the result card says, and the offers of another."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.message import Message
from textual.reactive import var
from typing_extensions import override

from dots_tui.games.state import SeatState
from dots_tui.online.records import Inbox, Offer, Started
from dots_tui.online.wording import rating_change, series_text
from dots_tui.rules import other
from dots_tui.ui.screens.game import GameScreen, Part
from dots_tui.ui.screens.game_parts import Result, names_at
from dots_tui.ui.text import COLOURS, Span

_ENDINGS = {"resign": "{} resigned.", "time": "{} ran out of time.", "abandoned": "{} did not come back."}


class LiveResult(Result):
    rematch: var[list[Span]] = var(list, init=False)
    """A span to a row."""
    parting_words: var[list[Span]] = var(list, init=False)
    footnote = var("", init=False)

    def __init__(self, page: GameScreen) -> None:
        super().__init__(
            page, "standings rematch accept decline withdraw next_game review share", "leave replay"
        )

    def compute_text(self) -> list[Span]:
        state = self.state
        if not state.record.over:
            return []
        rows, series = [[span] for span in _outcome(state)], (series_text(state, COLOURS[1:]), "$muted")
        if state.series and (self.beside or not (rows or self.rematch)):
            rows.append([series])
        elif state.series and not self.rematch:  # Under a narrow board, each row hides one of the board's.
            rows[0] += [(" ", ""), series]
        last = [*self.rematch, (self.footnote, "$accent")]
        rows += [self.parting_words, *([span] for span in last if span[0])]
        return [span for row in rows if row for span in (("\n", ""), *row)][1:]


def _outcome(state: SeatState) -> Iterator[Span]:
    """How it ended, and what it did to the player's rating."""
    record, you = state.record, state.you
    if record.reason == "void":
        yield "One side drew no line, so it does not count.", "$muted"
    elif record.winner and record.reason in _ENDINGS:
        loser = other(record.winner)
        no_show = record.reason == "abandoned" and loser not in record.game.movers
        ending = "{} did not start." if no_show else _ENDINGS[record.reason]
        yield ending.format("You" if loser == you else names_at(state)[loser - 1]), ""
    if you and record.live and record.live.rating_changes:
        yield rating_change(record, you), "$success" if record.live.rating_changes[you - 1] >= 0 else "$error"


class Rematch(Part):
    """Its buttons and its status are for the result card."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "rematch", "Rematch"),
        Binding("m", "accept", "Accept"),
        Binding("x", "decline", "Decline"),
        Binding("w", "withdraw", "Withdraw"),
    ]

    theirs: var[Offer | None] = var(None, init=False, bindings=True)
    mine: var[Offer | None] = var(None, init=False, bindings=True)
    stakes = var("", init=False)
    """Of their offer."""
    status: var[list[Span]] = var(list, init=False)

    @dataclass
    class Begun(Message):
        """By correspondence. A live game fetches its players itself."""

        game_id: int

    def __init__(self, page: GameScreen) -> None:
        super().__init__(page)
        self._online, self._offered_id = page.services.need_online(), 0

    def on_mount(self) -> None:
        self.watch(self.page, "inbox", self._take_inbox)

    def answers(self, offer: Offer) -> bool:
        return offer.rematch_of == self.state.record.id

    def _take_inbox(self, inbox: Inbox) -> None:
        self.theirs = next(filter(self.answers, inbox.challenges), None)
        self.mine = next(filter(self.answers, inbox.own_offers), None)
        self._offered_id = self.mine.id if self.mine else self._offered_id
        if self.state.record.correspondence and (game_id := inbox.game_from(self._offered_id)):
            self.post_message(self.Begun(game_id))

    def watch_theirs(self, offer: Offer | None) -> None:
        self.stakes = ""
        if offer:
            self.page.attempt(partial(self._ask_stakes, offer), "stakes")

    async def _ask_stakes(self, offer: Offer) -> None:
        self.stakes = await self._online.stakes_of(offer)

    def compute_status(self) -> list[Span]:
        if self.theirs:
            asks = (f"{self.theirs.name} wants a rematch.", "$accent bold")
            return [asks, (f"It would be {self.stakes}.", "$muted")] if self.stakes else [asks]
        return [("Rematch offered. Waiting...", "$accent")] if self.mine else []

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        only_if = {
            "rematch": "rematch" in self.state.actions and not (self.theirs or self.mine),
            "withdraw": self.mine is not None and self.theirs is None,
        }
        return only_if.get(action, self.theirs is not None) and super().check_action(action, parameters)

    def action_rematch(self) -> None:
        self.page.attempt(self._offer)

    action_accept = action_rematch

    async def _offer(self) -> None:
        outcome = await self._online.rematch(self.state.record.id)
        if not isinstance(outcome, Started):
            self._offered_id = outcome.offer.id
        elif not outcome.summons:
            self.post_message(self.Begun(outcome.game_id))

    async def give_up(self) -> None:
        """On leaving. An offer by correspondence can wait."""
        if self.mine and not self.mine.terms.correspondence:
            await self._online.withdraw()

    def action_decline(self) -> None:
        if self.theirs:
            self.page.attempt(partial(self._online.decline, self.theirs.id))

    def action_withdraw(self) -> None:
        if self.mine:
            self.page.attempt(partial(self._online.withdraw, self.mine.id))
