"""Offers to play: at most one for each player, and gone with the connection that made it."""

from typing import Any

from sqlalchemy import ColumnElement, Select, bindparam, or_, select

from dots_tui.notation import parse_size
from dots_tui.play import topics
from dots_tui.play.online.records import Offer
from dots_tui.play.online.terms import Terms
from dots_tui.storage.game_rows import time_control, time_control_columns
from dots_tui.storage.repository import Repository
from dots_tui.storage.tables import offer, player, rating

_target = player.alias("target")
_OFFERS = (
    select(offer, player.c.name, _target.c.name.label("target_name"), rating.c.bot)
    .join(player, player.c.id == offer.c.player_id)
    .outerjoin(_target, _target.c.id == offer.c.target_id)
    .outerjoin(rating, rating.c.player_id == offer.c.player_id)
    .order_by(offer.c.id)
)
_CONCERNING = _OFFERS.where(or_(offer.c.player_id == bindparam("id"), offer.c.target_id == bindparam("id")))


class Offers(Repository):
    def get(self, offer_id: int) -> Offer | None:
        return self._first(offer.c.id == offer_id)

    def in_room(self, room: str) -> Offer | None:
        return self._first(offer.c.room == room)

    def quick_match(self, terms: Terms) -> Offer | None:
        same_clock = (offer.c[name] == value for name, value in time_control_columns(terms.clock).items())
        return self._first(
            offer.c.kind == "quick",
            offer.c.size == str(terms.board),
            *same_clock,
        )

    def made_through(self, offer_id: int, connection_id: str) -> bool:
        return self._first(offer.c.id == offer_id, offer.c.presence_id == connection_id) is not None

    def quick(self, limit: int) -> list[Offer]:
        return self._offers(_OFFERS.where(offer.c.kind == "quick").limit(limit))

    def concerning(self, player_id: int) -> list[Offer]:
        return self._offers(_CONCERNING, id=player_id)

    def add(self, new: Offer, connection_id: str) -> None:
        self.cancel_own(new.player_id)
        self._insert(
            offer,
            player_id=new.player_id,
            presence_id=connection_id,
            kind=new.kind,
            size=str(new.terms.board),
            room=new.room,
            target_id=new.target_id,
            opens=new.opens,
            **time_control_columns(new.terms.clock),
        )
        self._announce(new.player_id, new.target_id)

    def cancel(self, offer_id: int) -> None:
        self.cancel_where(offer.c.id == offer_id)

    def cancel_own(self, player_id: int) -> None:
        self.cancel_where(offer.c.player_id == player_id)

    def cancel_all_of(self, player_id: int) -> None:
        """Their own offer, and every challenge to them."""
        self.cancel_where(or_(offer.c.player_id == player_id, offer.c.target_id == player_id))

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
                Terms(parse_size(row.size), time_control(row)),
                row.player_id,
                row.name,
                row.room,
                row.target_id,
                row.target_name,
                row.opens,
                bool(row.bot),
            )
            for row in self._execute(query, parameters)
        ]
