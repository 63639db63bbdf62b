"""How profiles, their names, keys and codes, and bans are stored."""

from collections.abc import Collection
from dataclasses import asdict
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, LargeBinary, Row, Table, bindparam, cast, exists, func, or_, select

from dots_tui.accounts.bans import FOR_GOOD, Ban
from dots_tui.accounts.codes import CARD
from dots_tui.accounts.names import widened
from dots_tui.accounts.profile import CODE, Key, Profile, Settings
from dots_tui.storage import topics
from dots_tui.storage.repository import Repository
from dots_tui.storage.tables.accounts import address_ban, player, player_key, player_name, restore
from dots_tui.storage.tables.games import game, game_player, run
from dots_tui.storage.tables.learn import completed, first_try, habit, study
from dots_tui.storage.tables.online import HELD, offer, presence, rating
from dots_tui.storage.tables.tournaments import entrant

T = TypeVar("T")

NAMES_KEPT = 20
"""A player keeps the names that they have left, so that nobody can step into one, but cannot hoard without end."""

_BY_ID = select(player).where(player.c.id == bindparam("id"))
_PLAYED = select(game.c.id).where(
    game_player.c.player_id == player.c.id,
    game.c.id == game_player.c.game_id,
    or_(game.c.lines != "", game.c.kind == "online"),
)


def _has(table: Table, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    return exists().where(table.c.player_id == player.c.id, *conditions)


_NAMED = ~player.c.name.regexp_match("^(guest|player)-[0-9]+$")
_STUDIED = or_(*map(_has, (completed, first_try, habit, study)))
_ANYTHING = or_(_NAMED, _STUDIED, _PLAYED.exists(), _has(entrant))


class Holdings(NamedTuple):
    """What a profile has that its player might miss."""

    anything: bool
    """A name of its own, or any progress."""
    named: bool
    best_streak: int
    games: int
    studied: bool
    rated: bool
    puzzle_rated: bool
    standing_offers: bool


_HOLDINGS = select(
    _ANYTHING,
    _NAMED,
    select(func.coalesce(func.max(run.c.saved_streak), 0))
    .where(run.c.player_id == player.c.id)
    .scalar_subquery(),
    _PLAYED.with_only_columns(func.count(game.c.id.distinct())).scalar_subquery(),
    _STUDIED,
    _has(rating),
    _has(first_try, first_try.c.rating.is_not(None)),
    _has(offer, offer.c.presence_id.is_(None), offer.c.kind != HELD),
).where(player.c.id == bindparam("id"))


class Listed(NamedTuple):
    """A row of the host's list. A pupil who has never come has no times."""

    id: int
    name: str
    first_seen_at: float | None
    seen_at: float | None
    games: int


_EVERYONE = select(
    player.c.id,
    player.c.name,
    player.c.first_seen_at,
    func.nullif(player.c.seen_at, 0),
    _PLAYED.with_only_columns(func.count(game.c.id.distinct()))
    .where(game.c.reason != "void", ~game.c.superseded)
    .scalar_subquery(),
)


def _key(row: Row[Any]) -> Key:
    return Key(row.fingerprint, row.added_at, row.lasting, row.came_by, row.salt, row.spare)


def _ban(row: Row[Any]) -> Ban:
    return Ban(row.banned_until, row.ban_reason)


def _profile(row: Row[Any]) -> Profile:
    ban = _ban(row) if row.banned else None
    return Profile(row.id, row.name, row.resume_hash is not None, Settings.of(row.settings), ban)


class Players(Repository):
    def get(self, player_id: int) -> Profile | None:
        row = self._execute(_BY_ID, {"id": player_id}).first()
        return _profile(row) if row else None

    def with_key(self, fingerprint: str) -> Profile | None:
        owner = select(player_key.c.player_id).where(player_key.c.fingerprint == fingerprint)
        return self._one(player.c.id == owner.scalar_subquery())

    def with_resume_hash(self, resume_hash: str) -> Profile | None:
        guest = self._one(player.c.resume_hash == resume_hash)
        keyed = guest or self.with_key(CARD + resume_hash) or self.with_key(CODE + resume_hash)
        spare = select(player_key.c.player_id).where(player_key.c.spare == resume_hash)
        return keyed or self._one(player.c.id.in_(spare))

    def keep_spare(self, resume_hash: str) -> None:
        """Makes a browser's spare code a key of its own, which outlasts the browser."""
        query = select(player_key.c.player_id).where(player_key.c.spare == resume_hash)
        if (player_id := self._execute(query).scalar()) and not self.key(CODE + resume_hash):
            self.give_key(player_id, CODE + resume_hash)
            self._tx.notify(topics.player(player_id))

    def end_spares(self, player_id: int, only: str | None = None) -> None:
        """All of the player's, or only the one with that hash."""
        which = [player_key.c.player_id == player_id, *([player_key.c.spare == only] if only else [])]
        self._execute(player_key.update().where(*which).values(salt=None, spare=None))

    def replaced(self, player_id: int) -> bool:
        """Whether this id is from before the host restored a backup."""
        return self._execute(select(restore).where(restore.c.last_player_id >= player_id)).first() is not None

    def name_owners(self, name_keys: Collection[str]) -> set[int]:
        return set(
            self._execute(select(player_name.c.player_id).where(player_name.c.key.in_(name_keys))).scalars()
        )

    def recently_seen(self, limit: int) -> list[Profile]:
        return [*map(_profile, self._execute(select(player).order_by(player.c.seen_at.desc()).limit(limit)))]

    def holdings(self, player_id: int) -> Holdings:
        return Holdings(*self._execute(_HOLDINGS, {"id": player_id}).one())

    def guests_away_since(self, time: float, time_if_anything: float, after_id: int, limit: int) -> list[int]:
        """Those with no saved score or locked name, by id. The second time is for a name or any progress."""
        query = select(player.c.id).where(
            player.c.resume_hash.is_not(None),
            ~player.c.name_locked,
            player.c.seen_at < time,
            or_(player.c.seen_at < time_if_anything, ~_ANYTHING),
            player.c.id > after_id,
            ~exists().where(run.c.player_id == player.c.id, run.c.saved_streak > 0),
            ~exists().where(presence.c.player_id == player.c.id),
        )
        return list(self._execute(query.order_by(player.c.id).limit(limit)).scalars())

    def add(self, name: str, name_keys: Collection[str], resume_hash: str | None = None) -> Profile:
        seen = {"first_seen_at": self._tx.now, "seen_at": self._tx.now}
        player_id = self._insert(player, name=name, resume_hash=resume_hash, settings={}, **seen)
        rows = [{"key": key, "player_id": player_id, "taken_at": self._tx.now} for key in name_keys]
        self._execute(player_name.insert(), rows)
        return Profile(player_id, name, guest=resume_hash is not None)

    def rename(self, player_id: int, name: str, name_keys: Collection[str]) -> None:
        self._update(player_id, name=name)
        for key in name_keys:
            self._put(player_name, key=key, player_id=player_id, taken_at=self._tx.now)
        mine, taken_at = player_name.c.player_id == player_id, player_name.c.taken_at
        kept = select(taken_at).where(mine).distinct().order_by(taken_at.desc()).limit(NAMES_KEPT)
        old = taken_at < min(self._execute(kept).scalars())
        self._execute(player_name.delete().where(mine, old, player_name.c.key.not_in(name_keys)))

    def free_former_names(self, player_id: int, name_keys: Collection[str]) -> None:
        """`name_keys` are the present name's."""
        mine = player_name.c.player_id == player_id
        self._execute(player_name.delete().where(mine, player_name.c.key.not_in(name_keys)))

    def names_taken(self) -> dict[tuple[str, float], tuple[int, str]]:
        """By each name key and when it was taken: its owner's id and present name."""
        rows = self._execute(select(player_name, player.c.name).join(player))
        return {(row.key, row.taken_at): (row.player_id, row.name) for row in rows}

    def name_locked(self, player_id: int) -> bool:
        return bool(self._value(player_id, player.c.name_locked))

    def set_name_locked(self, player_id: int, locked: bool) -> None:
        self._update(player_id, name_locked=locked)
        self._tx.notify(topics.player(player_id))

    def enrol(self, player_id: int, listed_as: str) -> None:
        self._update(player_id, listed_as=listed_as, name_locked=True, first_seen_at=None, seen_at=0)

    def listed_as(self, player_id: int) -> str | None:
        return self._value(player_id, player.c.listed_as)

    def roster(self) -> list[tuple[str, Profile]]:
        """Each pupil's name as it was listed, and their profile, in the order of enrolling."""
        rows = self._execute(select(player).where(player.c.listed_as.is_not(None)).order_by(player.c.id))
        return [(row.listed_as, _profile(row)) for row in rows]

    def refresh_name_keys(self) -> None:
        """Guards the names from an earlier version against the look-alikes that this one knows."""
        self._tx.lock(topics.IDENTITY)
        key = player_name.c.key
        size = func.octet_length(key) if self._tx.on_postgres else func.length(cast(key, LargeBinary))
        not_ascii = select(player_name).where(size > func.length(key)).order_by(player_name.c.taken_at)
        rows = self._execute(not_ascii).all()
        known = {row.key for row in rows}
        for row in rows:
            if (wide := widened(row.key)) not in known and not self.name_owners([wide]):
                self._put(player_name, key=wide, player_id=row.player_id, taken_at=row.taken_at)

    def set_settings(self, player_id: int, settings: Settings) -> None:
        self._update(player_id, settings=asdict(settings))

    def set_banned(self, player_id: int, banned: bool, terms: Ban = FOR_GOOD) -> None:
        self._update(player_id, banned=banned, banned_until=terms.until, ban_reason=terms.reason)
        self._tx.notify(topics.player(player_id))

    def seen_at(self, player_id: int) -> float | None:
        return self._value(player_id, player.c.seen_at)

    def mark_seen(self, player_id: int) -> None:
        now = self._tx.now
        self._update(player_id, seen_at=now, first_seen_at=func.coalesce(player.c.first_seen_at, now))

    def merge_first_visits(self, player_id: int, into_id: int) -> None:
        earliest = select(func.min(player.c.first_seen_at)).where(player.c.id.in_([player_id, into_id]))
        self._update(into_id, first_seen_at=self._execute(earliest).scalar())

    def everyone(self) -> list[Listed]:
        """Newest first."""
        order = player.c.first_seen_at.desc().nulls_last(), player.c.id.desc()
        return [Listed(*row) for row in self._execute(_EVERYONE.order_by(*order))]

    def guests_seen(self) -> dict[int, float]:
        rows = self._execute(select(player.c.id, player.c.seen_at).where(player.c.resume_hash.is_not(None)))
        return {row.id: row.seen_at for row in rows}

    def keep_guest_from(self, player_id: int, seen_at: float) -> None:
        earlier = player.c.id == player_id, player.c.resume_hash.is_not(None), player.c.seen_at < seen_at
        self._execute(player.update().where(*earlier).values(seen_at=seen_at))

    def keys(self, player_id: int) -> list[Key]:
        query = select(player_key).where(player_key.c.player_id == player_id).order_by(player_key.c.added_at)
        return [*map(_key, self._execute(query))]

    def key(self, fingerprint: str) -> Key | None:
        row = self._execute(select(player_key).where(player_key.c.fingerprint == fingerprint)).first()
        return _key(row) if row else None

    def all_keys(self) -> dict[int, list[Key]]:
        keys: dict[int, list[Key]] = {}
        for row in self._execute(select(player_key)):
            keys.setdefault(row.player_id, []).append(_key(row))
        return keys

    def give_key(self, player_id: int, fingerprint: str) -> None:
        self.put_key(player_id, Key(fingerprint, self._tx.now))

    def put_key(self, player_id: int, key: Key) -> None:
        self._put(player_key, player_id=player_id, **asdict(key))

    def resume_hashes(self) -> dict[int, str]:
        rows = self._execute(
            select(player.c.id, player.c.resume_hash).where(player.c.resume_hash.is_not(None))
        )
        return {row.id: row.resume_hash for row in rows}

    def resume_hash(self, player_id: int) -> str | None:
        return self._value(player_id, player.c.resume_hash)

    def set_resume_hash(self, player_id: int, resume_hash: str | None) -> None:
        """Whoever has one is a guest."""
        self._update(player_id, resume_hash=resume_hash)

    def remove_key(self, fingerprint: str) -> None:
        self._execute(player_key.delete().where(player_key.c.fingerprint == fingerprint))

    def set_link_code(self, player_id: int, code_hash: str, expires_at: float) -> None:
        self._update(player_id, link_hash=code_hash, link_expires_at=expires_at)

    def end_link_code(self, player_id: int) -> None:
        self._update(player_id, link_hash=None, link_expires_at=None)

    def with_link_code(self, code_hash: str) -> Profile | None:
        return self._one(player.c.link_hash == code_hash, player.c.link_expires_at > self._tx.now)

    def merge_names(self, player_id: int, into_id: int) -> None:
        self._execute(
            player_name.update().where(player_name.c.player_id == player_id).values(player_id=into_id)
        )

    def delete(self, player_id: int) -> None:
        """The last step of `belongings.forget`."""
        self._execute(player.delete().where(player.c.id == player_id))

    def _one(self, *conditions: ColumnElement[bool]) -> Profile | None:
        row = self._execute(select(player).where(*conditions)).first()
        return _profile(row) if row else None

    def _value(self, player_id: int, column: ColumnElement[T]) -> T | None:
        return self._execute(select(column).where(player.c.id == player_id)).scalar()

    def _update(self, player_id: int, **values: Any) -> None:
        self._execute(player.update().where(player.c.id == player_id).values(values))


_ANY_LAPSED = select(
    or_(*(exists().where(table.c.banned_until <= bindparam("now")) for table in (player, address_ban)))
)


class Bans(Repository):
    def networks(self) -> list[str]:
        return [*self.on_networks()]

    def on_networks(self) -> dict[str, Ban]:
        return {row.network: _ban(row) for row in self._execute(select(address_ban).order_by("network"))}

    def on_players(self) -> dict[str, Ban]:
        rows = self._execute(select(player).where(player.c.banned).order_by(player.c.name))
        return {row.name: _ban(row) for row in rows}

    def add(self, network: str, ban: Ban = FOR_GOOD) -> None:
        terms = {"banned_until": ban.until, "ban_reason": ban.reason}
        self._put(address_ban, network=network, banned_at=self._tx.now, **terms)
        self._tx.notify(topics.BANS)

    def remove(self, network: str) -> bool:
        self._tx.notify(topics.BANS)
        return bool(self._execute(address_ban.delete().where(address_ban.c.network == network)).rowcount)

    def any_lapsed(self) -> bool:
        return bool(self._execute(_ANY_LAPSED, {"now": self._tx.now}).scalar())

    def lift_lapsed(self) -> None:
        lifted = {"banned": False, "banned_until": None, "ban_reason": None}
        self._execute(player.update().where(player.c.banned_until <= self._tx.now).values(lifted))
        self._execute(address_ban.delete().where(address_ban.c.banned_until <= self._tx.now))
        for topic in (topics.BANS, topics.LOBBY):
            self._tx.notify(topic)
