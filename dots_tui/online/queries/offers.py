"""Offers to play. A player has one of a live game, which ends with its connection, and standing ones besides."""

from typing import Any

from sqlalchemy import ColumnElement, Select, bindparam, func, or_, select

from dots_tui.games.rows import time_control, time_control_columns
from dots_tui.games.visibility import listed
from dots_tui.notation import start_name
from dots_tui.online.limits import in_turn
from dots_tui.online.queries.blocks import kept_apart
from dots_tui.online.queries.shares import ListShares
from dots_tui.online.records import Offer
from dots_tui.online.terms import Terms
from dots_tui.storage import topics
from dots_tui.storage.repository import Repository, stored_start
from dots_tui.storage.tables.accounts import player
from dots_tui.storage.tables.online import HELD, offer, rating

HELD_SECONDS = 3600

_target = player.alias("target")
_ALL = (
    select(offer, player.c.name, _target.c.name.label("target_name"), rating.c.bot)
    .join(player, player.c.id == offer.c.player_id)
    .outerjoin(_target, _target.c.id == offer.c.target_id)
    .outerjoin(rating, rating.c.player_id == offer.c.player_id)
    .order_by(offer.c.id)
)
_OFFERS = _ALL.where(offer.c.kind != HELD, listed(), listed(_target))
_STANDING = offer.c.presence_id.is_(None)
_QUICK = _OFFERS.where(offer.c.kind == "quick")
_QUICK_MAKERS = select(offer.c.id, offer.c.player_id).join(player, player.c.id == offer.c.player_id)
_QUICK_MAKERS = _QUICK_MAKERS.where(offer.c.kind == "quick", listed()).order_by(_STANDING, offer.c.id)
_CONCERNING = _OFFERS.where(or_(offer.c.player_id == bindparam("id"), offer.c.target_id == bindparam("id")))


class Offers(Repository):
    def get(self, offer_id: int) -> Offer | None:
        return self._first(offer.c.id == offer_id)

    def in_room(self, room: str) -> Offer | None:
        return self._first(offer.c.room == room)

    def hold_room(self, made: Offer) -> None:
        """A player holds only their latest."""
        self.cancel_where((offer.c.kind == HELD) & (offer.c.player_id == made.player_id))
        held = {"kind": HELD, "presence_id": None, "made_at": self._tx.now}
        self._execute(offer.update().where(offer.c.id == made.id).values(held))
        self._announce(made.player_id, None)

    def held_room(self, room: str) -> Offer | None:
        held = offer.c.kind == HELD, offer.c.room == room, offer.c.made_at > self._tx.now - HELD_SECONDS
        return next(iter(self._offers(_ALL.where(*held, listed()))), None)

    def quick_match(self, terms: Terms, player_id: int) -> Offer | None:
        """The oldest on these terms that no block forbids, and the player's own only if there is no other."""
        same_clock = (offer.c[name] == value for name, value in time_control_columns(terms.clock).items())
        same = offer.c.kind == "quick", offer.c.size == start_name(terms.start), *same_clock
        others = offer.c.player_id != player_id, ~kept_apart(offer.c.player_id, player_id)
        return self._first(*same, *others) or self._first(*same, offer.c.player_id == player_id)

    def made_through(self, offer_id: int, connection_id: str) -> bool:
        return self._first(offer.c.id == offer_id, offer.c.presence_id == connection_id) is not None

    def quick(self, limit: int) -> list[Offer]:
        """Those of live games first, and everyone's first before anyone's second."""
        chosen = ListShares(self._tx).few(_QUICK_MAKERS, limit)
        offers = self._offers(_QUICK.where(offer.c.id.in_(chosen))) if chosen else []
        return sorted(in_turn(offers, lambda one: one.player_id), key=lambda one: one.terms.correspondence)

    def count_quick(self) -> int:
        return self._execute(select(func.count()).select_from(_QUICK_MAKERS.subquery())).scalar_one()

    def all_quick(self) -> list[Offer]:
        return self._offers(_QUICK)

    def live_rematch_of(self, game_id: int) -> Offer | None:
        return self._first(offer.c.rematch_of == game_id, ~_STANDING)

    def concerning(self, player_id: int) -> list[Offer]:
        return self._offers(_CONCERNING, id=player_id)

    def add(self, new: Offer, connection_id: str) -> Offer:
        if not new.terms.correspondence:
            self.cancel_own(new.player_id)
        if new.room:
            self.cancel_where(
                offer.c.room == new.room
            )  # A held one, or a banned player's, which nobody sees.
        offer_id = self._insert(
            offer,
            player_id=new.player_id,
            presence_id=None if new.terms.correspondence else connection_id,
            kind=new.kind,
            size=start_name(new.terms.start),
            room=new.room,
            target_id=new.target_id,
            opens=new.opens,
            made_at=self._tx.now,
            rematch_of=new.rematch_of,
            **time_control_columns(new.terms.clock),
        )
        self._announce(new.player_id, new.target_id)
        (added,) = self._offers(_ALL.where(offer.c.id == offer_id))
        return added

    def cancel(self, offer_id: int) -> None:
        self.cancel_where(offer.c.id == offer_id)

    def cancel_own(self, player_id: int) -> None:
        """Their offer of a live game."""
        self.cancel_where((offer.c.player_id == player_id) & ~_STANDING)

    def cancel_all_of(self, player_id: int, standing_too: bool = False) -> None:
        """Their own offer, and every challenge to them."""
        theirs = or_(offer.c.player_id == player_id, offer.c.target_id == player_id)
        self.cancel_where(theirs if standing_too else theirs & ~_STANDING)

    def cancel_between(self, *player_ids: int) -> None:
        self.cancel_where(offer.c.player_id.in_(player_ids) & offer.c.target_id.in_(player_ids))

    def cancel_standing_since(self, time: float) -> None:
        self.cancel_where(_STANDING & (offer.c.made_at < time))

    def cancel_where(self, which: ColumnElement[bool]) -> None:
        for row in self._take(offer, which):
            self._announce(row.player_id, row.target_id)

    def _announce(self, player_id: int, target_id: int | None) -> None:
        self._tx.notify(topics.inbox(player_id))
        self._tx.notify(topics.inbox(target_id) if target_id else topics.LOBBY)

    def _first(self, *conditions: ColumnElement[bool]) -> Offer | None:
        return next(iter(self._offers(_OFFERS.where(*conditions).limit(1))), None)

    def _offers(self, query: Select[Any], **parameters: Any) -> list[Offer]:
        return [
            Offer(
                row.id,
                row.kind,
                Terms(stored_start(row.size), time_control(row)),
                row.player_id,
                row.name,
                row.room,
                row.target_id,
                row.target_name,
                row.opens,
                bool(row.bot),
                row.rematch_of,
            )
            for row in self._execute(query, parameters)
        ]
