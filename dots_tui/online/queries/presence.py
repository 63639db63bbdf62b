"""Server processes, their connections, where players have lately come from, and what the host has told them."""

from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, bindparam, func, select

from dots_tui.games.visibility import Visibility
from dots_tui.online.queries.offers import Offers
from dots_tui.online.queries.shares import ListShares
from dots_tui.storage import topics
from dots_tui.storage.repository import Repository
from dots_tui.storage.tables.accounts import player, player_address
from dots_tui.storage.tables.online import announcement, node, offer, presence

ADDRESSES_KEPT, ADDRESS_DAYS = 5, 30
"""How many of a player's addresses are remembered, and for how long."""
ANNOUNCEMENTS = "announcements"
"""The topic."""
ANNOUNCEMENTS_KEPT = 20

_HERE = (
    select(presence.c.player_id.label("id"), presence.c.player_id)
    .group_by(presence.c.player_id)
    .order_by(func.min(presence.c.since).desc(), presence.c.player_id)
)
_BEATS = select(node)
_BEAT = node.update().where(node.c.id == bindparam("node"))


@dataclass(frozen=True)
class Listing:
    """A connection, as every process sees it."""

    id: str
    process_id: str
    player_id: int
    name: str
    address: str
    since: float


@dataclass(frozen=True)
class Sighting:
    player_id: int
    address: str
    seen_at: float


class Presence(Repository):
    def beats(self) -> dict[str, float]:
        return {row.id: row.beat_at for row in self._execute(_BEATS)}

    def beat(self, process_id: str) -> bool:
        """False if the process was not listed: it is new, or was given up for dead."""
        if self._execute(_BEAT, {"node": process_id, "beat_at": self._tx.now}).rowcount:
            return True
        self._put(node, id=process_id, beat_at=self._tx.now)
        return False

    def shift_beats(self, seconds: float) -> None:
        self._execute(node.update().values(beat_at=node.c.beat_at + seconds))

    def set_whereabouts(self, process_id: str, whereabouts: dict[str, Any]) -> None:
        self._execute(node.update().where(node.c.id == process_id).values(whereabouts=whereabouts))

    def whereabouts(self) -> dict[str, Any]:
        """Of the process that served last."""
        known = self._execute(select(node.c.whereabouts).order_by(node.c.beat_at.desc())).scalars()
        return next(filter(None, known.all()), {})

    def remove_process(self, process_id: str) -> None:
        self._execute(node.delete().where(node.c.id == process_id))

    def add(self, connection_id: str, process_id: str, player_id: int, address: str) -> None:
        self._put(
            presence,
            id=connection_id,
            node_id=process_id,
            player_id=player_id,
            address=address,
            since=self._tx.now,
        )
        self.remember(Sighting(player_id, address, self._tx.now))
        self._tx.notify(topics.LOBBY)

    def remember(self, sighting: Sighting) -> None:
        self._put(player_address, **vars(sighting))
        theirs, address = player_address.c.player_id == sighting.player_id, player_address.c.address
        kept = select(address).where(theirs).order_by(player_address.c.seen_at.desc()).limit(ADDRESSES_KEPT)
        self._execute(player_address.delete().where(theirs, address.not_in(kept)))

    def recent(self, player_id: int | None = None) -> list[Sighting]:
        """One player's, or everyone's. The latest come first."""
        query = select(player_address).where(~self._long_ago()).order_by(player_address.c.seen_at.desc())
        if player_id is not None:
            query = query.where(player_address.c.player_id == player_id)
        return [Sighting(row.player_id, row.address, row.seen_at) for row in self._execute(query)]

    def merge(self, player_id: int, into_id: int) -> None:
        for sighting in self.recent(player_id):
            self.remember(replace(sighting, player_id=into_id))

    def forget_old_addresses(self) -> None:
        self._execute(player_address.delete().where(self._long_ago()))

    def remove(self, connection_id: str) -> set[int]:
        """Returns the players whom this leaves with no connection."""
        return self._remove(presence.c.id == connection_id)

    def remove_all_on(self, process_id: str) -> set[int]:
        return self._remove(presence.c.node_id == process_id)

    def has(self, connection_id: str) -> bool:
        return self._execute(select(presence.c.id).where(presence.c.id == connection_id)).first() is not None

    def heard_from(self, player_id: int) -> float | None:
        """The latest beat of a process that holds a connection of this player's; None if they have none."""
        query = select(func.max(node.c.beat_at)).join(presence).where(presence.c.player_id == player_id)
        beat_at: float | None = self._execute(query).scalar()
        return beat_at

    def connections(self) -> list[Listing]:
        rows = self._execute(select(presence, player.c.name).join(player).order_by(presence.c.since))
        return [Listing(row.id, row.node_id, row.player_id, row.name, row.address, row.since) for row in rows]

    def people(self, limit: int) -> dict[int, str]:
        """Names by id, with the latest to arrive first."""
        return Visibility(self._tx).listed_names(ListShares(self._tx).few(_HERE, limit))

    def count_people(self) -> int:
        return self._execute(select(func.count(presence.c.player_id.distinct()))).scalar_one()

    def _long_ago(self) -> ColumnElement[bool]:
        return player_address.c.seen_at < self._tx.now - ADDRESS_DAYS * 86_400

    def _remove(self, which: ColumnElement[bool]) -> set[int]:
        Offers(self._tx).cancel_where(offer.c.presence_id.in_(select(presence.c.id).where(which)))
        players = {row.player_id for row in self._take(presence, which)}
        if players:
            self._tx.notify(topics.LOBBY)
        return {player_id for player_id in players if self.heard_from(player_id) is None}


class Announcements(Repository):
    def latest(self) -> dict[int, str]:
        return {row.id: row.text for row in self._execute(select(announcement))}

    def add(self, text: str) -> None:
        self._tx.lock(ANNOUNCEMENTS)  # So that they commit in the order of their ids.
        newest = self._insert(announcement, text=text)
        self._execute(announcement.delete().where(announcement.c.id <= newest - ANNOUNCEMENTS_KEPT))
        self._tx.notify(ANNOUNCEMENTS)
