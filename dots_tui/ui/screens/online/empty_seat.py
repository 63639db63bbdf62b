"""A dropped guest's seat, as a live game's page shows it to a spectator and to the opponent."""

from dots_tui.games.state import SeatState
from dots_tui.online.actions import askable_seat, dropped_guests
from dots_tui.online.records import Offer
from dots_tui.ui.cards.seat import SeatCard
from dots_tui.ui.screens.game import GameScreen
from dots_tui.ui.text import COLOURS, Span


class EmptySeat:
    def __init__(self, page: GameScreen, invited: bool) -> None:
        """`invited` says that the player came by the room's code, as a guest who dropped would."""
        self._page, self._invited = page, invited
        self._first: SeatState | None = None
        self._card: SeatCard | None = None
        self._questioned = self._was_asking = False
        self._rung_for: Offer | None = None

    @property
    def request(self) -> Offer | None:
        """What waits for this player's answer. It is not on a card, which would take keys from the board."""
        offers = self._page.services.need_online().inbox.challenges if self._page.state.sides else ()
        return next((offer for offer in offers if offer.kind == "sit"), None)

    @property
    def asking(self) -> bool:
        offer, record = self._page.services.need_online().inbox.offer, self._page.state.record
        return offer is not None and offer.kind == "sit" and offer.target_id in record.player_ids

    @property
    def may_be_mine(self) -> bool:
        state = self._page.state
        if state.sides or self.asking or self._page.services.need_online().inbox.playing:
            return False
        # A dead connection takes a while to be noticed, and a code need not wait for that.
        guests = bool(state.record.live and any(state.record.live.guests))
        return askable_seat(state.record) is not None or (guests and self._invited and self._takes_code)

    @property
    def _takes_code(self) -> bool:
        return self._page.services.account.resume_code is not None

    def news(self) -> Span | None:
        state = self._page.state
        if (request := self.request) and state.you:
            return f"Let {request.name} play {COLOURS[3 - state.you]}?", "$accent bold"
        return ("You have asked for the seat...", "$accent bold") if self.asking else None

    def question(self) -> None:
        self._card = SeatCard(self._page.state.record, self._takes_code)
        self._page.app.push_screen(self._card)

    def update(self) -> None:
        page, record = self._page, self._page.state.record
        if self._first is None or self._first.record.id != record.id:
            self._first = page.state
        side = askable_seat(record)
        if self._card and not self._card.closing and (record.over or self._card.side != side):
            self._card.close()
            self._card, self._questioned = None, False
        # Whoever has drawn a line since this spectator came is someone else.
        unseen = set(dropped_guests(record)) - set(record.game.movers[len(self._first.game.lines) :])
        if self._invited and unseen and not self._questioned and self.may_be_mine and page.is_active:
            self._questioned = True
            self.question()
        if self._was_asking and not (self.asking or page.services.need_online().inbox.playing):
            page.notify("Not let in.", severity="warning")
        if self.request not in (None, self._rung_for):
            page.app.bell()
        self._was_asking, self._rung_for = self.asking, self.request
